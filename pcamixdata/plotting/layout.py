"""Fitting ticks, legends and the figures of a matrix to the room that a renderer has, in points."""

from dataclasses import replace

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.placement import SMALLEST_FONT
from pcamixdata.plotting.scenes.names import short_names, text_width
from pcamixdata.plotting.scenes.palette import INK
from pcamixdata.plotting.scenes.scene import (
    FONT_SIZE,
    Arrows,
    Axis,
    Cells,
    Legend,
    Lines,
    Marks,
    Scene,
)

SMALLEST_FIGURES = 4.5  # figures in a cell can be read smaller than words


def corners(scene: Scene) -> Floats:
    """Return the lower left and the upper right corner of all that must be in view."""
    places = np.vstack([np.reshape(scene.in_view, (-1, 2)), *_places(scene)])
    return np.array([places.min(axis=0), places.max(axis=0)])


def emptiest_corner(scene: Scene) -> str:
    """matplotlib's "best" would move when the labels do, and the labels must know where it is."""
    low, high = corners(scene)
    across, up = ((np.vstack(_places(scene)) - low) / np.where(high > low, high - low, 1)).T
    if scene.y.limits and scene.y.limits[0] > scene.y.limits[1]:
        up = 1 - up
    counts = {
        f"{level} {side}": np.count_nonzero(is_level & is_side)
        for level, is_level in [("upper", up > 0.7), ("lower", up < 0.3)]
        for side, is_side in [("right", across > 0.6), ("left", across < 0.4)]
    }
    return min(counts, key=counts.__getitem__)


def fitted(axis: Axis, length: float, font_size: float) -> tuple[Axis, float]:
    """Return an axis with the names that fit, and their size. Of too many, some are passed over."""
    if not (axis.lists_names and axis.ticks):
        return axis, FONT_SIZE
    pitch = length / (max(axis.ticks) - min(axis.ticks) + 1)
    size = min(font_size, max(0.85 * pitch, SMALLEST_FONT))
    step = int(0.9 * size / pitch) + 1
    named = zip(axis.ticks, short_names(axis.ticks.values(), 36), strict=True)
    covered = {at + shift for at in axis.headings for shift in range(1 - step, step)}
    ticks = {
        at: name
        for at, name in named
        if at in axis.headings or (at % step == 0 and at not in covered)
    }
    title = axis.title if step == 1 else f"1 name in {step} is written"
    return replace(axis, title=title, ticks=ticks), size


def title_size(title: str, width: float, usual: float = 12) -> float:
    """A title that is too long for its plot is smaller."""
    return max(min(usual, width / (1.15 * text_width(title) + 1)), SMALLEST_FONT)


def legend_columns(legend: Legend, room: float) -> int:
    """How many entries fit side by side. Each takes its name's width, a sign and a space."""
    widths = [
        (1.1 * text_width(name) + 3.2) * legend.font_size for name in short_names(legend.keys)
    ]
    return len(widths) if sum(widths) < room else max(1, int(room // max(widths)))


def cell_texts(
    cells: Cells, side: float, font_size: float
) -> tuple[float, list[tuple[int, int, str, str]]]:
    """Return a font size and each cell's x, y, text and colour, unless that is too small."""
    size = min(font_size, side / len(cells.values) / 2.5)
    if not cells.is_written or size < SMALLEST_FIGURES:
        return size, []
    return size, [
        (x, y, _without_zero(float(value)), "#ffffff" if abs(value) > 0.6 else INK)
        for (y, x), value in np.ndenumerate(cells.values)
        if not np.isnan(value)
    ]


def _without_zero(value: float) -> str:
    return f"{value:z.2f}".replace("0.", ".").replace("1.00", "1")


def _places(scene: Scene) -> list[Floats]:
    places: list[Floats] = [np.empty((0, 2))]
    for layer in scene.layers:
        if isinstance(layer, Marks):
            places.append(layer.tips if isinstance(layer, Arrows) else layer.xy)
        elif isinstance(layer, Lines):
            places += layer.paths
    return places
