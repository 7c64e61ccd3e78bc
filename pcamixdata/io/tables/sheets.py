"""The cells of a workbook's sheet, as text."""

from collections.abc import Iterator
from pathlib import Path

from pcamixdata.core.columns import level_text
from pcamixdata.errors import InputError, quoted, require_extra
from pcamixdata.io.tables.layout import Record


class Sheet:
    def __init__(self, path: Path, name: str | None, decimal: str) -> None:
        require_extra("python_calamine", "excel")
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

        try:
            with path.open("rb") as file:
                book = CalamineWorkbook.from_filelike(file)
            if name is None:
                shown = [s for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
                names = [s.name for s in shown if book.get_sheet_by_name(s.name).end]
                if len(names) > 1:
                    raise InputError(
                        f"{path} has several sheets: {quoted(names)}. Choose one with the sheet "
                        "option."
                    )
                name = (names or book.sheet_names)[0]
            elif name not in book.sheet_names:
                raise InputError(
                    f"{path} has no sheet {name!r}. Its sheets are {quoted(book.sheet_names)}."
                )
            self.rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        except CalamineError as error:
            raise InputError(
                f"Cannot read {path} as a workbook ({error}). Save it again, without a password."
            ) from error
        self.decimal = decimal
        self.facts = {"format": "workbook", "sheet": name}

    def records(self) -> Iterator[Record]:
        return ((line, list(map(self._text, row))) for line, row in enumerate(self.rows, 1))

    def _text(self, value: object) -> str:
        if isinstance(value, float):
            return level_text(value).replace(".", self.decimal)
        return str(value).upper() if isinstance(value, bool) else str(value)
