"""Varimax rotation."""

from itertools import combinations

import numpy as np
import pytest
from dense import Dense, assert_close, assert_same_axes, assert_tables

from pcamixdata import ConvergenceWarning, InputError, PCAmix, PCArot, predict, supvar


def criterion(sqload):
    return sqload.var(axis=0).sum()


def test_no_turn_of_two_axes_improves_the_criterion(towns):
    rotated, dense = PCArot(PCAmix(towns), 4, tol=1e-9), Dense(towns)
    assert_tables(rotated, dense)
    assert_close(rotated.T.T @ rotated.T, np.eye(4))
    for pair in combinations(range(4), 2):
        for angle in (-0.01, 0.01, 0.7):
            scores, cos, sin = (
                rotated.scores_stand.to_numpy(copy=True),
                np.cos(angle),
                np.sin(angle),
            )
            scores[:, pair] = scores[:, pair] @ [[cos, -sin], [sin, cos]]
            assert criterion(dense.sqload(scores)) < criterion(rotated.sqload.values)


def test_two_axes_turn_once_by_theta(housing):
    rotated = PCArot(PCAmix(housing), 2, itermax=1)
    cos, sin = np.cos(rotated.theta), np.sin(rotated.theta)
    assert_close(rotated.T, [[cos, -sin], [sin, cos]])
    assert rotated.iter == 1
    assert PCArot(PCAmix(housing), 3).theta is None


def test_a_flat_criterion_leaves_the_axes_alone(small):
    assert PCArot(PCAmix(small.c), 2).theta == 0


def test_a_weighted_fit_stays_consistent(housing):
    result = PCAmix(housing, weight_col_quanti={"owners": 3}, weight_col_quali={"houses": 0.2})
    rotated = PCArot(result, 3)
    assert_tables(rotated, Dense(housing, weight_col={"owners": 3, "houses": 0.2}))
    assert_close(predict(rotated, housing), rotated.scores)
    total = result.eig["Eigenvalue"].sum()
    assert_close(rotated.eig["Proportion"], 100 * rotated.scores.var(ddof=0) / total)


def test_one_numeric_variable(housing):
    table = housing[["density", "houses", "council"]]
    assert_tables(PCArot(PCAmix(table), 2), Dense(table))


def test_rotating_a_rotation_starts_again(housing):
    result = PCAmix(housing)
    assert_same_axes(PCArot(PCArot(result, 2), 4), PCArot(result, 4))


def test_supplementary_variables_turn_with_the_axes(housing, gironde):
    result, extra = PCAmix(housing), gironde.environment
    before, after = PCArot(supvar(result, extra), 3), supvar(PCArot(result, 3), extra)
    assert_close(before.quanti_sup.coord, after.quanti_sup.coord)
    assert_close(after.quanti_sup.coord.loc["water"], after.scores.corrwith(extra.water).values)


def test_itermax_warns_and_gives_the_rotation_so_far(towns):
    with pytest.warns(ConvergenceWarning, match="itermax=1"):
        rotated = PCArot(PCAmix(towns), 5, itermax=1)
    assert rotated.iter == 1
    assert_tables(rotated, Dense(towns))
    assert criterion(rotated.sqload) > criterion(PCAmix(towns).sqload)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dim": 1}, "dim must be a whole number of at least 2"),
        ({"dim": 4}, "kept 3. Lower dim=, or keep more axes"),
        ({"dim": 2, "itermax": 0}, "itermax must be"),
        ({"dim": 2, "tol": 0}, "tol must be"),
        ({"dim": 2, "tol": np.nan}, "tol must be"),
    ],
)
def test_bad_arguments(housing, options, message):
    with pytest.raises(InputError, match=message):
        PCArot(PCAmix(housing, ndim=3), **options)
