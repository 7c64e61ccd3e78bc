"""What the text in a column's cells means: missing values, numbers, dates or levels."""

import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pcamixdata.files.spreadsheets import FORMULA
from pcamixdata.tables.suspects import PADDED_CODE

TEXT = pa.large_string()
EMPTY, NULL = pa.scalar("", TEXT), pa.scalar(None, TEXT)
MISSING = frozenset({"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
# Statistics offices print these in place of a number. Among text they may be levels.
NO_NUMBER = MISSING | {*"?.:-/\u2013\u2014\u2026", "..", "...", "null"}
NO_NUMBER |= {"[x]", "[c]", "[z]", "(X)", "**", "***", "*****"}
THOUSANDS = ",'\u2019 \xa0\u202f"
WHOLE = f"[0-9]+|[1-9][0-9]?[0-9]?([{THOUSANDS}][0-9]{{3}})+"
NUMBER = f"(?i)^[-+\u2212]?((({WHOLE})([.][0-9]*)?|[.][0-9]+)(e[-+]?[0-9]+)?|inf(inity)?)$"
SWAP = str.maketrans(".,", ",.")
NUMBER_WITH = {".": re.compile(NUMBER), ",": re.compile(NUMBER.translate(SWAP))}
ISO_DATE = re.compile(r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$")
MOST_THREADS = 4  # each holds blocks in memory, and one thread must feed them all
FIRST_CELLS = 16  # enough to see cheaply that a column is not numbers, or that its cells repeat


def is_number(cell: str) -> bool:
    """Whether a stripped cell is a number under either decimal mark."""
    return bool(NUMBER_WITH["."].match(cell) or NUMBER_WITH[","].match(cell))


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether stripped cells are measurements, even with a few strays. `01` is a code."""
    some = [cell for cell in cells if cell not in NO_NUMBER][:50]
    return 2 * sum(map(is_number, some)) > len(some) and not any(map(PADDED_CODE.fullmatch, some))


def as_level(cell: str) -> str:
    """Strip a cell, and take off the apostrophe that keeps a spreadsheet from running it."""
    cell = cell.strip()
    return cell[1:] if cell[:1] == "'" and re.match(FORMULA, cell) else cell


def without_codes(numbers: Any, na: Collection[str]) -> Any:
    """Make missing the numbers among the user's marks, so that -99 stands for -99.0 too."""
    codes = [float(mark) for mark in na if re.fullmatch(r"-?\d+(\.\d+)?", mark)]
    return np.where(np.isin(numbers, codes), np.nan, numbers) if codes else numbers


def in_threads(work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Like map, for Arrow's calls, which run side by side. Only a few items are held at once."""
    items, count = iter(items), min(pa.cpu_count(), MOST_THREADS)
    with ThreadPoolExecutor(count) as threads:
        waiting = deque(threads.submit(work, item) for item in islice(items, 2 * count))
        while waiting:
            yield waiting.popleft().result()
            waiting.extend(threads.submit(work, item) for item in islice(items, 1))


class Cells:
    """A column of text, in which null stands for an NA without quotes."""

    def __init__(self, column: pa.ChunkedArray, na: Collection[str]) -> None:
        self.column, self.na, self.absent = column, na, NO_NUMBER.union(na) if na else NO_NUMBER
        first = set(column[:FIRST_CELLS].to_pylist())
        self.first = set(map(str.strip, filter(None, first))) - self.absent
        self.values, self.positions = column, None
        # Where cells repeat, as answers do, each distinct one is worked on once.
        if len(first) < 0.75 * FIRST_CELLS < len(column) / 10:
            coded = column.dictionary_encode(null_encoding="encode").combine_chunks()
            self.values, self.positions = pa.chunked_array([coded.dictionary]), coded.indices
        patterns = NUMBER_WITH | {"date": ISO_DATE}
        # A kind is a decimal mark or "date". These are the kinds that the first cells allow.
        self.kinds = {kind for kind, form in patterns.items() if all(map(form.match, self.first))}
        self.readings: dict[str, Any] = {}

    def read(self, kind: str) -> Any:
        """Return the column as numbers or dates, or None if a cell does not allow that."""
        if kind in self.kinds and kind not in self.readings:
            self.readings[kind] = None
            with suppress(ValueError):
                self.readings[kind] = self._dates() if kind == "date" else self._numbers(kind)
        return self.readings.get(kind)

    def _numbers(self, mark: str) -> Any:
        if mark == "," and "." in self.kinds and not holds(self.values, ",", "."):
            return self.read(".")
        for text in self._ever_plainer(mark):
            with suppress(pa.ArrowInvalid):
                text[:1000].cast(pa.float64())  # Arrow is slow to fail on a whole column
                parts = [np.asarray(part) for part in text.cast(pa.float64()).chunks]
                return self._spread(without_codes(np.concatenate(parts), self.na))
        raise ValueError

    def _ever_plainer(self, mark: str) -> Iterator[pa.ChunkedArray]:
        """The cells with a decimal point, after ever slower ways of cleaning them."""
        with_point = _swap_marks if mark == "," else lambda text: text
        yield (text := with_point(self.values))
        text = _trimmed(text)
        yield pc.if_else(pc.equal(text, EMPTY), NULL, text)
        yield (text := with_point(self._stripped()))
        _check_all_match(text, NUMBER)
        for sign, plain in ({"\u2212": "-"} | dict.fromkeys(THOUSANDS, "")).items():
            text = pc.replace_substring(text, sign, plain) if holds(text, sign) else text
        yield text

    def _dates(self) -> Any:
        text = self._stripped()
        try:
            dates = text.cast(pa.timestamp("us")).to_pandas()
        except pa.ArrowInvalid:  # Arrow is quicker, but takes no mix of time zones
            _check_all_match(text, ISO_DATE.pattern)
            dates = pd.to_datetime(text.to_pandas(), format="ISO8601", utc=True)
        return self._spread(dates.to_numpy("datetime64[us]", copy=True))

    def _stripped(self) -> pa.ChunkedArray:
        return _without(pc.utf8_trim_whitespace(self.values), self.absent)

    def _spread(self, values: Any) -> Any:
        return values if self.positions is None else values.take(self.positions)

    def has_codes(self) -> bool:
        """Whether whole numbers have a leading zero, as postcodes do and measurements do not."""
        if not all(map(str.isdigit, self.first)):
            return False
        text = _trimmed(self.values)
        zeros = text.filter(pc.starts_with(text, "0"))
        return bool(pc.any(pc.match_substring_regex(zeros, f"^{PADDED_CODE.pattern}$")).as_py())

    def strays(self, pattern: str) -> list[str]:
        """The distinct cells that neither match the pattern nor mark a missing number."""
        text = self._stripped()
        return text.filter(pc.invert(pc.match_substring_regex(text, pattern))).unique().to_pylist()

    def text(self, missing: Collection[str] = (), indent: bool = False, known: Any = ()) -> Any:
        """The cells as levels or labels. `known` levels keep their spaces, and "NA" is text."""
        values = self.values if "NA" in missing else self.values.fill_null("NA")
        text = pc.utf8_trim_whitespace(values)
        if pc.any(pc.starts_with(text, "'")).as_py():
            text = pa.chunked_array([[cell and as_level(cell) for cell in text.to_pylist()]], TEXT)
        marks = missing if "NA" in self.na else set(missing) - {"NA"}
        text = _without(text, marks)
        if "NA" in missing and holds(values, " NA", "NA "):
            text = pc.if_else(pc.equal(values, "NA"), text, _without(text, ["NA"]))
        if known:
            at = pc.index_in(text, pa.array([level.strip() for level in known], TEXT))
            text = pc.coalesce(pa.array(known, TEXT).take(at), text)
        elif indent:
            text = pc.utf8_replace_slice(text, 0, 0, " ")
        return self.column if self.values.equals(text) else self._spread(text)


def holds(text: pa.ChunkedArray, *letters: str) -> bool:
    """Whether any of these may be in the cells, whose bytes are searched as one."""
    parts = (bytes(chunk.buffers()[2] or b"") for chunk in text.chunks)
    return any(letter.encode() in part for part in parts for letter in letters)


def _check_all_match(text: pa.ChunkedArray, pattern: str) -> None:
    if not pc.all(pc.match_substring_regex(text, pattern), min_count=0).as_py():
        raise ValueError


def _trimmed(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.ascii_trim_whitespace(text) if holds(text, " ") else text


def _without(text: pa.ChunkedArray, marks: Collection[str]) -> pa.ChunkedArray:
    return pc.if_else(pc.is_in(text, pa.array(marks, TEXT)), NULL, text)


def _swap_marks(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Turn 1.234,5 into 1,234.5. On the bytes, this is several times as fast as cell by cell."""
    text = pa.concat_arrays(column.chunks)
    codes = np.frombuffer(text.buffers()[2], np.uint8)  # of a new array, so ours to change
    codes ^= ((codes == ord(",")) | (codes == ord("."))).view(np.uint8) * (ord(",") ^ ord("."))
    return pa.chunked_array([text])
