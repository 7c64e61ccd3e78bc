"""Scores of new rows."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close

from pcamixdata import (
    InputError,
    MFAmix,
    PCAmix,
    PCArot,
    UnknownLevelWarning,
    imputeFAMD,
    predict,
    supvar,
)

AS_MISSING = [[-0.62482173, -0.95977269]]


@pytest.fixture
def result(small):
    return PCAmix(small, ndim=2)


def test_an_axis_has_one_label(housing):
    plain = supvar(PCAmix(housing), housing.add_prefix("sup "))
    for res in (plain, PCArot(plain, 3)):
        assert (res.scores - predict(res, housing)).abs().max(axis=None) < 1e-12
        assert res.coef.columns.equals(res.quanti_sup.coord.columns)
        assert res.coef.columns.equals(res.scores.columns)


def test_a_padded_code_matches_its_number():
    table = pd.DataFrame({"x": [1.0, 3, 2, 7], "c": ["01", "02", "10", "01"]})
    res = PCAmix(table)
    assert_close(predict(res, table.assign(c=[1, 2, 10, 1])), res.scores)


def test_a_batch_in_another_coding_is_refused(housing):
    res, recoded = PCAmix(housing), housing.assign(houses=housing["houses"].cat.codes)
    with pytest.raises(InputError, match=r"'houses' seems to be in another coding.*\"ignore\""):
        predict(res, recoded[:20])
    with pytest.warns(UnknownLevelWarning):
        predict(res, recoded[:19])
    assert len(predict(res, recoded, unknown="ignore")) == 542


def test_rs_call_for_groups(housing):
    groups, names = [1, 1, 2, 2, 2], ["a", "b"]
    mfa = MFAmix(housing, groups, names)
    assert_close(predict(mfa, data=housing, groups=groups, name_groups=names), mfa.scores)


@pytest.mark.parametrize("rows", [[1], [0, 2], [5, 3, 3], []])
def test_any_rows_in_any_column_order_with_extra_columns(small, result, rows):
    new = small.loc[rows, ["c", "y", "x"]].assign(seen=pd.Timestamp("2020"))
    expected = result.scores.loc[rows]
    assert_close(predict(result, new), expected)
    assert_close(predict(result, new[["y", "x"]], new[["c"]], rename_level=True), expected)


def test_one_row_as_a_series_or_a_dict(small, result):
    expected = predict(result, small.loc[[1]])
    assert_close(predict(result, small.loc[1]), expected)
    assert_close(predict(result, {"x": 2, "y": 1, "c": "b"}), expected.values)


def test_a_series_is_a_column_for_a_fit_of_one_variable():
    column = pd.Series([1, 2, 4], name=0)
    assert_close(predict(PCAmix(column), column), PCAmix(column).scores.values)


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_a_missing_number_takes_the_training_mean(small, result, gap):
    expected = predict(result, small[:1].assign(x=small.x.mean()))
    assert_close(predict(result, small[:1].assign(x=gap)), expected)
    assert_close(predict(result, small[:2].assign(x=[gap, 100]))[:1], expected)


def test_an_unseen_level_is_scored_as_missing_with_a_warning(small, result):
    with pytest.warns(UnknownLevelWarning, match="'c' has 'new'") as caught:
        scores = predict(result, small[1:2].assign(c="new"))
    assert caught[0].filename == __file__
    assert_close(scores, AS_MISSING, 1e-8)
    assert_close(predict(result, small[1:2].assign(c=None)), AS_MISSING, 1e-8)
    assert_close(predict(result, small[1:2].assign(c="new"), unknown="ignore"), AS_MISSING, 1e-8)


def test_an_unused_category_is_not_an_unseen_level(small, result):
    new = small.astype({"c": pd.CategoricalDtype([*"zcba"])})
    assert_close(predict(result, new, unknown="error"), result.scores.values)


@pytest.mark.parametrize(
    ("fitted", "given"),
    [([" u", " v"], ["u", "v"]), ([True, False], ["TRUE", "FALSE"]), (["1", "2"], ["1.0", "2.0"])],
)
def test_levels_survive_a_trip_through_a_file(small, fitted, given):
    result = PCAmix(small.assign(c=fitted * 3))
    assert_close(predict(result, small.assign(c=given * 3)), result.scores.values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda r, d: predict(r, d[["y"]]), "lacks these variables: 'x', 'c'"),
        (lambda r, d: predict(r, d.assign(c="new"), unknown="error"), "'c' has 'new'. Recode"),
        (lambda r, d: predict(r, d, unknown="drop"), "'warn', 'ignore', 'error'; got 'drop'"),
        (lambda r, d: predict(r, d.assign(x="tall")), "'x' must be numeric, but holds 'tall'"),
        (lambda r, d: predict(r, d.assign(y=np.inf)), "Infinite .* in 'y'"),
        (lambda r, d: predict(r), "Pass the new rows"),
        (lambda r, d: predict(r, d, data=d), "Pass the new rows"),
        (lambda r, d: predict(r, [d, d]), "each chunk in turn"),
        (lambda r, d: predict(d, r), "Expected a result .* got DataFrame"),
    ],
)
def test_bad_calls(small, result, call, message):
    with pytest.raises(InputError, match=message):
        call(result, small)


def test_part_of_an_imputed_table_is_filled_from_all_of_it(housing, rng):
    table = housing.mask(rng.random(housing.shape) < 0.1).assign(w=rng.random(542))
    filled = imputeFAMD(table)
    group = MFAmix(filled, [1, 1, 2, 2, 1, 2]).separate_analyses["2"]
    for res in (group, PCAmix(filled, weight_row="w")):
        assert_close(predict(res, table), res.scores)
