"""An analysis's standard plots. The report and the PNG files of a folder share their scenes."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.errors import InputError
from pcamixdata.interpret.parallel import ParallelAnalysis, parallel_analysis
from pcamixdata.plotting.dispatch import maps, scene_of
from pcamixdata.plotting.scenes.options import Choice
from pcamixdata.plotting.scenes.scene import Marks, Scene
from pcamixdata.results.analysis import Result, check_result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CONTRIBUTION_PLOTS = 3
MOST_MAPPED_AXES = 10
MOST_DRAWN_ROWS = 5000  # on a map of the report, which holds many of them
FIRST_PLANE = (1, 2)
FEW_LABELS = 30  # placing more is slow, so only the first plane of a wide page has them all
BEFORE_A_SIGN = re.compile("(?<=.)=(?=[<>])")


class Figures:
    def __init__(self, res: Result, clusters: Clusters | None, coloring_ind: Any) -> None:
        self.res, self.clusters, self.coloring_ind = check_result(res), clusters, coloring_ind
        if not (clusters is None or isinstance(clusters, Clusters)):
            raise InputError(
                f"clusters must be a result of kmeans or HCPC; got {type(clusters).__name__}."
            )
        if clusters is not None and not clusters.cluster.index.equals(res.labels()):
            raise InputError("These clusters are of other rows. Run kmeans on this result.")
        self.mapped_axes = min(res.ndim, MOST_MAPPED_AXES)

    @cached_property
    def parallel(self) -> ParallelAnalysis | None:
        """None if there is nothing to shuffle: no rows, or no two different answers."""
        if self.res.has_rows:
            with suppress(InputError):
                return parallel_analysis(self.res)
        return None

    @property
    def planes(self) -> list[tuple[int, int]]:
        """Each axis against the first one, and against the one before it."""
        later = range(2, self.mapped_axes + 1)
        planes = {FIRST_PLANE, *((1, axis) for axis in later), *pairwise(later)}
        return sorted(planes, key=lambda plane: plane[::-1])

    @cached_property
    def scree(self) -> Scene:
        return scene_of(self.parallel or self.res.unrotated, "eig")

    @cached_property
    def _first_maps(self) -> dict[Choice, Scene]:
        return self._variable_maps(FIRST_PLANE)

    def _variable_maps(self, plane: tuple[int, int]) -> dict[Choice, Scene]:
        scenes: dict[Choice, Scene] = {
            choice: scene_of(
                self.res,
                choice,
                axes=plane,
                interactive=True,
                coloring_var=choice == "sqload" or "groups" in self.res,
            )
            for choice in maps(self.res)
            if choice != "ind"
        }
        if "levels" in scenes:
            _part_signs(scenes["levels"])
        return scenes

    def maps_on(self, plane: tuple[int, int]) -> dict[str, Scene]:
        """Return the report's maps. The page itself colours the rows."""
        scenes: dict[Any, Scene] = {}
        options: dict[str, Any] = {"interactive": True, "most_rows": MOST_DRAWN_ROWS}
        if self.res.has_rows:
            scenes["ind"] = scene_of(self.res, "ind", axes=plane, **options)
        if plane != FIRST_PLANE:
            scenes |= self._variable_maps(plane)
            return {name: with_few_labels(scene) for name, scene in scenes.items()}
        if self.clusters is not None:
            scenes["clusters"] = scene_of(self.clusters, "ind", **options)
        return scenes | self._first_maps

    def drawn(self) -> dict[str, "Axes"]:
        """Draw the plots of a folder, without pyplot. A picture has room for more rows."""
        from pcamixdata.plotting.static import as_figure

        scenes: dict[Any, Scene] = {"eig": self.scree, **self._first_maps}
        if self.res.has_rows:
            scenes["ind"] = scene_of(self.res, "ind", coloring_ind=self.coloring_ind)
        for axis in range(1, min(self.res.ndim, CONTRIBUTION_PLOTS) + 1):
            scenes[f"contrib_{axis}"] = scene_of(self.res, "contrib", axes=axis)
        if self.clusters is not None:
            scenes["clusters"] = scene_of(self.clusters, "ind")
        return {name: as_figure(scene).axes[0] for name, scene in scenes.items()}


def with_few_labels(scene: Scene) -> Scene:
    unnamed = scene.unnamed + len(scene.labels[FEW_LABELS:])
    return replace(scene, labels=scene.labels[:FEW_LABELS], unnamed=unnamed)


def _part_signs(scene: Scene) -> None:
    """Write the level "size=<5" as "size: <5", lest it be read as "at most 5"."""
    for label in scene.labels:
        label.text = BEFORE_A_SIGN.sub(": ", label.text)
    for layer in scene.layers:
        if isinstance(layer, Marks) and layer.names is not None:
            layer.names = layer.names.map(partial(BEFORE_A_SIGN.sub, ": "))
