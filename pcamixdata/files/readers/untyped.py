"""Tables from text files and sheets, whose columns get their types from all that they hold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.readers.cells import DECIMAL_MARKS, MISSING, Cells, is_number
from pcamixdata.files.readers.choices import LABEL_ROWS, Choices, not_a_number
from pcamixdata.files.readers.delimited import TextFile
from pcamixdata.files.readers.layout import Layout
from pcamixdata.files.readers.sheets import Sheet

SPREADSHEET_ERRORS = {"#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}


class UntypedTable:
    """One pass through the rows settles the types, and a second converts them."""

    def __init__(self, file: TextFile | Sheet, choices: Choices, rows: int | None) -> None:
        self.file, self.choices, self.rows = file, choices, rows
        self.layout = Layout(file.records(), choices)
        self.names = list(self.layout.positions)
        self.variables = choices.variables(self.names)
        self.whole = None if rows else list(self._blocks())
        self._survey()
        self._settle_types()

    def _blocks(self) -> Iterator[dict[str, Cells]]:
        wanted = {
            *self.variables,
            self.names[0],
            self.choices.label,
            self.choices.like.get("label"),
        }
        positions = {name: at for name, at in self.layout.positions.items() if name in wanted}
        for block in _regrouped(self.layout.table_rows(self.file), self.rows):
            yield {name: Cells(block[at], self.choices.na) for name, at in positions.items()}

    def _survey(self) -> None:
        """Find the readings that all of each column's cells allow, and the labels."""
        choices, numeric = self.choices, set(self.choices.numeric)
        self.readings = {n: {*DECIMAL_MARKS, "date"} for n in self.variables}
        self.levels: dict[str, set[str]] = defaultdict(set)
        self.doubts: dict[str, str] = {}
        first_cells: list[str] = []
        for block in self.whole or self._blocks():
            if choices.label is None and len(first_cells) < LABEL_ROWS:
                first_cells += (
                    block[self.names[0]].labels()[: LABEL_ROWS - len(first_cells)].to_pylist()
                )
            for name, readings in self.readings.items():
                cells = block[name]
                if name in choices.categorical:
                    self.levels[name].update(
                        self._text(name, cells).drop_null().unique().to_pylist()
                    )
                    readings.clear()
                if not readings:
                    continue
                readings.intersection_update(cells.readings)
                if readings and name not in numeric and cells.has_codes():
                    readings.clear()
                if readings.issuperset(DECIMAL_MARKS) and name not in self.doubts:
                    point, comma = (cells.readings[mark] for mark in DECIMAL_MARKS)
                    if point is not comma and not np.array_equal(point, comma, equal_nan=True):
                        self.doubts[name] = next(c for c in cells.present() if {*c} & {*".,"})
                elif not cells.readings:
                    _check_not_failed(name, cells)
        self.label = choices.find_label(self.names, first_cells)
        self.variables = [name for name in self.variables if name != self.label]

    def _settle_types(self) -> None:
        self.decimal = self._find_decimal()
        mark, self.kinds = self.decimal or ".", {}
        for name in self.variables:
            self.kinds[name] = next((k for k in (mark, "date") if k in self.readings[name]), None)
        for name in self.choices.numeric:
            if self.kinds[name] != mark:
                cells = (c for block in self.whole or self._blocks() for c in block[name].present())
                raise not_a_number(name, next(cell for cell in cells if not is_number(cell, mark)))

    def _find_decimal(self) -> str | None:
        """Return the mark that most columns need, or None if no number depends on it."""
        if isinstance(self.file, Sheet) or self.choices.decimal:
            return self.choices.decimal
        votes = Counter(mark for name in self.variables for mark in self.readings[name])
        if votes["."] != votes[","]:
            return max(DECIMAL_MARKS, key=votes.__getitem__)
        like, sep = self.choices.like, self.file.sep
        if like.get("decimal") and like.get("sep", sep) == sep:
            return str(like["decimal"])
        for name in self.variables:
            cell = self.doubts.get(name) if len(self.readings[name]) > 1 else None
            # Only where semicolons part the cells is 1.234 likely to be over a thousand.
            if cell and ("," in cell or sep == ";"):
                cause = (
                    f"Column {name!r} holds {cell!r}, whose mark may set off decimals or thousands."
                )
                advice = Option(
                    "Give the file's decimal mark, a point or a comma, with {}.", "decimal"
                )
                raise InputError(Fault(cause, advice, (name,)))
        return "." if self.doubts else None

    def _text(self, name: str, cells: Cells) -> pa.Array:
        known, at = self.choices.categorical.get(name, ()), self.layout.positions[name]
        usual = {""} if self.choices.na == [""] else MISSING
        # R quotes its text, so there a bare NA is missing whatever the levels are.
        missing = usual.difference(known) | (usual & {"NA" if self.file.quotes_text else ""})
        # R's own data has levels such as " inf 90%". Padding would show in the names too.
        starts = {row[at][0] for row in self.layout.rows if row[at].strip() not in MISSING}
        indent = starts == {" "} and not self.layout.typed_names[at].startswith(" ") and at > 0
        return cells.levels({"", *missing, *self.choices.na}, indent, known)

    def frames(self) -> Iterator[pd.DataFrame]:
        for block in self.whole or self._blocks():
            frame = pd.DataFrame({n: self._column(n, block[n]) for n in self.variables}, copy=False)
            if self.label is not None:
                frame.index = pd.Index(
                    block[self.label].labels().to_pandas(), name=self.label or None
                )
            yield frame

    def _column(self, name: str, cells: Cells) -> Any:
        if kind := self.kinds[name]:
            return np.require(cells.readings[kind], requirements="W")
        text = self._text(name, cells).to_pandas()
        return pd.Categorical(text, sorted(self.levels[name])) if name in self.levels else text

    @property
    def reading(self) -> dict[str, Any]:
        return self.file.reading | {"header": self.layout.header, "decimal": self.decimal}

    @property
    def facts(self) -> dict[str, str]:
        layout = self.layout
        facts = {
            "decimal mark": "comma" if self.decimal == "," else "point",
            "lines above the names": layout.titles,
            "lines of header": {0: "none", 1: ""}.get(layout.header, layout.header),
            "names made up": quoted(layout.renamed),
            "empty rows skipped": layout.empty_rows,
            "lines skipped as notes": quoted(sorted(layout.note_lines)),
        }
        return self.file.facts | {term: str(fact) for term, fact in facts.items() if fact}


def _regrouped(blocks: Iterable[pa.Table], rows: int | None) -> Iterator[pa.Table]:
    """Join and cut the blocks into ones of `rows` rows, or into one."""
    waiting, total = [], 0
    for block in blocks:
        waiting.append(block)
        total += len(block)
        while rows and sum(map(len, waiting)) >= rows:
            joined = pa.concat_tables(waiting)
            yield joined[:rows]
            waiting = [joined[rows:]]
    if not total:
        raise InputError("The file has no rows below its column names.")
    if any(waiting):
        yield pa.concat_tables(waiting)


def _check_not_failed(name: str, cells: Cells) -> None:
    """Refuse a column that would be numbers but for formulas that failed."""
    if all(is_number(cell) or cell in SPREADSHEET_ERRORS for cell in cells.first):
        strays = [cell for cell in cells.present() if not is_number(cell)]
        if strays and SPREADSHEET_ERRORS.issuperset(strays):
            raise not_a_number(name, strays[0])
