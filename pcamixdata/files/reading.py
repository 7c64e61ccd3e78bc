"""Reading a table from a file, whole or in chunks."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from os import PathLike
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

import pandas as pd

from pcamixdata.errors import InputError, check_choice, check_count
from pcamixdata.files.readers.cells import MARKS
from pcamixdata.files.readers.choices import Choices
from pcamixdata.files.readers.delimited import Irregular, TextFile
from pcamixdata.files.readers.parquet import ParquetTable
from pcamixdata.files.readers.sheets import Sheet
from pcamixdata.files.readers.untyped import UntypedTable

WORKBOOKS = (".xlsx", ".xlsm", ".xls")
PARQUET = (".parquet", ".pq")

Source: TypeAlias = UntypedTable | ParquetTable
Levels: TypeAlias = dict[str, pd.Index]
Outcome = TypeVar("Outcome")


def read_table(
    path: str | PathLike[str],
    *,
    label: str | Literal[False] | None = None,
    categorical: Iterable[str] = (),
    numeric: Iterable[str] = (),
    drop: Iterable[str] | Literal[True] = (),
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Read a CSV, TSV, xlsx or Parquet file as R or a spreadsheet saved it.

    Titles, notes, empty rows and empty unnamed columns are passed over. Where the file could be
    read in two ways, the error names the option that settles it.

    Parameters
    ----------
    path
        The file. Its suffix tells workbooks and Parquet from delimited text.
    label
        The column of row labels, or False to number the rows from 1. By default it is the first
        column, if that has no name, holds unique names, or holds unique numbers under a name
        such as "id".
    categorical
        Columns to read as text and give the category dtype, whatever they hold.
    numeric
        Columns that must hold numbers.
    drop
        Columns to leave out, or True for all that are not in `categorical` or `numeric`.
    sheet
        The name of the sheet, in a workbook that has several.
    sep, decimal, encoding
        The separator, the decimal mark and the text encoding. By default they are detected.

    Returns
    -------
    DataFrame
        Numbers are floats. Its `attrs["read"]` says in words how the file was read.

    Examples
    --------
    >>> from pcamixdata.files.datasets import gironde_path
    >>> table = read_table(gironde_path("housing"), drop=["council"])
    >>> table.shape, table.attrs["read"]["labels"]
    ((542, 4), "column 'town'")
    """
    choices = _choices(label, categorical, numeric, drop)
    source = _open(Path(path), choices, sheet, sep, decimal, encoding)
    frames = _read_through(source, None, list)
    return pd.concat(list(_finished(source, frames, _find_levels(frames))))


def read_chunks(
    path: str | PathLike[str],
    rows: int = 100_000,
    *,
    label: str | Literal[False] | None = None,
    categorical: Iterable[str] = (),
    numeric: Iterable[str] = (),
    drop: Iterable[str] | Literal[True] = (),
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Iterator[pd.DataFrame]:
    """Read the same table as `read_table`, with one chunk in memory at a time.

    The call goes through the file once, to settle each column's type and to raise any error
    before the first chunk. A workbook's sheet is held whole.

    Parameters
    ----------
    path, label, categorical, numeric, drop, sheet, sep, decimal, encoding
        As for `read_table`.
    rows
        The most rows in a chunk.

    Returns
    -------
    Iterator of DataFrame
        Chunks with the same dtypes. Their `attrs["read"]` is that of the whole file.
    """
    rows = check_count("rows", rows)
    choices = _choices(label, categorical, numeric, drop)
    source = _open(Path(path), choices, sheet, sep, decimal, encoding)
    levels = _read_through(source, rows, _find_levels)
    return _finished(source, source.frames(rows), levels)


def _choices(
    label: str | Literal[False] | None,
    categorical: Iterable[str],
    numeric: Iterable[str],
    drop: Iterable[str] | Literal[True],
) -> Choices:
    dropped = [] if drop is True else _names(drop)
    return Choices(label, _names(categorical), _names(numeric), dropped, only_named=drop is True)


def _names(given: Iterable[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def _open(
    path: Path,
    choices: Choices,
    sheet: str | None,
    sep: str | None,
    decimal: str | None,
    encoding: str | None,
) -> Source:
    if decimal is not None:
        check_choice("The decimal option", decimal, MARKS)
    suffix = path.suffix.lower()
    if sheet is not None and suffix not in WORKBOOKS:
        raise InputError(f"The sheet option is for workbooks, and {path} is not one.")
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot read {path}: it is a folder or a pipe. Name a file.")
        path.open("rb").close()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if suffix in PARQUET:
        return ParquetTable(path, choices)
    if suffix in WORKBOOKS:
        return UntypedTable(Sheet(path, sheet, decimal or "."), choices, decimal)
    return UntypedTable(TextFile(path, sep, encoding), choices, decimal)


def _read_through(
    source: Source, rows: int | None, consume: Callable[[Iterator[pd.DataFrame]], Outcome]
) -> Outcome:
    """Start again each time the source amends its plan. It can only get more cautious."""
    while True:
        with suppress(Irregular):
            return consume(source.frames(rows))


def _find_levels(frames: Iterable[pd.DataFrame]) -> Levels:
    levels: Levels = {}
    for frame in frames:
        for name, dtype in zip(frame.columns, frame.dtypes, strict=True):
            if isinstance(dtype, pd.CategoricalDtype):
                levels[name] = dtype.categories.union(levels.get(name, dtype.categories))
    return levels


def _finished(
    source: Source, frames: Iterable[pd.DataFrame], levels: Levels
) -> Iterator[pd.DataFrame]:
    """Give the blocks the whole file's levels, row numbers and description."""
    start = 1
    for frame in frames:
        for name, categories in levels.items():
            frame[name] = frame[name].cat.set_categories(categories)
        if source.label is None:
            frame.index = pd.RangeIndex(start, start + len(frame))
        start += len(frame)
        frame.attrs["read"] = source.facts
        yield frame
