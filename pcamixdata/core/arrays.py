"""Array types, and the cutting of large arrays into blocks that stay in the cache."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

CACHE_CELLS = 1 << 16
# numpy copies shorter runs through its buffer, and a power of two would collide in the cache.
LONG_RUN = 8200


def blocks(length: int, cells_each: int, least: int = 1) -> Iterator[slice]:
    """Cut `length` items of `cells_each` cells into cache-sized runs of at least `least` items."""
    step = max(least, CACHE_CELLS // max(cells_each, 1), 1)
    return (slice(start, min(start + step, length)) for start in range(0, length, step))


def zero_missing(values: Floats) -> None:
    """Replace NaN by 0 in place, by clearing its bits. Unlike a mask, this never branches."""
    bits = values.view(np.int64)
    bits *= values == values


def reciprocal(values: Floats) -> Floats:
    """Return 1 / values, with 0 where a value is too small to invert."""
    return np.divide(1.0, values, out=np.zeros_like(values), where=values > 1e-300)
