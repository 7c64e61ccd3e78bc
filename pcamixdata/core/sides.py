"""The two sides from which a table can be decomposed: Z'Z when it is long, ZZ' when it is wide."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats, blocks
from pcamixdata.core.coding import Coding
from pcamixdata.core.eigen import eigenpairs
from pcamixdata.core.moments import measure, to_correlations
from pcamixdata.core.projection import coded_columns, covariances, project
from pcamixdata.tables.columns import Table


@dataclass(frozen=True)
class ColumnSide:
    """A table known by its matrix Z'Z / n."""

    coding: Coding
    correlations: Floats

    def select(self, names: Sequence[str]) -> "ColumnSide":
        columns = self.coding.columns(names)
        return ColumnSide(self.coding.select(names), self.correlations[np.ix_(columns, columns)])

    def eigenpairs(self, roots: Floats, count: int) -> tuple[Floats, Floats]:
        """Decompose the table, with each column multiplied by the root of its weight."""
        weighted = self.correlations * roots
        weighted *= roots[:, None]
        return eigenpairs(weighted, count, self.coding.tally.counted - 1)

    def variances(self, directions: Floats) -> Floats:
        """Return the variance of each column of Z @ directions."""
        return np.einsum("ij,ij->j", directions, self.correlations @ directions)

    def overlaps(self, groups: Sequence[Sequence[str]]) -> Floats:
        """Return the sum of squares of Z_g'Z_h / n for each pair of groups of variables."""
        coding = self.coding
        by_variable = coding.per_variable(coding.per_variable(self.correlations**2).T)
        places = [coding.positions(names) for names in groups]
        by_group = np.array([by_variable[group].sum(axis=0) for group in places])
        return np.array([by_group[:, group].sum(axis=1) for group in places])


@dataclass(frozen=True)
class RowSide:
    """A table with more columns than rows. It answers the same questions as `ColumnSide`."""

    coding: Coding
    table: Table

    def select(self, names: Sequence[str]) -> "Side":
        return smaller_side(self.table.select(names), self.coding.select(names))

    def eigenpairs(self, roots: Floats, count: int) -> tuple[Floats, Floats]:
        gram = self._gram(roots, slice(0, len(self.table)))
        values, row_vectors = eigenpairs(gram, count, self.coding.tally.counted - 1)
        scores = row_vectors / np.where(self._row_roots() > 0, self._row_roots(), np.inf)
        vectors = roots[:, None] * covariances(self.table, self.coding, scores)
        return values, vectors / np.sqrt(np.einsum("ij,ij->j", vectors, vectors))

    def variances(self, directions: Floats) -> Floats:
        return self.table.weighted(project(self.table, self.coding, directions) ** 2).sum(axis=0)

    def overlaps(self, groups: Sequence[Sequence[str]]) -> Floats:
        parts = [RowSide(self.coding.select(names), self.table.select(names)) for names in groups]
        total = np.zeros((len(parts), len(parts)))
        # A strip of each group's ZZ' at a time, so that memory does not grow with the groups.
        for rows in blocks(len(self.table), len(parts) * len(self.table) // 128):
            strips = [part._gram(np.ones(part.coding.n_columns), rows).ravel() for part in parts]
            total += np.inner(strips, strips)
        return total

    def _row_roots(self) -> Floats:
        return np.sqrt(self.table.weighted(np.ones((len(self.table), 1))))

    def _gram(self, roots: Floats, rows: slice) -> Floats:
        """Return some rows of ZZ', with the weights of rows and columns."""
        length, row_roots = len(self.table), self._row_roots()
        gram = np.zeros((rows.stop - rows.start, length))
        for columns in blocks(self.coding.n_columns, length // 4, least=min(length, 1024)):
            block = coded_columns(self.table, self.coding, columns)
            if (roots[columns] != 1).any():
                block *= roots[columns, None]
            gram += block[:, rows].T @ block
        gram *= row_roots[rows]
        gram *= row_roots.T
        return gram


Side: TypeAlias = ColumnSide | RowSide


def smaller_side(table: Table, coding: Coding) -> Side:
    if coding.n_columns > len(table):
        return RowSide(coding, table)
    return ColumnSide(*to_correlations(measure(table, coding)))
