"""How many axes to keep."""

from numbers import Real
from typing import Literal

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.sampling import shuffle_variables, take_rows
from pcamixdata.core.sides import smaller_side
from pcamixdata.errors import InputError, check_choice, check_count
from pcamixdata.results.analysis import Fit, Result, check_result
from pcamixdata.tables.alignment import align_levels

ENOUGH = 85  # percent of the inertia
# Each rule's usual threshold, and the range of those that it takes.
RULES = {
    "cumulative": (ENOUGH, 1, 100),
    "proportion": (2, 0, 100),
    "kaiser": (1, 0, np.inf),
    "parallel": (95, 1, 100),
}
MARGIN = 1 + 1e-10  # a value that passes a threshold by rounding alone does not pass


def select_ndim(
    res: Result,
    rule: Literal["cumulative", "proportion", "kaiser", "elbow", "parallel"] = "cumulative",
    threshold: float | None = None,
    *,
    seed: int = 0,
) -> int:
    """Suggest a number of axes from all the eigenvalues. For a rotation, these are its fit's.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    rule
        "cumulative" keeps enough axes to reach 85 % of the inertia; "proportion", those above 2 %
        each; "kaiser", the eigenvalues above 1, or above their mean if variables are weighted;
        "elbow", those before the point of the scree that lies furthest under its chord;
        "parallel", the first ones above the 95th percentile of fits to the table with each variable
        shuffled (200 fits, or as few as 20 for a large table). Each row keeps its weight, and
        counts as one observation, whatever that is.
    threshold
        Replaces the rule's 85, 2, 1 or 95.
    seed
        Seeds the shuffles.

    Returns
    -------
    int
        It is 0 when no axis passes.
    """
    fit = check_result(res).fit
    check_choice("rule", rule, [*RULES, "elbow"])
    values = fit.principal.eigenvalues
    if rule == "elbow":
        if threshold is not None:
            raise InputError(f"For the elbow rule, threshold must be None; got {threshold!r}.")
        return max(int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values)), 1)
    usual, above, most = RULES[rule]
    if threshold is None:
        is_weighted = (fit.principal.weights != 1).any()
        threshold = values.mean() if rule == "kaiser" and is_weighted else usual
    elif not (isinstance(threshold, Real) and above < threshold <= most):
        wanted = f"above {above} and at most {most}, like {usual}"
        raise InputError(f"For the {rule} rule, threshold must be {wanted}; got {threshold!r}.")
    if rule == "cumulative":
        return axes_to_reach(values, threshold)
    if rule == "parallel":
        noise = _shuffled_eigenvalues(fit, check_count("seed", seed, least=0))
        passes = values > MARGIN * np.percentile(noise, threshold, axis=0)
    else:
        passes = values * (1 if rule == "kaiser" else 100 / values.sum()) > MARGIN * threshold
    return int(np.cumprod(passes).sum())


def axes_to_reach(variances: Floats, percent: float) -> int:
    return int((MARGIN * 100 * variances.cumsum() / variances.sum() < percent).sum()) + 1


def _shuffled_eigenvalues(fit: Fit, seed: int) -> Floats:
    table, coding, random = fit.rows(), fit.coding, np.random.default_rng(seed)
    rank = len(fit.principal.eigenvalues)
    if table.weights is not None:
        table = take_rows(table, np.flatnonzero(table.weights))
    draws = np.clip(50_000_000 // (len(table) * coding.n_columns), 20, 200)
    eigenvalues = np.zeros((draws, rank))
    for row in eigenvalues:
        shuffled = shuffle_variables(table, random)
        if table.weights is not None:  # the values now meet other weights
            coding = learn_coding(shuffled)
            shuffled = align_levels(shuffled, coding)[0]
        roots = np.sqrt(coding.per_column(fit.principal.weights))
        values = smaller_side(shuffled, coding).eigenpairs(roots, 0)[0][:rank]
        row[: len(values)] = values
    return eigenvalues
