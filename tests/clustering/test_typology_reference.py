"""HCPC and catdes give FactoMineR's numbers."""

import json
from pathlib import Path

import numpy as np
import pytest

from pcamixdata import HCPC, PCAmix, catdes

FOLDER = Path(__file__).parents[1] / "reference" / "companions" / "typology"
CASES = json.loads((FOLDER / "cases.json").read_text())
COLUMNS = {
    "numbers": ["v_test", "in_group", "overall"],
    "levels": ["p_value", "in_group", "overall", "of_level"],
}


@pytest.mark.parametrize("name", CASES)
def test_the_tree_and_its_description_are_those_of_R(name, towns):
    case, expected = CASES[name], json.loads((FOLDER / f"{name}.json").read_text())
    table = towns[case["quanti"] + case["quali"]].dropna()
    weights = 1 + np.arange(1, len(table) + 1) % 3 if case.get("weighted") else None
    clusters = HCPC(PCAmix(table, ndim=case["ndim"], weight_row=weights), consol=False)
    assert clusters.inert_gain.head(12).tolist() == pytest.approx(expected["inert_gain"], rel=1e-9)
    assert clusters.cluster.tolist() == expected["cluster"]

    found = catdes(table, clusters.cluster, proba=1, weight_row=weights, weight_type="counts")
    labels = (found["variable"] + "=" + found["level"]).fillna(found["variable"])
    found = found.set_index([found["group"].astype(str), labels]).sort_index()
    for kind, columns in COLUMNS.items():
        for group, lines in expected[kind].items():
            for label, values in lines.items():
                ours = found.loc[(group, label), columns].tolist()
                assert ours == pytest.approx(values, rel=1e-7, abs=1e-300), (group, label)


def test_consolidation_and_typical_rows_are_those_of_R(housing):
    """From FactoMineR 2.12's HCPC(FAMD(housing, ncp = 5)), with rows named from 0."""
    clusters = HCPC(PCAmix(housing.reset_index(drop=True)))
    assert len(clusters.centers) == 5
    para = {151: 0.2419355, 369: 0.2549405, 221: 0.3551102, 371: 0.3938252, 141: 0.4320094}
    dist = {66: 3.699185, 58: 2.896643, 505: 2.867715, 93: 2.796060, 419: 2.780050}
    for found, expected in [(clusters.para[2], para), (clusters.dist[2], dist)]:
        assert found.index.tolist() == list(expected)
        assert found.tolist() == pytest.approx(list(expected.values()), abs=1e-6)
