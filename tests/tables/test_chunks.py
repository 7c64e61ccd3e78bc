"""Fits of tables that come in chunks."""

import io
import sys
import weakref

import numpy as np
import pandas as pd
import pytest
import tqdm
from dense import assert_close, assert_same_axes
from strategies import mixed_table

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, summary, supvar
from pcamixdata.tables import checks


def chunked(table, size):
    return (table[start : start + size] for start in range(0, len(table), size))


@pytest.fixture
def table(rng):
    return mixed_table(rng, 120, 3, [4, 9], gaps=0.1)


def without(table, name, rows):
    return table.assign(**{name: table[name].mask(table.index.isin(rows))})


VARIANTS = {
    "as it is": lambda t: t,
    "levels appear late": lambda t: t.sort_values(["c1", "c0"]),
    "sorted numbers": lambda t: t.sort_values("x0"),
    "no numbers in the first chunk": lambda t: without(t, "x1", range(30)),
    "no levels in the first chunk": lambda t: without(t, "c0", range(30)),
    "no levels in a later chunk": lambda t: without(t, "c0", range(30, 60)),
    "constant within chunks": lambda t: t.assign(x0=t.index // 30 * 0.1),
    "growing scale": lambda t: t.assign(x0=t.x0 * 1e4 ** (t.index // 30)),
    "only numbers": lambda t: t[["x0", "x1", "x2"]],
    "only levels": lambda t: t[["c0", "c1"]],
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_csv_in_chunks_equals_the_whole(table, variant):
    table = VARIANTS[variant](table)
    with pd.read_csv(io.StringIO(table.to_csv(index=False)), chunksize=30) as chunks:
        result = PCAmix(chunks)
    assert_same_axes(result, PCAmix(table))
    assert_close(predict(result, table), PCAmix(table).scores.values, 1e-10)


@pytest.mark.parametrize("size", [1, 7, 120])
def test_any_chunk_size(table, size):
    assert_same_axes(PCAmix(chunked(table, size)), PCAmix(table))


def test_a_large_offset_costs_no_digits(table):
    table = table.dropna(subset="x0")  # a gap would take the mean, which is stored to 1e-7
    shifted = table.assign(x0=table.x0 + 1e9).sort_values("x0")
    assert_same_axes(PCAmix(chunked(shifted, 7)), PCAmix(table), slots=["eig", "sqload", "V"])


def test_empty_chunks_and_other_containers(table):
    table["w"] = table.index % 3
    chunks = [pd.DataFrame(), table[:50].to_dict("list"), table[:0], table[50:90].iloc[:, ::-1]]
    chunks += [[], table[90:].to_dict("records")]
    assert_same_axes(PCAmix(chunks, weight_row="w"), PCAmix(table, weight_row="w"))


def test_a_column_of_none_in_one_chunk_takes_the_type_of_the_others(table):
    chunks = [table[:40].assign(x0=None), table[40:80], table[80:].assign(x0=None)]
    expected = PCAmix(without(table, "x0", [*range(40), *range(80, 120)]))
    assert_same_axes(PCAmix(chunks), expected)


def test_whole_chunks_of_weight_zero(table):
    table["w"] = np.repeat([0, 0, 1.5, 0, 2, 7], 20)
    assert_same_axes(PCAmix(chunked(table, 20), weight_row="w"), PCAmix(table, weight_row="w"))


def test_two_tables_in_chunks(table):
    numbers, codes = table[["x0", "x1"]], (table.x2 // 10).rename("code")
    assert_same_axes(PCAmix(chunked(numbers, 50), chunked(codes, 50)), PCAmix(numbers, codes))
    assert_same_axes(PCAmix(X_quali=chunked(codes, 50)), PCAmix(X_quali=codes))


def test_mfamix_in_chunks(towns):
    labels = [3, 1, 2] * 9
    found, expected = MFAmix(chunked(towns, 100), labels), MFAmix(towns, labels)
    assert_same_axes(found, expected)
    assert_same_axes(found, expected, slots=["eig_separate", "inertia_ratio"])
    assert_same_axes(found.groups, expected.groups, slots=["contrib", "Lg", "RV"])
    assert_same_axes(found.partial_axes, expected.partial_axes, slots=["1", "2", "3"])
    assert_same_axes(found.separate_analyses["2"], expected.separate_analyses["2"])


def test_chunks_are_read_once_and_let_go(table):
    seen = []

    class Source:
        def __iter__(self):
            for chunk in chunked(table, 10):
                assert sum(earlier() is not None for earlier in seen) <= 2
                seen.append(weakref.ref(chunk))
                yield chunk

    assert "120 rows" in repr(PCAmix(Source()))
    assert len(seen) == 12


@pytest.mark.parametrize("name", ["ind", "scores", "scores_stand", "Z", "W", "rec", "ind_partial"])
def test_slots_with_a_row_for_each_individual_point_to_predict(small, name):
    with pytest.raises(InputError, match=r"keeps no rows.*Use predict"):
        MFAmix([small], [1, 2, 2])[name]


def test_what_works_without_rows(table):
    result, whole = PCAmix(chunked(table, 50)), PCAmix(table)
    assert_same_axes(PCArot(result, 3), PCArot(whole, 3))
    assert str(summary(result)) == str(summary(whole))
    assert ".ind " in repr(whole)
    assert ".ind " not in repr(result)
    with pytest.raises(InputError, match="keeps no rows"):
        supvar(result, table)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda d: PCAmix([d, d, d.assign(c=1)]),
            "'c' is numeric in chunk 3 but categorical in chunk 1.*dtype={'c': str}",
        ),
        (
            lambda d: PCAmix([d.assign(x=None), d, d.assign(x="?")]),
            "'x' is categorical in chunk 3 but numeric in chunk 2.*na_values",
        ),
        (lambda d: PCAmix([d, d[["x", "c"]]]), "chunks 1 and 2 has the columns 'y'"),
        (lambda d: PCAmix([d, d.assign(y=np.inf)]), "In chunk 2: Infinite .* 'y'"),
        (lambda d: PCAmix([d[:1], d[:0]]), "one row"),
        (lambda d: PCAmix(iter([])), "no rows. An iterator can be read only once"),
        (lambda d: PCAmix([d[["x"]]] * 2, [d[["c"]]]), "Chunk 2 is missing"),
        (lambda d: PCAmix([d[["x"]]], d[["c"]]), "both be whole, both chunks"),
        (lambda d: PCAmix([d], weight_row=[1] * 6), "name of a column"),
    ],
)
def test_bad_chunks(small, call, message):
    with pytest.raises(InputError, match=message):
        call(small)


def test_an_identifier_is_refused_in_the_first_long_chunk():
    chunk = pd.DataFrame({"id": [f"row {number}" for number in range(2000)]})
    with pytest.raises(InputError, match=r"In chunk 1: .*'id'.*set_index"):
        PCAmix([chunk, chunk])


def test_levels_that_pile_up_past_the_size_limit_stop_the_reading(monkeypatch):
    monkeypatch.setattr(checks, "MOST_CELLS", 1100)
    rows = np.arange(200)
    chunks = iter([{"x": rows, "c": pd.Categorical(rows + 200 * n)} for n in range(50)])
    with pytest.raises(InputError, match="'c' has 1,200 levels"):
        PCAmix(chunks)
    assert len(list(chunks)) == 44


@pytest.mark.parametrize("place", ["terminal", "notebook", "script"])
def test_progress_shows_only_where_someone_watches(table, monkeypatch, place):
    class AtOnce(tqdm.tqdm):
        def __init__(self, **options):
            super().__init__(**options | {"delay": 0, "mininterval": 0})

    stderr = io.StringIO()
    stderr.isatty = lambda: place == "terminal"
    monkeypatch.setattr(sys, "stderr", stderr)
    monkeypatch.setattr(tqdm, "tqdm", AtOnce)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    if place == "notebook":
        monkeypatch.setitem(sys.modules, "ipykernel", None)
    PCAmix(chunked(table, 40))
    shown = stderr.getvalue()
    assert shown == "" if place == "script" else "Fitting: 120 rows" in shown
