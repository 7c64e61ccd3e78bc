"""Tables that come in parts: a stream of chunks, or the partitions of a Dask DataFrame."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from itertools import repeat, zip_longest
from typing import Any

import pandas as pd

from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.moments import Moments, merge
from pcamixdata.core.sides import Side, column_side
from pcamixdata.errors import Fault, InputError, quoted
from pcamixdata.tables import checks
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import Kind, Kinds, TableLike, is_dask
from pcamixdata.tables.progress import with_progress
from pcamixdata.tables.reader import Reader
from pcamixdata.tables.suspects import ANY_NUMBER

# A chunk this long shows an identifier for what it is, before its levels fill the memory.
LONG_CHUNK = 2000
MERGED_AT_ONCE = 8  # by one task of Dask's, which has a cost for each task


def comes_in_parts(data: object) -> bool:
    return is_dask(data) or is_stream(data)


def measure_parts(quanti: TableLike, quali: TableLike, reader: Reader) -> tuple[Side, Moments]:
    """Read the parts once. Return C, and the moments of the columns of presence."""
    given = [table for table in (quanti, quali) if table is not None]
    if not isinstance(reader.weight_row, str | None):
        raise InputError("With chunks or Dask, weight_row must be the name of a column.")
    if reader.preparation.imputer is not None:
        raise InputError("An imputed table must be fitted whole, not in chunks.")
    if all(map(is_dask, given)):
        whole = _merge_partitions(quanti, quali, reader)
    elif all(map(is_stream, given)):
        whole = _merge_chunks(quanti, quali, reader)
    else:
        raise InputError("X_quanti and X_quali must both be whole, both chunks, or both Dask.")
    if whole is None:
        raise InputError("The chunks hold no rows. An iterator can be read only once.")
    side = column_side(whole.moments)
    coding = side.coding
    faults = checks.suspect_columns(coding, whole.undeclared, whole.kinds)
    if not faults and is_dask(given[0]):
        faults = _numbers_made_text(coding.levels, whole)
    checks.check_table(coding, faults)
    if reader.arrange:
        side = side.select(reader.arrange(coding.names))
    return replace(side, coding=replace(side.coding, names=coding.names)), whole.moments


def _numbers_made_text(levels: Mapping[str, list[str]], whole: "Part") -> list[Fault]:
    """Dask turns a column of objects into text, even if they are numbers."""
    return [
        Fault(
            f"Column {name!r} holds numbers as text, which is what Dask makes of objects.",
            "Give it a numeric dtype, or the category dtype, before Dask gets it.",
            (name,),
        )
        for name in whole.undeclared
        if whole.kinds[name] is None and levels.get(name)
        if all(map(ANY_NUMBER.fullmatch, levels[name]))
    ]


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
        frame, kinds, weights = reader.join(quanti, quali)
        table = read_columns(frame, kinds, weights, reader.weight_type, copy=False)
        coding = learn_coding(table)
        faults = checks.overflowing_columns(table, coding)
        if len(table) >= LONG_CHUNK:
            faults += checks.suspect_columns(coding, checks.undeclared(table), kinds)
        if faults:
            raise InputError(*faults)
        checks.check_size(coding.n_numeric, coding.levels, len(table), has_rows=False)
    except InputError as error:
        first, *rest = error.faults
        raise InputError(replace(first, cause=f"In chunk {number}: {first.cause}"), *rest) from None
    first_seen = {
        name: (Kind.CATEGORICAL if name in coding.levels else Kind.NUMERIC, number)
        for name in coding.names
        if coding.missing.get(name, 0) < len(table)
    }
    moments = CodedMatrix(align_levels(table, coding.levels)[0], coding).cross_products(True)
    return Part(moments, number, kinds, checks.undeclared(table), first_seen)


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
    a, b = first.moments.coding, second.moments.coding
    levels = {name: {*a.levels.get(name, []), *own} for name, own in (a.levels | b.levels).items()}
    checks.check_size(len(a.names) - len(levels), levels, (a.tally + b.tally).rows, has_rows=False)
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


def check_same_partitions(*tables: Any) -> None:
    if len({table.divisions for table in tables if table is not None}) > 1:
        raise InputError(
            "X_quanti and X_quali have different partitions. Repartition one like the other, or "
            "join them into one Dask table."
        )


def _merge_partitions(quanti: Any, quali: Any, reader: Reader) -> Part | None:
    from dask import delayed

    check_same_partitions(quanti, quali)
    sides = [None if side is None else side.to_delayed() for side in (quanti, quali)]
    parts = [delayed(_measure_chunk)(*partition, reader) for partition in _paired(*sides)]
    while len(parts) > 1:
        starts = range(0, len(parts), MERGED_AT_ONCE)
        parts = [delayed(_merge_all)(*parts[at : at + MERGED_AT_ONCE]) for at in starts]
    return parts[0].compute()
