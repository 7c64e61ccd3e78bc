"""What an imputation learned, and the filling of any rows with it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pcamixdata.core.arrays import Floats, Integers, Sparse, blocks
from pcamixdata.core.coding import Coding, RowTally
from pcamixdata.core.imputation import Imputation, VanishedLevel
from pcamixdata.core.incomplete import Estimate, Incomplete
from pcamixdata.core.table import Factor, Table

# A bootstrap sample's axes need only be found to well within their sampling error.
SAMPLE_CHANGE, SAMPLE_ROUNDS = 1e-6, 50


@dataclass(frozen=True, eq=False)
class AxesImputer:
    """Fills a row's missing cells with those of centre + scale * (L u).

    The arrays have a row for each numeric variable, and then for each level.
    """

    numeric: list[str]
    levels: dict[str, list[str]]
    centre: Floats
    scale: Floats
    loadings: Floats  # L, with a column for each axis
    ridge: float = 1.0  # what it was learned with; filling does not need it

    @classmethod
    def of(cls, coding: Coding, estimate: Estimate, ridge: float) -> "AxesImputer":
        """Take an estimate of the coded table back to the variables' own units."""
        centre = coding.centre + coding.scale * estimate.centre
        scale = coding.scale * estimate.scale
        return cls(coding.numeric, coding.levels, centre, scale, estimate.loadings, ridge)

    @cached_property
    def coding(self) -> Coding:
        names, unknown = [*self.numeric, *self.levels], np.full(len(self.centre), np.nan)
        no_rows = RowTally.of(0, None, "sampling")
        return Coding(
            names, self.numeric, self.levels, self.centre, self.scale, unknown, {}, no_rows
        )

    def fill(self, table: Table) -> Table:
        """Return the table with complete `numbers`, `fractions` and `before_imputation`."""
        table = _without_weightless_levels(table)
        X = Incomplete(self._own_variables(table), self.coding)
        width, count = len(self.centre), len(self.numeric)
        with np.errstate(over="ignore", invalid="ignore"):
            terms = X.terms(Estimate(np.zeros(width), np.ones(width), self.loadings))
        # An infinite number must not spread, so that the checks that follow can name its column.
        terms[~np.isfinite(terms)] = 0
        B = Estimate(self.centre, self.scale, self.loadings).B
        numbers = _filled_numbers(table, _places(table.numeric, self.numeric), B[:count], terms)
        columns = [self._columns_of(name, factor) for name, factor in table.factors.items()]
        fractions = _fractions(table, columns, B, terms)
        if numbers is table.numbers and fractions is None:
            return table
        return replace(
            table,
            numbers=numbers,
            has_missing=bool(np.isnan(numbers.max(initial=0))),
            fractions=fractions,
            before_imputation=table,
        )

    def fill_afresh(self, table: Table) -> Table:
        """Impute another sample from its own axes, with the same settings."""
        imputation = Imputation.of(table, self.ridge)
        rounds = imputation.rounds(min(self.loadings.shape[1], imputation.most_axes))
        last = next(rounds)
        with suppress(VanishedLevel):  # a rare level, in one sample, must not stop the others
            for last in islice(rounds, SAMPLE_ROUNDS):
                if last.change <= SAMPLE_CHANGE:
                    break
        return AxesImputer.of(imputation.coding, last.estimate, self.ridge).fill(table)

    def _own_variables(self, table: Table) -> Table:
        """Put the table in the imputer's columns. Unknown levels and absent columns are missing."""
        numbers = table.numbers
        if table.numeric != self.numeric:
            rows = _places(self.numeric, table.numeric)
            numbers = np.vstack([numbers, np.full(len(table), np.nan)])[rows]
        factors, changes = {}, {}
        for name, levels in self.levels.items():
            factors[name] = table.factors.get(name) or Factor(
                np.zeros(len(table), np.uint8), levels, {}, declared=True
            )
            if factors[name].levels != levels:
                changes[name] = levels, (_places(factors[name].levels, levels) + 1).tolist()
        has_missing = table.has_missing or numbers is not table.numbers
        own = Table(self.coding.names, self.numeric, numbers, factors, has_missing)
        return own.relevelled(changes) if changes else own

    def _columns_of(self, name: str, factor: Factor) -> Integers:
        """Return the imputer's column for each of a variable's levels, or -1."""
        if name not in self.levels:
            return np.full(len(factor.levels), -1)
        start = self.coding.starts[self.coding.positions([name])[0]]
        if factor.levels == self.levels[name]:
            return start + np.arange(len(factor.levels))
        places = _places(factor.levels, self.levels[name])
        return np.where(places < 0, -1, start + places)


def likeliest_levels(table: Table) -> Iterator[tuple[str, Integers]]:
    """Yield each incomplete variable's codes, filled with the level that has the largest fraction.

    In a row of `fractions`, each missing cell must have a run of values, one for each level.
    """
    if table.fractions is None:
        return
    starts = table.fractions.indptr[:-1].copy()
    for name, factor in table.factors.items():
        if len(rows := np.flatnonzero(factor.codes == 0)):
            runs = sliding_window_view(table.fractions.data, len(factor.levels))
            codes = factor.codes.copy()
            codes[rows] = runs[starts[rows]].argmax(axis=1) + 1
            starts[rows] += len(factor.levels)
            yield name, codes


def _places(items: list[str], known: list[str]) -> Integers:
    """Return each item's place among the known ones, or -1."""
    place = dict(zip(known, range(len(known)), strict=True))
    return np.array([place.get(item, -1) for item in items], int)


def _without_weightless_levels(table: Table) -> Table:
    """Take as missing a level that only rows of weight 0 have, as a fit will not know it."""
    if table.weights is None or table.weights.all():
        return table
    changes = {}
    for name, factor in table.factors.items():
        totals = np.bincount(factor.codes, table.weights, len(factor.levels) + 1)
        if not totals[1:].all():
            changes[name] = factor.levels, (np.arange(len(totals)) * (totals > 0))[1:].tolist()
    return table.relevelled(changes)


def _filled_numbers(table: Table, columns: Integers, B: Floats, terms: Floats) -> Floats:
    """Return a filled copy of the numbers, or the numbers themselves if none is missing."""
    if not table.has_missing:
        return table.numbers
    numbers, B = table.numbers.astype(float), np.vstack([B, np.full(len(terms), np.nan)])[columns]
    for run in blocks(len(numbers), len(table)):
        np.copyto(numbers[run], B[run] @ terms, where=np.isnan(numbers[run]))
    return numbers


def _fractions(table: Table, columns: list[Integers], B: Floats, terms: Floats) -> Sparse | None:
    """Return the indicators of the missing cells, given the row of B for each level, or -1."""
    from scipy.sparse import csr_array

    if not columns:
        return None
    widths = np.array([np.count_nonzero(own >= 0) for own in columns])
    missing = np.array([factor.codes == 0 for factor in table.factors.values()])
    counts = np.einsum("j,jr->r", widths, missing)
    if not counts.any():
        return None
    starts, all_columns = np.append(0, counts.cumsum()), np.concatenate(columns)
    levels = np.flatnonzero(all_columns >= 0)
    B, firsts = B[all_columns[levels]], widths.cumsum() - widths
    index_type = np.int32 if starts[-1] < 2**31 else np.int64
    values, indices = np.empty(starts[-1]), np.empty(starts[-1], index_type)
    for rows in blocks(len(table), starts[-1] // len(table)):
        owners = np.nonzero(missing[:, rows].T)[1]
        sizes, cells = widths[owners], slice(starts[rows.start], starts[rows.stop])
        at = np.arange(sizes.sum()) + np.repeat(firsts[owners] - (sizes.cumsum() - sizes), sizes)
        own_terms = np.repeat(terms[:, rows].T, counts[rows], axis=0)
        values[cells], indices[cells] = np.einsum("ca,ca->c", B.take(at, 0), own_terms), levels[at]
    return csr_array((values, indices, starts.astype(index_type)), (len(table), len(all_columns)))
