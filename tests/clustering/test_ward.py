"""Ward's tree, against scipy's and against its definition."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

from pcamixdata.clustering.ward import cut, ward_linkage


def assert_each_join_is_the_cheapest(points, weights, linkage):
    centres, weights = dict(enumerate(points)), dict(enumerate(weights))
    for node, (a, b, height, _) in enumerate(linkage, len(points)):
        own, inverses = np.array([*centres.values()]), 1 / np.array([*weights.values()])
        costs = cdist(own, own, "sqeuclidean") / np.add.outer(inverses, inverses)
        np.fill_diagonal(costs, np.inf)
        at = [[*centres].index(leaf) for leaf in (a, b)]
        assert [costs.min(), costs[*at]] == pytest.approx([height] * 2, rel=1e-9, abs=1e-20)
        pair = [weights.pop(a), weights.pop(b)]
        centres[node] = np.average([centres.pop(a), centres.pop(b)], axis=0, weights=pair)
        weights[node] = sum(pair)


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (60, 3), (900, 1), (1500, 5), (400, 14)])
def test_the_tree_is_that_of_scipy(shape, rng):
    points = rng.standard_t(3, shape)
    ours, theirs = ward_linkage(points, np.ones(len(points))), hierarchy.ward(points)
    theirs[:, 2] = theirs[:, 2] ** 2 / 2
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)
    for k in {1, 2, min(7, len(points)), len(points)}:
        height = np.append(0, theirs[:, 2])[-k]
        pairs = zip(cut(ours, k), hierarchy.fcluster(theirs, height, "distance"), strict=True)
        assert len(set(pairs)) == len(set(cut(ours, k))) == k


@pytest.mark.parametrize("seed", range(4))
def test_weights_are_repeated_points(seed):
    rng = np.random.default_rng(seed)
    points, counts = rng.normal(size=(300, 1 + seed)), rng.choice([1, 2, 20], 300)
    repeated = hierarchy.ward(points.repeat(counts, axis=0))[-299:, 2]
    np.testing.assert_allclose(ward_linkage(points, counts * 1.0)[:, 2], repeated**2 / 2, rtol=1e-7)


@pytest.mark.parametrize("seed", range(6))
def test_ties_duplicates_and_very_uneven_weights(seed):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 6, (160, 1 + seed % 3)).astype(float)
    weights = np.ones(160) if seed < 3 else rng.lognormal(0, 4, 160)
    linkage = ward_linkage(points, weights)
    assert hierarchy.is_valid_linkage(linkage)
    assert hierarchy.is_monotonic(linkage)
    assert_each_join_is_the_cheapest(points, weights, linkage)
