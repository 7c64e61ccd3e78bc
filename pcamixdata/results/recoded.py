"""The coded table in R's dense forms. No fit needs them: they are built only when read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.results.labels import column_labels, level_labels
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.columns import to_frame


@dataclass(frozen=True, repr=False, eq=False)
class Standardized(Slots):
    """The result of `recodquant`."""

    _matrix: CodedMatrix
    _index: pd.Index
    _rename_level: bool

    @property
    def _coding(self) -> Coding:
        return self._matrix.coding

    @property
    def _labels(self) -> list[str]:
        return column_labels(self._coding, self._rename_level)

    @slot
    def Z(self) -> pd.DataFrame:
        """The standardized table, (Y - g) / s."""
        columns = self._matrix.columns(slice(0, self._coding.n_columns))
        return pd.DataFrame(columns.T, self._index, self._labels, copy=False)

    @slot
    def g(self) -> pd.Series:
        """Each number's mean and each level's frequency."""
        return pd.Series(self._coding.centre, self._labels)

    @slot
    def s(self) -> pd.Series:
        """Each number's standard deviation (divisor n) and the root of each level's frequency."""
        return pd.Series(self._coding.scale, self._labels)

    @slot
    def Xcod(self) -> pd.DataFrame:
        """The numbers, with each missing one replaced by its variable's mean."""
        numbers, coding = self._matrix.table.numbers.T, self._coding
        filled = np.where(np.isnan(numbers), coding.centre[: coding.n_numeric], numbers)
        return pd.DataFrame(filled, self._index, coding.numeric)


@dataclass(frozen=True, repr=False, eq=False)
class Recoded(Standardized):
    """The result of `recod`, and the `rec` slot of a fit."""

    @slot
    def X(self) -> pd.DataFrame:
        """The numeric variables and the categorical ones, side by side."""
        return to_frame(self._matrix.table, self._index)

    @slot
    def X_quanti(self) -> pd.DataFrame | None:
        """The numeric variables."""
        return self.X[self._coding.numeric] if self.p1 else None

    @slot
    def X_quali(self) -> pd.DataFrame | None:
        """The categorical variables."""
        return self.X[list(self._coding.levels)] if self.p2 else None

    @slot
    def Y(self) -> pd.DataFrame:
        """The filled numbers, then the indicators G."""
        return pd.concat([self.Xcod, self.G], axis=1)

    @slot
    def W(self) -> pd.DataFrame:
        """The standardized numbers, then the centred indicators."""
        return self.Z * np.append(np.ones(self.p1), self._coding.scale[self.p1 :])

    @slot
    def G(self) -> pd.DataFrame | None:
        """The 0/1 indicators of the levels. A missing value is a row of zeros."""
        return indicators(self._matrix, self._index, self._rename_level, 0) if self.p2 else None

    @slot
    def Gcod(self) -> pd.DataFrame | None:
        """The indicators, divided by the root of their level's frequency."""
        return None if self.G is None else self.G.div(self._coding.scale[self.p1 :])

    @slot
    def n(self) -> int:
        """The number of rows."""
        return len(self._index)

    @slot
    def p(self) -> int:
        """The number of variables."""
        return self.p1 + self.p2

    @slot
    def p1(self) -> int:
        """The number of numeric variables."""
        return self._coding.n_numeric

    @slot
    def p2(self) -> int:
        """The number of categorical variables."""
        return len(self._coding.levels)

    @slot
    def indexj(self) -> pd.Series:
        """The variable of each column, counted from 1."""
        return pd.Series(np.repeat(np.arange(1, self.p + 1), self._coding.widths), self._labels)

    @slot
    def nbmoda(self) -> pd.Series | None:
        """The number of levels of each categorical variable."""
        counts = self._coding.widths[self.p1 :]
        return pd.Series(counts, list(self._coding.levels)) if self.p2 else None


def indicators(
    matrix: CodedMatrix, index: pd.Index, rename_level: bool, missing: float
) -> pd.DataFrame:
    """Return G, with `missing` across the levels of a missing value."""
    table, parts = matrix.table, []
    for factor in table.factors.values():
        codes = factor.codes[:, None]
        parts.append(
            np.where(codes == 0, float(missing), codes == np.arange(len(factor.levels)) + 1)
        )
    G = np.hstack(parts) if table.fractions is None else np.hstack(parts) + table.fractions
    return pd.DataFrame(G, index, level_labels(matrix.coding, rename_level))
