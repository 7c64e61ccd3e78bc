"""Numeric variables, levels, whole variables and groups, as tables of items to draw.

An item table has the columns x, y, cos2, contribution (NaN for what is supplementary), variable,
supplementary and name, which is in full. Its index has the labels, as in the result's tables.
"""

from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.plotting.scenes.palette import BLUES, PALETTE, colours_for, marker_for
from pcamixdata.plotting.scenes.plane import CONTRIBUTION, COS2, Plane
from pcamixdata.plotting.scenes.scene import Key

SHOWN_MISSING_SHARE = 0.05  # the mean of fewer missing values is mostly noise


def item_table(
    plane: Plane,
    coordinates: pd.DataFrame,
    cos2: pd.DataFrame | None = None,
    contributions: pd.DataFrame | None = None,
    **columns: Any,
) -> pd.DataFrame:
    x, y = plane.xy(coordinates).T
    table = {
        "x": x,
        "y": y,
        COS2: np.nan if cos2 is None else plane.total(cos2),
        CONTRIBUTION: np.nan if contributions is None else plane.percent(contributions),
        "supplementary": contributions is None,
        "name": coordinates.index,
        "variable": coordinates.index,
    }
    return pd.DataFrame(table | columns, coordinates.index)


def number_items(plane: Plane) -> list[pd.DataFrame]:
    return _families(plane, plane.result.quanti, plane.result.quanti_sup)


def level_items(plane: Plane) -> list[pd.DataFrame]:
    """The levels, and the rows that lack a variable where there are many, as one more level."""
    result = plane.result
    parts = _families(plane, result.levels, result.levels_sup)
    if not parts:
        return []
    categories = result.categories
    levels = pd.concat(parts).assign(
        name=full_level_names(categories),
        variable=categories["variable"].to_numpy(),
        rank=categories.groupby(["variable", "supplementary"])["rank"].rank().to_numpy(),
    )
    variables = _once(result.variables[result.variables["missing_share"] >= SHOWN_MISSING_SHARE])
    if variables.empty:
        return [levels]
    means, shares = _once(result.missing_coord).loc[variables.index], variables["missing_share"]
    cos2 = (means**2).mul(shares / (1 - shares), axis=0)
    supplementary = variables["supplementary"].to_numpy()
    names = [f"{variable}={MISSING_LEVEL}" for variable in variables.index]
    missing = item_table(
        plane, means, cos2, name=names, supplementary=supplementary, is_missing=True
    )
    return [levels, missing.set_axis(names)]


def full_level_names(categories: pd.DataFrame) -> list[str]:
    pairs = zip(categories["variable"], categories["level"], strict=True)
    return [f"{variable}={level}" for variable, level in pairs]


def variable_items(plane: Plane) -> list[pd.DataFrame]:
    """Whole variables, at their squared loadings, whose sum stands for their cos2."""
    result = plane.result
    weights = result.variables["weight"].to_numpy()[: len(result.sqload)]
    parts = [item_table(plane, result.sqload, result.sqload, result.sqload.mul(weights, axis=0))]
    if result.sqload_sup is not None:
        parts.append(item_table(plane, result.sqload_sup, result.sqload_sup))
    return parts


def group_keys(plane: Plane) -> dict[str, Key]:
    """Give each group a colour and a marker, which are the same in every plot of a result."""
    result, options = plane.grouped, plane.options
    active, supplementary = list(result.listvar_group), list(result.listvar_group_sup or {})
    colours = colours_for("col_groups", options.col_groups, active, PALETTE)
    keys = {group: Key(colours[at], marker_for(at)) for at, group in enumerate(active)}
    blues = colours_for("col_groups_sup", options.col_groups_sup, supplementary, BLUES)
    return keys | {group: Key(blue, "D") for group, blue in zip(supplementary, blues, strict=True)}


def _once(table: pd.DataFrame) -> pd.DataFrame:
    """Keep one row for a variable that is both active and supplementary."""
    return table[~table.index.duplicated()]


def _families(plane: Plane, active: Any, supplementary: Any) -> list[pd.DataFrame]:
    parts = [] if active is None else [item_table(plane, active.coord, active.cos2, active.contrib)]
    if supplementary is not None:
        parts.append(item_table(plane, supplementary.coord, supplementary.cos2))
    return parts
