"""How many axes to keep."""

from numbers import Real
from typing import Literal, TypeAlias, get_args

import numpy as np

from pcamixdata.errors import InputError, check_choice
from pcamixdata.interpret.parallel import parallel_analysis
from pcamixdata.results.analysis import Result, check_result

Rule: TypeAlias = Literal["cumulative", "proportion", "kaiser", "elbow", "parallel"]

# Each rule's usual threshold, and the range of those that it takes.
THRESHOLDS = {
    "cumulative": (85, 1, 100),
    "proportion": (2, 0, 100),
    "kaiser": (1, 0, np.inf),
    "parallel": (95, 1, 100),
}
MARGIN = 1 + 1e-10  # a value that passes a threshold by rounding alone does not pass


def select_ndim(
    res: Result, rule: Rule = "cumulative", threshold: float | None = None, *, seed: int = 0
) -> int:
    """Suggest a number of axes from all the eigenvalues. For a rotation, these are its fit's.

    Only "parallel" says which axes stand out from noise. The other rules say how many axes make a
    good summary of the table, and they keep some axes of pure noise too.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    rule
        "cumulative" keeps enough axes to reach 85 % of the inertia; "proportion", those above 2 %
        each; "kaiser", the eigenvalues above 1, or above their mean if variables are weighted;
        "elbow", those before the point of the scree that lies furthest under its chord; and
        "parallel", the `ndim` of `parallel_analysis` at the 95th percentile.
    threshold
        Replaces the rule's 85, 2, 1 or 95.
    seed
        Seeds the shuffles of "parallel".

    Returns
    -------
    int
        It is 0 when no axis passes.

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, select_ndim
    >>> res = PCAmix(load_gironde().housing)
    >>> select_ndim(res), select_ndim(res, "parallel")
    (4, 1)
    """
    principal = check_result(res).fit.principal
    check_choice("rule", rule, get_args(Rule))
    limit = _threshold(rule, threshold)
    if rule == "parallel":
        return parallel_analysis(res, limit, seed=seed).ndim
    spectrum = principal.spectrum
    values, percentages = spectrum.values, 100 * spectrum.values / spectrum.inertia
    if rule == "kaiser" and threshold is None and (principal.weights != 1).any():
        limit = values.mean() if spectrum.is_complete else 0
    if rule == "elbow":
        count = max(int(np.argmax(np.linspace(values[0], values[-1], len(values)) - values)), 1)
    elif rule == "cumulative":
        count = int((MARGIN * percentages.cumsum() < limit).sum()) + 1
    else:
        count = int(((values if rule == "kaiser" else percentages) > MARGIN * limit).sum())
    if not spectrum.is_complete and (rule == "elbow" or count >= len(values)):
        raise InputError(
            f"The {rule} rule needs more eigenvalues than the {len(values)} that are known for "
            'this large table. Fit it with a larger ndim, or use the rule "parallel".'
        )
    return min(count, len(values))


def _threshold(rule: Rule, given: float | None) -> float:
    if rule == "elbow":
        if given is not None:
            raise InputError(f"For the elbow rule, threshold must be None; got {given!r}.")
        return 0
    usual, above, most = THRESHOLDS[rule]
    if given is not None and not (isinstance(given, Real) and above < given <= most):
        wanted = f"above {above} and at most {most}, like {usual}"
        raise InputError(f"For the {rule} rule, threshold must be {wanted}; got {given!r}.")
    return usual if given is None else given
