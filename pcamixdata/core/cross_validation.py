"""How well imputation recovers cells that were hidden from it. See docs/missing.md."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.imputation import Imputation, VanishedLevel
from pcamixdata.core.incomplete import Estimate
from pcamixdata.core.table import Table

# A squared change this small moves the error by far less than hiding other cells would.
SETTLED = 1e-4
MOST_ROUNDS = 100  # an imputation that needs more has too many axes, and its error shows that
MOST_COPIES = 100  # of one row: about five of them lose a given cell, and the others keep it
MOST_SPLIT_ROWS = 50_000  # among this many, hiding a cell of one row changes little


def split_counts(table: Table) -> Table:
    """Repeat a row that stands for many, or its cells would be hidden from all of them at once."""
    if table.weights is None or table.weight_type != "counts":
        return table
    most = np.clip(MOST_SPLIT_ROWS // len(table), 1, MOST_COPIES)
    copies = np.ceil(table.weights).clip(1, most).astype(int)
    return table.reweighted(table.weights / copies).take(np.repeat(np.arange(len(table)), copies))


class HiddenCells:
    """A random share of the present cells of a table."""

    def __init__(self, whole: Imputation, share: float, rng: np.random.Generator) -> None:
        X = whole.X
        is_hidden = np.zeros_like(X.missing)
        count = int(np.ceil(share * is_hidden.size))
        is_hidden.flat[rng.choice(is_hidden.size, count, replace=False)] = True
        is_hidden &= ~X.missing
        # A variable with no cell left would have no mean.
        is_hidden[(X.missing | is_hidden | (X.shares == 0)).all(axis=1)] = False
        self.whole, self.rest = whole, Imputation.of(_hide(X.table, is_hidden), whole.ridge)
        self.variables, self.rows = np.nonzero(is_hidden)
        self.shares = X.shares[self.rows]
        self.columns, self.values = self._truth()

    def _truth(self) -> tuple[Integers, Floats]:
        """Return each cell's column and its value z there: for a level, 1 / √f, not centred."""
        table, coding = self.whole.X.table, self.whole.coding
        count = np.count_nonzero(self.variables < coding.n_numeric)
        columns, values = coding.starts[self.variables], np.ones(len(self.rows))
        values[:count] = table.numbers[self.variables[:count], self.rows[:count]]
        values[:count] -= coding.centre[columns[:count]]
        if table.factors:
            codes = np.array([factor.codes for factor in table.factors.values()])
            cells = self.variables[count:] - coding.n_numeric, self.rows[count:]
            columns[count:] += codes[cells] - 1
        return columns, values * coding.inverse_scale[columns]

    @property
    def variance(self) -> float:
        """The error to expect of the means: 1 for a number, its levels less 1 for a category."""
        return float(self.shares @ np.maximum(self.whole.coding.widths - 1, 1)[self.variables])

    def errors(self, axes: range) -> Iterator[float]:
        """Yield the squared error for each number of axes, each starting from the one before."""
        start = None
        for k in axes:
            with suppress(VanishedLevel):  # the last estimate is judged, wherever it was heading
                for last in islice(self.rest.rounds(k, start), MOST_ROUNDS):
                    if last.change <= SETTLED:
                        break
            start = last.analysis
            yield self._error(last.estimate)

    def _error(self, estimate: Estimate) -> float:
        """Expand |z - B t|², so that a cell costs the same however many levels it has."""
        whole, rest = self.whole.coding, self.rest.coding
        B = estimate.B * (rest.scale * whole.inverse_scale)[:, None]
        B[:, 0] += (rest.centre - whole.centre) * whole.inverse_scale
        t, z = self.rest.X.terms(estimate)[:, self.rows], self.values
        BB = whole.per_variable(B[:, :, None] * B[:, None, :])
        errors = z**2 - (self.variables >= whole.n_numeric)  # centring a level takes 1 from |z|²
        for a, term in enumerate(t):
            BBt = np.einsum("cb,bc->c", BB[self.variables, a], t)
            errors += term * (BBt - 2 * z * B[self.columns, a])
        return float(self.shares @ errors)


def _hide(table: Table, is_hidden: NDArray[np.bool_]) -> Table:
    count = len(table.numeric)
    factors = {
        name: replace(factor, codes=factor.codes * ~own)
        for (name, factor), own in zip(table.factors.items(), is_hidden[count:], strict=True)
    }
    numbers = np.where(is_hidden[:count], np.nan, table.numbers.astype(float, copy=False))
    return replace(table, numbers=numbers, factors=factors, has_missing=True)
