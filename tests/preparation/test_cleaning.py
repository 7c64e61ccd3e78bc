"""What `prepare` does with no options."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pcamixdata import InputError, PCAmix, UnknownLevelWarning, prepare

N = 60
SHUFFLED = np.random.default_rng(0).permutation(N)


def beside_a_number(cells, name="x"):
    return pd.DataFrame({name: cells, "other": np.sin(np.arange(len(cells)))})


def account(prepared):
    return [tuple(change) for change in prepared.changes[["column", "action", "cells"]].to_numpy()]


def test_a_clean_table_keeps_its_values_and_its_analysis(towns):
    before = towns.copy()
    prepared = prepare(towns)
    assert prepared.changes.empty
    assert "Nothing needed to change" in repr(prepared)
    pd.testing.assert_frame_equal(prepared.data.astype(towns.dtypes), towns)
    pd.testing.assert_frame_equal(PCAmix(prepared).scores, PCAmix(towns).scores)
    pd.testing.assert_frame_equal(towns, before)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("x", pd.date_range("2024-03-01", periods=N), "dates"),
        ("x", pd.period_range("2024-03", periods=N, freq="M"), "dates"),
        ("x", [datetime.time(9), datetime.time(10)] * 30, "dates"),
        ("x", ["2024-03-01 10:05:00", "2024-03-02T10:05Z"] * 30, "dates"),
        ("x", ["1.3.2024", "12/31/23", "5 March 2024", "Mar 5, 2024", "2024 Q1"] * 12, "dates"),
        ("day", [45352, 45353.5] * 30, "dates"),
        ("end_date", [20240301, 20240302] * 30, "dates"),
        ("x", [f"It was good on day {i}" for i in range(25)] + ["no"] * 35, "free text"),
        ("x", [f"R_{i}" for i in range(N)], "identifier"),
        ("x", pd.Categorical([f"R_{i}" for i in range(N)]), "identifier"),
        ("x", ["Ash", "Birch", "Cedar", "Elm", "Fir"], "identifier"),
        ("x", SHUFFLED, "identifier"),
        ("x", SHUFFLED.astype(str), "identifier"),
        ("x", np.delete(np.arange(5001, 5071), slice(3, None, 7)), "identifier"),
        ("RespondentID", SHUFFLED**4 + 10**9, "identifier"),
        ("schoolid", SHUFFLED // 2, "identifier"),
        ("subject", [f"p{i // 3}" for i in range(N)], "identifier"),
        ("No.", [1, 2, 3, 4, 5], "identifier"),
        ("Unnamed: 0", [3, 8, 20], "identifier"),
        ("x", [2.5] * N, "constant at 2.5"),
        ("x", [0.3, 0.1 + 0.2] * 30, "constant at 0.3"),
        ("x", ["en", None] * 30, "constant at 'en'"),
        ("x", ["en", "EN "] * 30, "constant at 'en'"),
        ("x", [7, None] * 30, "constant at 7"),
        ("x", ["X"] * N, "constant at 'X'"),
        ("x", [np.nan] * N, "empty"),
        ("x", [None, " "] * 30, "empty"),
        ("x", [[1], [2]] * 30, "neither"),
        ("x", [1j, 2j] * 30, "neither"),
    ],
)
def test_what_is_left_out(name, cells, reason):
    prepared = prepare(beside_a_number(cells, name))
    assert list(prepared.data) == ["other"]
    ((column, action, _, detail),) = prepared.changes.to_numpy()
    assert (column, action) == (name, "left out")
    assert reason in detail
    assert f"{name}: left out: {detail}" in repr(prepared)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", np.arange(1950, 1950 + N)),
        ("age", np.arange(N)),
        ("Rank", SHUFFLED + 1),
        ("x", [3, 1, 5, 2, 4]),
        ("x", np.sort(SHUFFLED**3)),
        ("x", np.arange(N) / 10),
        ("party_id", SHUFFLED % 7),
        ("paid", SHUFFLED // 2),
        ("uric_acid", SHUFFLED // 2),
        ("subject", [f"Studies of {chr(65 + i % 15)}" for i in range(N)]),
        ("x", ["01", "06", "13"] * 20),
        ("x", ["0", "1", "2", "3+"] * 15),
        ("x", ["1,3", "2", "1,2,4", "2,4"] * 15),
        ("x", ["10 mg", "20 mg"] * 30),
        ("x", ["18-24", "25-34", "35-44"] * 20),
        ("x", ["NA", "EU", "AF"] * 20),
        ("x", ["AA", "Aa", "Aa", "aa"] * 15),
        ("x", ["AaBb", "AABB", "aabb"] * 20),
        ("x", ["A+", "A-", "A", "<5", ">5", "1 2", "12"] * 9),
        ("x", [True, False] * 30),
        ("x", ["1", "-"] * 30),
        ("x", ["20-", "30-", "40-"] * 20),
        ("candidate_votes", [31_000, 52_000] * 30),
        ("x", pd.Categorical(["1", "2", "3"] * 20)),
        ("x", pd.cut(SHUFFLED, 3).astype(str)),
    ],
)
def test_real_variables_are_left_alone(name, cells):
    prepared = prepare(beside_a_number(cells, name))
    assert prepared.changes.empty
    assert prepared.data[name].tolist() == list(cells)
    assert name in PCAmix(prepared).sqload.index


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", " 2", "30", "?"], [1, 2, 30, np.nan]),
        (["4,5", "1.200", "1 300,25", ".."], [4.5, 1200, 1300.25, np.nan]),
        (["1,200", "950", "2,400"], [1200, 950, 2400]),
        (["1.200", "950", "2.400"], [1200, 950, 2400]),
        (["1.125", "2", "2.400"], [1.125, 2, 2.4]),
        (["$1,200.50", "-$3", "($4.25)", "$ 7"], [1200.5, -3, -4.25, 7]),
        (["3,50 €", "12 €", "\u22121 €"], [3.5, 12, -1]),
        (["(4.9)", "2.5-", "\uff11\uff12", "7", "3\xb9"], [-4.9, -2.5, 12, 7, np.nan]),
        (["12%", "7.5 %", "100%"], [12, 7.5, 100]),
        (["70 kg", "81.5 kg", "64kg"], [70, 81.5, 64]),
        (["1e-3", "1.5", "2.25", "refused"], [0.001, 1.5, 2.25, np.nan]),
        ([1.5, "2,5", Decimal(3), "3,25", "4,75", None], [1.5, 2.5, 3, 3.25, 4.75, np.nan]),
        ([1.5, 2.5, datetime.date(2024, 5, 3), 4], [1.5, 2.5, np.nan, 4]),
        ([1, np.inf, 2, -np.inf], [1, np.nan, 2, np.nan]),
        (pd.to_timedelta(["1min", None, "2s"]), [60, np.nan, 2]),
    ],
)
def test_numbers_held_as_text(cells, numbers):
    prepared = prepare(beside_a_number(cells))
    np.testing.assert_array_equal(prepared.data["x"], numbers)
    lost = np.isnan(numbers).sum() - pd.isna(pd.Series(cells)).sum()
    assert prepared.changes.query("action == 'made missing'")["cells"].sum() == lost


def test_several_rankings_are_variables(rng):
    table = {name: rng.permutation(N) + 1 for name in ["district", "wealth", "crime"]}
    assert list(prepare(table).data) == ["wealth", "crime"]


def test_thirty_counts_as_text_are_one_number():
    table = beside_a_number(SHUFFLED // 2)
    as_text = table.astype({"x": str})
    with pytest.raises(InputError, match="prepare"):
        PCAmix(as_text)
    pd.testing.assert_frame_equal(PCAmix(prepare(as_text)).eig, PCAmix(table).eig)


def test_a_new_row_is_read_as_the_table_was():
    prepared = prepare(beside_a_number(["4,5", "1.200", "7,25", "none"]))
    np.testing.assert_array_equal(prepared.transform({"x": ["1.200", "none"]})["x"], [1200, np.nan])
    with pytest.warns(UnknownLevelWarning, match="'x' holds 'many'"):
        assert prepared.transform({"x": ["many"]})["x"].isna().all()


@pytest.mark.parametrize(
    ("name", "mark"),
    [("bus", "X"), ("bus", "✓"), ("bus", 1), ("bus", True), ("Which fruit?: Apples", "Apples")],
)
def test_tick_boxes(name, mark):
    prepared = prepare(beside_a_number([mark, None, None, mark], name))
    assert prepared.data[name].tolist() == ["ticked", "not ticked", "not ticked", "ticked"]
    assert account(prepared) == [(name, "made two levels", 4)]
    assert prepared.transform({name: [np.nan]})[name].tolist() == ["not ticked"]


@pytest.mark.parametrize(
    ("usual", "stray", "other"),
    [
        ("Female", "female", "Male"),
        ("Male", "Male.", "Female"),
        ("No", "NO", "Yes"),
        ("M", "m", "F"),
        ("Aa", "Aa ", "AA"),
        ("part time", "Part-time", "full time"),
        ("New York", "New\xa0 York", "Paris"),
        ("Bègles", "Be\u0300gles", "Pessac"),
        ("18-24", "18 \u2013 24", "25-34"),
    ],
)
def test_stray_spellings(usual, stray, other):
    prepared = prepare(beside_a_number([stray, usual, usual, other, other]))
    assert prepared.data["x"].tolist() == [usual] * 3 + [other] * 2
    assert prepared.changes.to_numpy().tolist() == [["x", "merged", 1, f"{stray!r} into {usual!r}"]]


def test_new_spellings_find_their_level_and_new_levels_stay():
    prepared = prepare(beside_a_number(["Male", "Female"] * 3))
    found = prepared.transform({"x": ["MALE ", "Other", " "]})["x"]
    assert found.astype(object).fillna("-").tolist() == ["Male", "Other", "-"]


@pytest.mark.parametrize("forms", [("A", "a"), ("mW", "MW"), ("AA", "aa")])
def test_it_asks_where_case_may_matter(forms):
    table = beside_a_number([*forms, "other"] * 3)
    with pytest.raises(InputError, match=r"may or may not be one level.*categorical="):
        prepare(table)
    assert prepare(table, categorical="x").data["x"].nunique() == 3


@pytest.fixture
def districts():
    return pd.DataFrame(
        {
            "people": [120, 80, 210, 95, 160, 665],
            "area": ["300", "520", "150", "410", "260", "1 640"],
            "rate": [4.5, 6.1, 3.9, 7.2, 5, 5.1],
            "kind": [*"ababa", "all"],
            "year": [2020] * 5 + [None],
        },
        ["Ahof", "Bdorf", "Cstadt", "Dberg", "Etal", "Insgesamt"],
    )


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4, 5], [5, 0, 1, 2, 3, 4]])
def test_a_total_is_left_out_wherever_it_stands_but_not_of_new_rows(districts, order):
    prepared = prepare(districts.iloc[order])
    pd.testing.assert_frame_equal(prepared.data, prepare(districts[:5]).data)
    assert "row 'Insgesamt' adds up the others in 'people', 'area'" in repr(prepared)
    assert len(prepared.transform(districts)) == 6


def test_a_total_of_rounded_figures(rng):
    exact = rng.lognormal(5, size=40)
    assert len(prepare({"x": np.append(exact, exact.sum()).round(1)}).data) == 40


def test_a_total_takes_its_weight_with_it(districts):
    res = PCAmix(prepare(districts, weight_row=[1, 2, 3, 4, 5, 15]))
    expected = PCAmix(prepare(districts[:5]).data, weight_row=[1, 2, 3, 4, 5])
    pd.testing.assert_frame_equal(res.eig, expected.eig)


def test_no_total_is_found_in_noise(rng):
    for n_rows in [4, 5, 8, 30] * 25:
        sparse = rng.poisson(rng.lognormal(-1, 1.5, (n_rows, 12)))
        for cells in (sparse, rng.pareto(1, (n_rows, 3)).round(1), rng.integers(6, size=(5, 3))):
            assert len(prepare(cells).data) == len(cells)


@pytest.mark.parametrize("convert", [pl.from_pandas, pa.table, lambda t: t.convert_dtypes()])
def test_other_kinds_of_table(districts, convert):
    table = districts.reset_index(drop=True)
    assert account(prepare(convert(table))) == account(prepare(table))


@pytest.mark.parametrize("names", [["x", "y"], ["x", "y", "c"]])
def test_edits_reach_neither_the_result_nor_the_table(small, names):
    table = small[names].copy()
    prepared = prepare(table)
    shown = prepared.transform(table)
    shown.loc[0, "x"] = 100
    table.loc[1, "x"] = 200
    assert table["x"][0] == 1
    assert prepared.data["x"].tolist() == small["x"].tolist()


def test_a_table_with_nothing_to_analyse_says_why():
    with pytest.raises(InputError, match=r"nothing to analyse.*'id'.*identifier.*'x'.*constant"):
        prepare({"id": [1, 2, 3], "x": [0, 0, 0]})
    for table in ({"x": []}, {"x": [1]}):
        with pytest.raises(InputError, match="two rows"):
            prepare(table)
