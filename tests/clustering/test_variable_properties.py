"""Clusters of variables against their definitions, by brute force on a dense matrix."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from dense import Dense, assert_close
from hypothesis import assume, given
from sklearn.metrics import adjusted_rand_score
from strategies import mixed_table, samples, seeded

from pcamixdata import cutreevar, hclustvar, kmeansvar, predict, stability
from pcamixdata.clustering.variables import blocks


class BruteForce(Dense):
    def block(self, first, second):
        left, right = (self.Z[:, np.isin(self.owners, names)] for names in (first, second))
        return left.T @ (self.shares[:, None] * right)

    def H(self, names):
        return np.linalg.eigvalsh(self.block(names, names))[-1]

    def cost(self, a, b):
        return self.H(a) + self.H(b) - self.H(a + b)


def assert_each_join_is_the_cheapest(tree, brute):
    """Ties may go either way, so the tree's own joins are replayed."""
    clusters = {-number: [name] for number, name in enumerate(tree.labels, 1)}
    for step, (left, right) in enumerate(tree.merge, 1):
        cut = tree.clusmat[f"P{len(clusters)}"]
        assert sorted(map(sorted, cut.groupby(cut).groups.values())) == sorted(
            map(sorted, clusters.values())
        )
        least = min(brute.cost(a, b) for a, b in combinations(clusters.values(), 2))
        a, b = clusters.pop(left), clusters.pop(right)
        assert_close([tree.height[step - 1], brute.cost(a, b)], [least, least])
        clusters[step] = a + b
    assert [tree.labels[number - 1] for number in tree.order] == clusters[step]


@seeded
@given(samples())
def test_each_join_is_the_cheapest(sample):
    assume(sample.plain.shape[1] > 1)
    tree = hclustvar(sample.typed, weight_row=sample.weights)
    assert_each_join_is_the_cheapest(tree, BruteForce(sample.plain, sample.weights))


@pytest.mark.parametrize("small_block", [blocks.SMALL_BLOCK, blocks.LANCZOS_BASIS])
def test_bounds_hide_no_join_among_unrelated_variables(small_block, rng, monkeypatch):
    monkeypatch.setattr(blocks, "SMALL_BLOCK", small_block)
    table = mixed_table(rng, 80, 12, [2, 3, 3, 4, 5, 6, 9, 15], gaps=0.1)
    assert_each_join_is_the_cheapest(hclustvar(table), BruteForce(table))


@seeded
@given(samples())
def test_a_partition_follows_its_definitions(sample):
    assume((p := sample.plain.shape[1]) > 1)
    brute = BruteForce(sample.plain, sample.weights)
    part = cutreevar(hclustvar(sample.typed, weight_row=sample.weights), (p + 1) // 2, matsim=True)
    squared = pd.DataFrame(brute.sqload(part.scores), part.cluster.index, part.scores.columns)
    for name, table in part.var.items():
        members, coef = table.index.tolist(), part.coef[name].to_numpy()
        assert_close([part.wss[name], table["squared loading"].sum()], [brute.H(members)] * 2)
        assert_close(table["squared loading"], squared.loc[members, name])
        assert (np.diff(table["squared loading"]) < 1e-9).all()
        own = brute.Y[:, np.isin(brute.owners, members)]
        assert_close(coef[0] + own @ coef[1:], part.scores[name])
        for x, y in combinations(members, 2):
            expected = np.linalg.norm(brute.block([x], [y]), 2) ** 2
            assert_close([part.sim[name].at[x, y], part.sim[name].at[y, x]], [expected] * 2)
    assert_close(predict(part, sample.typed, unknown="ignore"), part.scores)
    whole = brute.H(part.cluster.index)
    assert_close(part.E * (p - whole), 100 * (part.wss.sum() - whole), 1e-8)


@seeded
@given(samples())
def test_kmeans_ends_where_only_a_last_member_would_move(sample):
    k = (sample.plain.shape[1] + 1) // 2
    part = kmeansvar(sample.typed, init=k, nstart=2, weight_row=sample.weights)
    assert part.cluster.unique().tolist() == list(range(1, k + 1))
    squared = BruteForce(sample.plain, sample.weights).sqload(part.scores)
    own = squared[np.arange(len(squared)), part.cluster - 1]
    assert_close(own, squared.max(axis=1), 1e-8)


def test_stability_is_the_adjusted_rand_index_of_resampled_tables(rng):
    table = mixed_table(rng, 60, 5, [2, 3, 4])
    tree, random = hclustvar(table), np.random.default_rng(7)
    for _, found in stability(tree, B=4, seed=7).matCR.iterrows():
        again = hclustvar(table.iloc[random.integers(60, size=60)]).clusmat
        assert found.index.tolist() == [f"P{k}" for k in range(2, 8)]
        assert_close(found, [adjusted_rand_score(tree.clusmat[k], again[k]) for k in found.index])


@seeded
@given(samples())
def test_no_sample_stops_stability(sample):
    """In so few rows, samples often lack a level, or leave a variable constant or all missing."""
    assume(sample.plain.shape[1] > 2)
    indices = stability(hclustvar(sample.typed, weight_row=sample.weights), B=5).matCR.to_numpy()
    assert (np.abs(indices) <= 1 + 1e-12).all()
