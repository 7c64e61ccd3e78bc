"""Filling missing values from the axes of the table itself, as R's missMDA does."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from itertools import compress, islice
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.imputation import Imputation, VanishedLevel
from pcamixdata.core.imputer import AxesImputer, likeliest_levels
from pcamixdata.core.table import Table, WeightType
from pcamixdata.errors import (
    ConvergenceWarning,
    Fault,
    InputError,
    Option,
    UnknownLevelWarning,
    check_choice,
    check_count,
    quoted,
    warn,
)
from pcamixdata.preparation.editing import detached, named_as, with_columns
from pcamixdata.preparation.results import PreparedResult, extended, unpack
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import slot
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.checks import check_finite
from pcamixdata.tables.chunks import comes_in_parts
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import TableLike, kinds_of
from pcamixdata.tables.prepared import Change, Preparation, PreparedTable
from pcamixdata.tables.progress import with_progress

Method: TypeAlias = Literal["regularized", "em"]
# For each categorical variable, the value that the user's table had for each level's text.
Originals: TypeAlias = Mapping[str, Mapping[str, Any]]

MOST_FRACTIONS = 200_000_000  # a fraction for each level of each missing cell: 2.4 GB
MOST_IMPUTED_LEVELS = 5000  # of a variable with missing cells: a fit relates each to each other
# R's threshold is on the misfit. One this much lower, on the axes, stops as near the fixed point.
STRICTER = 100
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
        frame = super().transform(new)
        return named_as(new, completed(self._imputer, frame, self._originals, are_new=True))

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
        How little must change in a round for it to be the last. Lower is more precise.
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
    2   50.0   525.4      1.0       0.0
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
        prepared.source,
        _ending_with(imputer, prepared.preparation, table),
        weight_row=prepared.weight_row,
        weight_type=prepared.weight_type,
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
    imputer, _ = _learn(table, ncp, Settings())
    return replace(prepared, preparation=_ending_with(imputer, prepared.preparation, table))


def _ending_with(imputer: AxesImputer, earlier: Preparation, table: Table) -> Preparation:
    counts = {name: int(np.count_nonzero(~table.is_present(name))) for name in table.names}
    changes = [Change(name, "imputed", count) for name, count in counts.items() if count]
    return replace(extended(earlier, [], changes), imputer=imputer)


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
        detached(frame),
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
            if last.change <= settings.threshold / STRICTER:
                return AxesImputer.of(coding, last.estimate, settings.ridge), count
    except VanishedLevel as error:
        at = error.args[0] - coding.n_numeric
        name, level = coding.level_owners[at], coding.level_names[at]
        cause = f"Imputation drove the frequency of {level!r}, in column {name!r}, below zero."
        fewer = Fault("", Option("Or use fewer axes, with {}.", "ncp", k - 1))
        raise InputError(Fault(cause, POOL, (name,)), fewer) from None
    warn(
        f"The imputation had not converged by round {settings.maxiter:,}, so the filled values "
        "are not final. Use fewer axes, or allow more rounds.",
        ConvergenceWarning,
    )
    return AxesImputer.of(coding, last.estimate, settings.ridge), settings.maxiter


def _check_fractions(coding: Coding) -> None:
    """Refuse a table whose filled indicators would be too many to store or to fit."""
    widths = {name: len(own) for name, own in coding.levels.items() if name in coding.missing}
    cells = {name: width * coding.missing[name] for name, width in widths.items()}
    if max(widths.values(), default=0) > MOST_IMPUTED_LEVELS:
        name = max(widths, key=widths.__getitem__)
        limit = f"An imputed variable can have {MOST_IMPUTED_LEVELS:,} levels at most."
    elif (total := sum(cells.values())) > MOST_FRACTIONS:
        name = max(cells, key=cells.__getitem__)
        limit = (
            f"With a fraction for each level of each missing cell, the table would need "
            f"{total:,}, and the limit is {MOST_FRACTIONS:,}."
        )
    else:
        return
    cause = (
        f"Column {name!r} has {widths[name]:,} levels and {coding.missing[name]:,} missing cells."
    )
    raise InputError(Fault(f"{cause} {limit}", POOL, (name,)))


def _filled_table(imputer: AxesImputer, frame: pd.DataFrame, are_new: bool = False) -> Table:
    kinds = kinds_of(imputer.numeric, imputer.levels)
    table, unseen = align_levels(read_columns(frame, kinds, copy=False), imputer.levels)
    if unseen and are_new:
        found = "; ".join(f"{name!r} has {quoted(counts, 5)}" for name, counts in unseen.items())
        warn(
            f"The imputation never saw these levels: {found}. They stay as they are, and do not "
            "help to fill the other cells.",
            UnknownLevelWarning,
        )
    check_finite(table, np.isinf(table.numbers).any(axis=1))
    return imputer.fill(table)


def completed(
    imputer: AxesImputer,
    frame: pd.DataFrame,
    originals: Originals | None = None,
    are_new: bool = False,
) -> pd.DataFrame:
    """Fill a frame's missing cells. A level is the likeliest, and other cells stay as they are."""
    table = _filled_table(imputer, frame, are_new)
    incomplete = compress(table.numeric, np.isnan(table.observed.numbers).any(axis=1))
    dtypes = frame.dtypes.to_dict()
    columns = {name: _as_numbers(table.values(name), dtypes[name]) for name in incomplete}
    for name, codes in likeliest_levels(table):
        factor = table.factors[name]
        values = {**(originals or {}).get(name, {}), **factor.originals}
        levels = [values.get(level, level) for level in factor.levels]
        columns[name] = _with_levels(frame[name], levels, codes)
    return with_columns(frame, columns)


def _as_numbers(values: Floats, dtype: Any) -> Any:
    """Keep a column's dtype, unless it cannot hold a fraction."""
    if dtype.kind != "f":
        dtype = pd.Float64Dtype() if dtype.kind in "iu" else np.dtype(float)
    return (
        values.astype(dtype, copy=False) if isinstance(dtype, np.dtype) else pd.array(values, dtype)
    )


def _with_levels(column: pd.Series, levels: list[Any], codes: Integers) -> Any:
    """Put `levels[code - 1]` in the missing cells, and keep the dtype if it can hold the levels."""
    cells, is_missing = column.array, column.isna().to_numpy()
    if isinstance(cells, pd.Categorical):
        known = set(cells.categories.tolist())
        if absent := [level for level in levels if level not in known]:
            cells = cells.add_categories(absent)
        place = {level: at for at, level in enumerate(cells.categories.tolist())}
        places = np.array([-1, *map(place.get, levels)], cells.codes.dtype)
        filled = np.where(is_missing, places.take(codes), cells.codes)
        return pd.Categorical.from_codes(filled, dtype=cells.dtype)
    fills = pd.Series(levels).take(codes[is_missing] - 1)
    if is_missing.all():  # an empty column's dtype is an accident
        return fills.array
    column = column.copy()
    try:
        column.array[is_missing] = fills.to_numpy()
    except (TypeError, ValueError):
        return _with_levels(column.astype(object), levels, codes)
    return column
