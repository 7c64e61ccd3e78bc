"""imputeFAMD: its fixed point, the tables that it returns, new rows, and what it refuses."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from dense import assert_close
from hypothesis import given, reject
from hypothesis import strategies as st
from incomplete import one_round, planted
from pandas.testing import assert_frame_equal
from strategies import any_tables, samples, seeded

from pcamixdata import PCAmix, imputeFAMD, parallel_analysis, predict, prepare, yeojohnson
from pcamixdata.errors import ConvergenceWarning, InputError, UnknownLevelWarning
from pcamixdata.preparation import imputation

PRECISE = {"threshold": 1e-16}
SHAPES = {
    "mixed": (200, 4, [2, 3, 3, 5]),
    "numbers": (100, 6, []),
    "categories": (200, 0, [3] * 6),
    "several blocks of rows": (9000, 3, [4] * 4),
    "wide": (25, 400, [3] * 10),
    "many variables": (400, 2, [4] * 80),
    "many levels": (1200, 4, [170, 170, 3]),
}


@pytest.fixture
def survey(rng):
    return planted(rng, 120, 3, [2, 3, 4], missing=0.15)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_one_more_round_by_the_definition_changes_nothing(rng, shape, weighted):
    table = planted(rng, *SHAPES[shape])
    weights = rng.lognormal(0, 0.5, len(table)) if weighted else None
    filled = imputeFAMD(table, 2, weight_row=weights, **PRECISE)
    assert_close(*one_round(table, filled.tab_disj, 2, weights), 1e-6)


@pytest.mark.parametrize(
    ("options", "ridge"),
    [({"method": "em"}, 0), ({"coeff_ridge": 0.5}, 0.5), ({"coeff_ridge": 9}, 9)],
)
def test_the_ridge_multiplies_the_noise(survey, options, ridge):
    filled = imputeFAMD(survey, 1, **options, **PRECISE)
    assert_close(*one_round(survey, filled.tab_disj, 1, ridge=ridge), 1e-6)


def test_the_default_threshold_is_near_the_fixed_point(survey):
    assert_close(imputeFAMD(survey).tab_disj, imputeFAMD(survey, **PRECISE).tab_disj, 1e-3)


@seeded
@given(samples(gaps=(0.1, 0.3)), st.integers(0, 3))
@pytest.mark.filterwarnings("ignore::pcamixdata.errors.ConvergenceWarning")
@pytest.mark.filterwarnings("ignore::pcamixdata.errors.UnknownLevelWarning")
def test_any_table_is_filled_alike_by_every_route(sample, ncp):
    try:
        filled = imputeFAMD(sample.typed, ncp, weight_row=sample.weights)
    except InputError as error:
        assert "below zero" in str(error)
        reject()
    complete, plain = filled.completeObs, sample.plain
    assert complete.notna().all().all()
    assert (complete.astype(object).to_numpy() == plain.to_numpy())[plain.notna()].all()
    assert_frame_equal(filled.transform(sample.typed), complete)
    for name in plain.select_dtypes(exclude=float):
        assert_close(filled.tab_disj.filter(like=f"{name}=").sum(axis=1), np.ones(len(plain)), 1e-6)
    res = PCAmix(filled)
    assert_close(predict(res, sample.typed, unknown="ignore"), res.scores, 1e-6)


@seeded
@given(any_tables())
def test_odd_tables_are_filled_or_refused(table):
    with suppress(InputError):
        assert np.isfinite(imputeFAMD(table).tab_disj.to_numpy()).all()


def test_units_and_order_do_not_matter(survey, rng):
    expected = imputeFAMD(survey, **PRECISE).tab_disj
    changed = survey.assign(x0=survey.x0 * 1e150, x1=survey.x1 + 1e7, x2=survey.x2 * -1e-150)
    found = imputeFAMD(changed.iloc[rng.permutation(120), ::-1], **PRECISE).tab_disj
    found = found.assign(x0=found.x0 / 1e150, x1=found.x1 - 1e7, x2=found.x2 / -1e-150)
    assert_close(found.reindex_like(expected), expected, 1e-6)


def test_counts_are_repeated_rows(survey, rng):
    counts = rng.integers(1, 5, len(survey))
    found = imputeFAMD(survey.assign(n=counts), weight_row="n", weight_type="counts", **PRECISE)
    repeated = imputeFAMD(survey.loc[survey.index.repeat(counts)], **PRECISE)
    assert_close(found.tab_disj.loc[survey.index.repeat(counts)], repeated.tab_disj, 1e-7)
    assert found.completeObs["n"].tolist() == counts.tolist()
    assert PCAmix(found).weight_type == "counts"
    assert_close(PCAmix(found).eig, PCAmix(repeated).eig, 1e-6)


@pytest.mark.filterwarnings("ignore::pcamixdata.errors.UnknownLevelWarning")
def test_rows_without_weight_are_filled_as_new_rows(survey):
    survey["c4"] = survey["c4"].cat.add_categories("unweighed")
    survey.loc[0, "c4"] = "unweighed"
    filled = imputeFAMD(survey, weight_row=survey.index >= 20, **PRECISE)
    expected = imputeFAMD(survey[20:], **PRECISE).transform(survey)
    assert_frame_equal(filled.completeObs, expected, atol=1e-7)
    assert filled.completeObs.at[0, "c4"] == "unweighed"


def test_a_complete_table_comes_back_as_it_is_and_can_fill_others(small):
    filled = imputeFAMD(small)
    assert_frame_equal(filled.completeObs, small)
    assert filled.changes.empty
    assert_close(PCAmix(filled).scores, PCAmix(small).scores, 1e-14)
    assert filled.transform({"x": [9], "y": [None], "c": [None]}).notna().all().all()


def test_an_empty_row_and_no_axes_give_the_means(survey):
    assert_close(imputeFAMD(survey, 0).completeObs.x0, survey.x0.fillna(survey.x0.mean()))
    survey.loc[0] = np.nan
    filled = imputeFAMD(survey, **PRECISE)
    assert_close(filled.tab_disj.loc[0], filled.tab_disj.mean(), 1e-7)
    assert_close(PCAmix(filled).scores.loc[0], np.zeros(5), 1e-7)


def test_ncp_is_cut_to_the_table(survey):
    assert imputeFAMD(survey.iloc[:, :3], 9).ncp == 2
    assert imputeFAMD(survey[["c4"]]).ncp == 0


def test_dtypes_labels_and_the_given_table_are_kept(survey):
    table = pd.DataFrame(
        {
            0: survey.x0.astype("float32"),
            1: survey.x1.astype("double[pyarrow]"),
            "count": (10 * survey.x2).round().astype("Int16"),
            "yes": (survey.c3 == "L0000").astype("boolean").mask(survey.c3.isna()),
            "code": survey.c4.cat.rename_categories([30, 2, 10]).cat.as_ordered(),
            "text": survey.c5.astype("string"),
        }
    ).set_axis(["same label"] * len(survey))
    before = table.copy(deep=True)
    filled = imputeFAMD(table)
    assert_frame_equal(table, before)
    table.iloc[:, 0] = np.float32(0)
    expected = before.astype({"count": "Float64"})
    assert_frame_equal(filled.completeObs.mask(before.isna()), expected)
    assert_frame_equal(filled.transform(before), filled.completeObs)
    assert list(filled["tab.disj"])[2:7] == ["count", "yes=False", "yes=True", "code=10", "code=2"]
    empty = filled.transform(dict.fromkeys(before, (np.nan,)))
    assert empty.at[0, "code"] in (30, 2, 10)
    assert empty["yes"].dtype == bool


def test_each_new_row_is_filled_on_its_own(survey):
    filled, new = pickle.loads(pickle.dumps(imputeFAMD(survey[:80]))), survey[80:]
    alone = pd.concat([filled.transform(new[at : at + 1]) for at in range(len(new))])
    assert_frame_equal(alone, filled.transform(new))
    shuffled = filled.transform(new.iloc[:, ::-1].assign(note=None))
    assert_frame_equal(shuffled[new.columns], alone)
    assert shuffled["note"].isna().all()
    assert filled.transform(new[:0]).shape == (0, 6)


def test_an_unknown_level_stays_but_tells_nothing(survey):
    filled, row = imputeFAMD(survey), survey[:1].assign(x0=np.nan)
    with pytest.warns(UnknownLevelWarning, match="'c4' has 'new'"):
        unknown = filled.transform(row.assign(c4="new"))
    assert unknown.c4.tolist() == ["new"]
    assert unknown.x0.tolist() == filled.transform(row.assign(c4=None)).x0.tolist()


def test_a_filled_level_joins_the_categories_of_new_rows(survey):
    new = survey[:2].assign(c4=pd.Categorical([None, None], ["other"]))
    assert imputeFAMD(survey).transform(new).c4[1] in survey.c4.cat.categories


def test_earlier_preparation_is_replayed(survey):
    raw = survey.assign(x0=np.exp(survey.x0), id=range(len(survey)))
    filled = imputeFAMD(yeojohnson(prepare(raw)))
    assert_frame_equal(filled.transform(raw), filled.completeObs)
    imputed = filled.changes.query("action == 'imputed'")
    assert dict(zip(imputed.column, imputed.cells, strict=True)) == survey.isna().sum().to_dict()
    assert f"Cells filled: {imputed.cells.sum()}" in repr(filled)
    assert_close(predict(PCAmix(filled), raw), PCAmix(filled).scores)


def test_imputation_recovers_planted_values(rng):
    whole = planted(rng, 1000, 10, [3] * 5, missing=0)
    table = whole.mask(rng.random(whole.shape) < 0.2)
    fills = [imputeFAMD(table, ncp).completeObs for ncp in (0, 2)]
    errors = [((own.iloc[:, :10] - whole.iloc[:, :10]) ** 2).sum().sum() for own in fills]
    wrong = [(own.iloc[:, 10:] != whole.iloc[:, 10:]).sum().sum() for own in fills]
    assert errors[1] < 0.6 * errors[0]
    assert wrong[1] < 0.8 * wrong[0]


def test_imputed_noise_has_no_false_axis(rng):
    table = planted(rng, 4000, 0, [4] * 15, axes=0, missing=0)
    table.iloc[:800, :10] = np.nan
    filled = imputeFAMD(table)
    assert PCAmix(table).explained["Variance"].max() > 1.9
    assert PCAmix(filled.completeObs).explained["Variance"].max() > 1.5
    res = PCAmix(filled)
    assert res.explained["Variance"].max() < 1.2
    assert res.scores.corrwith(table.isna().sum(axis=1)).abs().max() < 0.05
    assert parallel_analysis(res).axes == res.notes == []


def test_too_few_rounds_warn(survey):
    with pytest.warns(ConvergenceWarning, match="not converged by round 2"):
        assert imputeFAMD(survey, maxiter=2).iter == 2


def test_a_frequency_driven_below_zero_is_named(rng):
    # The rare level rises with x, and the rows with a low x did not answer.
    x = np.linspace(0, 1, 60)
    answers = np.where(x > 0.95, "rare", "usual")
    table = pd.DataFrame({"x": x, "y": x + rng.normal(0, 0.01, 60), "c": answers})
    table.loc[x < 0.7, "c"] = None
    with pytest.raises(InputError, match=r"'rare', in column 'c', below zero.*pool=.*ncp=0"):
        imputeFAMD(table, 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ncp": -1}, "ncp must be a whole number"),
        ({"method": "EM"}, "method must be one of"),
        ({"coeff_ridge": -1}, "coeff_ridge must be a number"),
        ({"threshold": np.nan}, "threshold must be a number"),
        ({"maxiter": 0}, "maxiter must be a whole number"),
        ({"weight_type": "n"}, "weight_type must be one of"),
    ],
)
def test_bad_options_are_refused(survey, options, message):
    with pytest.raises(InputError, match=message):
        imputeFAMD(survey, **options)


def test_bad_tables_are_refused(survey):
    filled = imputeFAMD(survey)
    for table, message in [
        (survey.assign(x1=np.nan), "'x1' is all missing"),
        ([survey, survey], "whole table in memory"),
        (filled, "must come last"),
    ]:
        with pytest.raises(InputError, match=message):
            imputeFAMD(table)
    for call in (imputeFAMD, filled.transform, lambda new: predict(PCAmix(filled), new)):
        with pytest.raises(InputError, match=r"^Infinite or overflowing values in 'x1'[^']*$"):
            call(survey.assign(x1=np.inf))
    with pytest.raises(InputError, match="lacks these variables: 'x1'"):
        filled.transform(survey.drop(columns="x1"))


def test_too_many_levels_or_fractions_are_refused(survey, rng, monkeypatch):
    with pytest.raises(InputError, match=r"'c1' has 5,\d+ levels.*5,000 levels at most.*pool="):
        imputeFAMD(planted(rng, 20_000, 1, [5500]))
    monkeypatch.setattr(imputation, "MOST_FRACTIONS", 100)
    with pytest.raises(InputError, match=r"'c5' has 4 levels.*the limit is 100.*pool="):
        imputeFAMD(survey)
