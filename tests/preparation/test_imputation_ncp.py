"""estim_ncpFAMD: its criterion, and what it concludes on noise and on planted axes."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close
from hypothesis import given
from incomplete import planted
from strategies import samples, seeded

from pcamixdata import estim_ncpFAMD, imputeFAMD
from pcamixdata.core import cross_validation
from pcamixdata.core.imputation import Imputation
from pcamixdata.errors import InputError
from pcamixdata.preparation.imputation import read_whole


def test_the_error_is_that_of_imputing_the_hidden_cells(rng, monkeypatch):
    monkeypatch.setattr(cross_validation, "SETTLED", 1e-18)
    table, weights = planted(rng, 150, 4, [2, 3, 4]), rng.lognormal(size=150)
    whole = Imputation.of(read_whole(table, weights)[1], ridge=1)
    hidden = cross_validation.HiddenCells(whole, 0.1, rng)
    is_hidden = np.zeros(table.shape, bool)
    is_hidden[hidden.rows, hidden.variables] = True
    assert is_hidden.sum() == pytest.approx(0.1 * table.count().sum(), rel=0.1)
    assert not (is_hidden & table.isna().to_numpy()).any()

    truth, shares = imputeFAMD(table, 0, weight_row=weights).tab_disj, weights / weights.sum()
    means = shares @ truth
    variances = np.append((shares @ (truth - means) ** 2)[:4], means[4:])
    in_columns = np.repeat(is_hidden, [1, 1, 1, 1, 2, 3, 4], axis=1)
    for ncp, error in enumerate(hidden.errors(range(3))):
        filled = imputeFAMD(table.mask(is_hidden), ncp, weight_row=weights, threshold=1e-16)
        squares = (filled.tab_disj - truth) ** 2 * in_columns / variances
        assert error == pytest.approx(shares @ squares.sum(axis=1), rel=1e-6)


@pytest.mark.parametrize(
    ("numbers", "level_counts", "axes"),
    [(6, [3] * 4, 0), (8, [], 0), (0, [4] * 6, 0), (10, [3] * 6, 1), (12, [], 2), (10, [3] * 6, 3)],
)
def test_it_finds_the_planted_number_of_axes(rng, numbers, level_counts, axes):
    table = planted(rng, 300, numbers, level_counts, axes)
    assert estim_ncpFAMD(table, ncp_max=4, nbsim=50).ncp == axes


def test_units_do_not_matter_and_the_seed_does(rng):
    table = planted(rng, 100, 5, [3, 3])
    criterion = estim_ncpFAMD(table, nbsim=5).criterion
    assert_close(estim_ncpFAMD(table.assign(x0=table.x0 * 1e6), nbsim=5).criterion, criterion)
    assert not estim_ncpFAMD(table, nbsim=5, seed=1).criterion.equals(criterion)


def test_counts_are_repeated_rows(rng):
    table, counts = planted(rng, 40, 2, [2, 3, 3]), rng.integers(1, 30, 40)
    found = estim_ncpFAMD(table, nbsim=5, weight_row=counts, weight_type="counts")
    repeated = estim_ncpFAMD(table.loc[table.index.repeat(counts)], nbsim=5)
    assert_close(found.criterion, repeated.criterion, 1e-6)


def test_weights_decide_whose_structure_counts(rng):
    table = pd.concat([planted(rng, 300, 10, [], axes) for axes in (0, 2)], ignore_index=True)
    for weights, axes in [(table.index < 300, 0), (table.index >= 300, 2)]:
        assert estim_ncpFAMD(table, nbsim=30, weight_row=weights + 1e-4).ncp == axes


def test_a_wide_table(rng):
    assert estim_ncpFAMD(planted(rng, 40, 350, [3] * 5), ncp_max=4, nbsim=3).ncp == 2


@seeded
@given(samples())
def test_any_table_gets_a_finite_criterion(sample):
    table = sample.plain.astype(
        dict.fromkeys(sample.plain.select_dtypes(exclude=float), "category")
    )
    estimate = estim_ncpFAMD(table, ncp_max=2, nbsim=6, pNA=0.2, weight_row=sample.weights)
    assert np.isfinite(estimate.criterion).all()
    assert estimate.ncp == estimate.criterion.idxmin()


def test_the_range_is_cut_and_its_end_is_pointed_out(rng):
    table = planted(rng, 200, 8, [], axes=3)
    assert estim_ncpFAMD(table.iloc[:, :3], 1, nbsim=2).criterion.index.tolist() == [1, 2]
    assert "a higher ncp_max" in repr(estim_ncpFAMD(table, ncp_max=1, nbsim=5))
    assert "a higher ncp_max" not in repr(estim_ncpFAMD(table, ncp_max=7, nbsim=5))


@pytest.mark.parametrize(
    "options",
    [{"ncp_min": -1}, {"ncp_max": 1, "ncp_min": 2}, {"nbsim": 0}, {"pNA": 5}, {"seed": None}],
)
def test_bad_options_are_refused(small, options):
    with pytest.raises(InputError, match=f"^{next(iter(options))} must be"):
        estim_ncpFAMD(small, **options)
