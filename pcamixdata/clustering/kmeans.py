"""Clusters of individuals."""

import numpy as np

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.lloyd import Partition, partition
from pcamixdata.core.arrays import Floats
from pcamixdata.core.decomposition import decompose
from pcamixdata.core.projection import project
from pcamixdata.core.sides import smaller_side
from pcamixdata.errors import check_count
from pcamixdata.interpret.dimensions import ENOUGH, axes_to_reach
from pcamixdata.results.analysis import Fit, Result, check_result
from pcamixdata.results.labels import SPACED, axis_labels


def kmeans(res: Result, k: int, ndim: int | None = None, *, seed: int = 0) -> Clusters:
    """Cluster the rows by their scores, keeping the best of 100 starts.

    Past 5,000 rows the starts run on a sample, and the best one goes on with all the rows.

    Parameters
    ----------
    res
        A result that has its rows. Its row weights are used.
    k
        The number of clusters.
    ndim
        The number of axes to use, which may be more than the fit kept. By default, enough to
        reach 85 % of the inertia, and at least two. Rotated axes come first, then unrotated ones.
    seed
        Seeds the starts.

    Returns
    -------
    Clusters
    """
    fit = check_result(res).fit
    table, eigenvalues = fit.rows(), fit.principal.eigenvalues
    k = check_count("The number of clusters, at most that of distinct rows,", k, 1, len(table))
    if ndim is None:
        variances = np.concatenate([fit.solution.variances, eigenvalues[res.ndim :]])
        ndim = min(max(axes_to_reach(variances, ENOUGH), 2), len(eigenvalues))
    ndim = check_count("ndim", ndim, 1, len(eigenvalues))
    scores = project(table, fit.coding, _directions(fit, ndim))
    weights = np.ones(len(table)) if table.weights is None else table.weights
    inertia, centres, labels = partition(scores, weights, k, check_count("seed", seed, least=0))
    order = np.argsort(centres[:, 0], kind="stable")
    axes = [*axis_labels(fit.style, res.ndim), *axis_labels(SPACED, ndim)[res.ndim :]][:ndim]
    return Clusters(res, Partition(inertia, centres[order], order.argsort()[labels]), axes)


def _directions(fit: Fit, ndim: int) -> Floats:
    """Return the result's own axes, followed by as many further ones as are needed."""
    principal, own = fit.principal, fit.solution.directions
    if ndim > principal.ndim:
        side = smaller_side(fit.rows(), fit.coding)
        principal = decompose(side, principal.weights, ndim, principal.sign)
    return np.hstack([own, principal.directions[:, own.shape[1] :]])[:, :ndim]
