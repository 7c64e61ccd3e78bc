"""The tables of individuals, numeric variables, levels and categorical variables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, reciprocal
from pcamixdata.core.coding import Coding
from pcamixdata.core.fit import Fit
from pcamixdata.results.labels import by_axis, level_labels
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import Slots, slot

AT_CENTRE = 1e-24  # a squared distance under this share of the inertia is rounding noise
SHOWN_ROWS = 20


class Family(Slots):
    """Tables that share their rows. Printing shows the top of the first one."""

    _shown = "coord"

    def sections(self) -> list[Section]:
        table = self[self._shown]
        rest = f", first {SHOWN_ROWS} of {len(table):,} rows" if len(table) > SHOWN_ROWS else ""
        return [f".{self._shown}{rest}:", table.head(SHOWN_ROWS).round(4), *super().sections()]


@dataclass(frozen=True, repr=False, eq=False)
class Points(Family):
    """Supplementary numeric variables or levels."""

    _coord: pd.DataFrame
    _cos2: Floats

    @slot
    def coord(self) -> pd.DataFrame:
        """Coordinates: a number's correlation with each axis, a level's mean standardized score."""
        return self._coord

    @slot
    def cos2(self) -> pd.DataFrame:
        """Squared cosines: how well each axis represents each item."""
        return pd.DataFrame(self._cos2, self._coord.index, self._coord.columns)


class Contributing(Family):
    """Items that take part in the fit."""

    _fit: Fit

    def _contributions(self) -> pd.DataFrame:
        raise NotImplementedError

    @slot
    def contrib(self) -> pd.DataFrame:
        """Each item's part of each axis's variance."""
        return self._contributions()

    @slot
    def contrib_pct(self) -> pd.DataFrame:
        """The same, in percent of that variance."""
        return self.contrib * (100 / self._fit.axes.variances)


@dataclass(frozen=True, repr=False, eq=False)
class Columns(Contributing, Points):
    """The numeric variables (`quanti`) or the levels (`levels`) of a fit."""

    _fit: Fit
    _rows: slice  # of the loadings

    def _contributions(self) -> pd.DataFrame:
        axes = self._fit.axes
        parts = axes.column_weights[self._rows, None] * axes.loadings[self._rows] ** 2
        return pd.DataFrame(parts, self._coord.index, self._coord.columns)


@dataclass(frozen=True, repr=False, eq=False)
class Categoricals(Contributing):
    """The categorical variables of a fit (`quali`)."""

    _fit: Fit
    _eta2: pd.DataFrame

    @slot
    def coord(self) -> pd.DataFrame:
        """Correlation ratios η² between each variable and each axis."""
        return self._eta2

    def _contributions(self) -> pd.DataFrame:
        return self._eta2 * self._fit.axes.weights[self._fit.coding.n_numeric :, None]


@dataclass(frozen=True, repr=False, eq=False)
class Individuals(Contributing):
    """The rows of a fit (`ind`)."""

    _fit: Fit
    _labels: pd.Index

    @slot
    def coord(self) -> pd.DataFrame:
        """Scores: each row's coordinate on each axis."""
        return self._labelled(self._fit.matrix.times(self._fit.axes.directions))

    @slot
    def cos2(self) -> pd.DataFrame:
        """Squared cosines: how well each axis represents each row; NaN at the centre."""
        axes = self._fit.axes
        distances = self._fit.matrix.squared_distances(axes.column_weights)
        off_centre = distances > AT_CENTRE * axes.spectrum.inertia
        squares = self.coord.to_numpy() ** 2
        squares *= np.where(off_centre, reciprocal(distances), np.nan)[:, None]
        return self._labelled(squares)

    def _contributions(self) -> pd.DataFrame:
        return self._labelled(self._fit.matrix.table.weighted(self.coord.to_numpy() ** 2))

    def _labelled(self, values: Floats) -> pd.DataFrame:
        return by_axis(values, self._labels, self._fit.rotation is not None)


@dataclass(frozen=True)
class Loadings:
    """Builds the tables of active or supplementary variables from their loadings A."""

    coding: Coding
    A: Floats
    rename_level: bool
    rotated: bool

    @cached_property
    def squared(self) -> Floats:
        return self.coding.per_variable(self.A**2)

    @cached_property
    def level_labels(self) -> list[str]:
        return level_labels(self.coding, self.rename_level)

    def sqload(self) -> pd.DataFrame:
        return by_axis(self.squared, self.coding.variables, self.rotated)

    def numbers(self) -> tuple[pd.DataFrame, Floats]:
        """Return the numeric variables' coord and cos2."""
        correlations = self.A[: self.coding.n_numeric]
        return by_axis(correlations, self.coding.numeric, self.rotated), correlations**2

    def levels(self) -> tuple[pd.DataFrame, Floats]:
        """Return the levels' coord and cos2."""
        own, coding = slice(self.coding.n_numeric, None), self.coding
        means = self.A[own] * coding.inverse_scale[own, None]
        cos2 = self.A[own] ** 2 * reciprocal(coding.variances[own])[:, None]
        return by_axis(means, self.level_labels, self.rotated), cos2
