"""Files that know their own types, compressed text, and what the writers write."""

import bz2
import gzip
import lzma
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from strategies import seeded

from pcamixdata import InputError, PCAmix, predict, read_chunks, read_table, write_csv
from pcamixdata.files.spreadsheets import csv_text, save_workbook

FOLDER = Path(__file__).parent / "exports"
TEXT = "town,x,c\nBègles,1.5,a\nLège,2,a\n"


def read(path, **options):
    whole = read_table(path, **options)
    assert_frame_equal(pd.concat(read_chunks(path, 2, **options)), whole)
    return whole


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


def test_an_r_data_frame():
    table = read(FOLDER / "frame.rds")
    assert table.index.tolist() == ["Ash", "Birch", "Cedar", "Elm"]
    assert table["size"].dtype == pd.CategoricalDtype(["small", "medium", "large"], ordered=True)
    assert cells(table["size"]) == ["small", "large", None, "medium"]
    assert cells(table["region"]) == ["NA", "EU", "EU", "NA"]
    assert cells(table["n"]) == [1, 2, None, 4]
    assert cells(table["note"]) == ["été", None, "b", "b"]
    assert cells(table["ok"]) == ["True", "False", None, "True"]
    assert cells(table["day"])[:2] == [pd.Timestamp("2024-03-01"), None]
    assert cells(table["x"] * 2) == [3, None, 6, 8]


def test_an_r_workspace_with_several_tables():
    path = FOLDER / "several.RData"
    with pytest.raises(InputError, match=r"'tibble', 'numbers', 'parts\$one'.*sheet="):
        read_table(path)
    tibble = read(path, sheet="tibble")
    assert cells(tibble["agree"]) == ["no", "yes", None]
    assert read(path, like=tibble.attrs["reading"]).equals(tibble)
    assert read(path, sheet="numbers").to_dict() == {"u": {"a": 1, "b": 2}, "v": {"a": 3, "b": 4}}
    assert read(path, sheet="parts$one").shape == (4, 2)


@pytest.mark.parametrize("suffix", [".sav", ".dta"])
def test_value_labels(tmp_path, suffix):
    frame = pd.DataFrame({"size": [3, 1, 2, 9], "trust": [1, 4, 7, 4], "c": ["a", "", "a", "b"]})
    labels = {"size": {1: "small", 2: "medium", 3: "large", 9: "refused"}, "trust": {1: "none"}}
    path = str(tmp_path / f"survey{suffix}")
    if suffix == ".sav":
        declared = {"missing_ranges": {"size": [9]}, "variable_measure": {"size": "ordinal"}}
        pyreadstat.write_sav(frame, path, variable_value_labels=labels, **declared)
    else:
        frame.to_stata(path, write_index=False, value_labels=labels)
    table = read(path, na=9 if suffix == ".dta" else ())
    assert table["size"].cat.categories.tolist() == ["small", "medium", "large"]
    assert table["size"].cat.ordered
    assert cells(table["size"]) == ["large", "small", "medium", None]
    assert (cells(table["trust"]), cells(table["c"])) == ([1, 4, 7, 4], ["a", None, "a", "b"])
    assert table.attrs["read"]["labelled values kept as numbers"] == "1 (none) in 'trust'"
    assert cells(read(path, numeric="size")["size"])[:3] == [3, 1, 2]
    assert cells(read(path, categorical="trust")["trust"]) == ["none", "4", "7", "4"]


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(101, 106, name="id"),
        pd.RangeIndex(5, 15, 2),
        pd.MultiIndex.from_arrays(
            [[2020, 2020, 2021, 2021, 2022], list("ababa")], names=["y", "c"]
        ),
        pd.MultiIndex.from_arrays([[1, 1, 2, 2, 3], [1, 2, 1, 2, 1]]),
    ],
)
def test_parquet_keeps_labels_and_categories_as_pandas_wrote_them(tmp_path, index):
    columns = {"x": [1.0, 2, 3, 4, 6], "code": pd.Categorical([30, 30, 10, 20, 10])}
    frame = pd.DataFrame(columns | {"size": pd.Categorical(list("SSLML"), list("SML"))}, index)
    frame.to_parquet(tmp_path / "t.parquet")
    assert_frame_equal(read(tmp_path / "t.parquet"), frame)


def zip_up(path, content):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("table.csv", content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zip"])
def test_compressed_text(tmp_path, suffix, encoding):
    path, content = tmp_path / f"table.csv.{suffix}", TEXT.encode(encoding)
    if suffix == "zip":
        zip_up(path, content)
    else:
        path.write_bytes({"gz": gzip, "bz2": bz2, "xz": lzma}[suffix].compress(content))
    assert read(path)["x"].to_dict() == {"Bègles": 1.5, "Lège": 2}


def test_an_open_document_sheet():
    assert read(FOLDER / "towns.ods")["x"].to_dict() == {"Bègles": 1.5, "Lège": 2}


@pytest.mark.parametrize(
    ("cell", "message"),
    [("#DIV/0!", "'y' .* '#DIV/0!'"), ("#REF!", "'y' .* '#REF!'"), ("=A2*2", "B3 holds a formula")],
)
def test_a_formula_that_gave_no_number_is_refused(tmp_path, cell, message):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [3, cell], [5, "#N/A"]):
        book.active.append(row)
    book.save(path := tmp_path / "book.xlsx")
    with pytest.raises(InputError, match=message):
        read_table(path)
    if cell.startswith("#"):
        assert cells(read(path, na=cell)["y"]) == [2, None, None]


def test_a_sheet_of_answers_is_not_passed_over_for_a_short_one_with_numbers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        for rows in ([["a", "b"]] + [["yes", "no"]] * 5, [["n", "share"], [5, 0.5]]):
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    with pytest.raises(InputError, match="several tables"):
        read_table(tmp_path / "book.xlsx")


def test_levels_come_back_from_csv_as_the_model_knows_them(tmp_path):
    levels = ["-ve", "+ve", "a\xa0b", "NA", "'=a"]
    frame = pd.DataFrame({"x": np.arange(10.0) ** 2, "-c": pd.Categorical(levels * 2)})
    write_csv(frame, tmp_path / "t.csv")
    res = PCAmix(frame)
    np.testing.assert_allclose(predict(res, read(tmp_path / "t.csv"), unknown="error"), res.scores)


def test_csv_text():
    frame = pd.DataFrame({"=x": [0.1, None, -2], "c": ['=1+"a"', None, "-1"]}, ["@a", "-", " +b"])
    assert "".join(csv_text([frame[:1], frame[1:]])) == (
        '"","\'=x","c"\n"\'@a",0.1,"\'=1+""a"""\n"-",,\n"\' +b",-2,"-1"\n'
    )


@seeded
@given(st.lists(st.floats(allow_nan=False), min_size=1), st.text("-+=@' a1\",;\\", max_size=6))
def test_what_is_written_is_read_back_exactly(tmp_path_factory, numbers, text):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    frame = pd.DataFrame({"x": numbers, "c": f"{text}z".strip()})
    write_csv(frame, path)
    assert read_table(path).to_dict("list") == frame.to_dict("list")


def test_text_stays_text_in_a_workbook(tmp_path):
    labels = ["=1+1", "http://a.b", "01", "_x0041_", "<r>a</r>", "a & <b>", "a\x01b", " a"]
    save_workbook({"one": pd.DataFrame({"x": range(len(labels))}, labels)}, tmp_path / "b.xlsx")
    assert read_table(tmp_path / "b.xlsx").index.tolist() == [label.strip() for label in labels]
