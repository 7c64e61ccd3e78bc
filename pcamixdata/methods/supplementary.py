"""Supplementary variables: placed on the axes without taking part in the fit."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, TypeVar, overload

import numpy as np

from pcamixdata.core.grouping import analyse_separately
from pcamixdata.core.projection import covariances, project
from pcamixdata.core.sides import smaller_side
from pcamixdata.results.analysis import Result, Supplement, check_result
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import TableLike, has_row_labels, join_tables, match_rows
from pcamixdata.tables.groups import GroupRule, GroupSpec
from pcamixdata.tables.intake import code_table

AnyResult = TypeVar("AnyResult", bound=Result)


@overload
def supvar(
    obj: MFAmixResult,
    data_sup: TableLike,
    groups_sup: GroupSpec,
    name_groups_sup: Iterable[str] | None = None,
    rename_level: bool = False,
) -> MFAmixResult: ...
@overload
def supvar(
    obj: AnyResult,
    X_quanti_sup: TableLike = None,
    X_quali_sup: TableLike = None,
    rename_level: bool = False,
) -> AnyResult: ...
def supvar(obj: Result, *args: Any, **kwargs: Any) -> Result:
    """Add supplementary variables, or supplementary groups after `MFAmix`.

    Like R's, it takes one of two sets of arguments:

        supvar(obj, X_quanti_sup=None, X_quali_sup=None, rename_level=False)
        supvar(mfa, data_sup, groups_sup, name_groups_sup=None, rename_level=False)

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
    """
    add = _add_groups if isinstance(check_result(obj), MFAmixResult) else _add_variables
    return replace(obj, fit=replace(obj.fit, supplement=add(obj, *args, **kwargs)))


def _add_variables(
    obj: Result,
    X_quanti_sup: TableLike = None,
    X_quali_sup: TableLike = None,
    rename_level: bool = False,
) -> Supplement:
    return _supplement(obj, X_quanti_sup, X_quali_sup, rename_level, None)


def _add_groups(
    obj: Result,
    data_sup: TableLike,
    groups_sup: GroupSpec | None = None,
    name_groups_sup: Iterable[str] | None = None,
    rename_level: bool = False,
) -> Supplement:
    return _supplement(obj, data_sup, None, rename_level, GroupRule(groups_sup, name_groups_sup))


def _supplement(
    obj: Result, quanti: TableLike, quali: TableLike, rename_level: bool, rule: GroupRule | None
) -> Supplement:
    rows, principal = obj.fit.rows(), obj.fit.principal
    frame, kinds = join_tables(quanti, quali)
    labelled = has_row_labels(quanti) or has_row_labels(quali)
    frame = match_rows(frame, rows.index, labelled, "The supplementary table")
    if rule:
        kinds = dict.fromkeys(rule.arrange(list(kinds)))
    table, coding = code_table(read_columns(frame, kinds, rows.weights), kinds)
    if obj.fit.rotation is None:
        scores = obj.scores.to_numpy()
    else:
        scores = project(rows, principal.coding, principal.directions)
    loadings = covariances(table, coding, scores) / np.sqrt(principal.variances)
    parts = {
        group: smaller_side(table.select(names), coding.select(names))
        for group, names in (rule.resolve(coding.names) if rule else {}).items()
    }
    ndim = obj.grouping.ndim if isinstance(obj, MFAmixResult) else principal.ndim
    return Supplement(coding, loadings, bool(rename_level), analyse_separately(parts, ndim))
