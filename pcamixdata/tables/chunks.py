"""Tables that come in parts: a stream of chunks, or the partitions of a Dask DataFrame."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import repeat, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.coding import learn_coding
from pcamixdata.core.moments import Moments, measure, merge, to_correlations
from pcamixdata.core.sides import ColumnSide, Side, smaller_side
from pcamixdata.errors import InputError, quoted
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.checks import check_levels, check_size, check_variation
from pcamixdata.tables.columns import Table
from pcamixdata.tables.frames import Kind, Kinds, TableLike, is_dask
from pcamixdata.tables.intake import Reader, code_table, undeclared

# A chunk this long shows an identifier for what it is, before its levels fill the memory.
TELLING_CHUNK = 2000
MERGED_AT_ONCE = 8


def gather(quanti: TableLike, quali: TableLike, reader: Reader) -> tuple[Side, Table | None]:
    """Read a table of any size once. The rows are kept only if it came whole."""
    given = [table for table in (quanti, quali) if table is not None]
    if not any(is_dask(table) or is_stream(table) for table in given):
        table, coding = code_table(*reader.read(quanti, quali))
        return smaller_side(table, coding), table
    if not isinstance(reader.weight_row, str | None):
        raise InputError("With chunks or Dask, weight_row must be the name of a column.")
    if all(map(is_dask, given)):
        whole = _merge_partitions(quanti, quali, reader)
    elif all(map(is_stream, given)):
        whole = _merge_chunks(quanti, quali, reader)
    else:
        raise InputError("X_quanti and X_quali must both be whole, both chunks, or both Dask.")
    if whole is None:
        raise InputError("The chunks hold no rows. An iterator can be read only once.")
    coding, correlations = to_correlations(whole.moments)
    check_levels(coding, whole.undeclared, whole.kinds)
    check_variation(coding)
    side = ColumnSide(coding, correlations)
    if reader.arrange:
        side = side.select(reader.arrange(coding.names))
    return replace(side, coding=replace(side.coding, names=coding.names)), None


def is_stream(data: object) -> bool:
    """Tell an iterable of tables from a table, which may be a list of rows."""
    if isinstance(data, list | tuple):
        return bool(data) and _is_table(data[0])
    whole = _is_table(data) or isinstance(data, Mapping | str | range)
    is_array = hasattr(data, "shape") or hasattr(data, "to_pandas")
    return isinstance(data, Iterable) and not (whole or is_array)


def _is_table(data: Any) -> bool:
    if isinstance(data, Mapping):
        return bool(data) and all(map(pd.api.types.is_list_like, data.values()))
    return len(getattr(data, "shape", ())) == 2


def with_progress(chunks: Iterable[Any], action: str) -> Iterator[Any]:
    """Count rows on a terminal or in a notebook, once a run has lasted a second."""
    if not (sys.stderr and sys.stderr.isatty()) and "ipykernel" not in sys.modules:
        yield from chunks
        return
    from tqdm import tqdm

    with tqdm(desc=action, unit=" rows", unit_scale=True, delay=1, leave=False) as bar:
        for chunk in chunks:
            yield chunk
            bar.update(getattr(chunk, "shape", [0])[0])


@dataclass(frozen=True)
class Part:
    """The moments of some chunks, and what the checks need to know about their columns."""

    moments: Moments
    number: int  # of its first chunk
    kinds: Kinds
    undeclared: list[str]
    first_seen: dict[str, tuple[Kind, int]]  # a column's kind, and the first chunk to show it


def _count_rows(chunk: Any) -> int:
    """Refuse single rows, each of which would be read as a column."""
    if isinstance(chunk, Mapping) and _is_table(chunk):
        return max(map(len, chunk.values()))
    is_rows = isinstance(chunk, list | tuple) and all(map(pd.api.types.is_list_like, chunk))
    if is_rows or _is_table(chunk) or isinstance(chunk, pd.Series):
        return len(chunk)
    raise InputError(
        f"Expected a table, got one {type(chunk).__name__}. An iterable must yield tables; "
        "collect single rows in a list."
    )


def _measure_chunk(number: int, quanti: TableLike, quali: TableLike, reader: Reader) -> Part | None:
    try:
        # An empty chunk need not have the columns that the reader asks for.
        if not sum(_count_rows(chunk) for chunk in (quanti, quali) if chunk is not None):
            return None
        table, kinds = reader.read(quanti, quali)
        coding = learn_coding(table)
        if len(table) >= TELLING_CHUNK:
            check_levels(coding, undeclared(table), kinds)
        check_size(coding.n_numeric, coding.levels, np.inf)
    except InputError as error:
        raise InputError(f"In chunk {number}: {error}") from None
    first_seen = {
        name: (Kind.CATEGORICAL if name in coding.levels else Kind.NUMERIC, number)
        for name in coding.names
        if coding.missing.get(name, 0) < len(table)
    }
    moments = measure(align_levels(table, coding)[0], coding, mergeable=True)
    return Part(moments, number, kinds, undeclared(table), first_seen)


def _merge_parts(first: Part | None, second: Part | None) -> Part | None:
    if first is None or second is None:
        return first or second
    if different := first.kinds.keys() ^ second.kinds.keys():
        raise InputError(
            f"Only one of chunks {first.number} and {second.number} has the columns "
            f"{quoted(sorted(different))}. Give every chunk the same columns."
        )
    for name, (kind, number) in second.first_seen.items():
        earlier_kind, earlier_number = first.first_seen.get(name, (kind, number))
        if kind is not earlier_kind:
            raise InputError(
                f"Column {name!r} is {kind.value} in chunk {number} but {earlier_kind.value} in "
                f"chunk {earlier_number}. Fix its type when reading: dtype={{{name!r}: str}} for "
                f"categories, or dtype={{{name!r}: float}} and na_values= for numbers."
            )
    return Part(
        merge(first.moments, second.moments),
        first.number,
        first.kinds,
        list(dict.fromkeys(first.undeclared + second.undeclared)),
        second.first_seen | first.first_seen,
    )


def _merge_all(*parts: Part | None) -> Part | None:
    return reduce(_merge_parts, parts)


def _paired(quanti: Any, quali: Any) -> Iterator[tuple[int, Any, Any]]:
    """Number the chunks from 1, pairing those of two tables."""
    if quanti is None or quali is None:
        sides = (repeat(None) if side is None else side for side in (quanti, quali))
        pairs: Iterable[Any] = zip(*sides, strict=False)
    else:
        pairs = zip_longest(quanti, quali)
    for number, (numbers, categories) in enumerate(pairs, 1):
        if (numbers is None, categories is None) != (quanti is None, quali is None):
            raise InputError(f"Chunk {number} is missing from X_quanti or X_quali.")
        yield number, numbers, categories


def _merge_chunks(quanti: Any, quali: Any, reader: Reader) -> Part | None:
    if quanti is None:
        quali = with_progress(quali, "Fitting")
    else:
        quanti = with_progress(quanti, "Fitting")
    parts = (_measure_chunk(*chunk, reader) for chunk in _paired(quanti, quali))
    return reduce(_merge_parts, parts, None)


def _merge_partitions(quanti: Any, quali: Any, reader: Reader) -> Part | None:
    from dask import delayed

    sides = [None if side is None else side.to_delayed() for side in (quanti, quali)]
    parts = [delayed(_measure_chunk)(*partition, reader) for partition in _paired(*sides)]
    while len(parts) > 1:
        starts = range(0, len(parts), MERGED_AT_ONCE)
        parts = [delayed(_merge_all)(*parts[at : at + MERGED_AT_ONCE]) for at in starts]
    return parts[0].compute()
