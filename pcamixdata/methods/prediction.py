"""Scores of new rows."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd

from pcamixdata.errors import InputError, check_choice
from pcamixdata.results.slots import Model, check_model
from pcamixdata.tables.chunks import check_same_partitions, is_stream
from pcamixdata.tables.frames import TableLike, is_dask
from pcamixdata.tables.groups import GroupSpec
from pcamixdata.tables.new_rows import UNKNOWN_RULES, Scorer
from pcamixdata.tables.prepared import PreparedTable, UnknownRule


def predict(
    obj: Model,
    X_quanti: TableLike = None,
    X_quali: TableLike = None,
    rename_level: bool | None = None,
    *,
    unknown: UnknownRule = "warn",
    data: TableLike = None,
    groups: GroupSpec | None = None,
    name_groups: Iterable[str] | None = None,
) -> Any:
    """Place new rows on the axes of an analysis, or assign them to clusters.

    Columns are matched by name, and extra ones are ignored. If the fit was of a prepared table,
    pass raw rows: the preparation is done to them too. A missing value is treated with what the
    fit learned, so a row's scores never depend on the rows passed with it.

    Parameters
    ----------
    obj
        A result of `PCAmix`, `PCArot`, `MFAmix`, `kmeans`, `HCPC`, `cutreevar`, `kmeansvar` or
        `load_model`.
    X_quanti, X_quali
        The new rows, as one mixed table or as two. One row may be a Series or a dict.
    unknown
        What to do about a level that the fit never saw. With "warn" and "ignore" it is scored as a
        missing one. But if most of a variable is unknown in 20 rows or more, "warn" refuses too,
        since that variable must be in another coding.
    data
        R's name for the one table, after `MFAmix`.
    rename_level, groups, name_groups
        Accepted because R's scripts pass them. The fit already knows them.

    Returns
    -------
    DataFrame or Series
        A row of scores for each new row or, for clusters of rows, each one's cluster. A Dask
        DataFrame gives a lazy Dask result.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, predict
    >>> housing = load_gironde().housing
    >>> predict(PCAmix(housing[2:], ndim=2), housing[:2]).round(2)
            dim 1  dim 2
    ABZAC    2.37   0.02
    AILLAS  -0.88   0.12
    """
    scorer = check_model(obj).scorer()
    check_choice("unknown", unknown, UNKNOWN_RULES)
    tables = [table for table in (X_quanti, X_quali, data) if table is not None]
    if not tables or (data is not None and len(tables) > 1):
        raise InputError("Pass the new rows as one table, or as X_quanti and X_quali.")
    if isinstance(tables[0], PreparedTable):
        scorer, tables[0] = _for_prepared(scorer, tables[0]), tables[0].source
    if any(map(is_stream, tables)):
        raise InputError("predict takes one table at a time. Call it on each chunk in turn.")
    score = partial(scorer, unknown=unknown)
    if all(map(is_dask, tables)):
        check_same_partitions(*tables)
        meta = score(*(table._meta for table in tables))
        return tables[0].map_partitions(score, *tables[1:], meta=meta)
    if len(tables) == 1:
        return score(_as_rows(tables[0], scorer.coding.variables))
    return score(*tables)


def _for_prepared(scorer: Scorer, table: PreparedTable) -> Scorer:
    """Skip the steps that the table has been through, if they are the fit's own."""
    if table.preparation.steps != scorer.preparation.steps:
        raise InputError(
            "These rows were prepared in their own way. Pass the raw rows, so that they are "
            "prepared as the fitted ones were."
        )
    return replace(scorer, preparation=replace(scorer.preparation, steps=()))


def _as_rows(table: TableLike, variables: list[str]) -> TableLike:
    """Make a table of one row that comes as a dict of values, or as `table.loc[label]`."""
    if isinstance(table, Mapping) and not any(map(pd.api.types.is_list_like, table.values())):
        return [dict(table)]
    is_column = not isinstance(table, pd.Series) or variables == [str(table.name)]
    return table if is_column or {*variables} - {*map(str, table.index)} else table.to_frame().T
