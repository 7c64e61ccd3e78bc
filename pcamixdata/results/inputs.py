"""The slots that describe what went into an analysis, and those that describe missing values."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.answers import nonresponse_shares
from pcamixdata.core.arrays import reciprocal
from pcamixdata.core.fit import Fit
from pcamixdata.core.table import Table
from pcamixdata.results.families import Loadings
from pcamixdata.results.labels import axis_labels, by_axis
from pcamixdata.results.recoded import Recoded
from pcamixdata.results.slots import MaybeNone, Model, slot
from pcamixdata.tables.columns import as_given
from pcamixdata.tables.prepared import Preparation


@dataclass(frozen=True, repr=False, eq=False)
class Inputs(Model):
    """A fit with its labels. The fields are internal, and may change between releases."""

    fit: Fit
    row_labels: pd.Index | None = None
    rename_level: bool = False
    rename_level_sup: bool = False
    preparation: Preparation = field(default_factory=Preparation)

    @property
    def is_rotated(self) -> bool:
        return self.fit.rotation is not None

    @cached_property
    def active(self) -> Loadings:
        return Loadings(self.fit.coding, self.fit.axes.loadings, self.rename_level, self.is_rotated)

    @cached_property
    def supplementary(self) -> Loadings | None:
        if (extra := self.fit.supplement) is None:
            return None
        A = extra.loadings[:, : len(self.fit.T)] @ self.fit.T
        return Loadings(extra.coding, A, self.rename_level_sup, self.is_rotated)

    @property
    def families(self) -> list[Loadings]:
        return [self.active] if self.supplementary is None else [self.active, self.supplementary]

    def tables(self) -> list[Table]:
        """Return the rows of the active variables, and of any supplementary ones, or refuse."""
        own, extra = self.fit.matrix.table, self.fit.supplement
        return [own] if extra is None or extra.table is None else [own, extra.table]

    def labels(self) -> pd.Index:
        """Return the rows' labels, or refuse."""
        table = self.fit.matrix.table
        return pd.RangeIndex(len(table)) if self.row_labels is None else self.row_labels

    @slot
    def has_rows(self) -> bool:
        """Whether the result keeps its rows. A fit in chunks and a loaded model do not."""
        return self.fit.table is not None

    @slot
    def data(self) -> pd.DataFrame:
        """The table that was fitted, with any supplementary variables, before any imputation."""
        parts, names = [], []
        for table in (table.observed for table in self.tables()):
            table = table.select([name for name in table.names if name not in names])
            parts.append(pd.DataFrame(table.numbers.T, columns=table.numeric, copy=True))
            factors = {name: replace(own, declared=True) for name, own in table.factors.items()}
            parts.append(pd.DataFrame({name: as_given(own) for name, own in factors.items()}))
            names += table.names
        return pd.concat(parts, axis=1)[names].set_axis(self.labels())

    @slot
    def weight_row(self) -> pd.Series | MaybeNone:
        """The row weights, or None."""
        weights = self.fit.matrix.table.weights
        return None if weights is None else pd.Series(weights, self.labels(), name="weight")

    @slot
    def weight_type(self) -> str:
        """What the row weights are: "sampling" or "counts"."""
        return self.fit.coding.tally.weight_type

    @slot
    def variables(self) -> pd.DataFrame:
        """Each variable's kind, role, group and weight, and how much of it is missing."""
        fit, tables = self.fit, []
        separate = [{} if own is None else own.separate for own in (fit.grouping, fit.supplement)]
        for family, answers, groups in zip(self.families, fit.answers, separate, strict=False):
            coding, is_active = family.coding, family is self.active
            group_of = {n: group for group, own in groups.items() for n in own.coding.names}
            absent = dict(zip(answers.coding.missing, 1 - answers.shares, strict=True))
            columns: dict[str, Any] = {
                "kind": ["numeric"] * coding.n_numeric + ["categorical"] * len(coding.levels),
                "supplementary": not is_active,
                "group": pd.Series(
                    [*map(group_of.get, coding.variables)], coding.variables, object
                ),
                "weight": fit.axes.weights if is_active else 0.0,
                "missing": [coding.missing.get(name, 0) for name in coding.variables],
                "missing_share": [absent.get(name, 0.0) for name in coding.variables],
            }
            tables.append(pd.DataFrame(columns, coding.variables))
        return pd.concat(tables)

    @slot
    def categories(self) -> pd.DataFrame:
        """Each level's variable, frequency and role, and its rank if its variable is ordered."""
        parts = []
        ranks: dict[tuple[str, str], float] = {}
        for table in self.tables() if self.has_rows else []:
            for name, factor in table.factors.items():
                if factor.ordered:
                    ranks |= {(name, level): at for at, level in enumerate(factor.originals, 1)}
        for family in self.families:
            coding = family.coding
            keys = zip(coding.level_owners, coding.level_names, strict=True)
            columns: dict[str, Any] = {
                "variable": pd.array(coding.level_owners, str),
                "level": pd.array(coding.level_names, str),
                "frequency": coding.frequencies,
                "supplementary": family is not self.active,
                "rank": np.array([ranks.get(key, np.nan) for key in keys]),
            }
            parts.append(pd.DataFrame(columns, pd.Index(family.level_labels, dtype=str)))
        return pd.concat(parts)

    @slot
    def filled(self) -> pd.Series:
        """How many cells were missing, for each active and then each supplementary variable."""
        codings = [family.coding for family in self.families]
        counts = [coding.missing.get(name, 0) for coding in codings for name in coding.variables]
        return pd.Series(counts, [name for coding in codings for name in coding.variables])

    @slot
    def missing_coord(self) -> pd.DataFrame:
        """For each variable with missing values, the mean standardized score of those rows."""
        parts = []
        for answers in self.fit.answers:
            # Scores have mean 0, so the rows that did not answer balance those that did.
            means = -answers.means * (answers.shares * reciprocal(1 - answers.shares))[:, None]
            parts.append(
                by_axis(means, pd.Index([*answers.coding.missing], dtype=str), self.is_rotated)
            )
        return pd.concat(parts)

    @slot
    def nonresponse(self) -> pd.Series:
        """The share of each axis, from 0 to 1, that comes from who answered and not from how."""
        axes = self.fit.axes
        return pd.Series(nonresponse_shares(axes), axis_labels(axes.ndim, self.is_rotated))

    @slot
    def rec(self) -> Recoded:
        """The coded table in all its forms, as recod returns it."""
        return Recoded(self.fit.matrix, self.labels(), self.rename_level)

    @slot
    def rec_sup(self) -> Recoded | MaybeNone:
        """The same for the supplementary variables."""
        if (extra := self.fit.supplement) is None:
            return None
        matrix = replace(self.fit.matrix, table=self.tables()[1], coding=extra.coding)
        return Recoded(matrix, self.labels(), self.rename_level_sup)

    @slot
    def Z(self) -> pd.DataFrame:
        """The standardized table, the same as rec.Z."""
        return self.rec.Z

    @slot
    def W(self) -> pd.DataFrame:
        """The standardized numbers and centred indicators, the same as rec.W."""
        return self.rec.W
