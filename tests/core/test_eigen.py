"""The iterative solver and the sparse cross-products, against the dense computation."""

import pickle
from itertools import product

import numpy as np
import pandas as pd
import pytest
from dense import Dense, assert_close, assert_principal, assert_same_axes
from strategies import mixed_table

from pcamixdata import InputError, MFAmix, PCAmix, select_ndim
from pcamixdata.core import eigen, moments, packing, pcamix


@pytest.fixture(autouse=True)
def iterate_on_small_matrices(monkeypatch):
    monkeypatch.setattr(eigen, "SMALL_MATRIX", 100)


def twin_blocks(rng):
    """Three copies of one structure on different rows, so that each eigenvalue comes thrice."""
    block = rng.normal(size=(120, 70)) + rng.normal(size=(120, 1))
    return pd.DataFrame(np.kron(np.eye(3), block - block.mean(axis=0)))


def nested(rng):
    """Towns within 40 districts, which gives the eigenvalue 2 thirty-nine times."""
    town = rng.integers(0, 200, 1500)
    return pd.DataFrame({"town": town, "district": town % 40}).astype("category")


TABLES = {
    "no ties": lambda rng: mixed_table(rng, 600, 30, [90, 70, 3], gaps=0.05),
    "wide": lambda rng: mixed_table(rng, 200, 300, [4]),
    "low rank": lambda rng: pd.DataFrame(rng.normal(size=(300, 3)) @ rng.normal(size=(3, 200))),
    "triples": twin_blocks,
    "one variable": lambda rng: mixed_table(rng, 900, 2, [180]),
    "nested": nested,
    "balanced": lambda rng: pd.DataFrame(product(range(90), range(80))).astype("category"),
}
FEW_TIES = ["no ties", "wide", "low rank", "triples"]


def dense_fit(table, monkeypatch):
    with monkeypatch.context() as patch:
        for shortcut in ("_iterate", "_leading"):
            patch.setattr(eigen, shortcut, lambda matrix, count: None)
        return PCAmix(table)


def pretend_large(monkeypatch):
    for module in (eigen, pcamix):
        monkeypatch.setattr(module, "LARGE_MATRIX", 100)


@pytest.mark.parametrize("name", TABLES)
def test_iterating_gives_the_dense_axes_signs_and_ties(name, rng, monkeypatch):
    table = TABLES[name](rng)
    expected = dense_fit(table, monkeypatch)
    assert_same_axes(PCAmix(table), expected)
    monkeypatch.setattr(eigen, "SMALL_MATRIX", 1000)
    assert_same_axes(PCAmix(table), expected)


@pytest.mark.parametrize("name", TABLES)
def test_a_large_matrix_gives_its_leading_axes_whatever_the_row_order(name, rng, monkeypatch):
    table = TABLES[name](rng)
    expected = dense_fit(table, monkeypatch)
    pretend_large(monkeypatch)
    found = PCAmix(table)
    assert_close(found.eig[:5], expected.eig[:5], 1e-12)
    standardized = found.scores_stand.to_numpy()
    assert_close(standardized.T @ standardized / len(table), np.eye(found.ndim))
    assert_close(found.Z.T @ found.scores_stand / len(table), found.A)
    slots = ["A", "coef"]
    assert_same_axes(PCAmix(table.sample(frac=1, random_state=rng)), found, 1e-8, slots)
    if name in FEW_TIES:
        assert_same_axes(found, expected, 1e-9, slots)


def test_the_other_eigenvalues_are_found_only_when_read(rng, monkeypatch):
    table = TABLES["no ties"](rng)
    with monkeypatch.context() as patch:
        patch.setattr(pcamix, "all_eigenvalues", None)
        result = PCAmix(table)
        assert "dim 5" in repr(result)
    assert_principal(pickle.loads(pickle.dumps(result)), Dense(table))


def test_rules_refuse_what_the_leading_eigenvalues_cannot_settle(rng, monkeypatch):
    pretend_large(monkeypatch)
    result = PCAmix(twin_blocks(rng))
    assert select_ndim(result, "proportion") == select_ndim(result, "parallel") == 3
    with pytest.raises(InputError, match="needs more eigenvalues"):
        select_ndim(result)


@pytest.mark.parametrize("weighted", [False, True])
def test_sparse_counts_give_the_dense_fit(rng, monkeypatch, weighted):
    table = mixed_table(rng, 2000, 3, [3, 4, 400, 2, 300], gaps=0.05)
    table["w"] = rng.random(2000) if weighted else 1
    groups = [1, 2, 1, 2, 1, 2, 3, 1]
    expected = MFAmix(table, groups, weight_row="w")
    for module in (packing, moments):
        monkeypatch.setattr(module, "MOST_DENSE_LEVELS", 100)
    for data in (table, [table[:20], table[20:900], table[900:]]):
        found = MFAmix(data, groups, weight_row="w")
        assert_same_axes(found, expected, 1e-9)
        assert_close(found.groups.Lg, expected.groups.Lg)
        assert_close(found.inertia_ratio, expected.inertia_ratio)
