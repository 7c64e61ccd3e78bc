"""The figures that R prints in the package's tutorials, to the last digit and with their signs."""

import json
from pathlib import Path

from pcamixdata import MFAmix, PCAmix, PCArot, predict, splitmix, supvar


def assert_prints(values, printed):
    figures = printed.split()
    digits = [len(figure.partition(".")[2]) for figure in figures]
    assert [f"{value:.{count}f}" for value, count in zip(values, digits, strict=True)] == figures


def test_housing_eigenvalues(housing):
    split = splitmix(housing)
    result = PCAmix(split.X_quanti, split.X_quali, rename_level=True)
    assert_prints(result.eig["Eigenvalue"], "2.5268771 1.0692777 0.6303253 0.4230216 0.3504984")


def test_towns_left_out(housing):
    cases = json.loads((Path(__file__).parent / "cases.json").read_text())
    left_out = cases["housing_train_test"]["holdout"]
    scores = predict(PCAmix(housing.drop(left_out), ndim=2), housing.loc[left_out])
    assert_prints(scores.loc["MAZION"], "-0.4120140 0.03905247")


def test_supplementary_variables(housing, towns):
    result = supvar(PCAmix(housing, ndim=2), towns[["building"]], towns[["doctor"]], True)
    assert_prints(result.quanti_sup.coord.loc["building"], "0.6945295 0.1884711")
    assert_prints(result.levels_sup.coord.loc["doctor=0"], "-0.44403187 -0.006224754")


def test_rotation(housing):
    rotated = PCArot(PCAmix(housing[10:]), dim=3)
    assert_prints(rotated.eig["Variance"], "1.919546 1.057868 1.248801")
    assert_prints(predict(rotated, housing[:10]).loc["ABZAC"], "3.2685436 0.3494533 -0.85177749")


def test_mfamix_correlations(towns, themes):
    coord = MFAmix(towns, themes).quanti.coord
    assert_prints(coord.loc[["density", "owners"], "dim 1"], "0.7237913 -0.6863817")
    assert_prints(coord.loc[["income"], "dim 2"], "0.6038040")


def test_mfamix_town_left_out(towns, themes):
    town = ["SAINTE-FOY-LA-GRANDE"]
    scores = predict(MFAmix(towns.drop(town), themes, ndim=2), data=towns.loc[town])
    assert_prints(scores.iloc[0], "8.273689 -4.363703")
