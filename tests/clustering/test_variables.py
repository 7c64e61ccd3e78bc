"""Clusters of variables: the conclusions that they lead to, their inputs and their refusals."""

import pickle

import numpy as np
import pandas as pd
import pytest
from dense import assert_close

from pcamixdata import (
    ConvergenceWarning,
    InputError,
    PCAmix,
    cutreevar,
    hclustvar,
    imputeFAMD,
    kmeansvar,
    mixedVarSim,
    predict,
    prepare,
    selvar,
    stability,
    summary,
)


def survey(rng, rows, numbers, questions, factors, strength=1.0):
    """Variable j measures factor j modulo `factors`. The questions have three levels."""
    p = numbers + questions
    values = strength * rng.normal(size=(rows, factors))[:, np.arange(p) % factors]
    table = pd.DataFrame(values + rng.normal(size=(rows, p))).add_prefix("v")
    cut = {name: pd.qcut(table[name], 3, labels=list("abc")) for name in table.columns[numbers:]}
    return table.assign(**cut)


def with_missing_values(rng, table):
    return table.mask(rng.random(table.shape) < 0.08)


def assert_same_partition(found, expected):
    assert found.cluster.equals(expected.cluster)
    assert_close(found.E, expected.E)
    for name, coef in expected.coef.items():
        assert_close(found.coef[name], coef, 1e-8)


def test_planted_groups_are_recovered_and_stable(rng):
    table = with_missing_values(rng, survey(rng, 800, 8, 12, factors=4))
    weights, planted = rng.lognormal(0, 0.5, 800), [1, 2, 3, 4] * 5
    tree = hclustvar(table, weight_row=weights)
    assert cutreevar(tree, 4).cluster.tolist() == planted
    assert kmeansvar(table, init=4, weight_row=weights).cluster.tolist() == planted
    means = stability(tree, B=20).meanCR
    assert means.idxmax() == "P4" and means["P4"] > 0.95
    assert tree.notes == cutreevar(tree, 4).notes == []


@pytest.mark.parametrize("weight_type", ["sampling", "counts"])
def test_stability_is_low_on_noise(weight_type, rng):
    table = with_missing_values(rng, survey(rng, 500, 10, 10, factors=1, strength=0))
    tree = hclustvar(table, weight_row=rng.integers(1, 5, 500), weight_type=weight_type)
    assert stability(tree, B=30).meanCR[:"P8"].max() < 0.45


@pytest.mark.parametrize("as_level", [False, True])
def test_a_cluster_of_non_response_is_named(as_level, rng):
    table = survey(rng, 600, 6, 8, factors=14)
    table.iloc[:360, 6:] = np.nan
    if as_level:
        table = prepare(table, missing="level")
    tree = hclustvar(table)
    part = cutreevar(tree, 3)
    assert part.cluster["v6":].nunique() == 1
    for shown in (tree, part, summary(part), stability(tree, B=2)):
        assert "held together mostly by non-response" in repr(shown)


def test_skipped_numbers_that_split_a_group_are_named_and_imputing_mends_it(rng):
    table = survey(rng, 1000, 16, 0, factors=2)
    table.iloc[:600, 8:] = np.nan
    part = cutreevar(hclustvar(table), 4)
    assert part.cluster.tolist() == [1, 2] * 4 + [3, 4] * 4
    assert "by non-response alone" in repr(part) and "'v8'" in part.notes[0]
    imputed = cutreevar(hclustvar(imputeFAMD(table, 2)), 2)
    assert imputed.cluster.tolist() == [1, 2] * 8 and imputed.notes == []


@pytest.mark.parametrize("form", ["chunks", "dask", "two tables", "counts", "prepared"])
def test_every_form_of_a_table_gives_the_same_clusters(form, rng):
    rows = with_missing_values(rng, survey(rng, 90, 5, 5, factors=3))
    counts = rng.integers(1, 4, 90)
    table = rows.loc[rows.index.repeat(counts)].reset_index(drop=True)
    tables, options = [table], {}
    if form == "chunks":
        tables = [[table[:50], table[50:70], table[70:]]]
    elif form == "dask":
        tables = [pytest.importorskip("dask.dataframe").from_pandas(table, npartitions=3)]
    elif form == "two tables":
        tables = [table.iloc[:, :5], table.iloc[:, 5:]]
    elif form == "counts":
        tables, options = [rows.assign(n=counts)], {"weight_row": "n", "weight_type": "counts"}
    else:
        tables = [prepare(table.assign(constant=1), missing="keep")]
    tree, expected = hclustvar(*tables, **options), hclustvar(table)
    assert_close(tree.merge, expected.merge)
    assert_same_partition(cutreevar(tree, 3), cutreevar(expected, 3))
    assert_same_partition(kmeansvar(*tables, init=3, **options), kmeansvar(table, init=3))
    assert_close(predict(cutreevar(tree, 3), table), cutreevar(expected, 3).scores)


def test_chunks_keep_no_rows(housing):
    tree = hclustvar([housing[:200], housing[200:]])
    with pytest.raises(InputError, match="stability resamples the rows"):
        stability(tree)
    with pytest.raises(InputError, match="Use predict"):
        _ = cutreevar(tree, 2).scores
    assert ".scores" not in repr(cutreevar(tree, 2))


def test_an_imputed_table_is_scored_as_pcamix_scores_it(rng):
    table = with_missing_values(rng, survey(rng, 120, 4, 4, factors=2))
    filled = imputeFAMD(table, 2)
    tree = hclustvar(filled)
    assert_close(cutreevar(tree, 1).scores["cluster1"], PCAmix(filled).scores["dim 1"])
    assert_close(predict(cutreevar(tree, 2), table), cutreevar(tree, 2).scores)
    assert stability(tree, B=5).meanCR["P2"] > 0.8


def test_kmeans_takes_more_variables_than_a_tree(rng):
    table = survey(rng, 40, 5001, 0, factors=3, strength=3)
    with pytest.raises(InputError, match=r"at most 5,000 variables.*Use kmeansvar"):
        hclustvar(table)
    assert kmeansvar(table, init=3, nstart=3).cluster.tolist() == [1, 2, 3] * 1667


def test_too_many_levels_are_refused(rng):
    table = pd.DataFrame({"x": rng.random(3000), "code": pd.Categorical(np.arange(3000) // 2)})
    for call in (hclustvar, lambda t: kmeansvar(t, init=2), lambda t: mixedVarSim(t.x, t.code)):
        with pytest.raises(InputError, match=r"'code' has 1,500 levels.*Merge the rare"):
            call(table)
    many = pd.DataFrame({f"c{j}": pd.Categorical(rng.permutation(2000) // 2) for j in range(11)})
    with pytest.raises(InputError, match="at most 10,000 numbers and levels"):
        hclustvar(many)


def test_a_start_is_given_by_name_or_in_the_order_of_the_columns(housing):
    by_name = {"council": "b", "owners": "b", "houses": "b", "density": "b", "primaryres": "a"}
    part = kmeansvar(housing, init=by_name)
    assert part.cluster[part.cluster == 1].index.tolist() == ["primaryres"]
    for init in ([by_name[name] for name in housing], part.cluster):
        assert_same_partition(kmeansvar(housing, init=init), part)


def test_kmeans_empties_no_cluster_and_warns_if_cut_short(rng):
    table = survey(rng, 200, 12, 0, factors=2, strength=3)
    assert kmeansvar(table, init=[1, 2] * 5 + [3, 3]).size.min() == 1
    noise = survey(rng, 20, 200, 0, factors=1, strength=0)
    with pytest.warns(ConvergenceWarning, match="iter_max=1"):
        kmeansvar(noise, init=np.arange(200) % 3, iter_max=1)


def test_selvar_and_the_extreme_cuts(housing):
    tree = hclustvar(housing)
    part = cutreevar(tree, 2)
    assert selvar(part, 2) == {"cluster1": ["owners", "houses"], "cluster2": ["primaryres"]}
    assert part.sim is None
    assert_close([cutreevar(tree, 1).E, cutreevar(tree, 5).E], [0, 100])


def test_results_cannot_be_edited_and_can_be_pickled(housing):
    tree = hclustvar(housing)
    tree.height[0] = 9
    assert tree.height[0] < 1
    assert_same_partition(pickle.loads(pickle.dumps(cutreevar(tree, 2))), cutreevar(tree, 2))


def test_two_columns_are_matched_by_label_or_by_position(housing):
    x, y = housing["density"], housing["owners"]
    for first, second in [(x, y[::-1]), (x.to_numpy(), y), (x.tolist(), y.to_numpy())]:
        assert_close(mixedVarSim(first, second), x.corr(y) ** 2)
    assert_close(mixedVarSim(housing["houses"], housing["houses"]), 1)
    counts = np.arange(len(x)) % 3
    repeated = np.corrcoef(x.repeat(counts), y.repeat(counts))[0, 1] ** 2
    assert_close(mixedVarSim(x, y, weight_row=counts), repeated)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: hclustvar(t[["owners"]]), "two variables or more"),
        (lambda t: cutreevar(hclustvar(t), 6), "k must be a whole number from 1 to 5"),
        (lambda t: cutreevar(PCAmix(t), 2), "Expected a result of hclustvar"),
        (lambda t: selvar(hclustvar(t)), "Expected a result of cutreevar or kmeansvar"),
        (lambda t: stability(hclustvar(t.iloc[:, :2])), "three variables or more"),
        (lambda t: kmeansvar(t), "Give init"),
        (lambda t: kmeansvar(t, 2), "Give init"),
        (lambda t: kmeansvar(t, init=6), "init must be a whole number from 1 to 5"),
        (lambda t: kmeansvar(t, init=[1, 2]), "2 clusters for 5 variables"),
        (lambda t: kmeansvar(t, init={"owners": 1}), "no cluster for 'density'"),
        (lambda t: mixedVarSim(t, t["owners"]), "X1 must be one variable"),
        (lambda t: mixedVarSim(t["density"], t["owners"][1:]), "X2 has 541 rows"),
    ],
)
def test_bad_arguments_are_refused(call, message, housing):
    with pytest.raises(InputError, match=message):
        call(housing)
