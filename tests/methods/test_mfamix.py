"""Multiple factor analysis, and the ways to state its groups."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close, assert_grouped, assert_same_axes
from strategies import mixed_table

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, splitgroups, supvar


def test_small_table_matches_r(small):
    result = MFAmix(small, [1, 2, 2])
    assert_close(result.eig["Eigenvalue"], [1.759714162, 0.988567592, 0.694906091, 0.040358458])
    assert result.eig_separate.shape == (5, 2)
    assert result.eig_separate.count().tolist() == [1, 3]


@pytest.mark.parametrize(
    ("shape", "count"),
    [
        pytest.param((80, 5, [3, 4, 2]), 3, id="scattered"),
        pytest.param((80, 2, [3, 4]), 4, id="one variable each"),
        pytest.param((80, 2, [3, 4]), 1, id="one group"),
        pytest.param((80, 0, [3, 4, 5, 2]), 2, id="all categorical"),
        pytest.param((8, 30, [3, 4]), 2, id="wide groups"),
        pytest.param((20, 30, [3, 4]), 6, id="wide table of long groups"),
    ],
)
def test_equals_the_dense_computation(shape, count, rng):
    table = mixed_table(rng, *shape, gaps=0.05)
    groups = {str(label): table.columns[label::count].tolist() for label in range(count)}
    result = MFAmix(table, np.arange(table.shape[1]) % count)
    assert result.listvar_group == groups
    assert_grouped(result, table, groups)
    assert_close(sum(result.ind_partial.values()) / count, result.scores)
    assert_close(np.diag(result.groups.RV), np.ones(count))
    assert_close(predict(result, data=table), result.scores.values)


def test_links_of_a_wide_table_taken_in_strips(rng):
    table = pd.DataFrame(rng.normal(size=(1500, 1502)))
    links = MFAmix(table, np.arange(1502) % 4, ndim=1).groups.Lg
    first = table.iloc[:, ::4]
    values = PCAmix(first, ndim=1).eig["Eigenvalue"]
    assert links.iloc[0, 0] == pytest.approx((values**2).sum() / values.iloc[0] ** 2, rel=1e-10)


@pytest.mark.parametrize(
    ("groups", "names"),
    [
        ([2, 1, 2], ["first", "second"]),
        ([10.0, 9.0, 10.0], iter(["first", "second"])),
        (["second", "first", "second"], None),
        (iter(["second", "first", "second"]), None),
        (pd.Series({"y": "first", "c": "second", "x": "second"}), None),
        ({"first": "y", "second": iter(["x", "c"])}, None),
        ({"z": ["y"], "a": pd.Index(["x", "c"])}, ["first", "second"]),
    ],
)
def test_ways_to_state_groups(small, groups, names):
    result = MFAmix(small, groups, names)
    assert list(result.listvar_group.items()) == [("first", ["y"]), ("second", ["x", "c"])]
    assert_same_axes(result, MFAmix(small[["y", "x", "c"]], [1, 2, 2]))


def test_a_series_of_labels_is_matched_to_numbered_columns(small):
    result = MFAmix(small.set_axis([0, 1, 2], axis=1), pd.Series({1: "a", 0: "b", 2: "b"}))
    assert result.listvar_group == {"a": ["1"], "b": ["0", "2"]}


@pytest.mark.parametrize("call", [MFAmix, splitgroups])
@pytest.mark.parametrize(
    ("groups", "names", "message"),
    [
        ([1, 2], None, "2 labels, but there are 3 columns: 'x', 'y', 'c'"),
        ([1, None, 2], None, "in no group: 'y'"),
        ([["x"], ["y"], ["c"]], None, "pass a mapping"),
        (None, None, "a label for each column"),
        ({1, 2, 3}, None, "a label for each column"),
        ({"a": ["x", "z"], "b": ["y", "c"]}, None, "the table lacks: 'z'"),
        ({"a": ["x", "y"], "b": ["y", "c"]}, None, "more than once: 'y'"),
        ({"a": ["x", "y", "c"], "b": []}, None, "empty: 'b'"),
        ({"a": ["x"], "b": ["y"]}, None, "in no group: 'c'"),
        ([1, 2, 2], ["a"], "needs 2 different names"),
        ([1, 2, 2], ["a", "a"], "needs 2 different names"),
    ],
)
def test_bad_groups(small, call, groups, names, message):
    with pytest.raises(InputError, match=message):
        call(small, groups, names)


def test_the_weight_column_is_in_no_group(small):
    weights = [1, 2, 3, 1, 2, 3]
    result = MFAmix(small.assign(w=weights), [1, 2, 2], weight_row="w")
    assert_same_axes(result, MFAmix(small, [1, 2, 2], weight_row=weights))


def test_rotation_is_that_of_the_global_pca(towns, themes):
    result = MFAmix(towns, themes)
    rotated = PCArot(result, 3)
    assert_same_axes(rotated, PCArot(result.global_pca, 3))
    assert_close(rotated.scores_stand, result.scores_stand.iloc[:, :3] @ rotated.T)
    assert_close(predict(rotated, towns), rotated.scores)


def test_a_rotation_keeps_the_groups(towns, themes):
    mfa = MFAmix(towns, themes)
    rotated = PCArot(mfa, 3)
    assert_close(sum(rotated.ind_partial.values()) / 4, rotated.scores)
    assert_close(rotated.groups.contrib.sum(), rotated.eig["Variance"].to_numpy())
    spread = sum((partial**2).sum() for partial in rotated.ind_partial.values())
    assert_close(rotated.inertia_ratio, 4 * (rotated.scores**2).sum() / spread)
    assert_close(rotated.groups.RV, mfa.groups.RV)
    assert_close(rotated.with_fit(rotated.fit.refit()).groups.contrib, rotated.groups.contrib)
    assert_close(
        rotated.partial_scores([7, 2])["housing"], rotated.ind_partial["housing"].iloc[[7, 2]]
    )


def test_with_all_axes_a_groups_cos2_add_up_to_at_most_one(housing):
    cos2 = MFAmix(housing, [1, 1, 2, 2, 2]).groups.cos2
    assert (cos2.sum(axis=1) <= 1).all()
    assert_close(MFAmix(housing, [1] * 5).groups.cos2.sum(axis=1), [1])


def test_the_slots_that_index_the_groups(small):
    mfa = supvar(MFAmix(small, ["b", "a", "a"]), small[["x"]], [1])
    assert mfa["index.group"].to_dict() == {"y": 1, "x": 2, "a": 1, "b": 1, "c": 1}
    assert mfa["index.group2"].to_dict() == {"y": 1, "x": 2, "c": 1}
    assert mfa["lst.groups"]["a"].columns.tolist() == ["y", "c"]
    assert_close(mfa["rec.sup"].Z, mfa.Z[["x"]])
