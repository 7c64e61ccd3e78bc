"""yeojohnson."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcamixdata import HCPC, InputError, PCAmix, catdes, predict, prepare, yeojohnson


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


def test_a_number_with_two_values_is_not_changed():
    assert yeojohnson({"x": [0, 0, 0, 1]}).data["x"].tolist() == pytest.approx([0, 0, 0, 1])


@pytest.mark.parametrize("transform", [yeojohnson, lambda table: prepare(table, yeojohnson=True)])
def test_transformed_weights_are_refused(towns, transform):
    with pytest.raises(InputError, match="'density' was transformed"):
        PCAmix(transform(towns), weight_row="density")


@pytest.mark.parametrize("shift", [0, -3])
def test_groups_are_described_in_the_variables_own_units(rng, shift):
    table = pd.DataFrame(rng.lognormal(size=(200, 2)) + shift, columns=["x", "y"])
    power = yeojohnson(table)
    clusters = HCPC(PCAmix(power))
    means = power.data["x"].groupby(clusters.cluster).mean()
    lines = catdes(power, clusters.cluster, proba=1).query("variable == 'x'")
    for found in (clusters.profile["x"], lines["in_group"]):
        np.testing.assert_allclose(stats.yeojohnson(found, power.lambdas["x"]), means)
