"""bootstrap, flip, loadings and the corrected percentages."""

import numpy as np
import pandas as pd
import pytest
from dense import assert_close

from pcamixdata import (
    InputError,
    MFAmix,
    PCAmix,
    PCArot,
    bootstrap,
    dimdesc,
    flip,
    imputeFAMD,
    loadings,
    predict,
    supvar,
)

ANALYSES = {
    "PCAmix": lambda table, **options: PCAmix(table, ndim=2, **options),
    "PCArot": lambda table, **options: PCArot(PCAmix(table, **options), 2),
    "MFAmix": lambda table, **options: MFAmix(table, [1, 2, 3, 1, 2, 3, 1, 2], ndim=2, **options),
}


@pytest.fixture(params=ANALYSES)
def analyse(request):
    return ANALYSES[request.param]


def planted(rng, rows):
    """A strong factor, a weaker one, and one variable of noise."""
    strong, weak = rng.normal(size=(2, rows))

    def measured(factor):
        return factor + 0.6 * rng.normal(size=rows)

    def cut(values):
        return pd.cut(values, [-np.inf, -0.5, 0.5, np.inf], labels=list("abc"))

    numbers = {f"x{n}": measured(factor) for n, factor in enumerate([strong] * 4 + [weak] * 2)}
    return pd.DataFrame(numbers).assign(c=cut(measured(strong)), noise=cut(rng.normal(size=rows)))


@pytest.mark.parametrize(
    ("name", "weighted"), [*((name, False) for name in ANALYSES), ("PCAmix", True)]
)
def test_intervals_cover_the_truth(rng, name, weighted):
    truth, covered = ANALYSES[name](planted(rng, 300_000)), []
    for seed in range(40):
        table = planted(rng, 500)
        res = ANALYSES[name](table, weight_row=rng.lognormal(0, 0.5, 500) if weighted else None)
        opposed = (res.A.to_numpy() * truth.A.to_numpy()).sum(axis=0) < 0
        res = flip(res, np.flatnonzero(opposed) + 1) if opposed.any() else res
        boot = bootstrap(res, 80, seed=seed)
        pairs = {
            "eig": truth.eig[:2],
            "sqload": truth.sqload.round(4),
            "quanti": truth.quanti.coord,
            "levels": truth.levels.coord,
        }
        covered.append(
            {
                slot: (
                    (boot[slot].lower[: len(true)] <= true)
                    & (true <= boot[slot].upper[: len(true)])
                ).mean(axis=None)
                for slot, true in pairs.items()
            }
        )
    rates = pd.DataFrame(covered).mean()
    assert rates.between(0.90, 0.98).all(), rates


def test_intervals_allow_for_imputation(rng):
    def fit(rows):
        table = planted(rng, rows)
        return PCAmix(imputeFAMD(table.mask(rng.random(table.shape) < 0.25)), ndim=1)

    truth, covered = fit(100_000).sqload.round(4), []
    for seed in range(25):
        limits = bootstrap(fit(400), 40, seed=seed).sqload
        covered.append(((limits.lower <= truth) & (truth <= limits.upper)).mean(axis=None))
    assert 0.90 <= np.mean(covered) <= 0.98


@pytest.mark.parametrize("weights", [None, np.arange(60) % 3 + 1])
def test_an_imputed_sample_may_lack_a_level(rng, weights):
    table = planted(rng, 60).astype({"noise": object})
    table = table.mask(rng.random(table.shape) < 0.1)
    table.loc[0, "noise"] = "rare"
    res = PCAmix(imputeFAMD(table, weight_row=weights, weight_type="counts"))
    assert bootstrap(res, 20).sqload.upper.notna().all(axis=None)


def test_noise_axes_look_unstable(rng):
    table = planted(rng, 400).join(pd.DataFrame(rng.normal(size=(400, 15))).add_prefix("z"))
    stability = bootstrap(PCAmix(table), 60).stability
    assert stability[:2].min() > 0.85 > 0.75 > stability[2:].max()


def test_limits_are_shaped_like_the_slots_and_survive_a_rare_level(analyse, rng):
    table = planted(rng, 60).astype({"noise": object})
    table.loc[0, "noise"] = "rare"
    table["x5"] = (table.index == 3) * 1.0
    res = analyse(table)
    boot = bootstrap(res, 30)
    slots = {"eig": res.eig, "sqload": res.sqload, "levels": res.levels.coord}
    for name, expected in slots.items():
        lower, upper = boot[name].lower, boot[name].upper
        assert lower.index.equals(expected.index)
        assert upper.columns.equals(expected.columns)
        assert (lower <= upper).all(axis=None)
    assert np.isnan(boot.replicates("levels")).any()
    assert "stability" in repr(boot)
    assert_close(bootstrap(res, 30).quanti.lower, boot.quanti.lower)


def test_counts_are_resampled_as_individuals(rng):
    people = planted(rng, 4000)[["x0", "x1", "c"]].round()
    counts = people.value_counts().reset_index()
    fits = PCAmix(people, ndim=1), PCAmix(counts, ndim=1, weight_row="count", weight_type="counts")
    widths = [(boot.eig.upper - boot.eig.lower).iloc[0, 0] for boot in map(bootstrap, fits)]
    assert widths[1] == pytest.approx(widths[0], rel=0.25)


def test_a_flip_reaches_every_table(analyse, rng):
    table = planted(rng, 80)
    table.loc[:20, "c"] = np.nan
    res = supvar(analyse(table), table[["x0", "c"]].add_suffix(" again"))
    flipped = flip(res, 2)
    assert type(flipped) is type(res)
    for read in [
        lambda res: res.scores,
        lambda res: res.coef,
        lambda res: res.levels_sup.coord,
        lambda res: res.missing_coord,
        lambda res: predict(res, table),
    ]:
        assert_close(read(flipped), read(res) * [1, -1])
    assert_close(flipped.sqload, res.sqload)
    assert_close(dimdesc(flipped)["p_value"], dimdesc(res)["p_value"])
    assert_close(flip(flipped, [2]).scores, res.scores)


def test_loadings_are_correlations_sorted_by_axis(housing):
    res = PCArot(PCAmix(housing), 3)
    table = loadings(res, cutoff=0)
    indicator = housing["houses"] == " inf 90%"
    assert_close(table.loc["houses= inf 90%"], res.scores.corrwith(indicator))
    assert table.abs().to_numpy().argmax(axis=1).tolist() == [0] * 5 + [1, 2]
    assert loadings(res).isna().equals(table.abs() < 0.3)


def test_corrected_percentages(gironde):
    found = PCAmix(gironde.services).eig_corrected
    assert found.iloc[0].round(4).to_dict() == {"Benzecri": 90.2165, "Greenacre": 86.7290}
    assert PCAmix(gironde.housing).eig_corrected is None


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda res: bootstrap(res, 1), "at least 2"),
        (lambda res: bootstrap(res, level=95), "like 0.95"),
        (lambda res: flip(res, 9), "from 1 to 4"),
        (lambda res: loadings(res, 30), "from 0 to 1"),
    ],
)
def test_bad_arguments(small, call, message):
    with pytest.raises(InputError, match=message):
        call(PCAmix(small))
