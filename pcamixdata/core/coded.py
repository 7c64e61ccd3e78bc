"""The coded matrix Z, which is used without ever being built."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pcamixdata.core.arrays import LONG_RUN, Floats, Sparse, blocks, placement, zero_missing
from pcamixdata.core.blas import Gram
from pcamixdata.core.coding import Coding
from pcamixdata.core.moments import Moments
from pcamixdata.core.table import Table


@dataclass(frozen=True)
class CodedMatrix:
    """Z = (Y - g) / s, for a table whose levels are those of the coding.

    Z has two parts. X holds the standardized numbers, with 0 for a missing one; it is made a block
    at a time. The levels' part is (G - 1 f') / √f, where G holds the indicators. G is known by the
    rows' codes, plus the table's sparse `fractions` in cells that were imputed. With D the diagonal
    matrix of the row weights, which add up to 1, and V split into its numbers' and levels' rows:

        Z V    = X V_numbers + G B - 1 f'B,    where B = V_levels / √f
        Z'D U  = X'D U  above  (G'D U - f 1'D U) / √f

    G B is a look-up by code, G'D U a sum by code, and G'D G a count of pairs of codes.
    """

    table: Table
    coding: Coding

    def select(self, names: Sequence[str]) -> "CodedMatrix":
        return CodedMatrix(self.table.select(names), self.coding.select(names))

    def times(self, vectors: Floats) -> Floats:
        """Return Z V. For the directions of some axes, these are the rows' scores."""
        coding, count = self.coding, self.coding.n_numeric
        by_level = vectors[count:] * coding.inverse_scale[count:, None]
        offset, factor = self._deferred
        by_number = vectors[:count] * factor[:, None]
        constant = -offset @ by_number - coding.frequencies @ by_level
        product = np.empty((len(self.table), vectors.shape[1]))
        for rows in self._look_up(by_level, constant, product):
            for variables, block in self._number_blocks(rows):
                product[rows] += block.T @ by_number[variables]
        if self.table.fractions is not None:
            product += self.table.fractions @ by_level
        return product

    def transposed_times(self, scores: Floats) -> Floats:
        """Return Z'D U. For standardized scores, these are the loadings A."""
        table, coding, count = self.table, self.coding, self.coding.n_numeric
        packed, weighted = table.packed, table.weighted(scores)
        by_number = np.zeros((count, scores.shape[1]))
        by_code = np.zeros((packed.n_codes, scores.shape[1]))
        for rows in blocks(len(table), LONG_RUN, least=max(LONG_RUN, 4 * packed.n_codes)):
            for variables, block in self._number_blocks(rows):
                by_number[variables] += block @ weighted[rows]
            packed.add_sums(rows, weighted[rows].T, by_code)
        by_level = packed.by_level(by_code)
        if table.fractions is not None:
            by_level += table.fractions.T @ weighted
        totals, (offset, factor) = np.einsum("ij->j", weighted), self._deferred
        by_number = (by_number - np.outer(offset, totals)) * factor[:, None]
        by_level -= np.outer(coding.frequencies, totals)
        return np.concatenate([by_number, by_level * coding.inverse_scale[count:, None]])

    def cross_products(self, mergeable: bool = False) -> Moments:
        """Return the moments from which Z'D Z follows, in one pass over the rows.

        Those that are to be merged need more columns, and a table that was not imputed.
        """
        table, coding, packed = self.table, self.coding, self.table.packed
        incomplete = [n for n in coding.missing if mergeable and n not in coding.levels]
        presence, first = coding.positions(incomplete), 1 + len(incomplete)
        width = first + coding.n_numeric
        gram, by_code = Gram(width), np.zeros((packed.n_codes, width))
        # A block is long enough to repay the cost of adding its sums to the totals.
        length = max(LONG_RUN if width < 500 else 2600, 4 * packed.n_codes)
        for rows in blocks(len(table), width, least=length):
            block = np.empty((width, rows.stop - rows.start))
            block[0] = 1
            if incomplete:
                block[1:first] = ~np.isnan(table.numbers[presence, rows])
            self.standardized(slice(0, coding.n_numeric), rows, block[first:])
            if table.shares is not None:
                block *= (roots := np.sqrt(table.shares[rows]))
            gram.add(block)
            if table.shares is not None:
                block *= roots
            packed.add_sums(rows, block[1:], by_code[:, 1:])
        dense = gram.total()
        total = len(table) if table.weights is None else table.weights.sum() or 1.0
        if table.shares is None:
            dense /= total
            by_code /= total
        by_code[:, 0] = table.code_totals / total  # the sums of the column of ones
        sums = packed.by_level(by_code)
        pairs = packed.count_pairs(table.code_totals, table.weights)
        pairs /= total
        if table.fractions is not None:
            pairs = self._add_fractions(sums, pairs)
        return Moments(coding, incomplete, dense, sums, pairs)

    def _add_fractions(self, sums: Floats, pairs: Sparse) -> Sparse:
        """With E the fractions, G'D G grows by K + K', where K = (G + E / 2)'D E."""
        from scipy.sparse import diags_array

        table, fractions = self.table, self.table.fractions
        assert fractions is not None
        shares = table.D
        for rows in blocks(len(table), LONG_RUN, least=8 * LONG_RUN):
            own = fractions[rows]
            weighted = diags_array(shares[rows]) @ own
            numbers = self.standardized(slice(0, self.coding.n_numeric), rows)
            sums += weighted.T @ np.vstack([np.ones(own.shape[0]), numbers]).T
            pairs = pairs + table.packed.sparse_sums(rows, weighted) + _products(own, weighted) / 2
        return pairs

    def squared_distances(self, weights: Floats) -> Floats:
        """Return each row's sum of w Z² over all columns, given each column's weight w."""
        count, frequencies = self.coding.n_numeric, self.coding.frequencies
        # (G - f)² / f = G² / f - 2 G + f, and G² is G but for fractions.
        by_square, by_value = weights[count:] / frequencies, -2 * weights[count:]
        sums = np.empty((len(self.table), 1))
        constant = weights[count:] @ frequencies
        for rows in self._look_up((by_square + by_value)[:, None], constant, sums):
            for variables in blocks(count, (rows.stop - rows.start) // 4):
                block = self.standardized(variables, rows)
                sums[rows, 0] += weights[variables] @ np.square(block, out=block)
        if (fractions := self.table.fractions) is not None:
            sums[:, 0] += fractions.power(2) @ by_square + fractions @ by_value
        return sums[:, 0]

    def columns(self, columns: slice) -> Floats:
        """Build some columns of Z, as the rows of a dense array."""
        table, coding, count = self.table, self.coding, self.coding.n_numeric
        block = np.empty((columns.stop - columns.start, len(table)))
        numbers = slice(min(columns.start, count), min(columns.stop, count))
        split = numbers.stop - numbers.start
        self.standardized(numbers, slice(None), block[:split])
        levels = np.arange(columns.start + split, columns.stop)
        owners = np.searchsorted(coding.starts, levels, side="right") - 1
        codes = levels - coding.starts[owners] + 1
        for row, owner, code in zip(block[split:], owners.tolist(), codes.tolist(), strict=True):
            row[:] = table.factors[coding.variables[owner]].codes == code
        if table.fractions is not None:
            block[split:] += table.fractions[:, levels - count].T.toarray()
        block[split:] -= coding.centre[levels, None]
        block[split:] *= coding.inverse_scale[levels, None]
        return block

    def standardized(self, variables: slice, rows: slice, out: Floats | None = None) -> Floats:
        """Return a block of X', with a row for each numeric variable."""
        numbers = self.table.numbers[variables, rows]
        block = np.subtract(numbers, self.coding.centre[variables, None], out=out)
        block *= self.coding.inverse_scale[variables, None]
        if self.table.has_missing:
            zero_missing(block)
        return block

    @property
    def _defers(self) -> bool:
        """Whether numbers are multiplied as they are, and the product is standardized instead.

        That saves a seventh of a wide fit. It costs as many digits as a mean is larger than its
        standard deviation, so it is done only where those are under two.
        """
        return self.coding.is_well_scaled and not self.table.has_missing

    @property
    def _deferred(self) -> tuple[Floats, Floats]:
        """The offset and the factor such that X' = (a block of numbers - offset) * factor."""
        count = self.coding.n_numeric
        if self._defers:
            return self.coding.centre[:count], self.coding.inverse_scale[:count]
        return np.zeros(count), np.ones(count)

    def _number_blocks(self, rows: slice) -> Iterator[tuple[slice, Floats]]:
        for variables in blocks(self.coding.n_numeric, (rows.stop - rows.start) // 3):
            if self._defers:
                yield variables, self.table.numbers[variables, rows]
            else:
                yield variables, self.standardized(variables, rows)

    def _look_up(self, by_level: Floats, constant: Floats, out: Floats) -> Iterator[slice]:
        """Fill `out` with the constant plus each row's levels' values; yield each block of rows."""
        packs = self.table.packed.packs
        by_code = self.table.packed.by_code(by_level)
        if packs:
            by_code[packs[0].values] += constant
        for rows in blocks(len(self.table), LONG_RUN, least=LONG_RUN):
            terms = (by_code[pack.values].take(pack.codes[rows], axis=0) for pack in packs)
            out[rows] = next(terms, constant)
            for term in terms:
                out[rows] += term
            yield rows


def _products(fractions: Sparse, weighted: Sparse) -> Sparse:
    """Return fractions'weighted. With hundreds of levels, dense blocks are far quicker."""
    from scipy.sparse import csr_array

    counts, used = np.diff(fractions.indptr), np.flatnonzero(np.bincount(fractions.indices))
    is_full = counts > max(100, len(used) / 8)  # a dense product is about 8² times as quick
    if not is_full.any():
        return fractions.T @ weighted
    full, dense = np.flatnonzero(is_full), np.zeros((len(used), len(used)))
    for run in blocks(len(full), len(used), least=1000):
        left, right = (part[full[run]][:, used].toarray() for part in (fractions, weighted))
        dense += left.T @ right
    move = placement(used, fractions.shape[1])
    return fractions[~is_full].T @ weighted[~is_full] + move @ csr_array(dense) @ move.T
