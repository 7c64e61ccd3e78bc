"""The standard set of plots of an analysis, drawn without pyplot."""

from typing import TYPE_CHECKING, Any

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.errors import InputError
from pcamixdata.plotting.dispatch import maps, scene_of
from pcamixdata.results.analysis import Result

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DESCRIBED_AXES = 3


def draw_figures(res: Result, clusters: Clusters | None, coloring_ind: Any) -> dict[str, "Axes"]:
    from pcamixdata.plotting.static import as_figure

    def draw(x: Result | Clusters, choice: Any, **options: Any) -> "Axes":
        return as_figure(scene_of(x, choice, **options)).axes[0]

    if not (clusters is None or isinstance(clusters, Clusters)):
        raise InputError(f"clusters must be a result of kmeans; got {type(clusters).__name__}.")
    if clusters is not None and not clusters.cluster.index.equals(res.labels()):
        raise InputError("These clusters are of other rows. Run kmeans on this result.")
    figures = {"eig": draw(res.unrotated, "eig")}
    for choice in maps(res):
        by_owner = choice == "sqload" or "groups" in res
        colouring = (
            {"coloring_ind": coloring_ind} if choice == "ind" else {"coloring_var": by_owner}
        )
        figures[choice] = draw(res, choice, **colouring)
    for axis in range(1, min(res.ndim, DESCRIBED_AXES) + 1):
        figures[f"contrib_{axis}"] = draw(res, "contrib", axes=axis)
    if clusters is not None:
        figures["clusters"] = draw(clusters, "ind")
    return figures
