"""What must hold for any table, checked on random ones."""

from contextlib import suppress
from itertools import pairwise

import numpy as np
import pandas as pd
from dense import (
    VARIABLE_SLOTS,
    Dense,
    assert_close,
    assert_grouped,
    assert_principal,
    assert_same_axes,
    assert_tables,
)
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import any_tables, samples, seeded

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, supvar


def fit(sample, **options):
    return PCAmix(sample.typed, weight_row=sample.weights, **options)


@seeded
@given(samples(), st.data())
def test_fit_equals_the_dense_computation(sample, data):
    weights = {name: data.draw(st.sampled_from([1, 0.2, 5])) for name in sample.plain}
    quanti = {name: weights[name] for name in sample.plain.select_dtypes(float)}
    quali = {name: weight for name, weight in weights.items() if name not in quanti}
    result = fit(sample, weight_col_quanti=quanti, weight_col_quali=quali)
    assert_principal(result, Dense(sample.plain, sample.weights, weights))


@seeded
@given(samples(), st.data())
def test_mfamix_equals_the_dense_computation(sample, data):
    labels = [data.draw(st.sampled_from("abc")) for _ in sample.plain]
    groups = {g: sample.plain.columns[np.equal(labels, g)].tolist() for g in sorted(set(labels))}
    result = MFAmix(sample.typed, labels, weight_row=sample.weights)
    assert_grouped(result, sample.plain, groups, sample.weights)


@seeded
@given(samples())
def test_predicting_the_training_rows_gives_the_scores(sample):
    result = fit(sample)
    assert_close(predict(result, sample.plain, unknown="ignore"), result.scores.values)
    for row in (0, -1):
        alone = predict(result, sample.typed.iloc[[row], ::-1], unknown="ignore")
        assert_close(alone, result.scores.values[[row]])


@seeded
@given(samples(), st.sampled_from([1e-150, 1e-3, 7, 1e150]), st.sampled_from([0, 4096]))
def test_row_order_and_units_change_nothing(sample, factor, offset):
    numbers = sample.plain.select_dtypes(float)
    changed = numbers + offset if offset else numbers * factor
    weights = None if sample.weights is None else sample.weights[::-1]
    found, expected = PCAmix(sample.plain.assign(**changed)[::-1], weight_row=weights), fit(sample)
    assert_close(found.eig, expected.eig)
    assert_close(found.scores[::-1], expected.scores, 1e-8)


@seeded
@given(samples())
def test_column_order_changes_nothing(sample):
    found, expected = PCAmix(sample.typed.iloc[:, ::-1], weight_row=sample.weights), fit(sample)
    assert_close(found.eig, expected.eig)
    # Tied axes, and signs that R's rule leaves open, are settled by the order of the columns.
    assume((np.diff(expected.eig["Eigenvalue"]) < -1e-6).all())
    signs = np.sign((found.scores * expected.scores).sum())
    is_open = np.abs(expected.V.T @ np.sqrt(expected.M.values)) < 1e-7
    assert ((signs == 1) | is_open).all()
    assert_close(found.scores * signs, expected.scores, 1e-8)


@seeded
@given(samples(gaps=[0], weighted=False))
def test_squared_loadings_are_r2_and_eta2(sample):
    result = fit(sample)
    scores = result.scores
    for name, column in sample.plain.items():
        if column.dtype == float:
            expected = scores.corrwith(column) ** 2
        else:
            expected = scores.groupby(column).transform("mean").var() / scores.var()
        assert_close(result.sqload.loc[name], expected, 1e-8)


@seeded
@given(samples())
def test_contributions_add_to_100(sample):
    result = fit(sample)
    for families in (["ind"], ["quanti", "levels"], ["quanti", "quali"]):
        total = sum(result[name].contrib_pct.sum() for name in families if result[name])
        assert_close(total, np.full(result.ndim, 100), 1e-8)


@seeded
@given(samples())
def test_rotation_keeps_the_inertia(sample):
    result = fit(sample, ndim=4)
    assume(result.ndim > 1)
    rotated = PCArot(result, result.ndim, itermax=5000)
    assert_close(rotated.eig["Variance"].sum(), result.eig["Eigenvalue"].head(4).sum())
    assert_close(rotated.sqload.sum(axis=1), result.sqload.sum(axis=1))
    assert_close(rotated.scores_stand, result.scores_stand @ rotated.T, 1e-8)
    assert_tables(rotated, Dense(sample.plain, sample.weights))


@seeded
@given(samples())
def test_active_variables_stay_in_place_as_supplementary_ones(sample):
    result = supvar(fit(sample), sample.typed[::-1])
    assert_close(result.sqload_sup, result.sqload.values, 1e-8)
    for name in ("quanti", "levels"):
        if result[name]:
            assert_close(result[f"{name}_sup"].coord, result[name].coord.values, 1e-8)


@seeded
@given(samples(), st.lists(st.integers(0, 28), max_size=6))
def test_chunks_equal_the_whole(sample, cuts):
    table = sample.typed.assign(weight=1 if sample.weights is None else sample.weights)
    edges = [0, *sorted(cuts), None]
    chunks = (table.iloc[start:stop] for start, stop in pairwise(edges))
    assert_same_axes(PCAmix(chunks, weight_row="weight"), fit(sample), 1e-8, VARIABLE_SLOTS)


@settings(seeded, max_examples=10 * seeded.max_examples)
@given(any_tables(), st.sampled_from(["whole", "chunks", "categorical", "groups"]))
def test_any_table_gives_a_finite_result_or_our_error(table, way):
    with suppress(InputError):
        result = {
            "whole": lambda: PCAmix(table),
            "chunks": lambda: PCAmix([table[:2], table[2:]]),
            "categorical": lambda: PCAmix(X_quali=table),
            "groups": lambda: MFAmix(table, range(table.shape[1])),
        }[way]()
        for name in VARIABLE_SLOTS:
            assert np.isfinite(result[name].to_numpy()).all()
        assert result.sqload.max(axis=None) < 1 + 1e-8
        assert np.isfinite(predict(result, table).to_numpy()).all()


@settings(seeded, max_examples=3 * seeded.max_examples)
@given(any_tables())
def test_any_new_rows_give_finite_scores_or_our_error(table):
    result = PCAmix(pd.DataFrame({"x0": [1, 2, 4], "x1": ["a", "1", "a"]}))
    with suppress(InputError):
        scores = predict(result, table, unknown="ignore")
        assert scores.shape == (len(table), 2)
        assert np.isfinite(scores.to_numpy()).all()
