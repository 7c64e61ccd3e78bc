"""The cells of a workbook's sheet, as text."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pcamixdata.errors import InputError, quoted, require_extra
from pcamixdata.files.readers.layout import Record
from pcamixdata.tables.columns import level_text

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook


class Sheet:
    def __init__(self, path: Path, name: str | None, decimal: str) -> None:
        require_extra("python_calamine", "excel")
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            with path.open("rb") as file:
                sheet = _choose(CalamineWorkbook.from_filelike(file), name)
        except (CalamineError, OSError) as error:
            raise InputError(
                f"Cannot read {path} as a workbook ({error}). Save it again, without a password."
            ) from error
        self.rows, self.decimal = sheet.to_python(skip_empty_area=False), decimal
        # A cell merged downwards shows its value on each of its rows, but stores it on the first.
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            for row in self.rows[top + 1 : bottom + 1]:
                row[left : left + 1] = self.rows[top][left : left + 1]
        self.facts = {"format": "workbook", "sheet": sheet.name}

    def records(self) -> Iterator[Record]:
        return ((line, list(map(self._text, row))) for line, row in enumerate(self.rows, 1))

    def _text(self, value: object) -> str:
        if isinstance(value, float):
            return level_text(value).replace(".", self.decimal)
        return str(value).upper() if isinstance(value, bool) else str(value)


def _choose(book: "CalamineWorkbook", name: str | None) -> "CalamineSheet":
    from python_calamine import SheetVisibleEnum

    if name is not None and name not in book.sheet_names:
        raise InputError(f"There is no sheet {name!r}. The sheets are {quoted(book.sheet_names)}.")
    shown = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    sheets = [
        book.get_sheet_by_name(n, load_merged_cells=True) for n in ([name] if name else shown)
    ]
    # A sheet of one column beside a wider one is a cover or a page of notes.
    tables = [s for s in sheets if s.width > 1] or [s for s in sheets if s.width]
    if not tables:
        raise InputError("There is no table here: the sheet is empty.")
    if len(tables) > 1:
        names = quoted(sheet.name for sheet in tables)
        raise InputError(f"Several sheets hold tables: {names}. Choose one with the sheet option.")
    return tables[0]
