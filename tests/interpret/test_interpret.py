"""select_ndim, dimdesc and reconstruct."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcamixdata import (
    InputError,
    MFAmix,
    PCAmix,
    PCArot,
    dimdesc,
    predict,
    reconstruct,
    select_ndim,
    supvar,
)

METHODS = {
    "PCAmix": lambda table, **options: PCAmix(table, **options),
    "PCArot": lambda table, **options: PCArot(PCAmix(table, **options), 5),
    "MFAmix": lambda table, **options: MFAmix(table, [2, 1, 2, 1, 1], **options),
}


@pytest.fixture(params=METHODS)
def method(request):
    return METHODS[request.param]


@pytest.fixture
def three_factors(rng):
    factors = rng.normal(size=(300, 3)).repeat(4, axis=1)
    return PCAmix(factors + 0.5 * rng.normal(size=factors.shape))


def test_five_countries_as_prcomp_prints_them():
    table = {
        "human_development_index": [0.765, 0.929, 0.761, 0.947, 0.539],
        "aged_65_older": [8.552, 16.984, 10.641, 21.453, 2.751],
        "aged_70_older": [5.060, 10.797, 5.929, 15.957, 1.447],
    }
    res = PCAmix(table, sign="largest")
    assert (res.eig["Eigenvalue"] ** 0.5).round(8).tolist() == [1.70716366, 0.28734312, 0.05501071]
    assert res.V["dim 3"].round(7).tolist() == [-0.2592986, 0.7946375, -0.5489222]
    brazil = res.scores.iloc[0] * np.sqrt(4 / 5)
    assert [*map(round, brazil, [7, 7, 10])] == [-0.6468462, 0.2677714, -0.0760700585]


@pytest.mark.parametrize(
    ("rule", "threshold", "expected"),
    [
        ("cumulative", None, 4),
        ("cumulative", 70, 2),
        ("cumulative", 100, 5),
        ("proportion", None, 5),
        ("proportion", 10, 3),
        ("kaiser", None, 2),
        ("kaiser", 0.5, 3),
    ],
)
def test_rules_read_all_the_eigenvalues(housing, rule, threshold, expected):
    res = PCAmix(housing, ndim=2)
    assert select_ndim(res, rule, threshold) == expected
    assert select_ndim(PCArot(res, 2), rule, threshold) == expected


@pytest.mark.parametrize("rule", ["kaiser", "elbow", "parallel"])
def test_rules_find_planted_factors(three_factors, rule):
    assert select_ndim(three_factors, rule) == 3


def test_kaiser_with_weights_uses_the_mean(towns, themes):
    res = MFAmix(towns, themes)
    values = res.eig["Eigenvalue"]
    assert select_ndim(res, "kaiser") == (values > values.mean()).sum() > (values > 1).sum()


def test_parallel_keeps_nothing_of_noise_whatever_its_weights(rng):
    noise = pd.DataFrame(rng.normal(size=(60, 5))).assign(c=rng.choice(list("abc"), 60))
    assert select_ndim(PCAmix(noise), "parallel") == 0
    assert select_ndim(PCAmix(noise, weight_row=rng.random(60)), "parallel") == 0
    assert select_ndim(PCAmix(noise, weight_row=[0, 900, 700] * 20), "parallel") == 0


def test_dimdesc_gives_factominers_values(housing):
    table = dimdesc(PCAmix(housing), axes=2)
    printed = {
        (row.variable, row.level): (row.statistic, f"{row.value:.8g}", f"{row.p_value:.8g}")
        for row in table.itertuples()
    }
    assert printed["density", None] == ("r", "0.24712632", "5.5190412e-09")
    assert printed["houses", None] == ("eta2", "0.029585422", "5.6926345e-05")
    assert printed["houses", " inf 90%"] == ("v_test", "-4.0007141", "6.3151621e-05")
    assert table.columns.tolist() == ["dim", "variable", "level", "statistic", "value", "p_value"]
    assert table["p_value"].is_monotonic_increasing
    assert table["p_value"].max() <= 0.05


def test_dimdesc_tests_supplementary_variables_as_scipy_does(housing, towns, method):
    res = method(housing)
    res = supvar(res, towns[["water", "doctor"]], *([[1, 1]] if "groups" in res else []))
    table = dimdesc(res, 3, proba=1).query("statistic != 'v_test'").set_index("variable")
    scores = res.scores.iloc[:, 2]
    r = stats.pearsonr(towns["water"], scores)
    anova = stats.f_oneway(*(part for _, part in scores.groupby(towns["doctor"], observed=True)))
    assert table.loc["water", ["value", "p_value"]].tolist() == pytest.approx(list(r), rel=1e-8)
    assert table.loc["doctor", "p_value"] == pytest.approx(anova.pvalue, rel=1e-8)


def test_dimdesc_needs_no_rows_and_no_more_axes_than_were_kept(housing):
    assert dimdesc(PCAmix([housing[:200], housing[200:]], ndim=2))["dim"].unique().tolist() == [
        1,
        2,
    ]


def test_counts_repeat_rows(housing, method, rng):
    weights = rng.integers(0, 4, len(housing))
    weighted = method(housing, weight_row=weights, weight_type="counts")
    repeated = method(housing.iloc[np.arange(len(housing)).repeat(weights)])
    key = ["dim", "variable", "statistic", "level"]
    tables = [dimdesc(res).sort_values(key, ignore_index=True) for res in (weighted, repeated)]
    pd.testing.assert_frame_equal(*tables)


def test_all_axes_give_the_table_back(housing, method):
    pd.testing.assert_frame_equal(reconstruct(method(housing)), housing)


def test_reconstruction_keeps_types_and_level_gaps(small):
    table = small.assign(x=[1, 2, 4, None, 3, 9], y=small["y"] * 1.0, b=[True, False, True] * 2)
    table["d"] = pd.Categorical([3, 1, None, 1, 3, 3], categories=[3, 1])
    pd.testing.assert_frame_equal(reconstruct(PCAmix(table, ndim=9)), table.fillna({"x": 3.8}))


def test_few_axes_give_the_best_approximation(housing):
    numbers = housing.select_dtypes("number")
    res = PCAmix(numbers)
    left, sizes, right = np.linalg.svd(res.Z, full_matrices=False)
    expected = left[:, :2] * sizes[:2] @ right[:2] * res.rec.s.to_numpy() + res.rec.g.to_numpy()
    np.testing.assert_allclose(reconstruct(PCAmix(numbers, ndim=2)), expected)
    np.testing.assert_allclose(reconstruct(res, res.scores[["dim 2", "dim 1"]]), expected)
    np.testing.assert_allclose(reconstruct(res, res.scores.to_numpy()[:, :2]), expected)


def test_one_row_of_scores_is_reconstructed(housing):
    res = PCAmix(housing)
    pd.testing.assert_frame_equal(reconstruct(res, res.scores.loc["ABZAC"]), housing[:1])


def test_a_result_without_rows_reconstructs_predicted_ones(housing):
    res = PCAmix([housing])
    pd.testing.assert_frame_equal(reconstruct(res, predict(res, housing[:3])), housing[:3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda res: select_ndim(res, "scree"), "'cumulative', 'proportion'"),
        (lambda res: select_ndim(res, threshold=0.85), "above 1 and at most 100, like 85"),
        (lambda res: select_ndim(res, "elbow", 2), "must be None"),
        (lambda res: dimdesc(res, axes=[9]), "from 1 to 4"),
        (lambda res: dimdesc(res, proba=5), "from 0 to 1"),
        (lambda res: reconstruct(res, np.ones((2, 5))), "on these axes only"),
        (lambda res: reconstruct(res, [[1, np.nan]]), "missing or infinite"),
        (lambda res: dimdesc(res.scores), "Expected a result"),
    ],
)
def test_bad_arguments(small, call, message):
    with pytest.raises(InputError, match=message):
        call(PCAmix(pd.concat([small, small])))


@pytest.mark.parametrize("call", [reconstruct, lambda res: select_ndim(res, "parallel")])
def test_a_result_without_rows_says_so(small, call):
    with pytest.raises(InputError, match="keeps no rows"):
        call(PCAmix([small]))
