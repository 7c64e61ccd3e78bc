"""What the steps of a preparation share: reading a column's values, and replacing columns."""

import zlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers
from pcamixdata.tables.frames import COPY_ON_WRITE, TableLike, as_frame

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
    # These Arrow types would give a missing or an unused value as one of the column's.
    is_odd = str(column.dtype).startswith(("null", "dictionary"))
    cells: Any = column.astype(object) if is_odd else column
    return cells.factorize()


def detached(table: TableLike) -> pd.DataFrame:
    """Return a table as a frame that edits to the user's own cannot reach, nor the reverse."""
    return as_frame(table).copy(deep=not COPY_ON_WRITE)


def named_as(given: TableLike, frame: pd.DataFrame) -> pd.DataFrame:
    """Give back the column names that were not text."""
    names = {str(name): name for name in given.columns} if isinstance(given, pd.DataFrame) else {}
    return frame.rename(columns=names)


def with_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """Return a frame in which columns are replaced, each in its own place, or added."""
    if not columns:
        return frame
    # Unlike assignment, this takes a time proportional to the number of columns.
    cells = {name: None if name in columns else frame[name] for name in frame.columns}
    changed = pd.DataFrame({**cells, **columns}, frame.index, copy=False)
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
