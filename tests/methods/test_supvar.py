"""Supplementary variables and groups."""

import numpy as np
import pytest
from dense import Dense, assert_close, assert_same_axes

from pcamixdata import InputError, MFAmix, PCAmix, supvar


def test_coordinates_are_correlations_and_mean_scores(housing, towns):
    result = supvar(PCAmix(housing), towns[["doctor", "water"]].sample(frac=1, random_state=0))
    scores = result.scores_stand
    assert_close(result.quanti_sup.coord.loc["water"], scores.corrwith(towns.water).values)
    assert_close(result.levels_sup.coord, scores.groupby(towns.doctor, observed=True).mean().values)


def test_unlabelled_rows_are_paired_by_position(housing, towns):
    result = PCAmix(housing)
    found = supvar(result, towns.water.to_numpy(), towns.doctor.tolist())
    assert_close(found.sqload_sup, supvar(result, towns.water, towns.doctor).sqload_sup.values)


def test_a_second_call_replaces_every_slot_and_changes_no_earlier_result(housing, towns):
    result = PCAmix(housing)
    first = supvar(result, towns[["water", "doctor"]])
    second = supvar(first, X_quali_sup=towns[["baker"]])
    assert second.quanti_sup is result.sqload_sup is None
    assert second.sqload_sup.index.tolist() == ["baker"]
    assert first.sqload_sup.index.tolist() == ["water", "doctor"]
    assert_same_axes(second, result, slots=["eig", "sqload", "A", "V", "M", "coef"])
    assert second.filled.index.tolist() == [*result.filled.index, "baker"]


@pytest.mark.parametrize("labels", [[1, 2, 1, 2], [9, 3, 9, 3], ["b", "a", "b", "a"]])
def test_supplementary_groups_take_any_labels(housing, towns, labels):
    extra = towns[["water", "doctor", "baker", "income"]]
    result = supvar(MFAmix(housing, [1, 1, 2, 2, 2]), extra, labels)
    for label in labels[:2]:
        table = extra.loc[:, np.equal(labels, label)]
        dense, own = Dense(table), PCAmix(table).scores_stand
        assert result.listvar_group_sup[str(label)] == table.columns.tolist()
        expected = dense.sqload(result.scores).sum(axis=0) / dense.eigenvalues[0]
        assert_close(result.group_sup.loc[str(label)], expected)
        correlations = own.T @ result.scores_stand / len(own)
        assert_close(result.partial_axes_sup[str(label)], correlations.values)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: supvar(PCAmix(d)), "No table"),
        (lambda d: supvar(PCAmix(d), d[:4]), "supplementary table has 4 rows, but 6"),
        (lambda d: supvar(PCAmix(d), d.set_axis(range(2, 8))), "no rows labelled 0, 1"),
        (lambda d: supvar(MFAmix(d, [1, 2, 2]), d, [1]), "one label for each"),
        (lambda d: supvar(d, d), "Expected a result"),
    ],
)
def test_bad_calls(small, call, message):
    with pytest.raises(InputError, match=message):
        call(small)
