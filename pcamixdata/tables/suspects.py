"""Text columns that are not really categories: measurements, dates, amounts and identifiers."""

import re

from pcamixdata.errors import Action, Fault, quoted

LONG_TABLE = 30  # in fewer rows, a true category can have a different level on nearly each
SHORT_TABLE = 5  # in fewer rows, it can on each
MOST_NUMBERED_LEVELS = 20  # answer scales have fewer points, and measurements more values
MOST_AMOUNT_LEVELS = 10  # a few dates or prices can be the waves or the arms of a study

MISSING_MARKS = {"", "?", "-", "--", ".", "na", "n/a", "#n/a", "nan", "null"}
WHOLE_NUMBER = re.compile(r"\s*[-+]?\d+\s*")
PADDED_CODE = re.compile(r"\s*0\d+\s*")
ANY_NUMBER = re.compile(r"\s*[-+]?(\d+([ .,\xa0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s*")
# Dates, times, money, percentages and numbers with a unit.
DATE_OR_AMOUNT = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T].*)?|\d\d?:\d\d(:\d\d)?"
    r"|[-(]?([$€£¥]\s?-?\d[\d.,\s]*|\d[\d.,\s]*[$€£¥%])\)?|-?\d[\d.,]* [a-zA-Z]{1,3}"
)


def suspect(name: str, levels: list[str], cells: int, rows: int, as_quali: bool) -> Fault | None:
    """Judge a column by its levels and its count of cells that are not missing.

    `as_quali` says that the user put it among the categorical variables.
    """
    if cause := _as_numbers(levels, as_quali) or _as_amounts(levels, cells):
        return Fault(f"Column {name!r} {cause}.", Action.CONVERT, (name,))
    if is_identifier(len(levels), cells, rows):
        cause = f"has a different value on nearly every row ({quoted(levels, 2)})"
        return Fault(f"Column {name!r} {cause}.", Action.LABEL, (name,))
    return None


def is_identifier(n_levels: int, cells: int, rows: int) -> bool:
    if cells < LONG_TABLE:
        return n_levels == rows >= SHORT_TABLE
    return n_levels >= 0.9 * cells


def _as_amounts(levels: list[str], cells: int) -> str | None:
    is_varied = len(levels) > min(MOST_AMOUNT_LEVELS, cells / 2)
    if is_varied and all(DATE_OR_AMOUNT.fullmatch(level.strip()) for level in levels):
        return f"holds dates or amounts as text, such as {levels[0]!r}"
    return None


def _as_numbers(levels: list[str], as_quali: bool) -> str | None:
    numbers = [level for level in levels if ANY_NUMBER.fullmatch(level)]
    if 2 * len(numbers) <= len(levels):
        return None
    strays = sorted(set(levels).difference(numbers))
    fractions = [number for number in numbers if not WHOLE_NUMBER.fullmatch(number)]
    are_many = len(numbers) > MOST_NUMBERED_LEVELS
    mark_missing = len(numbers) > 2 and {text.strip().lower() for text in strays} <= MISSING_MARKS
    if strays:
        is_measure = len(fractions) > 1 or are_many or (mark_missing and not as_quali)
        return f"holds numbers, but also {quoted(strays, 3)}" if is_measure else None
    if commas := [number for number in fractions if "," in number]:
        return f"holds numbers as text with commas, such as {commas[0]!r}"
    if fractions:
        return f"is taken as categorical, but holds fractional numbers such as {fractions[0]!r}"
    if are_many and not as_quali and not any(map(PADDED_CODE.fullmatch, numbers)):
        return f"holds {len(numbers):,} different whole numbers as text, such as {numbers[0]!r}"
    return None
