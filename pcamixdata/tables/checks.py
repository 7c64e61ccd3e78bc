"""What makes a table unfit for analysis, beyond the types of its cells."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import compress

import numpy as np

from pcamixdata.core.coding import Coding
from pcamixdata.errors import ConstantColumnsError, InputError, quoted
from pcamixdata.tables.frames import Kind, Kinds

# The side of the largest square matrix that a fit will decompose: 3.2 GB.
SIZE_LIMIT = 20_000

ROUNDING = 4 * np.finfo(float).eps
LONG_TABLE = 30
MOST_NUMBERED_LEVELS = 20
MOST_DRESSED_LEVELS = 10
GAP_MARKS = {"", "?", "-", "--", ".", "na", "n/a", "#n/a", "nan", "null"}
WHOLE_NUMBER = re.compile(r"\s*[-+]?\d+\s*")
ANY_NUMBER = re.compile(r"\s*[-+]?(\d+([ .,\xa0\u202f]\d{3})*([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?\s*")
# Dates, times, money, percentages and numbers with a unit.
DRESSED = re.compile(
    r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T].*)?|\d\d?:\d\d(:\d\d)?"
    r"|[-(]?([$€£¥]\s?-?\d[\d.,\s]*|\d[\d.,\s]*[$€£¥%])\)?|-?\d[\d.,]* [a-zA-Z]{1,3}"
)
ROW_NUMBERS = "Unnamed: 0"
AS_MEANT = "If these really are a column's levels, give it the category dtype."


def check_size(n_numeric: int, levels: Mapping[str, Collection[str]], n_rows: float) -> None:
    """Refuse a table that is too large on both sides. A stream's `n_rows` is infinite."""
    columns = n_numeric + sum(map(len, levels.values()))
    if min(n_rows, columns) > SIZE_LIMIT:
        largest = sorted(levels, key=lambda name: -len(levels[name]))[:5]
        counts = "".join(f", {name!r} has {len(levels[name]):,} levels" for name in largest)
        raise InputError(
            f"The table makes {columns:,} columns ({n_numeric:,} are numeric{counts}). The limit "
            f"is {SIZE_LIMIT:,}, unless it is in memory and has at most that many rows. Drop "
            "variables, merge rare levels, or make an identifier the index."
        )


def check_variation(coding: Coding) -> None:
    """Refuse variables that cannot be standardized, naming all of them at once."""
    tally, count = coding.tally, coding.n_numeric
    if tally.counted < 2:
        found = {0: "no rows", 1: "one row"}[tally.counted]
        weighted = " with a weight above zero" if tally.rows > tally.counted else ""
        raise InputError(f"The table has {found}{weighted}. At least two rows are needed.")
    if not coding.variables:
        raise InputError("The table has no columns to analyse.")
    flat = coding.scale[:count] <= ROUNDING * np.abs(coding.centre[:count]) + 1e-300
    unusable = [*compress(coding.numeric, flat.tolist())]
    unusable += [name for name, levels in coding.levels.items() if len(levels) < 2]
    if unusable:
        reasons = "; ".join(f"{name!r} {_why_flat(coding, name)}" for name in unusable)
        raise ConstantColumnsError(
            f"Drop the columns that do not vary: {reasons}.", columns=unusable
        )


def _why_flat(coding: Coding, name: str) -> str:
    if coding.missing.get(name) == coding.tally.rows or coding.levels.get(name) == []:
        return "is all missing"
    if name in coding.levels:
        return f"has one level, {coding.levels[name][0]!r}"
    return f"is constant at {coding.centre[coding.positions([name])[0]]:.12g}"


def check_levels(coding: Coding, undeclared: Iterable[str], kinds: Kinds) -> None:
    """Refuse columns that hold measurements as text, or identifiers, naming all of them at once."""
    if coding.numeric[:1] == [ROW_NUMBERS]:
        raise InputError(
            f"Column {ROW_NUMBERS!r} is what pandas makes of a file's row numbers. Read the file "
            "with index_col=0, or rename the column if it is a variable."
        )
    faults = []
    for name in undeclared:
        levels, cells = (
            coding.levels.get(name, []),
            coding.tally.counted - coding.missing.get(name, 0),
        )
        cause = _as_numbers(levels, kinds.get(name) is Kind.CATEGORICAL)
        if cause := cause or _as_amounts(levels, cells) or _as_identifier(name, levels, cells):
            faults.append(f"Column {name!r} {cause}.")
    if faults:
        more = [f"{len(faults) - 10:,} more columns are like these."] if len(faults) > 10 else []
        raise InputError(" ".join([*faults[:10], *more, AS_MEANT]))


def _as_identifier(name: str, levels: list[str], cells: int) -> str | None:
    if cells < LONG_TABLE or len(levels) < 0.9 * cells:
        return None
    return (
        f"has a different value on nearly every row ({quoted(levels, 2)}). "
        f"Make it the index, with set_index({name!r}), or drop it"
    )


def _as_amounts(levels: list[str], cells: int) -> str | None:
    is_varied = len(levels) > min(MOST_DRESSED_LEVELS, cells / 2)
    if not (is_varied and all(DRESSED.fullmatch(level.strip()) for level in levels)):
        return None
    return f"holds dates or amounts as text, such as {levels[0]!r}. Make them numbers, or drop it"


def _as_numbers(levels: list[str], given_as_categorical: bool) -> str | None:
    numbers = [level for level in levels if ANY_NUMBER.fullmatch(level)]
    if 2 * len(numbers) <= len(levels):
        return None
    strays = sorted(set(levels).difference(numbers))
    fractions = [number for number in numbers if not WHOLE_NUMBER.fullmatch(number)]
    marks_gaps = len(numbers) > 2 and all(stray.strip().lower() in GAP_MARKS for stray in strays)
    if strays and (
        len(fractions) > 1
        or len(numbers) > MOST_NUMBERED_LEVELS
        or (marks_gaps and not given_as_categorical)
    ):
        return f"holds numbers, but also {quoted(strays, 3)}. Correct such cells or make them gaps"
    if commas := [number for number in fractions if "," in number]:
        return (
            f"holds numbers as text with commas, such as {commas[0]!r}. "
            "Read them as numbers, with the right decimal mark"
        )
    if fractions and not strays:
        return (
            f"is taken as categorical, but holds fractional numbers such as {fractions[0]!r}. "
            "Make it numeric, and keep it out of X_quali"
        )
    return None
