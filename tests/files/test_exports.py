"""Small invented files in the layouts of survey tools, statistics offices, R and Excel."""

import json
from pathlib import Path

import pytest

from pcamixdata import PCAmix, prepare, read_table

FOLDER = Path(__file__).parent / "exports"
EXPECTED = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_each_file_gives_the_right_analysis_with_no_options(name):
    right = EXPECTED[name]
    res = PCAmix(prepare(read_table(FOLDER / name)), rename_level=True)
    assert len(res.scores) == right["rows"]
    assert res.eig.iloc[0, 0] == pytest.approx(right["eigenvalue"], abs=1e-4)
    assert "label" not in right or right["label"] in res.scores.index
    assert "level" not in right or right["level"] in res.levels.coord.index


# The number of rows, the second row's label, and some of its cells.
SECOND_ROWS = {
    "census.csv": (4, "0500000US01003", {"B01_001M": 120, "B19_001E": 71039}),
    "eurostat.tsv": (4, "A,PC,BB", {"2020": None, "2021": 5.3, "2022": 4.3}),
    "genesis.csv": (5, "01002", {"V2": "Bdorf", "Einwohner: 2022": None, "Fläche: 2021": 118.6}),
    "google_forms.csv": (4, 2, {"Why?": 'It is near,\nand "green"', "Why?.1": None}),
    "ons.xlsx": (4, "E02", {"Mean rent\n(£) [note 1]": None, "Count": 80}),
    "pxweb.csv": (4, 2, {"region": "0114 Åby", "2021": 2380, "2022": None}),
    "statcan.csv": (4, "Borovia 3", {"Households": 88100, "Mean size": None}),
    "typeform.csv": (4, "p0q8z7b2", {"Apples": None, "How likely are you to return?": 10}),
    "world_bank.csv": (4, "Borovia, Rep.", {"1960": None, "2020": 2.25, "2021": None}),
    "question_over_options.csv": (6, "12", {"Which fruit do you buy? Tick all.: Pears": "Pears"}),
    "write_table_quotes.txt": (6, "2", {"part": "bolt", "price": 0.3}),
    "total_beside_an_id.csv": (6, "2", {"a": 2}),
}


@pytest.mark.parametrize("name", SECOND_ROWS)
def test_exports_of_survey_tools_and_offices(name):
    count, label, cells = SECOND_ROWS[name]
    table = read_table(FOLDER / name)
    row = table.astype(object).where(table.notna(), None).iloc[1]
    assert (len(table), row.name, row[list(cells)].to_dict()) == (count, label, cells)


@pytest.mark.parametrize("name", sorted({*EXPECTED, *SECOND_ROWS}))
def test_the_reading_is_plain_options_that_give_the_table_again(name):
    table = read_table(FOLDER / name)
    reading = json.loads(json.dumps(table.attrs["reading"]))
    assert read_table(FOLDER / name, **reading).equals(table)
    assert read_table(FOLDER / name, like=reading).equals(table)


def test_a_latin_code_page_is_said_to_be_assumed():
    assumed = read_table(FOLDER / "polish_excel.csv")
    assert assumed.attrs["read"]["assumed encoding"] == "windows-1252, which gives 'miejscowoœæ'"
    named = read_table(FOLDER / "polish_excel.csv", encoding="cp1250")
    assert "assumed encoding" not in named.attrs["read"]
    assert read_table(FOLDER / "polish_excel.csv", like=named.attrs["reading"]).index[0] == "Łódź"
