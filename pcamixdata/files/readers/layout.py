"""Where the table is among a file's lines: its header, its rows, and the notes below."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.readers.cells import TEXT, as_level, is_number, mostly_numbers
from pcamixdata.files.readers.choices import Choices
from pcamixdata.files.readers.header import count_header_lines, count_titles, join_names

# A line's number and its cells.
Record: TypeAlias = tuple[int, list[str]]

# The layout is judged on this corner of the file, which is quick however large that is.
SAMPLE_ROWS, SAMPLE_COLUMNS, SAMPLE_CELLS = 200, 100, 200_000
NOTE = re.compile(r"(?i)[*#©]+( |[a-z])|```|_{3}|\(?\d\) |(sources?|notes?|quelle|fuente)\b ?:")
SENTENCE = re.compile(r"[\w ]+: |(\S+ ){3}")


class Layout:
    def __init__(self, records: Iterable[Record], choices: Choices) -> None:
        sample = _sample(records)
        if len(sample) < (1 if 0 in (choices.header, choices.like.get("header")) else 2):
            raise InputError("There is no table here. It needs a line of names, and rows below it.")
        numbers = [line for line, _ in sample]
        lines = [list(map(str.strip, cells)) for _, cells in sample]
        start = count_titles(lines, numbers)
        full = [cells for cells in lines[start + 1 :] if not _is_note(cells)] or lines[-1:]
        self.width = Counter(map(len, full)).most_common(1)[0][0]
        rows = [cells for cells in full if len(cells) == self.width]
        used = [at for at, cells in enumerate(zip(*rows, strict=True)) if any(cells)]
        corner = [lines[start], *(c for c in lines[start + 1 :] if len(c) > 1 or self.width == 1)]
        corner = [_padded(c, self.width)[used[0] :][:SAMPLE_COLUMNS] for c in corner]
        # R's write.table gives its row names no field in the header.
        has_row_names = len(lines[start]) == self.width - 1 == used[-1]
        if has_row_names:
            corner[0] = ["", *corner[0][:-1]]
        found = count_header_lines(corner, choices)
        self.header = found if choices.header is None else choices.header
        end = start + self.header
        # A sparse line just above the names may hold questions, or the names of groups.
        while self.header and start and _spans(sample[start - 1], sample[start]):
            if choices.header is not None and end - start <= found:
                break
            start, end = start - 1, end - (choices.header is not None)
        if end >= len(sample):
            raise InputError("The file has no rows below its column names.")
        self.lines_above = numbers[end - 1] if end else 0
        self.titles = numbers[start] - 1 - "".join(sample[start][1]).count("\n")
        self.rows = [cells for _, cells in sample[end:] if len(cells) == self.width]
        self.typed_names = _padded(sample[start][1], self.width)
        header = lines[start:end]
        if has_row_names and len(header) == 1:
            labels = [cells[0] for cells in rows]
            is_measure = mostly_numbers(labels) and not all(map(str.isdigit, labels))
            if is_measure or len(set(labels)) < len(labels):
                raise _ragged(numbers[end], lines[end], self.width - 1)
            header = [["", *header[0]]]
        if header and max(len(cells) for cells in header) <= used[-1]:
            raise _ragged(numbers[end], lines[end], len(header[-1]))
        if header and any(header[-1][self.width :]):
            raise _ragged(numbers[end], lines[end], len(header[-1]))
        names = join_names([_padded(c, self.width) for c in header] or [[""] * self.width], used)
        self._name_columns(names, used, choices)
        self.empty_rows, self.note_lines = 0, list[int]()

    def _name_columns(self, names: list[str], used: list[int], choices: Choices) -> None:
        """Number the columns that have no name or share one, as R does."""
        self.positions: dict[str, int] = {}
        self.renamed, taken = [], set(names)
        for at in sorted({*used, *(at for at, name in enumerate(names) if name)}):
            is_row_name = self.header and not self.positions
            given = as_level(names[at])
            name = stem = given or ("" if is_row_name else f"V{at - used[0] + 1}")
            copies = 0
            while (name in self.positions or (name != given and name in taken)) and stem:
                copies += 1
                name = f"{stem}.{copies}"
            if copies and stem in choices.drop:
                choices.drop.append(name)
            elif name != given and self.header:
                self.renamed.append(name)
            self.positions[name] = at
        self.last = max(self.positions.values())

    def fit(self, cells: list[str], line: int, misfits: dict[int, list[str]]) -> list[str]:
        """Bring a line to the table's width, or enter it in `misfits` and return an empty row."""
        if len(cells) > self.last and not "".join(cells[self.width :]).strip():
            return _padded(cells, self.width)
        if "".join(cells).strip():
            misfits[line] = list(map(str.strip, cells))
        return [""] * self.width

    def table_rows(self, file: Any) -> Iterator[pa.Table]:
        """Yield the rows of a text file or a sheet in blocks, without empty rows and notes."""
        self.empty_rows, self.note_lines = 0, []
        misfits: dict[int, list[str]] = {}
        # A note has nothing after its first cell or two. Such rows are held until a fuller one.
        lead = min(self.positions.values()) + min(2, len(self.positions) - 1)
        line, held = self.lines_above + 1, None
        for block in file.blocks(self, misfits):
            block = pa.concat_tables([held, block]) if held else block
            sparse = _blank(block, range(lead, self.width), np.arange(len(block)))
            end = len(block) - int(
                (sparse == np.arange(len(block) - len(sparse), len(block))).sum()
            )
            empty = _blank(block, range(lead), sparse[sparse < end])
            yield self._without(block[:end], empty, line, misfits)
            line, held = line + end, block[end:]
        if held:
            yield self._without(held, self._find_notes(held, line, misfits), line, misfits)

    def _without(self, block: pa.Table, skipped: Any, line: int, misfits: Any) -> pa.Table:
        for number in np.add(skipped, line).tolist():
            if number in misfits:
                if not _is_note(misfits[number]) and number not in self.note_lines:
                    raise _ragged(number, misfits[number], len(self.positions))
                self.note_lines += [number] * (number not in self.note_lines)
            elif number not in self.note_lines:
                self.empty_rows += 1
        kept = np.ones(len(block), bool)
        kept[skipped] = False
        for at in set(range(self.width)).difference(self.positions.values()):
            rows = np.flatnonzero(kept)
            for row in np.setdiff1d(rows, _blank(block, [at], rows))[:1].tolist():
                raise InputError(f"Line {line + row} has a cell in column {at + 1}, with no name.")
        return block.filter(kept) if len(skipped) else block

    def _find_notes(self, last_rows: pa.Table, line: int, misfits: Any) -> list[int]:
        """Of the sparse rows at the end, a note is marked as one, or follows an empty row."""
        first = min(self.positions.values())
        seen = Counter(cell.strip() for row in self.rows for cell in row[first : first + 2])
        has_numbers = mostly_numbers([row[first].strip() for row in self.rows])
        skipped, is_apart = [], False
        columns = [column.fill_null("NA").to_pylist() for column in last_rows.columns[: first + 2]]
        for at, row in enumerate(zip(*columns, strict=True)):
            cells = [cell for cell in map(str.strip, misfits.get(line + at, row)) if cell]
            is_row = any(is_number(cell) or seen[cell] > 1 for cell in cells)
            is_marked = cells and (NOTE.match(cells[0]) or (has_numbers and _is_note(cells)))
            if cells and (is_marked or is_apart) and not is_row and self.width > 1:
                self.note_lines.append(line + at)
            elif cells and line + at not in misfits:
                is_apart = False
                continue
            skipped.append(at)
            is_apart = True
        return skipped


def as_block(rows: list[list[str]], width: int) -> pa.Table:
    columns = ([None if c == "NA" else c for c in cells] for cells in zip(*rows, strict=True))
    return pa.table([pa.array(cells, TEXT) for cells in columns], list(map(str, range(width))))


def _sample(records: Iterable[Record]) -> list[Record]:
    sample, size = [], 0
    for line, cells in records:
        if any(map(str.strip, cells)):
            sample.append((line, cells))
            size += len(cells)
        if len(sample) == SAMPLE_ROWS or (size > SAMPLE_CELLS and len(sample) > 10):
            break
    return sample


def _spans(upper: Record, lower: Record) -> bool:
    is_next = lower[0] - upper[0] == 1 + "".join(lower[1]).count("\n")
    first = next(at for at, cell in enumerate(lower[1]) if cell.strip())
    return is_next and len(upper[1]) == len(lower[1]) and any(upper[1][max(first, 1) :])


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
    cause = (
        f"Line {line} ({quoted(cells, 3)}) does not fit the header's {expected} columns: it has "
        f"{len(cells)} fields."
    )
    return InputError(
        Fault(cause, Option("Correct the line, or name the separator with {}.", "sep"))
    )
