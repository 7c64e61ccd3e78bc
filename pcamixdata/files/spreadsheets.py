"""Writing tables as CSV or as a workbook, in which text never turns into a formula."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import blocks
from pcamixdata.errors import InputError, require_extra

FORMULA = re.compile(r"\s*[-+=@](?![\d.]*\Z)")
SHEET_ROWS, SHEET_COLUMNS = 1_048_576, 16_384


def csv_text(chunks: Iterable[pd.DataFrame]) -> Iterator[str]:
    """Format a table with quoted text, and numbers to 14 digits: Python's quick way stops there."""
    for number, chunk in enumerate(chunks):
        names, columns = _with_labels(chunk)
        if number == 0:
            yield ",".join(map(_csv_cell, names)) + "\n"
        is_plain = [column.dtype.kind in "iuf" and not column.hasnans for column in columns]
        formats = [
            "%.14g" if plain and column.dtype.kind == "f" else "%s"
            for column, plain in zip(columns, is_plain, strict=True)
        ]
        line = ",".join(formats) + "\n"
        for rows in blocks(len(chunk), len(columns)):
            cells = (
                column[rows].tolist() if plain else map(_csv_cell, column[rows].tolist())
                for column, plain in zip(columns, is_plain, strict=True)
            )
            yield "".join(map(line.__mod__, zip(*cells, strict=True)))


def _with_labels(table: pd.DataFrame) -> tuple[list[str], list[pd.Index]]:
    index = table.index
    names = ["" if name is None else str(name) for name in [*index.names, *table.columns]]
    labels = [index.get_level_values(level) for level in range(index.nlevels)]
    return names, [*labels, *(pd.Index(column) for _, column in table.items())]


def _csv_cell(value: Any) -> str:
    if not isinstance(value, str):
        if pd.isna(value):
            return ""
        value = f"{value:.14g}" if isinstance(value, float) else str(value)
        if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", value):
            return value
    # A spreadsheet takes a cell that starts with an apostrophe as text.
    return ("\"'" if FORMULA.match(value) else '"') + value.replace('"', '""') + '"'


def save_csv(chunks: Iterable[pd.DataFrame], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines(csv_text(chunks))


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
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True}) as book:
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
