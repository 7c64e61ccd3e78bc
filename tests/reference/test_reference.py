"""Every slot of 22 analyses against R's. See reference/README.md."""

import json
import re
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pcamixdata import MFAmix, PCAmix, PCArot, predict, supvar

FOLDER = Path(__file__).parent
CASES = json.loads((FOLDER / "cases.json").read_text())


def read_synthetic(case):
    text = dict.fromkeys(case["quali"] + case.get("sup_quali", []), str)
    return pd.read_csv(FOLDER / "tables" / case["table"], index_col=0, dtype=text)


def pick(table, case, *keys):
    return [table[case[key]] if case.get(key) else None for key in keys]


def run_pcamix(case, train):
    options = ["ndim", "rename_level", "weight_col_quanti", "weight_col_quali"]
    result = PCAmix(*pick(train, case, "quanti", "quali"), *map(case.get, options))
    if "rotate" in case:
        result = PCArot(result, case["rotate"])
    if "sup_quanti" in case or "sup_quali" in case:
        result = supvar(result, *pick(train, case, "sup_quanti", "sup_quali"), case["rename_level"])
    return result


def run_mfamix(case, train):
    options = ["groups", "name_groups", "ndim", "rename_level"]
    result = MFAmix(train[case["columns"]], *map(case.get, options))
    if "columns_sup" in case:
        options = ["groups_sup", "name_groups_sup", "rename_level"]
        result = supvar(result, train[case["columns_sup"]], *map(case.get, options))
    return result


def relabelled(labels, rotated):
    """R writes dim1 in some tables, where we keep to the axis's one label."""
    return [re.sub(r"^dim(\d+)$", r"dim\1.rot" if rotated else r"dim \1", x) for x in labels]


def assert_matches(path, found, expected, rotated=False):
    table = pd.DataFrame([found] if np.isscalar(found) else found)
    assert list(table.shape) == expected["shape"], path
    if len(table) > 100:
        table = pd.concat([table.head(10), table.tail(5)])
    for axis in ("index", "columns"):
        if expected[axis] and path != "T":  # R labels T by accident
            assert getattr(table, axis).tolist() == relabelled(expected[axis], rotated), path
    values = np.array(expected["values"], float)
    # A row of coefficients is in its variable's units, which may be tiny.
    scale = np.fmax(1, np.fmax.reduce(np.abs(values), axis=1, keepdims=True))
    np.testing.assert_allclose(table / scale, values / scale, rtol=0, atol=1e-8, err_msg=path)


@pytest.mark.parametrize("name", CASES)
def test_case_matches_r(name, towns):
    case = CASES[name]
    table = towns if case["table"] == "gironde" else read_synthetic(case)
    holdout = case.get("holdout", [])
    result = (run_mfamix if "groups" in case else run_pcamix)(case, table.drop(holdout))
    slots = json.loads((FOLDER / "expected" / f"{name}.json").read_text())
    if holdout:
        assert_matches("predict", predict(result, table.loc[holdout]), slots.pop("predict"))
    for path, expected in slots.items():
        assert_matches(path, reduce(getitem, path.split("/"), result), expected, "rotate" in case)
