"""Tables as users bring them. The expected figures are R's."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from dense import assert_close, assert_same_axes

from pcamixdata import InputError, MFAmix, PCAmix, predict, prepare, splitmix, supvar

EIGENVALUES = [1.923826918, 1.193398246, 0.838084137, 0.044690699]
WITH_GAPS = [1.749157311, 1.663696644, 0.587575502, 0.143739714, 0.022497496]
TEXTS = [
    object,
    "string[python]",
    "string[pyarrow]",
    pd.ArrowDtype(pa.string()),
    pd.ArrowDtype(pa.dictionary(pa.int8(), pa.string())),
    "category",
    pd.CategoricalDtype(["c", "a", "b"], ordered=True),
    pd.CategoricalDtype(["a", "absent", "b", "c"]),
    pd.CategoricalDtype(["a", "b", "c", *map(str, range(300))]),
]
NULLABLE = ["Int8", "UInt64", "Float32", "int64[pyarrow]", "double[pyarrow]", "float32", "float16"]


def assert_is_small(result):
    assert_close(result.eig["Eigenvalue"], EIGENVALUES)
    assert_close(result.scores.iloc[1, :2], [-1.11636798, -0.062039732], 1e-8)


@pytest.mark.parametrize("dtype", TEXTS, ids=str)
def test_text_dtypes(small, dtype):
    assert_is_small(PCAmix(small.assign(c=pd.array(list("abacbc"), dtype))))
    gapped = small.assign(x=[1, 2, 4, None, 3, 9], c=pd.array(["a", None, *"acbc"], dtype))
    assert_close(PCAmix(gapped).eig["Eigenvalue"], WITH_GAPS)


@pytest.mark.parametrize("dtype", [*NULLABLE, "int8", "uint64", "longdouble", "Sparse", object])
def test_number_dtypes(small, dtype):
    assert_is_small(PCAmix(small.astype({"x": dtype})))
    assert_is_small(PCAmix(small.astype({"x": dtype, "y": dtype})))


@pytest.mark.parametrize(
    "x",
    [
        *(pd.Series([1, 2, 4, None, 3, 9], dtype=dtype) for dtype in NULLABLE),
        *(pd.Series([1, 2.0, 4, gap, 3, 9], dtype=object) for gap in (None, np.nan, pd.NA)),
        [Decimal(1), 2, 4.0, None, Decimal("3.0"), 9],
        [Decimal(text) for text in ["1", "2", "4", "nan", "3", "9"]],
        pd.arrays.ArrowExtensionArray(pa.array([1, 2, 4, None, 3, 9], pa.decimal128(5, 2))),
    ],
)
@pytest.mark.parametrize("gap", [None, np.nan, pd.NA])
def test_gaps(small, x, gap):
    result = PCAmix(small.assign(x=x, c=pd.Series(["a", gap, *"acbc"], dtype=object)))
    assert_close(result.eig["Eigenvalue"], WITH_GAPS)
    assert result.filled.to_dict() == {"x": 1, "y": 0, "c": 1}


NAMED, UNNAMED = ["x", "y", "c"], ["V1", "V2", "V3"]
CONTAINERS = {
    "dict": (lambda d: [d.to_dict("list")], NAMED),
    "records": (lambda d: [d.to_dict("records")], NAMED),
    "structured array": (lambda d: [d.to_records(index=False)], NAMED),
    "polars": (lambda d: [pl.DataFrame(d.to_dict("list"))], NAMED),
    "arrow": (lambda d: [pa.table(d.to_dict("list"))], NAMED),
    "rows": (lambda d: [d.values.tolist()], UNNAMED),
    "object array": (lambda d: [d.values], UNNAMED),
    "two arrays": (lambda d: [d[["x", "y"]].values, np.array(list(d.c))], UNNAMED),
    "array and list": (lambda d: [d[["x", "y"]].values, list(d.c)], UNNAMED),
    "array and unnamed Series": (lambda d: [d[["x", "y"]].values, d.c.rename(None)], UNNAMED),
    "array and Arrow array": (lambda d: [d[["x", "y"]].values, pa.array(list(d.c))], UNNAMED),
    "frame and Series": (lambda d: [d[["x", "y"]], d.c], NAMED),
    "numbers as names": (lambda d: [d.set_axis([7, 8, 9], axis=1)], ["7", "8", "9"]),
}


@pytest.mark.parametrize("name", CONTAINERS)
def test_containers(small, name):
    convert, variables = CONTAINERS[name]
    result = PCAmix(*convert(small))
    assert_is_small(result)
    assert result.sqload.index.tolist() == variables
    assert_close(predict(result, *convert(small)), result.scores.values)


@pytest.mark.parametrize(
    "codes",
    [
        [1, 2, 1, 3, 2, 3],
        [1.0, 2.0, 1.0, 3.0, 2.0, 3.0],
        list("121323"),
        [1, "2", "1", 3.0, 2, "3"],
    ],
)
def test_levels_match_by_their_text(small, codes):
    result = PCAmix(small[["x", "y"]], {"c": codes})
    assert_is_small(result)
    assert result.levels.coord.index.tolist() == ["1", "2", "3"]
    assert_close(predict(result, small.assign(c=[1, 2, 1, 3, 2, 3])), result.scores.values)


def test_integers_in_a_lone_table_are_numbers(small):
    assert PCAmix(small.assign(c=[1, 2, 1, 3, 2, 3])).quanti.coord.index.tolist() == NAMED


@pytest.mark.parametrize("dtype", [bool, "boolean", "bool[pyarrow]", object])
def test_booleans_are_categories(small, dtype):
    result = PCAmix(small.assign(b=pd.Series([True, False, True, True, False, False], dtype=dtype)))
    expected = [1.98324443, 1.85359002, 0.93773806, 0.19837424, 0.02705325]
    assert_close(result.eig["Eigenvalue"], expected, 1e-8)
    assert result.quali.coord.index.tolist() == ["c", "b"]


def test_a_collinear_column_adds_no_axis(small):
    result = PCAmix(small.assign(z=2 * small.x), ndim=9)
    assert result.ndim == 4
    assert_close(result.eig["Eigenvalue"], [2.903683258, 1.195375708, 0.842101672, 0.058839362])


@pytest.mark.parametrize(("factor", "offset"), [(1, 1e9), (1e150, 0), (1e-150, 0), (1e300, 0)])
def test_extreme_scales(small, factor, offset):
    table = small.assign(x=small.x * factor + offset)
    for result in (PCAmix(table), PCAmix([table[:1], table[1:]])):
        assert_close(result.eig["Eigenvalue"], EIGENVALUES)
        # A mean near 1e9 is stored to 1e-7.
        assert_close(predict(result, table), predict(PCAmix(small), small), 1e-7)


def test_two_tables_are_matched_by_row_label(small):
    small.index = list("uvwxyz")
    result = PCAmix(small[["x", "y"]], small[["c"]][::-1])
    assert_is_small(result)
    assert result.scores.index.tolist() == list("uvwxyz")


@pytest.mark.parametrize("index", [list("aabbcc"), pd.MultiIndex.from_product([[1, 2], [*"abc"]])])
def test_row_labels_are_kept(small, index):
    small.index = index
    result = PCAmix(small[["x", "y"]], small[["c"]])
    assert_is_small(result)
    for table in (result.ind.cos2, result.rec.X, result.rec.Y, predict(result, small)):
        assert table.index.equals(small.index)


@pytest.mark.parametrize("levels", [["0", "1", "2 or +"], ["None", "NA", ""], ["75", "33", "06"]])
def test_odd_but_real_levels_are_kept(small, levels):
    table = small.assign(c=small.c.map(dict(zip("abc", levels, strict=True))))
    assert PCAmix(table).levels.coord.index.tolist() == sorted(levels)


@pytest.mark.parametrize("cells", [[f"id{row}" for row in range(40)], [0.5, 1.5] * 20])
def test_the_category_dtype_is_taken_as_meant(cells):
    result = PCAmix({"x": range(40), "c": pd.Categorical(cells)})
    assert len(result.levels.coord) == len(set(cells))


@pytest.mark.parametrize("name", ["preparation", "changes", "transform"])
def test_a_column_may_be_named_like_a_slot_of_a_prepared_table(small, name):
    assert_close(PCAmix(small.rename(columns={"x": name})).eig, PCAmix(small).eig)


def test_a_call_that_needs_a_plain_table_says_so(small):
    with pytest.raises(InputError, match="not a prepared one"):
        splitmix(prepare(small))


def test_edits_after_the_fit_change_no_slot(small):
    numbers, weights = small[["x", "y"]].to_numpy(float, copy=True), np.arange(1.0, 7)
    levels = small[["c"]].astype("category")
    expected = PCAmix(small, weight_row=weights.copy())
    result = PCAmix(
        pd.DataFrame(numbers, columns=["x", "y"], copy=False), levels, weight_row=weights
    )
    numbers[:], weights[:], levels.iloc[0, 0], levels.index.name = 0, 1, "b", "edited"
    assert_same_axes(result, expected, slots=["scores", "Z", "W", "sqload"])
    assert_close(result.ind.contrib, expected.ind.contrib)
    assert result.scores.index.name is None


def test_the_callers_table_is_never_changed(towns):
    table = towns.set_axis(range(27), axis=1)
    before = table.copy()
    result = supvar(PCAmix(table), table)
    predict(result, table)
    MFAmix(table, [1, 2, 3] * 9)
    pd.testing.assert_frame_equal(table, before)
