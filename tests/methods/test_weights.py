"""Weights of columns and of rows."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close, assert_same_axes
from strategies import mixed_table

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, supvar

AXES = ["eig", "sqload", "A", "V", "M", "coef"]
ANALYSES = {
    "PCAmix": PCAmix,
    "PCArot": lambda table, **weights: PCArot(PCAmix(table, **weights), 3),
    "MFAmix": lambda table, **weights: MFAmix(table, np.arange(table.shape[1]) % 3, **weights),
}


@pytest.mark.parametrize(
    "weights",
    [[2, 3], np.array([2, 3]), {"y": 3, "x": 2}, pd.Series({"y": 3, "x": 2}), iter([2, 3])],
)
def test_one_vector_of_column_weights_leaves_the_other_at_one(small, weights):
    result = PCAmix(small, weight_col_quanti=weights)
    assert_close(result.sqload["dim 1"], [0.36386692, 0.75690105, 0.19361979], 1e-8)


def test_a_weight_of_two_repeats_a_variable(small):
    weighted, repeated = PCAmix(small, weight_col_quali={"c": 2}), PCAmix(small.assign(d=small.c))
    assert_close(weighted.eig, repeated.eig)
    assert_close(weighted.scores.abs(), repeated.scores.abs())


@pytest.mark.parametrize("shape", [(60, 4, [3, 9, 2]), (9, 14, [4, 3])], ids=["long", "wide"])
@pytest.mark.parametrize("analysis", ANALYSES)
def test_whole_weights_repeat_rows_and_zero_drops_them(analysis, shape, rng):
    table, extra = mixed_table(rng, *shape, gaps=0.1), mixed_table(rng, shape[0], 2, [3], gaps=0.1)
    counts = np.resize([2, 1, 0, 5], len(table))
    rows = table.index.repeat(counts)
    groups = [[1, 2, 1]] if analysis == "MFAmix" else []
    weighted = supvar(ANALYSES[analysis](table, weight_row=counts), extra, *groups)
    repeated = supvar(ANALYSES[analysis](table.loc[rows]), extra.loc[rows], *groups)
    assert_same_axes(weighted, repeated, 1e-9, [*AXES, "sqload_sup"])
    assert_close(weighted.scores.loc[rows], repeated.scores)
    assert_close(weighted.ind.cos2.loc[rows], repeated.ind.cos2)
    assert_close(weighted.ind.contrib[counts > 0], repeated.ind.contrib.groupby(level=0).sum())
    if groups:
        assert_same_axes(weighted, repeated, 1e-9, ["inertia_ratio", "eig_separate", "group_sup"])
        assert_close(weighted.groups.RV, repeated.groups.RV)


@pytest.mark.parametrize("weight", [1, 0.1])
def test_rounding_in_many_weights_adds_no_axis(weight, rng):
    table = pd.DataFrame(rng.random((130_000, 16)) < 0.003)
    weighted = PCAmix(table, weight_row=np.full(len(table), weight))
    assert_close(weighted.eig["Eigenvalue"], PCAmix(table).eig["Eigenvalue"], 1e-13)


def test_a_row_of_weight_zero_is_placed_as_a_new_one(small):
    table = pd.concat([small, pd.DataFrame({"x": [1e12], "y": [2], "c": ["new"]}, index=[6])])
    result, without = PCAmix(table, weight_row=[1] * 6 + [0]), PCAmix(small)
    assert_same_axes(result, without)
    assert_close(result.scores, predict(without, table, unknown="ignore").values)
    assert (result.ind.contrib.loc[6] == 0).all()


@pytest.mark.parametrize("factor", [1e-200, 0.1, 1e200])
def test_row_weights_are_relative(small, factor):
    table = small.assign(x=small.x * 1e150, w=np.arange(1, 7))
    expected = PCAmix(table, weight_row="w")
    table["w"] = table.w * factor
    assert_same_axes(PCAmix(table, weight_row="w"), expected)
    assert_same_axes(PCAmix([table[:2], table[2:]], weight_row="w"), expected)


def test_row_weights_by_column_label_or_position(small):
    weights = pd.Series([1, 2, 3, 4, 5, 6.5])
    expected = PCAmix(small, weight_row=weights.tolist())
    assert_same_axes(PCAmix(small.assign(w=weights), weight_row="w"), expected)
    assert_same_axes(PCAmix(small, weight_row=weights[::-1]), expected)
    assert_same_axes(PCAmix(small, weight_row=weights[::-1].to_dict()), expected)
    unlabelled = small.to_dict("list")
    assert_same_axes(PCAmix(unlabelled, weight_row=weights.set_axis(range(5, -1, -1))), expected)


@pytest.mark.parametrize(
    ("argument", "weights", "message"),
    [
        ("weight_col_quanti", [1, -1], "gives 'y' the weight -1"),
        ("weight_col_quanti", [0, 1], "gives 'x' the weight 0.*above zero"),
        ("weight_col_quanti", [1, np.inf], "gives 'y' the weight inf"),
        ("weight_col_quanti", [1], r"one weight for each of \['x', 'y'\]: 2, not 1"),
        ("weight_col_quanti", {"c": 2}, "names 'c'; choose from 'x', 'y'"),
        ("weight_col_quanti", [1, 1e-40], r"from 1e-40 \('y'\) to 1 \('x'\).*supvar"),
        ("weight_col_quanti", [1e308, 1e308], "Keep them nearer 1"),
        ("weight_col_quali", [np.nan], "gives 'c' the weight nan"),
        ("weight_col_quali", ["heavy"], "must hold numbers"),
        ("weight_row", [1, 1, 1, -2, 1, 1], "gives row 3 the weight -2.*zero or more"),
        ("weight_row", [1, None, 1, 1, 1, 1], "gives row 1 the weight nan"),
        ("weight_row", [1, 1], "has 2 rows, but 6 are needed"),
        ("weight_row", [0] * 6, "no rows with a weight above zero"),
        ("weight_row", [0] * 5 + [3], "one row with a weight above zero"),
        ("weight_row", [1, 0, 1, 0, 0, 0], "'c' has one level"),
        ("weight_row", [1e308] * 6, "too large to add up"),
        ("weight_row", np.full(6, 1j), "must hold numbers"),
        ("weight_row", pd.date_range("2020", periods=6), "must hold numbers"),
        ("weight_row", pd.Series(1, range(1, 7)), "no rows labelled 0"),
        ("weight_row", "w", "names 'w', which is not a column"),
        ("weight_row", "c", "Column 'c' must hold numbers"),
    ],
)
def test_bad_weights(small, argument, weights, message):
    with pytest.raises(InputError, match=message):
        PCAmix(small, **{argument: weights})
