"""Cross-products of the coded columns. Those of two sets of rows merge into those of both."""

from dataclasses import dataclass, replace

import numpy as np

from pcamixdata.core.arrays import LONG_RUN, Floats, blocks, reciprocal
from pcamixdata.core.coding import Coding, RowTally, standardize_numbers
from pcamixdata.core.eigen import SMALL_MATRIX
from pcamixdata.tables.checks import check_size
from pcamixdata.tables.columns import Table


@dataclass(frozen=True)
class Moments:
    """The weighted means of the products of [1 | presence | standardized numbers | indicators].

    A gap is 0 among the numbers. Its final value, the overall mean, is not known until all rows
    are merged, so each variable in `gapped` also has a 0/1 column that says where it is present.
    """

    coding: Coding
    gapped: list[str]
    products: Floats

    @property
    def body(self) -> slice:
        """The rows of `products` that are the coding's columns."""
        return slice(1 + len(self.gapped), None)


class Gram:
    """A running sum of products B B'.

    numpy and scipy each have their own BLAS, whose threads spin for a while after a call and slow
    the other's by half. So a matrix is multiplied by the one that will decompose it.
    """

    def __init__(self, size: int) -> None:
        self.total = np.zeros((size, size))

    def add(self, block: Floats) -> None:
        if len(block) <= SMALL_MATRIX:
            self.total += block @ block.T
        else:
            from scipy.linalg.blas import dsyrk

            dsyrk(1.0, block.T, 1.0, self.total.T, trans=1, overwrite_c=1)

    def write(self, out: Floats) -> None:
        out[:] = self.total
        if len(out) > SMALL_MATRIX:  # only the lower triangle was filled
            for row in range(len(out)):
                out[row, row:] = self.total[row:, row]


def measure(table: Table, coding: Coding, mergeable: bool = False) -> Moments:
    """Take the moments of a table in one pass over cache-sized blocks of rows."""
    gapped = [name for name in coding.missing if mergeable and name not in coding.levels]
    gapped_rows = coding.positions(gapped) if gapped else []
    first_number = 1 + len(gapped)
    dense = first_number + coding.n_numeric
    packed, shares = table.packed, table.shares
    products = np.zeros((first_number + coding.n_columns,) * 2)
    by_code, gram = np.zeros((packed.n_codes, dense)), Gram(dense)
    # A block is long enough to repay the cost of adding its sums to the totals.
    length = max(LONG_RUN if dense < 500 else 2600, 4 * packed.n_codes)
    for rows in blocks(len(table), dense, least=length):
        block = np.empty((dense, rows.stop - rows.start))
        block[0] = 1
        if gapped:
            block[1:first_number] = ~np.isnan(table.numbers[gapped_rows, rows])
        standardize_numbers(table, coding, slice(0, coding.n_numeric), rows, block[first_number:])
        if shares is not None:
            roots = np.sqrt(shares[rows])
            block *= roots
        gram.add(block)
        if shares is not None:
            block *= roots
        packed.add_sums(rows, block, by_code)
    gram.write(products[:dense, :dense])
    totals = by_code[:, 0] if shares is None else packed.code_totals(table.weights)
    packed.count_pairs(totals, table.weights, out=products[dense:, dense:])
    if table.weights is not None:
        whole = table.weights.sum() or 1.0
        products[dense:, dense:] /= whole
        by_code[:, 0] = totals / whole
    products[dense:, :dense] = packed.by_level(by_code)
    products[:dense, dense:] = products[dense:, :dense].T
    if shares is None:
        products /= len(table)
    return Moments(coding, gapped, products)


def to_correlations(moments: Moments) -> tuple[Coding, Floats]:
    """Return the exact coding and Z'Z / n. The moments' matrix is overwritten, to save memory."""
    coding, count = moments.coding, moments.coding.n_numeric
    means, matrix = moments.products[0, moments.body], moments.products[moments.body, moments.body]
    spread = np.sqrt(np.maximum(matrix.diagonal()[:count] - means[:count] ** 2, 0))
    roots = coding.scale[count:]
    inverse = reciprocal(np.concatenate([spread, roots]))
    for rows in blocks(len(matrix), len(matrix)):
        block = matrix[rows]
        block -= means[rows, None] * means
        block *= inverse[rows, None] * inverse
    return replace(coding, scale=np.concatenate([coding.scale[:count] * spread, roots])), matrix


def merge(first: Moments, second: Moments) -> Moments:
    """Combine the moments of two sets of rows. A variable may be all missing in one of them."""
    coding = _pooled_coding(first, second)
    gapped = [name for name in coding.missing if name not in coding.levels]
    products = _restated(first, coding, gapped)
    products += _restated(second, coding, gapped)
    frequencies = products[0, 1 + len(gapped) + coding.n_numeric :]
    centre = np.concatenate([coding.centre, frequencies])
    scale = np.concatenate([coding.scale, np.sqrt(frequencies)])
    return Moments(replace(coding, centre=centre, scale=scale), gapped, products)


def _pooled_coding(first: Moments, second: Moments) -> Coding:
    """Return the coding of both sets of rows, with a centre and a rough scale for numbers only."""
    a, b = first.coding, second.coding
    categorical = {name for part in (a, b) for name, found in part.levels.items() if found}
    numeric = [name for name in a.names if name not in categorical]
    levels = {
        name: sorted({*a.levels.get(name, []), *b.levels.get(name, [])})
        for name in a.names
        if name in categorical
    }
    check_size(len(numeric), levels, np.inf)
    tally = a.tally + b.tally
    weight_a, centre_a, scale_a, excess_a = _numeric_margins(first, numeric, tally)
    weight_b, centre_b, scale_b, excess_b = _numeric_margins(second, numeric, tally)
    start = np.where(weight_a > 0, centre_a, centre_b)
    distance = np.where(weight_b > 0, centre_b - start, 0)
    excess = excess_a + excess_b + weight_b * distance
    centre = start + excess * reciprocal(weight_a + weight_b)
    scale = np.max([scale_a, scale_b, np.abs(distance)], axis=0)
    counts = {name: a.missing.get(name, 0) + b.missing.get(name, 0) for name in [*numeric, *levels]}
    gaps = {name: count for name, count in counts.items() if count}
    return Coding(a.names, numeric, levels, centre, scale, gaps, tally)


def _share(moments: Moments, whole: RowTally) -> float:
    return moments.coding.tally.weight / (whole.weight or 1.0)


def _numeric_margins(
    moments: Moments, names: list[str], whole: RowTally
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return each variable's share of the whole, centre, scale, and excess over that centre."""
    coding = moments.coding
    presence, values = _locate_numbers(moments, names)
    totals = np.append(moments.products[0], 0) * _share(moments, whole)
    padding = np.zeros(moments.body.start)
    centre = np.concatenate([padding, coding.centre, [0]])[values]
    scale = np.concatenate([padding, coding.scale, [0]])[values]
    return totals[presence], centre, scale, totals[values] * scale


def _locate_numbers(moments: Moments, names: list[str]) -> tuple[list[int], list[int]]:
    """Find each variable's presence and value columns; -1 stands for a column of zeros."""
    values = {name: at for at, name in enumerate(moments.coding.numeric, moments.body.start)}
    presence = dict.fromkeys(values, 0) | {name: at for at, name in enumerate(moments.gapped, 1)}
    return [presence.get(name, -1) for name in names], [values.get(name, -1) for name in names]


def _restated(moments: Moments, pooled: Coding, gapped: list[str]) -> Floats:
    """Express one part's products in the pooled columns, weighted by its share of the rows."""
    own = moments.coding
    own_levels = [(name, level) for name, levels in own.levels.items() for level in levels]
    place = {key: at for at, key in enumerate(own_levels, moments.body.start + own.n_numeric)}
    presence, values = _locate_numbers(moments, pooled.numeric)
    sources = [0, *_locate_numbers(moments, gapped)[0], *values]
    numbers = slice(1 + len(gapped), len(sources))
    sources += [
        place.get((name, level), -1) for name, levels in pooled.levels.items() for level in levels
    ]
    _, centre, scale, _ = _numeric_margins(moments, pooled.numeric, pooled.tally)
    # On its present rows, a number's new value is stretch * old value + shift.
    inverse = reciprocal(pooled.scale)[:, None]
    stretch = scale[:, None] * inverse
    shift = np.where(np.array(values)[:, None] < 0, 0, (centre - pooled.centre)[:, None]) * inverse
    products = np.pad(moments.products, (0, 1))
    for _ in ("rows", "columns"):
        restated = products[sources]
        restated[numbers] = stretch * restated[numbers] + shift * products[presence]
        products = restated.T
    products *= _share(moments, pooled.tally)
    return products
