"""What a paper needs: axes that run the right way, and the table of loadings."""

from collections.abc import Iterable
from dataclasses import replace
from numbers import Real

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import reciprocal
from pcamixdata.errors import InputError
from pcamixdata.interpret.description import check_axes
from pcamixdata.results.analysis import AnyResult, Result, check_result
from pcamixdata.results.labels import by_axis, column_labels


def flip(res: AnyResult, axes: int | Iterable[int]) -> AnyResult:
    """Reverse some axes, in every table, plot, prediction and saved model of the result.

    The sign of an axis is arbitrary, so choose the one that reads best.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    axes
        The axes to reverse, counted from 1.

    Returns
    -------
    Result
        A new result of the same kind.

    Examples
    --------
    >>> from pcamixdata import PCAmix, flip, load_gironde
    >>> res = PCAmix(load_gironde().housing, ndim=2)
    >>> flip(res, 1).quanti.coord.round(2)
                dim 1  dim 2
    density     -0.70   0.25
    primaryres   0.02   0.97
    owners       0.86   0.13
    """
    signs = np.ones(check_result(res).ndim)
    signs[np.subtract(check_axes(res, axes), 1)] = -1
    return replace(res, fit=res.fit.flipped(signs))


def loadings(res: Result, cutoff: float = 0.3) -> pd.DataFrame:
    """Tabulate the correlation of each number and each level with each axis, as journals do.

    Rows are grouped by the axis that they follow most, with the strongest first. Those that follow
    none come last. A level's correlation is that of its 0/1 indicator.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    cutoff
        Correlations that are smaller in size are left empty (NaN).

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, loadings
    >>> print(loadings(PCAmix(load_gironde().housing, ndim=2)).round(2).to_string(na_rep=""))
                     dim 1  dim 2
    owners           -0.86
    houses= inf 90%   0.83
    houses= sup 90%  -0.83
    council= inf 5%  -0.78
    council= sup 5%   0.78
    density           0.70
    primaryres               0.97
    """
    fit = check_result(res).fit
    if not (isinstance(cutoff, Real) and 0 <= cutoff <= 1):
        raise InputError(f"cutoff must be a correlation from 0 to 1; got {cutoff!r}.")
    correlations = fit.axes.loadings * np.sqrt(reciprocal(fit.coding.variances))[:, None]
    sizes = np.abs(correlations).round(10)  # so that a variable's two levels keep their order
    strongest = sizes.max(axis=1)
    order = np.lexsort((-strongest, np.where(strongest < cutoff, res.ndim, sizes.argmax(axis=1))))
    table = by_axis(correlations, column_labels(fit.coding, rename=True), res.is_rotated)
    return table.where(sizes >= cutoff).iloc[order]
