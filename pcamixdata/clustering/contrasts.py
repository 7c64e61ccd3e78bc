"""Each group of rows against all the others. docs/typologies.md has the formulas.

Arrays here have a row for each group, and a column for each number or level.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcamixdata.clustering.hypergeometric import exact_deviates
from pcamixdata.core.arrays import NO_VARIANCE, Floats, Integers, Sparse, blocks, reciprocal
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.table import MISSING_LEVEL, Factor, Table
from pcamixdata.errors import InputError
from pcamixdata.preparation.power import in_own_units
from pcamixdata.tables.prepared import Preparation

MOST_LINES = 5_000_000  # groups times numbers and levels; each takes some 500 bytes on the way
ROUNDING = 1e-11  # a mean within this many standard deviations of 0 is that of a group of zeros


class Totals(NamedTuple):
    """Sums over the rows of each group, with the weights w and with w², along the first axis."""

    present: Floats  # of 1, where the variable has a value
    values: Floats
    squares: Floats


@dataclass(frozen=True)
class Groups:
    """The observed values of a table, with each row's group from 0 to k - 1."""

    table: Table
    labels: Integers
    k: int
    preparation: Preparation = field(default_factory=Preparation)  # that the table went through

    @cached_property
    def _powers(self) -> list[Floats | None]:
        """The weights and, if they are sampling weights, their squares."""
        weights = self.table.weights
        if weights is None or self.table.weight_type == "counts":
            return [weights]
        return [weights / weights.max(), np.square(weights / weights.max())]

    @cached_property
    def _weights(self) -> Floats:
        """Each group's total, for each power of the weights."""
        return self._count(0, 1)

    def _count(self, codes: Integers | int, width: int) -> Floats:
        """Return the weight of each code in each group, for each power of the weights."""
        cells = self.labels * width
        cells += codes
        counts = [np.bincount(cells, weights, self.k * width) for weights in self._powers]
        return np.array(counts, float).reshape(-1, self.k, width)

    def _count_levels(self, factor: Factor) -> tuple[list[str], Floats]:
        """Count a variable's levels, with `(missing)` last, even if `prepare` made it a level."""
        counts = self._count(factor.codes, len(factor.levels) + 1)
        is_answer = np.array([False, *(level != MISSING_LEVEL for level in factor.levels)])
        missing = counts[..., ~is_answer].sum(axis=2, keepdims=True)
        answers = [level for level in factor.levels if level != MISSING_LEVEL]
        return [*answers, MISSING_LEVEL], np.concatenate([counts[..., is_answer], missing], axis=2)

    @cached_property
    def _numbers(self) -> CodedMatrix:
        table = self.table.select(self.table.numeric)
        return CodedMatrix(table, learn_coding(table))

    @cached_property
    def _number_totals(self) -> tuple[Totals, Floats]:
        """The totals of the standardized numbers, and the weight of their missing cells."""
        table = self.table
        values, squares, missing = np.zeros((3, len(self._powers), self.k, len(table.numeric)))
        present = np.zeros_like(values) if table.has_missing else self._weights + missing
        for rows in blocks(len(table), len(table.numeric), least=max(self.k, 256)):
            block = self._numbers.standardized(slice(len(table.numeric)), rows).T.copy()
            sums = [(values, block), (squares, np.square(block))]
            if table.has_missing:
                is_missing = np.isnan(table.numbers[:, rows].T, order="C")
                sums += [(missing, is_missing), (present, ~is_missing)]
            for power, weights in enumerate(self._powers):
                members = self._members(rows, weights)
                for total, terms in sums:
                    total[power] += members @ terms
        return Totals(present, values, squares), missing

    def _members(self, rows: slice, weights: Floats | None) -> Sparse:
        from scipy.sparse import csc_array

        count = rows.stop - rows.start
        own = np.ones(count) if weights is None else weights[rows]
        return csc_array((own, self.labels[rows], np.arange(count + 1)), (self.k, count))

    def _decoded(self, standardized: Floats) -> Floats:
        coding = self._numbers.coding
        means = coding.centre + coding.scale * standardized
        means = np.where(np.abs(means) < ROUNDING * coding.scale, 0, means)
        return in_own_units(means, self.table.numeric, self.preparation)

    def typical_values(self) -> pd.DataFrame:
        """Return the most frequent levels, and the means of numbers that most of a group has."""
        totals, missing = self._number_totals
        means = self._decoded(totals.values[0] * reciprocal(totals.present[0]))
        means[missing[0] > totals.present[0]] = np.nan
        modes = {}
        for name, factor in self.table.factors.items():
            levels, counts = self._count_levels(factor)
            modes[name] = [levels[at] for at in counts[0].argmax(axis=1)]
        parts = [pd.DataFrame(means, columns=self.table.numeric), pd.DataFrame(modes)]
        return pd.concat(parts, axis=1)[self.table.names]

    def contrasts(self, missing_apart: bool) -> pd.DataFrame:
        """Return every line of `catdes`, unsorted. `missing_apart` tests levels among answers."""
        from scipy.special import ndtr

        width = len(self.table.names) + sum(len(own.levels) for own in self.table.factors.values())
        if self.k * width > MOST_LINES:
            raise InputError(
                f"{self.k:,} groups and {width:,} variables and levels make more than "
                f"{MOST_LINES:,} comparisons. Use fewer groups, or fewer variables at a time."
            )
        lines = pd.concat([self._of_numbers(), self._of_levels(missing_apart)], ignore_index=True)
        lines.insert(4, "p_value", 2 * ndtr(-np.abs(lines["v_test"].to_numpy())))
        return lines

    def _of_numbers(self) -> pd.DataFrame:
        totals, names = self._number_totals[0], self.table.numeric
        own = _compare(totals)
        n = own.sizes.sum(axis=0)
        precision = (n - 1).clip(0) * own.sizes.prod(axis=0) * reciprocal(n**2 * own.variance)
        v_tests = (own.means[0] - own.means[1]) * np.sqrt(precision)
        columns = v_tests, self._decoded(own.means[0]), self._decoded(own.overall), np.nan
        return _lines(names, [None] * len(names), own.is_testable, *columns)

    def _of_levels(self, missing_apart: bool) -> pd.DataFrame:
        # A number has one level, `(missing)`.
        names, parts = [*self.table.numeric], [self._number_totals[1]]
        levels, bases = [MISSING_LEVEL] * len(names), [self._weights.repeat(len(names), axis=2)]
        for name, factor in self.table.factors.items():
            own_levels, counts = self._count_levels(factor)
            base = self._weights.repeat(len(own_levels), axis=2)
            if missing_apart:
                base[..., :-1] = counts[..., :-1].sum(axis=2, keepdims=True)
            names += [name] * len(own_levels)
            levels += own_levels
            parts.append(counts)
            bases.append(base)
        counts = np.concatenate(parts, axis=2)
        own = _compare(Totals(np.concatenate(bases, axis=2), counts, counts))
        (a, c), (b, d) = (own.sizes * share.clip(0, 1) for share in (own.means, 1 - own.means))
        v_tests = np.zeros(own.is_testable.shape)
        v_tests[own.is_testable] = exact_deviates(*(cell[own.is_testable] for cell in (a, b, c, d)))
        of_level = counts[0] * reciprocal(counts[0].sum(axis=0))
        percentages = (100 * share for share in (own.means[0], own.overall, of_level))
        return _lines(names, levels, own.is_testable, v_tests, *percentages)


class Comparison(NamedTuple):
    """The first axis of `sizes` and `means` has the group, and then all the other rows."""

    sizes: Floats  # the numbers of rows that a test may count on
    means: Floats
    overall: Floats
    variance: Floats  # of both sides together
    is_testable: NDArray[np.bool_]


def _compare(totals: Totals) -> Comparison:
    """Without sampling weights, the sizes are plain counts and the variance is the overall one."""
    # These have the axes (power of the weights, side, group, column).
    weights, sums, squares = (
        np.stack([own, own.sum(axis=1, keepdims=True) - own], axis=1) for own in totals
    )
    means, mean_squares = sums * reciprocal(weights), squares * reciprocal(weights)
    is_sampled = len(weights) > 1
    sizes = weights[0] ** 2 * reciprocal(weights[1]) if is_sampled else weights[0]
    shares = sizes * reciprocal(sizes.sum(axis=0))
    pooled = (shares * means[0]).sum(axis=0)
    variances = (shares * (mean_squares - 2 * pooled * means + pooled**2)).sum(axis=1)
    if is_sampled:
        # Kish's number of rows is too many if the heavy rows hold the far values, and vice versa.
        sizes = sizes * variances[0] * reciprocal(variances[1])
    overall = sums[0].sum(axis=0) * reciprocal(weights[0].sum(axis=0))
    is_testable = (sizes > 0).all(axis=0) & (variances[0] > NO_VARIANCE)
    return Comparison(sizes, means[0], overall, variances[0], is_testable)


def _lines(
    names: list[str],
    levels: list[str] | list[None],
    is_kept: NDArray[np.bool_],
    *columns: Floats | float,
) -> pd.DataFrame:
    groups, at = np.nonzero(is_kept)
    labels = {
        "group": groups,
        "variable": pd.array(names, str).take(at),
        "level": pd.Series(np.array(levels, object)[at], dtype=object),
    }
    figures = (np.broadcast_to(column, is_kept.shape)[is_kept] for column in columns)
    headings = ["v_test", "in_group", "overall", "of_level"]
    return pd.DataFrame(labels | dict(zip(headings, figures, strict=True)))
