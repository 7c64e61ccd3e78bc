"""Where the table is among a file's lines: its titles, header, rows and notes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from pcamixdata.errors import InputError, quoted
from pcamixdata.files.readers.cells import GAPS, is_number, mostly_numbers, present

# A line's number and its cells.
Record: TypeAlias = tuple[int, list[str]]

MARKED_NOTE = re.compile(r"[*#]|(sources?|notes?)\b|[\w ]+: ", re.IGNORECASE)
YEAR = re.compile(r"(19|20)\d\d")


@dataclass
class Skipped:
    empty_rows: int = 0
    note_lines: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Layout:
    header_line: int
    names: dict[int, str]  # as typed, by position; blank for R's row names

    @property
    def width(self) -> int:
        return max(self.names) + 1

    def rows(self, records: Iterable[Record], skipped: Skipped) -> Iterator[list[str]]:
        """Yield the table's rows, and enter the others in `skipped`."""
        width, first = self.width, min(self.names)
        unnamed = [at for at in range(width) if at not in self.names]
        set_apart = False
        for line, cells in records:
            if line <= self.header_line:
                continue
            if len(cells) != width or unnamed or not cells[-1].strip():
                if not (filled := _filled(cells)):
                    skipped.empty_rows += len(cells) > 1 or cells == [""]
                    set_apart = True
                    continue
                # A long label or level beside gaps looks like a note, so a note must stand out.
                is_marked = len(self.names) > 2 and MARKED_NOTE.match(cells[filled[0]].strip())
                stands_out = set_apart or len(cells) < width or is_marked
                if len(self.names) > 1 and stands_out and filled[-1] <= first and _is_note(cells):
                    skipped.note_lines.append(line)
                    continue
                if len(cells) < width or not self.names.keys() >= set(filled):
                    raise _ragged(line, cells, len(self.names))
            set_apart = False
            yield cells[:width]


def find_layout(sample: list[Record], expected: Collection[str]) -> Layout:
    """Find the header in a file's first records. The user's options name the `expected` columns."""
    records = [(line, cells) for line, cells in sample if any(map(str.strip, cells))]
    start = _count_titles([cells for _, cells in records[:100]]) if len(records) > 1 else 0
    if len(records) <= start + 1:
        raise InputError("There is no table here. It needs a line of names, and rows below it.")
    line, header = records[start]
    body = [cells for _, cells in records[start + 1 :]]
    body = [cells for cells in body if not _is_note(cells)] or body
    width = Counter(map(len, body)).most_common(1)[0][0]
    columns = list(zip(*(cells for cells in body if len(cells) == width), strict=True))
    used = [at for at, cells in enumerate(columns) if any(map(str.strip, cells))]
    # R's write.table gives its row names no field in the header.
    if len(header) == width - 1 == used[-1]:
        is_measure = mostly_numbers(columns[0]) and not all(map(str.isdigit, columns[0]))
        if is_measure or len(set(columns[0])) < len(columns[0]):
            raise _ragged(*records[start + 1], len(header))
        header = ["", *header]
    names = {at: header[at] for at in _filled(header)}
    if used[0] < min(names):
        names = {used[0]: ""} | names
    if not any(name.strip() in expected for name in names.values()):
        _check_is_header(line, {at: names[at].strip() for at in names if at < width}, columns)
    if unnamed := [at + 1 for at in used if at not in names and at < len(header)]:
        raise InputError(
            f"Column {quoted(unnamed)} has no name on line {line}. Give each column one, on a "
            "single line, or check the sep option."
        )
    return Layout(line, names)


def _filled(cells: list[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell.strip()]


def _is_note(cells: list[str]) -> bool:
    filled = list(filter(None, map(str.strip, cells)))
    return len(filled) == 1 and (bool(MARKED_NOTE.match(filled[0])) or filled[0].count(" ") > 2)


def _count_titles(lines: list[list[str]]) -> int:
    """Count the first lines that are too empty to be the header, or stand above a better one."""
    counts = [len(_filled(cells)) for cells in lines]
    fullest = max(counts)
    has_numbers = any(is_number(cell) for cells in lines[2:] for cell in present(cells))
    for at, count in enumerate(counts[:-1]):
        below = [cell.strip() for cell in lines[at + 1]]
        is_text = not any(is_number(cell) or (cell and cell in GAPS) for cell in below)
        above_names = has_numbers and is_text and counts[at + 1] > count
        # With two columns, one name alone may be a header over row names.
        alone = count == 1 and fullest == 2 and is_text and lines[at][0].strip()
        if not (above_names or alone or (2 * count <= fullest and count < fullest - 1)):
            return at
    return len(lines) - 1


def _check_is_header(line: int, names: dict[int, str], columns: list[tuple[str, ...]]) -> None:
    """Refuse a first line that looks like the rows below it."""
    numeric = []
    for at, name in names.items():
        if mostly_numbers(present(columns[at])):
            if not (is_number(name) or name in GAPS):
                return
            numeric.append(name)
    if numeric:
        is_row = len(numeric) == 1 or not all(map(YEAR.fullmatch, numeric))
    else:
        is_row = 2 * sum(names[at] in columns[at] for at in names) > len(names)
    if is_row and all(names.values()):
        raise InputError(
            f"Line {line} holds {quoted(names.values(), 4)}, which look like values, not column "
            "names. Add a line of names above it. If they are names, use one of them in the "
            "label, categorical or drop option."
        )


def _ragged(line: int, cells: list[str], expected: int) -> InputError:
    return InputError(
        f"Line {line} ({quoted(cells, 3)}) does not fit the header's {expected} columns: it has "
        f"{len(cells)} fields. Correct or delete the line, or check the sep option."
    )
