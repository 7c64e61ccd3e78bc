"""R's functions for splitting and recoding tables, as views of the one coding."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.mfa import Groups
from pcamixdata.errors import InputError, quoted
from pcamixdata.results.printing import Section
from pcamixdata.results.recoded import Recoded, Standardized, indicators
from pcamixdata.results.slots import MaybeNone, Slots, slot
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.columns import kind_of, read_columns
from pcamixdata.tables.frames import Kind, Kinds, TableLike, as_frame, join_tables
from pcamixdata.tables.groups import GroupRule, GroupSpec
from pcamixdata.tables.intake import unwrap
from pcamixdata.tables.reader import Reader


@dataclass(frozen=True, repr=False, eq=False)
class Split(Slots):
    """The result of `splitmix`."""

    _frame: pd.DataFrame
    _is_numeric: np.ndarray

    def sections(self) -> list[Section]:
        sections: list[Section] = []
        for name in ("X_quanti", "X_quali"):
            if (table := self[name]) is not None:
                sections += [f".{name}: {len(table):,} rows", table.head()]
        return [*sections, *super().sections()]

    @slot
    def X_quanti(self) -> pd.DataFrame | MaybeNone:
        """The numeric variables, or None."""
        return self._frame[self.col_quant] if self.col_quant else None

    @slot
    def X_quali(self) -> pd.DataFrame | MaybeNone:
        """The categorical variables, or None."""
        return self._frame[self.col_qual] if self.col_qual else None

    @slot
    def col_quant(self) -> list[str]:
        """The names of the numeric variables."""
        return self._frame.columns[self._is_numeric].tolist()

    @slot
    def col_qual(self) -> list[str]:
        """The names of the categorical variables."""
        return self._frame.columns[~self._is_numeric].tolist()


@dataclass(frozen=True, repr=False, eq=False)
class GroupSplit(Slots):
    """The result of `splitgroups`."""

    _frame: pd.DataFrame
    _groups: Groups

    @slot
    def data_groups(self) -> dict[str, pd.DataFrame]:
        """The table of each group."""
        return {group: self._frame[names] for group, names in self._groups.items()}

    @slot
    def listvar_groups(self) -> Groups:
        """The variables of each group."""
        return self._groups


def splitmix(data: TableLike) -> Split:
    """Split a table into its numeric and its categorical variables.

    Integers are numeric. Text, booleans and the category dtype are categorical.

    Examples
    --------
    >>> from pcamixdata import splitmix
    >>> splitmix({"age": [31, 47], "owner": [True, False]}).col_qual
    ['owner']
    """
    frame = as_frame(data)
    is_numeric = [kind_of(column) is Kind.NUMERIC for _, column in frame.items()]
    return Split(frame.copy(), np.array(is_numeric, bool))


def splitgroups(
    data: TableLike, groups: GroupSpec, name_groups: Iterable[str] | None = None
) -> GroupSplit:
    """Split a table into groups of variables, given as for `MFAmix`.

    Examples
    --------
    >>> from pcamixdata import splitgroups
    >>> splitgroups({"x": [1, 2], "y": [3, 5], "z": [0, 1]}, [1, 2, 1]).listvar_groups
    {'1': ['x', 'z'], '2': ['y']}
    """
    frame = as_frame(data)
    resolved = GroupRule(groups, name_groups).resolve(frame.columns.tolist())
    return GroupSplit(frame.copy(), resolved)


def recod(
    X_quanti: TableLike = None, X_quali: TableLike = None, rename_level: bool = False
) -> Recoded:
    """Code a table as `PCAmix` does, and show every step as a dense table.

    Examples
    --------
    >>> from pcamixdata import recod
    >>> recod({"x": [1, 3]}, {"c": ["a", "b"]}).Z.round(2)
         x     a     b
    0 -1.0  0.71 -0.71
    1  1.0 -0.71  0.71
    """
    table, reader = unwrap(X_quanti)
    return Recoded(*reader.read(table, X_quali), rename_level)


def recodquant(X: TableLike) -> Standardized:
    """Replace missing numbers by their means, and standardize the table with divisor n.

    Examples
    --------
    >>> from pcamixdata import recodquant
    >>> recodquant({"x": [1, None, 3]}).Xcod["x"].tolist()
    [1.0, 2.0, 3.0]
    """
    frame = as_frame(X)
    kinds: Kinds = dict.fromkeys(frame.columns.tolist(), Kind.NUMERIC)
    return Standardized(Reader().code(frame, kinds, None), frame.index, False)


def recodqual(X: TableLike, rename_level: bool = False) -> pd.DataFrame:
    """Return the 0/1 indicators of a categorical table. A missing value is a row of zeros.

    Examples
    --------
    >>> from pcamixdata import recodqual
    >>> recodqual({"c": ["a", None, "b"]})
         a    b
    0  1.0  0.0
    1  0.0  0.0
    2  0.0  1.0
    """
    return indicators(*Reader().read(None, X), rename_level, missing=0)


def tab_disjonctif_NA(tab: TableLike, rename_level: bool = False) -> pd.DataFrame:
    """Return the 0/1 indicators of a categorical table. A missing value is a row of NaN.

    Examples
    --------
    >>> from pcamixdata import tab_disjonctif_NA
    >>> tab_disjonctif_NA({"c": ["a", None, "b"]})
         a    b
    0  1.0  0.0
    1  NaN  NaN
    2  0.0  1.0
    """
    frame, kinds = join_tables(None, tab)
    table = read_columns(frame, kinds)
    if not table.factors:
        raise InputError("The table has no columns to recode.")
    coding = learn_coding(table)
    if empty := [name for name, levels in coding.levels.items() if not levels]:
        raise InputError(f"Drop the columns that are all missing: {quoted(empty)}.")
    matrix = CodedMatrix(align_levels(table, coding.levels)[0], coding)
    return indicators(matrix, frame.index, rename_level, missing=np.nan)
