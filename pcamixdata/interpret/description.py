"""What each axis means."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import reciprocal
from pcamixdata.errors import InputError, check_count
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.families import Loadings

FIRST_AXES = (1, 2, 3)


def dimdesc(
    res: Result, axes: int | Iterable[int] = FIRST_AXES, proba: float = 0.05
) -> pd.DataFrame:
    """List the variables and levels that are tied to each axis, supplementary ones included.

    Gaps count as they do in the fit. In the tests, whole-number row weights count as repeated
    rows, and other weights as relative ones.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    axes
        The axes to describe, counted from 1. By default, up to three.
    proba
        The largest p-value to list.

    Returns
    -------
    DataFrame
        The columns are dim, variable, level, statistic, value and p_value, with each axis's
        smallest p-value first. The statistic is "r" for a number, "eta2" (with its F test) for a
        categorical variable, and "v_test" for a level.
    """
    fit = check_result(res).fit
    wanted = list(axes) if isinstance(axes, Iterable) else [axes]
    if wanted == list(FIRST_AXES):
        wanted = wanted[: res.ndim]
    chosen = [check_count("Each of axes", axis, 1, res.ndim) for axis in wanted]
    if not chosen:
        raise InputError(f"axes is empty. List axes from 1 to {res.ndim}.")
    if not (isinstance(proba, Real) and 0 <= proba <= 1):
        raise InputError(f"proba must be a p-value from 0 to 1; got {proba!r}.")
    tables = []
    for axis in dict.fromkeys(chosen):
        table = pd.concat([_tests(family, axis) for family in fit.families])
        # Strength settles the order where p-values are too small to tell apart.
        order = np.lexsort((-table.pop("strength"), table["p_value"]))
        tables.append(table.iloc[order].loc[lambda rows: ~(rows["p_value"] > proba)])
    return pd.concat(tables, ignore_index=True)


def _tests(loadings: Loadings, axis: int) -> pd.DataFrame:
    """Test every variable and level against one axis. All of it follows from the loadings."""
    from scipy.special import betainc, ndtr

    coding, column = loadings.coding, loadings.values[:, axis - 1]
    count, n = coding.n_numeric, coding.tally.sample_size
    explained = loadings.squared[:, axis - 1].clip(max=1)
    used = np.maximum(coding.widths - 1, 1)
    # The F test's tail, which for a number is also that of Pearson's t test.
    free = n - 1 - used
    p_variables = np.where(free > 0, betainc(free.clip(1) / 2, used / 2, 1 - explained), 1)
    correlations = column[count:] * np.sqrt(reciprocal(1 - coding.frequencies))
    v_tests = correlations * np.sqrt(n - 1)
    names = [level for levels in coding.levels.values() for level in levels]
    columns = {
        "dim": axis,
        "variable": [*coding.variables, *coding.level_owners],
        "level": pd.Series([None] * len(explained) + [*names], dtype=object),
        "statistic": ["r"] * count + ["eta2"] * len(coding.levels) + ["v_test"] * len(names),
        "value": np.concatenate([column[:count], explained[count:], v_tests]),
        "p_value": np.concatenate([p_variables, 2 * ndtr(-np.abs(v_tests))]),
        "strength": np.concatenate([explained, correlations**2]),
    }
    return pd.DataFrame(columns)
