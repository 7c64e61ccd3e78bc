"""A typology of the rows by k-means."""

from pcamixdata.clustering.cloud import Cloud
from pcamixdata.clustering.clusters import Clusters
from pcamixdata.clustering.starts import best_partition
from pcamixdata.core.blas import one_blas_thread
from pcamixdata.errors import check_count
from pcamixdata.results.analysis import Result


def kmeans(res: Result, k: int, ndim: int | None = None, *, seed: int = 0) -> Clusters:
    """Cluster the rows by their scores, keeping the best of 100 starts.

    Past 5,000 rows the starts run on a sample, and the best one goes on with all the rows.

    Parameters
    ----------
    res
        A result that has its rows. Its row weights are used.
    k
        The number of clusters. `HCPC` can suggest one.
    ndim
        The number of axes to use, which may be more than the fit kept. By default, the
        result's kept axes. Rotated axes come first, then unrotated ones.
    seed
        Seeds the starts.

    Returns
    -------
    Clusters

    Examples
    --------
    >>> from pcamixdata import PCAmix, kmeans, load_gironde
    >>> clusters = kmeans(PCAmix(load_gironde().housing, ndim=2), 3)
    >>> clusters.profile["size"].tolist()
    [427, 14, 101]
    >>> clusters.traits.groupby("group")["trait"].first().tolist()
    ['houses: sup 90%', 'primaryres: low', 'houses: inf 90%']
    """
    k, seed = check_count("The number of clusters", k), check_count("seed", seed, least=0)
    cloud = Cloud.of(res, ndim)
    with one_blas_thread():
        cloud.check_room_for(k)
        found = best_partition(cloud.points, cloud.shares, k, seed)
    return Clusters.of(res, "kmeans", cloud, found)
