"""Adding items to a plane, as points or as arrows, in their colours and with their names."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.plotting.scenes.items import group_keys
from pcamixdata.plotting.scenes.names import short_names
from pcamixdata.plotting.scenes.palette import (
    BLUE,
    GREEN,
    INK,
    MUTED,
    RED,
    colour_for,
    dots,
    marker_for,
)
from pcamixdata.plotting.scenes.plane import CONTRIBUTION, COS2, QUALITIES, Plane
from pcamixdata.plotting.scenes.scene import Arrows, Key, Label, Lines, Points, Stroke
from pcamixdata.results.grouped import MFAmixResult

CROWD = 80  # past this many items, only some are named, and only those get an arrow
MOST_KEYS = 16  # a legend of more variables is not read; their labels have their colours
SUPPLEMENTARY = "supplementary"
LEVEL = "mean of a level"
KEYS = {
    "": Key(INK, "o"),
    LEVEL: Key(INK, "X"),
    "numeric": Key(RED, "o"),
    "categorical": Key(GREEN, "^"),
    SUPPLEMENTARY: Key(BLUE, "D"),
}


def colour_rule(plane: Plane) -> str:
    """Say what `coloring_var` asks for. Giving the groups colours asks for them too."""
    rule = plane.options.coloring_var
    if isinstance(rule, str):
        return rule
    are_given = plane.options.col_groups is not None or plane.options.col_groups_sup is not None
    if are_given or (rule and isinstance(plane.result, MFAmixResult)):
        return "groups"
    return "type" if rule else "not"


class Items:
    """The items that pass the limits. Each has an owner: what its colour stands for, or ""."""

    def __init__(self, plane: Plane, parts: list[pd.DataFrame], plain_owner: str = "") -> None:
        self.plane, self.scene, self.options = plane, plane.scene, plane.options
        self.rule = colour_rule(plane)
        table = pd.concat(parts)
        table["position"] = np.arange(len(table))
        table = table[np.broadcast_to(plane.passes(table), len(table))]
        self.table, self.xy = table, table[["x", "y"]].to_numpy(copy=True)
        self.is_supplementary = table["supplementary"].to_numpy(bool)
        self.is_missing = table.reindex(columns=["is_missing"])["is_missing"].notna().to_numpy()
        self.owners, self.keys = self._owners(plain_owner)
        self.is_crowded = len(table) > CROWD
        self.is_shaded = (self.rule in QUALITIES) & ~self.is_supplementary & ~self.is_missing
        self.shades = table[QUALITIES.get(self.rule, COS2)].to_numpy()
        # Both well represented and far out: a rare level may be only one of the two.
        claim = np.abs(self.xy).sum(axis=1) * np.sqrt(table[COS2].fillna(1).to_numpy())
        # Supplementary items were asked for, so they are the last to lose their names.
        self.importance = claim / (claim.max(initial=0) or 1) + self.is_supplementary
        self.named = self.options.to_label(table.index, self.importance, CROWD)

    def _owners(self, plain_owner: str) -> tuple[np.ndarray, dict[str, Key]]:
        variables = self.table["variable"]
        if "group" in self.table:
            return self.table["group"].to_numpy(), group_keys(self.plane)
        if self.rule == "groups":
            return self._of_variables("group"), group_keys(self.plane)
        owners, keys = np.full(len(variables), plain_owner, object), dict(KEYS)
        if self.rule == "type":
            owners = np.where(self.is_missing, "categorical", self._of_variables("kind"))
        elif self.rule == "variable":
            owners = variables.to_numpy()
            active = variables[~self.is_supplementary].unique()
            keys |= {name: Key(colour_for(at), marker_for(at)) for at, name in enumerate(active)}
        return np.where(self.is_supplementary, SUPPLEMENTARY, owners), keys

    def _of_variables(self, column: str) -> np.ndarray:
        """Look up each item's variable in `result.variables`, where a name may have both roles."""
        described = self.plane.result.variables
        roles = zip(described.index, described["supplementary"], strict=True)
        values = dict(zip(roles, described[column], strict=True))
        own = zip(self.table["variable"], self.is_supplementary, strict=True)
        return np.array([values[role] for role in own], object)

    def add_points(self, with_keys: bool = True) -> None:
        cex, is_named = self.options.cex, np.isin(np.arange(len(self.xy)), self.named)
        is_faint = ~is_named & (self.is_crowded and is_named.any())
        for rows in self._split(~is_faint, self.is_missing, self.is_shaded):
            key, is_missing = self.keys[self.owners[rows[0]]], self.is_missing[rows[0]]
            style = dots(
                len(self.xy) if self.is_crowded and not is_named[rows[0]] else 1, 1.15 * cex
            )
            style["opacity"] = 0.3 if is_faint[rows[0]] else style["opacity"]
            points = Points(marker=key.marker or "o", **self._marks(rows), **style)
            points.is_cloud = self.is_crowded and not is_named[rows[0]]
            if self.is_shaded[rows[0]]:
                points.shades = self.shades[rows]
            elif is_missing:
                points.is_hollow, points.marker, points.key = True, "o", MISSING_LEVEL
            self.scene.layers.append(points)
            if with_keys and not points.is_hollow:
                self._add_key(rows[0], key)
        if any(layer.key == MISSING_LEVEL for layer in self.scene.layers):
            self.plane.add_key(MISSING_LEVEL, Key(MUTED, "o", is_hollow=True))
        self._add_labels(self.xy, is_at_tip=False)

    def add_arrows(self, scale: float = 1.0) -> None:
        is_arrow = np.isin(np.arange(len(self.xy)), self.named) | (not self.is_crowded)
        # An arrow has one colour, so shaded ones are each a layer.
        apart = np.where(is_arrow & self.is_shaded, np.arange(len(self.xy)), -1)
        for rows in self._split(is_arrow, apart):
            marks = self._marks(rows)
            stroke: Stroke = "dashed" if self.is_supplementary[rows[0]] else "solid"
            self._add_key(rows[0], Key(marks["colour"], None, stroke))
            if is_arrow[rows[0]]:
                marks["colour"] = self.colour(rows[0])
                self.scene.layers.append(Arrows(scale=scale, stroke=stroke, **marks))
            else:
                marks["xy"] = scale * marks["xy"]
                style = dots(10 * len(self.xy), self.options.cex)
                shades = self.shades[rows] if self.is_shaded[rows].all() else None
                self.scene.layers.append(Points(is_cloud=True, shades=shades, **marks, **style))
        self._add_labels(scale * self.xy, is_at_tip=True)

    def join_ordered(self) -> None:
        """Join each level of an ordered variable to the next, if both pass the limits."""
        ranks, variables = self.table["rank"].to_numpy(float), self.table["variable"].to_numpy()
        row_of = {(variables[row], ranks[row]): row for row in np.flatnonzero(~np.isnan(ranks))}
        steps: dict[str, list[Floats]] = {}
        for (variable, rank), row in row_of.items():
            if (following := row_of.get((variable, rank + 1))) is not None:
                steps.setdefault(self.owners[row], []).append(self.xy[[row, following]])
        for owner, paths in steps.items():
            colour = self.keys[owner].colour
            self.scene.layers.insert(
                0, Lines(paths=paths, colour=colour, key=owner or None, opacity=0.45)
            )

    def colour(self, row: int) -> str:
        if self.scene.colour_bar and self.is_shaded[row]:
            return self.scene.colour_bar.colour_of(self.shades[row])
        return self.keys[self.owners[row]].colour

    def _split(self, *traits: np.ndarray) -> list[Integers]:
        """Group the items that have the same owner and the same traits."""
        groups: dict[tuple[Any, ...], list[int]] = {}
        for row, alike in enumerate(zip(*traits, self.owners, strict=True)):
            groups.setdefault(alike, []).append(row)
        return [np.array(groups[alike]) for alike in sorted(groups, key=lambda alike: alike[0])]

    def _marks(self, rows: Integers) -> dict[str, Any]:
        owner = self.owners[rows[0]]
        details = {name: self.table[name].to_numpy()[rows] for name in (COS2, CONTRIBUTION)}
        return {
            "xy": self.xy[rows],
            "names": pd.Index(self.table["name"].iloc[rows]),
            "details": details,
            "colour": self.keys[owner].colour,
            "key": owner or None,
        }

    def _add_key(self, row: int, key: Key) -> None:
        owner, is_supplementary = self.owners[row], bool(self.is_supplementary[row])
        are_too_many = self.rule == "variable" and len(self.keys) - len(KEYS) > MOST_KEYS
        if owner and (is_supplementary or not are_too_many):
            self.plane.add_key(owner, replace(key, is_supplementary=is_supplementary))

    def _add_labels(self, places: np.ndarray, is_at_tip: bool) -> None:
        scene = self.scene
        for row, text in zip(self.named, short_names(self.table.index[self.named]), strict=True):
            key = MISSING_LEVEL if self.is_missing[row] else self.owners[row] or None
            label = Label(text, places[row], self.colour(row), key, self.importance[row], is_at_tip)
            scene.labels.append(label)
        if self.options.labels_by_default:
            scene.unnamed += len(self.xy) - len(self.named)


def add_shading(plane: Plane, families: list[Items]) -> None:
    """Give the plane one colour bar for these items, if they are coloured by a quality."""
    if (rule := colour_rule(plane)) in QUALITIES:
        shades = [items.shades[items.is_shaded] for items in families]
        plane.add_colour_bar(QUALITIES[rule], np.concatenate(shades))
