"""The cells of a workbook's sheet, as text."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from pcamixdata.errors import InputError, require_extra
from pcamixdata.files.readers.choices import Choices, choose_table
from pcamixdata.files.readers.layout import Layout, Record, as_block

NOTES = re.compile(r"(?i)meta|notes?\b|read ?me|codebook|contents|cover|summary|structure|info")
UNCOMPUTED = re.compile(rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f[^<]*(</f>)?(<v ?/>|<v></v>)?</c>')


class Sheet:
    quotes_text = False

    def __init__(self, path: Path, choices: Choices) -> None:
        require_extra("python_calamine", "excel")
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        try:
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            is_ods = path.suffix.lower() == ".ods"  # calamine cannot tell its merged cells
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=not is_ods)
                for name in book.sheet_names
                if name == choices.sheet or (name in shown and not choices.sheet)
            }
        except (CalamineError, OSError) as error:
            raise InputError(
                f"Cannot read {path} as a workbook ({error}). Save it again, without a password."
            ) from error
        name = choose_table(book.sheet_names, _likely_tables(sheets), choices)
        sheet = sheets.get(name) or book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            _check_computed(path, book.sheet_names.index(name))
        self.decimal = choices.decimal or "."
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
        self.rows = [[c if type(c) is str else self._text(c) for c in row] for row in cells]
        # A cell merged downwards shows its value on each of its rows, but stores it on the first.
        for (top, left), (bottom, _) in [] if is_ods else sheet.merged_cell_ranges:
            for row in self.rows[top + 1 : bottom + 1]:
                row[left : left + 1] = self.rows[top][left : left + 1]
        self.reading, self.facts = {"sheet": name}, {"format": "workbook", "sheet": name}

    def _text(self, value: Any) -> str:
        if isinstance(value, float):
            return str(value).removesuffix(".0").replace(".", self.decimal)
        return (
            str(value).upper() if isinstance(value, bool) else str(getattr(value, "value", value))
        )

    def records(self) -> Iterator[Record]:
        return enumerate(self.rows, 1)

    def blocks(self, layout: Layout) -> Iterator[pa.Table]:
        yield as_block(self.rows[layout.lines_above :])


def _likely_tables(sheets: dict[str, Any]) -> list[str]:
    """Set aside covers and notes: sheets of one column, or named so, or short and all text."""
    names = [name for name, sheet in sheets.items() if sheet.width]
    names = [name for name in names if sheets[name].width > 1] or names
    names = [name for name in names if not NOTES.search(name)] or names
    numeric = [
        n for n in names if any(float in map(type, r) for r in sheets[n].to_python(nrows=99))
    ]
    longest = max((sheets[name].height for name in numeric), default=0)
    return [name for name in names if name in numeric or sheets[name].height > longest]


def _check_computed(path: Path, position: int) -> None:
    """Refuse a formula whose value was never stored, which calamine gives as an empty cell."""
    with suppress(KeyError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        cells = archive.read(f"xl/worksheets/sheet{position + 1}.xml")
        if b"<f" in cells and (found := UNCOMPUTED.search(cells)):
            raise InputError(
                f"Cell {found[1].decode()} holds a formula with no value. Open the workbook in a "
                "spreadsheet and save it, so that its formulas are computed."
            )
