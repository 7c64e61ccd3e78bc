"""What the steps of a preparation share: reading a column's values, and replacing columns."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers

APPLIED = "applied"  # the key, in a frame's attrs, of the steps that must not be applied again


def distinct_values(column: pd.Series) -> tuple[Integers, pd.Index]:
    """Return each cell's position among the column's values, or -1 if missing, and those values."""
    if isinstance(column.array, pd.Categorical):
        codes, values = column.array.codes, column.array.categories
        is_used = np.zeros(len(values) + 1, bool)
        is_used[codes] = True
        if is_used[:-1].all():
            return codes, values
        return np.append(np.cumsum(is_used[:-1]) - 1, -1)[codes], values[is_used[:-1]]
    # pandas 2 makes a value of Arrow's null type.
    cells: Any = column.astype(object) if str(column.dtype) == "null[pyarrow]" else column
    return cells.factorize()


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return a frame in which some columns are replaced, each in its own place."""
    if not columns:
        return frame
    # Unlike assignment, this takes a time proportional to the number of columns.
    cells = {
        name: columns[name] if name in columns else frame[name].array for name in frame.columns
    }
    changed = pd.DataFrame(cells, frame.index, copy=False)
    changed.attrs = frame.attrs
    return changed


def apply_once(
    step: object, change: Callable[[pd.DataFrame], pd.DataFrame], frame: pd.DataFrame
) -> pd.DataFrame:
    """Apply a step whose output cannot be told from its input, unless the frame has its mark."""
    mark, marks = zlib.crc32(repr(step).encode()), frame.attrs.get(APPLIED, [])
    if mark in marks:
        return frame
    changed = change(frame).copy(deep=False)
    changed.attrs = {**frame.attrs, APPLIED: [*marks, mark]}
    return changed
