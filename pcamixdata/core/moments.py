"""Cross-products of the coded columns. Those of two sets of rows merge into those of both."""

from dataclasses import dataclass, replace

import numpy as np

from pcamixdata.core.arrays import Floats, Sparse, placement, reciprocal
from pcamixdata.core.coding import Coding, RowTally
from pcamixdata.core.packing import MOST_DENSE_LEVELS


@dataclass(frozen=True)
class Moments:
    """Weighted means of products, among the dense columns X and the indicators G.

    X is a column of ones, then a 0/1 column that says where each variable of `incomplete` is
    present, then the standardized numbers, with 0 for a missing one. The columns of presence let a
    missing number move to the overall mean, which is not known until all rows are merged.
    """

    coding: Coding
    incomplete: list[str]
    dense: Floats  # X'D X
    sums: Floats  # G'D X
    pairs: Floats | Sparse  # H, such that G'D G = H + H'

    @property
    def numbers(self) -> slice:
        """The columns of X that are numbers."""
        return slice(1 + len(self.incomplete), None)


def merge(first: Moments, second: Moments) -> Moments:
    """Combine the moments of two sets of rows. A variable may be all missing in one of them."""
    coding = _pooled_coding(first, second)
    incomplete = [name for name in coding.missing if name not in coding.levels]
    a, b = (_restated(part, coding, incomplete) for part in (first, second))
    sums, pairs = a.sums + b.sums, a.pairs + b.pairs
    frequencies = sums[:, 0]
    level_variances = 2 * pairs.diagonal() * reciprocal(frequencies) - frequencies
    coding = replace(
        coding,
        centre=np.concatenate([coding.centre, frequencies]),
        scale=np.concatenate([coding.scale, np.sqrt(frequencies)]),
        variances=np.concatenate([coding.variances, level_variances]),
    )
    return Moments(coding, incomplete, a.dense + b.dense, sums, pairs)


def _pooled_coding(first: Moments, second: Moments) -> Coding:
    """Return the coding of both sets of rows, with a centre and a rough scale for numbers only."""
    a, b = first.coding, second.coding
    categorical = {name for part in (a, b) for name, found in part.levels.items() if found}
    numeric = [name for name in a.names if name not in categorical]
    levels = {
        # Both lists are sorted, which makes sorting them together quick.
        name: list(dict.fromkeys(sorted(a.levels.get(name, []) + b.levels.get(name, []))))
        for name in a.names
        if name in categorical
    }
    tally = a.tally + b.tally
    weight_a, centre_a, scale_a, excess_a = _numeric_margins(first, numeric, tally)
    weight_b, centre_b, scale_b, excess_b = _numeric_margins(second, numeric, tally)
    start = np.where(weight_a > 0, centre_a, centre_b)
    distance = np.where(weight_b > 0, centre_b - start, 0)
    excess = excess_a + excess_b + weight_b * distance
    centre = start + excess * reciprocal(weight_a + weight_b)
    scale = np.max([scale_a, scale_b, np.abs(distance)], axis=0)
    counts = {name: a.missing.get(name, 0) + b.missing.get(name, 0) for name in [*numeric, *levels]}
    missing = {name: count for name, count in counts.items() if count}
    return Coding(a.names, numeric, levels, centre, scale, np.ones(len(numeric)), missing, tally)


def _share(moments: Moments, whole: RowTally) -> float:
    return moments.coding.tally.weight / (whole.weight or 1.0)


def _numeric_margins(
    moments: Moments, names: list[str], whole: RowTally
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return each variable's share of the whole, centre, scale, and excess over that centre."""
    coding = moments.coding
    presence, values = _locate_numbers(moments, names)
    totals = np.append(moments.dense[0], 0) * _share(moments, whole)
    padding = np.zeros(moments.numbers.start)
    centre = np.concatenate([padding, coding.centre, [0]])[values]
    scale = np.concatenate([padding, coding.scale, [0]])[values]
    return totals[presence], centre, scale, totals[values] * scale


def _locate_numbers(moments: Moments, names: list[str]) -> tuple[list[int], list[int]]:
    """Find each variable's columns of presence and of values; -1 stands for a column of zeros."""
    values = {name: at for at, name in enumerate(moments.coding.numeric, moments.numbers.start)}
    presence = dict.fromkeys(values, 0) | {n: at for at, n in enumerate(moments.incomplete, 1)}
    return [presence.get(name, -1) for name in names], [values.get(name, -1) for name in names]


def _restated(moments: Moments, pooled: Coding, incomplete: list[str]) -> Moments:
    """Express one part's moments in the pooled columns, weighted by its share of the rows."""
    presence, values = _locate_numbers(moments, pooled.numeric)
    sources = [0, *_locate_numbers(moments, incomplete)[0], *values]
    numbers = slice(1 + len(incomplete), None)
    _, centre, scale, _ = _numeric_margins(moments, pooled.numeric, pooled.tally)
    # Where a number is present, its new value is stretch * old value + shift.
    stretch = scale * reciprocal(pooled.scale)
    shift = np.where(np.array(values) < 0, 0, centre - pooled.centre) * reciprocal(pooled.scale)

    def restate_columns(products: Floats) -> Floats:
        padded = np.pad(products, [(0, 0), (0, 1)])
        restated = padded[:, sources]
        restated[:, numbers] = stretch * restated[:, numbers] + shift * padded[:, presence]
        return restated

    move, share = _level_placement(moments.coding, pooled), _share(moments, pooled.tally)
    pairs = moments.pairs
    if move.shape[0] > MOST_DENSE_LEVELS:
        pairs = type(move)(pairs)
    return Moments(
        pooled,
        incomplete,
        share * restate_columns(restate_columns(moments.dense).T),
        share * move @ restate_columns(moments.sums),
        share * move @ pairs @ move.T,
    )


def _level_placement(own: Coding, pooled: Coding) -> Sparse:
    """Return the matrix that moves a row for each of `own`'s levels to its pooled place."""
    targets, start = {}, 0
    for name, levels in pooled.levels.items():
        place = dict(zip(levels, range(start, start := start + len(levels)), strict=True))
        targets[name] = [place[level] for level in own.levels.get(name, [])]
    return placement(
        np.array([at for name in own.levels for at in targets.get(name, [])], int), start
    )
