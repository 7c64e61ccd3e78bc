"""R's functions for splitting and recoding tables."""

import numpy as np
import pandas as pd
import pytest
from dense import Dense, assert_close

from pcamixdata import (
    InputError,
    PCAmix,
    recod,
    recodqual,
    recodquant,
    splitgroups,
    splitmix,
    tab_disjonctif_NA,
)

GAPPED = pd.DataFrame({"c": ["b", None, "a", "b"], "x": [1, 3, None, 8], "d": list("uvvu")})


def test_splitmix_keeps_names_and_takes_booleans_as_categories():
    table = pd.DataFrame({"100m": [9.9, 11], "won": [True, False], "n": [1, 2], "c": ["a", "b"]})
    split = splitmix(table)
    assert (split.col_quant, split.col_qual) == (["100m", "n"], ["won", "c"])
    pd.testing.assert_frame_equal(split.X_quanti, table[["100m", "n"]])
    pd.testing.assert_frame_equal(split["X.quali"], table[["won", "c"]])


def test_splitmix_gives_none_for_an_empty_side(small):
    assert splitmix(small.x).X_quali is splitmix(small.c).X_quanti is None


def test_splitgroups(small):
    split = splitgroups(small, [2, 1, 2], ["a", "b"])
    assert split.listvar_groups == {"a": ["y"], "b": ["x", "c"]}
    pd.testing.assert_frame_equal(split.data_groups["b"], small[["x", "c"]])


@pytest.mark.parametrize("rec", [recod(GAPPED[["x"]], GAPPED[["c", "d"]]), PCAmix(GAPPED).rec])
def test_recod(rec):
    dense = Dense(GAPPED)
    for name in ("Y", "Z", "g", "s"):
        assert_close(rec[name], getattr(dense, name), what=name)
    indicators = dense.Y[:, 1:]
    assert_close(rec.G, indicators)
    assert_close(rec.Gcod, indicators / np.sqrt(indicators.mean(axis=0)))
    assert_close(rec.W, np.hstack([dense.Z[:, :1], indicators - indicators.mean(axis=0)]))
    assert (rec.n, rec.p, rec.p1, rec.p2) == (4, 3, 1, 2)
    assert rec.indexj.to_dict() == {"x": 1, "a": 2, "b": 2, "u": 3, "v": 3}
    assert rec.nbmoda.to_dict() == {"c": 2, "d": 2}
    assert rec.X.to_csv() == GAPPED[["x", "c", "d"]].to_csv()
    assert (list(rec.X_quanti), list(rec.X_quali)) == (["x"], ["c", "d"])


def test_recod_of_one_kind(small):
    numbers, levels = recod(small[["x", "y"]]), recod(None, small.c)
    assert numbers.G is numbers.Gcod is numbers.nbmoda is numbers.X_quali is levels.X_quanti is None
    assert_close(numbers.W, numbers.Z)
    assert_close(levels.Y, levels.G)


def test_recodquant_fills_gaps_before_taking_the_deviation():
    found, filled = recodquant(GAPPED[["x"]]), pd.DataFrame({"x": [1, 3, 4, 8]})
    assert_close(found.Xcod, filled)
    assert_close(found.g, filled.mean())
    assert_close(found.s, filled.std(ddof=0))
    assert_close(found.Z, (filled - 4) / filled.std(ddof=0))


@pytest.mark.parametrize(("call", "gap"), [(recodqual, 0), (tab_disjonctif_NA, np.nan)])
def test_indicators(call, gap):
    expected = pd.DataFrame({"c=a": [0, gap, 1, 0], "c=b": [1, gap, 0, 1]})
    assert_close(call(GAPPED[["c"]], rename_level=True), expected)
    assert call(GAPPED[["c", "d"]]).columns.tolist() == ["a", "b", "u", "v"]


@pytest.mark.parametrize(
    ("call", "table", "message"),
    [
        (recodquant, GAPPED, "'c' must be numeric"),
        (recodqual, {"x": [0.5, 1.5]}, "'x' .* fractional"),
        (tab_disjonctif_NA, GAPPED.assign(e=None), "all missing: 'e'"),
        (tab_disjonctif_NA, GAPPED[[]], "no columns"),
    ],
)
def test_bad_tables(call, table, message):
    with pytest.raises(InputError, match=message):
        call(table)
