"""Clusters of individuals."""

import numpy as np

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.lloyd import Partition, partition
from pcamixdata.errors import check_count
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.labels import axis_labels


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
        The number of axes to use, which may be more than the fit kept. By default, the
        result's kept axes. Rotated axes come first, then unrotated ones.
    seed
        Seeds the starts.

    Returns
    -------
    Clusters
    """
    fit = check_result(res).fit
    table = fit.matrix.table
    k = check_count("The number of clusters, at most that of distinct rows,", k, 1, len(table))
    ndim = res.ndim if ndim is None else check_count("ndim", ndim)
    principal = fit.principal if ndim <= fit.principal.ndim else fit.refit(ndim=ndim).principal
    ndim = check_count("ndim", ndim, 1, principal.ndim)
    directions = np.hstack([fit.axes.directions, principal.directions[:, res.ndim :]])[:, :ndim]
    scores = fit.matrix.times(directions)
    weights = np.ones(len(table)) if table.weights is None else table.weights
    inertia, centres, labels = partition(scores, weights, k, check_count("seed", seed, least=0))
    order = np.argsort(centres[:, 0], kind="stable")
    axes = [*axis_labels(res.ndim, res.is_rotated), *axis_labels(ndim)[res.ndim :]][:ndim]
    return Clusters(res, Partition(inertia, centres[order], order.argsort()[labels]), axes)
