"""Filling missing values from the axes of the table itself, as R's missMDA does."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from itertools import islice
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.imputation import Imputation, VanishedLevel
from pcamixdata.core.imputer import AxesImputer
from pcamixdata.core.table import Table, WeightType
from pcamixdata.errors import (
    ConvergenceWarning,
    Fault,
    InputError,
    Option,
    check_choice,
    check_count,
    warn,
)
from pcamixdata.preparation.editing import with_columns
from pcamixdata.preparation.results import PreparedResult, unpack
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import slot
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.checks import check_finite
from pcamixdata.tables.chunks import comes_in_parts
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import COPY_ON_WRITE, Kind, TableLike
from pcamixdata.tables.prepared import Change, PreparedTable
from pcamixdata.tables.progress import with_progress

Method: TypeAlias = Literal["regularized", "em"]
# For each categorical variable, the value that the user's table had for each level's text.
Originals: TypeAlias = Mapping[str, Mapping[str, Any]]

MOST_FRACTIONS = 200_000_000  # a fraction for each level of each missing cell: 2.4 GB
POOL = Option("Merge rare levels by preparing the table with {}.", "pool", 0.01)


@dataclass(frozen=True)
class Settings:
    """The options that `imputeFAMD` and `estim_ncpFAMD` share."""

    method: Method = "regularized"
    coeff_ridge: float = 1
    threshold: float = 1e-6
    maxiter: int = 1000

    def __post_init__(self) -> None:
        check_choice("method", self.method, ("regularized", "em"))
        object.__setattr__(self, "maxiter", check_count("maxiter", self.maxiter))
        for name in ("coeff_ridge", "threshold"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise InputError(f"{name} must be a number, zero or more; got {value!r}.")

    @property
    def ridge(self) -> float:
        return 0 if self.method == "em" else self.coeff_ridge


@dataclass(frozen=True, repr=False, eq=False)
class Imputed(PreparedResult):
    """The result of `imputeFAMD`. Pass it to `PCAmix` or `MFAmix` in place of a table."""

    _imputer: AxesImputer
    _originals: Originals
    _columns: pd.Index  # as they were given, which need not be as text
    _rounds: int

    @slot
    def data(self) -> pd.DataFrame:
        """The table, with its missing values."""
        return self.source.set_axis(self._columns, axis=1)

    @slot
    def completeObs(self) -> pd.DataFrame:
        """The table with its missing cells filled. A level is the likeliest one."""
        filled = completed(self._imputer, self.source, self._originals)
        return filled.set_axis(self._columns, axis=1)

    @slot
    def tab_disj(self) -> pd.DataFrame:
        """The numbers and the indicators, which are fractions where they were filled."""
        coding, table = self._imputer.coding, _filled_table(self._imputer, self.source)
        width = coding.n_columns
        as_it_is = replace(coding, centre=np.zeros(width), scale=np.ones(width))
        values = CodedMatrix(table, as_it_is).columns(slice(0, width))
        levels = map("{}={}".format, coding.level_owners, coding.level_names)
        labels = pd.Index([*coding.numeric, *levels])
        order = np.concatenate([coding.columns([n]) for n in table.names])
        return pd.DataFrame(values[order].T, self.source.index, labels[order], copy=False)

    @slot
    def ncp(self) -> int:
        """The number of axes that were used."""
        return self._imputer.loadings.shape[1]

    @slot
    def iter(self) -> int:
        """The number of rounds."""
        return self._rounds

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Fill other rows from the same axes, each on its own. A level is the likeliest one."""
        filled = completed(self._imputer, super().transform(new), self._originals)
        given = {str(name): name for name in new.columns} if isinstance(new, pd.DataFrame) else {}
        return filled.rename(columns=given)

    def sections(self) -> list[Section]:
        counts = [c.cells for c in self.preparation.changes if c.action == "imputed"]
        size = "{:,} rows and {:,} columns".format(*self.source.shape)
        account = f"Cells filled: {sum(counts):,}; columns: {len(counts):,}; axes used: {self.ncp}"
        return [f"Imputed table: {size}", account, self.directory(self.keys())]


def imputeFAMD(
    X: TableLike,
    ncp: int = 2,
    method: Method = "regularized",
    coeff_ridge: float = 1,
    threshold: float = 1e-6,
    maxiter: int = 1000,
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> Imputed:
    """Fill the missing values of numbers and categories from the table's first axes.

    Pass the result itself to `PCAmix` or `MFAmix`. They then fit the fractional indicators, and
    fill the rows given to `predict` in the same way. A fit of `completeObs` can have false axes.

    Parameters
    ----------
    X
        A table in memory, or a result of `prepare` or `yeojohnson`.
    ncp
        The number of axes, which `estim_ncpFAMD` helps to choose. It is cut to one less than the
        number of variables, and two less than that of rows. With 0, cells get their column's mean.
    method
        "regularized" shrinks the axes by the noise. "em" does not, and tends to overfit.
    coeff_ridge
        Multiplies the noise. Above 1, the filled values are nearer to the means.
    threshold
        The rounds stop when the squared change in the axes and the coding falls to this.
    maxiter
        The most rounds. Reaching it gives a `ConvergenceWarning`.
    weight_row
        A weight for each row, or the name of the column that holds them, which passes through.
        A fit on the result uses them too.
    weight_type
        "sampling", or "counts" if a row stands for that many identical rows.

    Returns
    -------
    Imputed

    Examples
    --------
    >>> from pcamixdata import PCAmix, imputeFAMD
    >>> flats = {
    ...     "area": [30, 45, 50, 80, 95, 110],
    ...     "rent": [400, 520, None, 900, 1050, 1200],
    ...     "lift": ["no", "no", "no", "yes", None, "yes"],
    ... }
    >>> filled = imputeFAMD(flats, ncp=1)
    >>> filled.tab_disj.round(1)
        area    rent  lift=no  lift=yes
    0   30.0   400.0      1.0       0.0
    1   45.0   520.0      1.0       0.0
    2   50.0   525.5      1.0       0.0
    3   80.0   900.0      0.0       1.0
    4   95.0  1050.0      0.1       0.9
    5  110.0  1200.0      0.0       1.0
    >>> PCAmix(filled).eig["Eigenvalue"].round(2).tolist()
    [2.87, 0.08, 0.0]
    """
    settings = Settings(method, coeff_ridge, threshold, maxiter)
    prepared, table = read_whole(X, weight_row, weight_type)
    imputer, rounds = _learn(table, ncp, settings)
    given = X.data if isinstance(X, PreparedResult) else X
    return Imputed(
        **_with(prepared, imputer, table),
        _imputer=imputer,
        _originals={name: factor.originals for name, factor in table.factors.items()},
        _columns=given.columns if isinstance(given, pd.DataFrame) else prepared.source.columns,
        _rounds=rounds,
    )


def with_imputer(
    prepared: PreparedTable, ncp: int, untouched: Collection[str] = ()
) -> PreparedTable:
    """Add an imputation of all columns but the `untouched`, with the table's own weights."""
    prepared, table = read_whole(prepared, untouched=untouched)
    return PreparedTable(**_with(prepared, _learn(table, ncp, Settings())[0], table))


def _with(prepared: PreparedTable, imputer: AxesImputer, table: Table) -> dict[str, Any]:
    """Return the fields of the prepared table, once it has the imputer."""
    counts = {name: int(np.count_nonzero(~table.is_present(name))) for name in table.names}
    changes = [Change(name, "imputed", count) for name, count in counts.items() if count]
    earlier = prepared.preparation
    preparation = replace(earlier, imputer=imputer, changes=(*earlier.changes, *changes))
    return {f.name: getattr(prepared, f.name) for f in fields(PreparedTable)} | {
        "preparation": preparation
    }


def read_whole(
    X: TableLike,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
    untouched: Collection[str] = (),
) -> tuple[PreparedTable, Table]:
    """Check a table as a fit would. Return it safe from later edits, and as numbers and codes."""
    source, reader = unpack(X, weight_row, weight_type)
    if comes_in_parts(source):
        raise InputError("Imputation needs the whole table in memory. Read it whole.")
    frame, kinds, weights = reader.join(source, None)
    kinds = {name: kind for name, kind in kinds.items() if name not in untouched}
    table = reader.code(frame, kinds, weights).table
    prepared = PreparedTable(
        frame.copy(deep=not COPY_ON_WRITE),
        reader.preparation,
        weight_row=reader.weight_row if isinstance(reader.weight_row, str) else weights,
        weight_type=reader.weight_type,
    )
    return prepared, table


def _learn(table: Table, ncp: int, settings: Settings) -> tuple[AxesImputer, int]:
    """Return the imputer, and the number of rounds that it took."""
    ncp = check_count("ncp", ncp, 0)
    imputation = Imputation.of(table, settings.ridge)
    coding, k = imputation.coding, min(ncp, imputation.most_axes)
    _check_fractions(coding)
    rounds = with_progress(islice(imputation.rounds(k), settings.maxiter), "Imputing", "rounds")
    try:
        for count, last in enumerate(rounds, 1):
            if last.change <= settings.threshold:
                return AxesImputer.of(coding, last.estimate), count
    except VanishedLevel as error:
        at = error.args[0] - coding.n_numeric
        name, level = coding.level_owners[at], coding.level_names[at]
        cause = f"Imputation drove the frequency of {level!r}, in column {name!r}, below zero."
        fewer = Fault("", Option("Or use fewer axes, with {}.", "ncp", k - 1))
        raise InputError(Fault(cause, POOL, (name,)), fewer) from None
    warn(
        f"The imputation had not converged after {settings.maxiter:,} rounds: the last change was "
        f"{last.change:.1g}, for a threshold of {settings.threshold:g}. Use fewer axes than {k}.",
        ConvergenceWarning,
    )
    return AxesImputer.of(coding, last.estimate), settings.maxiter


def _check_fractions(coding: Coding) -> None:
    cells = {n: len(levels) * coding.missing.get(n, 0) for n, levels in coding.levels.items()}
    if (total := sum(cells.values())) > MOST_FRACTIONS:
        name = max(cells, key=cells.__getitem__)
        cause = (
            f"Imputation would store {total:,} fractions, one for each level of each missing cell, "
            f"and the limit is {MOST_FRACTIONS:,}. Column {name!r} has "
            f"{len(coding.levels[name]):,} levels and {coding.missing[name]:,} missing cells."
        )
        raise InputError(Fault(cause, POOL, (name,)))


def _filled_table(imputer: AxesImputer, frame: pd.DataFrame) -> Table:
    kinds = dict.fromkeys(imputer.numeric, Kind.NUMERIC)
    kinds |= dict.fromkeys(imputer.levels, Kind.CATEGORICAL)
    table = align_levels(read_columns(frame, kinds), imputer.levels)[0]
    check_finite(table, np.isinf(table.numbers).any(axis=1))
    return imputer.fill(table)


def completed(
    imputer: AxesImputer, frame: pd.DataFrame, originals: Originals | None = None
) -> pd.DataFrame:
    """Fill a frame's missing cells. A level is the likeliest, and other cells stay as they are."""
    table, columns = _filled_table(imputer, frame), {}
    for name in table.numeric:
        if not table.observed.is_present(name).all():
            columns[name] = _as_numbers(table.values(name), frame[name])
    for name, factor in table.factors.items():
        rows = np.flatnonzero(factor.codes == 0)
        if len(rows) and (is_missing := frame[name].isna().to_numpy()).any():
            assert table.fractions is not None
            rows = rows[is_missing[rows]]
            likeliest = table.fractions[rows][:, table.level_columns[name]].toarray().argmax(axis=1)
            values = {**(originals or {}).get(name, {}), **factor.originals}
            levels = pd.Index([values.get(level, level) for level in factor.levels])
            columns[name] = _with_levels(frame[name], rows, levels[likeliest])
    return with_columns(frame, columns)


def _as_numbers(values: np.ndarray, column: pd.Series) -> pd.Series:
    """Keep the column's dtype, unless it cannot hold a fraction."""
    dtype = column.dtype
    if dtype.kind != "f":
        dtype = pd.Float64Dtype() if dtype.kind in "iu" else np.dtype(float)
    return pd.Series(values, column.index, dtype)


def _with_levels(column: pd.Series, rows: np.ndarray, levels: pd.Index) -> pd.Series:
    if len(rows) == len(column) and not isinstance(column.dtype, pd.CategoricalDtype):
        return pd.Series(levels, column.index)  # an empty column's dtype is an accident
    cells = column.array.copy()
    if isinstance(cells, pd.Categorical):
        cells = cells.add_categories(levels.unique().difference(cells.categories, sort=False))
    try:
        cells[rows] = levels.to_numpy()
    except (TypeError, ValueError):  # a level that this dtype cannot hold
        return _with_levels(column.astype(object), rows, levels)
    return pd.Series(cells, column.index, cells.dtype)
