"""The result of MFAmix, rotated or not."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers
from pcamixdata.core.fit import Fit
from pcamixdata.core.mfa import Grouping, Groups
from pcamixdata.core.pcamix import Axes
from pcamixdata.results.analysis import PCAmixResult, PCArotResult, Result
from pcamixdata.results.families import Contributing, Loadings
from pcamixdata.results.labels import axis_labels, by_axis
from pcamixdata.results.slots import MaybeNone, slot


@dataclass(frozen=True, repr=False, eq=False)
class GroupTables(Contributing):
    """The groups of an MFAmix (`groups`)."""

    _fit: Fit
    _Lg: pd.DataFrame
    _parts: pd.DataFrame
    _shown = "contrib"

    def _contributions(self) -> pd.DataFrame:
        return self._parts

    @slot
    def cos2(self) -> pd.DataFrame:
        """Squared cosines: how much of a group's structure each axis holds."""
        return (self._parts**2).div(np.diag(self._Lg), axis=0)

    @slot
    def Lg(self) -> pd.DataFrame:
        """How much structure two groups share; on the diagonal, a group's dimensionality."""
        return self._Lg

    @slot
    def RV(self) -> pd.DataFrame:
        """Lg, scaled to lie between 0 and 1."""
        roots = np.sqrt(np.diag(self._Lg))
        return self._Lg / np.outer(roots, roots)


@dataclass(frozen=True, repr=False, eq=False)
class MFAmixResult(Result):
    """The result of `MFAmix`."""

    title = "MFAmix: multiple factor analysis of mixed data"
    _listed: ClassVar[list[str]] = [
        *Result._listed,
        *("eig_separate", "separate_analyses", "groups", "partial_axes", "ind_partial"),
        *("inertia_ratio", "listvar_group", "global_pca"),
    ]

    @property
    def _grouping(self) -> Grouping:
        assert self.fit.grouping is not None
        return self.fit.grouping

    @slot
    def global_pca(self) -> Result:
        """The PCAmix of all variables, each weighted by 1 / its group's first eigenvalue."""
        return self.with_fit(replace(self.fit, grouping=None))

    @slot
    def separate_analyses(self) -> dict[str, PCAmixResult]:
        """The PCAmix of each group alone."""
        table = self.fit.table
        return {
            group: PCAmixResult(
                Fit(own, None if table is None else table.select(own.coding.names)),
                self.row_labels,
                self.rename_level,
                preparation=self.preparation,
            )
            for group, own in self._grouping.separate.items()
        }

    @slot
    def eig_separate(self) -> pd.DataFrame:
        """The eigenvalues of each group alone; NaN past its rank."""
        count = min(self._grouping.ndim, self.fit.coding.n_columns)
        columns = {name: pd.Series(own.variances) for name, own in self._grouping.separate.items()}
        return pd.DataFrame(columns).reindex(range(count)).set_axis(axis_labels(count))

    @slot
    def groups(self) -> GroupTables:
        """Groups: contrib, contrib_pct, cos2, Lg, RV."""
        parts = _group_links(self.active, self._grouping.separate)
        Lg = pd.DataFrame(self._grouping.Lg, parts.index, parts.index)
        return GroupTables(self.fit, Lg, parts)

    @slot
    def partial_axes(self) -> dict[str, pd.DataFrame]:
        """For each group, the correlations of its own axes with the global ones."""
        return _partial_axes(self.active, self._grouping.separate)

    @slot
    def ind_partial(self) -> dict[str, pd.DataFrame]:
        """For each group, the individuals as that group alone sees them."""
        return self.partial_scores()

    def partial_scores(self, rows: Integers | None = None) -> dict[str, pd.DataFrame]:
        """Return `ind_partial` for just the rows at these positions, counted from 0."""
        matrix, labels, groups = self.fit.matrix, self.labels(), self._grouping.groups
        if rows is not None:
            rows = np.asarray(rows, int)
            matrix, labels = replace(matrix, table=matrix.table.take(rows)), labels[rows]
        directions = len(groups) * self.fit.axes.directions
        return {
            group: by_axis(
                matrix.select(names).times(directions[matrix.coding.columns(names)]),
                labels,
                self.is_rotated,
            )
            for group, names in groups.items()
        }

    @slot
    def inertia_ratio(self) -> pd.Series:
        """For each axis, how closely the partial individuals agree, from 0 to 1."""
        T, parts = self.fit.T, self._grouping.partial_covariances
        total = parts.sum(axis=0)[: len(T), : len(T)]
        spread = (T.T @ total @ T if self.is_rotated else total).diagonal()
        return pd.Series(1 / (len(parts) * spread), axis_labels(self.ndim, self.is_rotated))

    @slot
    def listvar_group(self) -> Groups:
        """The variables of each group."""
        return self._grouping.groups

    @slot
    def lst_groups(self) -> dict[str, pd.DataFrame]:
        """The table of each group."""
        return {group: self.data[names] for group, names in self._grouping.groups.items()}

    @slot
    def index_group(self) -> pd.Series:
        """The group of each number and each level, counted from 1."""
        return pd.Series(self.fit.coding.per_column(self.index_group2.to_numpy()), self._columns)

    @slot
    def index_group2(self) -> pd.Series:
        """The group of each variable, counted from 1."""
        groups = enumerate(self._grouping.groups.values(), 1)
        numbers = {name: number for number, names in groups for name in names}
        return pd.Series(numbers)[self.fit.coding.variables]

    @slot
    def group_sup(self) -> pd.DataFrame | MaybeNone:
        """Each supplementary group's link with each axis, on the scale of groups.contrib."""
        extra, groups = self.supplementary, self._separate_sup
        return _group_links(extra, groups) if extra and groups else None

    @slot
    def partial_axes_sup(self) -> dict[str, pd.DataFrame] | MaybeNone:
        """For each supplementary group, the correlations of its own axes with the global ones."""
        extra, groups = self.supplementary, self._separate_sup
        return _partial_axes(extra, groups) if extra and groups else None

    @slot
    def listvar_group_sup(self) -> Groups | MaybeNone:
        """The variables of each supplementary group."""
        return {group: own.coding.names for group, own in self._separate_sup.items()} or None

    @property
    def _separate_sup(self) -> dict[str, Axes]:
        return self.fit.supplement.separate if self.fit.supplement else {}

    def _summarized(self) -> dict[str, pd.DataFrame | None]:
        return super()._summarized() | {
            "Contributions of the groups (%)": self.groups.contrib_pct,
            "RV coefficients between the groups": self.groups.RV,
        }


@dataclass(frozen=True, repr=False, eq=False)
class MFArotResult(PCArotResult, MFAmixResult):
    """The result of `PCArot` on that of `MFAmix`. It has the slots of both."""

    title = "PCArot: varimax rotation of a multiple factor analysis"
    _listed: ClassVar[list[str]] = [*MFAmixResult._listed, "T", "theta", "iter"]


def result_class(fit: Fit) -> type[Result]:
    if fit.grouping is None:
        return PCAmixResult if fit.rotation is None else PCArotResult
    return MFAmixResult if fit.rotation is None else MFArotResult


def _group_links(loadings: Loadings, separate: dict[str, Axes]) -> pd.DataFrame:
    """Return each group's sum of squared loadings, divided by its μ."""
    sums = [
        loadings.squared[loadings.coding.positions(own.coding.names)].sum(axis=0) / own.variances[0]
        for own in separate.values()
    ]
    return by_axis(np.array(sums), list(separate), loadings.rotated)


def _partial_axes(loadings: Loadings, separate: dict[str, Axes]) -> dict[str, pd.DataFrame]:
    tables = {}
    for group, own in separate.items():
        correlations = own.standardizing.T @ loadings.A[loadings.coding.columns(own.coding.names)]
        labels = [f"{axis}.{group}" for axis in axis_labels(own.ndim)]
        tables[group] = by_axis(correlations, labels, loadings.rotated)
    return tables
