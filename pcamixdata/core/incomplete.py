"""A table with missing cells, and that table filled from some axes. See docs/missing.md."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pcamixdata.core.arrays import CACHE_CELLS, Floats, Sparse, blocks, reciprocal
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.table import Table

# Without shrinkage, a row with fewer answers than axes has many solutions. This takes the least.
TINY_RIDGE = 1e-9
SYSTEM_CELLS = 30  # in a row's equations, for five axes
SHORTEST_RUN = 64  # rows; with fewer, products of matrices are slow


@dataclass(frozen=True)
class Estimate:
    """A row of X is estimated by centre + scale * (L u), where u is that row's k scores."""

    centre: Floats
    scale: Floats
    loadings: Floats  # L = V √D

    @cached_property
    def B(self) -> Floats:
        """The estimate is B t, where the row's terms t are a 1 and then u."""
        return np.concatenate([self.centre[:, None], self.scale[:, None] * self.loadings], axis=1)


@dataclass(frozen=True)
class Incomplete:
    """X = (Y - g) / s in the present cells, for a coding that stays fixed while they are filled.

    Here, as in `Table.numbers`, arrays have a column for each row of the table.
    """

    table: Table
    coding: Coding

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        """M, which marks the missing cells of each variable."""
        codes = [factor.codes == 0 for factor in self.table.factors.values()]
        return np.vstack([np.isnan(self.table.numbers), *codes])

    @cached_property
    def shares(self) -> Floats:
        return self.table.D

    @cached_property
    def matrix(self) -> CodedMatrix:
        return CodedMatrix(self.table, self.coding)

    @cached_property
    def _blank(self) -> Floats:
        """What `matrix` holds in a missing cell: 0 for a number, and -g / s for a level."""
        coding = self.coding
        is_level = np.arange(coding.n_columns) >= coding.n_numeric
        return -coding.centre * coding.inverse_scale * is_level

    @cached_property
    def _small(self) -> Floats | None:
        """All of `matrix`, if it is no larger than one block."""
        width = self.coding.n_columns
        is_small = width * len(self.table) <= 2 * CACHE_CELLS
        return self.matrix.columns(slice(0, width)) if is_small else None

    @cached_property
    def sparse_missing(self) -> Sparse:
        from scipy.sparse import csc_array

        return csc_array(self.missing).astype(float)

    def runs(self) -> Iterator[slice]:
        """Cut the rows into runs for which M, and each row's system, stay in the cache."""
        return blocks(len(self.table), max(len(self.missing), SYSTEM_CELLS), least=SHORTEST_RUN)

    def block(self, rows: slice) -> Floats:
        """Build some rows of `matrix`, which must not be written to."""
        if self._small is not None:
            return self._small[:, rows]
        part = CodedMatrix(self.table.take(np.arange(rows.start, rows.stop)), self.coding)
        return part.columns(slice(0, self.coding.n_columns))

    def additions(self, estimate: Estimate) -> Floats:
        """Return B, changed so that B t is what to add to `matrix` in a missing cell."""
        B = estimate.B.copy()
        B[:, 0] -= self._blank
        return B

    def terms(self, estimate: Estimate) -> Floats:
        """Return each row's t = (1, u), where (I - L_m'L_m) u = L_o'z_o.

        L_m and L_o are the rows of L for its missing and its present cells, and z is its row of X
        less the centre, over the scale. Both sides are sums over its missing variables.
        """
        k, length = estimate.loadings.shape[1], len(self.table)
        terms = np.ones((k + 1, length))
        if not k:
            return terms
        W = estimate.loadings * reciprocal(estimate.scale)[:, None]
        terms[1:] = self.matrix.times(W).T if self._small is None else W.T @ self._small
        terms[1:] -= (estimate.centre @ W)[:, None]
        products = W[:, :, None] * self.additions(estimate)[:, None, :]
        by_variable = -self.coding.per_variable(products.reshape(len(W), -1)).T
        for rows in self.runs():
            system = (by_variable @ self.missing[:, rows].astype(float)).reshape(k, k + 1, -1)
            terms[1:, rows] = _solve(system[:, 1:], terms[1:, rows] - system[:, 0])
        return terms


def _solve(A: Floats, b: Floats) -> Floats:
    """Solve (I + A) u = b for all rows at once, in place, by Gauss' elimination.

    Each I + A is positive definite, so it needs no pivoting. For five axes, this is six times as
    fast as numpy's `solve`.
    """
    for i in range(len(b)):
        A[i, i] += 1 + TINY_RIDGE
        b[i] /= A[i, i]
        if i + 1 < len(b):
            A[i, i + 1 :] /= A[i, i]
            A[i + 1 :, i + 1 :] -= A[i + 1 :, i, None] * A[i, i + 1 :]
            b[i + 1 :] -= A[i + 1 :, i] * b[i]
    for i in range(len(b) - 1, 0, -1):
        b[:i] -= A[:i, i] * b[i]
    return b


@dataclass(frozen=True)
class Filled:
    """X with an estimate in its missing cells. It is never built whole."""

    incomplete: Incomplete
    estimate: Estimate

    @cached_property
    def terms(self) -> Floats:
        return self.incomplete.terms(self.estimate)

    @cached_property
    def term_moments(self) -> Floats:
        """S: for each variable, the sum of share * t t' over the rows where it is missing."""
        X, size = self.incomplete, len(self.terms)
        sums = np.zeros((len(X.missing), size * size))
        for rows in X.runs():
            t = self.terms[:, rows]
            products = (t * X.shares[rows])[:, None] * t
            sums += X.missing[:, rows].astype(float) @ products.reshape(size * size, -1).T
        return sums.reshape(-1, size, size)

    def cross_products(self) -> Floats:
        """Return the weighted mean of x x', in one pass over the rows."""
        X = self.incomplete
        additions, total = X.additions(self.estimate), np.zeros((X.coding.n_columns,) * 2)
        for rows in X.runs():
            block = additions @ self.terms[:, rows]
            block *= np.repeat(X.missing[:, rows], X.coding.widths, axis=0)
            block += X.block(rows)
            if X.table.shares is not None:
                block *= np.sqrt(X.shares[rows])
            total += block @ block.T
        return total / len(X.table) if X.table.shares is None else total

    def cross_products_times(self, vectors: Floats) -> Floats:
        """Multiply by `cross_products()`, in time proportional to the variables, not the levels."""
        X, coding, M = self.incomplete, self.incomplete.coding, self.incomplete.sparse_missing
        parts = list(
            zip(X.additions(self.estimate).T[..., None], self.terms[..., None], strict=True)
        )
        scores = X.matrix.times(vectors)
        for b, t in parts:
            scores += t * (M.T @ coding.per_variable(b * vectors))
        product, weighted = X.matrix.transposed_times(scores), X.table.weighted(scores)
        for b, t in parts:
            product += b * coding.per_column(M @ (t * weighted))
        return product
