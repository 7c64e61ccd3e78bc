"""Scores of new rows."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import pandas as pd

from pcamixdata.core.coding import check_finite
from pcamixdata.core.decomposition import Solution
from pcamixdata.core.projection import project
from pcamixdata.errors import InputError, UnknownLevelWarning, check_choice, quoted, warn
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.labels import by_axis
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.chunks import is_stream
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import Kind, TableLike, is_dask, join_frames

UNKNOWN_RULES = ("warn", "ignore", "error")


def predict(
    obj: Result,
    X_quanti: TableLike = None,
    X_quali: TableLike = None,
    rename_level: bool | None = None,
    *,
    unknown: Literal["warn", "ignore", "error"] = "warn",
    data: TableLike = None,
) -> pd.DataFrame:
    """Place new rows on the axes of an analysis.

    Columns are matched by name, and extra ones are ignored. Gaps take the training mean, so a
    row's scores never depend on the rows passed with it.

    Parameters
    ----------
    obj
        A result of `PCAmix`, `PCArot`, `MFAmix` or `load_model`.
    X_quanti, X_quali
        The new rows, as one mixed table or as two. One row may be a Series or a dict.
    rename_level
        Accepted for R's sake. It cannot change the scores.
    unknown
        What to do about a level that the fit never saw. Unless it is "error", the level is scored
        as a missing one.
    data
        R's name for the one table, after `MFAmix`.

    Returns
    -------
    DataFrame
        A row of scores for each new row. A Dask DataFrame gives a lazy Dask DataFrame.
    """
    fit = check_result(obj).fit
    check_choice("unknown", unknown, UNKNOWN_RULES)
    tables = [table for table in (X_quanti, X_quali, data) if table is not None]
    if not tables or (data is not None and len(tables) > 1):
        raise InputError("Pass the new rows as one table, or as X_quanti and X_quali.")
    if any(map(is_stream, tables)):
        raise InputError("predict takes one table at a time. Call it on each chunk in turn.")
    scorer = Scorer(fit.solution, fit.prediction_style, unknown)
    if all(map(is_dask, tables)):
        meta = scorer(*(table._meta for table in tables))
        return tables[0].map_partitions(scorer, *tables[1:], meta=meta)
    if len(tables) == 1:
        return scorer(_as_rows(tables[0], fit.coding.variables))
    return scorer(*tables)


def _as_rows(table: TableLike, variables: list[str]) -> TableLike:
    """Make a table of one row that comes as a dict of values, or as `table.loc[label]`."""
    if isinstance(table, Mapping) and not any(map(pd.api.types.is_list_like, table.values())):
        return [dict(table)]
    is_column = not isinstance(table, pd.Series) or variables == [str(table.name)]
    return table if is_column or {*variables} - {*map(str, table.index)} else table.to_frame().T


class Scorer:
    """What a Dask worker needs to score a partition: the axes, without the training rows."""

    def __init__(self, solution: Solution, style: str, unknown: str) -> None:
        self.solution, self.style, self.unknown = solution, style, unknown

    def __call__(self, *tables: TableLike) -> pd.DataFrame:
        coding = self.solution.coding
        kinds = dict.fromkeys(coding.numeric, Kind.NUMERIC)
        kinds |= dict.fromkeys(coding.levels, Kind.CATEGORICAL)
        table, unseen = align_levels(read_columns(join_frames(*tables)[0], kinds), coding)
        if unseen and self.unknown != "ignore":
            found = "; ".join(f"{name!r} has {quoted(new, 5)}" for name, new in unseen.items())
            message = f"The fit never saw these levels: {found}."
            if self.unknown == "error":
                raise InputError(f'{message} Recode them, or pass unknown="ignore".')
            warn(f"{message} They are scored as missing.", UnknownLevelWarning)
        with np.errstate(over="ignore", invalid="ignore"):
            scores = project(table, coding, self.solution.directions)
            if not np.isfinite(scores.sum()):
                sizes = np.abs(table.numbers.T * coding.inverse_scale[: coding.n_numeric])
                check_finite(table, (sizes > 1e300).any(axis=0))
        return by_axis(scores, table.index, self.style)
