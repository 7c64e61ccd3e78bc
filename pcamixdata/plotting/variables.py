"""Maps of levels, variables, groups and partial axes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pcamixdata.errors import InputError
from pcamixdata.plotting.items import SUPPLEMENTARY, draw_arrows, draw_points
from pcamixdata.plotting.plane import Plane
from pcamixdata.results.families import Loadings, Points
from pcamixdata.results.grouped import MFAmixResult


def draw_levels(plane: Plane) -> None:
    draw_points(plane, level_items(plane))
    plane.finish("Levels component map")


def draw_correlations(plane: Plane) -> None:
    plane.circle()
    draw_arrows(plane, number_items(plane))
    plane.finish("Correlation circle")


def draw_squared_loadings(plane: Plane) -> None:
    parts = []
    for loadings in plane.result.families:
        table = loadings.sqload()
        items = _items(plane, table, _owners(plane, loadings, table.index), loadings)
        if loadings is plane.result.active:
            weights = plane.result.fit.axes.weights
            items = items[plane.contributes(weights * items["size"].to_numpy())]
        parts.append(items[items["size"] >= plane.options.lim_cos2_plot - 1e-12])
    draw_points(plane, pd.concat(parts))
    plane.finish("Squared loadings")


def draw_groups(plane: Plane) -> None:
    result = grouped(plane)
    tables = zip([result.groups.contrib, result.group_sup], plane.result.families, strict=False)
    parts = [_items(plane, table, table.index, of) for table, of in tables if table is not None]
    draw_points(plane, pd.concat(parts), with_keys=False)
    plane.ax.update_datalim([(1, 1)])
    plane.finish("Groups representation", same_scale=True)


def draw_partial_axes(plane: Plane) -> None:
    result, options = grouped(plane), plane.options
    counts = [int(options.nb_partial_axes), int(options.nb_paxes_sup)]
    families = [result.partial_axes, result.partial_axes_sup or {}]
    parts = [
        _items(plane, table.head(count), group, loadings)
        for tables, count, loadings in zip(families, counts, plane.result.families, strict=False)
        for group, table in tables.items()
    ]
    plane.circle()
    draw_arrows(plane, pd.concat(parts))
    plane.finish("Partial axes")


def grouped(plane: Plane) -> MFAmixResult:
    if not isinstance(plane.result, MFAmixResult):
        raise InputError("Only a result of MFAmix has groups to draw or to colour by.")
    return plane.result


def number_items(plane: Plane) -> pd.DataFrame:
    families = [plane.result.quanti, plane.result.quanti_sup]
    names = [loadings.coding.numeric for loadings in plane.result.families]
    return _family_items(plane, families, names)


def level_items(plane: Plane) -> pd.DataFrame:
    families = [plane.result.levels, plane.result.levels_sup]
    names = [loadings.coding.level_owners for loadings in plane.result.families]
    return _family_items(plane, families, names)


def _family_items(
    plane: Plane, families: Sequence[Points | None], variables: list[list[str]]
) -> pd.DataFrame:
    parts = []
    for family, names, loadings in zip(families, variables, plane.result.families, strict=False):
        if family is not None:
            items = _items(plane, family.coord, _owners(plane, loadings, names), loadings)
            # Both well represented and far out: a rare level may be only one of the two.
            items["size"] *= np.sqrt(plane.xy(family.cos2).sum(axis=1))
            parts.append(items[plane.passes(family)])
    return pd.concat(parts)


def _items(plane: Plane, table: pd.DataFrame, owners: object, of: Loadings) -> pd.DataFrame:
    x, y = plane.xy(table).T
    columns = {"x": x, "y": y, "size": np.abs(x) + np.abs(y), "owner": owners}
    return pd.DataFrame(columns, table.index).assign(supplementary=of is not plane.result.active)


def _owners(plane: Plane, loadings: Loadings, variables: Sequence[str] | pd.Index) -> list[str]:
    """Name the group or the type of each variable, as `coloring_var` asks."""
    rule, is_active = plane.options.coloring_var, loadings is plane.result.active
    is_unspecific = not isinstance(rule, str) and (rule or plane.options.col_groups is not None)
    if rule == "groups" or (is_unspecific and isinstance(plane.result, MFAmixResult)):
        owners = grouped(plane).variables.query(f"supplementary != {is_active}")["group"]
        return [owners[name] for name in variables]
    if not rule or rule == "not" or not is_active:
        return ["" if is_active else SUPPLEMENTARY] * len(variables)
    return ["categorical" if name in loadings.coding.levels else "numeric" for name in variables]
