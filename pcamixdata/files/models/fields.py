"""The types and shapes that the fields of a model file must have.

Each `Stored` class is a part of the file. Its field names are a stored format, which every later
release must open. Its `of` makes it from our own object, and its `restore` undoes that. Both
msgspec and `restore` raise `ValueError` at what no saved model can hold.
"""

import sys
from typing import Annotated, Any, TypeAlias

import numpy as np
from msgspec import Meta

from pcamixdata.core.arrays import Floats

Positive: TypeAlias = Annotated[float, Meta(gt=0, le=sys.float_info.max)]
NotNegative: TypeAlias = Annotated[float, Meta(ge=0, le=sys.float_info.max)]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**53)]
Vector: TypeAlias = list[float]
Matrix: TypeAlias = list[list[float]]
PartlyKnown: TypeAlias = list[list[float | None]]  # JSON has null for NaN

# Relations between stored numbers hold to rounding error, which is far below this.
CONSISTENT = 1e-6


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ValueError(fault)


def as_array(name: str, values: list[Any], *shape: int, partly_known: bool = False) -> Floats:
    array = np.array(values, float) if values else np.empty((0, *shape[1:]))
    require(array.shape == shape, f"{name} has the shape {array.shape} instead of {shape}")
    is_valid = ~np.isinf(array) if partly_known else np.isfinite(array)
    require(is_valid.all(), f"{name} holds a number that is not finite")
    return array


def width_of(matrix: Matrix) -> int:
    return len(matrix[0]) if matrix else 0


def with_nulls(array: Floats) -> list[Any]:
    return np.where(np.isnan(array), np.array(None), array).tolist()


def is_close(found: Any, expected: Any) -> bool:
    """Compare to a share of the largest expected number, as small ones carry its rounding."""
    return bool(np.abs(found - expected).max() <= CONSISTENT * np.abs(expected).max())
