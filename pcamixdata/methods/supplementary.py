"""Supplementary variables: placed on the axes without taking part in the fit."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from pcamixdata.core.fit import Supplement
from pcamixdata.core.mfa import analyse_alone
from pcamixdata.core.sides import smaller_side
from pcamixdata.errors import InputError
from pcamixdata.results.analysis import AnyResult, check_result
from pcamixdata.tables.frames import (
    TableLike,
    has_row_labels,
    join_tables,
    match_rows,
    without_spare_rows,
)
from pcamixdata.tables.groups import GroupRule, GroupSpec
from pcamixdata.tables.intake import unwrap


def supvar(
    obj: AnyResult,
    X_quanti_sup: TableLike = None,
    X_quali_sup: TableLike = None,
    name_groups_sup: Iterable[str] | bool | None = None,
    rename_level: bool = False,
    *,
    data_sup: TableLike = None,
    groups_sup: GroupSpec | None = None,
) -> AnyResult:
    """Add supplementary variables, or supplementary groups after `MFAmix`.

    Like R's, it takes its arguments in one of two orders:

        supvar(obj, X_quanti_sup, X_quali_sup, rename_level)
        supvar(mfa, data_sup, groups_sup, name_groups_sup, rename_level)

    Parameters
    ----------
    obj
        A result that has its rows. The new tables must have the same ones, in any order.
    X_quanti_sup, X_quali_sup
        The numeric and the categorical variables. The first, alone, is split by its column types.
    data_sup, groups_sup, name_groups_sup
        A mixed table and its groups, as for `MFAmix`.
    rename_level
        Label the new levels `variable=level`.

    Returns
    -------
    Result
        A new result of the same kind, with `quanti_sup`, `levels_sup` and `sqload_sup`, and for
        groups `group_sup`, `partial_axes_sup` and `listvar_group_sup`. They replace earlier ones.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, supvar
    >>> gironde = load_gironde()
    >>> res = supvar(PCAmix(gironde.housing, ndim=2), gironde.environment[["building"]])
    >>> res.quanti_sup.coord.round(2)
              dim 1  dim 2
    building   0.69   0.19
    """
    fit = check_result(obj).fit
    if isinstance(name_groups_sup, bool):
        rename_level, name_groups_sup = name_groups_sup, None
    if (
        fit.grouping is not None
        and groups_sup is None
        and not isinstance(X_quali_sup, pd.DataFrame)
    ):
        groups_sup, X_quali_sup = X_quali_sup, None
    has_groups = groups_sup is not None or name_groups_sup is not None
    if has_groups and fit.grouping is None:
        raise InputError("Supplementary groups need a result of MFAmix. Leave out groups_sup.")
    rows, labels = fit.matrix.table, obj.labels()
    quanti, reader = unwrap(X_quanti_sup if data_sup is None else data_sup)
    frame, kinds = join_tables(quanti, X_quali_sup)
    is_labelled = has_row_labels(quanti) or has_row_labels(X_quali_sup)
    if is_labelled and obj.preparation.changes:
        frame = without_spare_rows(frame, labels)
    frame = match_rows(frame, labels, is_labelled, "The supplementary table")
    if isinstance(reader.weight_row, str):
        kinds = {name: kind for name, kind in kinds.items() if name != reader.weight_row}
    groups = GroupRule(groups_sup, name_groups_sup).resolve(list(kinds)) if has_groups else {}
    if groups:
        kinds = {name: kinds[name] for names in groups.values() for name in names}
    matrix = replace(reader, weight_type=rows.weight_type).code(frame, kinds, rows.weights)
    U = fit.matrix.times(fit.principal.standardizing)
    ndim = fit.principal.ndim if fit.grouping is None else fit.grouping.ndim
    separate = {
        group: analyse_alone(smaller_side(matrix.select(names)), ndim)
        for group, names in groups.items()
    }
    supplement = Supplement(matrix.coding, matrix.table, matrix.transposed_times(U), separate)
    return replace(
        obj, fit=replace(fit, supplement=supplement), rename_level_sup=bool(rename_level)
    )
