"""Products with the coded table Z, computed from its numbers and codes without building it."""

from collections.abc import Iterator

import numpy as np

from pcamixdata.core.arrays import LONG_RUN, Floats, blocks
from pcamixdata.core.coding import Coding, standardize_numbers
from pcamixdata.tables.columns import Table


class Numbers:
    """Blocks of a table's numbers, such that Z' = (block - offset) * factor.

    Standardizing after a product, instead of before it, saves a pass over the table. It costs as
    many digits as a mean is larger than its deviation, so it is done only where that is under two.
    """

    def __init__(self, table: Table, coding: Coding, may_defer: bool = True) -> None:
        self.table, self.coding = table, coding
        count = coding.n_numeric
        self.deferred = may_defer and coding.is_well_scaled and not table.has_missing
        self.offset = coding.centre[:count] if self.deferred else np.zeros(count)
        self.factor = coding.inverse_scale[:count] if self.deferred else np.ones(count)

    def blocks(self, rows: slice) -> Iterator[tuple[slice, Floats]]:
        cells_each = (rows.stop - rows.start) // (64 if self.deferred else 4)
        for variables in blocks(self.coding.n_numeric, cells_each):
            if self.deferred:
                yield variables, self.table.numbers[variables, rows]
            else:
                yield variables, standardize_numbers(self.table, self.coding, variables, rows)


def project(table: Table, coding: Coding, directions: Floats) -> Floats:
    """Return Z @ directions: the scores of the table's rows."""
    count, numbers = coding.n_numeric, Numbers(table, coding)
    by_number = directions[:count] * numbers.factor[:, None]
    by_level = directions[count:] / coding.scale[count:, None]
    constant = -numbers.offset @ by_number - coding.frequencies @ by_level
    scores = np.empty((len(table), directions.shape[1]))
    for rows in _look_up_levels(table, by_level, constant, scores):
        for variables, block in numbers.blocks(rows):
            scores[rows] += block.T @ by_number[variables]
    return scores


def squared_distances(table: Table, coding: Coding, weights: Floats) -> Floats:
    """Return each row's sum of w Z² over all columns, given each column's weight w."""
    count, frequencies = coding.n_numeric, coding.frequencies
    numbers = Numbers(table, coding, may_defer=False)
    # (G - f)² / f is f where G is 0, and that plus 1 / f - 2 where G is 1.
    by_level = weights[count:] * (1 / frequencies - 2)
    sums = np.empty((len(table), 1))
    for rows in _look_up_levels(table, by_level[:, None], weights[count:] @ frequencies, sums):
        for variables, block in numbers.blocks(rows):
            sums[rows, 0] += weights[variables] @ np.square(block, out=block)
    return sums[:, 0]


def _look_up_levels(
    table: Table, by_level: Floats, constant: Floats, out: Floats
) -> Iterator[slice]:
    """Fill `out` with the constant plus each row's levels' values; yield each finished block."""
    packs = table.packed.packs
    by_code = table.packed.by_code(by_level)
    if packs:
        by_code[packs[0].values] += constant
    for rows in blocks(len(table), LONG_RUN, least=LONG_RUN):
        terms = (by_code[pack.values].take(pack.codes[rows], axis=0) for pack in packs)
        out[rows] = next(terms, constant)
        for term in terms:
            out[rows] += term
        yield rows


def covariances(table: Table, coding: Coding, scores: Floats) -> Floats:
    """Return Z' @ scores / n, with the row weights in place of 1 / n."""
    packed, count, numbers = table.packed, coding.n_numeric, Numbers(table, coding)
    weighted = table.weighted(scores)
    by_number = np.zeros((count, scores.shape[1]))
    by_code = np.zeros((packed.n_codes, scores.shape[1]))
    for rows in blocks(len(table), LONG_RUN, least=max(LONG_RUN, 4 * packed.n_codes)):
        for variables, block in numbers.blocks(rows):
            by_number[variables] += block @ weighted[rows]
        packed.add_sums(rows, weighted[rows].T, by_code)
    totals = np.einsum("ij->j", weighted)
    by_number = (by_number - np.outer(numbers.offset, totals)) * numbers.factor[:, None]
    by_level = packed.by_level(by_code) - np.outer(coding.frequencies, totals)
    return np.concatenate([by_number, by_level / coding.scale[count:, None]])


def coded_columns(table: Table, coding: Coding, columns: slice) -> Floats:
    """Return some columns of Z, as the rows of a dense array."""
    count = coding.n_numeric
    block = np.empty((columns.stop - columns.start, len(table)))
    numbers = slice(min(columns.start, count), min(columns.stop, count))
    split = numbers.stop - numbers.start
    standardize_numbers(table, coding, numbers, slice(None), block[:split])
    levels = np.arange(columns.start + split, columns.stop)
    owners = np.searchsorted(coding.starts, levels, side="right") - 1
    codes = levels - coding.starts[owners] + 1
    for row, owner, code in zip(block[split:], owners.tolist(), codes.tolist(), strict=True):
        row[:] = table.factors[coding.variables[owner]].codes == code
    block[split:] -= coding.centre[levels, None]
    block[split:] /= coding.scale[levels, None]
    return block
