"""What sets each group of rows apart."""

from typing import Literal

import numpy as np
import pandas as pd

from pcamixdata.clustering.contrasts import Groups
from pcamixdata.core.arrays import Integers
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.table import MISSING_LEVEL, Table, WeightType
from pcamixdata.errors import InputError, check_choice
from pcamixdata.interpret.description import check_proba
from pcamixdata.tables import checks
from pcamixdata.tables.chunks import is_stream
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import (
    Kinds,
    TableLike,
    as_frame,
    has_row_labels,
    match_rows,
    without_spare_rows,
)
from pcamixdata.tables.intake import unwrap


def catdes(
    data: TableLike,
    by: TableLike,
    proba: float = 0.05,
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
    missing: Literal["level", "apart"] = "level",
) -> pd.DataFrame:
    """List the numbers and levels that set each group of rows apart from the other rows.

    A number is compared among the rows where it is present. Any variable with missing values has
    a line for the level `(missing)`.

    Parameters
    ----------
    data
        A mixed table, or a prepared one. An imputed table is described by its observed values.
    by
        The name of a column, or a label for each row. Rows without a label are the group
        `(missing)`.
    proba
        The largest p-value to list.
    weight_row, weight_type
        As for `PCAmix`.
    missing
        With "level", as in R, a level's percentage is of all the rows. With "apart" it is of the
        rows that answered, as in the `description` of a typology.

    Returns
    -------
    DataFrame
        The columns are group, variable, level, v_test, p_value, in_group, overall and of_level,
        sorted by group and then from the highest v_test down. `in_group` and `overall` are a
        number's means, or a level's percentages. `of_level` is the percentage of a level's rows
        that are in the group. The mean of a transformed number is put back into its own units.

    Examples
    --------
    >>> from pcamixdata import catdes, load_gironde
    >>> catdes(load_gironde().housing, "council").head(3).round(1)
         group variable     level  v_test  p_value  in_group  overall  of_level
    0   inf 5%   owners      None    12.8      0.0      75.9     72.9       NaN
    1   inf 5%   houses   sup 90%    11.7      0.0      90.9     79.5      90.3
    2   inf 5%  density      None    -9.0      0.0      87.2    190.5       NaN
    """
    check_proba(proba)
    check_choice("missing", missing, ("level", "apart"))
    data, reader = unwrap(data, weight_row, weight_type)
    if is_stream(data):
        raise InputError("catdes needs a table in memory, not chunks. Read it whole.")
    frame, kinds, weights = reader.join(data, None)
    if isinstance(by, str):
        if by not in frame.columns:
            raise InputError(f"by names {by!r}, which is not a column.")
        kinds, by = {name: kind for name, kind in kinds.items() if name != by}, frame[by]
    elif reader.preparation.changes:
        by = without_spare_rows(by, frame.index)
    labels, names = _read_groups(by, frame.index, has_row_labels(data))
    table = read_columns(frame, kinds, weights, reader.weight_type)
    _check(table, kinds, labels)
    lines = Groups(table, labels, len(names), reader.preparation).contrasts(missing == "apart")
    lines = lines[lines["p_value"] <= proba]
    lines = lines.sort_values(["group", "v_test"], ascending=[True, False], ignore_index=True)
    return lines.assign(group=names.take(lines["group"].to_numpy()))


def _read_groups(by: TableLike, index: pd.Index, is_labelled: bool) -> tuple[Integers, pd.Index]:
    """Return each row's group from 0, and the groups' names."""
    given = as_frame(by) if pd.api.types.is_list_like(by) else pd.DataFrame()
    if given.shape[1] != 1:
        raise InputError("by must be the name of a column, or one label for each row.")
    column = match_rows(given, index, is_labelled and has_row_labels(by), "by").iloc[:, 0]
    try:
        labels, found = pd.factorize(column, sort=True)
    except TypeError as error:
        raise InputError(f"by must hold texts, numbers or dates ({error}).") from error
    names = found.tolist()
    if (labels < 0).any():
        names += [] if MISSING_LEVEL in names else [MISSING_LEVEL]
        labels = np.where(labels < 0, names.index(MISSING_LEVEL), labels)
    return labels, pd.Index(names, tupleize_cols=False)


def _check(table: Table, kinds: Kinds, labels: Integers) -> None:
    """Refuse what a fit would, except for constant columns, which merely set no group apart."""
    if np.count_nonzero(np.bincount(labels, table.weights)) < 2:
        raise InputError("by must put the rows into at least two groups that have some weight.")
    coding = learn_coding(table)
    faults = checks.overflowing_columns(table, coding)
    if faults := faults + checks.suspect_columns(coding, checks.undeclared(table), kinds):
        raise InputError(*faults)
    if not coding.variables:
        raise InputError("The table has no other columns to describe the groups with.")
