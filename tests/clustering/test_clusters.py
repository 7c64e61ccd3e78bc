"""What kmeans and HCPC share: weights, predictions, the profile, the description and the notes."""

import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from strategies import samples, seeded

from pcamixdata import (
    HCPC,
    Clusters,
    InputError,
    MFAmix,
    PCAmix,
    PCArot,
    catdes,
    imputeFAMD,
    kmeans,
    predict,
    prepare,
    summary,
    supvar,
)

ANALYSES = {
    "PCAmix": PCAmix,
    "PCArot": lambda table, **options: PCArot(PCAmix(table, **options), 3),
    "MFAmix": lambda table, **options: MFAmix(table, [2, 1, 2, 1, 1], **options),
}


@pytest.fixture(params=ANALYSES)
def analyse(request):
    return ANALYSES[request.param]


@pytest.fixture(params=[kmeans, HCPC])
def cluster(request):
    return request.param


@pytest.fixture
def survey(rng):
    """Two camps answer six questions and a number. A third of each skips them all."""
    camp, skips = rng.random(900) < 0.5, rng.random(900) < 1 / 3
    answers = np.where(camp[:, None] ^ (rng.random((900, 6)) < 0.05), "yes", "no")
    table = pd.DataFrame(answers).add_prefix("q").assign(hours=5 * camp + rng.normal(size=900))
    table["aside"] = rng.choice(["left", "right"], 900)
    return table.mask(skips[:, None] & (rng.random(table.shape) < 0.98))


def test_counts_are_repeated_rows(housing, analyse, cluster, rng):
    counts = rng.integers(0, 4, len(housing))
    weighted = cluster(analyse(housing, weight_row=counts, weight_type="counts"), 3)
    repeated = cluster(analyse(housing.iloc[np.arange(len(housing)).repeat(counts)]), 3)
    assert weighted.inertia == pytest.approx(repeated.inertia)
    assert weighted.cluster.repeat(counts).equals(repeated.cluster)
    pd.testing.assert_frame_equal(weighted.description, repeated.description)
    profile = weighted.profile.drop(columns="size").rename(columns={"weight": "size"})
    pd.testing.assert_frame_equal(profile, repeated.profile, check_dtype=False)
    assert weighted.profile["size"].tolist() == np.bincount(weighted.cluster)[1:].tolist()
    for rows in (*weighted.para.values(), *weighted.dist.values()):
        assert counts[housing.index.get_indexer(rows.index)].all()


@pytest.mark.parametrize("ndim", [None, 1, 4])
def test_the_fitted_rows_are_predicted_into_their_own_clusters(housing, analyse, cluster, ndim):
    clusters = cluster(analyse(housing, ndim=3), 4, ndim=ndim)
    pd.testing.assert_series_equal(predict(clusters, housing), clusters.cluster)
    assert predict(clusters, housing.loc["BORDEAUX"]).item() == clusters.cluster["BORDEAUX"]
    assert predict(clusters, housing[:0]).empty


@seeded
@given(samples(), st.sampled_from([kmeans, HCPC]), st.integers(1, 5))
def test_any_typology_is_a_fixed_point_of_k_means(sample, cluster, k):
    res = PCAmix(sample.typed, weight_row=sample.weights)
    weights = np.ones(len(sample.plain)) if sample.weights is None else sample.weights
    if k > len(res.scores[weights > 0].round(8).drop_duplicates()):
        with pytest.raises(InputError, match="distinct rows"):
            cluster(res, k)
        return
    clusters = cluster(res, k)
    members = pd.get_dummies(clusters.cluster).to_numpy().T * weights
    means = members @ res.scores.to_numpy() / members.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(clusters.centers, means, atol=1e-9)
    assert predict(clusters, sample.typed, unknown="ignore").equals(clusters.cluster)
    assert np.isfinite(clusters.description[["v_test", "in_group", "overall"]]).all(axis=None)
    assert f"Cluster {k}:" in repr(summary(clusters))


def test_predict_takes_raw_rows_and_dask(housing, cluster):
    clusters = cluster(PCAmix(prepare(housing, yeojohnson=True)), 4)
    assert predict(clusters, housing).equals(clusters.cluster)
    lazy = predict(clusters, dd.from_pandas(housing, 3, sort=False))
    assert lazy.compute().tolist() == clusters.cluster.tolist()


def test_a_typology_without_rows_predicts_and_prints(survey):
    clusters = HCPC(PCAmix(survey))
    loaded = Clusters(PCAmix([survey]), pickle.loads(pickle.dumps(clusters)).typology)
    assert predict(loaded, survey).equals(clusters.cluster)
    assert "mostly non-response" in repr(loaded)
    assert "dim 1" in repr(summary(loaded))
    for name in ("cluster", "profile", "description", "para"):
        with pytest.raises(InputError, match="clusters keep no rows"):
            loaded[name]


def test_profile(towns):
    clusters = kmeans(PCAmix(towns), 3)
    groups, profile = towns.groupby(clusters.cluster), clusters.profile
    assert profile.columns.tolist() == ["size", *towns]
    assert profile["size"].tolist() == groups.size().tolist()
    assert profile["income"].tolist() == pytest.approx(groups["income"].mean().tolist())
    assert profile["doctor"].tolist() == [part.mode()[0] for _, part in groups["doctor"]]
    assert "3 clusters" in repr(clusters)


def test_the_profile_makes_way_for_variables_with_its_own_names(small):
    res = PCAmix(small.set_axis(["size", "weight", "c"], axis=1), weight_row=small["x"])
    assert kmeans(res, 2).profile.columns.tolist()[:3] == ["cluster size", "cluster weight", "size"]


def test_a_cluster_of_zeros_has_the_mean_zero():
    clusters = kmeans(PCAmix({"x": [0, 0, 0, 1051.3, 1207.9, 998.1, 1100.7]}), 2)
    assert clusters.profile.loc[1, "x"] == 0


def test_the_description_has_the_strongest_first_and_the_supplementary_variables(gironde):
    res = supvar(PCAmix(gironde.housing), gironde.environment.join(gironde.housing["owners"]))
    clusters = HCPC(res)
    lines = clusters.description
    for _, own in lines.groupby("group"):
        assert own["v_test"].abs().round(6).is_monotonic_decreasing
    assert set(lines.loc[lines["supplementary"], "variable"]) == set(gironde.environment)
    tables = lines.drop(columns="supplementary"), catdes(res.data, clusters.cluster)
    key = ["group", "variable", "level"]
    pd.testing.assert_frame_equal(*(own.sort_values(key, ignore_index=True) for own in tables))
    assert "building: high (supplementary)" in repr(clusters)
    assert not clusters.traits.duplicated(["group", "variable"]).any()


@pytest.mark.parametrize("missing", ["keep", "level"])
def test_non_response_is_not_presented_as_opinion(survey, cluster, missing):
    table = prepare(survey, missing="level") if missing == "level" else survey
    clusters = cluster(PCAmix(table, ndim=2), 3)
    lines, profile = clusters.description, clusters.profile
    silent = survey["q0"].isna().groupby(clusters.cluster).mean().idxmax()
    assert profile.loc[silent, "q0"] == "(missing)"
    assert np.isnan(profile.loc[silent, "hours"])
    skipping = lines[(lines["group"] == silent) & (lines["v_test"].abs() > 4)]
    assert set(skipping["level"]) == {"(missing)"}
    assert set(skipping["variable"]) == set(survey)
    assert (lines.loc[lines["level"].isin(["left", "right"]), "v_test"].abs() < 4).all()
    assert [note.split(":")[0] for note in clusters.notes] == [
        "Axis 1 is mostly non-response" if missing == "level" else "Axis 2 is mostly non-response",
        f"Cluster {silent} stands out by non-response more than by any answer",
    ]
    assert all(note in repr(clusters) for note in clusters.notes)


def test_the_notes_are_of_the_axes_that_were_used(survey):
    assert kmeans(PCAmix(survey), 2, ndim=1).notes == []
    assert "Axis 2 is mostly non-response" in kmeans(PCAmix(survey, ndim=1), 2, ndim=2).notes[0]


def test_an_imputed_fit_is_clustered_by_its_scores_and_described_as_observed(survey, cluster):
    res = PCAmix(imputeFAMD(survey, 1), ndim=1)
    clusters = cluster(res, 3)
    means = res.scores.groupby(clusters.cluster).mean()
    pd.testing.assert_frame_equal(clusters.centers, means, check_index_type=False)
    assert predict(clusters, survey).equals(clusters.cluster)
    observed = catdes(survey, clusters.cluster, missing="apart")
    assert sorted(clusters.description["v_test"]) == pytest.approx(sorted(observed["v_test"]))
    assert "Cluster 2 stands out by non-response" in repr(clusters)


def test_many_clusters_print_briefly(housing):
    assert "has 10 more clusters" in repr(HCPC(PCAmix(housing), 30))
