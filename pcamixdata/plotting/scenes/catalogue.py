"""Which plots each kind of object has, and which options each plot takes."""

from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import partial
from typing import Any

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.variables.results import Stability, VariablePartition, VariableTree
from pcamixdata.errors import InputError, check_choice
from pcamixdata.interpret.bootstrap import Bootstrap
from pcamixdata.interpret.parallel import ParallelAnalysis
from pcamixdata.plotting.scenes import (
    bars,
    exploratory,
    maps,
    typology,
    uncertainty,
    variable_clusters,
)
from pcamixdata.plotting.scenes.options import Choice, Options
from pcamixdata.plotting.scenes.scene import FONT_SIZE, Scene
from pcamixdata.results.analysis import Result
from pcamixdata.results.exploration import Correlations, Line
from pcamixdata.results.grouped import MFAmixResult

MOST_LABELS = 500  # no figure has room for more, and each takes time to try
EVERY_PLOT = {"xlim", "ylim", "cex", "main", "leg", "posleg", "cex_leg", "interactive", "most_rows"}
MAP = {"axes", "label", "posleg_sup"}
LIMITS = {"lim_cos2_plot", "lim_contrib_plot"}
GROUPS = {"coloring_var", "col_groups", "col_groups_sup"}
ROWS = MAP | LIMITS | {"col_ind", "highlight", "ellipses", "ind_sup", "partial", "col_groups"}
VARIABLES = MAP | LIMITS | GROUPS


@dataclass(frozen=True)
class Plot:
    build: Callable[[Any, Options], Scene]
    options: Set[str] = frozenset()  # besides those of every plot


ANALYSIS: dict[Choice, Plot] = {
    "ind": Plot(maps.individuals, ROWS | {"coloring_ind"}),
    "levels": Plot(partial(maps.variables, "levels"), VARIABLES | {"join_ordered"}),
    "cor": Plot(partial(maps.variables, "cor"), VARIABLES),
    "sqload": Plot(partial(maps.variables, "sqload"), VARIABLES),
    "groups": Plot(maps.groups, VARIABLES),
    "axes": Plot(
        maps.partial_axes, MAP | GROUPS | {"lim_cos2_plot", "nb_partial_axes", "nb_paxes_sup"}
    ),
    "biplot": Plot(maps.biplot, ROWS | VARIABLES | {"coloring_ind"}),
    "eig": Plot(uncertainty.scree, {"label", "parallel"}),
    "contrib": Plot(bars.contributions, {"axes"}),
    "cos2": Plot(bars.cos2, {"axes"}),
}
BOOTSTRAP: dict[Choice, Plot] = {
    "cor": Plot(partial(uncertainty.regions, "cor"), ANALYSIS["cor"].options),
    "levels": Plot(partial(uncertainty.regions, "levels"), ANALYSIS["levels"].options),
    "sqload": Plot(partial(uncertainty.regions, "sqload"), ANALYSIS["sqload"].options),
    "eig": Plot(uncertainty.bootstrap_scree, {"parallel"}),
}
CLUSTERS: dict[Choice, Plot] = {
    "ind": Plot(typology.cluster_map, ROWS),
    "traits": Plot(typology.traits),
    "tree": Plot(typology.tree),
    "index": Plot(typology.gains),
}


def plots_of(x: object) -> dict[Choice, Plot]:
    """Return an object's plots by their `choice`. The first is its usual one."""
    match x:
        case Result():
            kinds, is_grouped = set(x.variables["kind"]), isinstance(x, MFAmixResult)
            needs = {"levels": "categorical" in kinds, "cor": "numeric" in kinds}
            needs |= {"groups": is_grouped, "axes": is_grouped}
            return {choice: plot for choice, plot in ANALYSIS.items() if needs.get(choice, True)}
        case ParallelAnalysis():
            return {"eig": Plot(uncertainty.parallel_scree, {"label"})}
        case Bootstrap():
            of_result = plots_of(x.result)
            return {choice: plot for choice, plot in BOOTSTRAP.items() if choice in of_result}
        case VariableTree():
            return {
                "tree": Plot(variable_clusters.dendrogram),
                "index": Plot(variable_clusters.aggregation_levels),
            }
        case VariablePartition():
            return {"sqload": Plot(variable_clusters.partition)}
        case Stability():
            return {"index": Plot(variable_clusters.stability)}
        case Clusters():
            has_tree = x.linkage is not None and len(x.linkage) > 0
            return {
                choice: plot
                for choice, plot in CLUSTERS.items()
                if has_tree or choice in ("ind", "traits")
            }
        case Correlations():
            return {"cor": Plot(exploratory.heat_map, {"label"})}
        case Line():
            return {"ind": Plot(exploratory.fitted_line, {"label"})}
    raise InputError(
        "plot takes a result of PCAmix, PCArot, MFAmix, parallel_analysis, bootstrap, kmeans, "
        "HCPC, hclustvar, cutreevar, kmeansvar, stability, cormix or linfit; "
        f"got {type(x).__name__}."
    )


def build(x: object, choice: Choice | None, options: Options) -> Scene:
    plots = plots_of(x)
    choice = next(iter(plots)) if choice is None else choice
    check_choice("For this result, choice", choice, plots)
    for option in options.given():
        if option not in EVERY_PLOT | plots[choice].options:
            takers = " or ".join(repr(name) for name in plots if option in plots[name].options)
            remedy = f"Leave it out, or choose {takers}." if takers else "Leave it out."
            raise InputError(f"{option} does not apply to the plot {choice!r}. {remedy}")
    scene = plots[choice].build(x, options)
    scene.title = scene.title if options.main is None else str(options.main)
    scene.labels.sort(key=lambda label: -label.importance)
    scene.unnamed += len(scene.labels[MOST_LABELS:])
    del scene.labels[MOST_LABELS:]
    scene.font_size = FONT_SIZE * options.cex
    for axis, limits in [(scene.x, options.xlim), (scene.y, options.ylim)]:
        if limits is not None:
            low, high = limits
            axis.limits = (low, high)
    if scene.colour_bar:
        scene.colour_bar.is_shown = bool(options.leg)
    return scene
