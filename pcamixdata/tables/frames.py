"""Whatever users pass as a table, as one DataFrame with text column names."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd

from pcamixdata.errors import InputError, quoted, repeats

# A pandas, polars or Arrow table, a Series, a dict of columns, an array or a list of rows.
TableLike: TypeAlias = Any

# From pandas 3 on, a shallow copy is copied in earnest when it is first written to.
COPY_ON_WRITE = int(pd.__version__.split(".")[0]) >= 3


class Kind(Enum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"


# Each column to read, in order, with its kind, or None to go by its type.
Kinds: TypeAlias = Mapping[str, Kind | None]


def kinds_of(numeric: Iterable[str], categorical: Iterable[str]) -> Kinds:
    return dict.fromkeys(numeric, Kind.NUMERIC) | dict.fromkeys(categorical, Kind.CATEGORICAL)


def as_frame(data: TableLike, first_number: int = 1) -> pd.DataFrame:
    """Convert a table. Unnamed columns become V1, V2, ..., counting from `first_number`."""
    if isinstance(data, str | PathLike):
        raise InputError(f"Expected a table, got {data!r}. Read a file with read_table() first.")
    if is_dask(data):
        raise InputError("This call needs a table in memory, not a Dask one. Call its compute().")
    if hasattr(type(data), "changes"):  # asked of the type, as a frame's columns are attributes
        raise InputError("This call needs a plain table, not a prepared one. Pass its data.")
    if not isinstance(data, pd.DataFrame | pd.Series) and hasattr(data, "to_pandas"):
        data = data.to_pandas()
    frame = data if isinstance(data, pd.DataFrame) else _build_frame(data, first_number)
    if frame.columns.inferred_type != "string" or frame.columns.hasnans:
        frame = frame.set_axis([str(name) for name in frame.columns], axis=1)
    _check_unique(frame.columns)
    return frame


def _build_frame(data: TableLike, first_number: int) -> pd.DataFrame:
    if isinstance(data, Iterator):
        data = list(data)
    if isinstance(data, list | tuple):
        lengths = sorted({len(row) for row in data if isinstance(row, list | tuple)})
        if len(lengths) > 1:
            raise InputError(
                f"The rows have different lengths: {quoted(lengths)}. Put None for a missing value."
            )
    try:
        frame = pd.DataFrame(data, copy=False)
    except (ValueError, TypeError, NotImplementedError, OverflowError) as error:
        raise InputError(
            f"Cannot read this {type(data).__name__} as a table ({error}). "
            "Pass a DataFrame, an array, or a dict of columns of one length."
        ) from error
    if isinstance(frame.columns, pd.RangeIndex) and not isinstance(data, Mapping):
        frame.columns = pd.Index([f"V{first_number + number}" for number in frame.columns])
    return frame


def _check_unique(names: pd.Index) -> None:
    if not names.is_unique:
        raise InputError(
            f"Column names are repeated: {quoted(repeats(names))}. Rename or drop them."
        )


def is_dask(data: object) -> bool:
    return hasattr(type(data), "to_delayed") and hasattr(type(data), "map_partitions")


def as_dict_if_labelled(given: Any) -> Any:
    """A Series with labels of its own gives its values by name; anything else stays as it is."""
    is_labelled = isinstance(given, pd.Series) and not given.index.equals(pd.RangeIndex(len(given)))
    return given.to_dict() if is_labelled else given


def has_row_labels(data: TableLike) -> bool:
    if isinstance(data, Mapping):
        return any(isinstance(column, pd.Series) for column in data.values())
    return isinstance(data, pd.DataFrame | pd.Series)


def without_spare_rows(table: TableLike, index: pd.Index) -> TableLike:
    """Leave out the labelled rows that a preparation took from the fitted table."""
    is_longer = isinstance(table, pd.DataFrame | pd.Series) and len(table) > len(index)
    return table[table.index.isin(index)] if is_longer else table


def match_rows(frame: pd.DataFrame, index: pd.Index, by_label: bool, what: str) -> pd.DataFrame:
    """Put the rows of `frame` in the order of `index`, by label or else by position."""
    if len(frame) != len(index):
        raise InputError(
            f"{what} has {len(frame):,} rows, but {len(index):,} are needed. Select the same rows."
        )
    if frame.index.equals(index):
        return frame
    if not by_label:
        return frame.set_axis(index)
    remedy = "Give both the same labels, or reset both indexes to pair the rows by position."
    if not (frame.index.is_unique and index.is_unique):
        raise InputError(f"{what} cannot be matched by row label, as labels repeat. {remedy}")
    positions = frame.index.to_flat_index().get_indexer(index.to_flat_index())
    if (positions < 0).any():
        absent = quoted(index[positions < 0].tolist(), 5)
        raise InputError(f"{what} has no rows labelled {absent}. {remedy}")
    return frame.take(positions)


def join_frames(quanti: TableLike, quali: TableLike = None) -> tuple[pd.DataFrame, int]:
    """Put one or two tables side by side, and say how many columns came from the first."""
    numbers = as_frame(quanti)
    width = numbers.shape[1]
    if quali is None:
        return numbers, width
    categories, labelled = as_frame(quali, width + 1), has_row_labels(quali)
    if labelled and not has_row_labels(quanti):
        numbers = match_rows(numbers, categories.index, False, "The numeric table")
    categories = match_rows(categories, numbers.index, labelled, "The categorical table")
    frame = pd.concat([numbers, categories], axis=1)
    _check_unique(frame.columns)
    return frame, width


def join_tables(quanti: TableLike, quali: TableLike) -> tuple[pd.DataFrame, Kinds]:
    """Join R's two tables. The first one, alone, is split by its column types."""
    if quanti is None and quali is None:
        raise InputError("No table was given. Pass a mixed table, or X_quanti and X_quali.")
    frame, width = (as_frame(quali), 0) if quanti is None else join_frames(quanti, quali)
    names = frame.columns.tolist()
    kinds = dict.fromkeys(names[:width], None if quali is None else Kind.NUMERIC)
    kinds.update(dict.fromkeys(names[width:], Kind.CATEGORICAL))
    return frame, kinds
