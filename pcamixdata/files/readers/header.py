"""Which of a file's first lines are titles, which are the header, and the names that it gives."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import count, pairwise
from math import prod

from pcamixdata.files.readers.cells import NO_NUMBER, as_level, is_number
from pcamixdata.files.readers.choices import Choices

YEAR = re.compile(r"(19|20)\d\d")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b")
PERIOD = re.compile(rf"{YEAR.pattern}$|{DATE.pattern}")
MOST_HEADER_LINES = 6
# A line is more header if a row would look so odd with a chance below ODD. No cell counts as
# rarer than RARE, so that it takes two odd cells, and one slip in the first row does not lose it.
RARE, ODD = 0.05, 0.003

Lines = Sequence[Sequence[str]]


def count_titles(lines: Lines, numbers: Sequence[int]) -> int:
    """Count the first lines that are too empty to be names. `numbers` are their line numbers."""
    counts = [len(cells) - cells.count("") for cells in lines]
    fullest = max(counts)
    for at, filled in enumerate(counts[:-1]):
        # A title, or details of the export and an empty line, may stand above a line of names.
        names = next((n for n in range(at, len(lines) - 1) if counts[n] > filled), at)
        is_apart = names > at and (filled == 1 or numbers[names] - numbers[names - 1] > 1)
        is_preamble = is_apart and all(YEAR.fullmatch(c) or not _is_value(c) for c in lines[names])
        if not ((is_preamble and lines[at][0]) or filled <= min(fullest / 2, fullest - 2)):
            return at
    return len(lines) - 1


def count_header_lines(lines: Lines, choices: Choices, above: int) -> int:
    """Count the first lines that are unlike the rows. `above` lines of header come before them."""
    earlier = choices.like.get("header")
    is_named = not {*choices.named, choices.like.get("label") or None}.isdisjoint(lines[0])
    if not is_named and (_is_row(lines[0], lines[1:]) or (earlier == 0 and len(lines) < 3)):
        return 0
    found, known = 1, [choices.categorical.get(name, ()) for name in lines[0]]
    for at in range(1, min(MOST_HEADER_LINES, len(lines) - 1)):
        columns = zip(lines[at], zip(*lines[at + 1 :], strict=True), known, strict=True)
        chances = [_chance(cell, [*below, *levels]) for cell, below, levels in columns]
        if None in chances:
            break
        # Empty cells tell too: in the line above, and where every row has a label.
        chances.append(RARE if at == found and "" in lines[at - 1][1:] else 1)
        chances.append(RARE if not lines[at][0] and all(r[0] for r in lines[at + 1 : -1]) else 1)
        has_no_units = {*lines[at]} == {"", "-"} and not lines[at][0]
        if prod(filter(None, chances)) < ODD or has_no_units or above + at < (earlier or 0):
            found = at + 1
    return found


def _is_value(cell: str) -> bool:
    return is_number(cell.strip("$£€% ")) or bool(DATE.match(cell))


def _holds_values(column: Sequence[str]) -> bool:
    present = [cell for cell in column if cell not in NO_NUMBER][:20]
    return 2 * sum(map(_is_value, present)) > len(present)


def _chance(cell: str, column: Sequence[str]) -> float | None:
    """The chance that a row has so odd a cell in this column, or None for a cell like the rest."""
    counts = Counter(filter(None, column))
    # Under an option of a question, the cells repeat its name.
    if not cell or (counts.keys() == {cell} and "" in column) or cell in NO_NUMBER - {"NA"}:
        return 1.0
    is_period = YEAR.fullmatch(cell) and not all(map(YEAR.fullmatch, list(counts)[-3:]))
    if cell in counts or cell == "NA" or (_is_value(cell) and not is_period):
        return None
    if _holds_values(column):
        return 1.0 if is_period else RARE
    # Good and Turing's estimate of the chance of a level not yet seen.
    return max(RARE, (list(counts.values()).count(1) + 1) / (counts.total() + 1))


def _is_row(first: Sequence[str], rows: Lines) -> bool:
    """Whether the first line is like the rest. Years, or numbers in order, can be names."""
    pairs = [(cell, column) for cell, *column in zip(first, *rows, strict=True) if any(column)]
    if not pairs or (not pairs[0][0] and all(pairs[0][1])):
        return False  # the empty cell over R's row names
    values = [(c, column) for c, column in pairs if c not in NO_NUMBER and _holds_values(column)]
    chances = [_chance(cell, column) for cell, column in pairs if not _holds_values(column)]
    if not values:
        return 2 * chances.count(None) > len(chances)
    if not all(_is_value(cell) or cell in column for cell, column in values):
        return False
    are_periods = all(PERIOD.match(cell) and not PERIOD.match(column[0]) for cell, column in values)
    are_ordered = _ascend(first) and not any(map(_ascend, rows[:5]))
    is_over_levels = len(values) < 3 and RARE in chances
    return None in chances or not (
        (are_periods and len(values) > 1) or are_ordered or is_over_levels
    )


def _ascend(cells: Sequence[str]) -> bool:
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = [b - a for a, b in pairwise(numbers)]
    return len(steps) > 1 and min(steps) > 0 and (len(set(steps)) == 1 or len(steps) > 3)


def name_columns(
    header: Lines, used: list[int], drop: list[str]
) -> tuple[dict[str, int], list[str]]:
    """Return each name's position, and the names made up for columns with none of their own."""
    if not header:
        return {f"V{at - used[0] + 1}": at for at in range(used[0], used[-1] + 1)}, []
    given = list(map(as_level, _join_names(header, used)))
    taken, positions, made_up = set(given), dict[str, int](), list[str]()
    for at in sorted({*used, *(at for at, name in enumerate(given) if name)}):
        # A first column with no name holds R's row names.
        name = stem = given[at] or (f"V{at - used[0] + 1}" if positions else "")
        numbered = (f"{stem}.{number}" for number in count(1))
        while name in positions or (name != given[at] and name in taken):
            name = next(numbered)
        if name != given[at]:
            (drop if stem in drop else made_up).append(name)  # a dropped name drops its copies
        positions[name] = at
    return positions, made_up


def _join_names(header: Lines, used: Collection[int]) -> list[str]:
    """Name the columns by the first line that tells them apart, or else by all the lines."""
    for line in header:
        names = [line[at] for at in used]
        if len(header) == 1 or len(set(names) - {""}) == len(names):
            return list(line)
    names = list(header[0])
    for line in header[1:]:
        # A name spans the empty cells to its right, as a question does its options.
        for at in range(1, len(names)):
            names[at] = names[at] or (names[at - 1] if line[at] else "")
        counts = Counter(names)
        names = [
            name
            if name and counts[name] == 1
            else ": ".join(dict.fromkeys(filter(None, (name, c))))
            for name, c in zip(names, line, strict=True)
        ]
    return names
