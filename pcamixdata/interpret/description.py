"""What each axis means."""

from collections.abc import Iterable
from numbers import Real

import numpy as np
import pandas as pd

from pcamixdata.core.answers import Answers
from pcamixdata.core.arrays import NO_VARIANCE, reciprocal
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import InputError, check_count
from pcamixdata.results.analysis import Result, check_result


def dimdesc(
    res: Result, axes: int | Iterable[int] | None = None, proba: float = 0.05
) -> pd.DataFrame:
    """List the variables and levels that are tied to each axis, supplementary ones included.

    Each statistic uses the rows where its variable is present. A variable with missing values has
    one more line, the level `(missing)`, which compares the rows that lack it with the others.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    axes
        The axes to describe, counted from 1. By default, all that were kept.
    proba
        The largest p-value to list.

    Returns
    -------
    DataFrame
        The columns are dim, variable, level, statistic, value and p_value, with each axis's
        smallest p-value first. The statistic is "r" for a number, "eta2" (with its F test) for a
        categorical variable, and "v_test" for a level.

    Examples
    --------
    >>> from pcamixdata import PCAmix, dimdesc, load_gironde
    >>> dimdesc(PCAmix(load_gironde().housing), axes=2).head(2).round(2)
       dim    variable level statistic  value  p_value
    0    2  primaryres  None         r   0.97      0.0
    1    2     density  None         r   0.25      0.0
    """
    check_proba(proba)
    table = axis_ties(check_result(res), axes)
    table = table[table["p_value"] <= proba]
    return table.drop(columns=["correlation", "supplementary"]).reset_index(drop=True)


def check_proba(proba: object) -> None:
    if not (isinstance(proba, Real) and 0 <= float(proba) <= 1):
        raise InputError(f"proba must be a p-value from 0 to 1; got {proba!r}.")


def check_axes(res: Result, axes: int | Iterable[int] | None) -> list[int]:
    """Return distinct axes, counted from 1. None stands for all."""
    if axes is None:
        return list(range(1, res.ndim + 1))
    wanted = list(axes) if isinstance(axes, Iterable) else [axes]
    if not wanted:
        raise InputError(f"axes is empty. List axes from 1 to {res.ndim}.")
    return list(dict.fromkeys(check_count("Each of axes", axis, 1, res.ndim) for axis in wanted))


def axis_ties(res: Result, axes: int | Iterable[int] | None = None) -> pd.DataFrame:
    """Return every line of `dimdesc`, with two more columns.

    `correlation` puts all statistics on one scale: r, η, or the r of a level's indicator.
    """
    families, tables = res.fit.answers, []
    for axis in check_axes(res, axes):
        own = [_tests(answers, axis - 1, bool(at)) for at, answers in enumerate(families)]
        columns = {name: np.concatenate([part[name] for part in own]) for name in own[0]}
        # Strength settles the order where p-values are too small to tell apart.
        order = np.lexsort((-np.abs(columns["correlation"]), columns["p_value"]))
        order = order[~np.isnan(columns["p_value"][order])]
        table = pd.DataFrame({"dim": axis} | {name: own[order] for name, own in columns.items()})
        tables.append(table.assign(level=pd.Series(columns["level"][order], dtype=object)))
    return pd.concat(tables, ignore_index=True)


def _tests(answers: Answers, axis: int, is_supplementary: bool) -> dict[str, np.ndarray]:
    """Test every variable and level against one axis. docs/method.md derives these formulas."""
    from scipy.special import betainc, ndtr

    coding, A = answers.coding, answers.loadings[:, axis]
    count, whole = coding.n_numeric, coding.tally.sample_size
    # Among the rows where each variable is present: their share and n, and U's mean and variance.
    P, n, mean, variance = np.outer([1, whole, 0, 1], np.ones(len(coding.variables)))
    incomplete = coding.incomplete
    P[incomplete], n[incomplete] = answers.shares, answers.sizes
    mean[incomplete] = answers.means[:, axis]
    variance[incomplete] = answers.covariances[:, axis, axis]
    inverse_spread = np.sqrt(reciprocal(P * variance)) * (variance > NO_VARIANCE)

    centred = A.copy()
    centred[count:] -= coding.scale[count:] * coding.per_column(mean)[count:]
    loadings = centred * coding.per_column(inverse_spread)
    explained = coding.per_variable(loadings**2).clip(max=1)  # r² or η²
    # The F test's tail, which for a number is also that of Pearson's t test.
    used = np.maximum(coding.widths - 1, 1)
    free = n - 1 - used
    p_variables = np.where(free > 0, betainc(free.clip(1e-9) / 2, used / 2, 1 - explained), 1)

    others = 1 - coding.frequencies * reciprocal(coding.per_column(P)[count:])
    r_levels = loadings[count:] * np.sqrt(reciprocal(others))
    r_missing = -mean[incomplete] * np.sqrt(answers.shares * reciprocal(1 - answers.shares))
    r_indicators = np.concatenate([r_levels, r_missing]).clip(-1, 1)
    sizes = np.append(coding.per_column(n)[count:], np.full(len(incomplete), whole))
    v_tests = r_indicators * np.sqrt((sizes - 1).clip(0))

    r_numbers = loadings[:count].clip(-1, 1)
    levels = [*coding.level_names, *[MISSING_LEVEL] * len(incomplete)]
    statistics = ["r"] * count + ["eta2"] * len(coding.levels) + ["v_test"] * len(levels)
    return {
        "variable": np.array([*coding.variables, *coding.level_owners, *coding.missing], object),
        "level": np.array([None] * len(explained) + [*levels], object),
        "statistic": np.array(statistics, object),
        "value": np.concatenate([r_numbers, explained[count:], v_tests]),
        "p_value": np.concatenate([p_variables, 2 * ndtr(-np.abs(v_tests))]),
        "correlation": np.concatenate([r_numbers, np.sqrt(explained[count:]), r_indicators]),
        "supplementary": np.full(len(statistics), is_supplementary),
    }
