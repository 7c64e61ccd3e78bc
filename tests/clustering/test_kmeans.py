"""The search for the best k-means partition."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_info, threadpool_limits

from pcamixdata import InputError, PCAmix, PCArot, kmeans
from pcamixdata.clustering import lloyd


def test_it_uses_the_kept_axes(towns):
    res = PCAmix(towns, ndim=3)
    assert kmeans(res, 4).centers.columns.tolist() == ["dim 1", "dim 2", "dim 3"]
    assert kmeans(PCArot(res, 2), 4).centers.columns.tolist() == ["dim1.rot", "dim2.rot"]


def test_it_can_use_more_axes_than_the_fit_kept(housing):
    clusters = kmeans(PCAmix(housing, ndim=2), 4, ndim=4)
    scores = PCAmix(housing).scores.iloc[:, :4]
    centres = scores.groupby(clusters.cluster).mean()
    pd.testing.assert_frame_equal(clusters.centers, centres, check_index_type=False)
    assert clusters.centers["dim 1"].is_monotonic_increasing
    residuals = scores.to_numpy() - centres.loc[clusters.cluster].to_numpy()
    assert clusters.inertia == pytest.approx((residuals**2).sum())
    assert clusters.inertia <= KMeans(4, n_init=50, random_state=0).fit(scores).inertia_ + 1e-9
    rotated = kmeans(PCArot(PCAmix(housing), 2), 4, ndim=4)
    assert rotated.centers.columns.tolist() == ["dim1.rot", "dim2.rot", "dim 3", "dim 4"]


def test_it_is_stable_across_seeds(towns):
    res = PCAmix(towns)
    assert all(kmeans(res, 4, seed=seed).cluster.equals(kmeans(res, 4).cluster) for seed in (1, 2))


def test_it_finds_a_small_far_cluster_in_a_long_table(rng):
    truth = np.repeat([0, 1, 2], [30_000, 30_000, 4])
    centres = np.array([[0, 0, 0], [9, 9, 0], [300, 300, 600]])
    clusters = kmeans(PCAmix(centres[truth] + rng.normal(size=(len(truth), 3))), 3, ndim=2)
    assert pd.crosstab(truth, clusters.cluster.to_numpy()).max(axis=1).sum() > 0.99 * len(truth)
    assert clusters.profile["size"].min() == 4


def test_a_sample_with_too_few_distinct_rows_still_fills_every_cluster():
    table = pd.DataFrame({"x": np.repeat([-1, 0, 0.01, 1], [40_000, 1, 1, 40_000])})
    assert kmeans(PCAmix(table), 4).profile["size"].tolist() == [40_000, 1, 1, 40_000]


def test_skipping_points_with_a_margin_gives_the_plain_steps_of_Lloyd(rng):
    points, weights = rng.normal(size=(4000, 3)), rng.lognormal(size=4000)
    plain = KMeans(7, init=points[:7], n_init=1, tol=0).fit(points, sample_weight=weights)
    found = lloyd.settle(points, weights, points[:7])
    assert found.labels.tolist() == plain.labels_.tolist()
    np.testing.assert_allclose(found.centres, plain.cluster_centers_, atol=1e-10)


def test_blas_has_one_thread_meanwhile_and_gets_the_others_back(housing, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    seen, scored = set(), lloyd._scored
    monkeypatch.setattr(lloyd, "_scored", lambda *given: seen.update(threads()) or scored(*given))
    with threadpool_limits(2):
        before = threads()
        kmeans(PCAmix(housing), 2)
        assert (seen, threads()) == ({1}, before)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda res: kmeans(res, 7), "the 6 distinct rows"),
        (lambda res: kmeans(res, 13), "the 6 distinct rows"),
        (lambda res: kmeans(res, 0), "number of clusters must be a whole number"),
        (lambda res: kmeans(res, 2, ndim=9), "from 1 to 4"),
        (lambda res: kmeans(res.scores, 2), "Expected a result"),
        (lambda res: kmeans(PCAmix([res.data]), 2), "keeps no rows"),
    ],
)
def test_bad_arguments(small, call, message):
    with pytest.raises(InputError, match=message):
        call(PCAmix(pd.concat([small, small])))
