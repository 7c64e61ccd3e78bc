"""The fit against its definition, on each path that the arithmetic can take."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from dense import Dense, assert_close, assert_principal, assert_same_axes
from strategies import mixed_table

from pcamixdata import InputError, PCAmix, PCArot, predict


def quantification(column):
    """Kiers' n x n matrix: the projector on a centred number, or on centred indicators."""
    block = column.to_frame() if column.dtype == float else pd.get_dummies(column, dtype=float)
    centred = (block - block.mean()).to_numpy()
    return centred @ np.linalg.pinv(centred, 1e-10)


def test_fit_solves_kiers_eigenproblem(towns):
    table = towns.dropna()[:150]
    matrices = {name: quantification(column) for name, column in table.items()}
    values, vectors = np.linalg.eigh(sum(matrices.values()))
    values, vectors = values[::-1], vectors[:, ::-1][:, :5]
    result = PCAmix(table)
    assert_close(result.eig["Eigenvalue"], values[values > 1e-10])
    signs = np.sign(np.sum(vectors * result.scores.values, axis=0))
    assert_close(result.scores_stand, vectors * signs * np.sqrt(len(table)))
    for name, matrix in matrices.items():
        assert_close(result.sqload.loc[name], np.diag(vectors.T @ matrix @ vectors))


SHAPES = {
    "several blocks of rows": (20_000, 9, [3, 4, 5, 6, 7]),
    "several blocks of counts": (140_000, 0, [16, 17]),
    "codes at the edge of a byte": (5000, 1, [255, 2, 256]),
    "few vectors of a large matrix": (400, 310, [4, 3]),
    "wide": (200, 1400, [5, 3]),
    "wide by its levels": (25, 1, [12] * 6),
    "wide with many rows": (310, 330, [6]),
    "one number": (9, 1, []),
    "one category": (9, 0, [3]),
    "two rows": (2, 2, [2]),
}


@pytest.mark.parametrize("awkward", [False, True], ids=["complete", "gaps and weights"])
@pytest.mark.parametrize("shape", SHAPES)
def test_fit_equals_the_dense_computation(shape, awkward, rng):
    rows, numbers, levels = SHAPES[shape]
    table = mixed_table(rng, rows, numbers, levels, gaps=0.1 * awkward)
    weights = rng.uniform(0.1, 3, rows) if awkward else None
    declared = table.astype(dict.fromkeys(table.select_dtypes(object), "category"))
    assert_principal(PCAmix(declared, weight_row=weights), Dense(table, weights))


def test_many_vectors_of_a_large_matrix(rng):
    table = mixed_table(rng, 400, 305, [3])
    assert_principal(PCAmix(table, ndim=200), Dense(table))


@pytest.mark.parametrize("ndim", [1, 2, 9])
def test_ndim_is_cut_to_the_rank_and_leaves_eig_whole(small, ndim):
    result = PCAmix(small, ndim=ndim)
    assert result.ndim == min(ndim, 4)
    assert_close(result.scores, PCAmix(small).scores.iloc[:, :ndim])
    assert len(result.eig) == 4


def test_a_tiny_real_eigenvalue_is_kept(towns):
    assert 1e-7 < PCAmix(towns).eig["Eigenvalue"].iloc[-1] < 1e-6


def test_a_family_with_no_variables_is_none(small):
    numbers, categories = PCAmix(small[["x", "y"]]), PCAmix(X_quali=small[["c"]])
    assert numbers.levels is numbers.quali is numbers.quali_eta2 is numbers.categ_coord is None
    assert categories.quanti is categories.quanti_cor is None


def test_a_row_at_the_centre_has_no_cos2():
    cos2 = PCAmix({"x": [0.1, 0.2, 0.3], "y": [5, None, 1]}).ind.cos2
    assert cos2["dim 1"].isna().tolist() == [False, True, False]


def test_numbers_alone_give_an_ordinary_pca(gironde):
    table = gironde.environment
    result = PCAmix(table)
    assert_close(result.eig["Eigenvalue"], np.linalg.eigvalsh(table.corr())[::-1])
    assert_close(result.V.T @ result.V, np.eye(4))
    assert_close((table - table.mean()) / table.std(ddof=0) @ result.V, result.scores)


TIED = {
    "two numbers": {"x": [1, 2, 4, 7, 3, 9], "y": [2, 1, 5, 3, 8, 4]},
    "a balanced design": list(product("abc", "uv", "klmn")),
    "one variable of many levels": [f"L{row % 320}" for row in range(1000)],
    "more levels than rows": [(f"L{row}", f"M{row % 3}") for row in range(9)],
}


@pytest.mark.parametrize("sign", ["sum", "largest"])
@pytest.mark.parametrize("name", TIED)
def test_row_order_never_flips_or_turns_tied_axes(name, sign, rng):
    table = pd.DataFrame(TIED[name])
    table = table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category"))
    expected = PCAmix(table, sign=sign)
    for _ in range(4):
        shuffled = PCAmix(table.sample(frac=1, random_state=rng), sign=sign)
        assert_same_axes(shuffled, expected)
        assert_close(shuffled.scores.sort_index(), expected.scores)


def test_sign_largest_makes_the_largest_entry_positive(towns):
    result, usual = PCAmix(towns, ndim=12, sign="largest"), PCAmix(towns, ndim=12)
    vectors = result.V.to_numpy() * np.sqrt(result.M.to_numpy())[:, None]
    assert (vectors.max(axis=0) > -vectors.min(axis=0)).all()
    assert (vectors.sum(axis=0) < 0).any()
    assert_close(result.scores.abs(), usual.scores.abs())


def test_levels_are_sorted_as_text_whatever_the_dtype_says():
    levels = ["a", "B", "2", "10", "1"]
    column = pd.Categorical(levels * 2, categories=levels, ordered=True)
    assert PCAmix({"c": column}).levels.coord.index.tolist() == ["1", "10", "2", "B", "a"]


@pytest.mark.parametrize(
    ("extra", "rename", "labels"),
    [
        ({}, False, ["a", "b", "c"]),
        ({}, True, ["c=a", "c=b", "c=c"]),
        ({"d": list("aazzza")}, False, ["c=a", "c=b", "c=c", "d=a", "d=z"]),
        ({"a": [1, 0, 0, 2, 5, 1]}, False, ["c=a", "c=b", "c=c"]),
    ],
)
def test_levels_are_renamed_on_request_or_when_labels_would_repeat(small, extra, rename, labels):
    result = PCAmix(small.assign(**extra), rename_level=rename)
    assert result.levels.coord.index.tolist() == labels


def test_rank_one_works(small):
    table = small[["x"]].assign(z=-3 * small.x)
    result = PCAmix(table)
    assert_close(result.eig, [[2, 100, 100]])
    assert_close(predict(result, table), result.scores.values)
    with pytest.raises(InputError, match="the fit kept 1"):
        PCArot(result, 2)


@pytest.mark.parametrize(
    ("argument", "value"),
    [("ndim", 0), ("ndim", 1.5), ("ndim", "2"), ("ndim", True), ("ndim", None), ("sign", "max")],
)
def test_bad_arguments_are_named(small, argument, value):
    with pytest.raises(InputError, match=f"{argument} must be .*; got {value!r}"):
        PCAmix(small, **{argument: value})
