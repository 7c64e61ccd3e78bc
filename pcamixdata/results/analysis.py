"""The slots that all analyses share, and the results of PCAmix and PCArot."""

from dataclasses import dataclass, fields, replace
from typing import ClassVar, TypeVar

import numpy as np
import pandas as pd

from pcamixdata.core.fit import Fit
from pcamixdata.core.pcamix import corrected_percentages
from pcamixdata.core.rotation import Rotation
from pcamixdata.errors import InputError
from pcamixdata.results.families import Categoricals, Columns, Individuals, Points
from pcamixdata.results.inputs import Inputs
from pcamixdata.results.labels import axis_labels, by_axis, column_labels
from pcamixdata.results.notes import dominant_row_notes, imputation_notes, nonresponse_notes
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import MaybeNone, slot
from pcamixdata.tables.new_rows import Scorer

EIG_COLUMNS = pd.Index(["Eigenvalue", "Proportion", "Cumulative"])
MOST_LISTED = 10  # variables with missing values, in the heading


@dataclass(frozen=True, repr=False, eq=False)
class Result(Inputs):
    """The slots of every analysis. A family with no variables is None."""

    title: ClassVar[str]
    _listed: ClassVar[list[str]] = ["eig", "ind", "quanti", "levels", "quali", "sqload", "coef"]

    @slot
    def eig(self) -> pd.DataFrame:
        """Eigenvalues, with their percentages of the total inertia."""
        return self._eigenvalue_table(self.fit.principal.spectrum.values)

    @slot
    def explained(self) -> pd.DataFrame:
        """The variance of each kept axis, and its percentage of the total inertia."""
        columns = {"Variance": self.fit.axes.variances, "Proportion": self.fit.axes.percentages}
        return pd.DataFrame(columns, axis_labels(self.ndim, self.is_rotated))

    @slot
    def eig_corrected(self) -> pd.DataFrame | MaybeNone:
        """For unweighted categories alone, Benzécri's and Greenacre's percentages of inertia."""
        principal, coding = self.fit.principal, self.fit.coding
        is_plain_mca = not coding.numeric and (principal.weights == 1).all()
        if not (is_plain_mca and len(coding.levels) > 1 and principal.spectrum.is_complete):
            return None
        Benzecri, Greenacre = corrected_percentages(principal)
        columns = {"Benzecri": Benzecri, "Greenacre": Greenacre}
        return pd.DataFrame(columns, axis_labels(len(Benzecri)))

    @slot
    def ind(self) -> Individuals:
        """Individuals: coord, contrib, contrib_pct, cos2."""
        return Individuals(self.fit, self.labels())

    @slot
    def quanti(self) -> Columns | MaybeNone:
        """Numeric variables: coord, contrib, contrib_pct, cos2."""
        count = self.fit.coding.n_numeric
        return Columns(*self.active.numbers(), self.fit, slice(count)) if count else None

    @slot
    def levels(self) -> Columns | MaybeNone:
        """Levels of the categorical variables: coord, contrib, contrib_pct, cos2."""
        coding = self.fit.coding
        rows = slice(coding.n_numeric, None)
        return Columns(*self.active.levels(), self.fit, rows) if coding.levels else None

    @slot
    def quali(self) -> Categoricals | MaybeNone:
        """Categorical variables: coord, contrib, contrib_pct."""
        return None if self.quali_eta2 is None else Categoricals(self.fit, self.quali_eta2)

    @slot
    def sqload(self) -> pd.DataFrame:
        """Squared loadings: r² for a number, η² for a categorical variable."""
        return self.active.sqload()

    @slot
    def coef(self) -> pd.DataFrame:
        """Coefficients that give the scores from the fitted numbers and indicators."""
        coding = self.fit.coding
        slopes = self.fit.axes.directions / coding.scale[:, None]
        values = np.vstack([-coding.centre @ slopes, slopes])
        return by_axis(values, ["const", *self._columns], self.is_rotated)

    @slot
    def scores(self) -> pd.DataFrame:
        """The scores F, the same as ind.coord."""
        return self.ind.coord

    @slot
    def scores_stand(self) -> pd.DataFrame:
        """The scores U, standardized to variance 1."""
        return self.scores.div(np.sqrt(self.fit.axes.variances))

    @slot
    def quanti_cor(self) -> pd.DataFrame | MaybeNone:
        """Correlations of the numeric variables with the axes, the same as quanti.coord."""
        return None if self.quanti is None else self.quanti.coord

    @slot
    def categ_coord(self) -> pd.DataFrame | MaybeNone:
        """Each level's mean standardized score, the same as levels.coord."""
        return None if self.levels is None else self.levels.coord

    @slot
    def quali_eta2(self) -> pd.DataFrame | MaybeNone:
        """The rows of sqload that are categorical variables."""
        coding = self.fit.coding
        return self.sqload.iloc[coding.n_numeric :] if coding.levels else None

    @slot
    def A(self) -> pd.DataFrame:
        """Loadings Z'U / n, with a row for each number and each level."""
        return by_axis(self.fit.axes.loadings, self._columns, self.is_rotated)

    @slot
    def V(self) -> pd.DataFrame:
        """Right singular vectors in the metric M. For numbers alone, prcomp's rotation."""
        axes = self.fit.axes
        values = axes.directions / np.sqrt(axes.column_weights * self.M.to_numpy())[:, None]
        return by_axis(values, self._columns, self.is_rotated)

    @slot
    def M(self) -> pd.Series:
        """The metric: each column's weight, divided by its frequency for a level."""
        coding = self.fit.coding
        divisors = np.append(np.ones(coding.n_numeric), coding.frequencies)
        return pd.Series(self.fit.axes.column_weights / divisors, self._columns)

    @slot
    def ndim(self) -> int:
        """The number of axes kept."""
        return self.fit.axes.ndim

    @slot
    def notes(self) -> list[str]:
        """Sentences on any axis that is made by non-response, by imputation or by one row."""
        notes = nonresponse_notes(self.fit.axes)
        if self.preparation.imputer is not None:
            active = self.variables[~self.variables["supplementary"]]
            notes += imputation_notes(self.fit.axes, active["missing_share"].to_numpy())
        if self.fit.table is not None:
            notes += dominant_row_notes(self.fit, [(self.scores, self.fit.table.weights)])
        return notes

    @slot
    def quanti_sup(self) -> Points | MaybeNone:
        """Supplementary numeric variables: coord, cos2."""
        extra = self.supplementary
        return Points(*extra.numbers()) if extra and extra.coding.numeric else None

    @slot
    def levels_sup(self) -> Points | MaybeNone:
        """Levels of the supplementary categorical variables: coord, cos2."""
        extra = self.supplementary
        return Points(*extra.levels()) if extra and extra.coding.levels else None

    @slot
    def sqload_sup(self) -> pd.DataFrame | MaybeNone:
        """Squared loadings of the supplementary variables."""
        return None if self.supplementary is None else self.supplementary.sqload()

    @property
    def unrotated(self) -> "Result":
        """The result before rotation, or else this one."""
        return self.with_fit(replace(self.fit, rotation=None)) if self.is_rotated else self

    def with_fit(self, fit: Fit) -> "Result":
        """Return the kind of result that suits another fit, with this one's labels."""
        from pcamixdata.results.grouped import result_class

        return result_class(fit)(fit, *(getattr(self, own.name) for own in fields(self)[1:]))

    def scorer(self) -> Scorer:
        labels = axis_labels(self.ndim, self.is_rotated)
        return Scorer(self.fit.coding, self.fit.axes.directions, labels, self.preparation)

    @property
    def _columns(self) -> list[str]:
        return column_labels(self.fit.coding, self.rename_level)

    def _eigenvalue_table(self, values: np.ndarray) -> pd.DataFrame:
        percentages = 100 * values / self.fit.principal.spectrum.inertia
        table = np.column_stack([values, percentages, percentages.cumsum()])
        return pd.DataFrame(table, axis_labels(len(values)), EIG_COLUMNS.copy(), copy=False)

    def _heading(self) -> list[Section]:
        coding = self.fit.coding
        lines = [
            self.title,
            f"{coding.tally.rows:,} rows; variables: {coding.n_numeric:,} numeric, "
            f"{len(coding.levels):,} categorical",
        ]
        if coding.missing:
            shown = [f"{name} {count:,}" for name, count in coding.missing.items()][:MOST_LISTED]
            more = ", ..." if len(coding.missing) > len(shown) else ""
            imputed = "" if self.preparation.imputer is None else ", imputed"
            lines.append(f"Missing values{imputed}: {', '.join(shown)}{more}")
        table = self.eig if self.is_rotated else self._eigenvalue_table(self.fit.axes.variances)
        return ["\n".join(lines), table.round(4), *self.notes]

    def sections(self) -> list[Section]:
        names = [*self._listed, *(name for name in self if name.endswith("_sup"))]
        # These are listed without being computed.
        applies = {
            "eig": True,
            "ind": self.has_rows,
            "ind_partial": self.has_rows,
            "rec_sup": False,
        }
        present = [n for n in names if (applies[n] if n in applies else self[n] is not None)]
        return [*self._heading(), self.directory(present)]

    def _summarized(self) -> dict[str, pd.DataFrame | None]:
        return {
            "Squared loadings (r² for numbers, η² for categories)": self.sqload,
            "Squared loadings of the supplementary variables": self.sqload_sup,
        }

    def summary_sections(self) -> list[Section]:
        sections = self._heading()
        for title, table in self._summarized().items():
            if table is not None:
                sections += [f"{title}:", table.round(2)]
        return sections


@dataclass(frozen=True, repr=False, eq=False)
class PCAmixResult(Result):
    """The result of `PCAmix`."""

    title = "PCAmix: principal component analysis of mixed data"


@dataclass(frozen=True, repr=False, eq=False)
class PCArotResult(Result):
    """The result of `PCArot`."""

    title = "PCArot: varimax rotation of principal components"
    _listed: ClassVar[list[str]] = [*Result._listed, "T", "theta", "iter"]

    @property
    def _rotation(self) -> Rotation:
        assert self.fit.rotation is not None
        return self.fit.rotation

    @slot
    def eig(self) -> pd.DataFrame:
        """Variances of the rotated axes, with their percentages of the total inertia."""
        return self.explained

    @slot
    def T(self) -> pd.DataFrame:
        """The rotation matrix, from the principal axes (rows) to the rotated ones."""
        return by_axis(self._rotation.T, axis_labels(self.ndim), rotated=True)

    @slot
    def theta(self) -> float | None:
        """The angle in radians, when two axes are rotated."""
        return self._rotation.theta

    @slot
    def iter(self) -> int:
        """The number of sweeps over the pairs of axes."""
        return self._rotation.sweeps


AnyResult = TypeVar("AnyResult", bound=Result)


def check_result(obj: object) -> Result:
    if not isinstance(obj, Result):
        raise InputError(
            f"Expected a result of PCAmix, PCArot or MFAmix; got {type(obj).__name__}."
        )
    return obj
