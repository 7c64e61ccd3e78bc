"""The result of MFAmix."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.decomposition import Solution
from pcamixdata.core.grouping import Grouping, Groups
from pcamixdata.core.projection import project
from pcamixdata.results.analysis import Fit, PCAmixResult, Result
from pcamixdata.results.families import Contributing, Loadings
from pcamixdata.results.labels import COMPACT, SPACED, axis_labels, by_axis
from pcamixdata.results.slots import slot


@dataclass(frozen=True, repr=False, eq=False)
class GroupTables(Contributing):
    """The groups of an MFAmix (`groups`)."""

    _solution: Solution
    _links: Floats
    _parts: pd.DataFrame

    def _contributions(self) -> pd.DataFrame:
        return self._parts

    @slot
    def Lg(self) -> pd.DataFrame:
        """How much structure two groups share; on the diagonal, a group's dimensionality."""
        return pd.DataFrame(self._links, self._parts.index, self._parts.index)

    @slot
    def RV(self) -> pd.DataFrame:
        """Lg, scaled to lie between 0 and 1."""
        roots = np.sqrt(self._links.diagonal())
        return self.Lg / np.outer(roots, roots)


@dataclass(frozen=True, repr=False, eq=False)
class MFAmixResult(Result):
    """The result of `MFAmix`."""

    grouping: Grouping
    """The arrays behind the slots of the groups. It is internal, like `fit`."""

    _title = "MFAmix: multiple factor analysis of mixed data"
    _listed: ClassVar[list[str]] = [
        *Result._listed,
        *("eig_separate", "separate_analyses", "groups", "partial_axes", "ind_partial"),
        *("inertia_ratio", "listvar_group", "global_pca"),
    ]

    @slot
    def global_pca(self) -> PCAmixResult:
        """The PCAmix of all variables, each weighted by 1 / its group's first eigenvalue."""
        return PCAmixResult(self.fit)

    @slot
    def separate_analyses(self) -> dict[str, PCAmixResult]:
        """The PCAmix of each group alone."""
        table = self.fit.table
        return {
            group: PCAmixResult(
                Fit(own, table and table.select(own.coding.names), self.fit.rename_level)
            )
            for group, own in self.grouping.separate.items()
        }

    @slot
    def eig_separate(self) -> pd.DataFrame:
        """The eigenvalues of each group alone; NaN past its rank."""
        count = min(self.grouping.ndim, self.fit.coding.n_columns)
        columns = {name: pd.Series(own.variances) for name, own in self.grouping.separate.items()}
        return pd.DataFrame(columns).reindex(range(count)).set_axis(axis_labels(SPACED, count))

    @slot
    def groups(self) -> GroupTables:
        """Groups: contrib, contrib_pct, Lg, RV."""
        parts = _group_links(self.fit.active, self.grouping.separate, SPACED)
        return GroupTables(self.fit.solution, self.grouping.links, parts)

    @slot
    def partial_axes(self) -> dict[str, pd.DataFrame]:
        """For each group, the correlations of its own axes with the global ones."""
        return _partial_axes(self.fit.active, self.grouping.separate)

    @slot
    def ind_partial(self) -> dict[str, pd.DataFrame]:
        """For each group, the individuals as that group alone sees them."""
        table, coding, groups = self.fit.rows(), self.fit.coding, self.listvar_group
        directions = len(groups) * self.fit.solution.directions
        return {
            group: by_axis(
                project(
                    table.select(names), coding.select(names), directions[coding.columns(names)]
                ),
                table.index,
                SPACED,
            )
            for group, names in groups.items()
        }

    @slot
    def inertia_ratio(self) -> pd.Series:
        """For each axis, how closely the partial individuals agree, from 0 to 1."""
        partial = self.grouping.partial_variances
        ratios = self.fit.solution.variances / (len(partial) * partial.sum(axis=0))
        return pd.Series(ratios, axis_labels(SPACED, self.ndim))

    @slot
    def listvar_group(self) -> Groups:
        """The variables of each group."""
        return {group: own.coding.names for group, own in self.grouping.separate.items()}

    @slot
    def group_sup(self) -> pd.DataFrame | None:
        """Each supplementary group's link with each axis, on the scale of groups.contrib."""
        loadings = self.fit.supplementary
        return None if loadings is None else _group_links(loadings, self._separate_sup, COMPACT)

    @slot
    def partial_axes_sup(self) -> dict[str, pd.DataFrame] | None:
        """For each supplementary group, the correlations of its own axes with the global ones."""
        loadings = self.fit.supplementary
        return None if loadings is None else _partial_axes(loadings, self._separate_sup)

    @slot
    def listvar_group_sup(self) -> Groups | None:
        """The variables of each supplementary group."""
        return {group: own.coding.names for group, own in self._separate_sup.items()} or None

    @property
    def _separate_sup(self) -> dict[str, Solution]:
        return self.fit.supplement.separate if self.fit.supplement else {}


def group_of(result: Result, family: Loadings) -> dict[str, str]:
    """Map each active, or each supplementary, variable to its group, if the result has groups."""
    if not isinstance(result, MFAmixResult):
        return {}
    groups = result.listvar_group if family is result.fit.active else result.listvar_group_sup or {}
    return {name: group for group, names in groups.items() for name in names}


def _group_links(loadings: Loadings, separate: dict[str, Solution], style: str) -> pd.DataFrame:
    sums = [
        loadings.squared[loadings.coding.positions(own.coding.names)].sum(axis=0) / own.variances[0]
        for own in separate.values()
    ]
    return by_axis(np.array(sums), list(separate), style)


def _partial_axes(loadings: Loadings, separate: dict[str, Solution]) -> dict[str, pd.DataFrame]:
    tables = {}
    for group, own in separate.items():
        standardizing = own.directions / np.sqrt(own.variances)
        correlations = standardizing.T @ loadings.values[loadings.coding.columns(own.coding.names)]
        labels = [f"{axis}.{group}" for axis in axis_labels(SPACED, own.ndim)]
        tables[group] = by_axis(correlations, labels, SPACED)
    return tables
