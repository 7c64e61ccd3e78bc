"""Non-response is never read as opinion."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pcamixdata import (
    MFAmix,
    PCAmix,
    PCArot,
    dimdesc,
    imputeFAMD,
    parallel_analysis,
    prepare,
    select_ndim,
    summary,
    supvar,
)


def survey(rng, rows=1500, factor_items=0):
    """Twenty questions of noise, of which a fifth of the rows skip ten, and some real ones."""
    table = pd.DataFrame({f"q{n}": rng.choice(list("abc"), rows) for n in range(20)})
    table.iloc[: rows // 5, :10] = None
    factor = rng.normal(size=rows)
    real = {f"x{n}": factor + 1.7 * rng.normal(size=rows) for n in range(factor_items)}
    return table.assign(**real)


def line(table, variable, level=None):
    rows = table[table["variable"] == variable]
    return rows[rows["level"].isna() if level is None else rows["level"] == level].squeeze()


@pytest.mark.parametrize("rotate", [False, True])
def test_each_statistic_is_that_of_the_rows_that_answered(rng, rotate):
    table = survey(rng, 400, factor_items=2)
    table.loc[::3, "x0"] = np.nan
    res = supvar(PCAmix(table), table[["q1", "x0"]].add_prefix("sup_"))
    res = PCArot(res, 3) if rotate else res
    found, scores = dimdesc(res, 1, proba=1), res.scores.iloc[:, 0]
    for prefix in ("", "sup_"):
        present = table["x0"].notna()
        r = stats.pearsonr(table["x0"][present], scores[present])
        assert line(found, f"{prefix}x0")[["value", "p_value"]].tolist() == pytest.approx(list(r))
        anova = stats.f_oneway(*(part for _, part in scores.groupby(table["q1"])))
        assert line(found, f"{prefix}q1")["p_value"] == pytest.approx(anova.pvalue)
        present = table["q1"].notna()
        r = stats.pearsonr(table["q1"][present] == "b", scores[present]).statistic
        assert line(found, f"{prefix}q1", "b")["value"] == pytest.approx(r * np.sqrt(319))
        r = stats.pearsonr(~present, scores).statistic
        assert line(found, f"{prefix}q1", "(missing)")["value"] == pytest.approx(r * np.sqrt(399))
    assert res.missing_coord.loc["q1"].iloc[0] == pytest.approx(
        res.scores_stand.iloc[:80, 0].mean()
    )


def test_half_of_a_supplementary_variable_gives_its_whole_correlation(housing, towns):
    building = towns["building"].mask(np.arange(542) % 2 == 0)
    res = supvar(PCAmix(housing), building)
    assert line(dimdesc(res, 1), "building")["value"] == pytest.approx(0.68, abs=0.015)
    assert res.filled["building"] == 271


@pytest.mark.parametrize("fit", [PCAmix, lambda data: MFAmix(data, [2, 1] * 11 + [1])])
def test_chunks_tell_the_same_story_from_their_moments(rng, fit):
    table = survey(rng, factor_items=3)
    table.loc[::4, "x0"] = np.nan
    whole, streamed = fit(table), fit([table[:700], table[700:]])
    pd.testing.assert_frame_equal(streamed.missing_coord, whole.missing_coord, check_like=True)
    assert streamed.notes == whole.notes
    first, second = (dimdesc(res, [1, 2], proba=1) for res in (whole, streamed))
    both = first.merge(second, on=["dim", "variable", "level"]).query("statistic_x != 'v_test'")
    assert len(first) == len(second)
    assert both["value_y"].tolist() == pytest.approx(both["value_x"].tolist(), abs=0.05)


def test_an_axis_of_non_response_is_called_so(rng):
    table = survey(rng)
    res = PCAmix(table)
    assert res.nonresponse.iloc[0] > 0.95 > 0.05 > res.nonresponse.iloc[1:].max()
    for shown in (res, summary(res), PCArot(res, 2), PCAmix(table.fillna("(missing)"))):
        assert "is mostly non-response" in repr(shown)
    assert PCAmix(table.dropna()).notes == []


def test_parallel_analysis_passes_over_non_response(rng):
    assert select_ndim(PCAmix(survey(rng)), "parallel") == 0
    res = PCAmix(survey(rng, factor_items=3))
    found = parallel_analysis(res)
    assert (res.nonresponse.iloc[0] > 0.9, found.axes, found.ndim) == (True, [2], 2)
    assert parallel_analysis(PCAmix(prepare(res.data, missing="level"))).axes == [2]
    assert found.table["Threshold"].isna().tolist()[:3] == [True, False, False]
    assert found.table["Eigenvalue"].tolist() == pytest.approx(
        res.eig["Eigenvalue"][: len(found.table)].tolist()
    )


def test_parallel_analysis_of_a_wide_table_passes_over_non_response(rng):
    table = pd.DataFrame(rng.choice(list("ab"), (40, 60)))
    table.iloc[:10, :30] = None
    assert select_ndim(PCAmix(table), "parallel") == 0


def test_a_row_that_makes_an_axis_is_named(gironde):
    table = gironde.employment
    assert PCAmix(gironde.housing, ndim=2).notes == []
    table.loc["Total"] = table.sum()
    assert "Axis 1 is mostly one row: row 'Total' makes 99" in repr(PCAmix(table))


@pytest.mark.parametrize("is_imputed", [False, True])
def test_the_axes_that_stand_out_are_those_above_their_thresholds(rng, is_imputed):
    table = pd.DataFrame(rng.choice(list("abc"), (300, 8))).mask(rng.random((300, 8)) < 0.3)
    res = PCAmix(imputeFAMD(table, ncp=4) if is_imputed else table)
    found = parallel_analysis(res)
    thresholds = found.table["Threshold"].dropna()
    assert found.axes == []
    assert res.eig["Eigenvalue"][thresholds.index[0]] < thresholds.iloc[0]


def test_an_axis_of_imputed_values_is_named(rng):
    attitudes = rng.normal(size=(1000, 2)).repeat(4, axis=1)
    table = pd.DataFrame(attitudes + rng.normal(0, [0.2] * 4 + [1] * 4, (1000, 8)))
    assert PCAmix(imputeFAMD(table.mask(rng.random(table.shape) < 0.2)), ndim=2).notes == []
    table.iloc[:, :4] = table.iloc[:, :4].mask(rng.random((1000, 4)) < 0.7)
    (note,) = PCAmix(imputeFAMD(table), ndim=2).notes
    assert note.startswith("Axis 1 rests mostly on imputed values")
