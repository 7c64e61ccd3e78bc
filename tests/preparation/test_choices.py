"""The options of `prepare`, its chunks, and the replaying of its steps."""

import dataclasses
import json
import pickle

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

from pcamixdata import InputError, PCAmix, UnknownLevelWarning, imputeFAMD, predict, prepare
from pcamixdata.preparation.steps import STEPS

SCALE = ["never", "sometimes", "always"]
CHOICES = {"missing": "level", "ordinal": True, "pool": 0.05, "categorical": "ward"}


@pytest.fixture
def survey(rng):
    n = 200
    return pd.DataFrame(
        {
            "number": np.arange(n) + 1000,
            "rent": [f"${rent:,.0f}" for rent in rng.lognormal(7, size=n - 1)] + ["?"],
            "age": rng.integers(18, 90, n),
            "sex": rng.choice(["Male", "Female", "female", None], n, p=[0.4, 0.4, 0.1, 0.1]),
            "job": rng.permutation(["clerk"] * 100 + ["nurse"] * 94 + ["smith", "cook"] * 3),
            "bus": rng.choice(["X", None], n),
            "ward": rng.integers(1, 4, n),
            "cycles": pd.Categorical(rng.choice([*SCALE, None], n), SCALE, ordered=True),
        }
    )


def test_categorical_columns_are_taken_as_typed_and_kept_ones_untouched(survey):
    prepared = prepare(survey, categorical=["sex", "ward"], keep=["number", "rent"])
    assert prepared.data["sex"].cat.categories.tolist() == ["Female", "Male", "female"]
    assert prepared.data["ward"].cat.categories.tolist() == [1, 2, 3]
    pd.testing.assert_frame_equal(prepared.data[["number", "rent"]], survey[["number", "rent"]])
    assert prepared.changes["column"].tolist() == ["bus"]
    assert prepared.transform({"ward": ["01", "2.0"]})["ward"].tolist() == [1, 2]


def test_missing_as_a_level(survey):
    data = prepare(survey, missing="level").data
    assert ((data["sex"] == "(missing)") == survey["sex"].isna()).all()
    assert data["cycles"].cat.categories.tolist() == [*SCALE, "(missing)"]
    assert "(missing)" not in data["job"].cat.categories
    assert data["rent"].isna().sum() == 1


def test_pooling_takes_rare_and_new_levels(survey):
    prepared = prepare(survey, pool=0.05)
    assert prepared.data["job"].value_counts().to_dict() == {
        "clerk": 100,
        "nurse": 94,
        "(other)": 6,
    }
    found = prepared.transform({"job": ["pilot", "Cook", "Nurse"]})["job"]
    assert found.tolist() == ["(other)", "(other)", "nurse"]
    assert prepare(survey, pool=0.015).data["job"].nunique() == 4


def test_weights_decide_what_is_rare_or_constant_and_reach_the_fit(survey):
    survey["w"] = survey["job"].map({"clerk": 1, "nurse": 0, "smith": 50, "cook": 0.5})
    survey["nursing"] = survey["job"] == "nurse"
    prepared = prepare(survey, pool=0.05, weight_row="w")
    assert prepared.data["job"].cat.categories.tolist() == ["clerk", "smith", "(other)"]
    assert "nursing" not in prepared.data
    pd.testing.assert_series_equal(prepared.data["w"], survey["w"])
    pd.testing.assert_frame_equal(PCAmix(prepared).eig, PCAmix(prepared.data, weight_row="w").eig)
    as_array = prepare(survey.drop(columns="w"), pool=0.05, weight_row=survey["w"].to_numpy())
    pd.testing.assert_frame_equal(as_array.data, prepared.data.drop(columns="w"))


@pytest.mark.parametrize("ordinal", [True, "cycles", {"cycles": SCALE}])
def test_ordinal_scores(survey, ordinal):
    prepared = prepare(survey, ordinal=ordinal, yeojohnson=True, pool=0.4)
    expected = survey["cycles"].cat.codes.replace(-1, np.nan) + 1
    np.testing.assert_array_equal(prepared.data["cycles"], expected)
    with pytest.warns(UnknownLevelWarning, match="'often'"):
        found = prepared.transform({"cycles": ["Always", "often"]})
    np.testing.assert_array_equal(found["cycles"], [3, np.nan])


def test_an_infinite_cell_that_weighs_nothing_is_made_missing(small):
    table = small.assign(x=[1, 2, 4, 7, 3, np.inf], w=[1, 1, 1, 1, 1, 0])
    prepared = prepare(table, weight_row="w", yeojohnson=True)
    assert "x: made missing (1 cell): infinite" in repr(prepared)
    assert np.isfinite(PCAmix(prepared).scores).all(axis=None)


def test_levels_outside_a_given_order_become_missing():
    table = {"q": ["low", "high", "unsure", "low"], "code": [5, 1, 9, 3]}
    prepared = prepare(table, ordinal={"q": ["low", "high"], "code": [5, 3, 1]})
    np.testing.assert_array_equal(prepared.data.T, [[1, 2, np.nan, 1], [1, 3, np.nan, 2]])
    assert "q: made missing (1 cell): not in its order: 'unsure'" in repr(prepared)
    pd.testing.assert_frame_equal(prepared.transform(prepared.data), prepared.data)


@pytest.mark.parametrize("options", [{}, CHOICES, CHOICES | {"yeojohnson": True}])
def test_replaying(survey, options):
    prepared = prepare(survey, **options)
    res = PCAmix(prepared)
    for rows in (survey, survey.drop(columns="number"), prepared.data):
        pd.testing.assert_frame_equal(prepared.transform(rows), prepared.data)
        np.testing.assert_allclose(predict(res, rows), res.scores, atol=1e-10)
    lazy = predict(res, dd.from_pandas(survey, 2))
    np.testing.assert_allclose(lazy.compute(), res.scores, atol=1e-10)
    for row in range(195, 200):
        one = survey.iloc[row].to_dict()
        np.testing.assert_allclose(predict(res, one), res.scores[row : row + 1], atol=1e-10)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(prepared)).data, prepared.data)


@pytest.mark.parametrize("name", ["job", "cycles", "rent"])
def test_new_rows_in_another_coding_are_refused(survey, name):
    res = PCAmix(prepare(survey, **CHOICES))
    with pytest.raises(InputError, match=f"Column '{name}'.*'autre'"):
        predict(res, survey.assign(**{name: "autre"}))


def test_imputation_shows_the_likeliest_levels_and_fits_the_fractions(survey, rng):
    survey["w"] = rng.random(len(survey))
    prepared = prepare(survey, missing="impute", ncp=1, weight_row="w", categorical="ward")
    expected = imputeFAMD(prepare(survey, weight_row="w", categorical="ward"), ncp=1)
    pd.testing.assert_frame_equal(prepared.data, expected.completeObs)
    pd.testing.assert_frame_equal(prepared.transform(survey), prepared.data)
    assert prepared.changes.query("action == 'imputed'")["column"].tolist() == [
        "rent",
        "sex",
        "cycles",
    ]
    res = PCAmix(prepared)
    pd.testing.assert_frame_equal(res.eig, PCAmix(expected).eig)
    np.testing.assert_allclose(predict(res, survey), res.scores, atol=1e-10)
    assert prepare(survey, missing="impute", keep="sex").data["sex"].isna().any()
    with pytest.raises(InputError, match="Imputation must come last"):
        prepare(prepared)


def test_steps_are_plain_data(survey):
    prepared = prepare(survey, **CHOICES, yeojohnson=True)
    assert [type(step) for step in prepared.preparation.steps] == list(STEPS.values())
    for step in prepared.preparation.steps:
        assert type(step)(**json.loads(json.dumps(dataclasses.asdict(step)))) == step


def test_preparations_chain_and_remember_the_reading(survey):
    survey.attrs["reading"] = {"decimal": "."}
    chained = prepare(prepare(survey), pool=0.05)
    pd.testing.assert_frame_equal(chained.transform(survey), prepare(survey, pool=0.05).data)
    assert {"left out", "pooled"} < set(chained.changes["action"])
    assert chained.preparation.reading == {"decimal": "."}


@pytest.mark.parametrize("options", [{}, CHOICES])
def test_chunks_in_any_order_give_the_whole_tables_result(survey, rng, options):
    survey = pd.concat([survey, pd.DataFrame({"age": [survey["age"].sum()]}, [200])])
    whole = prepare(survey, **options)
    shuffled = survey.iloc[rng.permutation(len(survey))]
    chunks = [shuffled[:0], shuffled[:1], shuffled[1:70], shuffled[70:]]
    for given in (chunks, dd.from_pandas(survey, 3)):
        parts = prepare(given, **options)
        assert parts.preparation == whole.preparation
        np.testing.assert_allclose(PCAmix(parts).eig, PCAmix(whole).eig)
    assert len(whole.data) == 200


def test_a_column_may_have_another_type_in_each_chunk():
    chunks = [{"x": [1.5, 2], "c": [1, 2]}, {"x": ["3", "?"], "c": ["a", "a"]}]
    chunks += [{"x": [None, None], "c": [np.nan, np.nan]}]
    data = pd.concat(prepare(chunks).data)
    np.testing.assert_array_equal(data["x"], [1.5, 2, 3, np.nan, np.nan, np.nan])
    assert data["c"].dropna().tolist() == ["1", "2", "a", "a"]


def test_columns_with_more_values_than_are_remembered(rng):
    n = 45_000
    table = pd.DataFrame({"n": rng.permutation(n), "count": rng.integers(n, size=n)})
    table["name"] = "R" + table["n"].astype(str)
    table["price"] = ["gift", *(table["n"][1:] / 4).astype(str)]
    table["shop"] = "S" + (table["n"] // 2).astype(str)
    whole = prepare(table)
    assert list(whole.data) == ["count", "price", "shop"]
    assert whole.data["shop"].tolist() == table["shop"].tolist()
    assert "price: made missing (1 cell): not numbers: 'gift'" in repr(whole)
    assert prepare([table[30_000:], table[:30_000]]).preparation == whole.preparation


class Unreadable:
    def __iter__(self):
        raise AssertionError("It was read.")


@pytest.mark.parametrize(
    ("chunks", "options", "message"),
    [
        (iter([]), {}, "only once"),
        (Unreadable(), {"missing": "impute"}, "Imputation needs the whole table"),
        (Unreadable(), {"yeojohnson": True}, "needs the whole table.*yeojohnson=True"),
        (Unreadable(), {"weight_row": [1, 2]}, "name of a column"),
    ],
)
def test_what_chunks_cannot_do_is_refused_before_reading(chunks, options, message):
    with pytest.raises(InputError, match=message):
        prepare(chunks, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"missing": "drop"}, "'keep', 'level', 'impute'"),
        ({"pool": 5}, "share below 1"),
        ({"categorical": "wart", "keep": ["ages"]}, "no column 'wart'.*no column 'ages'"),
        ({"categorical": "ward", "keep": "ward"}, "'ward' can be only one"),
        ({"ordinal": "job"}, "order of the levels of 'job' is not known"),
        ({"ordinal": {"job": ["a", "b"]}}, "its order is 'a', 'b'"),
        ({"ordinal": {"job": "clerk"}}, "two or more levels"),
        ({"weight_row": "w"}, "not a column"),
    ],
)
def test_bad_arguments(survey, options, message):
    with pytest.raises(InputError, match=message):
        prepare(survey, **options)


def test_scoring_all_ordered_categories_needs_one(housing):
    with pytest.raises(InputError, match=r"no ordered category.*ordinal="):
        prepare(housing, ordinal=True)
