"""Varimax rotation."""

from dataclasses import replace
from numbers import Real

from pcamixdata.core.varimax import varimax
from pcamixdata.errors import ConvergenceWarning, InputError, check_count, warn
from pcamixdata.plotting.dispatch import plot_all
from pcamixdata.results.analysis import PCArotResult, Result, check_result


def PCArot(
    obj: Result, dim: int, itermax: int = 100, graph: bool = False, *, tol: float = 5e-4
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
    """
    fit = check_result(obj).fit
    dim = check_count("dim", dim, least=2)
    if dim > fit.principal.ndim:
        raise InputError(
            f"Cannot rotate {dim} axes: the fit kept {fit.principal.ndim} of its "
            f"{len(fit.principal.eigenvalues)}. Lower dim, or fit again with a larger ndim."
        )
    if not (isinstance(tol, Real) and tol > 0):
        raise InputError(f"tol must be an angle above zero; got {tol!r}.")
    sweeps = check_count("itermax", itermax)
    rotation = varimax(fit.principal.loadings[:, :dim], fit.coding.starts, sweeps, tol)
    if not rotation.converged:
        warn(f"The rotation had not settled at itermax={sweeps}. Raise it.", ConvergenceWarning)
    result = PCArotResult(replace(fit, rotation=rotation))
    if graph:
        plot_all(result)
    return result
