"""Maps of individuals: alone, in a biplot, and in clusters."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse, Polygon
from matplotlib.transforms import Bbox

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.colouring import Class, Colouring, colour_rows
from pcamixdata.plotting.frame import key
from pcamixdata.plotting.items import LEVEL, draw_arrows, draw_points, owner_styles
from pcamixdata.plotting.labels import Marks, one_per_cell
from pcamixdata.plotting.options import find
from pcamixdata.plotting.plane import Plane
from pcamixdata.plotting.style import INK, MOST_VECTOR_POINTS, PALE, SLATE, dots, short
from pcamixdata.plotting.variables import grouped, level_items, number_items

MOST_NAMED = 40
MOST_BIPLOT_NAMES = 60
MOST_TURNS = 12
MOST_SHADED = 100_000
USUAL_COVERAGE = 0.95


def draw_individuals(plane: Plane) -> None:
    _draw_rows(plane)
    plane.finish("Individuals component map", same_scale=True)


def draw_biplot(plane: Plane) -> None:
    """Levels stand at the mean of their rows. Arrows are correlations, 1 being the circle."""
    result, options = plane.result, plane.options
    xy, _ = _draw_rows(plane, faded=True)
    deviations = np.sqrt(result.fit.solution.variances[plane.axes])
    # Lists and counts of labels are about the rows.
    label: bool | int = options.label is not False
    if label and result.fit.coding.n_columns > MOST_BIPLOT_NAMES:
        label = MOST_BIPLOT_NAMES // 4
    plane.options = replace(options, label=label)
    if options.coloring_ind is None and options.col_ind is None and not options.coloring_var:
        plane.options = replace(plane.options, coloring_var="type")
    if result.quanti is not None or result.quanti_sup is not None:
        radius = max(2.2 * deviations.max(), 0.55 * np.abs(xy).max())
        plane.circle(radius)
        draw_arrows(plane, number_items(plane), radius)
    if result.levels is not None or result.levels_sup is not None:
        items = level_items(plane)
        items[["x", "y"]] *= np.resize(deviations, 2)
        draw_points(plane, items.replace({"owner": {"": LEVEL}}))
    plane.finish("Biplot", same_scale=True)


def draw_clusters(plane: Plane) -> None:
    xy, classes = _draw_rows(plane)
    for members in classes:
        outline = Polygon(_hull(xy[members.rows]), zorder=0.5)
        outline.set(edgecolor=members.colour, facecolor=to_rgba(members.colour, 0.08))
        plane.ax.add_patch(outline)
    plane.finish("Clusters", same_scale=True)


def _hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull

    # Joggling (QJ) lets points on one line have a hull.
    if len(points) < 3 or not np.ptp(points, axis=0).any():
        return points[:2]
    return points[ConvexHull(points, qhull_options="QJ").vertices]


def _draw_rows(plane: Plane, faded: bool = False) -> tuple[Floats, list[Class]]:
    """Draw the rows that pass the limits. Return the places of all rows, and their classes."""
    options, table = plane.options, plane.result.fit.rows()
    xy, kept = plane.xy(plane.result.ind.coord), plane.passes(plane.result.ind)
    ringed = find("highlight", options.highlight, table.index)
    spoked = _draw_partial_points(plane, xy)
    kept[ringed] = kept[spoked] = True
    colouring = colour_rows(table, options, first_colour=len(plane.keys))
    if not len(spoked) and colouring.shades is None:
        plane.legend_title = colouring.title
    _draw_cloud(plane, xy, kept, colouring, faded)
    if options.ellipses:
        named = [members for members in colouring.classes if not members.is_remainder]
        for members in named or [Class(None, slice(None), SLATE)]:
            _draw_ellipse(plane, xy, members)
    if len(ringed):
        x, y = xy[ringed].T
        plane.ax.scatter(x, y, s=110 * options.cex**2, facecolor="none", edgecolor=INK, zorder=4)
    _name_rows(plane, xy, slice(None) if kept.all() else kept, np.union1d(ringed, spoked), faded)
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
    table, labels = plane.result.fit.rows(), plane.labels
    names, points = table.index[shown], xy[shown]
    labels.marks.append(Marks(names, points, is_cloud=len(names) > MOST_NAMED))
    if len(singled) > MOST_NAMED:
        singled = singled[:0]
    labels.marks.append(Marks(table.index[singled], xy[singled], radius=5.5))
    for row in singled:
        labels.add(table.index[row], xy[row], INK, required=True, fontweight="bold")
    sizes = np.einsum("ij,ij->i", xy, xy)
    if table.weights is not None:
        sizes *= table.weights
    chosen, required = plane.options.to_label(names, sizes[shown], MOST_NAMED)
    if (faded or len(singled)) and plane.options.label is True:  # rows are not the main subject
        chosen, required = chosen if required else chosen[:12], False
    if len(names) > 10 * MOST_VECTOR_POINTS:  # alone, so small a point could not be seen
        plane.ax.scatter(points[chosen, 0], points[chosen, 1], s=5, color=INK, linewidths=0)
    named = set(table.index[singled])
    for row in chosen:
        if names[row] not in named:
            labels.add(names[row], points[row], SLATE if faded else INK, required)


def _draw_partial_points(plane: Plane, xy: Floats) -> Integers:
    wanted, index = plane.options.partial, plane.result.fit.rows().index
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


def _draw_ellipse(plane: Plane, xy: Floats, members: Class) -> None:
    """Draw the ellipse that would hold 95 % of a class, or the share asked for, were it normal."""
    weights, share = plane.result.fit.rows().weights, plane.options.ellipses
    points = xy[members.rows]
    weights = np.ones(len(points)) if weights is None else weights[members.rows]
    if np.count_nonzero(weights) < 3:
        return
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights, bias=True))
    chi2 = -2 * np.log1p(-(USUAL_COVERAGE if share == 1 else share))
    width, height = 2 * np.sqrt(chi2 * variances.clip(0))
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    ellipse = Ellipse(tuple(np.average(points, 0, weights)), width, height, angle=angle, zorder=2)
    ellipse.set(edgecolor=members.colour, facecolor=to_rgba(members.colour, 0.06), linewidth=1.2)
    plane.ax.add_patch(ellipse)
