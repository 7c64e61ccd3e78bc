"""Principal component analysis of mixed data."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, get_args

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.eigen import SignRule
from pcamixdata.core.fit import Fit
from pcamixdata.core.pcamix import pcamix
from pcamixdata.core.table import WeightType
from pcamixdata.errors import InputError, check_choice, check_count, quoted
from pcamixdata.methods.graph import draw_all
from pcamixdata.results.analysis import PCAmixResult
from pcamixdata.tables.frames import TableLike, as_dict_if_labelled
from pcamixdata.tables.intake import take_in
from pcamixdata.tables.weights import read_weights

ColumnWeights: TypeAlias = Iterable[float] | Mapping[Any, float] | None


def PCAmix(
    X_quanti: TableLike = None,
    X_quali: TableLike = None,
    ndim: int = 5,
    rename_level: bool = False,
    weight_col_quanti: ColumnWeights = None,
    weight_col_quali: ColumnWeights = None,
    graph: bool = False,
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
    sign: SignRule = "sum",
) -> PCAmixResult:
    """Find the principal components of a table of numbers, categories or both.

    A missing number becomes its variable's mean, and a missing level a row of zeros, as in R.
    For a survey with many missing answers, see `imputeFAMD`.

    Parameters
    ----------
    X_quanti
        The numeric variables or, alone, a mixed table to split by its column types, or the
        result of `prepare`, `imputeFAMD` or `yeojohnson`. Either table may also be an iterable of
        chunks or a Dask DataFrame.
    X_quali
        The categorical variables, whatever their types.
    ndim
        The number of axes to keep. It is cut to the rank.
    rename_level
        Label levels `variable=level`. This happens anyway when labels would repeat.
    weight_col_quanti, weight_col_quali
        A positive weight for each variable, in order or by name. Those left out weigh 1.
    graph
        Draw every plot that applies.
    weight_row
        A weight for each row, or the name of the column that holds them.
    weight_type
        "sampling" for survey weights, which give a test the sample size (Σw)² / Σw², or "counts"
        for rows that each stand for that many, which give it Σw. The axes are the same.
    sign
        "sum" gives each eigenvector a positive sum, as R does; "largest" makes its largest
        entry positive.

    Returns
    -------
    PCAmixResult

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde
    >>> PCAmix(load_gironde().housing).eig["Eigenvalue"].round(3).tolist()
    [2.527, 1.069, 0.63, 0.423, 0.35]
    """
    ndim = check_count("ndim", ndim)
    check_choice("sign", sign, get_args(SignRule))
    intake = take_in(X_quanti, X_quali, weight_row, weight_type)
    coding = intake.side.coding
    weights = np.append(
        _column_weights(weight_col_quanti, coding.numeric, "weight_col_quanti"),
        _column_weights(weight_col_quali, list(coding.levels), "weight_col_quali"),
    )
    _check_weight_range(weights, coding.variables)
    axes = pcamix(intake.side, weights, ndim, sign)
    fit = Fit(axes, intake.table, kept_answers=intake.answers(axes))
    result = PCAmixResult(fit, intake.row_labels, bool(rename_level), False, intake.preparation)
    if graph:
        draw_all(result)
    return result


def _column_weights(given: ColumnWeights, names: list[str], argument: str) -> Floats:
    if given is None:
        return np.ones(len(names))
    given = as_dict_if_labelled(given)
    if isinstance(given, Mapping):
        by_name = {str(name): weight for name, weight in given.items()}
        if unknown := sorted(by_name.keys() - set(names)):
            raise InputError(f"{argument} names {quoted(unknown)}; choose from {quoted(names)}.")
        given = [by_name.get(name, 1) for name in names]
    return read_weights(list(given) if isinstance(given, Iterable) else given, argument, names)


def _check_weight_range(weights: Floats, names: list[str]) -> None:
    """Refuse weights under which rounding would swamp a variable's loadings."""
    least, most = weights.argmin(), weights.argmax()
    if not (1e-100 < weights[most] < 1e100 and weights[least] >= 1e-16 * weights[most]):
        raise InputError(
            f"The column weights run from {weights[least]:g} ({names[least]!r}) to "
            f"{weights[most]:g} ({names[most]!r}). Keep them nearer 1 and within a factor of "
            "1e16. To leave a variable out of the axes, add it with supvar."
        )
