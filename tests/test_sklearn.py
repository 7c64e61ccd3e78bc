"""The scikit-learn transformer."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from pcamixdata import InputError, PCAmix, PCArot, predict, prepare
from pcamixdata.sklearn import PCAmixTransformer


@pytest.mark.parametrize("estimator", [PCAmixTransformer(), PCAmixTransformer(2, rotate=True)])
def test_estimator_checks(estimator):
    outcomes = estimator_checks.check_estimator(estimator, on_skip=None)
    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_set_output_transform_polars,
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_checks_of_names_and_output(check):
    check("PCAmixTransformer", PCAmixTransformer())


@pytest.mark.parametrize("rotate", [False, True])
def test_it_gives_the_functions_scores(towns, rng, rotate):
    weights = rng.random(len(towns))
    res = PCAmix(towns, ndim=3, weight_row=weights)
    res = PCArot(res, 3) if rotate else res
    model = PCAmixTransformer(3, rotate).set_output(transform="pandas")
    scores = model.fit_transform(towns, sample_weight=weights)
    np.testing.assert_allclose(scores, res.scores)
    assert scores.columns[0] == ("dim1.rot" if rotate else "dim 1")
    pd.testing.assert_frame_equal(model.result_.sqload, res.sqload)
    pd.testing.assert_frame_equal(pickle.loads(pickle.dumps(model)).transform(towns), scores)


@pytest.mark.parametrize("categorical", [["c"], [2], "c"])
def test_categorical_columns_by_name_or_position(small, categorical):
    coded = small.assign(c=[1, 2, 1, 3, 2, 3])
    model = clone(PCAmixTransformer(categorical=categorical)).fit(coded)
    np.testing.assert_allclose(model.transform(coded), PCAmix(small).scores)
    with pytest.raises(InputError, match="among 'x', 'y'"):
        model.fit(small[["x", "y"]])


def test_mixed_arrays_and_lists(small):
    for table in (small.to_numpy(), small.to_numpy().tolist()):
        np.testing.assert_allclose(PCAmixTransformer().fit_transform(table), PCAmix(small).scores)


def test_constant_columns_are_left_out_and_come_back(housing):
    table = housing.assign(flat=2.5, one="a", none=np.nan).iloc[:, ::-1]
    model = PCAmixTransformer().fit(table)
    assert list(model.constants_) == ["none", "one", "flat"]
    pd.testing.assert_frame_equal(
        model.inverse_transform(model.transform(table)), table.reset_index(drop=True)
    )


def test_grid_search_survives_gaps_rare_levels_and_columns_constant_in_a_fold(towns):
    table = towns.drop(columns="owners").assign(rare=["x"] + ["y"] * 541, spike=[0] * 541 + [1])
    table["late"] = ["a", "b"] * 270 + ["c", None]
    grid = {"pcamixtransformer__n_components": [1, 8], "pcamixtransformer__rotate": [False, True]}
    search = GridSearchCV(make_pipeline(PCAmixTransformer(), Ridge()), grid, error_score="raise")
    search.fit(table, towns["owners"])
    assert search.best_params_["pcamixtransformer__n_components"] == 8
    assert search.best_score_ > 0.4


def test_a_column_that_looks_like_an_identifier_in_one_fold_does_not_fail_it(rng):
    table = pd.DataFrame({"x": rng.normal(size=80), "street": [f"s{i % 40}" for i in range(80)]})
    pipeline = make_pipeline(PCAmixTransformer(), Ridge())
    assert cross_val_score(pipeline, table, table["x"], cv=2, error_score="raise").min() > 0.9
    assert PCAmixTransformer().fit(table[:40]).changes_["column"].tolist() == ["street"]


@pytest.mark.parametrize("missing", ["keep", "level", "impute"])
def test_choices_are_learned_from_the_training_rows(towns, rng, missing):
    table = towns.mask(rng.random(towns.shape) < 0.05)
    order = ["0", "1 to 2", "3 or +"]
    choices = {"missing": missing, "ncp": 3, "pool": 0.1, "yeojohnson": True}
    model = PCAmixTransformer(ordinal={table.columns.get_loc("doctor"): order}, **choices)
    res = PCAmix(prepare(table[:400], ordinal={"doctor": order}, **choices))
    np.testing.assert_allclose(clone(model).fit_transform(table[:400]), res.scores)
    np.testing.assert_allclose(model.fit(table[:400]).transform(table), predict(res, table))


def test_a_row_of_totals_is_scored_but_not_fitted(small):
    table = pd.concat([small, pd.DataFrame({"x": [26], "y": [23], "c": ["a"]})])
    np.testing.assert_allclose(PCAmixTransformer().fit_transform(table)[:6], PCAmix(small).scores)


def test_the_weight_type_reaches_the_result(small):
    model = PCAmixTransformer(weight_type="counts").fit(small, sample_weight=[1, 2, 3, 1, 2, 3])
    assert model.result_.weight_type == "counts"


def test_an_arrow_table_with_a_pandas_index(housing):
    model = PCAmixTransformer().fit(pa.table(housing))
    np.testing.assert_allclose(model.transform(pa.table(housing)), PCAmix(housing).scores)


def test_a_failed_fit_leaves_it_unfitted(small):
    model = PCAmixTransformer().fit(small)
    with pytest.raises(InputError, match="nothing to analyse"):
        model.fit(small.assign(x=1, y=1, c="a"))
    with pytest.raises(NotFittedError):
        model.transform(small)


def test_codes_match_whatever_their_padding(small):
    model = PCAmixTransformer(categorical="c").fit(
        small.assign(c=["01", "02", "01", "03", "02", "03"])
    )
    scores = model.transform(small.assign(c=[1, 2, 1, 3, 2, 3]))
    np.testing.assert_allclose(scores, PCAmix(small).scores)


def test_unknown_also_governs_text_among_numbers(small):
    table, new = small.astype({"x": str}), small.assign(x="many")
    assert np.isfinite(PCAmixTransformer().fit(table).transform(new)).all()
    with pytest.raises(InputError, match="'many', which is not a number"):
        PCAmixTransformer(unknown="error").fit(table).transform(new)
