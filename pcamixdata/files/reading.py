"""Reading a table from a file, whole or in chunks."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from pcamixdata.errors import InputError, check_choice, check_count
from pcamixdata.files.atomic import expanded
from pcamixdata.files.readers.cells import NUMBER_WITH
from pcamixdata.files.readers.choices import Choices, describe_labels
from pcamixdata.files.readers.delimited import TextFile
from pcamixdata.files.readers.sheets import Sheet
from pcamixdata.files.readers.typed import FORMATS, TypedTable
from pcamixdata.files.readers.untyped import UntypedTable
from pcamixdata.tables.columns import level_text

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods, and xls


def read_table(
    path: str | PathLike[str],
    *,
    label: str | Literal[False] | None = None,
    categorical: Iterable[str] | Mapping[str, Collection[str]] = (),
    numeric: Iterable[str] = (),
    drop: Iterable[str] | Literal[True] = (),
    header: int | None = None,
    na: str | float | Iterable[str | float] = (),
    sheet: str | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Read a CSV or other text file, a workbook, or a Parquet, R, SPSS or Stata file.

    Titles, notes, empty rows and empty unnamed columns are passed over. Where the file could be
    read in two ways, the error names the option that settles it.

    Parameters
    ----------
    path
        The file. Text may be compressed, as .gz, .bz2, .xz or .zip.
    label
        The column of row labels, or False to number the rows from 1. By default it is the first
        column, if that has no name, or holds unique names, or unique numbers named as "id" is.
    categorical
        Columns to give the category dtype, whatever they hold. A mapping gives their known
        levels too, so that a level called NA is not taken for a missing value.
    numeric
        Columns that must hold numbers.
    drop
        Columns to leave out, or True for all that are not in `categorical` or `numeric`.
    header
        How many lines of header follow any titles. With 0 the columns are V1, V2 and so on.
    na
        More marks of a missing value, such as -99. With "" alone, NA among text is a level.
    sheet
        The sheet of a workbook, or the data frame of an R file, where there are several.
    sep, decimal, encoding
        The separator, the decimal mark and the text encoding. By default they are detected.
    like
        The `attrs["reading"]` of an earlier table, which settles what this file leaves open.

    Returns
    -------
    DataFrame
        Numbers are floats. Its `attrs["read"]` says in words how the file was read, and its
        `attrs["reading"]` holds the same as options.

    Examples
    --------
    >>> from pcamixdata.files.datasets import gironde_path
    >>> table = read_table(gironde_path("housing"), drop=["council"])
    >>> table.shape, table.attrs["read"]["labels"]
    ((542, 4), "column 'town'")
    """
    columns = {"label": label, "categorical": categorical, "numeric": numeric, "drop": drop}
    form = {"header": header, "sheet": sheet, "sep": sep, "decimal": decimal, "encoding": encoding}
    return next(iter(FileChunks(path, None, _choices(**columns, **form, na=na, like=like))))


def read_chunks(path: str | PathLike[str], rows: int = 100_000, **options: Any) -> "FileChunks":
    """Read the same table as `read_table`, with one chunk in memory at a time.

    The call goes through the file once, to settle each column's type and to raise any error
    before the first chunk. A workbook's sheet, or an R, SPSS or Stata file, is held whole.

    Parameters
    ----------
    path, **options
        As for `read_table`.
    rows
        The most rows in a chunk.

    Returns
    -------
    iterable of DataFrame
        Chunks with the same dtypes, read anew by each loop. They and it have the file's `attrs`.

    Examples
    --------
    >>> from pcamixdata.files.datasets import gironde_path
    >>> [len(chunk) for chunk in read_chunks(gironde_path("housing"), 200)]
    [200, 200, 142]
    """
    return FileChunks(path, check_count("rows", rows), _choices(**options))


def _choices(
    categorical: Any = (), numeric: Any = (), drop: Any = (), na: Any = (), **others: Any
) -> Choices:
    if others.get("decimal") is not None:
        check_choice("decimal", others["decimal"], NUMBER_WITH)
    if others.get("header") is not None:
        others["header"] = check_count("header", others["header"], 0)
    like = others["like"] = others.get("like") or {}
    levels = categorical if isinstance(categorical, Mapping) else {}
    known = {name: _listed(levels.get(name, ())) for name in _listed(categorical)}
    dropped, marks = [] if drop is True else _listed(drop), _listed(na) or like.get("na", [])
    return Choices(known, _listed(numeric), dropped, drop is True, marks, **others)


def _listed(given: Any) -> list[str]:
    several = [given] if isinstance(given, str | int | float) else given
    return list(dict.fromkeys(map(level_text, () if several is None else several)))


class FileChunks:
    """A file's table, which may be gone through any number of times."""

    def __init__(self, path: str | PathLike[str], rows: int | None, choices: Choices) -> None:
        self._table = table = _open(expanded(path), rows, choices)
        label = False if table.label is None else table.label
        self.attrs: dict[Any, Any] = {
            "read": table.facts | {"labels": describe_labels(table.label, table.names)},
            "reading": {"label": label, "na": choices.na} | table.reading,
        }

    def __iter__(self) -> Iterator[pd.DataFrame]:
        start = 1
        for frame in self._table.frames():
            if self._table.label is None:
                frame.index = pd.RangeIndex(start, start + len(frame))
            start += len(frame)
            frame.attrs = self.attrs
            yield frame


def _open(path: Path, rows: int | None, choices: Choices) -> TypedTable | UntypedTable:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot read {path}: it is a folder or a pipe. Name a file.")
        with path.open("rb") as file:
            is_workbook = file.read(4) in WORKBOOK_STARTS and path.suffix.lower() != ".zip"
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    form = FORMATS.get(path.suffix.lower())
    if choices.sheet is not None and not is_workbook and form != "R":
        raise InputError(f"Only a workbook or an R file has sheets, and {path} is neither.")
    if form:
        return TypedTable(path, choices, rows)
    return UntypedTable((Sheet if is_workbook else TextFile)(path, choices), choices, rows)
