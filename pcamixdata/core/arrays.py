"""Array types, and the cutting of large arrays into blocks that stay in the cache."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Sparse: TypeAlias = Any  # a scipy.sparse array; scipy is imported only when a call needs it

CACHE_CELLS = 1 << 16  # half a megabyte of floats, which a core's own cache holds
# numpy copies shorter runs through its buffer, and a power of two would collide in the cache.
LONG_RUN = 8200
NO_VARIANCE = 1e-12  # a standardized value or an indicator that varies less is constant
SMALLEST_DIVISOR = 1e-300  # the inverse of anything much smaller overflows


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
    return np.divide(1.0, values, out=np.zeros_like(values), where=values > SMALLEST_DIVISOR)


def as_indexer(positions: Integers) -> slice | Integers:
    """Prefer a slice, which takes a view where an array would copy."""
    if len(positions) and (positions[1:] - positions[:-1] == 1).all():
        return slice(positions[0], positions[-1] + 1)
    return positions


def placement(targets: Integers, size: int) -> Sparse:
    """Return the matrix that adds row i of another to row `targets[i]` of `size`; -1 drops it."""
    from scipy.sparse import csr_array

    sources = np.flatnonzero(targets >= 0)
    # With 64-bit indices here, every product with this matrix would have them too.
    places = targets[sources].astype(np.int32), sources.astype(np.int32)
    return csr_array((np.ones(len(sources)), places), (size, len(targets)))
