"""yeojohnson."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcamixdata import InputError, PCAmix, predict, prepare, yeojohnson


@pytest.mark.parametrize("shift", [0, -2, -30])
def test_lambda_and_values_are_scipys(rng, shift):
    values = rng.lognormal(size=500) + shift
    found = yeojohnson({"x": values}, bounds=(-50, 50))
    power = found.lambdas["x"]
    assert power == pytest.approx(stats.yeojohnson_normmax(values), abs=1e-3)
    np.testing.assert_allclose(found.data["x"], stats.yeojohnson(values, power))


def test_lambda_stops_at_its_bounds(towns):
    assert yeojohnson(towns[["primaryres"]]).lambdas.tolist() == [3]
    assert yeojohnson(towns[["density"]], bounds=(0, 1)).lambdas.tolist() == [0]


def test_missing_values_and_other_columns_pass_through_and_new_rows_reuse_lambda(towns):
    before = towns.copy()
    found = yeojohnson(towns)
    pd.testing.assert_frame_equal(towns, before)
    pd.testing.assert_frame_equal(found.data.isna(), towns.isna())
    pd.testing.assert_series_equal(found.data["doctor"], towns["doctor"])
    pd.testing.assert_frame_equal(found.transform(towns.iloc[:3, ::-1]), found.data.iloc[:3, ::-1])
    assert "income" in repr(found)


@pytest.mark.parametrize("scale", [1e-200, 1e12, 1e150])
def test_extreme_scales_stay_finite_and_in_order(rng, scale):
    values = np.sort(rng.lognormal(size=100)) * scale
    changed = yeojohnson({"x": values, "constant": np.ones(100)}).data
    assert (changed["x"].diff().dropna() > 0).all()
    assert np.isfinite(changed).all(axis=None)


def test_huge_values_stay_apart(rng):
    assert yeojohnson(pd.DataFrame(1e16 * (1 + rng.pareto(3, 200)))).data[0].is_unique


def test_weights_count_as_repeated_rows(rng):
    table = pd.DataFrame({"x": rng.lognormal(size=60) - 1, "w": rng.integers(4, size=60)})
    found = yeojohnson(table, weight_row="w")
    repeated = table["x"].repeat(table["w"])
    assert found.lambdas["x"] == pytest.approx(stats.yeojohnson_normmax(repeated), abs=1e-5)
    pd.testing.assert_series_equal(found.data["w"], table["w"])


def test_a_fit_transforms_raw_rows_and_never_transforms_twice(housing):
    found = yeojohnson(housing)
    res = PCAmix(found)
    np.testing.assert_allclose(res.scores, PCAmix(found.data).scores)
    for rows in (housing, found.data, found.transform(housing)):
        np.testing.assert_allclose(predict(res, rows[:5]), res.scores[:5])
    assert not housing.attrs.get("applied")


def test_it_keeps_the_steps_of_a_prepared_table(housing):
    raw = housing.assign(density=housing["density"].astype(str))
    chained, at_once = yeojohnson(prepare(raw)), prepare(raw, yeojohnson=True)
    pd.testing.assert_frame_equal(chained.data, at_once.data)
    pd.testing.assert_frame_equal(chained.transform(raw), at_once.data)
    pd.testing.assert_series_equal(chained.lambdas, yeojohnson(housing).lambdas)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: yeojohnson({"x": [1, 2]}, bounds=(3, -1)), r"\(low, high\)"),
        (lambda: yeojohnson({"x": [1, np.inf]}), "Infinite.*'x'"),
        (lambda: yeojohnson({"x": [1, 2]}).transform({"y": [1]}), "lacks.*'x'"),
        (lambda: yeojohnson([pd.DataFrame({"x": [1, 2]})]), "whole table"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()
