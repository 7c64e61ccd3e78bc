"""What the text in a file's cells means: gaps, numbers, dates or levels."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from pcamixdata.errors import InputError

GAPS = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
MARKS = (".", ",")
THOUSANDS = ".,' \xa0\u202f"

CODE = re.compile(r"0\d+")
TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")


@cache
def number_pattern(decimal: str, is_certain: bool = True) -> re.Pattern[str]:
    """The other mark may set off thousands, but only once the decimal mark is certain."""
    between = THOUSANDS.replace(decimal, "") if is_certain else THOUSANDS.strip(".,")
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{between}]\d{{3}})+"
    digits = rf"(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"[-+\u2212]?(?:(?:{digits})(?:e[-+]?\d+)?|inf|infinity)", re.ASCII | re.I)


def is_number(cell: str) -> bool:
    """Whether a stripped cell is a number under either decimal mark."""
    return bool(number_pattern(".").fullmatch(cell) or number_pattern(",").fullmatch(cell))


def present(cells: Iterable[str]) -> list[str]:
    """Strip the cells, and leave out the gaps."""
    return [cell for cell in map(str.strip, cells) if cell not in GAPS]


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether a column holds measurements, even with a few strays. `01` is a code."""
    some = cells[:50]
    return 2 * sum(map(is_number, some)) > len(some) and not any(map(CODE.fullmatch, cells))


def read_numbers(cells: Iterable[str], decimal: str, is_certain: bool) -> list[float]:
    """Convert a column, or raise ValueError with the first cell that is not a number."""
    matches = number_pattern(decimal, is_certain).fullmatch
    plain = str.maketrans(dict.fromkeys(THOUSANDS, "") | {decimal: ".", "\u2212": "-"})
    numbers = []
    for cell in map(str.strip, cells):
        if cell not in GAPS and not matches(cell):
            raise ValueError(cell)
        numbers.append(float("nan" if cell in GAPS else cell.translate(plain)))
    return numbers


def find_decimal(columns: dict[str, list[str]], points_may_group: bool) -> str | None:
    """Return the mark that most of these numbers need, or None if they do not tell."""
    votes, doubts = dict.fromkeys(MARKS, 0), []
    for name, cells in columns.items():
        marked = [cell for cell in cells if "," in cell or "." in cell]
        telling = next((c for c in marked if not TWO_READINGS.fullmatch(c) and is_number(c)), "")
        for mark in MARKS:
            votes[mark] += bool(number_pattern(mark).fullmatch(telling))
        if marked and TWO_READINGS.fullmatch(marked[0]) and ("," in marked[0] or points_may_group):
            doubts.append((name, marked[0]))
    if votes["."] != votes[","]:
        return max(MARKS, key=votes.__getitem__)
    if doubts:
        name, cell = doubts[0]
        raise InputError(
            f"Column {name!r} holds {cell!r}, where the mark may set off decimals or thousands. "
            "Give the file's decimal mark, '.' or ',', with the decimal option."
        )
    return "." if votes["."] else None
