"""Products with the coded table Z, computed from its numbers and codes without building it."""

import numpy as np

from pcamixdata.core.arrays import Floats, blocks
from pcamixdata.core.coding import Coding, standardize_numbers
from pcamixdata.core.columns import Table


def project(table: Table, coding: Coding, directions: Floats) -> Floats:
    """Return Z @ directions: the scores of the table's rows."""
    count = coding.n_numeric
    by_level = directions[count:] / coding.scale[count:, None]
    constant = -coding.frequencies @ by_level
    return _row_sums(table, coding, directions[:count], by_level, constant, squared=False)


def squared_distances(table: Table, coding: Coding, weights: Floats) -> Floats:
    """Return each row's sum of w Z² over all columns, given each column's weight w."""
    count, frequencies = coding.n_numeric, coding.frequencies
    # (G - f)² / f is f where G is 0, and that plus 1 / f - 2 where G is 1.
    by_level = weights[count:] * (1 / frequencies - 2)
    constant = weights[count:] @ frequencies
    sums = _row_sums(
        table, coding, weights[:count, None], by_level[:, None], constant, squared=True
    )
    return sums[:, 0]


def _row_sums(
    table: Table,
    coding: Coding,
    by_number: Floats,
    by_level: Floats,
    constant: Floats,
    squared: bool,
) -> Floats:
    """Add up, for each row, a product with its numbers and a look-up of its levels."""
    packed, count = table.packed, coding.n_numeric
    by_code = packed.by_code(by_level)
    if packed.packs:
        by_code[packed.packs[0].values] += constant
    sums = np.zeros((len(table), by_number.shape[1]))
    for rows in blocks(len(table), count // 2 + 1, least=1024):
        target = sums[rows]
        for pack in packed.packs:
            target += by_code[pack.values].take(pack.codes[rows], axis=0)
        for variables in blocks(count, len(target) // 4):
            block = standardize_numbers(table, coding, variables, rows)
            target += (block * block if squared else block).T @ by_number[variables]
    return sums


def covariances(table: Table, coding: Coding, scores: Floats) -> Floats:
    """Return Z' @ scores / n, with the row weights in place of 1 / n."""
    packed, count = table.packed, coding.n_numeric
    weighted = table.weighted(scores)
    by_number = np.zeros((count, scores.shape[1]))
    by_code = np.zeros((packed.n_codes, scores.shape[1]))
    for rows in blocks(len(table), count // 2 + 1, least=max(1024, 4 * packed.n_codes)):
        for variables in blocks(count, (rows.stop - rows.start) // 4):
            block = standardize_numbers(table, coding, variables, rows)
            by_number[variables] += block @ weighted[rows]
        if packed.packs:
            by_code += packed.indicators(rows, transposed=True) @ weighted[rows]
    by_level = packed.by_level(by_code) - np.outer(coding.frequencies, np.einsum("ij->j", weighted))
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
    for row, (column, owner) in enumerate(zip(levels, owners, strict=True), split):
        block[row] = (
            table.factors[coding.variables[owner]].codes == column - coding.starts[owner] + 1
        )
    block[split:] -= coding.centre[levels, None]
    block[split:] /= coding.scale[levels, None]
    return block
