"""Choosing the rows to draw, of a table that has too many."""

import numpy as np

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.scenes.options import Options, largest
from pcamixdata.plotting.scenes.scene import Scene

# More points than these make a plot slow, and look no different.
MOST_STATIC_ROWS = 100_000
MOST_INTERACTIVE_ROWS = 10_000
FURTHEST_SHARE = 0.05  # of the rows drawn are those furthest from the centre
FEWEST_OF_A_CLASS = 100


def thin(
    scene: Scene,
    options: Options,
    xy: Floats,
    rows: Integers,
    named: Integers,
    classes: Integers | None = None,
) -> Integers:
    """Return the named rows, and as many of `rows` as can be drawn. The scene says if not all."""
    most = options.most_rows or (MOST_INTERACTIVE_ROWS if options.interactive else MOST_STATIC_ROWS)
    if len(rows) <= most:
        return np.union1d(rows, named)
    count = len(rows)
    for values, limits in zip(xy.T, (options.xlim, options.ylim), strict=True):
        if limits is not None:  # a close view gets a full sample of its own
            rows = rows[(values[rows] >= min(limits)) & (values[rows] <= max(limits))]
    if len(rows) > most:
        own = np.zeros(len(rows), int) if classes is None else classes[rows]
        rows = rows[_sample(xy[rows, 0], xy[rows, 1], own, most)]
    rows = np.union1d(rows, named)
    scene.remarks.append(f"{len(rows):,} of {count:,} rows drawn")
    return rows


def _sample(x: Floats, y: Floats, classes: Integers, size: int) -> np.ndarray:
    """Choose rows at random, to show where they are dense, and add the outlying ones.

    Those are the furthest from the centre, and one in each square of a fine grid, so that a row
    that stands alone is always drawn. A small class keeps its rows.
    """
    counts = np.bincount(classes).clip(1)
    chances = np.maximum(size / len(x), min(FEWEST_OF_A_CLASS, size / len(counts)) / counts)
    kept = np.random.default_rng(0).random(len(x)) < chances[classes]
    distances = (x - x.mean()) ** 2 / (x.var() or 1) + (y - y.mean()) ** 2 / (y.var() or 1)
    kept[largest(distances, int(FURTHEST_SHARE * size))] = True
    side = int(size**0.5) + 1
    squares = _steps(x, side) * side + _steps(y, side)
    occupants = np.full(side * side, -1)
    occupants[squares] = np.arange(len(x))
    occupants[squares[kept]] = -1
    kept[occupants[occupants >= 0]] = True
    return kept


def _steps(values: Floats, count: int) -> Integers:
    return ((values - values.min()) * ((count - 1) / (np.ptp(values) or 1))).astype(int)
