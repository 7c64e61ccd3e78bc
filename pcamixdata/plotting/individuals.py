"""Maps of individuals: alone, in a biplot, and in clusters."""

from dataclasses import replace

import numpy as np

from pcamixdata.plotting.items import LEVEL, draw_arrows, draw_points
from pcamixdata.plotting.options import Options
from pcamixdata.plotting.outlines import draw_hull
from pcamixdata.plotting.plane import Plane
from pcamixdata.plotting.rows import draw_rows
from pcamixdata.plotting.variables import level_items, number_items

MOST_BIPLOT_NAMES = 60


def draw_individuals(plane: Plane) -> None:
    draw_rows(plane)
    plane.finish("Individuals component map", same_scale=True)


def draw_biplot(plane: Plane) -> None:
    """Levels stand at the mean of their rows. Arrows are correlations, 1 being the circle."""
    result = plane.result
    colours_taken = 0
    if plane.options.coloring_var:
        colours_taken = max(2, len(getattr(result, "listvar_group", ())))
    xy, _ = draw_rows(plane, faded=True, colours_taken=colours_taken)
    plane.options = _for_variables(plane)
    deviations = np.sqrt(result.fit.axes.variances[plane.axes])
    if result.quanti is not None or result.quanti_sup is not None:
        radius = max(2.2 * deviations.max(), 0.55 * np.abs(xy).max())
        plane.circle(radius)
        draw_arrows(plane, number_items(plane), radius)
    if result.levels is not None or result.levels_sup is not None:
        items = level_items(plane)
        items[["x", "y"]] *= np.resize(deviations, 2)
        draw_points(plane, items.replace({"owner": {"": LEVEL}}))
    plane.finish("Biplot", same_scale=True)


def _for_variables(plane: Plane) -> Options:
    """In a biplot, counts and lists of labels are for the rows, and colours go to one side."""
    options = plane.options
    label: bool | int = options.label is not False
    if label and plane.result.fit.coding.n_columns > MOST_BIPLOT_NAMES:
        label = MOST_BIPLOT_NAMES // 4
    are_rows_plain = options.coloring_ind is None and options.col_ind is None
    return replace(
        options, label=label, coloring_var=options.coloring_var or (are_rows_plain and "type")
    )


def draw_clusters(plane: Plane) -> None:
    xy, classes = draw_rows(plane)
    for members in classes:
        draw_hull(plane, xy, members)
    plane.finish("Clusters", same_scale=True)
