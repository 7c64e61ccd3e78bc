"""The maps of an analysis."""

from dataclasses import replace

import numpy as np

from pcamixdata.plotting.scenes.items import item_table, level_items, number_items, variable_items
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.rows import Cloud, add_new_rows
from pcamixdata.plotting.scenes.scene import Scene
from pcamixdata.plotting.scenes.variables import LEVEL, Items, add_shading, colour_rule
from pcamixdata.results.analysis import Result

MOST_BIPLOT_NAMES = (
    60  # past this many numbers and levels, a biplot names a quarter as many of each
)
# What each map of variables draws: its title, its items, and whether they are arrows.
VARIABLE_MAPS = {
    "levels": ("Levels component map", level_items, False),
    "cor": ("Correlation circle", number_items, True),
    "sqload": ("Squared loadings", variable_items, False),
}


def individuals(result: Result, options: Options) -> Scene:
    plane = Plane(result, options)
    if result.has_rows or options.ind_sup is None:
        Cloud(plane).add()
    if options.ind_sup is not None:
        add_new_rows(plane)
    return plane.finish("Individuals component map", same_scale=True)


def variables(choice: str, result: Result, options: Options) -> Scene:
    plane = Plane(result, options)
    add_variables(plane, choice)
    return plane.finish(VARIABLE_MAPS[choice][0])


def add_variables(plane: Plane, choice: str) -> Items:
    _, items_of, are_arrows = VARIABLE_MAPS[choice]
    items = Items(plane, items_of(plane))
    add_shading(plane, [items])
    if are_arrows:
        plane.add_circle()
        items.add_arrows()
    else:
        items.add_points()
    if choice == "levels" and plane.options.join_ordered:
        items.join_ordered()
    return items


def biplot(result: Result, options: Options) -> Scene:
    """Levels stand at the mean of their rows. Arrows are correlations, 1 being the circle."""
    plane = Plane(result, options)
    rule = colour_rule(plane)
    colours_taken = len(plane.grouped.listvar_group) if rule == "groups" else 2 * (rule == "type")
    cloud = Cloud(plane, is_background=True, colours_taken=colours_taken)
    cloud.add()
    if options.ind_sup is not None:
        add_new_rows(plane)

    # Counts and lists of labels are for the rows, and colours go to one side.
    number_parts, level_parts = number_items(plane), level_items(plane)
    count = sum(map(len, number_parts + level_parts))
    label = options.label is not False and (count <= MOST_BIPLOT_NAMES or MOST_BIPLOT_NAMES // 4)
    plane.options = replace(options, label=label)
    if rule == "not" and options.coloring_ind is None and options.col_ind is None:
        plane.options = replace(plane.options, coloring_var="type")
    numbers = [Items(plane, number_parts)] if number_parts else []
    levels = [Items(plane, level_parts, plain_owner=LEVEL)] if level_parts else []
    add_shading(plane, numbers + levels)
    deviations = np.resize(np.sqrt(plane.variances), 2)
    for items in numbers:
        # The circle goes round most rows, and is not lost among them if a few lie far out.
        radius = max(2.2 * deviations.max(), 0.55 * np.abs(cloud.xy).max())
        plane.add_circle(radius)
        items.add_arrows(radius)
    for items in levels:
        items.xy *= deviations
        items.add_points()
    if label and label is not True:
        plane.scene.unnamed += sum(len(items.xy) - len(items.named) for items in numbers + levels)
    return plane.finish("Biplot", same_scale=True, crowding=1.7)


def groups(result: Result, options: Options) -> Scene:
    plane = Plane(result, options)
    active, supplementary = plane.grouped.groups, plane.grouped.group_sup
    parts = [
        item_table(plane, active.contrib, active.cos2, active.contrib, group=active.contrib.index)
    ]
    if supplementary is not None:
        parts.append(item_table(plane, supplementary, group=supplementary.index))
    items = Items(plane, parts)
    add_shading(plane, [items])
    items.add_points(with_keys=False)
    plane.scene.in_view.append((1, 1))
    return plane.finish("Groups representation", same_scale=True)


def partial_axes(result: Result, options: Options) -> Scene:
    plane = Plane(result, options)
    families = [
        (plane.grouped.partial_axes, int(options.nb_partial_axes), False),
        (plane.grouped.partial_axes_sup or {}, int(options.nb_paxes_sup), True),
    ]
    parts = [
        item_table(
            plane, table[:count], table[:count] ** 2, group=group, supplementary=is_supplementary
        )
        for tables, count, is_supplementary in families
        for group, table in tables.items()
    ]
    plane.add_circle()
    Items(plane, parts).add_arrows()
    return plane.finish("Partial axes")
