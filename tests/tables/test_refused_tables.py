"""Each refusal names the column, quotes the value and says what to do."""

import tracemalloc

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from pcamixdata import InputError, MFAmix, PCAmix, recod, supvar
from pcamixdata.tables import checks

SIZE_LIMIT = 20_000

CALLS = {
    "PCAmix": PCAmix,
    "chunks": lambda table: PCAmix([table[:3], table[3:]]),
    "MFAmix": lambda table: MFAmix(table, [1, 1, 2, 2]),
    "supvar": lambda table: supvar(PCAmix(table[["x", "y"]]), table),
    "recod": recod,
}
BAD_COLUMNS = [
    ([5] * 6, "'bad' is constant at 5. Drop .*prepare"),
    ([0.3, 0.1 + 0.2] * 3, "'bad' is constant at 0.3"),
    ([0, None, 0, 0, 0, 0], "'bad' is constant at 0"),
    (["u"] * 6, "'bad' has one level, 'u'"),
    (pd.Categorical(["u", None] * 3, ["u", "v"]), "'bad' has one level, 'u'"),
    ([np.nan] * 6, "'bad' is all missing"),
    ([None] * 6, "'bad' is all missing"),
    (pd.arrays.ArrowExtensionArray(pa.nulls(6)), "'bad' is all missing"),
    ([1, np.inf, 2] * 2, "Infinite .* 'bad', such as inf. Replace"),
    ([-np.inf, np.nan, 2] * 2, "Infinite .* 'bad', such as -inf"),
    ([1e308, -1e308, 1] * 2, r"overflowing .* 'bad', such as 1e\+308"),
    (pd.Series([10**400, 1] * 3, dtype=object), "'bad' holds a huge number"),
    (pd.date_range("2020", periods=6), "'bad' holds Timestamp .*2020-01-01.* Drop"),
    (pd.to_timedelta(range(6), "D"), "'bad' holds Timedelta"),
    ([1j, 2] * 3, "'bad' holds complex values such as 1j"),
    ([[1], [2]] * 3, r"'bad' holds list values such as \[1\]"),
    (
        ["1.5", "2.25", "?", "4.5", "3", "7.1"],
        r"'bad' holds numbers, but also '\?'. Make it numeric",
    ),
    (["12", "15", "?", "41", "3", "7"], r"'bad' holds numbers, but also '\?'"),
    (["1,5", "2,25", "3", "4,5", "3", "7,1"], "'bad' .* commas, such as '1,5'.* Make it numeric"),
    (list("abcdef"), "'bad' has a different value on nearly every row"),
    (["1.5", "2.5"] * 3, "'bad' .* fractional numbers such as '1.5'"),
]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("column", "message"), BAD_COLUMNS)
def test_bad_column(small, call, column, message):
    with pytest.raises(InputError, match=message):
        CALLS[call](small.assign(bad=column))


def test_every_column_that_does_not_vary_is_named(small):
    with pytest.raises(InputError, match=r"'k' is constant.*'gone' is all missing.*'u' has one"):
        PCAmix(small.assign(k=1, gone=np.nan, u="u"))


BAD_TABLES = [
    (lambda d: [], "No table"),
    (lambda d: [d[:0]], "no rows"),
    (lambda d: [d[:1]], "one row"),
    (lambda d: [d[[]]], "no columns"),
    (lambda d: [d[["x", "x", "c"]]], "repeated: 'x'. Rename"),
    (lambda d: [d[["x", "y"]], d[["x"]]], "repeated: 'x'"),
    (lambda d: [d.set_axis([1, "1", 2], axis=1)], "repeated: '1'"),
    (lambda d: [d, d.c.rename("d")], "'c' must be numeric, but holds 'a'"),
    (lambda d: [d.x > 3, d.c], "'x' must be numeric, but holds False"),
    (lambda d: [d.x, d.y / 2], "'y' .* fractional numbers such as '0.5'"),
    (lambda d: [d.x, d.y.replace(8, np.inf)], "'y' holds float values such as inf"),
    (lambda d: [d.x, d.c[:5]], "has 5 rows, but 6 are needed"),
    (lambda d: [d.x, d.c.set_axis(range(1, 7))], "no rows labelled 0. Give both the same labels"),
    (lambda d: [d.x, d.c.set_axis([0, 0, 1, 2, 3, 4])], "labels repeat"),
    (lambda d: ["table.csv"], "got 'table.csv'. Read a file"),
    (lambda d: [5], "Cannot read this int"),
    (lambda d: [np.zeros((2, 2, 2))], "Cannot read this ndarray"),
    (lambda d: [{"x": [1, 2], "y": [1, 2, 3]}], "columns of one length"),
    (lambda d: [[[1, 2], [3], [4, 7]]], "rows have different lengths: 1, 2"),
    (lambda d: [zip(d.x, d.y, strict=True)], "must yield tables; collect single rows"),
    (lambda d: [iter(d[["x", "y"]].values)], "must yield tables"),
]


@pytest.mark.parametrize(("tables", "message"), BAD_TABLES)
def test_bad_table(small, tables, message):
    with pytest.raises(InputError, match=message):
        PCAmix(*tables(small))


def test_a_stray_word_among_many_measurements_is_quoted():
    with pytest.raises(InputError, match="'age' holds numbers, but also 'unknown'"):
        PCAmix({"age": [*range(300), "unknown"] * 2})


def test_an_identifier_should_be_the_index(housing):
    with pytest.raises(InputError, match=r"different value on nearly every row.*set_index"):
        PCAmix(housing.reset_index(names="town"))


@pytest.mark.parametrize(
    "wrap", [lambda table: table, lambda table: [table]], ids=["whole", "chunk"]
)
def test_a_table_past_the_size_limit_is_refused_before_allocating(wrap, monkeypatch):
    rows = np.arange(SIZE_LIMIT + 1)
    numbers = pd.DataFrame({"x": rows, "y": rows % 7})
    table = numbers.assign(few=pd.Categorical(rows % 3), many=pd.Categorical(rows % SIZE_LIMIT))
    monkeypatch.setattr(checks, "MOST_CELLS", 50_000)
    tracemalloc.start()
    try:
        with pytest.raises(
            InputError, match=r"'many' has 20,000 levels, 'few' has 3.* the limit is"
        ):
            PCAmix(wrap(table))
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shape", [(4, SIZE_LIMIT + 1), (SIZE_LIMIT + 1, 3)])
def test_one_side_may_pass_the_size_limit(shape, rng):
    assert PCAmix(rng.normal(size=shape)).eig["Eigenvalue"].sum() == pytest.approx(shape[1])


def test_every_suspect_column_is_named_at_once():
    rows = range(40)
    table = {"x": rows, "name": [f"n{row}" for row in rows], "mass": [f"{r // 3} kg" for r in rows]}
    with pytest.raises(InputError, match=r"'name' has a different value.*'mass' holds dates or am"):
        PCAmix(table)


def test_faults_of_every_kind_come_in_one_error(small):
    table = small.assign(k=1, when=pd.Timestamp("2020"), big=np.inf, name=list("abcdef"))
    with pytest.raises(InputError) as caught:
        PCAmix(table)
    assert {fault.columns[0] for fault in caught.value.faults} == {"k", "when", "big", "name"}
    assert caught.value.columns == ["k"]
    assert "Remedy" in caught.value.worded(lambda remedy: "Remedy.")


def test_many_whole_numbers_as_text_are_refused_unless_they_are_codes():
    counts = pd.Series(np.arange(120) % 30)
    with pytest.raises(InputError, match=r"'n' holds 30 different whole numbers as text.*prepare"):
        PCAmix({"x": range(120), "n": counts.astype(str)})
    assert len(PCAmix({"x": range(120), "n": counts.map("{:02}".format)}).levels.coord) == 30
    assert len(PCAmix({"x": range(120)}, counts.astype(str)).levels.coord) == 30


def test_the_size_limit_is_far_above_real_tables():
    checks.check_size(100, {"a": range(500_000), "b": range(500_000)}, 50_000_000)
    checks.check_size(1_000_000, {}, 20_000)
    with pytest.raises(InputError, match=r"would take 3\.5 GB, and the limit is 3\.2 GB"):
        checks.check_size(21_000, {}, 21_000)


def test_a_files_row_numbers_are_not_a_variable(small):
    with pytest.raises(InputError, match="index_col=0"):
        PCAmix(small.reset_index(names="Unnamed: 0"))
