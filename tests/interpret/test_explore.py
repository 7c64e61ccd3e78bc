"""cormix and linfit."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcamixdata import InputError, cormix, linfit, yeojohnson


@pytest.mark.parametrize("method", ["pearson", "spearman", "yeojohnson"])
def test_cormix_between_numbers(towns, method):
    found, complete = cormix(towns, method), towns.dropna().select_dtypes("number")
    expected = (yeojohnson(complete).data if method == "yeojohnson" else complete).corr(
        "spearman" if method == "spearman" else "pearson"
    )
    pd.testing.assert_frame_equal(found.matrix.loc[expected.index, expected.index], expected)
    assert found.matrix.columns.tolist() == towns.columns.tolist()
    assert (found.n, "540 complete rows" in repr(found)) == (540, True)


def test_cormix_with_categories(towns):
    matrix, complete = cormix(towns).matrix, towns.dropna()
    means = complete.groupby("doctor", observed=True)["owners"].transform("mean")
    assert matrix.loc["owners", "doctor"] == pytest.approx(means.std() / complete["owners"].std())
    for pair in [("doctor", "restaurant"), ("houses", "baker")]:
        counts = pd.crosstab(*(complete[name] for name in pair))
        assert matrix.loc[pair] == pytest.approx(stats.contingency.association(counts))
    np.testing.assert_allclose(matrix, matrix.T)


def test_pairwise_takes_each_pair_on_its_own_rows(towns, rng):
    table = towns[["density", "income", "houses", "doctor", "owners", "baker"]]
    table, weights = table.mask(rng.random(table.shape) < 0.3), rng.random(len(table))
    found = cormix(table, use="pairwise", weight_row=weights).matrix
    for pair in map(list, combinations(table, 2)):
        expected = cormix(table[pair], weight_row=weights).matrix
        assert found.loc[pair, pair].to_numpy() == pytest.approx(expected.to_numpy())


def test_a_table_with_no_complete_row_is_pointed_to_pairwise():
    table = {"x": [1, 2, 4, None, None], "c": [None] * 3 + list("ab"), "y": [2, 4, 8, 1, 0]}
    with pytest.raises(InputError, match='use="pairwise"'):
        cormix(table)
    found = cormix(table, "spearman", use="pairwise")
    assert found.matrix.loc["x"].tolist() == pytest.approx([1, np.nan, 1], nan_ok=True)
    assert "each pair on its own among 5 rows" in repr(found)


def test_cormix_with_many_levels_needs_no_square_matrix(rng):
    town = rng.integers(0, 30_000, 90_000)
    table = pd.DataFrame({"town": town, "region": town % 7, "coin": rng.random(90_000) < 0.5})
    table = table.astype("category").assign(x=town % 7)
    found = cormix(table).matrix
    assert [found.loc["town", "region"], found.loc["town", "x"]] == pytest.approx([1, 1])
    counts = pd.crosstab(table["region"], table["coin"])
    assert found.loc["region", "coin"] == pytest.approx(stats.contingency.association(counts))
    table.loc[0, "x"] = np.nan
    np.testing.assert_allclose(cormix(table, use="pairwise").matrix, found, atol=1e-4)


def test_linfit_gives_rs_values(towns):
    line = linfit(towns["managers"], towns["income"][::-1])
    figures = [line.slope, line.intercept, line.sigma, line.r2, line.p_f, line.p_breusch_pagan]
    printed = "626.09648 17693.351 3996.3582 0.23346012 6.1586738e-33 0.4236695"
    assert [f"{figure:.8g}" for figure in figures] == printed.split()
    # scipy's Shapiro-Wilk test agrees with R's to six digits this far out in the tail.
    assert line.p_shapiro == pytest.approx(7.7655217e-26, rel=1e-6, abs=0)
    assert [row.split()[-1] for row in repr(line).splitlines()[-3:]] == ["yes", "no", "yes"]
    assert line.n == 540


def test_linfit_chooses_the_lambda_with_the_highest_r2(rng):
    x = rng.uniform(1, 5, 6000)
    y = np.expm1(x + 0.01 * rng.normal(size=len(x)))
    line = linfit(x, y, yeojohnson=True)
    assert line.lambda_ == pytest.approx(0, abs=0.01)
    for power in np.linspace(-1, 3, 41):
        assert line.r2 >= stats.linregress(x, stats.yeojohnson(y, power)).rvalue ** 2
    assert line.p_shapiro > 0.01


def test_rounding_noise_in_residuals_is_not_tested():
    x = np.repeat([0, 1], 10)
    assert linfit(x, np.tile([0.1, 0.3], 10) + 2.7 * x).p_breusch_pagan == 1
    assert np.isnan(linfit(np.arange(200) * 0.1, np.arange(200) * 0.001 + 273.15).p_shapiro)


def test_an_exact_line_has_no_residuals_to_test():
    line = linfit([1, 2, 3, 4], [3, 5, 7, 9])
    assert (line.slope, line.intercept, line.r2) == pytest.approx((2, 1, 1))
    assert np.isnan([line.p_shapiro, line.p_breusch_pagan]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cormix({"x": [1, 2]}, "kendall"), "'pearson', 'spearman'"),
        (lambda: cormix({"x": [1, 2, 3], "y": [1, None, None]}), "1 of 3 rows.*'y' has the most"),
        (lambda: linfit([1, 2, 3], [1, 2]), "2 rows, but 3"),
        (lambda: linfit([1, 2, None], [1, 2, 3]), "three rows"),
        (lambda: linfit([1, 1, 1], [1, 2, 3]), "'x' is constant"),
        (lambda: linfit([1, 2, 3], list("abc")), "'y' must be numeric"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()
