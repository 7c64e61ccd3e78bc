"""Sums over levels, without an indicator matrix.

Several small variables share one code, so that one count or look-up serves them all. Take sex,
with 2 levels, and region, with 3. Counting from 0, their pack has the 6 codes 3 * sex + region.
One pass over the rows sums a number for each of those codes. The sum for the second region is then
that of the codes 1 and 4, and the sum for the first sex that of the codes 0, 1 and 2. This makes a
fit 1.5 to 4 times as fast.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, product
from math import isqrt, prod
from typing import Any

import numpy as np

from pcamixdata.core.arrays import CACHE_CELLS, Floats, Integers, Sparse, blocks

COUNTED_ROWS = 1 << 17  # numpy widens the codes that it counts; this many still fit in the cache
MOST_DENSE_LEVELS = 1000  # with more levels, most pairs never meet, and their counts are sparse


@dataclass(frozen=True)
class Pack:
    """Neighbouring variables under one code."""

    codes: Integers
    digits: tuple[range, ...]  # the codes that each variable can take; 0 only if some are missing
    values: slice  # its place among the codes of all packs
    levels: slice  # its place among the levels of all variables

    @property
    def size(self) -> int:
        return self.values.stop - self.values.start

    def by_level(self, by_code: Floats | Sparse) -> Floats | Sparse:
        """Turn a row for each code into a row for each level, by adding."""
        if len(self.digits) == 1:
            return by_code[1 - self.digits[0].start :]
        # A large dense product would wake numpy's threads: see blas.py.
        if isinstance(by_code, np.ndarray) and by_code.size <= CACHE_CELLS:
            return _membership(self.digits).T @ by_code
        from scipy.sparse import csr_array

        return csr_array(_membership(self.digits).T) @ by_code


@lru_cache(maxsize=256)
def _membership(digits: tuple[range, ...]) -> Floats:
    """Say which levels (columns) each packed code (row) stands for."""
    grids = np.meshgrid(*digits, indexing="ij")
    return np.hstack([np.eye(grid.max() + 1)[grid.ravel(), 1:] for grid in grids])


@lru_cache(maxsize=1)
def _pattern(height: int, width: int) -> tuple[Floats, Integers]:
    """Return the parts of a sparse matrix of marks that all blocks of one shape share."""
    return np.ones(height * width), np.arange(0, height * width + 1, width, dtype=np.int32)


def _exact_terms(weights: Floats | None) -> list[Floats | None]:
    """Split weights into a coarse term, whose sums are exact, and a tiny rest.

    Added one by one, a million weights drift by 1e-11, which would pass for an eigenvalue.
    """
    if weights is None:
        return [None]
    unit = 2 * np.spacing(weights.sum())
    coarse = np.rint(weights / unit) * unit
    rest = weights - coarse
    return [coarse, rest] if rest.any() else [coarse]


class PackedLevels:
    """The indicator matrix G of a table, as operations on its codes."""

    def __init__(self, codes: list[Integers], level_counts: list[int], n_rows: int) -> None:
        # A table of counts for two packs should not be much larger than the rows it counts.
        most_codes = min(255, isqrt(16 * n_rows))
        joined: list[tuple[Integers, tuple[range, ...]]] = []
        for variable, count in zip(codes, level_counts, strict=True):
            digit = range(int(np.count_nonzero(variable) == n_rows > 0), count + 1)
            packed: Integers = variable - np.uint8(digit.start)
            if joined and prod(map(len, joined[-1][1])) * len(digit) <= most_codes:
                earlier, digits = joined.pop()
                joined.append((earlier * np.uint8(len(digit)) + packed, (*digits, digit)))
            else:
                joined.append((packed, (digit,)))
        self.n_rows, self.n_codes, self.n_levels = n_rows, 0, 0
        self.packs = []
        for packed, digits in joined:
            values = slice(self.n_codes, self.n_codes + prod(map(len, digits)))
            levels = slice(self.n_levels, self.n_levels + sum(digit.stop - 1 for digit in digits))
            self.packs.append(Pack(packed, digits, values, levels))
            self.n_codes, self.n_levels = values.stop, levels.stop

    def code_totals(self, weights: Floats | None) -> Floats:
        """Return the total weight of each packed code."""
        totals = np.zeros(self.n_codes)
        for term in _exact_terms(weights):
            for pack, rows in product(self.packs, blocks(self.n_rows, 1, least=COUNTED_ROWS)):
                part = None if term is None else term[rows]
                totals[pack.values] += np.bincount(pack.codes[rows], part, pack.size)
        return totals

    def add_sums(self, rows: slice, columns: Floats, by_code: Floats) -> None:
        """Add each row's values, given as `columns`, to the rows of `by_code` for its codes."""
        if not (self.packs and len(columns)):
            return
        marks = self._marks(rows)
        for run in blocks(len(columns), columns.shape[1], least=32):
            by_code[:, run] += marks @ columns[run].T

    def _marks(self, rows: slice) -> Sparse:
        """Return a matrix with a column for each row, and a 1 at each of that row's codes."""
        from scipy.sparse import csc_array

        height, width = rows.stop - rows.start, len(self.packs)
        marked = np.empty((height, width), np.int32)
        for number, pack in enumerate(self.packs):
            np.add(pack.codes[rows], pack.values.start, out=marked[:, number], dtype=np.int32)
        ones, starts = _pattern(height, width)
        return csc_array((ones, marked.ravel(), starts), (self.n_codes, height))

    def by_level(self, by_code: Floats) -> Floats:
        """Turn sums for each packed code into sums for each level."""
        parts = [pack.by_level(by_code[pack.values]) for pack in self.packs]
        return np.concatenate([by_code[:0], *parts])

    def by_code(self, by_level: Floats) -> Floats:
        """Give each packed code the sum of its levels' rows."""
        result = np.zeros((self.n_codes, by_level.shape[1]))
        for pack in self.packs:
            if len(pack.digits) == 1:
                result[pack.values][1 - pack.digits[0].start :] = by_level[pack.levels]
            else:
                result[pack.values] = _membership(pack.digits) @ by_level[pack.levels]
        return result

    def sparse_sums(self, rows: slice, values: Sparse) -> Sparse:
        """Return G'values, for a sparse matrix that has just these rows."""
        from scipy.sparse import csr_array, vstack

        by_code = csr_array(self._marks(rows) @ values)
        parts: list[Sparse] = [pack.by_level(by_code[pack.values]) for pack in self.packs]
        return vstack(parts, format="csr")

    def count_pairs(self, code_totals: Floats, weights: Floats | None) -> Floats | Sparse:
        """Return a matrix H such that G'G = H + H', given the total weight of each packed code."""
        terms = _exact_terms(weights)
        if self.n_levels > MOST_DENSE_LEVELS:
            from scipy.sparse import vstack

            strips = [self._sparse_strip(pack, code_totals, terms) for pack in self.packs]
            return vstack(strips, format="csr")
        half = np.zeros((self.n_levels, self.n_levels))
        for number, first in enumerate(self.packs):
            totals = code_totals[first.values] / 2
            half[first.levels, first.levels] = _by_levels(first, first, np.diag(totals))
            for second in self.packs[number + 1 :]:
                counts = self._cross_table(first, second, terms)
                half[first.levels, second.levels] = _by_levels(first, second, counts)
        return half

    def _sparse_strip(self, first: Pack, totals: Floats, terms: list[Floats | None]) -> Sparse:
        """Return the rows of H that belong to one pack's levels."""
        from scipy.sparse import csr_array, diags_array, hstack

        own = _by_levels(first, first, csr_array(diags_array(totals[first.values] / 2)))
        parts: list[Sparse] = [csr_array((own.shape[0], first.levels.start)), own]
        for second in self.packs:
            if second.values.start <= first.values.start:
                continue
            shape = first.size, second.size
            if prod(shape) <= max(CACHE_CELLS, self.n_rows):
                counts = self._cross_table(first, second, terms)
            else:
                places = first.codes.astype(np.int32), second.codes.astype(np.int32)
                amounts = [np.ones(self.n_rows) if term is None else term for term in terms]
                counts = sum(csr_array((amount, places), shape) for amount in amounts)
            parts.append(_by_levels(first, second, counts))
        joined: list[Sparse] = []  # each conversion has a cost, so dense neighbours share one
        for is_dense, run in groupby(parts, key=lambda part: isinstance(part, np.ndarray)):
            neighbours = list(run)
            joined += [np.hstack(neighbours)] if is_dense else neighbours
        parts = [csr_array(part) for part in joined]
        return hstack(parts, format="csr")

    def _cross_table(self, first: Pack, second: Pack, terms: list[Floats | None]) -> Any:
        cells = first.size * second.size
        counts = np.zeros((len(terms), cells))
        for rows in blocks(self.n_rows, 1, least=COUNTED_ROWS):
            keys = np.multiply(first.codes[rows], second.size, dtype=np.min_scalar_type(cells))
            keys += second.codes[rows]
            for own, term in zip(counts, terms, strict=True):
                np.add.at(own, keys, 1.0 if term is None else term[rows])
        return sum(counts[1:], counts[0]).reshape(first.size, second.size)


def _by_levels(first: Pack, second: Pack, by_codes: Floats | Sparse) -> Floats | Sparse:
    return second.by_level(first.by_level(by_codes).T).T
