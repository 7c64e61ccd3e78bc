"""The tables of individuals, numeric variables, levels and categorical variables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, reciprocal
from pcamixdata.core.coding import Coding
from pcamixdata.core.decomposition import Solution
from pcamixdata.core.projection import project, squared_distances
from pcamixdata.results.labels import by_axis, level_labels
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.columns import Table


@dataclass(frozen=True, repr=False, eq=False)
class Points(Slots):
    """Supplementary numeric variables or levels."""

    _labels: list[str]
    _style: str
    _coordinates: Floats
    _cos2: Floats

    @slot
    def coord(self) -> pd.DataFrame:
        """Coordinates: a number's correlation with each axis, a level's mean standardized score."""
        return by_axis(self._coordinates, self._labels, self._style)

    @slot
    def cos2(self) -> pd.DataFrame:
        """Squared cosines: how well each axis represents each item."""
        return by_axis(self._cos2, self._labels, self._style)


class Contributing(Slots):
    """Items that take part in the fit."""

    _solution: Solution

    def _contributions(self) -> pd.DataFrame:
        raise NotImplementedError

    @slot
    def contrib(self) -> pd.DataFrame:
        """Each item's part of each axis's variance."""
        return self._contributions()

    @slot
    def contrib_pct(self) -> pd.DataFrame:
        """The same, in percent of that variance."""
        return self.contrib * (100 / self._solution.variances)


@dataclass(frozen=True, repr=False, eq=False)
class Columns(Contributing, Points):
    """The numeric variables (`quanti`) or the levels (`levels`) of a fit."""

    _solution: Solution
    _parts: Floats

    def _contributions(self) -> pd.DataFrame:
        return by_axis(self._parts, self._labels, self._style)


@dataclass(frozen=True, repr=False, eq=False)
class Categoricals(Contributing):
    """The categorical variables of a fit (`quali`)."""

    _solution: Solution
    _eta2: pd.DataFrame

    @slot
    def coord(self) -> pd.DataFrame:
        """Correlation ratios η² between each variable and each axis."""
        return self._eta2

    def _contributions(self) -> pd.DataFrame:
        return self._eta2 * self._solution.weights[self._solution.coding.n_numeric :, None]


@dataclass(frozen=True, repr=False, eq=False)
class Individuals(Contributing):
    """The rows of a fit (`ind`)."""

    _solution: Solution
    _table: Table
    _style: str

    @slot
    def coord(self) -> pd.DataFrame:
        """Scores: each row's coordinate on each axis."""
        solution = self._solution
        return self._labelled(project(self._table, solution.coding, solution.directions))

    @slot
    def cos2(self) -> pd.DataFrame:
        """Squared cosines: how well each axis represents each row; NaN at the centre."""
        solution = self._solution
        distances = squared_distances(self._table, solution.coding, solution.column_weights)
        off_centre = distances > 1e-24 * solution.eigenvalues.sum()
        squares = self.coord.to_numpy() ** 2
        squares *= np.where(off_centre, reciprocal(distances), np.nan)[:, None]
        return self._labelled(squares)

    def _contributions(self) -> pd.DataFrame:
        return self._labelled(self._table.weighted(self.coord.to_numpy() ** 2))

    def _labelled(self, values: Floats) -> pd.DataFrame:
        return by_axis(values, self._table.index, self._style)


@dataclass(frozen=True)
class Loadings:
    """Builds the tables of active or supplementary variables from their loadings A."""

    coding: Coding
    values: Floats
    rename_level: bool
    style: str

    @cached_property
    def squared(self) -> Floats:
        return self.coding.per_variable(self.values**2)

    def sqload(self) -> pd.DataFrame:
        return by_axis(self.squared, self.coding.variables, self.style)

    def numbers(self) -> Points | None:
        correlations = self.values[: self.coding.n_numeric]
        if not len(correlations):
            return None
        return Points(self.coding.numeric, self.style, correlations, correlations**2)

    def levels(self) -> Points | None:
        loadings, frequencies = self.values[self.coding.n_numeric :], self.coding.frequencies
        if not len(loadings):
            return None
        labels = level_labels(self.coding, self.rename_level)
        coordinates = loadings / np.sqrt(frequencies)[:, None]
        cos2 = loadings**2 * reciprocal(1 - frequencies)[:, None]
        return Points(labels, self.style, coordinates, cos2)


def as_active(points: Points | None, solution: Solution, rows: slice) -> Columns | None:
    """Add contributions to the points made from some rows of a solution's loadings."""
    if points is None:
        return None
    parts = solution.column_weights[rows, None] * solution.loadings[rows] ** 2
    return Columns(
        points._labels, points._style, points._coordinates, points._cos2, solution, parts
    )
