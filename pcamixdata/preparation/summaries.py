"""What `prepare` knows about each column.

Summaries have a bounded size, and merge into the same whole however the rows are split or ordered.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, blocks
from pcamixdata.preparation.editing import distinct_values
from pcamixdata.preparation.sources import Source, frames_of
from pcamixdata.tables.columns import kind_of, level_text, read_numbers
from pcamixdata.tables.frames import Kind
from pcamixdata.tables.weights import read_row_weights

# Enough rows to show at once that nearly any column of measurements has fractions.
FIRST_ROWS = 100
# Enough distinct values to tell what a column holds, and few enough to be quick.
SAMPLED_VALUES = 20_000


class NumberSummary(NamedTuple):
    """A column's finite numbers, and a count of the others."""

    cells: int
    infinite: int
    low: float
    high: float
    total: float
    is_whole: bool

    def merge(self, other: "NumberSummary") -> "NumberSummary":
        return NumberSummary(
            self.cells + other.cells,
            self.infinite + other.infinite,
            min(self.low, other.low),
            max(self.high, other.high),
            self.total + other.total,
            self.is_whole and other.is_whole,
        )


@dataclass(frozen=True)
class ValueCounts:
    """How often each value occurs. Of more than `most` values, a sample is kept.

    The sample is the values with the smallest hashes. Any chunk that has one of those keeps it,
    so their counts are exact.
    """

    counts: Counter[Any]
    weights: Counter[Any]
    cells: int  # that are not missing
    is_sample: bool
    most: int

    def merge(self, other: "ValueCounts") -> "ValueCounts":
        counts, weights = self.counts + other.counts, self.weights + other.weights
        values = pd.Index(list(counts), tupleize_cols=False)
        kept = values[_sample(values, self.most)].tolist()
        return ValueCounts(
            Counter({value: counts[value] for value in kept}),
            Counter({value: weights[value] for value in kept}),
            self.cells + other.cells,
            self.is_sample or other.is_sample or len(kept) < len(counts),
            self.most,
        )

    @cached_property
    def texts(self) -> Counter[str]:
        """The number of cells with each text, blank ones aside."""
        texts: Counter[str] = Counter()
        for value, count in self.counts.items():
            if (text := level_text(value)).strip():
                texts[text] += count
        return texts


def _sample(values: pd.Index, most: int) -> Any:
    if len(values) <= most:
        return slice(None)
    # A column may be integers in one chunk and floats in the next.
    values = values.astype(float) if values.dtype.kind in "iuf" else values
    hashes = pd.util.hash_pandas_object(values, categorize=False).to_numpy()
    return np.argpartition(hashes, most)[:most]


def _count_values(column: pd.Series, weights: Floats | None, most: int) -> ValueCounts:
    codes, values = distinct_values(column)
    positions = np.add(codes, 1, dtype=np.intp)
    counts = np.bincount(positions)[1:]
    sums = counts if weights is None else np.bincount(positions, weights)[1:]
    kept = _sample(values, most)
    keys = values[kept].tolist()
    return ValueCounts(
        Counter(dict(zip(keys, counts[kept].tolist(), strict=True))),
        Counter(dict(zip(keys, sums[kept].tolist(), strict=True))),
        int(counts.sum()),
        len(values) > most,
        most,
    )


@dataclass
class Summary:
    """The columns of a table, on its rows with a weight above zero."""

    most_values: int
    rows: int = 0
    weight: float = 0
    numbers: dict[str, NumberSummary] = field(default_factory=dict)
    values: dict[str, ValueCounts] = field(default_factory=dict)
    nested: set[str] = field(default_factory=set)  # columns of lists, which cannot be counted

    def add(self, frame: pd.DataFrame, weights: Floats | None, as_values: Collection[str]) -> None:
        numeric = [name for name in numeric_names(frame) if name not in as_values]
        if weights is not None and not weights.all():
            # A row that weighs nothing is still scored, so its infinite cells must be known.
            for name, unweighted in _summarize_numbers(frame[weights == 0], numeric):
                infinite = NumberSummary(0, unweighted.infinite, np.inf, -np.inf, 0, True)
                _merge_into(self.numbers, name, infinite)
            frame, weights = frame[weights > 0], weights[weights > 0]
        self.rows += len(frame)
        self.weight += len(frame) if weights is None else weights.sum()
        for name, summary in _summarize_numbers(frame, numeric):
            _merge_into(self.numbers, name, summary)
        for name in frame.columns.difference(numeric):
            try:
                _merge_into(
                    self.values, name, _count_values(frame[name], weights, self.most_values)
                )
            except (TypeError, NotImplementedError):
                self.nested.add(name)


def _merge_into(summaries: dict[str, Any], name: str, summary: Any) -> None:
    summaries[name] = summaries[name].merge(summary) if name in summaries else summary


def summarize(
    source: Source,
    names: list[str],
    weight_row: str | None,
    as_values: Collection[str] = (),
    most_values: int = SAMPLED_VALUES,
) -> Summary:
    """Summarize columns by their types. Those in `as_values` are counted even if numeric."""
    summary = Summary(most_values)
    for frame in frames_of(source) if names else ():
        weights = read_row_weights(frame, weight_row)
        frame = frame[names]
        summary.add(frame, weights, as_values)
    # A column may be numbers in one chunk, and text or nothing in another.
    mixed = []
    for name in summary.numbers.keys() & summary.values.keys():
        if not summary.values[name].cells:
            del summary.values[name]
        elif (numbers := summary.numbers.pop(name)).cells or numbers.infinite:
            mixed.append(name)
    if mixed:
        summary.values |= summarize(source, mixed, weight_row, mixed, most_values).values
    return summary


def numeric_names(frame: pd.DataFrame) -> list[str]:
    return [
        name
        for name, dtype in zip(frame.columns, frame.dtypes, strict=True)
        if dtype.kind in "iuf" or kind_of(frame[name]) is Kind.NUMERIC
    ]


def number_blocks(frame: pd.DataFrame, names: list[str]) -> Iterator[tuple[list[str], Floats]]:
    """Yield a few columns at a time, as the rows of an array, so that wide tables need no loop."""
    positions = frame.columns.get_indexer(pd.Index(names))
    for run in blocks(len(names), len(frame)):
        at = positions[run]
        block = frame.iloc[:, slice(at[0], at[0] + 1) if len(at) == 1 else at]
        if all(isinstance(dtype, np.dtype) and dtype.kind in "iuf" for dtype in block.dtypes):
            yield names[run], block.to_numpy(float).T
        else:
            yield names[run], np.array([read_numbers(column) for _, column in block.items()])


@np.errstate(over="ignore", invalid="ignore")
def _summarize_numbers(
    frame: pd.DataFrame, names: list[str]
) -> Iterable[tuple[str, NumberSummary]]:
    summaries: list[Any] = []
    for _, block in number_blocks(frame, names):
        total = block.sum(axis=1)
        cells, infinite = np.full(len(block), len(frame)), np.zeros(len(block), int)
        if not np.isfinite(total).all():
            is_finite = np.isfinite(block)
            cells, infinite = is_finite.sum(axis=1), np.isinf(block).sum(axis=1)
            block = np.where(is_finite, block, np.nan) if infinite.any() else block
            total = np.nansum(block, axis=1)
        low = np.fmin.reduce(block, axis=1, initial=np.inf)
        high = np.fmax.reduce(block, axis=1, initial=-np.inf)
        is_whole = _are_whole(block[:, :FIRST_ROWS])
        if is_whole.any():
            is_whole = _are_whole(block)
        columns = (cells, infinite, low, high, total, is_whole)
        summaries += zip(*(column.tolist() for column in columns), strict=True)
    return zip(names, map(NumberSummary._make, summaries), strict=True)


def _are_whole(block: Floats) -> Any:
    return ~(np.floor(block) < block).any(axis=1)
