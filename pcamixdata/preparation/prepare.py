"""Making any table fit to analyse, in a way that can be replayed on new rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import pandas as pd

from pcamixdata.core.imputer import AxesImputer
from pcamixdata.core.table import WeightType
from pcamixdata.errors import Fault, InputError, Option, check_count
from pcamixdata.preparation.choices import Choices, MissingRule, Names, Ordinal, as_names
from pcamixdata.preparation.cleaning import Cleaning
from pcamixdata.preparation.editing import detached, with_columns
from pcamixdata.preparation.imputation import completed, with_imputer
from pcamixdata.preparation.power import learn_power
from pcamixdata.preparation.results import PreparedResult, extended, unpack
from pcamixdata.preparation.sources import Chunks, Source
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import slot
from pcamixdata.tables.chunks import comes_in_parts
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.prepared import Change
from pcamixdata.tables.weights import read_row_weights

# Weights that are not a column travel under this name, which no table has.
WEIGHTS = "\0weights"
# A printed account stays readable. `changes` has it in full.
MOST_PRINTED_CHANGES, MOST_PRINTED_DETAILS = 100, 5


@dataclass(frozen=True, repr=False, eq=False)
class Prepared(PreparedResult):
    """The result of `prepare`. Pass it to `PCAmix` or `MFAmix` in place of a table."""

    @slot
    def data(self) -> pd.DataFrame:
        """The prepared table, or its chunks. An imputed level is shown as the likeliest one."""
        return self._completed(self.source)

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Prepare other rows in the same way. No row is left out."""
        return self._completed(super().transform(new))

    def _completed(self, frame: pd.DataFrame) -> pd.DataFrame:
        imputer = self.preparation.imputer
        return completed(imputer, frame) if isinstance(imputer, AxesImputer) else frame

    def sections(self) -> list[Section]:
        size = "chunks"
        if isinstance(self.source, pd.DataFrame):
            size = "{:,} rows and {:,} columns".format(*self.source.shape)
        lines = describe_changes(self.preparation.changes, MOST_PRINTED_CHANGES)
        account = "\n".join(lines) or "Nothing needed to change."
        return [f"Prepared table: {size}", account, self.directory(self.keys())]


def describe_changes(changes: tuple[Change, ...], most: int | None = None) -> list[str]:
    """Write a line for each action on each column."""
    lines = []
    for (column, action), group in groupby(changes, lambda change: change[:2]):
        alike = list(group)
        cells = sum(change.cells for change in alike)
        count = "" if action == "left out" else f" ({cells:,} cell{'s' * (cells != 1)})"
        details = _shortened([change.detail for change in alike], MOST_PRINTED_DETAILS)
        lines.append(": ".join(filter(None, [column, action + count, ", ".join(details)])))
    return _shortened(lines, most)


def _shortened(items: list[str], most: int | None) -> list[str]:
    shown = items[:most]
    return shown + [f"and {len(items) - len(shown):,} more"] * (len(shown) < len(items))


def prepare(
    table: TableLike,
    *,
    categorical: Names = (),
    keep: Names = (),
    missing: MissingRule = "keep",
    ncp: int = 2,
    ordinal: Ordinal = (),
    pool: float | None = None,
    yeojohnson: bool = False,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> Prepared:
    """Make a table fit to analyse, and list what was done.

    Dates, free text, identifiers, constant and empty columns, and a row that adds up the others
    are left out. Tick boxes get two levels, stray spellings are merged, and numbers held as text
    become numbers. A fit on the result does the same to the rows given to `predict`.

    Parameters
    ----------
    table
        A table, a Dask DataFrame, chunks that can be read more than once, or an earlier result
        of `prepare` or `yeojohnson`.
    categorical
        Columns to take as categories, with their levels as typed.
    keep
        Columns to pass through untouched.
    missing
        "keep" leaves missing values to the fit, which follows R's rule. "level" makes the missing
        values of a category the level `(missing)`. "impute" fills them as `imputeFAMD` does.
    ncp
        The number of axes that imputation uses.
    ordinal
        Columns whose levels are scored 1, 2, ... in their order, or True for all ordered
        categories. A dict gives each column's levels, from the lowest; others become missing.
    pool
        The share of the rows below which levels merge into `(other)`.
    yeojohnson
        Transform the numeric variables, ordinal scores aside, as `yeojohnson` does.
    weight_row
        A weight for each row, or the name of the column that holds them, which passes through.
        They weight `pool`, `yeojohnson` and imputation. A fit on the result uses them too.
    weight_type
        What those weights are, as in `PCAmix`.

    Returns
    -------
    Prepared

    Examples
    --------
    >>> from pcamixdata import prepare
    >>> survey = {
    ...     "id": [1, 2, 3, 4],
    ...     "rent": ["$950", "$1,200", "?", "$700"],
    ...     "sex": ["Male", "Female", "female", "Female"],
    ... }
    >>> prepare(survey).data
         rent     sex
    0   950.0    Male
    1  1200.0  Female
    2     NaN  Female
    3   700.0  Female
    """
    ncp = check_count("ncp", ncp, 0)
    table, reader = unpack(table, weight_row, weight_type)
    earlier, weight_row = reader.preparation, reader.weight_row
    weight_column = weight_row if isinstance(weight_row, str | None) else WEIGHTS
    choices = Choices(as_names(categorical), as_names(keep), missing, ordinal, pool, weight_column)
    source: Source
    if comes_in_parts(table):
        _check_chunks(table, choices, yeojohnson)
        source = Chunks(table)
    else:
        source = detached(table)
        if weight_column == WEIGHTS:
            source = with_columns(source, {WEIGHTS: reader.join(table, None)[2]})

    cleaning = Cleaning(source, choices, earlier.reading.get("decimal"))
    source, preparation = cleaning.result(), extended(earlier, cleaning.steps, cleaning.changes)
    if isinstance(source, pd.DataFrame):
        weights = read_row_weights(source, weight_column)
        if weight_column == WEIGHTS:
            source, weight_row = source.drop(columns=WEIGHTS), weights
        if yeojohnson:
            power, changes = learn_power(source, choices.untouched | cleaning.ordinal, weights)
            source, preparation = power.apply(source), extended(preparation, [power], changes)
    prepared = Prepared(source, preparation, weight_row=weight_row, weight_type=reader.weight_type)
    if missing == "impute":
        return replace(prepared, preparation=with_imputer(prepared, ncp, choices.keep).preparation)
    return prepared


def _check_chunks(chunks: TableLike, choices: Choices, yeojohnson: bool) -> None:
    faults: list[Fault | str] = []
    if isinstance(chunks, Iterator):
        faults.append(
            "These chunks can be read only once, but they must be read to prepare them and again "
            "to fit. Pass a list of them, or the result of read_chunks."
        )
    if choices.weight_row == WEIGHTS:
        faults.append("With chunks or Dask, weight_row must be the name of a column.")
    advice = "Read the table whole, or do without {}."
    if choices.missing == "impute":
        cause = "Imputation needs the whole table in memory."
        faults.append(Fault(cause, Option(advice, "missing", "impute")))
    if yeojohnson:
        cause = "Yeo-Johnson's λ needs the whole table in memory."
        faults.append(Fault(cause, Option(advice, "yeojohnson", True)))
    if faults:
        raise InputError(*faults)
