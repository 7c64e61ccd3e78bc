"""By simulation: on noise, each test raises an alarm at its stated rate."""

import numpy as np
import pandas as pd
import pytest

from pcamixdata import PCAmix, dimdesc, linfit, parallel_analysis, select_ndim, supvar
from pcamixdata.interpret import parallel

WEIGHTS = {
    "none": lambda rng, n: None,
    "survey": lambda rng, n: rng.integers(500, 1500, n),
    "uneven": lambda rng, n: rng.lognormal(0, 0.7, n),
}


def noise(rng, rows, count, missing=0.0):
    numbers = pd.DataFrame(rng.normal(size=(rows, count))).add_prefix("x")
    levels = pd.DataFrame(rng.choice(list("abc"), (rows, count), p=[0.5, 0.3, 0.2]))
    table = numbers.join(levels.add_prefix("c"))
    return table.mask(rng.random(table.shape) < missing)


def pass_rates(res):
    tests = dimdesc(res, proba=1).query("not variable.str.startswith('active')")
    kinds = tests["statistic"].mask(tests["level"] == "(missing)", "missing")
    return (tests["p_value"] < 0.05).groupby(kinds).mean()


@pytest.mark.parametrize("missing", [0, 0.5])
@pytest.mark.parametrize("weights", WEIGHTS)
def test_dimdesc_with_sampling_weights(rng, weights, missing):
    active = noise(rng, 800, 4, missing).add_prefix("active")
    res = PCAmix(active, weight_row=WEIGHTS[weights](rng, 800))
    rates = pass_rates(supvar(res, noise(rng, 800, 400, missing)))
    assert len(rates) == (4 if missing else 3)
    assert rates.between(0.03, 0.07).all(), rates


@pytest.mark.parametrize("missing", [0, 0.5])
def test_dimdesc_with_counts(rng, missing):
    """Each sample of people is collapsed into its distinct rows, with their counts."""
    rates = []
    for _ in range(150):
        people = noise(rng, 400, 3, missing).assign(x0=lambda table: table["x0"].round())
        people = people[["c0", "c1", "c2", "x0"]].rename(columns={"c1": "active1", "c2": "active2"})
        counts = people.value_counts(dropna=False).reset_index()
        res = PCAmix(counts.filter(like="active"), weight_row=counts["count"], weight_type="counts")
        rates.append(pass_rates(supvar(res, counts[["c0", "x0"]])))
    assert pd.DataFrame(rates).mean().between(0.03, 0.07).all(), pd.DataFrame(rates).mean()


@pytest.mark.parametrize("yeojohnson", [False, True])
def test_the_f_test_of_a_line(rng, yeojohnson):
    pairs = [(rng.normal(size=60), rng.lognormal(1, 1, 60)) for _ in range(500)]
    passed = [linfit(x, y, yeojohnson=yeojohnson).p_f < 0.05 for x, y in pairs]
    assert 0.03 <= np.mean(passed) <= 0.07


def test_the_tests_of_a_lines_residuals(rng):
    lines = [linfit(*rng.normal(size=(2, 80))) for _ in range(700)]
    for name in ("p_shapiro", "p_breusch_pagan"):
        assert 0.03 <= np.mean([getattr(line, name) < 0.05 for line in lines]) <= 0.07


@pytest.mark.parametrize(("weights", "missing"), [("none", 0), ("uneven", 0), ("survey", 0.5)])
def test_parallel_analysis_on_noise(rng, monkeypatch, weights, missing):
    monkeypatch.setattr(parallel, "MOST_DRAWS", parallel.FEWEST_DRAWS)
    fits = [
        PCAmix(noise(rng, 200, 3, missing), weight_row=WEIGHTS[weights](rng, 200))
        for _ in range(100)
    ]
    assert 1 <= sum(select_ndim(res, "parallel", seed=n) > 0 for n, res in enumerate(fits)) <= 10


def test_parallel_analysis_counts_individuals(rng):
    people = noise(rng, 3000, 3)[["c0", "c1", "c2"]]
    people["c1"] = people["c1"].mask(rng.random(3000) < 0.15, people["c0"])
    counts = people.value_counts().reset_index()
    found = parallel_analysis(PCAmix(counts, weight_row="count", weight_type="counts"))
    expected = parallel_analysis(PCAmix(people))
    assert found.axes == expected.axes == [1, 2]
    np.testing.assert_allclose(found.table, expected.table, atol=0.01)
    assert select_ndim(PCAmix(counts, weight_row="count"), "parallel") == 0


def test_a_sample_of_a_long_table_gives_its_thresholds(rng, monkeypatch):
    res = PCAmix(noise(rng, 12_000, 3, 0.1))
    expected = parallel_analysis(res).table["Threshold"].dropna()[:3] - 1
    monkeypatch.setattr(parallel, "SAMPLED_ROWS", 2400)
    found = parallel_analysis(res).table["Threshold"].dropna()[:3] - 1
    np.testing.assert_allclose(found, expected, rtol=0.15)


def test_parallel_analysis_finds_more_axes_than_it_first_compares(rng):
    factors = rng.normal(size=(600, 14)).repeat(3, axis=1)
    assert select_ndim(PCAmix(factors + 0.5 * rng.normal(size=factors.shape)), "parallel") == 14
