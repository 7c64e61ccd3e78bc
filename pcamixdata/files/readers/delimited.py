"""The cells of a CSV, TSV or other delimited text file."""

import csv
import re
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.errors import InputError
from pcamixdata.files.readers.cells import GAPS, is_number
from pcamixdata.files.readers.layout import Record

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space"}
HEAD_BYTES = 1 << 20
# Earlier parsers lose digits by default, and cut short a long row that starts one of their blocks.
OLD_PARSER = tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1)


class Irregular(Exception):
    """pandas' parser cannot be trusted with this file, which must be read line by line."""


class TextFile:
    def __init__(self, path: Path, sep: str | None, encoding: str | None) -> None:
        self.path, self.encoding = path, encoding or _find_encoding(path)
        lines = [line for line in islice(self._lines(), 40) if line.strip()]
        if any("\0" in line for line in lines):
            raise InputError(
                f"{path} is not text in {self.encoding}. Give a CSV, TSV, xlsx or Parquet file, "
                "uncompressed and with that suffix, or set the encoding option."
            )
        self.sep = {"\\t": "\t", "tab": "\t", "space": " "}.get(sep or "", sep) or _find_separator(
            lines, path.suffix.lower()
        )
        if len(self.sep) != 1 or not self.sep.isascii() or self.sep in '"\r\n\0':
            raise InputError(f"The sep option must be one character, 'tab' or 'space': {sep!r}.")
        # A quote opens a cell only at its very start.
        self.padded = self.sep == " " or any(f'{self.sep} "' in line for line in lines)
        self.facts = {
            "format": "text",
            "encoding": self.encoding,
            "separator": SEPARATORS.get(self.sep, self.sep),
        }

    def _lines(self) -> Iterator[str]:
        try:
            with self.path.open(encoding=self.encoding, newline="") as file:
                yield file.readline().removeprefix("\ufeff")
                yield from file
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"Cannot read {self.path} as {self.encoding} ({error}). Name its encoding with "
                "the encoding option, such as cp1252 for a file from Windows."
            ) from error

    def records(self) -> Iterator[Record]:
        reader = csv.reader(self._lines(), delimiter=self.sep, skipinitialspace=self.padded)
        line = 0
        try:
            for cells in reader:
                if reader.line_num > line + 1 and self._swallows_rows(cells):
                    raise csv.Error
                line = reader.line_num
                yield line, cells
        except csv.Error as error:
            raise InputError(
                f"Line {line + 1} opens a quote that runs on over other rows. Close or remove it."
            ) from error

    def _swallows_rows(self, cells: list[str]) -> bool:
        least = max(len(cells) - 1, 1)
        return any(re.search("[\r\n]", cell) and cell.count(self.sep) >= least for cell in cells)

    def parse(
        self, skip: int, is_numeric: list[bool], gapped: list[int], decimal: str, rows: int | None
    ) -> Iterator[pd.DataFrame]:
        """Read the lines after the first `skip` as numbers and text, or raise Irregular.

        Marks such as NA are gaps in the `gapped` columns only.
        """
        head = list(islice(self._lines(), skip))
        # pandas counts the lines to skip in its own way when they hold quoted line breaks.
        if decimal == self.sep or any(line.count('"') % 2 or line[-1] != "\n" for line in head):
            raise Irregular
        # Asking for str would make a Python object of each cell, at twice the cost.
        text = "large_string[pyarrow]" if find_spec("pyarrow") and not OLD_PARSER else str
        options: dict[str, Any] = {
            "sep": self.sep,
            "decimal": decimal,
            "encoding": self.encoding,
            "compression": None,
            "skipinitialspace": self.padded,
            "skiprows": skip,
            "header": None,
            # Numbers are inferred, as asking for floats would turn TRUE into 1.
            "dtype": {at: text for at, numeric in enumerate(is_numeric) if not numeric} or None,
            "keep_default_na": False,
            "na_values": dict.fromkeys(gapped, GAPS),
            "chunksize": rows,
            "low_memory": not rows,
        } | ({"float_precision": "round_trip"} if OLD_PARSER else {})
        count, may_be_ragged = 0, OLD_PARSER
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                parsed = pd.read_csv(self.path, **options)
            with parsed if rows else nullcontext([parsed]) as blocks:
                for block in blocks:
                    if [dtype.kind in "iuf" for dtype in block.dtypes] != is_numeric:
                        raise Irregular
                    count += len(block)
                    last = block.iloc[:, -1]
                    may_be_ragged |= last.hasnans or (not is_numeric[-1] and (last == "").any())
                    yield block
        except (ValueError, IndexError, OverflowError) as error:
            raise Irregular from error
        # pandas pads a short row with gaps, and does not say so.
        if may_be_ragged and self._count_separators(skip) != count * (len(is_numeric) - 1):
            raise Irregular

    def _count_separators(self, skip: int) -> int:
        count, in_quotes = 0, False
        with self.path.open("rb") as file:
            for _ in range(skip):
                file.readline()
            while block := file.read(1 << 18):
                codes = np.frombuffer(block, np.uint8)
                found = codes == ord(self.sep)
                if in_quotes or b'"' in block:
                    inside = _running_parity(codes == ord('"'), in_quotes)
                    found, in_quotes = found > inside, bool(inside[-1])
                count += int(np.count_nonzero(found))
        return count


def _running_parity(flags: np.ndarray, start: bool) -> np.ndarray:
    """Return np.logical_xor.accumulate(flags) ^ start, worked out 64 flags at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view("<u8")
    for shift in (1, 2, 4, 8, 16, 32):
        words ^= words << shift
    is_odd = (words >> 63).astype(bool)
    words ^= -(np.logical_xor.accumulate(is_odd) ^ is_odd ^ start).astype(np.uint64)
    return np.unpackbits(words.view(np.uint8), count=len(flags), bitorder="little").view(bool)


def _find_encoding(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    if head.isascii() and b"\0" not in head:
        return "utf-8"
    import chardet

    found = chardet.detect(head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS)["encoding"]
    return (found or "utf-8").lower()


def _find_separator(lines: list[str], suffix: str) -> str:
    """Ask the sniffer only about marks that most lines have: it finds a separator in any text."""
    bare = re.sub(r'"[^"]*"', '""', "".join(lines)).splitlines()
    if re.match(r'""( "")+\n|""\n"" \S', "\n".join(bare[:2])):
        return " "  # R's write.table
    if bare and "," not in bare[0] and all(is_number(x) or x in GAPS for x in bare[1:] if "," in x):
        bare = [line for line in bare if not is_number(line)]  # one column, with decimal commas
    counts = {mark: sum(mark in line for line in bare) for mark in ",;\t|"}
    marks = [mark for mark, count in counts.items() if 2 * count > max(counts.values())]
    if len(marks) > 1:
        import clevercsv

        sample = "".join(line for at, line in enumerate(lines) if at < 3 or len(line) < 5000)
        dialect = clevercsv.Sniffer().sniff(sample, marks)
        if dialect is None or dialect.delimiter not in marks:
            raise InputError(f"The separator may be any of {marks}. Name it with the sep option.")
        return dialect.delimiter
    if marks:
        return marks[0]
    spaced = all(" " in line.strip() for line in bare[-2:]) and suffix not in (".csv", ".tsv")
    return " " if spaced else ";"
