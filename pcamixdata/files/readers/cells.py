"""What the text in a column's cells means: missing values, numbers, dates or levels."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.files.spreadsheets import FORMULA

TEXT = pa.large_string()
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
# Statistics offices print these in place of a number. Among text they may be levels.
NO_NUMBER = MISSING | {*"?.:-/\u2013\u2014\u2026", "..", "...", "[x]", "[c]", "[z]"}
DECIMAL_MARKS = (".", ",")
SWAP_MARKS = bytes.maketrans(b".,", b",.")
THOUSANDS = "[,'\u2019 \xa0\u202f]"
WHOLE = f"[0-9]+|[1-9][0-9]?[0-9]?({THOUSANDS}[0-9]{{3}})+"
NUMBER = f"(?i)^[-+\u2212]?((({WHOLE})([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)$"
NUMBER_WITH = {".": re.compile(NUMBER), ",": re.compile(NUMBER.translate({44: 46, 46: 44}))}
CODE = "^0[0-9]+$"
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?")
FIRST_CELLS = 16  # enough to see cheaply that a column is not numbers, or that its cells repeat


def is_number(cell: str, marks: Sequence[str] = DECIMAL_MARKS) -> bool:
    """Whether a stripped cell is a number, with one of these decimal marks."""
    return any(NUMBER_WITH[mark].match(cell) for mark in marks)


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether stripped cells are measurements, even with a few strays. `01` is a code."""
    some = [cell for cell in cells if cell not in NO_NUMBER][:50]
    return 2 * sum(map(is_number, some)) > len(some) and not any(re.match(CODE, c) for c in some)


def as_level(cell: str) -> str:
    """Strip a cell, and take off the apostrophe that keeps a spreadsheet from running it."""
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell


class Cells:
    """A column of text, in which null stands for an NA without quotes."""

    def __init__(self, column: pa.ChunkedArray, na: Collection[str] = ()) -> None:
        self.values, self.positions, self.na = column.combine_chunks(), None, frozenset(na)
        first = self.values[:FIRST_CELLS].to_pylist()
        self.absent = NO_NUMBER | self.na
        self.first = {cell.strip() for cell in first if cell} - self.absent
        # Where cells repeat, as answers do, each distinct one is worked on once.
        if 4 * len(set(first)) <= 3 * len(first) < len(column) // 4:
            coded = self.values.dictionary_encode(null_encoding="encode")
            self.values, self.positions = coded.dictionary, coded.indices.to_numpy()

    @cached_property
    def readings(self) -> dict[str, Any]:
        """The values under each reading that all cells allow: a decimal mark, or "date"."""
        marks = [m for m in DECIMAL_MARKS if all(is_number(cell, m) for cell in self.first)]
        may_be_dates = all(map(ISO_DATE.fullmatch, self.first))
        if not marks and not may_be_dates:
            return {}
        present = _without(self.values, self.absent)
        found: dict[str, Any] = {}
        for mark in marks:
            pointed = present if mark == "." else _swap_marks(present)
            with suppress(pa.ArrowInvalid):
                is_done = found and pointed is present
                found[mark] = found["."] if is_done else self._spread(self._numbers(pointed))
        if may_be_dates and not any(np.isfinite(numbers).any() for numbers in found.values()):
            with suppress(ValueError):
                found["date"] = self._spread(_dates(self._stripped()))
        return found

    def _numbers(self, text: pa.Array) -> Any:
        try:
            numbers = text.cast(pa.float64())
        except pa.ArrowInvalid:
            text = _without(pc.utf8_trim_whitespace(text), self.absent | {",", ",,", ",,,"})
            if not pc.all(pc.match_substring_regex(text, NUMBER), min_count=0).as_py():
                raise
            text = pc.replace_substring(text, "\u2212", "-")
            numbers = pc.replace_substring_regex(text, THOUSANDS, "").cast(pa.float64())
        return without_codes(numbers.to_numpy(zero_copy_only=False), self.na)

    def _stripped(self) -> pa.Array:
        return _without(pc.utf8_trim_whitespace(self.values), self.absent)

    def _spread(self, values: Any) -> Any:
        return values if self.positions is None else values.take(self.positions)

    def has_codes(self) -> bool:
        """Whether whole numbers have a leading zero, as postcodes do and measurements do not."""
        if not all(cell.isdigit() for cell in self.first):
            return False
        text = pc.ascii_trim_whitespace(self.values)
        zeros = text.filter(pc.starts_with(text, "0"))
        return bool(pc.any(pc.match_substring_regex(zeros, CODE)).as_py())

    def present(self) -> list[str]:
        """The distinct cells that do not mark a missing number."""
        return self._stripped().drop_null().unique().to_pylist()

    def labels(self) -> pa.Array:
        return self._spread(_as_levels(self.values.fill_null("NA")))

    def levels(self, missing: Collection[str], indent: bool, known: Collection[str]) -> pa.Array:
        """The column as text. The `known` levels keep their spelling, whatever their spaces."""
        values = self.values if "NA" in missing else self.values.fill_null("NA")
        text = _without(_as_levels(values), missing)
        if "NA" not in self.na:
            text = pc.if_else(pc.equal(values, "NA"), values, text)
        if known:
            at = pc.index_in(text, pa.array([level.strip() for level in known], TEXT))
            text = pc.coalesce(pa.array(list(known), TEXT).take(at), text)
        elif indent:
            text = pc.utf8_replace_slice(text, 0, 0, " ")
        return self._spread(text)


def without_codes(numbers: Any, na: Collection[str]) -> Any:
    """Make missing the numbers among the user's marks, so that -99 stands for -99.0 too."""
    codes = [float(mark) for mark in na if re.fullmatch(r"-?\d+(\.\d+)?", mark)]
    return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers


def _as_levels(text: pa.Array) -> pa.Array:
    text = pc.utf8_trim_whitespace(text)
    if not pc.any(pc.starts_with(text, "'")).as_py():
        return text
    return pa.array([cell and as_level(cell) for cell in text.to_pylist()], TEXT)


def _dates(text: pa.Array) -> Any:
    if not pc.all(pc.match_substring_regex(text, f"^{ISO_DATE.pattern}$"), min_count=0).as_py():
        raise ValueError
    dates = pd.to_datetime(text.to_pandas(), format="ISO8601", utc=True)
    return dates.dt.tz_localize(None).dt.as_unit("us").to_numpy()


def _without(text: pa.Array, marks: Collection[str]) -> pa.Array:
    """Make these marks null. The text itself is shared, not copied."""
    is_mark = pc.is_in(text, _value_set(frozenset(marks)))
    if is_mark.true_count == text.null_count:
        return text
    text = pa.concat_arrays([text]) if text.offset else text
    return pa.Array.from_buffers(
        TEXT, len(text), [pc.invert(is_mark).buffers()[1], *text.buffers()[1:]]
    )


@cache
def _value_set(marks: frozenset[str]) -> pa.Array:
    return pa.array([None, *marks], TEXT)


def _swap_marks(text: pa.Array) -> pa.Array:
    """Turn 1.234,5 into 1,234.5. On the bytes, this is ten times as fast as cell by cell."""
    validity, offsets, letters = text.buffers()
    letters = bytes(letters or b"")
    if b"," not in letters and b"." not in letters:
        return text
    buffers = [validity, offsets, pa.py_buffer(letters.translate(SWAP_MARKS))]
    return pa.Array.from_buffers(TEXT, len(text), buffers, offset=text.offset)
