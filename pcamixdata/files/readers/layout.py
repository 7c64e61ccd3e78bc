"""Where the table is among a file's lines: its header, its rows, and the notes below."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.readers.cells import TEXT, is_number, mostly_numbers
from pcamixdata.files.readers.choices import Choices
from pcamixdata.files.readers.header import count_header_lines, count_titles, name_columns

# The number that a spreadsheet gives a line, and its cells.
Record: TypeAlias = tuple[int, list[str]]

# The layout is judged on this corner of the file, which is quick however large that is.
SAMPLE_ROWS, SAMPLE_COLUMNS, SAMPLE_CELLS = 200, 100, 200_000
NOTE = re.compile(r"(?i)[*#©]+( |[a-z])|```|_{3}|\(?\d\) |(sources?|notes?|quelle|fuente)\b ?:")
SENTENCE = re.compile(r"[\w ]+: |(\S+ ){3}")
NO_ROWS = "There is no table here. It needs a line of names, with rows below it."


class Layout:
    def __init__(self, records: Iterable[Record], choices: Choices) -> None:
        sample = _sample(records)
        if len(sample) < (1 if 0 in (choices.header, choices.like.get("header")) else 2):
            raise InputError(NO_ROWS)
        lines = [list(map(str.strip, cells)) for _, cells in sample]
        start = count_titles(lines, [line for line, _ in sample])
        rows = [cells for cells in lines[start + 1 :] if not _is_note(cells)] or lines[-1:]
        self.width = width = Counter(map(len, rows)).most_common(1)[0][0]
        rows = [cells for cells in rows if len(cells) == width]
        used = _used(rows)
        # R's write.table gives its row names no field in the header.
        if len(lines[start]) == width - 1 == used[-1] and _may_be_row_names(rows):
            lines[start].insert(0, "")
        start, end = self._find_header(sample, lines, start, used[0], choices)
        self.rows = [cells for _, cells in sample[end:] if len(cells) == width]
        used = used if start < end else _used(self.rows)
        if end >= len(sample):
            raise InputError(NO_ROWS)
        header = lines[start:end]
        if header and (max(map(len, header)) <= used[-1] or any(header[-1][width:])):
            raise _ragged(*sample[end], len(header[-1]))
        padded = [_padded(cells, width) for cells in header]
        self.positions, self.renamed = name_columns(padded, used, choices.drop)
        self.first, self.last = min(self.positions.values()), max(self.positions.values())
        self.header, self.lines_above = len(header), sample[end - 1][0] if end else 0
        self.titles = sample[start][0] - 1
        self.is_padded = any(name.startswith(" ") for name in sample[start][1])

    def _find_header(
        self, sample: list[Record], lines: list[list[str]], start: int, left: int, choices: Choices
    ) -> tuple[int, int]:
        # Sparse lines just above the names may hold questions, or the names of groups.
        top = start
        while top and sample[top - 1][0] + 1 == sample[top][0]:
            if len(lines[top - 1]) != len(lines[top]) or not any(lines[top - 1][left + 1 :]):
                break
            top -= 1
        table = [lines[start], *(c for c in lines[start + 1 :] if len(c) > 1 or self.width == 1)]
        corner = [_padded(cells, self.width)[left:][:SAMPLE_COLUMNS] for cells in table]
        found = count_header_lines(corner, choices, start - top)
        count = choices.header if choices.header is not None else found and found + start - top
        # With no header, a sparse line that holds a number is a row, and no title.
        while not count and start and any(map(is_number, lines[start - 1])):
            if len(lines[start - 1]) != self.width:
                break
            top = start = start - 1
        start = max(top, start - max(count - found, 0))
        return start, start + count

    def fit(self, cells: list[str], line: int) -> list[str]:
        """Bring a line to the table's width, or set it aside as a misfit and return no cells."""
        if len(cells) > self.last and not "".join(cells[self.width :]).strip():
            return _padded(cells, self.width)
        if "".join(cells).strip():
            self.misfits[line] = list(map(str.strip, cells))
        return [""] * self.width

    def table_rows(self, blocks: Iterable[pa.Table]) -> Iterator[pa.Table]:
        """Take the empty rows and the notes out of blocks that have a row for each line."""
        self.skipped, self.notes, self.misfits = 0, set[int](), dict[int, list[str]]()
        # A note has nothing after its first cell or two. Such rows are held until a fuller one.
        lead = self.first + min(2, len(self.positions) - 1)
        line, held = self.lines_above + 1, None
        for block in blocks:
            block = pa.concat_tables([held, block]) if held else block
            sparse = _blank(block, range(lead, self.width), np.arange(len(block)))
            empty = _blank(block, range(lead), sparse)
            last = sparse[sparse == np.arange(len(block) - len(sparse), len(block))]
            too_early = np.setdiff1d(last, empty)[:-SAMPLE_ROWS]
            end = max([len(block) - len(last), *too_early[-1:] + 1])
            yield self._without(block[:end], empty[empty < end], line)
            line, held = line + int(end), block[end:]
        if held:
            yield self._without(held, self._find_notes(held, line), line)

    def _without(self, block: pa.Table, skipped: Any, line: int) -> pa.Table:
        for number in [number for number in self.misfits if number < line + len(block)]:
            cells = self.misfits.pop(number)
            if number not in self.notes and not _is_note(cells):
                raise _ragged(number, cells, len(self.positions))
            self.notes.add(number)
        self.skipped += len(skipped)
        kept = np.delete(np.arange(len(block)), skipped)
        for at in set(range(self.width)).difference(self.positions.values()):
            if len(blank := _blank(block, [at], kept)) < len(kept):
                line += np.setdiff1d(kept, blank)[0]
                raise InputError(f"Line {line} has a cell in column {at + 1}. Give that a name.")
        return block.take(kept) if len(kept) < len(block) else block

    def _find_notes(self, last_rows: pa.Table, line: int) -> list[int]:
        """Among the sparse last rows, the first note is marked as one or follows an empty row."""
        seen = Counter(cell.strip() for row in self.rows for cell in row[self.first :][:2])
        has_numbers = mostly_numbers([row[self.first].strip() for row in self.rows])
        columns = [c.fill_null("NA").to_pylist() for c in last_rows.columns[: self.first + 2]]
        skipped, has_begun = list[int](), False
        for at, row in enumerate(zip(*columns, strict=True)):
            cells = [cell for cell in map(str.strip, self.misfits.get(line + at, row)) if cell]
            is_marked = cells and (NOTE.match(cells[0]) or (has_numbers and _is_note(cells)))
            stands_out = self.width > 1 and (is_marked or skipped[-1:] == [at - 1])
            is_like_row = any(is_number(cell) or seen[cell] > 1 for cell in cells)
            if cells and (has_begun or (stands_out and not is_like_row)):
                self.notes.add(line + at)
                has_begun = True
            if not cells or line + at in self.notes or line + at in self.misfits:
                skipped.append(at)
        return skipped


def as_block(rows: list[list[str]]) -> pa.Table:
    columns = ([None if c == "NA" else c for c in cells] for cells in zip(*rows, strict=True))
    return pa.table({str(at): pa.array(cells, TEXT) for at, cells in enumerate(columns)})


def _sample(records: Iterable[Record]) -> list[Record]:
    sample, size = [], 0
    for line, cells in records:
        if any(map(str.strip, cells)):
            sample.append((line, cells))
            size += len(cells)
        if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CELLS and len(sample) > 10):
            break
    return sample


def _used(rows: list[list[str]]) -> list[int]:
    return [at for at, cells in enumerate(zip(*rows, strict=True)) if "".join(cells).strip()]


def _may_be_row_names(rows: list[list[str]]) -> bool:
    cells = [row[0] for row in rows]
    is_measure = mostly_numbers(cells) and not all(map(str.isdigit, cells))
    return not is_measure and len(set(cells)) == len(cells)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells[:width] + [""] * (width - len(cells))


def _is_note(cells: list[str]) -> bool:
    first, *others = [cell for cell in cells if cell]
    return bool(NOTE.match(first) or (not others and SENTENCE.match(first)))


def _blank(block: pa.Table, columns: Iterable[int], rows: Any) -> Any:
    """Return those of these rows that have nothing in these columns."""
    for at in columns:
        if not len(rows):
            break
        cells = block[at] if len(rows) == len(block) else block[at].take(rows)
        is_blank = pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))
        rows = rows[is_blank.fill_null(False).to_numpy()]
    return rows


def _ragged(line: int, cells: list[str], expected: int) -> InputError:
    cause = f"Line {line} ({quoted(cells, 3)}) does not fit the header's {expected} columns"
    advice = Option("Correct the line, or name the separator with {}.", "sep")
    return InputError(Fault(f"{cause}: it has {len(cells)} fields.", advice))
