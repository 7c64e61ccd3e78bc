"""Tables from text files and sheets, whose columns get their types from what they hold."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.errors import InputError, quoted
from pcamixdata.files.readers import cells
from pcamixdata.files.readers.choices import Choices, describe_labels
from pcamixdata.files.readers.delimited import Irregular, TextFile
from pcamixdata.files.readers.layout import Record, Skipped, find_layout
from pcamixdata.files.readers.sheets import Sheet

SAMPLE_ROWS, LEAST_SAMPLE_ROWS, SAMPLE_CELLS = 1000, 30, 40_000
BLOCK_CELLS = 1_000_000
TOTAL = re.compile(r"(grand )?(total[es]?|sum|mean|average|moyenne)( g[eé]n[eé]ral)? ?:?", re.I)


class UntypedTable:
    """The first rows give a plan. A row that contradicts it amends it, and raises Irregular."""

    def __init__(self, file: TextFile | Sheet, choices: Choices, decimal: str | None) -> None:
        self.file, self.choices = file, choices
        sample, is_whole = _sample(file.records())
        self.layout = find_layout(sample, set(choices.named))
        self.skipped = Skipped()
        columns = list(zip(*self.layout.rows(sample, Skipped()), strict=True))
        if not columns:
            raise InputError("The file has no rows below its column names.")
        names = [name.strip() for name in self.layout.names.values()]
        self.positions = dict(zip(names, self.layout.names, strict=True))
        self.first_cells = list(columns[min(self.layout.names)])
        self.label, self.variables = choices.select(names, self.first_cells)
        used = {self.positions[name] for name in [*self.variables, self.label] if name is not None}
        self.unused = [at for at in self.layout.names if at not in used]
        self.labels_fact = describe_labels(self.label, names)
        self.categorical = set(choices.categorical)
        self._plan_types({name: columns[self.positions[name]] for name in self.variables}, decimal)
        self.quick = not is_whole

    def _plan_types(self, columns: dict[str, tuple[str, ...]], decimal: str | None) -> None:
        values = {n: cells.present(c) for n, c in columns.items() if n not in self.categorical}
        declared = set(self.choices.numeric)
        numbers = {n: v for n, v in values.items() if n in declared or cells.mostly_numbers(v)}
        is_european = isinstance(self.file, TextFile) and self.file.sep == ";"
        if decimal is None and isinstance(self.file, TextFile):
            decimal = cells.find_decimal(numbers, points_may_group=is_european)
        self.is_certain, self.decimal = bool(decimal), decimal or ("," if is_european else ".")
        is_number = cells.number_pattern(self.decimal, self.is_certain).fullmatch
        self.numbers, self.dates = set(), set()
        for name, own in values.items():
            if name in declared or not own or (name in numbers and all(map(is_number, own))):
                self.numbers.add(name)
            elif all(map(cells.ISO_DATE.fullmatch, own)):
                self.dates.add(name)
        # R's own data has levels such as " inf 90%". Padding would show in names or numbers too.
        is_padded = any(columns[name][0].startswith(" ") for name in self.numbers)
        self.indented = {
            name
            for name, column in columns.items()
            if not (is_padded or self.layout.names[self.positions[name]].startswith(" "))
            and name not in self.numbers
            and {cell[0] for cell in set(column) if cell.strip() not in cells.GAPS} == {" "}
        }

    @property
    def facts(self) -> dict[str, str]:
        facts = self.file.facts | {"decimal mark": "comma" if self.decimal == "," else "point"}
        if above := self.layout.header_line - 1:
            facts["lines above the names"] = str(above)
        if self.skipped.empty_rows:
            facts["empty rows skipped"] = f"{self.skipped.empty_rows:,}"
        if self.skipped.note_lines:
            facts["lines skipped as notes"] = quoted(self.skipped.note_lines)
        return facts | {"labels": self.labels_fact}

    def frames(self, rows: int | None) -> Iterator[pd.DataFrame]:
        """Yield the table in blocks of `rows` rows, or of any size."""
        try:
            for block in self._parsed(rows) if self.quick else self._split(rows):
                last = block.iloc[-1, min(self.layout.names)]
                yield self._convert(block)
        except Irregular:
            self.quick = False
            raise
        self._check_not_total(str(last))

    def _parsed(self, rows: int | None) -> Iterator[pd.DataFrame]:
        layout, numeric = self.layout, {self.positions[name] for name in self.numbers}
        if not isinstance(self.file, TextFile) or len(layout.names) != layout.width:
            raise Irregular
        is_numeric = [at in numeric for at in range(layout.width)]
        gapped = [self.positions[name] for name in self.variables]
        return self.file.parse(layout.header_line, is_numeric, gapped, self.decimal, rows)

    def _split(self, rows: int | None) -> Iterator[pd.DataFrame]:
        skipped = Skipped()
        remaining = self.layout.rows(self.file.records(), skipped)
        while block := list(islice(remaining, rows or BLOCK_CELLS // self.layout.width + 1)):
            yield pd.DataFrame(block, dtype=object)
        self.skipped = skipped

    def _convert(self, block: pd.DataFrame) -> pd.DataFrame:
        typed = len(self.numbers) + len(self.dates)
        columns = {name: self._column(name, block[self.positions[name]]) for name in self.variables}
        if len(self.numbers) + len(self.dates) < typed:
            raise Irregular
        frame = pd.DataFrame(columns, block.index, copy=False)
        if self.quick and self._may_hold_notes(frame):
            raise Irregular
        for at in self.unused:
            self._checked(block[at].astype(str))
        if self.label is not None:
            labels = self._checked(block[self.positions[self.label]].astype(str))
            frame.index = pd.Index(labels.str.strip()).rename(self.label or None)
        return frame

    def _may_hold_notes(self, frame: pd.DataFrame) -> bool:
        """Notes and empty rows have nothing after their first cell."""
        bare = np.ones(len(frame), bool)
        for name in self.variables:
            if self.positions[name] or self.layout.width == 1:
                bare &= frame[name].isna().to_numpy()
            if not bare.any():
                return False
        return True

    def _column(self, name: str, column: pd.Series) -> Any:
        if column.dtype.kind in "iuf":
            return column.to_numpy(float)
        if name in self.numbers:
            try:
                return np.array(cells.read_numbers(column.tolist(), self.decimal, self.is_certain))
            except ValueError as error:
                self.choices.check_may_be_text(name, str(error))
                self.numbers.remove(name)
        text = self._levels(column, name in self.indented)
        if name in self.dates:
            dates = pd.to_datetime(text, format="ISO8601", errors="coerce", utc=True)
            if dates.count() == text.count():
                return dates.dt.tz_localize(None).dt.as_unit("us")
            self.dates.remove(name)
        return text.astype("category") if name in self.categorical else text

    def _levels(self, column: pd.Series, indented: bool) -> pd.Series:
        found = self._checked(pd.Series(column.unique(), dtype=str))
        stripped = found.str.replace("\xa0", " ").str.strip()
        levels = (" " + stripped if indented else stripped).mask(stripped.isin(cells.GAPS))
        if levels.equals(found):
            return column if column.dtype == levels.dtype else column.astype(levels.dtype)
        # Both list the distinct values in their order of appearance.
        return levels.take(column.factorize(use_na_sentinel=False)[0]).set_axis(column.index)

    def _checked(self, text: pd.Series) -> pd.Series:
        """A line break in a cell may come from a stray quote that has swallowed rows."""
        if self.quick and text.str.contains("\n", regex=False, na=False).any():
            raise Irregular
        return text

    def _check_not_total(self, cell: str) -> None:
        first_name = next(iter(self.positions))
        is_level = self.first_cells.count(cell) > 1 or first_name in self.categorical
        if TOTAL.fullmatch(cell.strip()) and not is_level:
            raise InputError(
                f"The last row, {cell.strip()!r}, seems to sum up the others. Delete it, or rename "
                "it if it is a row like the rest."
            )


def _sample(records: Iterator[Record]) -> tuple[list[Record], bool]:
    """Return the first records, and whether those are all."""
    sample, size = [], 0
    for record in records:
        sample.append(record)
        size += len(record[1])
        if len(sample) >= (LEAST_SAMPLE_ROWS if size > SAMPLE_CELLS else SAMPLE_ROWS):
            return sample, False
    return sample, True
