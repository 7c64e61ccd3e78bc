"""Numbers and amounts held as text, such as `12`, `1 200,50`, `$3.10`, `45 %` and `70 kg`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.core.arrays import Floats
from pcamixdata.tables.suspects import MISSING_MARKS, MOST_AMOUNT_LEVELS, MOST_NUMBERED_LEVELS

CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽]"
UNIT = re.compile(
    rf"[-+(\u2212]?\s*(?:(?P<before>{CURRENCY})\s*-?[\d.,'\s]+"
    rf"|[\d.,'\s]*\d\s*(?P<after>{CURRENCY}|%|°?[^\W\d]+(?:/\w+)?))\)?"
)
# A code such as 06, or a list of the options that were chosen, such as 1,3,4.
CODE = re.compile(r"0\d+|\d\d?(,\d\d?){2,}")
THREE_DIGITS = re.compile(r"[^\d.,]*\d{3}[^\d.,]*")
# With more kinds of other text, in a larger share of the cells, the numbers are codes among codes.
MOST_STRAYS, MOST_STRAY_SHARE = 3, 0.1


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
    # Only full-width digits are normalized, or a raised footnote mark would become a digit too.
    is_wide = pc.match_substring_regex(cells, "[\uff10-\uff19]")
    if pc.any(is_wide).as_py():
        cells = pc.if_else(is_wide, pc.utf8_normalize(cells, "NFKC"), cells)
    cells = pc.replace_substring(pc.utf8_trim_whitespace(cells), "\u2212", "-")
    # Accountants put a loss in brackets, or its sign last.
    cells = pc.replace_substring_regex(cells, r"^\(\s*(.*?)\s*\)$|^-\s+(.*)|^(.*\d)-$", r"-\1\2\3")
    between = "[ '\u2019\xa0\u202f" + ("," if decimal == "." else ".") + "]"
    whole = rf"(\d+|[1-9]\d{{0,2}}({between}\d{{2,3}})*{between}\d{{3}})"
    number = rf"^[-+]?({whole}([{decimal}]\d*)?|[{decimal}]\d+)([eE][-+]?\d+)?$"
    cells = pc.if_else(pc.match_substring_regex(cells, number), cells, None)
    cells = pc.replace_substring(pc.replace_substring_regex(cells, between, ""), decimal, ".")
    return pc.cast(cells, pa.float64()).to_numpy(zero_copy_only=False)


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def is_missing_mark(text: str) -> bool:
    # Statistics offices also write two or three dots, or a colon.
    return text.strip().strip(".:").lower() in MISSING_MARKS


def find_format(cells: Mapping[str, int]) -> tuple[str, list[str]] | None:
    """Return a column's unit and the decimal marks that read it best, or None if it has levels.

    `cells` counts the cells of each text.
    """
    present = [text for text in cells if not is_missing_mark(text)]
    texts, counts = [text.strip() for text in present], np.array([cells[text] for text in present])
    if 2 * sum(map(has_digit, texts)) <= len(texts) or any(map(CODE.fullmatch, texts)):
        return None
    if all(text.endswith(("-", ")")) for text in texts):  # classes such as 20-, 30- or (1), (2)
        return None
    if texts == ["1"]:  # a tick
        return None
    unit = _usual_unit(texts)
    readings = {mark: parse_numbers(texts, mark, unit) for mark in ".,"}
    n_read = {mark: int(np.isfinite(numbers).sum()) for mark, numbers in readings.items()}
    marks = [mark for mark in n_read if n_read[mark] == max(n_read.values())]
    is_number = np.isfinite(readings[marks[0]])
    numbers, strays = readings[marks[0]][is_number], counts[~is_number]
    are_measured = len(numbers) > MOST_NUMBERED_LEVELS or np.count_nonzero(numbers % 1) > 1
    are_few = len(strays) <= MOST_STRAYS or strays.sum() <= MOST_STRAY_SHARE * counts.sum()
    if len(strays) and not (are_measured and are_few and len(strays) < len(numbers)):
        return None
    if unit[-1:].isalpha() and len(numbers) <= min(MOST_AMOUNT_LEVELS, counts.sum() / 2):
        return None
    if len(marks) == 2 and any(map(THREE_DIGITS.fullmatch, texts)):
        # Beside 950, the mark in 1.200 sets off thousands.
        marks = [mark for mark in marks if not any(mark in text for text in texts)] or marks
    return unit, marks


def _usual_unit(texts: Sequence[str]) -> str:
    matches = map(UNIT.fullmatch, texts)
    units = Counter(match["before"] or match["after"] for match in matches if match)
    return next((unit for unit, count in units.items() if 2 * count >= len(texts)), "")
