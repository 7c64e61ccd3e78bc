"""Writing tables and folders."""

import csv

import numpy as np
import openpyxl
import pandas as pd
import pytest

from pcamixdata import InputError, PCAmix, kmeans, write_csv, write_results

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@cmd", "{=A1}", "http://localhost/"]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_csv_reads_back(tmp_path):
    table = pd.DataFrame(
        {"x": [1 / 3, -1e-20], "gap": [-0.5, np.nan], "n": [1, 2], "c": ['a "b",\nc', "é"]},
        ["-5", "B"],
    )
    write_csv([table[:1], table[1:]], tmp_path / "t.csv")
    found = pd.read_csv(tmp_path / "t.csv", index_col=0)
    pd.testing.assert_frame_equal(found, table, rtol=5e-14, atol=0)


def test_text_never_becomes_a_formula(tmp_path, small):
    table = small.set_axis(FORMULAS).rename(columns={"x": "=x"}).replace({"c": {"a": "=a"}})
    write_results(PCAmix(table), tmp_path, workbook=True)
    for file in tmp_path.glob("*.csv"):
        rows = csv.reader(file.read_text().splitlines(), quoting=csv.QUOTE_NONNUMERIC)
        texts = [cell for row in rows for cell in row if isinstance(cell, str)]
        assert not [text for text in texts if text.startswith(tuple("=+-@"))], file.name
    book = openpyxl.load_workbook(tmp_path / "results.xlsx")
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    scores = pd.read_excel(tmp_path / "results.xlsx", "ind_coord", index_col=0, engine="openpyxl")
    pd.testing.assert_frame_equal(scores, PCAmix(table).scores)


def test_a_second_run_keeps_an_edited_file_unless_forced(tmp_path, small):
    res = PCAmix(small, ndim=1)
    write_results(res, tmp_path, clusters=kmeans(res, 2))
    (tmp_path / "clusters.csv").write_text("named by me")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"changed.*'clusters.csv'.*force=True"):
        write_results(res, tmp_path)
    assert contents(tmp_path) == before
    written = write_results(res, tmp_path, force=True)
    assert set(contents(tmp_path)) == {".pcamixdata", *(file.name for file in written)}
    assert "clusters.csv" not in contents(tmp_path)


def test_a_table_too_long_for_a_sheet_is_refused_before_writing(tmp_path, rng):
    with pytest.raises(InputError, match=r"1,048,576 rows.*Use the CSV"):
        write_results(PCAmix(rng.normal(size=(2**20, 1))), tmp_path, workbook=True)
    assert not contents(tmp_path)
