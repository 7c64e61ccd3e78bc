"""Writing tables as CSV or as a workbook, in which text never turns into a formula."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pcamixdata.errors import InputError, require_extra

# A spreadsheet would run this text, unless it is just a number. Apostrophes before it count too,
# so that taking one off always gives the text back.
FORMULA = r"(?s)^'*\s*[-+=@].*[^0-9.]"
BLOCK_ROWS = 10_000  # their text stays small enough for the same memory to serve the next
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384


def csv_text(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    return (str(piece, "utf-8") for piece in _csv_pieces(chunks))


def save_csv(chunks: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(_csv_pieces(chunks))


def _csv_pieces(chunks: Iterable[pd.DataFrame]) -> Iterator[pa.Buffer]:
    """Format a table with quoted text, and numbers with the digits that give them back exactly."""
    for number, chunk in enumerate(chunks):
        names, columns = _with_labels(chunk)
        names = _csv_column(pd.Index(names)).to_pylist()
        table = pa.table([_csv_column(column) for column in columns], names)
        for start in range(0, len(table) or 1, BLOCK_ROWS):
            sink, is_first = pa.BufferOutputStream(), number == start == 0
            pa.csv.write_csv(
                table[start : start + BLOCK_ROWS],
                sink,
                pa.csv.WriteOptions(include_header=is_first),
            )
            yield sink.getvalue()


def _with_labels(table: pd.DataFrame) -> tuple[list[str], list[pd.Index]]:
    index = table.index
    names = ["" if name is None else str(name) for name in [*index.names, *table.columns]]
    labels = [index.get_level_values(level) for level in range(index.nlevels)]
    return names, [*labels, *(pd.Index(column) for _, column in table.items())]


def _csv_column(column: pd.Index) -> pa.Array:
    if column.dtype.kind in "iuf":
        return pa.array(column, from_pandas=True)
    text = pa.array(column.astype(str).where(column.notna()), pa.large_string(), from_pandas=True)
    # A spreadsheet takes a cell that starts with an apostrophe as text.
    return pc.replace_substring_regex(text, FORMULA, r"'\0")


def check_workbook(tables: Mapping[str, pd.DataFrame]) -> None:
    require_extra("xlsxwriter", "excel")
    for name, table in tables.items():
        if len(table) >= SHEET_ROWS or table.shape[1] + table.index.nlevels > SHEET_COLUMNS:
            raise InputError(
                f"{name} has {len(table):,} rows and {table.shape[1]:,} columns, more than a "
                "sheet of a workbook holds. Use the CSV files instead."
            )


def save_workbook(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    """Write a sheet for each table, after `check_workbook` has passed them."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        _write_sheets(tables, path)
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


def _write_sheets(tables: Mapping[str, pd.DataFrame], path: Path) -> None:
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            names, columns = _with_labels(table)
            sheet.freeze_panes(1, table.index.nlevels)
            sheet.set_column(0, 0, 26)
            sheet.set_column(1, len(names) - 1, 13)
            for place, text in enumerate(names):
                sheet.write_string(0, place, text, bold)
            for row, cells in enumerate(zip(*columns, strict=True), 1):
                for place, cell in enumerate(cells):
                    if isinstance(cell, int | float | np.number) and np.isfinite(cell):
                        sheet.write_number(row, place, cell)
                    elif not pd.isna(cell):
                        sheet.write_string(row, place, str(cell))
