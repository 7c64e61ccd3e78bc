"""The slots that all analyses share, and the results of PCAmix and PCArot."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding
from pcamixdata.core.decomposition import Solution
from pcamixdata.core.varimax import Rotation
from pcamixdata.errors import InputError
from pcamixdata.results.families import (
    Categoricals,
    Columns,
    Individuals,
    Loadings,
    Points,
    as_active,
)
from pcamixdata.results.labels import (
    COMPACT,
    ROTATED,
    SPACED,
    axis_labels,
    by_axis,
    column_labels,
)
from pcamixdata.results.printing import Section
from pcamixdata.results.recoded import Recoded
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.columns import Table

EIG_COLUMNS = pd.Index(["Eigenvalue", "Proportion", "Cumulative"])


@dataclass(frozen=True)
class Supplement:
    """Supplementary variables, with their loadings on the unrotated axes."""

    coding: Coding
    loadings: Floats
    rename_level: bool
    separate: dict[str, Solution]  # each supplementary group's own axes, for MFAmix


@dataclass(frozen=True)
class Fit:
    """Everything that the slots of a result are built from."""

    principal: Solution
    table: Table | None  # None when the rows were streamed, or the model was loaded
    rename_level: bool
    supplement: Supplement | None = None
    rotation: Rotation | None = None

    @cached_property
    def solution(self) -> Solution:
        """The axes that the result shows: the rotated ones, if there is a rotation."""
        rotation = self.rotation
        return self.principal if rotation is None else self.principal.rotated(rotation.matrix)

    @property
    def coding(self) -> Coding:
        return self.principal.coding

    @property
    def style(self) -> str:
        return SPACED if self.rotation is None else ROTATED

    @property
    def prediction_style(self) -> str:
        return COMPACT if self.rotation is None else ROTATED

    @property
    def percentages(self) -> Floats:
        """Each kept axis's share of the total inertia."""
        return 100 * self.solution.variances / self.principal.eigenvalues.sum()

    @cached_property
    def active(self) -> Loadings:
        return Loadings(self.coding, self.solution.loadings, self.rename_level, self.style)

    @cached_property
    def supplementary(self) -> Loadings | None:
        if self.supplement is None:
            return None
        loadings = self.supplement.loadings
        if self.rotation is not None:
            loadings = loadings[:, : self.solution.ndim] @ self.rotation.matrix
        return Loadings(self.supplement.coding, loadings, self.supplement.rename_level, COMPACT)

    @property
    def families(self) -> list[Loadings]:
        return [self.active] if self.supplementary is None else [self.active, self.supplementary]

    def rows(self) -> Table:
        if self.table is None:
            raise InputError(
                "This result keeps no rows: it was fitted in chunks or loaded from a file. "
                "Use predict(result, table) for scores, or fit a table in memory."
            )
        return self.table


@dataclass(frozen=True, repr=False, eq=False)
class Result(Slots):
    """The slots of every analysis. A family with no variables is None."""

    fit: Fit
    """The arrays behind the slots. It is internal, and may change between releases."""

    _title: ClassVar[str]
    _listed: ClassVar[list[str]] = ["eig", "ind", "quanti", "levels", "quali", "sqload", "coef"]

    @slot
    def eig(self) -> pd.DataFrame:
        """Eigenvalues, with their percentages of the total inertia."""
        values = self.fit.principal.eigenvalues
        percentages = 100 * values / values.sum()
        return pd.DataFrame(
            np.column_stack([values, percentages, percentages.cumsum()]),
            axis_labels(SPACED, len(values)),
            EIG_COLUMNS.copy(),
            copy=False,
        )

    @slot
    def ind(self) -> Individuals:
        """Individuals: coord, contrib, contrib_pct, cos2."""
        return Individuals(self.fit.solution, self.fit.rows(), self.fit.style)

    @slot
    def quanti(self) -> Columns | None:
        """Numeric variables: coord, contrib, contrib_pct, cos2."""
        fit = self.fit
        return as_active(fit.active.numbers(), fit.solution, slice(fit.coding.n_numeric))

    @slot
    def levels(self) -> Columns | None:
        """Levels of the categorical variables: coord, contrib, contrib_pct, cos2."""
        fit = self.fit
        return as_active(fit.active.levels(), fit.solution, slice(fit.coding.n_numeric, None))

    @slot
    def quali(self) -> Categoricals | None:
        """Categorical variables: coord, contrib, contrib_pct."""
        eta2 = self.quali_eta2
        return None if eta2 is None else Categoricals(self.fit.solution, eta2)

    @slot
    def sqload(self) -> pd.DataFrame:
        """Squared loadings: r² for a number, η² for a categorical variable."""
        return self.fit.active.sqload()

    @slot
    def coef(self) -> pd.DataFrame:
        """Coefficients that give the scores from the raw numbers and indicators."""
        coding = self.fit.coding
        slopes = self.fit.solution.directions / coding.scale[:, None]
        values = np.vstack([-coding.centre @ slopes, slopes])
        return by_axis(values, ["const", *self._columns], self.fit.prediction_style)

    @slot
    def scores(self) -> pd.DataFrame:
        """The scores F, the same as ind.coord."""
        return self.ind.coord

    @slot
    def scores_stand(self) -> pd.DataFrame:
        """The scores U, standardized to variance 1."""
        return self.scores.div(np.sqrt(self.fit.solution.variances))

    @slot
    def quanti_cor(self) -> pd.DataFrame | None:
        """Correlations of the numeric variables with the axes, the same as quanti.coord."""
        return None if self.quanti is None else self.quanti.coord

    @slot
    def categ_coord(self) -> pd.DataFrame | None:
        """Each level's mean standardized score, the same as levels.coord."""
        return None if self.levels is None else self.levels.coord

    @slot
    def quali_eta2(self) -> pd.DataFrame | None:
        """The rows of sqload that are categorical variables."""
        coding = self.fit.coding
        return self.sqload.iloc[coding.n_numeric :] if coding.levels else None

    @slot
    def A(self) -> pd.DataFrame:
        """Loadings Z'U / n, with a row for each number and each level."""
        return by_axis(self.fit.solution.loadings, self._columns, self.fit.style)

    @slot
    def V(self) -> pd.DataFrame:
        """Right singular vectors in the metric M. For numbers alone, prcomp's rotation."""
        values = self.fit.solution.vectors / np.sqrt(self.M.to_numpy())[:, None]
        return by_axis(values, self._columns, self.fit.style)

    @slot
    def M(self) -> pd.Series:
        """The metric: each column's weight, divided by its frequency for a level."""
        coding = self.fit.coding
        divisors = np.append(np.ones(coding.n_numeric), coding.frequencies)
        return pd.Series(self.fit.solution.column_weights / divisors, self._columns)

    @slot
    def Z(self) -> pd.DataFrame:
        """The standardized table, the same as rec.Z."""
        return self.rec.Z

    @slot
    def W(self) -> pd.DataFrame:
        """The standardized numbers and centred indicators, the same as rec.W."""
        return self.rec.W

    @slot
    def rec(self) -> Recoded:
        """The coded table in all its forms, as recod returns it."""
        return Recoded(self.fit.rows(), self.fit.coding, self.fit.rename_level)

    @slot
    def ndim(self) -> int:
        """The number of axes kept."""
        return self.fit.solution.ndim

    @slot
    def filled(self) -> pd.Series:
        """How many missing cells were filled in, by variable."""
        coding = self.fit.coding
        return pd.Series(
            [coding.missing.get(name, 0) for name in coding.variables], coding.variables
        )

    @slot
    def quanti_sup(self) -> Points | None:
        """Supplementary numeric variables: coord, cos2."""
        return None if self.fit.supplementary is None else self.fit.supplementary.numbers()

    @slot
    def levels_sup(self) -> Points | None:
        """Levels of the supplementary categorical variables: coord, cos2."""
        return None if self.fit.supplementary is None else self.fit.supplementary.levels()

    @slot
    def sqload_sup(self) -> pd.DataFrame | None:
        """Squared loadings of the supplementary variables."""
        return None if self.fit.supplementary is None else self.fit.supplementary.sqload()

    @property
    def _columns(self) -> list[str]:
        return column_labels(self.fit.coding, self.fit.rename_level)

    def _heading(self) -> list[Section]:
        coding = self.fit.coding
        lines = [
            self._title,
            f"{coding.tally.rows:,} rows; variables: {coding.n_numeric:,} numeric, "
            f"{len(coding.levels):,} categorical",
        ]
        if coding.missing:
            shown = [f"{name} {count:,}" for name, count in coding.missing.items()][:10]
            more = ", ..." if len(coding.missing) > len(shown) else ""
            lines.append(f"Missing cells filled in: {', '.join(shown)}{more}")
        return ["\n".join(lines), self.eig.head(self.ndim).round(4)]

    def _sections(self) -> list[Section]:
        names = [*self._listed, *(name for name in self if name.endswith("_sup"))]
        unbuilt = ("ind", "ind_partial")  # listed without being computed
        has_rows = self.fit.table is not None
        present = [
            name for name in names if (has_rows if name in unbuilt else self[name] is not None)
        ]
        return [*self._heading(), self._directory(present)]


@dataclass(frozen=True, repr=False, eq=False)
class PCAmixResult(Result):
    """The result of `PCAmix`."""

    _title = "PCAmix: principal component analysis of mixed data"


@dataclass(frozen=True, repr=False, eq=False)
class PCArotResult(Result):
    """The result of `PCArot`."""

    _title = "PCArot: varimax rotation of principal components"
    _listed: ClassVar[list[str]] = [*Result._listed, "T", "theta", "iter"]

    @property
    def _rotation(self) -> Rotation:
        assert self.fit.rotation is not None
        return self.fit.rotation

    @slot
    def eig(self) -> pd.DataFrame:
        """Variances of the rotated axes, with their percentages of the total inertia."""
        columns = {"Variance": self.fit.solution.variances, "Proportion": self.fit.percentages}
        return pd.DataFrame(columns, axis_labels(ROTATED, self.ndim))

    @slot
    def T(self) -> pd.DataFrame:
        """The rotation matrix, from the principal axes (rows) to the rotated ones."""
        return by_axis(self._rotation.matrix, axis_labels(SPACED, self.ndim), ROTATED)

    @slot
    def theta(self) -> float | None:
        """The angle in radians, when two axes are rotated."""
        return self._rotation.angle

    @slot
    def iter(self) -> int:
        """The number of sweeps over the pairs of axes."""
        return self._rotation.sweeps


def check_result(obj: object) -> Result:
    if not isinstance(obj, Result):
        raise InputError(
            f"Expected a result of PCAmix, PCArot or MFAmix; got {type(obj).__name__}."
        )
    return obj
