"""imputeFAMD gives the numbers of R's missMDA."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dense import assert_close

from pcamixdata import PCAmix, imputeFAMD

HERE = Path(__file__).parent
CASES = json.loads((HERE / "cases.json").read_text("utf-8"))
TOLERANCE = 1e-4  # R itself stops about this far from the fixed point


@pytest.mark.parametrize("name", CASES)
def test_filled_cells_and_eigenvalues_match_missmda(name, towns):
    case, expected = CASES[name], json.loads((HERE / f"{name}.json").read_text("utf-8"))
    table = towns
    if case["table"] != "gironde":
        path = HERE.parents[1] / "tables" / case["table"]
        table = pd.read_csv(path, index_col=0, dtype=dict.fromkeys(case["quali"], "category"))
    table = table[case["quanti"] + case["quali"]]
    weights = 1 + np.arange(1, len(table) + 1) % 3 if case.get("weighted") else None

    filled = imputeFAMD(table, case["ncp"], threshold=1e-14, weight_row=weights)

    assert len(expected["cells"]) == table.isna().sum().sum()
    for cell in expected["cells"]:
        row, variable, values = cell["row"], cell["variable"], cell["values"]
        found = filled.completeObs.at[row, variable]
        if variable in case["quanti"]:
            assert found == pytest.approx(values[0], abs=TOLERANCE * table[variable].std())
        else:
            levels = sorted(table[variable].cat.categories)
            fractions = filled.tab_disj.loc[row, [f"{variable}={level}" for level in levels]]
            assert_close(fractions, values, TOLERANCE)
            assert found == levels[np.argmax(values)]
    if expected["eig"]:
        assert_close(PCAmix(filled).eig["Eigenvalue"][:5], expected["eig"], TOLERANCE)
