"""Tables from text files and sheets, whose columns get their types from all that they hold."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pandas as pd
import pyarrow as pa

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.readers.cells import MISSING, NUMBER_WITH, Cells, in_threads
from pcamixdata.files.readers.choices import LABEL_ROWS, Choices, not_a_number
from pcamixdata.files.readers.delimited import TextFile
from pcamixdata.files.readers.layout import NO_ROWS, SAMPLE_COLUMNS, Layout, as_block
from pcamixdata.files.readers.sheets import Sheet

LONG_COLUMN = 20_000  # a shorter one is read before a thread would have been handed it
SPREADSHEET_ERRORS = {"#DIV/0!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}


class UntypedTable:
    """One pass through the rows settles the types, and another converts them."""

    def __init__(self, file: TextFile | Sheet, choices: Choices, rows: int | None) -> None:
        self.file, self.choices, self.rows = file, choices, rows
        self.layout = layout = Layout(file.records(), choices)
        self.names, self.whole = list(layout.positions), list[dict[str, Cells]]()
        self.variables = choices.variables(self.names)
        self.whole = [] if rows else list(self._blocks())
        self.label = choices.find_label(self.names, self._first_cells())
        self.variables = [name for name in self.variables if name != self.label]
        decimal = choices.decimal or (self._find_decimal() if "sep" in file.reading else None)
        self._settle_types(decimal or ".")
        self.reading = file.reading | {"header": layout.header, "decimal": decimal}
        facts = {
            "decimal mark": "comma" if decimal == "," else "point",
            "lines above the names": layout.titles,
            "lines of header": {0: "none", 1: ""}.get(layout.header, layout.header),
            "names made up": quoted(layout.renamed),
            "empty rows skipped": layout.skipped - len(layout.notes),
            "lines skipped as notes": quoted(sorted(layout.notes)),
        }
        self.facts = file.facts | {term: str(fact) for term, fact in facts.items() if fact}

    def _blocks(self) -> Iterable[dict[str, Cells]]:
        wanted = self.choices.needed(self.names)
        positions = {name: at for name, at in self.layout.positions.items() if name in wanted}
        blocks = _regrouped(self.layout.table_rows(self.file.blocks(self.layout)), self.rows)
        return self.whole or (
            {name: Cells(block[at], self.choices.na) for name, at in positions.items()}
            for block in blocks
        )

    def _first_cells(self) -> list[str]:
        columns = (block[self.names[0]].column[:LABEL_ROWS] for block in self._blocks())
        texts = (Cells(column, ()).text().to_numpy(zero_copy_only=False) for column in columns)
        return list(islice(chain.from_iterable(texts), LABEL_ROWS))

    def _find_decimal(self) -> str | None:
        """Return the mark that most columns need, or None if no number depends on it."""
        like, sep, doubts = self.choices.like, self.file.reading["sep"], dict[str, Any]()
        marks = {n: {*NUMBER_WITH} for n in self.variables if n not in self.choices.categorical}
        places = [self.layout.positions[name] for name in marks][:SAMPLE_COLUMNS]
        sample = as_block([[row[at] for at in places] for row in self.layout.rows])
        votes = Counter(kind for cells in sample for kind in Cells(cells, self.choices.na).kinds)
        # Only if the first cells do not tell are all read in both ways.
        if votes["."] == votes[","]:
            for block in self._blocks():
                for name, own in marks.items():
                    cells = block[name]
                    own -= {mark for mark in own if cells.read(mark) is None}
                    if len(own) == 2 and cells.read(".") is not cells.read(","):
                        doubts[name] = doubts.get(name) or cells.strays("^[^.,]*$")[:1]
            votes = Counter(mark for own in marks.values() for mark in own)
        if votes["."] != votes[","]:
            return max(NUMBER_WITH, key=votes.__getitem__)
        doubts = {n: found[0] for n, found in doubts.items() if found and len(marks[n]) == 2}
        if like.get("decimal") and like.get("sep", sep) == sep:
            return str(like["decimal"])
        for name, cell in doubts.items():
            # Only where semicolons part the cells is 1.234 likely to be over a thousand.
            if "," in cell or sep == ";":
                cause = f"Column {name!r} holds {cell!r}, which may have decimals or thousands."
                advice = Option("Give the file's decimal mark, '.' or ',', with {}.", "decimal")
                raise InputError(Fault(cause, advice, (name,)))
        return "." if doubts else None

    def _settle_types(self, mark: str) -> None:
        self.levels = {name: set[str]() for name in self.choices.categorical}
        self.kinds = {name: [mark, "date"] for name in self.variables if name not in self.levels}
        # What keeps each column from being numbers, until that shows it to be text.
        strays, numeric = {name: list[str]() for name in self.kinds}, set(self.choices.numeric)
        for block in self._blocks():
            # Cells keep their readings, so long columns can be read ahead, side by side.
            long = (block[n] for n in self.kinds if len(block[n].values) >= LONG_COLUMN)
            list(in_threads(lambda cells: cells.read(mark), long))
            for name, levels in self.levels.items():
                levels.update(self._text(name, block[name]).drop_null().unique().to_pylist())
            for name, kinds in self.kinds.items():
                cells = block[name]
                kinds[:] = [kind for kind in kinds if cells.read(kind) is not None]
                if mark in kinds and name not in numeric and cells.has_codes():
                    kinds.clear()
                if mark not in kinds and name in strays:
                    found = [cell for cell in cells.first if not NUMBER_WITH[mark].match(cell)]
                    if SPREADSHEET_ERRORS.issuperset(found):
                        found = cells.strays(NUMBER_WITH[mark].pattern)
                    strays[name] += sorted(found)[:1]
                    if name not in numeric and not SPREADSHEET_ERRORS.issuperset(found):
                        del strays[name]
        if faults := [not_a_number(name, found[0]) for name, found in strays.items() if found]:
            raise InputError(*faults)

    def _text(self, name: str, cells: Cells) -> Any:
        known, at = self.choices.categorical.get(name, ()), self.layout.positions[name]
        usual = frozenset({""}) if self.choices.na == [""] else MISSING
        # R quotes its text, so there a bare NA is missing whatever the levels are.
        missing = usual.difference(known) | (usual & {"NA" if self.file.quotes_text else ""})
        # R's own data has levels such as " inf 90%". Padding would show in the names too.
        present = (row[at] for row in self.layout.rows if row[at].strip() not in MISSING)
        indent = not self.layout.is_padded and {cell[0] for cell in present} == {" "}
        return cells.text({"", *missing, *self.choices.na}, indent, known)

    def frames(self) -> Iterator[pd.DataFrame]:
        for block in self._blocks():
            columns = {name: self._column(name, block[name]) for name in self.variables}
            index: pd.Index = pd.RangeIndex(len(block[self.names[0]].column))
            if self.label is not None:
                labels = block[self.label].text().to_pandas().array
                index = pd.Index(labels, name=self.label or None)
            yield pd.DataFrame(columns, index, copy=False)

    def _column(self, name: str, cells: Cells) -> Any:
        if kinds := self.kinds.get(name):
            return cells.read(kinds[0])
        text = self._text(name, cells).to_pandas().array
        return pd.Categorical(text, sorted(self.levels[name])) if name in self.levels else text


def _regrouped(blocks: Iterable[pa.Table], rows: int | None) -> Iterator[pa.Table]:
    """Join and cut the blocks into ones of `rows` rows, or into one."""
    waiting, total = [], 0
    for block in filter(len, blocks):
        waiting.append(block)
        total += len(block)
        while rows and sum(map(len, waiting)) >= rows:
            joined = pa.concat_tables(waiting)
            yield joined[:rows]
            waiting = [joined[rows:]]
    if not total:
        raise InputError(NO_ROWS)
    if any(waiting):
        yield pa.concat_tables(waiting)
