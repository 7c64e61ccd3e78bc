"""Varimax rotation."""

from numbers import Real
from typing import cast

from pcamixdata.core.rotation import MOST_SWEEPS, TOLERANCE
from pcamixdata.errors import ConvergenceWarning, Fault, InputError, Option, check_count, warn
from pcamixdata.methods.graph import draw_all
from pcamixdata.results.analysis import PCArotResult, Result, check_result


def PCArot(
    obj: Result,
    dim: int,
    itermax: int = MOST_SWEEPS,
    graph: bool = False,
    *,
    tol: float = TOLERANCE,
) -> PCArotResult:
    """Rotate the first axes so that each variable loads on few of them.

    Rotated axes are neither sorted nor flipped. Supplementary variables turn with them.

    Parameters
    ----------
    obj
        A result of `PCAmix` or `MFAmix`. Given a rotation, it starts again from the unrotated axes.
    dim
        The number of axes to rotate, from 2 to the fit's `ndim`.
    itermax
        The most sweeps over the pairs of axes. Reaching it gives a `ConvergenceWarning`.
    graph
        Draw every plot that applies.
    tol
        Stop once a whole sweep turns no pair by this many radians.

    Returns
    -------
    PCArotResult
        After `MFAmix`, it also has the slots of the groups.

    Examples
    --------
    >>> from pcamixdata import PCAmix, PCArot, load_gironde
    >>> PCArot(PCAmix(load_gironde().housing), dim=2).eig.round(2)
              Variance  Proportion
    dim1.rot      2.53       50.53
    dim2.rot      1.07       21.39
    """
    fit = check_result(obj).fit
    dim = check_count("dim", dim, least=2)
    if dim > fit.principal.ndim:
        cause = f"Cannot rotate {dim} axes: the fit kept {fit.principal.ndim}."
        raise InputError(Fault(cause, Option("Lower {}, or keep more axes in the fit.", "dim")))
    if not (isinstance(tol, Real) and tol > 0):
        raise InputError(f"tol must be an angle above zero; got {tol!r}.")
    fit = fit.rotated(dim, check_count("itermax", itermax), float(tol))
    if fit.rotation and not fit.rotation.converged:
        warn(f"The rotation had not converged at itermax={itermax}. Raise it.", ConvergenceWarning)
    result = cast(PCArotResult, obj.with_fit(fit))
    if graph:
        draw_all(result)
    return result
