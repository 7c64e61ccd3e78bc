"""The scikit-learn transformer."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

from pcamixdata import InputError, PCAmix, PCArot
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
    assert scores.columns[0] == ("dim1.rot" if rotate else "dim1")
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
    assert list(model.constants_) == ["none", "flat", "one"]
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
