"""The cells of a CSV, TSV or other delimited text file, which may be compressed."""

import bz2
import csv
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from pcamixdata.errors import Fault, InputError, Option, quoted
from pcamixdata.files.readers.cells import MISSING, TEXT, holds, in_threads, is_number
from pcamixdata.files.readers.choices import Choices
from pcamixdata.files.readers.layout import Layout, Record, as_block

# Offered more code pages than these, the detector garbles French files.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
SCRIPTS = ("cp1251", "gb18030")
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
HEAD_SIZE = 1 << 20  # what the encoding and the dialect are judged on
BLOCK_SIZE, BLOCK_LINES = 1 << 20, 2000  # a block has at least these, to spread the cost of a call
LONGEST_CELL = 2000  # lines; an odd quote with no partner in so many is an inch mark or the like
# Binary data, UTF-16 taken for something else, or a web page that a server has named .xls.
NOT_A_TABLE = re.compile(r"(?i)[\x01-\x08]|\0.\0.\0|^\s*<(\?xml|!doctype|html|table)")
EUROSTAT = re.compile(r"(?i)[\w,]+\\time")  # its first name, as in unit,geo\time
NAME_ENCODING = Option("Name its encoding, as in {}.", "encoding", "cp1252")


def _unzip(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.match(r"__MACOSX|.*/$", name)]
        if len(names) != 1:
            raise InputError(f"{path} holds {quoted(names) or 'nothing'}. Unpack the table first.")
        return archive.open(names[0])


UNPACKERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zip": _unzip}
DAMAGED = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


class TextFile:
    """Python's csv module looks at the first lines, which may be ragged. Arrow parses the rows."""

    def __init__(self, path: Path, choices: Choices) -> None:
        self.path = path
        with self._opened() as file:
            self.encoding = choices.encoding or _find_encoding(file.read(HEAD_SIZE), choices)
        with self._opened(as_text=True) as file:
            head = "".join([*file.readlines(HEAD_SIZE), *islice(file, 12)]).removeprefix("\ufeff")
        if NOT_A_TABLE.search(head[:1000]):
            cause = f"{path} is not a table of text in {self.encoding}, nor a workbook."
            raise InputError(Fault(f"{cause} Save it as CSV or xlsx.", NAME_ENCODING))
        spelled = {"\\t": "\t", "tab": "\t", "space": " "}.get(choices.sep or "", choices.sep)
        self.sep = spelled or _find_separator(head, path) or choices.like.get("sep") or ";"
        if len(self.sep) != 1 or not self.sep.isascii() or self.sep in '"\r\n\0':
            raise InputError(f"The separator must be one character, 'tab' or 'space': {spelled!r}.")
        self.mends = _find_mends(head, self.sep)
        self.head = self._mended(head.encode()).decode()
        self.line_length = len(head) // (head.count("\n") or head.count("\r") or 1)
        self.reading = {"sep": self.sep, "encoding": self.encoding}
        self.facts = {"format": "text", "encoding": self.encoding}
        is_assumed = not choices.encoding and not self.encoding.startswith("utf")
        if is_assumed and (word := re.search(r"\b\w*[^\0-\x7f]\w*|[^\0-\x7f]", head)):
            self.facts["assumed encoding"] = f"{self.encoding}, which gives {word[0]!r}"
        self.facts["separator"] = SEPARATORS.get(self.sep, self.sep)
        self.facts |= {"flags beside numbers": "passed over"} if EUROSTAT.match(head) else {}
        self.quotes_text = self.head.startswith('"')

    @contextmanager
    def _opened(self, as_text: bool = False) -> Iterator[IO[Any]]:
        unpack = UNPACKERS.get(self.path.suffix.lower())
        try:
            with unpack(self.path) if unpack else self.path.open("rb") as file:
                yield io.TextIOWrapper(file, self.encoding, newline="") if as_text else file
        except (UnicodeError, LookupError) as error:
            cause = f"Cannot read {self.path} as {self.encoding} ({error})."
            raise InputError(Fault(cause, NAME_ENCODING)) from error
        except DAMAGED as error:
            raise InputError(f"Cannot read {self.path} ({error}). Get it again.") from error

    def _mended(self, data: bytes) -> bytes:
        for pattern, replacement in self.mends:
            data = re.sub(pattern.encode(), replacement.encode(), data)
        return data

    def records(self) -> Iterator[Record]:
        return enumerate((cells for _, cells in _split(self.head, self.sep)), 1)

    def blocks(self, layout: Layout) -> Iterator[pa.Table]:
        """Yield a row for each line below the header."""
        line = layout.lines_above
        above = max([0, *(end for end, _ in islice(_split(self.head, self.sep), line))])
        # Where even numbers have quotes, "NA" is no more a level than NA is.
        sep, rows = re.escape(self.sep), "\n".join(self.head[:100_000].splitlines()[above:][:20])
        quotes_all = re.search(rf'{sep}"-?[\d.,]+"', rows) and not re.search(f'"{sep}[^"]', rows)
        # Bytes that are UTF-8 already go to Arrow as they are, which saves a third of the time.
        is_ready = self.encoding in ENCODINGS[:2] and not re.search("\r(?!\n)", self.head)
        with self._opened(as_text=not is_ready) as file:
            for _ in range(above):
                file.readline()
            size = max(BLOCK_SIZE, BLOCK_LINES * self.line_length)
            parse = partial(_parse, sep=self.sep, width=layout.width, quotes_all=bool(quotes_all))
            pieces = map(self._mended, iter(lambda: _read_lines(file, size), b""))
            for data, (block, odd) in in_threads(lambda p: (p, parse(p)), filter(None, pieces)):
                is_open = data.count(b'"', data.rfind(b"\n", 0, -1) + 1) % 2  # on the last line
                if b'"' in data and (odd or is_open or _may_swallow_rows(block, self.sep)):
                    _check_quotes(data.decode(), self.sep, line)
                if odd:
                    fitted = [layout.fit(row, line + at + 1) for at, row in odd.items()]
                    block = _insert(block, list(odd), as_block(fitted))
                line += len(block)
                yield block


def _find_mends(head: str, sep: str) -> list[tuple[str, str]]:
    """Patterns and their replacements, for what the first lines show and Arrow cannot parse."""
    mark, padding = re.escape(sep), [("\0|\ufeff", "")]
    if sep == " ":
        padding += [(r"[ \t]{2,}|\t", " "), (r"(?m)^ | (?=\r?$)", "")]
    if f'{sep} "' in head:
        padding += [(r'(?m)^ +"', '"'), (f'{mark} +"', f'{sep}"')]
    mends = [mend for mend in padding if re.search(mend[0], head)]
    if sep == " " or re.search(rf'\\"[^"{mark}\r\n]', head):  # as R's write.table escapes a quote
        mends.append((r'\\"', '""'))
    if EUROSTAT.match(head):  # 6.2 p, for provisional
        mends.append((r"(?<=[\d:]) [a-z]{1,4}(?=[\t\r\n])", ""))
    return mends


def _read_lines(file: IO[Any], size: int) -> bytes:
    """Read about `size` characters as UTF-8, up to a line's end that is not inside quotes."""
    lines, quotes = [file.read(size) + file.readline()], 0
    while True:
        lines[-1] = lines[-1].encode() if isinstance(lines[-1], str) else lines[-1]
        quotes += int(np.count_nonzero(np.frombuffer(lines[-1], np.uint8) == ord('"')))
        if quotes % 2 == 0 or len(lines) > LONGEST_CELL:
            return b"".join(lines)
        lines.append(file.readline())


def _split(text: str, sep: str) -> Iterator[Record]:
    """Yield each record's cells, after the number of its last line in the text."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sep, skipinitialspace=sep == " ")
    try:
        for cells in reader:
            yield reader.line_num, cells
    except csv.Error:  # a cell of over 128 kB, which is for Arrow to read or refuse
        return


def _parse(data: bytes, sep: str, width: int, quotes_all: bool) -> tuple[pa.Table, dict[int, Any]]:
    """Return the rows that have `width` cells, and the others by their position."""
    odd, names = {}, list(map(str, range(width)))
    if not data.isascii():
        data.decode()  # for its error, which is quicker to get here than cell by cell
    data += b"" if data.endswith((b"\n", b"\r")) else b"\n"

    def set_aside(row: Any) -> str:
        odd[row.number - 1] = next(_split(row.text, sep), (0, [row.text]))[1]
        return "skip"

    reading = pa.csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names)
    parsing = pa.csv.ParseOptions(
        delimiter=sep, ignore_empty_lines=False, invalid_row_handler=set_aside
    )
    typing = pa.csv.ConvertOptions(
        check_utf8=False,
        column_types=dict.fromkeys(names, TEXT),
        null_values=["NA"],
        strings_can_be_null=True,
        quoted_strings_can_be_null=quotes_all,
    )
    return pa.csv.read_csv(pa.BufferReader(data), reading, parsing, typing), odd


def _insert(block: pa.Table, positions: list[int], rows: pa.Table) -> pa.Table:
    before = np.array(positions) - np.arange(len(rows))
    order = np.insert(np.arange(len(block)), before, len(block) + np.arange(len(rows)))
    return pa.concat_tables([block, rows]).take(order)


def _may_swallow_rows(block: pa.Table, sep: str) -> bool:
    tall = (c.filter(pc.match_substring(c, "\n")) for c in block.columns if holds(c, "\n"))
    counts = (pc.max(pc.count_substring(cells, sep)).as_py() or 0 for cells in tall)
    return any(count >= block.num_columns - 1 for count in counts)


def _check_quotes(text: str, sep: str, lines_above: int) -> None:
    """Refuse a cell of several lines that does not end as a cell should, or joins ditto marks."""
    sep = re.escape(sep)
    ditto = rf'{sep}[^"]*[{sep}\n]"|\r?\n[^"]*{sep}"'
    cell = rf'"(?:[^"\n]++|"")*+"|"(?!{ditto})(?:[^"]++|"")*+"(?![^{sep}\r\n])'
    sound = re.match(rf'(?:[^"]++|(?<=[^{sep}\r\n])"|{cell})*+', text)
    if sound and sound.end() < len(text):
        line = lines_above + text.count("\n", 0, sound.end()) + 1
        raise InputError(f"Line {line} opens a quote that runs on over other rows. Close it.")


def _find_encoding(head: bytes, choices: Choices) -> str:
    if head.isascii() and b"\0" not in head:
        return "utf-8"
    import chardet

    # The detector takes a lone Åby for Cyrillic, so other scripts must show words of their own.
    words = re.findall(rb"[A-Za-z]?[\x80-\xff]+[A-Za-z]?", head)
    own = sum(len(word) > 1 and min(word) > 127 for word in words)
    offered = ENCODINGS + SCRIPTS * (own > len(words) / 3)
    found = chardet.detect(head, max_bytes=HEAD_SIZE, include_encodings=offered)["encoding"]
    found, earlier = (found or "utf-8").lower(), choices.like.get("encoding") or "utf-8"
    return found if found.startswith("utf") or earlier.lower().startswith("utf") else earlier


def _find_separator(head: str, path: Path) -> str | None:
    """Take the mark that best cuts the first lines into as many cells, free of the other marks."""

    def score(sep: str) -> float:
        rows = [cells for _, cells in islice(_split(head, sep), 100) if cells]
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        if not widths:
            return 0
        width, count = widths.most_common(1)[0]
        cells = [cell.strip() for row in rows if len(row) == width for cell in row[:10]]
        # A comma before a space is prose, as in "Smith, J".
        clean = sum(not re.search('[\t;|"]|,(?! )', cell) or is_number(cell) for cell in cells)
        return count / len(rows) + clean / len(cells) / 4

    name, *rest = head[:2000].split("\n")[:-1] or [head]
    if "," not in name and rest and all(is_number(c.strip()) or c.strip() in MISSING for c in rest):
        return None  # one column, perhaps with decimal commas
    is_spaced = re.match(r'"[^"]*"( "|\r?\n"[^"]*" \S)', head)  # as R's write.table writes
    spaces = is_spaced or not re.search(r"(?i)\.[ct]sv", path.name)
    scores = {sep: score(sep) for sep in SEPARATORS if sep in head and (sep != " " or spaces)}
    return max(filter(scores.get, scores), key=scores.__getitem__, default=None)
