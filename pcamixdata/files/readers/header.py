"""Which of a file's first lines are titles, which are the header, and the names that it gives."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from pcamixdata.files.readers.cells import NO_NUMBER, is_number
from pcamixdata.files.readers.choices import Choices

YEAR = re.compile(r"(19|20)\d\d")
DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b")
MOST_HEADER_LINES = 6
# A line is more header if a row would look so odd with a chance below ODD. No cell counts as
# rarer than RARE, so that it takes two odd cells, and one slip in the first row does not lose it.
RARE, ODD = 0.05, 0.003

Lines = Sequence[Sequence[str]]


def count_filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def count_titles(lines: Lines, numbers: Sequence[int]) -> int:
    """Count the first lines that are too empty to be names. `numbers` are their line numbers."""
    counts = list(map(count_filled, lines))
    fullest = max(counts)
    for at, count in enumerate(counts[:-1]):
        # The first line that is fuller, if it could hold names.
        names = next((n for n in range(at, len(lines)) if counts[n] > count), at)
        is_text = names > at and not any(
            _is_value(c) and not YEAR.fullmatch(c) for c in lines[names]
        )
        # One name fewer than there are columns may also be a header over R's row names.
        is_apart = count == 1 or numbers[names] - numbers[names - 1] > 1
        is_preamble = is_text and is_apart and lines[at][0] and names < len(lines) - 1
        if not (is_preamble or (2 * count <= fullest and count < fullest - 1)):
            return at
    return len(lines) - 1


def count_header_lines(lines: Lines, choices: Choices) -> int:
    """Count the lines, from the first, that do not look like the rows below them."""
    earlier = choices.like.get("header")
    is_named = not {*choices.named, choices.like.get("label") or None}.isdisjoint(lines[0])
    if not is_named and (_is_row(lines[0], lines[1:]) or (earlier == 0 and len(lines) < 3)):
        return 0
    count = 1
    for at in range(1, min(MOST_HEADER_LINES, len(lines) - 1)):
        below = list(zip(*lines[at + 1 :], strict=True))
        known = [choices.categorical.get(name, ()) for name in lines[0]]
        chance = RARE if "" in lines[at - 1][1:] and at == count else 1.0
        for cell, column, levels in zip(lines[at], below, known, strict=True):
            chance *= _chance(cell, [*column, *levels]) or float("inf")
        if not lines[at][0] and all(below[0][:-1]):
            chance *= RARE
        if chance == float("inf"):
            break
        if chance < ODD or at < (earlier or 0):
            count = at + 1
    return count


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
    pairs = [(c, column) for c, *column in zip(first, *rows, strict=True) if any(column)]
    values = [cell for cell, column in pairs if _holds_values(column)]
    chances = [_chance(cell, column) for cell, column in pairs if not _holds_values(column)]
    if not values:
        return 2 * chances.count(None) > len(chances)
    if not pairs[0][0] or not all(_is_value(cell) or cell in NO_NUMBER for cell in values):
        return False
    are_years = len(values) > 1 and all(YEAR.fullmatch(v) or DATE.match(v) for v in values)
    are_names = are_years or (_ascend(values) and not all(map(_ascend, rows[:5])))
    return None in chances or not (are_names or RARE in chances)


def _ascend(cells: Sequence[str]) -> bool:
    numbers = [float(cell) for cell in cells if re.fullmatch(r"\d+(\.\d+)?", cell)]
    steps = [b - a for a, b in pairwise(numbers)]
    return len(steps) > 1 and min(steps) > 0 and (len(set(steps)) == 1 or len(steps) > 6)


def join_names(header: Lines, used: Collection[int]) -> list[str]:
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
