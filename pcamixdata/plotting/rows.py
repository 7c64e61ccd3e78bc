"""The cloud of individuals, with its names, rings and spokes."""

from itertools import product

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.colouring import Class, Colouring, colour_rows
from pcamixdata.plotting.frame import key
from pcamixdata.plotting.items import owner_styles
from pcamixdata.plotting.labels import Marks, one_per_cell
from pcamixdata.plotting.options import find
from pcamixdata.plotting.outlines import draw_ellipse
from pcamixdata.plotting.plane import Plane
from pcamixdata.plotting.style import CROWD, INK, MOST_VECTOR_POINTS, PALE, SLATE, dots, short
from pcamixdata.plotting.variables import grouped

MOST_NAMED = 40
NAMED_IN_PASSING = 12
MOST_TURNS = 12
MOST_SHADED = 100_000


def draw_rows(
    plane: Plane, faded: bool = False, colours_taken: int = 0
) -> tuple[Floats, list[Class]]:
    """Draw the rows that pass the limits. Return the places of all rows, and their classes."""
    options = plane.options
    xy, kept = plane.xy(plane.result.ind.coord), plane.passes(plane.result.ind)
    ringed = find("highlight", options.highlight, plane.result.labels())
    spoked = _draw_partial_points(plane, xy)
    kept[ringed] = kept[spoked] = True
    if len(spoked):
        colours_taken = len(grouped(plane).listvar_group)
    colouring = colour_rows(plane.result, options, colours_taken)
    if not colours_taken and colouring.shades is None:
        plane.legend_title = colouring.title
    _draw_cloud(plane, xy, kept, colouring, faded)
    if options.ellipses:
        named = [members for members in colouring.classes if not members.is_remainder]
        for members in named or [Class(None, slice(None), SLATE)]:
            draw_ellipse(plane, xy, members)
    if len(ringed):
        x, y = xy[ringed].T
        plane.ax.scatter(x, y, s=110 * options.cex**2, facecolor="none", edgecolor=INK, zorder=4)
    singled = np.union1d(ringed, spoked) if len(spoked) <= MOST_NAMED else ringed
    _name_rows(plane, xy, slice(None) if kept.all() else kept, singled, faded)
    return xy, colouring.classes


def _draw_cloud(
    plane: Plane, xy: Floats, kept: np.ndarray, colouring: Colouring, faded: bool
) -> None:
    ax, style = plane.ax, dots(int(np.count_nonzero(kept)), plane.options.cex)
    style["alpha"] *= 0.75 if faded else 1
    # Large classes go first, and a dense cloud is laid in turns, so that no class hides the others.
    classes = sorted(colouring.classes, key=lambda c: (not c.is_remainder, -len(kept[c.rows])))
    places = [[values[c.rows][kept[c.rows]] for values in xy.T] for c in classes]
    turns = min(len(xy) // MOST_VECTOR_POINTS + 1, MOST_TURNS) if len(classes) > 1 else 1
    for turn, (members, (x, y)) in product(range(turns), zip(classes, places, strict=True)):
        colour = PALE if faded and members.colour == SLATE else members.colour
        ax.scatter(x[turn::turns], y[turn::turns], color=colour, marker=members.marker, **style)
    plane.keys += [key(c.name, c.colour, c.marker) for c in colouring.classes if c.name is not None]
    if colouring.shades is not None:
        x, y, shades = (values[kept] for values in (*xy.T, colouring.shades))
        if len(x) > MOST_SHADED and plane.options.xlim is None and plane.options.ylim is None:
            # Points of many colours are slow to draw, so those hidden under another are skipped.
            unit = np.column_stack([(axis - axis.min()) / (np.ptp(axis) or 1) for axis in (x, y)])
            top = np.sort(one_per_cell(unit, Bbox.unit(), 1 / 600))
            x, y, shades = x[top], y[top], shades[top]
        shaded = ax.scatter(x, y, c=shades, cmap=colouring.colormap, **style)
        bar = ax.figure.colorbar(shaded, ax=ax, shrink=0.7, aspect=28)
        bar.set_label(short(colouring.title or ""), parse_math=False)
        bar.solids.set_alpha(1)  # type: ignore[union-attr]


def _name_rows(
    plane: Plane, xy: Floats, shown: slice | np.ndarray, singled: Integers, faded: bool
) -> None:
    table, labels = plane.result.fit.matrix.table, plane.labels
    names, points = plane.result.labels()[shown], xy[shown]
    labels.marks.append(Marks(names, points, is_cloud=len(names) > MOST_NAMED))
    labels.marks.append(Marks(plane.result.labels()[singled], xy[singled], radius=5.5))
    for row in singled[: 2 * CROWD]:
        labels.add(
            short(plane.result.labels()[row]), xy[row], INK, required=True, fontweight="bold"
        )
    sizes = np.einsum("ij,ij->i", xy, xy)
    if table.weights is not None:
        sizes *= table.weights
    chosen, required = plane.options.to_label(names, sizes[shown], MOST_NAMED)
    if (faded or len(singled)) and plane.options.label is True:  # rows are not the main subject
        chosen = chosen if required else chosen[:NAMED_IN_PASSING]
        required = False
    if len(names) > 10 * MOST_VECTOR_POINTS:  # alone, so small a point could not be seen
        plane.ax.scatter(points[chosen, 0], points[chosen, 1], s=5, color=INK, linewidths=0)
    named = set(plane.result.labels()[singled])
    for row in chosen:
        if names[row] not in named:
            labels.add(short(names[row]), points[row], SLATE if faded else INK, required)


def _draw_partial_points(plane: Plane, xy: Floats) -> Integers:
    wanted, index = plane.options.partial, plane.result.labels()
    if wanted is None:
        return np.empty(0, int)
    result = grouped(plane)
    every = isinstance(wanted, str) and wanted == "all" and wanted not in index
    rows = np.arange(len(index)) if every else find("partial", wanted, index)
    styles, size = owner_styles(plane, False), dots(len(rows), plane.options.cex)
    for group, table in result.ind_partial.items():
        ends, (colour, marker) = plane.xy(table.iloc[rows]), styles[group]
        spokes = list(np.stack([xy[rows], ends], axis=1))
        lines = LineCollection(spokes, colors=colour, linewidths=1.1, zorder=2, alpha=size["alpha"])
        plane.ax.add_collection(lines).set_rasterized(size["rasterized"])
        plane.ax.scatter(*ends.T, color=colour, marker=marker, zorder=3, **size)
        plane.keys.append(key(group, colour, marker, "-"))
        if len(rows) <= MOST_NAMED:
            plane.labels.rays += spokes
            names = pd.Index([f"{name} ({group})" for name in index[rows]])
            plane.labels.marks.append(Marks(names, ends))
    plane.ax.scatter(*xy[rows].T, color=INK, zorder=4, **size)
    return rows
