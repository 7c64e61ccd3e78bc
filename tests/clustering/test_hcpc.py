"""The cut of the tree, its consolidation, and long tables."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score

from pcamixdata import HCPC, InputError, PCAmix, kmeans, predict


def blobs(rng, sizes):
    truth = np.arange(len(sizes)).repeat(sizes)
    return pd.DataFrame(
        14 * np.eye(len(sizes))[truth] + rng.normal(size=(len(truth), 1 + truth[-1]))
    ), truth


@pytest.mark.parametrize("k", [3, 5, 8])
def test_it_finds_planted_clusters_and_their_number(k, rng):
    table, truth = blobs(rng, rng.integers(40, 90, k))
    assert adjusted_rand_score(truth, HCPC(PCAmix(table, ndim=k - 1)).cluster) == 1


def test_the_slots_of_the_tree_agree(housing):
    res = PCAmix(housing, ndim=3)
    clusters = HCPC(res, 5, consol=False)
    gains, leaves = clusters.inert_gain, clusters.leaves
    assert gains.sum() == pytest.approx(res.explained["Variance"].sum())
    assert gains.loc[6:].sum() * len(housing) == pytest.approx(clusters.inertia)
    assert leaves["size"].sum() == len(housing)
    assert leaves["cluster"].tolist() == clusters.cluster[leaves.index].tolist()
    branches = hierarchy.fcluster(clusters.linkage, 5, "maxclust")
    assert adjusted_rand_score(branches, leaves["cluster"]) == 1
    assert HCPC(res, 5).inertia < clusters.inertia
    plain = kmeans(res, 5)
    assert plain.inert_gain is plain.linkage is plain.leaves is None


def test_without_consolidation_a_note_says_that_predictions_may_differ(housing):
    clusters = HCPC(PCAmix(housing), consol=False)
    assert not predict(clusters, housing).equals(clusters.cluster)
    assert "without consolidation" in repr(clusters)
    assert HCPC(PCAmix(housing)).notes == []


def test_the_range_of_the_suggestion(housing, small):
    res = PCAmix(housing)
    assert len(HCPC(res, min=2, max=2).centers) == 2
    assert 7 <= len(HCPC(res, min=7).centers) <= 10
    assert len(HCPC(PCAmix(small), min=5).centers) == 3
    assert HCPC(PCAmix({"c": list("abababab")})).profile["size"].tolist() == [4, 4]
    assert "1 cluster on" in repr(HCPC(res, 1))


def test_the_order_of_the_rows_does_not_matter_even_with_ties(gironde, rng):
    table = gironde.services.iloc[:, :4]
    first, second = (
        HCPC(PCAmix(own), 6) for own in (table, table.sample(frac=1, random_state=rng))
    )
    assert adjusted_rand_score(first.cluster, second.cluster[table.index]) == 1


def test_the_exact_tree_needs_no_matrix_of_distances(rng):
    res = PCAmix(rng.normal(size=(6000, 2)))
    HCPC(PCAmix(np.eye(3)))  # the imports are not to be counted
    tracemalloc.start()
    clusters = HCPC(res)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(clusters.leaves) == 6000
    assert peak < 6000**2 / 4


def test_a_long_table_starts_from_small_clusters_and_says_so(rng):
    table, truth = blobs(rng, [12_000, 9_000, 4_000, 300])
    res = PCAmix(table)
    clusters = HCPC(res)
    assert adjusted_rand_score(truth, clusters.cluster) > 0.999
    assert f"from {len(clusters.leaves):,} small k-means clusters" in repr(clusters)
    assert predict(clusters, table).equals(clusters.cluster)
    with pytest.raises(InputError, match="Use kmeans for 2,000 clusters"):
        HCPC(res, 2000)


def test_a_long_table_with_few_distinct_rows_has_the_exact_tree(housing):
    short, long = HCPC(PCAmix(housing)), HCPC(PCAmix(pd.concat([housing] * 80)))
    pd.testing.assert_series_equal(long.inert_gain, short.inert_gain)
    assert long.cluster.tolist() == short.cluster.tolist() * 80
    assert long.notes == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nb_clust": 0}, "nb_clust, unless it is -1"),
        ({"nb_clust": "auto"}, "nb_clust, unless it is -1"),
        ({"nb_clust": 7}, "the 6 distinct rows"),
        ({"min": 1}, "min must be a whole number of at least 2"),
        ({"min": 5, "max": 4}, "max must be a whole number of at least 5"),
    ],
)
def test_bad_arguments(small, options, message):
    with pytest.raises(InputError, match=message):
        HCPC(PCAmix(pd.concat([small, small])), **options)
