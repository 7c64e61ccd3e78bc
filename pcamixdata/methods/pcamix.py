"""Principal component analysis of mixed data."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.decomposition import SIGN_RULES, decompose
from pcamixdata.errors import InputError, check_choice, check_count, quoted
from pcamixdata.plotting.dispatch import plot_all
from pcamixdata.results.analysis import Fit, PCAmixResult
from pcamixdata.tables.chunks import gather
from pcamixdata.tables.frames import TableLike, as_dict_if_labelled, read_weights
from pcamixdata.tables.intake import Reader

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
    sign: Literal["sum", "largest"] = "sum",
) -> PCAmixResult:
    """Find the principal components of a table of numbers, categories or both.

    A missing number becomes its variable's mean, and a missing level a row of zeros.

    Parameters
    ----------
    X_quanti
        The numeric variables or, alone, a mixed table to split by its column types. Either
        table may also be an iterable of chunks or a Dask DataFrame.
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
    check_choice("sign", sign, SIGN_RULES)
    side, table = gather(X_quanti, X_quali, Reader(weight_row))
    weights = np.append(
        _column_weights(weight_col_quanti, side.coding.numeric, "weight_col_quanti"),
        _column_weights(weight_col_quali, list(side.coding.levels), "weight_col_quali"),
    )
    _check_weight_range(weights, side.coding.variables)
    result = PCAmixResult(Fit(decompose(side, weights, ndim, sign), table, bool(rename_level)))
    if graph:
        plot_all(result)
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
