"""Five cases against ClustOfVar. See reference/companions/variables/README.md."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from dense import assert_close

from pcamixdata import cutreevar, hclustvar, kmeansvar, mixedVarSim, predict

REFERENCE = Path(__file__).parents[1] / "reference"
FOLDER = REFERENCE / "companions" / "variables"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("name", CASES)
def test_results_are_those_of_r(name, towns):
    case, in_r = CASES[name], json.loads((FOLDER / f"{name}.json").read_text())
    names, k, table = case["quanti"] + case["quali"], case["k"], towns
    if case["table"] != "gironde":
        text = dict.fromkeys(case["quali"], str)
        table = pd.read_csv(REFERENCE / "tables" / case["table"], index_col=0, dtype=text)
    table = table[names].astype(dict.fromkeys(case["quali"], "category"))
    train = table.iloc[3:]

    tree = hclustvar(train)
    assert tree.merge.tolist() == in_r["merge"]
    assert_close(tree.height, in_r["height"], 1e-7)

    part = cutreevar(tree, k)
    assert part.cluster.to_dict() == in_r["cluster"]
    assert_close([*part.wss, part.E], [*in_r["wss"], in_r["E"]], 1e-8)
    squared = pd.concat(part.var.values())["squared loading"]
    assert_close(squared[names], pd.Series(in_r["sqload"]), 1e-8)
    scores = np.array([*in_r["scores"].values()])
    signs = np.sign((part.scores.to_numpy()[:10] * scores).sum(axis=0))  # R's are accidents
    assert_close(part.scores[:10] * signs, scores, 1e-8)
    predicted = predict(part, table.loc[[*in_r["predict"]]])
    assert_close(predicted * signs, [*in_r["predict"].values()], 1e-8)

    moved = kmeansvar(train, init=np.arange(len(names)) % k + 1)
    assert moved.cluster.to_dict() == in_r["kmeans_cluster"]
    assert_close(moved.E, in_r["kmeans_E"], 1e-8)

    pair = train[names[-2:]].dropna()
    assert_close(mixedVarSim(pair[names[-2]], pair[names[-1]]), in_r["similarity"], 1e-8)
