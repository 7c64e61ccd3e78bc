"""Tables of levels, variables or groups, drawn as points or as arrows.

An item table has the columns x, y, size (its claim to a label), supplementary and owner: the group
or the type that gives the item its colour.
"""

import numpy as np
import pandas as pd
from matplotlib.patches import FancyArrowPatch

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.frame import key
from pcamixdata.plotting.labels import Marks
from pcamixdata.plotting.plane import Plane
from pcamixdata.plotting.style import (
    BLUE,
    CROWD,
    FONT_SIZE,
    INK,
    LEADER,
    PALETTE,
    SUPPLEMENTARY_MARKER,
    colours_for,
    dots,
    marker_for,
    short_names,
)
from pcamixdata.results.grouped import MFAmixResult

BLUES = [BLUE, "#56b4e9", "#003a5c"]
LEVEL = "mean of a level"
SUPPLEMENTARY = "supplementary"


def owner_styles(plane: Plane, supplementary: bool) -> dict[str, tuple[str, str]]:
    """Give each owner a colour and a marker, which are the same in every plot of a result."""
    result, options = plane.result, plane.options
    groups = []
    if isinstance(result, MFAmixResult):
        groups = list((result.listvar_group_sup or {}) if supplementary else result.listvar_group)
    if supplementary:
        colours = colours_for("col_groups_sup", options.col_groups_sup, groups, BLUES)
        pairs = [(SUPPLEMENTARY, BLUE), *zip(groups, colours, strict=True)]
        return {owner: (colour, SUPPLEMENTARY_MARKER) for owner, colour in pairs}
    styles = {
        "": (INK, "o"),
        LEVEL: (INK, "X"),
        "numeric": (PALETTE[0], "o"),
        "categorical": (PALETTE[1], "^"),
    }
    colours = colours_for("col_groups", options.col_groups, groups, PALETTE)
    for number, group in enumerate(groups):
        styles[group] = colours[number], marker_for(number)
    return styles


def draw_points(plane: Plane, items: pd.DataFrame, with_keys: bool = True) -> None:
    items = _styled(plane, items)
    chosen, style = _name(plane, items), dots(len(items), 1.15 * plane.options.cex)
    layers = [(items, style)]
    if len(items) > CROWD and len(chosen):  # the named ones stand out
        layers = [(items, style | {"alpha": 0.25}), (chosen, dots(1, 1.15 * plane.options.cex))]
    for layer, look in layers:
        for (supplementary, owner), part in _by_owner(layer):
            colour, marker = part.iloc[0][["colour", "marker"]]
            plane.ax.scatter(part["x"], part["y"], color=colour, marker=marker, zorder=4, **look)
            if owner and with_keys and layer is items:
                plane.add_key(supplementary, key(owner, colour, marker))


def draw_arrows(plane: Plane, items: pd.DataFrame, scale: float = 1.0) -> None:
    items = _styled(plane, items)
    chosen = _name(plane, items, scale)
    for (supplementary, owner), part in _by_owner(items):
        colour = part["colour"].iloc[0]
        if len(items) > CROWD:
            style = dots(10 * len(items), plane.options.cex)
            plane.ax.scatter(part["x"] * scale, part["y"] * scale, color=colour, **style)
        if owner:
            plane.add_key(supplementary, key(owner, colour, "", "--" if supplementary else "-"))
    arrows = items if len(items) <= CROWD else chosen
    for end, colour, supplementary in zip(
        _ends(arrows) * scale, arrows["colour"], arrows["supplementary"], strict=True
    ):
        arrow = FancyArrowPatch((0, 0), tuple(end), arrowstyle="-|>", shrinkA=0, shrinkB=0)
        arrow.set(color=colour, mutation_scale=9, linestyle="--" if supplementary else "-")
        plane.ax.add_artist(arrow).set(zorder=3, in_layout=False)
        plane.labels.rays.append(np.array([(0, 0), end]))


def _ends(items: pd.DataFrame) -> Floats:
    return items[["x", "y"]].to_numpy()


def _by_owner(items: pd.DataFrame) -> list[tuple[tuple[bool, str], pd.DataFrame]]:
    return list(items.groupby(["supplementary", "owner"], sort=False))  # type: ignore[arg-type]


def _styled(plane: Plane, items: pd.DataFrame) -> pd.DataFrame:
    styles = [owner_styles(plane, False), owner_styles(plane, True)]
    pairs = zip(items["supplementary"].tolist(), items["owner"].tolist(), strict=True)
    looks = [styles[supplementary][owner] for supplementary, owner in pairs]
    return items.assign(colour=[look[0] for look in looks], marker=[look[1] for look in looks])


def _name(plane: Plane, items: pd.DataFrame, scale: float = 1.0) -> pd.DataFrame:
    """Label some items, and return them."""
    crowded = len(items) > CROWD
    plane.labels.marks.append(Marks(items.index, _ends(items) * scale, crowded))
    # Supplementary items were asked for, so they are the last to lose their names.
    sizes = items["size"].to_numpy() + 2 * items["supplementary"].to_numpy()
    chosen = items.iloc[plane.options.to_label(items.index, sizes, CROWD)[0]]
    if crowded and plane.options.label is True:
        note = f"{len(chosen)} of {len(items):,} named"
        plane.ax.set_title(note, loc="right", fontsize=FONT_SIZE, color=LEADER)
    for name, end, colour in zip(
        short_names(chosen.index), _ends(chosen), chosen["colour"], strict=True
    ):
        plane.labels.add(name, end * scale, colour, required=True)
    return chosen
