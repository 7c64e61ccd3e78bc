"""The matrix C = Z'D Z, in the form that suits a table's shape.

A long table keeps C itself. With many levels, it keeps only the pairs of levels that occur. A wide
table keeps its rows, since Z Z' is smaller and has the same eigenvalues.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pcamixdata.core.arrays import Floats, Sparse, blocks, placement, reciprocal
from pcamixdata.core.blas import one_blas_thread, symmetric_times
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding, without_rounding
from pcamixdata.core.eigen import LARGE_MATRIX, Eigenpairs, Symmetric, eigenpairs
from pcamixdata.core.moments import Moments


@dataclass(frozen=True)
class Side(ABC):
    """What every analysis asks of C."""

    coding: Coding

    @abstractmethod
    def times(self, vectors: Floats) -> Floats:
        """Return C V."""

    @abstractmethod
    def dense(self) -> Floats:
        """Return C itself, which must not be written to."""

    @abstractmethod
    def select(self, names: Sequence[str]) -> "Side":
        """Keep some variables."""

    def squares(self) -> Floats:
        """Return the sum of squares of C's block for each pair of variables: r², η² or φ²."""
        return self.coding.per_variable(self.coding.per_variable(self.dense() ** 2).T)

    def group_squares(self, groups: Sequence[Sequence[str]]) -> Floats:
        """Return the sum of squares of C's block for each pair of groups of variables."""
        places, squares = [self.coding.positions(names) for names in groups], self.squares()
        by_group = np.array([squares[group].sum(axis=0) for group in places])
        return np.array([by_group[:, group].sum(axis=1) for group in places])

    def weighted(self, roots: Floats, without: Sparse | None = None) -> Symmetric:
        """Return a matrix with the eigenvalues of diag(√w) C diag(√w), given √w.

        The columns of `without`, orthogonal unit vectors each inside one variable, are first
        projected out.
        """

        def scaled(vectors: Floats) -> Floats:
            vectors = roots[:, None] * vectors
            return vectors if without is None else vectors - without @ (without.T @ vectors)

        return Symmetric(
            self.coding.n_columns,
            times=lambda vector: scaled(self.times(scaled(vector[:, None])))[:, 0],
            dense=lambda: scaled(scaled(self.dense()).T),
            most_rank=self.coding.tally.counted - 1,
        )

    def eigenpairs(self, roots: Floats, count: int) -> Eigenpairs:
        """Return the leading eigenpairs of diag(√w) C diag(√w), given √w."""
        return eigenpairs(self.weighted(roots), count)


@dataclass(frozen=True)
class DenseSide(Side):
    matrix: Floats

    def times(self, vectors: Floats) -> Floats:
        if vectors.shape[1] == 1:
            return symmetric_times(self.matrix, vectors[:, 0])[:, None]
        return self.matrix @ vectors

    def dense(self) -> Floats:
        return self.matrix

    def select(self, names: Sequence[str]) -> "DenseSide":
        columns = self.coding.columns(names)
        return DenseSide(self.coding.select(names), self.matrix[np.ix_(columns, columns)])


@dataclass(frozen=True)
class SparseSide(Side):
    """C by its blocks. That of levels by levels is B + B' - √f √f'."""

    numbers: Floats  # numbers by numbers
    mixed: Floats  # levels by numbers
    half: Sparse  # B

    @cached_property
    def _half_transposed(self) -> Sparse:
        return self.half.T

    def times(self, vectors: Floats) -> Floats:
        count = self.coding.n_numeric
        upper, lower, root_f = vectors[:count], vectors[count:], self.coding.scale[count:]
        by_level = self.half @ lower + self._half_transposed @ lower + self.mixed @ upper
        by_level -= np.outer(root_f, root_f @ lower)
        return np.concatenate([self.numbers @ upper + self.mixed.T @ lower, by_level])

    def eigenpairs(self, roots: Floats, count: int) -> Eigenpairs:
        with one_blas_thread():
            return super().eigenpairs(roots, count)

    def dense(self) -> Floats:
        return _assemble(self.coding, self.numbers, self.mixed, self.half.toarray())

    def select(self, names: Sequence[str]) -> "SparseSide":
        coding, columns = self.coding.select(names), self.coding.columns(names)
        numbers = columns[: coding.n_numeric]
        levels = columns[coding.n_numeric :] - self.coding.n_numeric
        return SparseSide(
            coding,
            self.numbers[np.ix_(numbers, numbers)],
            self.mixed[np.ix_(levels, numbers)],
            self.half[levels][:, levels],
        )

    def squares(self) -> Floats:
        from scipy.sparse import diags_array

        coding, count = self.coding, self.coding.n_numeric
        root_f, n_variables = coding.scale[count:], len(coding.levels)
        add = placement(np.repeat(np.arange(n_variables), coding.widths[count:]), n_variables)
        add_by_root, totals = add @ diags_array(root_f), add @ root_f**2
        whole = self.half + self.half.T
        # The three terms of (whole - √f √f')², each summed over a block.
        levels = (add @ whole.power(2) @ add.T - 2 * add_by_root @ whole @ add_by_root.T).toarray()
        levels = (levels + np.outer(totals, totals)).clip(0)
        mixed = add @ self.mixed**2
        return np.block([[self.numbers**2, mixed.T], [mixed, levels]])


@dataclass(frozen=True)
class RowSide(Side):
    """A table with more columns than rows."""

    matrix: CodedMatrix

    def times(self, vectors: Floats) -> Floats:
        return self.matrix.transposed_times(self.matrix.times(vectors))

    def dense(self) -> Floats:
        columns = self.matrix.columns(slice(0, self.coding.n_columns)) * _row_roots(self.matrix).T
        return columns @ columns.T

    def select(self, names: Sequence[str]) -> Side:
        return smaller_side(self.matrix.select(names))

    def squares(self) -> Floats:
        if self.coding.n_columns <= LARGE_MATRIX:
            return super().squares()
        return column_side(self.matrix.cross_products()).squares()

    def group_squares(self, groups: Sequence[Sequence[str]]) -> Floats:
        parts = [self.matrix.select(names) for names in groups]
        total, length = np.zeros((len(parts), len(parts))), len(self.matrix.table)
        # A strip of each group's Z Z' at a time, so that memory does not grow with the groups.
        for rows in blocks(length, len(parts) * length // 128):
            strips = [_gram(part, np.ones(part.coding.n_columns), rows).ravel() for part in parts]
            total += np.inner(strips, strips)
        return total

    def weighted(self, roots: Floats, without: Sparse | None = None) -> Symmetric:
        length = len(self.matrix.table)
        gram = _gram(self.matrix, roots, slice(0, length))
        if without is not None:
            removed = self.matrix.times(roots[:, None] * without.toarray())
            removed *= _row_roots(self.matrix)
            gram -= removed @ removed.T
        times = partial(symmetric_times, gram)
        return Symmetric(length, times, lambda: gram, self.coding.tally.counted - 1)

    def eigenpairs(self, roots: Floats, count: int) -> Eigenpairs:
        found = super().eigenpairs(roots, count)
        scores = found.vectors * reciprocal(_row_roots(self.matrix))
        vectors = roots[:, None] * self.matrix.transposed_times(scores)
        return replace(found, vectors=vectors / np.sqrt(np.einsum("ij,ij->j", vectors, vectors)))


def _row_roots(matrix: CodedMatrix) -> Floats:
    return np.sqrt(matrix.table.D)[:, None]


def _gram(matrix: CodedMatrix, roots: Floats, rows: slice) -> Floats:
    """Return some rows of √D Z diag(w) Z'√D."""
    length, row_roots = len(matrix.table), _row_roots(matrix)
    gram = np.zeros((rows.stop - rows.start, length))
    for columns in blocks(matrix.coding.n_columns, length // 4, least=min(length, 1024)):
        block = matrix.columns(columns)
        if (roots[columns] != 1).any():
            block *= roots[columns, None]
        gram += block[:, rows].T @ block
    gram *= row_roots[rows]
    gram *= row_roots.T
    return gram


def uses_rows(n_numeric: int, n_columns: int, n_rows: float) -> bool:
    """Whether Z Z' is the cheaper form. In a large table, levels are cheaper kept sparse."""
    return n_rows < (n_columns if n_rows <= LARGE_MATRIX else n_numeric)


def smaller_side(matrix: CodedMatrix) -> Side:
    coding = matrix.coding
    if uses_rows(coding.n_numeric, coding.n_columns, len(matrix.table)):
        return RowSide(coding, matrix)
    return column_side(matrix.cross_products())


def column_side(moments: Moments) -> Side:
    """Turn moments into C, with the exact coding. They are overwritten, to save memory."""
    coding, own = moments.coding, moments.numbers
    count = coding.n_numeric
    means, numbers, root_f = moments.dense[0, own], moments.dense[own, own], coding.scale[count:]
    # After a merge, the numbers were standardized only roughly.
    spread = np.sqrt(np.maximum(numbers.diagonal() - means**2, 0))
    deviation = without_rounding(coding.scale[:count] * spread, coding.centre[:count])
    coding = replace(coding, scale=np.concatenate([deviation, root_f]))
    by_number, by_level = reciprocal(spread) * (deviation > 0), coding.inverse_scale[count:]
    for rows in blocks(count, count):
        numbers[rows] -= means[rows, None] * means
        numbers[rows] *= by_number[rows, None] * by_number
    mixed = moments.sums[:, own] - np.outer(moments.sums[:, 0], means)
    mixed *= by_level[:, None] * by_number
    if isinstance(half := moments.pairs, np.ndarray):
        half *= by_level[:, None] * by_level
        return DenseSide(coding, _assemble(coding, numbers, mixed, half))
    half = half.tocsr()
    half.data *= by_level[half.indices]
    half.data *= np.repeat(by_level, np.diff(half.indptr))
    return SparseSide(coding, numbers, mixed, half)


def _assemble(coding: Coding, numbers: Floats, mixed: Floats, half: Floats) -> Floats:
    count, root_f = coding.n_numeric, coding.scale[coding.n_numeric :]
    matrix = np.empty((coding.n_columns,) * 2)
    matrix[:count, :count] = numbers
    matrix[count:, :count], matrix[:count, count:] = mixed, mixed.T
    matrix[count:, count:] = half + half.T - root_f[:, None] * root_f
    return matrix
