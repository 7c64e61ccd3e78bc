"""Numbers and amounts held as text, such as `12`, `1 200,50`, `$3.10`, `45 %` and `70 kg`."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.core.arrays import Floats

MISSING_MARKS = {"", "?", "-", "--", ".", "..", "...", ":", "na", "n/a", "#n/a", "nan", "null"}
CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽]"
UNIT = re.compile(
    rf"[-+(\u2212]?\s*(?:(?P<before>{CURRENCY})\s*-?[\d.,'\s]+"
    rf"|[\d.,'\s]*\d\s*(?P<after>{CURRENCY}|%|°?[^\W\d]+(?:/\w+)?))\)?"
)
LEADING_ZERO = re.compile(r"0\d+")
THREE_DIGITS = re.compile(r"[^\d.,]*\d{3}[^\d.,]*")
# A rating or a count has up to this many values, so that "3+" or "unsure" beside them is a level.
MOST_NUMBERED_LEVELS = 20
# Up to this many values with a unit, such as "10 mg" and "20 mg", are the levels of a design.
MOST_LEVELS_WITH_UNIT = 10
# With more kinds of other text than both of these, the numbers are codes among codes.
MOST_STRAYS, MOST_STRAY_SHARE = 3, 0.05


class NumberFormat(TypedDict):
    """How a column writes its numbers."""

    decimal: str  # "." or ","; the other mark may set off thousands
    unit: str  # what stands beside each number, or nothing
    missing: list[str]  # the texts that are known not to be numbers


def parse_numbers(texts: Any, decimal: str, unit: str) -> Floats:
    """Read texts as numbers, with NaN for those that are not."""
    cells = pa.array(texts, pa.large_string())
    if unit:
        cells = pc.replace_substring(cells, unit, "", max_replacements=1)
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\u2212", "-")
    if unit:  # accountants put a loss in brackets
        cells = pc.replace_substring_regex(cells, r"^(?:\(\s*(.*?)\s*\)|-\s+(.*))$", r"-\1\2")
    between = "[ '\u2019\xa0\u202f" + ("," if decimal == "." else ".") + "]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({between}\d{{2,3}})*{between}\d{{3}})"
    number = rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"
    cells = pc.if_else(pc.match_substring_regex(cells, number), cells, None)
    cells = pc.replace_substring(pc.replace_substring_regex(cells, between, ""), decimal, ".")
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def is_missing_mark(text: str) -> bool:
    return text.strip().lower() in MISSING_MARKS


def find_format(texts: Sequence[str], n_cells: int) -> tuple[str, list[str]] | None:
    """Return the unit of a column's distinct texts, and the decimal marks that read them best.

    Return None if they are levels.
    """
    texts = [text.strip() for text in texts if not is_missing_mark(text)]
    if not texts or 2 * sum(any(map(str.isdigit, text)) for text in texts) <= len(texts):
        return None
    if any(map(LEADING_ZERO.fullmatch, texts)):
        return None
    unit = _usual_unit(texts)
    readings = {mark: parse_numbers(texts, mark, unit) for mark in ".,"}
    n_read = {mark: int(np.isfinite(numbers).sum()) for mark, numbers in readings.items()}
    marks = [mark for mark in n_read if n_read[mark] == max(n_read.values())]
    numbers = readings[marks[0]][np.isfinite(readings[marks[0]])]
    n_strays = len(texts) - len(numbers)
    if n_strays >= len(numbers) or n_strays > max(MOST_STRAYS, MOST_STRAY_SHARE * len(texts)):
        return None
    are_measured = len(numbers) > MOST_NUMBERED_LEVELS or np.count_nonzero(numbers % 1) > 1
    if n_strays and not are_measured:
        return None
    if unit[-1:].isalpha() and len(numbers) <= min(MOST_LEVELS_WITH_UNIT, n_cells / 2):
        return None
    if len(marks) == 2 and any(map(THREE_DIGITS.fullmatch, texts)):
        # Beside 950, the mark in 1.200 sets off thousands.
        marks = [mark for mark in marks if not any(mark in text for text in texts)] or marks
    return unit, marks


def _usual_unit(texts: Sequence[str]) -> str:
    matches = map(UNIT.fullmatch, texts)
    units = Counter(match["before"] or match["after"] for match in matches if match)
    return next((unit for unit, count in units.items() if 2 * count >= len(texts)), "")
