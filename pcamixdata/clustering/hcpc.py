"""A typology of the rows by Ward's tree. docs/typologies.md has the formulas."""

import numpy as np

from pcamixdata.clustering.cloud import Cloud
from pcamixdata.clustering.clusters import Clusters, Tree
from pcamixdata.clustering.lloyd import from_labels, refine, settle
from pcamixdata.clustering.starts import draw_sample
from pcamixdata.clustering.ward import cut, ward_linkage
from pcamixdata.core.arrays import Floats, Integers, blocks
from pcamixdata.core.blas import one_blas_thread
from pcamixdata.errors import InputError, check_count
from pcamixdata.results.analysis import Result

MOST_LEAVES = 20_000  # the exact tree can take time in proportion to the square of their number
SMALL_CLUSTERS = 1000  # a hundred for each cluster of a large typology
SAMPLED_ROWS, SAMPLE_STEPS = 30_000, 4  # to place the small clusters, which need not be the best


def HCPC(
    res: Result,
    nb_clust: int = -1,
    consol: bool = True,
    min: int = 3,
    max: int = 10,
    *,
    ndim: int | None = None,
) -> Clusters:
    """Build Ward's tree on the rows' scores, cut it, and consolidate the clusters by k-means.

    The tree is exact up to 20,000 distinct rows. Past that it starts from 1,000 small k-means
    clusters, and the result's `notes` say so.

    Parameters
    ----------
    res
        A result that has its rows. Its row weights are used.
    nb_clust
        The number of clusters. With -1, it is the one from `min` to `max` whose last split removes
        the largest share of the inertia within clusters.
    consol
        Run k-means from the centres of the cut. Without that, a row may lie nearer to the centre
        of another cluster, which is where `predict` would put it.
    min, max
        The range in which to choose. It goes no further than half the number of rows.
    ndim
        The number of axes to use, as for `kmeans`. By default, the result's kept axes.

    Returns
    -------
    Clusters

    Examples
    --------
    >>> from pcamixdata import HCPC, PCAmix, load_gironde
    >>> clusters = HCPC(PCAmix(load_gironde().housing, ndim=3))
    >>> clusters.profile["size"].tolist()
    [386, 14, 133, 9]
    >>> clusters.traits.groupby("group")["trait"].first().tolist()
    ['council: inf 5%', 'primaryres: low', 'council: sup 5%', 'density: high']
    """
    if nb_clust == -1:
        fewest = check_count("min", min, least=2)
        most = check_count("max", max, least=fewest)
    else:
        fewest = most = check_count("nb_clust, unless it is -1,", nb_clust)
    cloud = Cloud.of(res, ndim)
    with one_blas_thread():
        leaf_of = cloud.distinct_points(MOST_LEAVES)
        is_exact = leaf_of is not None
        if leaf_of is None:
            leaf_of = _small_clusters(cloud.points, cloud.shares)
        weights = np.bincount(leaf_of, cloud.shares).astype(float)
        leaves = from_labels(cloud.points, cloud.shares, leaf_of, len(weights))
        linkage = ward_linkage(leaves.centres, weights)
        if nb_clust == -1:
            k = _suggested_k(linkage[:, 2], leaves.inertia, fewest, most, _count_rows(res))
        elif (k := fewest) > len(weights):
            cloud.check_room_for(k)
            raise InputError(
                f"This tree has {len(weights):,} leaves. Use kmeans for {k:,} clusters."
            )
        branches = cut(linkage, k)
        found = from_labels(cloud.points, cloud.shares, branches[leaf_of], k)
        if consol:
            centres = found.centres
            if is_exact:  # on the leaves, so that equal rows move together
                settled = settle(leaves.centres, weights, centres)
                centres = refine(leaves.centres, weights, settled).centres
            found = settle(cloud.points, cloud.shares, centres)
    rows = np.arange(len(cloud.scores))[cloud.counted]
    _, firsts, sizes = np.unique(leaf_of, return_index=True, return_counts=True)
    tree = Tree(linkage, rows[firsts], sizes, branches, is_exact)
    return Clusters.of(res, "HCPC", cloud, found, tree, bool(consol))


def _count_rows(res: Result) -> int:
    tally = res.fit.coding.tally
    return max(tally.counted, int(tally.weight) if tally.weight_type == "counts" else 0)


def _suggested_k(heights: Floats, within_leaves: float, fewest: int, most: int, rows: int) -> int:
    """Return the k with the least W(k) / W(k - 1). A tiny table narrows the range."""
    within = within_leaves + np.append(0, heights.cumsum())[::-1]  # W(1), W(2), ...
    most = min(most, len(within), max(rows // 2, 2))
    candidates = np.arange(min(fewest, most), most + 1)
    return int(candidates[np.argmin(within[candidates - 1] / within[candidates - 2])])


def _small_clusters(points: Floats, weights: Floats) -> Integers:
    """Take a few steps of k-means on a sample, and then give every point its nearest centre."""
    rows, sample_weights = draw_sample(points, weights, SAMPLED_ROWS, np.random.default_rng(0))
    sample = points[rows]
    centres = sample[:SMALL_CLUSTERS]
    for _ in range(SAMPLE_STEPS):
        labels = _nearest_of_many(sample, centres)
        centres = from_labels(sample, sample_weights, labels, labels.max() + 1).centres
    return _nearest_of_many(points, centres)


def _nearest_of_many(points: Floats, centres: Floats) -> Integers:
    """Label points by their nearest centre, leaving no label unused.

    That centre has the greatest x'c - |c|² / 2, which a matrix product gives far faster than
    `nearest_centres` gives distances.
    """
    factors = np.vstack([centres.T, -np.square(centres).sum(axis=1) / 2])
    extended = np.column_stack([points, np.ones(len(points))])
    runs = blocks(len(points), len(centres))
    labels = np.concatenate([(extended[rows] @ factors).argmax(axis=1) for rows in runs])
    return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
