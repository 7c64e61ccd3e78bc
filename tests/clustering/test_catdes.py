"""catdes against its formulas, and on noise."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import stats
from strategies import samples, seeded

from pcamixdata import InputError, catdes, imputeFAMD, prepare
from pcamixdata.clustering import contrasts, hypergeometric


def by_formula(column, is_member, level):
    if level is None:
        values, inside = column.dropna(), column[is_member].dropna()
        N, n = len(values), len(inside)
        v = (inside.mean() - values.mean()) / (values.std(ddof=0) * np.sqrt((N - n) / (N - 1) / n))
        return 2 * stats.norm.sf(abs(v)), inside.mean(), values.mean(), np.nan
    has = column.isna() if level == "(missing)" else column == level
    x, law = has[is_member].sum(), (len(has), has.sum(), is_member.sum())
    tails = stats.hypergeom.cdf(x - 1, *law), stats.hypergeom.sf(x, *law)
    p = 2 * min(tails) + stats.hypergeom.pmf(x, *law)
    return p, 100 * x / law[2], 100 * has.mean(), 100 * x / law[1]


@seeded
@given(samples(weighted=False))
def test_every_line_follows_its_formula(sample):
    groups = np.arange(len(sample.plain)) % 3
    found = catdes(sample.typed, groups, proba=1)
    assert len(found)
    for line in found.itertuples():
        expected = by_formula(sample.plain[line.variable], groups == line.group, line.level)
        ours = line.p_value, line.in_group, line.overall, line.of_level
        assert ours == pytest.approx(expected, abs=1e-9, nan_ok=True)
        assert line.v_test * (line.in_group - line.overall) > -1e-9


def noise(rng, rows, width):
    numbers = pd.DataFrame(rng.normal(size=(rows, width))).add_prefix("x")
    codes = rng.choice(3, (width, rows), p=[0.5, 0.3, 0.2])
    levels = {f"c{j}": pd.Categorical.from_codes(own, list("abc")) for j, own in enumerate(codes)}
    return pd.concat([numbers, pd.DataFrame(levels)], axis=1)


@pytest.mark.parametrize("missing", [None, "level", "apart"])
@pytest.mark.parametrize("weights", ["none", "counts", "large", "uneven", "by group"])
def test_one_p_value_in_twenty_passes_on_noise(weights, missing, rng):
    table, groups = noise(rng, 600, 500), rng.choice(3, 600, p=[0.15, 0.35, 0.5])
    if missing:
        table = table.mask(rng.random(table.shape) < 0.5)
    options = {"missing": missing or "level"}
    if weights == "counts":
        # Counts come from tallying equal rows, so each variable has its own.
        tallies = (
            table.groupby([groups, name], dropna=False, observed=True).size()
            for name in table.columns[-150:]
        )
        options |= {"proba": 1, "weight_row": "n", "weight_type": "counts"}
        tallies = (own.rename_axis(["g", "c"]).reset_index(name="n") for own in tallies)
        found = pd.concat([catdes(own, "g", **options) for own in tallies])
    else:
        weight_row = {
            "none": None,
            "large": rng.integers(500, 1500, 600),
            "uneven": rng.lognormal(0, 0.8, 600),
            "by group": np.where(groups == 0, 10, 1),
        }[weights]
        found = catdes(table, groups, proba=1, weight_row=weight_row, **options)
    kinds = found["level"].replace(list("abc"), "level").fillna("number")
    passing = (found["p_value"] <= 0.05).groupby(kinds.to_numpy()).mean()
    assert passing.between(0.03, 0.07).all(), passing


def test_weights_that_follow_a_variable_do_not_make_it_a_trait(rng):
    is_heavy = rng.random(30_000) < 0.1
    table = pd.DataFrame({"stratum": is_heavy, "x": 3 * is_heavy + rng.normal(size=30_000)})
    found = catdes(table, rng.integers(600, size=30_000) // 2, 1, weight_row=1 + 4 * is_heavy)
    assert (found["p_value"] <= 0.05).groupby(found["variable"]).mean().between(0.03, 0.07).all()


def test_counts_are_repeated_rows_and_sampling_weights_have_no_unit(towns, rng):
    table = towns.mask(rng.random(towns.shape) < 0.2)
    counts = rng.integers(0, 4, len(table))

    def lines(table, **options):
        found = catdes(table, "doctor", proba=1, **options)
        return found.sort_values(["group", "variable", "level"], ignore_index=True)

    repeated = table.iloc[np.arange(len(table)).repeat(counts)]
    for first, second in [
        (lines(table, weight_row=counts, weight_type="counts"), lines(repeated)),
        (lines(table, weight_row=counts), lines(table, weight_row=counts * 1e200)),
        (lines(table, weight_row=np.full(len(table), 731)), lines(table)),
    ]:
        pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("rows", [1e4, 1e6, 1e9])
def test_the_deviate_is_finite_where_the_p_value_underflows(rows):
    table = pd.DataFrame({"g": list("aabb"), "c": list("xyxy"), "n": rows * np.array([9, 1, 1, 9])})
    found = catdes(table, "g", weight_row="n", weight_type="counts")
    ratio = stats.chi2_contingency(table["n"].to_numpy().reshape(2, 2), False, 0).statistic
    assert found["p_value"].tolist() == [0] * 4
    assert found["v_test"].tolist() == pytest.approx(
        np.sqrt(ratio) * np.array([1, -1, 1, -1]), 1e-4
    )


def test_the_likelihood_ratio_takes_over_smoothly(monkeypatch):
    cells = np.array([[4.003e6, 1.2e6], [4e6, 1e8], [4e6, 2.38e7], [4e6, 2e9]])
    approximate = hypergeometric.exact_deviates(*cells)
    monkeypatch.setattr(hypergeometric, "MOST_VARIANCE", 1e9)
    assert hypergeometric.exact_deviates(*cells) == pytest.approx(approximate, abs=1e-3)


def test_groups_by_name_by_label_or_by_position(housing):
    expected, rest = catdes(housing, "council"), housing.drop(columns="council")
    for by in (housing["council"][::-1], housing["council"].tolist(), housing[["council"]]):
        pd.testing.assert_frame_equal(catdes(rest, by), expected)
    assert expected["p_value"].max() <= 0.05
    assert all(own.is_monotonic_decreasing for _, own in expected.groupby("group")["v_test"])


def test_groups_keep_their_values_and_order_and_the_unlabelled_come_last(housing):
    thirds = pd.qcut(housing["owners"], 3, ["low", "middle", "high"]).mask(housing["density"] > 900)
    assert catdes(housing, thirds, 1)["group"].unique().tolist() == [
        *thirds.cat.categories,
        "(missing)",
    ]
    assert catdes(housing, thirds.cat.codes * 5 + 5, 1)["group"].unique().tolist() == [0, 5, 10, 15]


def test_prepared_and_imputed_tables(towns, rng):
    table = towns.mask(rng.random(towns.shape) < 0.1).assign(w=rng.lognormal(size=len(towns)))
    expected = catdes(table, "council", weight_row="w")
    for own in (prepare(table.assign(id=1), weight_row="w"), imputeFAMD(table, weight_row="w")):
        pd.testing.assert_frame_equal(catdes(own, "council"), expected)


def test_constant_and_empty_columns_set_no_group_apart(housing):
    padded = housing.assign(same=0.1, text="a", nothing=np.nan)
    pd.testing.assert_frame_equal(catdes(padded, "houses", 1), catdes(housing, "houses", 1))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: catdes(t, "town"), "by names 'town'"),
        (lambda t: catdes(t, 3), "one label for each row"),
        (lambda t: catdes(t, t), "one label for each row"),
        (lambda t: catdes(t, t["houses"].astype(str).str.split()), "texts, numbers or dates"),
        (lambda t: catdes(t, [1, 2]), "by has 2 rows"),
        (lambda t: catdes(t, [1] * len(t)), "at least two groups"),
        (lambda t: catdes(t[:0], "houses"), "at least two groups"),
        (lambda t: catdes(t[["houses"]], "houses"), "no other columns"),
        (lambda t: catdes(t, "houses", proba=5), "from 0 to 1"),
        (lambda t: catdes(t, "houses", missing="drop"), "missing must be one of"),
        (lambda t: catdes(t.assign(x=np.inf), "houses"), "Infinite.*'x'"),
        (lambda t: catdes(t.assign(name=t.index), "houses"), "'name'"),
        (lambda t: catdes([t, t], "houses"), "not chunks"),
    ],
)
def test_bad_input(housing, call, message):
    with pytest.raises(InputError, match=message):
        call(housing)


def test_too_many_comparisons_are_refused(housing, monkeypatch):
    monkeypatch.setattr(contrasts, "MOST_LINES", 100)
    with pytest.raises(InputError, match="Use fewer groups"):
        catdes(housing, "owners")
