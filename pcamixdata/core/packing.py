"""Sums over levels, without an indicator matrix.

Several small variables share one code, so that one count or look-up serves them all.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from math import isqrt, prod
from typing import Any

import numpy as np

from pcamixdata.core.arrays import Floats, Integers, blocks

COUNTED_ROWS = 1 << 17


@dataclass(frozen=True)
class Pack:
    """Neighbouring variables under one code."""

    codes: Integers
    radices: tuple[int, ...]  # each variable's levels, plus one for a gap
    values: slice  # its place among the codes of all packs
    levels: slice  # its place among the levels of all variables

    @property
    def size(self) -> int:
        return self.values.stop - self.values.start

    def by_level(self, by_code: Floats) -> Floats:
        """Turn a row for each code into a row for each level, by adding."""
        return by_code[1:] if len(self.radices) == 1 else _membership(self.radices).T @ by_code


@lru_cache(maxsize=256)
def _membership(radices: tuple[int, ...]) -> Floats:
    """Say which levels (columns) each packed code (row) stands for."""
    digits = np.unravel_index(np.arange(prod(radices)), radices)
    return np.hstack([np.eye(r)[digit, 1:] for r, digit in zip(radices, digits, strict=True)])


class PackedLevels:
    """The indicator matrix G of a table, as operations on its codes."""

    def __init__(self, codes: list[Integers], level_counts: list[int], n_rows: int) -> None:
        # A table of counts for two packs should not be much larger than the rows it counts.
        most_codes = min(255, isqrt(8 * n_rows))
        joined: list[tuple[Integers, tuple[int, ...]]] = []
        for variable, count in zip(codes, level_counts, strict=True):
            if joined and prod(joined[-1][1]) * (count + 1) <= most_codes:
                earlier, radices = joined.pop()
                joined.append((earlier * np.uint8(count + 1) + variable, (*radices, count + 1)))
            else:
                joined.append((variable, (count + 1,)))
        self.n_rows, self.n_codes, self.n_levels = n_rows, 0, 0
        self.packs = []
        for packed, radices in joined:
            values = slice(self.n_codes, self.n_codes + prod(radices))
            levels = slice(self.n_levels, self.n_levels + sum(radices) - len(radices))
            self.packs.append(Pack(packed, radices, values, levels))
            self.n_codes, self.n_levels = values.stop, levels.stop

    def indicators(self, rows: slice, transposed: bool = False) -> Any:
        """Return a sparse matrix that marks each row's code in each pack."""
        from scipy.sparse import csc_array, csr_array

        height, width = rows.stop - rows.start, len(self.packs)
        marked = np.empty((height, width), np.int32)
        for number, pack in enumerate(self.packs):
            np.add(pack.codes[rows], pack.values.start, out=marked[:, number], dtype=np.int32)
        starts = np.arange(height + 1, dtype=np.int32) * width
        parts = (np.ones(marked.size), marked.ravel(), starts)
        if transposed:
            return csc_array(parts, shape=(self.n_codes, height))
        return csr_array(parts, shape=(height, self.n_codes))

    def by_level(self, by_code: Floats) -> Floats:
        """Turn sums for each packed code into sums for each level."""
        parts = [pack.by_level(by_code[pack.values]) for pack in self.packs]
        return np.concatenate([by_code[:0], *parts])

    def by_code(self, by_level: Floats) -> Floats:
        """Give each packed code the sum of its levels' rows."""
        result = np.zeros((self.n_codes, by_level.shape[1]))
        for pack in self.packs:
            if len(pack.radices) == 1:
                result[pack.values][1:] = by_level[pack.levels]
            else:
                result[pack.values] = _membership(pack.radices) @ by_level[pack.levels]
        return result

    def count_pairs(self, code_totals: Floats, weights: Floats | None, out: Floats) -> None:
        """Write G'G into `out`, which holds zeros, given the total weight of each packed code."""
        for pack in self.packs:
            totals, own = code_totals[pack.values], out[pack.levels, pack.levels]
            if len(pack.radices) == 1:
                np.fill_diagonal(own, totals[1:])
            else:
                own[:] = pack.by_level(totals[:, None] * _membership(pack.radices))
        for first, second in combinations(self.packs, 2):
            counts = self._cross_table(first, second, weights)
            pair = second.by_level(first.by_level(counts).T)
            out[second.levels, first.levels] = pair
            out[first.levels, second.levels] = pair.T

    def _cross_table(self, first: Pack, second: Pack, weights: Floats | None) -> Floats:
        cells = first.size * second.size
        counts = 0
        for rows in blocks(self.n_rows, 1, least=max(COUNTED_ROWS, cells)):
            keys = np.multiply(first.codes[rows], second.size, dtype=np.min_scalar_type(cells))
            keys += second.codes[rows]
            counts += np.bincount(keys, None if weights is None else weights[rows], cells)  # type: ignore[assignment]
        return np.asarray(counts, dtype=float).reshape(first.size, second.size)
