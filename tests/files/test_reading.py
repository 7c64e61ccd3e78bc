"""Files as users save them give the clean file's table, or an error that names the cause."""

import csv
import io
import sys
import tracemalloc
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from strategies import seeded

from pcamixdata import InputError, MissingExtraError, PCAmix, predict
from pcamixdata.files.datasets import gironde_path
from pcamixdata.files.readers import delimited
from pcamixdata.files.reading import read_chunks, read_table

CLEAN = "town,x,y,c\nBègles,1.5,2,None\nNA,1234.25,,b\nLa Teste,-3,4,\nL'Isle,0.5,1,b\n"
LABELS = ["Bègles", "NA", "La Teste", "L'Isle"]
VALUES = {"x": [1.5, 1234.25, -3, 0.5], "y": [2, None, 4, 1], "c": ["None", "b", None, "b"]}
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
R_ROWS = '"Bègles",1.5,2,"None"\n"NA",1234.25,NA,"b"\n"La Teste",-3,4,NA\n"L\'Isle",0.5,1,"b"\n'
# Past the rows that the reader plans from.
LONG = "x,c,y\n" + "".join(f"{row}.5,{'ab'[row % 2]},{row}\n" for row in range(1200))


def values(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "d/m/yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.merge_range("B1:D1", "Towns of Gironde")
                for at, row in enumerate(rows):
                    sheet.write_row(at + 2, 1, row)
        return tmp_path / "book.xlsx"

    return workbook


def read_both_ways(path, rows=3, **options):
    whole = read_table(path, **options)
    chunks = list(read_chunks(path, rows, **options))
    assert max(map(len, chunks)) <= rows
    assert all(chunk.dtypes.equals(whole.dtypes) and chunk.attrs == whole.attrs for chunk in chunks)
    assert_frame_equal(pd.concat(chunks), whole, check_exact=True)
    return whole


SAVED_FORMS = {
    "clean": CLEAN,
    "write.csv": '"","x","y","c"\n' + R_ROWS,
    "write.csv2": ('"","x","y","c"\n' + R_ROWS).replace(",", ";").replace(".", ","),
    "write.table": ('"x","y","c"\n' + R_ROWS).replace(",", " "),
    "write.table with tabs": CLEAN.removeprefix("town,").replace(",", "\t"),
    "write.table with commas": ('"x","y","c"\n' + R_ROWS).replace(",", " ").replace(".", ","),
    "French Excel": FRENCH.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "BOM": ('"","x","y","c"\n' + R_ROWS).encode("utf-8-sig"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "bars": CLEAN.replace(",", "|"),
    "no last line end": CLEAN.strip(),
    "title": "Towns\n\n" + CLEAN,
    "title with commas": "Towns, Gironde, 2009\n" + CLEAN,
    "French title": "Villes, 2009;;;\n;;;\n" + FRENCH,
    "separator hint": "sep=;\n" + FRENCH,
    "group names": ",Sizes,,Kinds\n" + CLEAN,
    "empty rows": "\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "offset": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "rows end in a separator": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "spaces": CLEAN.replace(",", " , ").replace("\n", " \n "),
    "spaces before quotes": ('"","x","y","c"\n' + R_ROWS).replace(",", ", "),
    "footnote": CLEAN + "\nSource: INSEE\n* provisional,,,\n",
    "thousands": CLEAN.replace("1234.25", '"1,234.25"'),
    "French thousands": FRENCH.replace("1234", "1\u202f234").replace("-", "\u2212"),
    "Spanish thousands": FRENCH.replace("1234", "1.234"),
}


def cut_into_small_blocks(patch):
    patch.setattr(delimited, "BLOCK_SIZE", 1)
    patch.setattr(delimited, "BLOCK_LINES", 0)


@pytest.mark.parametrize("as_if_long", [False, True])
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_table(write, monkeypatch, form, as_if_long):
    if as_if_long:
        cut_into_small_blocks(monkeypatch)
    table = read_both_ways(write(SAVED_FORMS[form]))
    assert (table.index.tolist(), values(table)) == (LABELS, VALUES)


@pytest.mark.parametrize("theme", ["employment", "housing", "environment"])
def test_bundled_tables_are_read_as_r_has_them(gironde, theme):
    table = read_both_ways(gironde_path(theme), 200)
    assert (table.index.tolist(), values(table)) == (
        gironde[theme].index.tolist(),
        values(gironde[theme]),
    )


def test_says_how_it_read(write):
    path = write(("Villes\n\n" + FRENCH + ";;;\nSource : INSEE\n").encode("cp1252"))
    assert read_table(path).attrs["read"] == {
        "format": "text",
        "encoding": "windows-1252",
        "assumed encoding": "windows-1252, which gives 'Bègles'",
        "separator": "semicolon",
        "decimal mark": "comma",
        "lines above the names": "2",
        "empty rows skipped": "1",
        "lines skipped as notes": "9",
        "labels": "column 'town'",
    }


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\n1,5\n2\n", {}, {"x": [1.5, 2]}),
        ("home town\nLa Teste\nLe Porge\n", {}, {"home town": ["La Teste", "Le Porge"]}),
        ("x,y\n1.234,1\n2.345,2\n", {}, {"x": [1.234, 2.345], "y": [1, 2]}),
        ("x;y\n1.234;1\n5;2\n", {"decimal": ","}, {"x": [1234, 5], "y": [1, 2]}),
        ("x;y\n1.234;1\n5;2\n", {"decimal": "."}, {"x": [1.234, 5], "y": [1, 2]}),
        ("x;y\n1,234;0,5\n", {}, {"x": [1.234], "y": [0.5]}),
        ("x;y\n1 234;1\n", {}, {"x": [1234], "y": [1]}),
        ("x, cm;y, kg\n1,5;2,5\n3,5;4\n", {}, {"x, cm": [1.5, 3.5], "y, kg": [2.5, 4]}),
        (
            "n\tc\tm\nRoe, B\ta;b\tDoe, A\nRoe, B\tc\tPoe, E\n",
            {},
            {"n": ["Roe, B"] * 2, "c": ["a;b", "c"], "m": ["Doe, A", "Poe, E"]},
        ),
        ("x:y\n1:2\n", {"sep": ":"}, {"x": [1], "y": [2]}),
        ("x,c\n1,Ж\n".encode("cp1251"), {"encoding": "cp1251"}, {"x": [1], "c": ["Ж"]}),
        ("x,zip\n1,01000\n2,33000\n", {}, {"x": [1, 2], "zip": ["01000", "33000"]}),
        ("x,c\n1,1\n2,NA\n", {"categorical": "c"}, {"x": [1, 2], "c": ["1", None]}),
        ("x,c\n1,a\xa0b\n2, a b \n", {}, {"x": [1, 2], "c": ["a\xa0b", "a b"]}),
        ("x,c\n1, a\n2,  a \n", {}, {"x": [1, 2], "c": [" a", " a"]}),
        ('x,y,c\n1,2,"a\nb"\n', {}, {"x": [1], "y": [2], "c": ["a\nb"]}),
        ("x,y\n1,2\nNA,NA\n", {}, {"x": [1, None], "y": [2, None]}),
        ("c,x\na b c d,\na b c d,1\n", {}, {"c": ["a b c d"] * 2, "x": [None, 1]}),
        ("c,x\nTotal,1\nTotal,2\n", {}, {"c": ["Total"] * 2, "x": [1, 2]}),
        ("n,2019,2020\na,1,2\n", {}, {"2019": [1], "2020": [2]}),
        ("n,1,2\na,3,4\n", {"label": "n"}, {"1": [3], "2": [4]}),
        ("x,y,y\n1,2,3\n", {"drop": ["y"]}, {"x": [1]}),
        ("x,y, x\n1,2,3\n", {}, {"x": [1], "y": [2], "x.1": [3]}),
        ("x,,z\n1,2,3\n", {}, {"x": [1], "V2": [2], "z": [3]}),
        ("5.1,3.5,a\n4.9,3,a\n", {}, {"V1": [5.1, 4.9], "V2": [3.5, 3], "V3": ["a", "a"]}),
        ("a,u\na,v\nb,u\n", {}, {"V1": ["a", "a", "b"], "V2": ["u", "v", "u"]}),
        ("Title\nc,d\na,b\na,e\n", {}, {"c": ["a", "a"], "d": ["b", "e"]}),
    ],
)
def test_cells(write, text, options, expected):
    assert values(read_both_ways(write(text), **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "labels", "columns"),
    [
        ("n,x\na,1\nb,2\n", {}, ["a", "b"], ["x"]),
        ("n,x,y\na,1,2\nSaint Pierre de Mons,,\n", {}, ["a", "Saint Pierre de Mons"], ["x", "y"]),
        ("n,x\n01,1\n02,2\n", {}, ["01", "02"], ["x"]),
        (",x\n7,1\n9,2\n", {}, ["7", "9"], ["x"]),
        ('"x"\n"a" 1\n"b" 2\n', {}, ["a", "b"], ["x"]),
        ("x,n\n1,7\n2,9\n", {"label": "n"}, ["7", "9"], ["x"]),
        (",x\n7,1\n9,2\n", {"label": False}, [1, 2], ["x"]),
        ("n,x\na,1\nb,2\n", {"label": False}, [1, 2], ["n", "x"]),
        ("n,x\na,1\nb,2\n", {"categorical": ["n"]}, [1, 2], ["n", "x"]),
        ("n,x\na,1\nb,2\n", {"drop": ["n"]}, [1, 2], ["x"]),
        ("n,x\na,1\na,2\n", {}, [1, 2], ["n", "x"]),
        ("n,x\n1,1\n?,2\n3,3\n4,4\n", {}, [1, 2, 3, 4], ["n", "x"]),
    ],
)
def test_labels(write, text, options, labels, columns):
    table = read_both_ways(write(text), **options)
    assert (table.index.tolist(), table.columns.tolist()) == (labels, columns)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "no table here"),
        ("x,y\n", {}, "no table here"),
        (b"\x1f\x8b\x08\x00\x00", {}, "Name its encoding"),
        ("x;y\n1.234;1\n5;2\n", {}, "'x' holds '1.234'.*decimal="),
        ('x,y\n"1,234",1\n5,2\n', {}, "'x' holds '1,234'.*decimal="),
        ("x,y,z\n1,2,3\n4,5\n6,7,8\n", {}, "Line 3 .* 3 columns: it has 2"),
        ("x,y\n1,2\n3,4,5\n6,7\n", {}, "Line 3 .* 2 columns: it has 3"),
        ("x,y\n1.5,2,3\n2.5,5,6\n", {}, "Line 2 .* 2 columns: it has 3"),
        ('x,c\n1,"a\n2,b\n3,"c\n', {}, "Line 2 opens a quote"),
        (CLEAN, {"numeric": ["c"]}, "'c' must be numeric, but holds 'None'"),
        (CLEAN, {"numeric": ["z"], "drop": ["w"]}, "no column 'z', 'w'.* 'town', 'x', 'y', 'c'"),
        (CLEAN, {"label": "c", "drop": ["c"]}, "'c' two roles"),
        (CLEAN, {"sheet": "one"}, "Only a workbook"),
        (CLEAN, {"sep": ";;"}, "separator must be one character"),
        (CLEAN, {"decimal": ";"}, "decimal must be one of"),
        (CLEAN, {"encoding": "ascii"}, "as ascii.*encoding="),
        (CLEAN, {"encoding": "klingon"}, "unknown encoding"),
        (LONG + "1,a\n", {}, "Line 1202 .* it has 2"),
        (LONG + "1,a,2,3\n", {}, "Line 1202 .* it has 4"),
        (LONG + '1,"a,2\n3,"b,4\n', {}, "Line 1202 opens a quote"),
        (LONG + '1,"a,2\n3,"b,4\n', {"drop": ["c"]}, "Line 1202 opens a quote"),
        (LONG + '1,",2\n3,",4\n', {}, "Line 1202 opens a quote"),
        (LONG + "1,a,many\n", {"numeric": ["y"]}, "'y' must be numeric, but holds 'many'"),
        (LONG + "1,a,#DIV/0!\n", {}, "'y' must be numeric, but holds '#DIV/0!'"),
        (LONG + '1,a,"2', {}, "Line 1202 opens a quote"),
        (CLEAN, {"header": -1}, "header must be a whole number"),
        (CLEAN, {"header": 5}, "no table here"),
        ("<html><table><tr><td>1</td></tr></table></html>", {}, "Save it as CSV"),
    ],
    ids=lambda value: str(value)[-20:],
)
@pytest.mark.parametrize("read", [read_table, lambda path, **more: read_chunks(path, 400, **more)])
def test_refusals(write, read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(write(text), **options)


def test_files_that_cannot_be_opened(write, tmp_path):
    for path, message in [
        (tmp_path / "absent.csv", "No such file"),
        (tmp_path, "is a folder"),
        (write(b"PK\x03\x04 cut short", "damaged.xlsx"), "as a workbook"),
        (write(CLEAN, "text.csv.gz"), "Get it again"),
        (write(CLEAN, "text.rds"), "as R"),
        (write(CLEAN, "text.sav"), "as SPSS"),
        (write(CLEAN, "text.parquet"), "as Parquet"),
        (write(b"x,c\n" + b"1,abcdefgh\n" * 100_000 + b"2,\xe9\n"), "as utf-8.*encoding="),
    ]:
        with pytest.raises(InputError, match=message):
            read_table(path)


@pytest.mark.parametrize(
    ("ending", "last", "count"),
    [
        ("", [1199.5, "b", 1199], 1200),
        (",,\n,,\nNote: the end,,\n", [1199.5, "b", 1199], 1200),
        (", ,\n", [1199.5, "b", 1199], 1200),
        ("1,NA,NA\n", [1, None, None], 1201),
        ('1," c,d",\n', [1, "c,d", None], 1201),
        ('"1,234.5",a,1\n', [1234.5, "a", 1], 1201),
        ("1,a,3 or +\n", [1, "a", "3 or +"], 1201),
        ("0.00000000000000001234,a,1\n", [1.234e-17, "a", 1], 1201),
    ],
)
def test_the_end_of_a_long_file(write, ending, last, count):
    table = read_both_ways(write(LONG + ending), 500, categorical=["c"])
    assert [column[-1] for column in values(table).values()] == last
    assert table.index.tolist() == list(range(1, count + 1))


def test_flags_that_start_late_are_not_numbers(write):
    table = read_both_ways(write("x,y,flag\n" + "1,2,\n" * 1200 + "3,4,TRUE\n"), 500)
    assert table["flag"].dropna().tolist() == ["TRUE"]


def test_a_long_clean_file_is_exact(tmp_path, rng):
    frame = pd.DataFrame({"x": rng.lognormal(0, 9, 1500), "c": rng.choice(["0", "1", "2+"], 1500)})
    frame["gappy, quoted"] = rng.choice(["a, b", None], 1500)
    frame.to_csv(tmp_path / "long.csv")
    assert values(read_both_ways(tmp_path / "long.csv", 700)) == values(frame)


@pytest.mark.parametrize("ending", ["", "Note: the end\n"])
def test_chunks_take_constant_memory(write, monkeypatch, ending):
    monkeypatch.setattr(delimited, "BLOCK_SIZE", 1 << 16)

    def peak(rows):
        path = write("x,y,z\n" + f"1.5,2.5,3.{'0' * 200}\n" * rows + ending)
        tracemalloc.start()
        count = sum(map(len, read_chunks(path, 1000)))
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert count == rows
        return size

    assert peak(24_000) < 1.3 * peak(6_000)


def test_strays_and_dates_do_not_become_levels_unnoticed(write):
    with pytest.raises(InputError, match=r"'y' holds numbers, but also 'many'"):
        PCAmix(read_table(write(LONG + "1,a,many\n")))
    with pytest.raises(InputError, match="'day' holds Timestamp"):
        PCAmix(read_both_ways(write("x,day\n1,2020-01-31\n2,2020-02-01T10:00Z\n")))
    for cell in ["3{}/01/2020", "1{} %", "${}.50"]:
        with pytest.raises(InputError, match="'y' holds dates or amounts as text"):
            PCAmix(read_table(write(f"x,y\n1,{cell.format(0)}\n2,{cell.format(1)}\n")))
    doses = read_table(write("x,dose\n1,5%\n2,10%\n4,5%\n3,10%\n"))
    assert PCAmix(doses).levels.coord.index.tolist() == ["10%", "5%"]


@pytest.mark.parametrize("name", ["id", "ID", "PassengerId", "row_id", "rownames", "paid", "age"])
def test_a_first_column_of_numbers_is_labels_only_if_its_name_says_so(write, name):
    table = read_table(write(f"{name},x\n7,1\n8,3\n9,2\n"))
    assert (name in table) == (name in ("paid", "age"))


def test_one_row_is_read_as_a_model_knows_it(write):
    res = PCAmix(pd.DataFrame({"x": [1.0, 2, 4]}), pd.DataFrame({"c": ["01", "1", "1"]}))
    path = write("c,day,price,x\n01,2020-02-30,$5,1\n")
    row = read_both_ways(path, categorical=["c"], numeric=["x"])
    assert row["c"].dtype == "category"
    np.testing.assert_allclose(predict(res, row), res.scores[:1])


def test_workbook(workbook):
    rows = [["town", *VALUES], *zip(LABELS, *VALUES.values(), strict=True)]
    table = read_both_ways(workbook(cover=[["Made in 2009"]], towns=rows))
    assert (table.index.tolist(), values(table)) == (LABELS, VALUES)
    assert table.attrs["read"]["sheet"] == "towns"


def test_workbook_cell_types(workbook):
    path = workbook(
        one=[["x", "code", "flag", "day"], [1.234, 7, True, date(2020, 1, 31)], ["2,5"]]
    )
    assert values(read_both_ways(path, decimal=",", categorical=["code"])) == {
        "x": [1.234, 2.5],
        "code": ["7", None],
        "flag": ["TRUE", None],
        "day": [pd.Timestamp("2020-01-31"), None],
    }


def test_a_merged_cell_counts_on_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["x", 1, 2, 3])
        sheet.write_column("B1", ["c", "b"])
        sheet.merge_range("B3:B4", "a")
    assert values(read_table(tmp_path / "book.xlsx")) == {"x": [1, 2, 3], "c": ["b", "a", "a"]}


def test_several_sheets_need_a_choice(workbook):
    path = workbook(one=[["x", "y"], [1, 2]], two=[["x", "y"], [3, 4]])
    assert values(read_table(path, sheet="two")) == {"x": [3], "y": [4]}
    for sheet, message in [(None, "'one', 'two'.*sheet="), ("3", "no sheet '3'.*'one'")]:
        with pytest.raises(InputError, match=message):
            read_table(path, sheet=sheet)


@pytest.mark.parametrize(
    "store", [lambda t: t, lambda t: t.rename_axis(None), lambda t: t.reset_index()]
)
def test_parquet_labels(tmp_path, store):
    store(pd.DataFrame(VALUES, pd.Index(LABELS, name="town"))).to_parquet(tmp_path / "t.parquet")
    table = read_both_ways(tmp_path / "t.parquet")
    assert (table.index.tolist(), values(table)) == (LABELS, VALUES)


def test_parquet_types(tmp_path):
    columns = {
        "Sepal.Length": [1, 2, None],
        "price": [Decimal("0.5"), None, Decimal(2)],
        "flag": [True, False, None],
        "code": [1, 10, None],
        "text": ["1.5", None, "2"],
        "kind": pa.array(["NA", "b", "c"]).dictionary_encode(),
        "lists": [[1], [], [2]],
    }
    pq.write_table(pa.table(columns), path := tmp_path / "t.parquet", row_group_size=2)
    assert values(
        read_both_ways(path, 2, categorical=["code"], numeric=["text"], drop=["lists"])
    ) == {
        "Sepal.Length": [1, 2, None],
        "price": [0.5, None, 2],
        "flag": ["True", "False", None],
        "code": ["1", "10", None],
        "text": [1.5, None, 2],
        "kind": ["NA", "b", "c"],
    }
    with pytest.raises(InputError, match="'kind' must be numeric, but holds 'b'"):
        read_table(path, numeric=["kind"])


@pytest.mark.parametrize("options", [{"drop": ["y", "c"]}, {"drop": True, "numeric": "x"}])
def test_dropped_parquet_columns_are_not_read(tmp_path, options):
    pd.DataFrame(VALUES, LABELS).to_parquet(path := tmp_path / "t.parquet", use_dictionary=False)
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(0).column(1).data_page_offset)
        file.write(b"\xff" * 16)
    table = read_both_ways(path, **options)
    assert (table.index.tolist(), values(table)) == (LABELS, {"x": VALUES["x"]})
    with pytest.raises(InputError, match="as Parquet"):
        read_table(path)


@pytest.mark.parametrize(
    ("name", "module", "extra"),
    [
        ("t.xlsx", "python_calamine", "excel"),
        ("t.rds", "rdata", "r"),
        ("t.sav", "pyreadstat", "spss"),
    ],
)
def test_a_missing_extra_is_named(write, monkeypatch, name, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(MissingExtraError, match=f"'{extra}'"):
        read_table(write(b"PK\x03\x04", name))


fuzzing = settings(seeded, max_examples=150)
PIECES = [*',,;;\t "\n\n\r1105.-aé\0', "NA", "Total", "2020-01-01", "1,234", "1.5", "# ", "TRUE"]


@fuzzing
@pytest.mark.filterwarnings("ignore:Column .* is read as levels")
@given(
    start=st.sampled_from(["", "x,c\n1,a\n2,a\n", "n;x;y\na;1,5;2\nb;3;4\n", "x\n1\n2\n"]),
    rest=st.lists(st.sampled_from(PIECES), max_size=25).map("".join).map(str.encode) | st.binary(),
)
def test_any_file_gives_one_table_or_our_error(tmp_path_factory, start, rest):
    """It is the same whole and in chunks, wherever the parser's blocks end."""
    path = tmp_path_factory.getbasetemp() / "fuzz.csv"
    path.write_bytes(start.encode() + rest)

    def outcome():
        try:
            table = read_both_ways(path, 2)
        except InputError:
            return None
        return table.index.tolist(), values(table)

    whole = outcome()
    with pytest.MonkeyPatch.context() as patch:
        cut_into_small_blocks(patch)
        assert outcome() == whole


@fuzzing
@given(
    rows=st.lists(
        st.tuples(
            st.floats(allow_nan=False),
            st.sampled_from(["a, b", "c;d", 'say "e"', "None", "l'été", "f g"]),
            st.integers(-9999, 9999) | st.none(),
        ),
        max_size=8,
    ),
    marks=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", ",,", "|."]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from([[], [["Survey, 2009"], []]]),
)
def test_any_dialect_is_read_back(tmp_path_factory, rows, marks, quoting, encoding, title):
    rows, (sep, decimal), text = [(0.5, "a", 1), *rows], marks, io.StringIO()
    written = [(repr(x).replace(".", decimal), *rest) for x, *rest in rows]
    csv.writer(text, delimiter=sep, quoting=quoting).writerows([*title, "xcn", *written])
    path = tmp_path_factory.getbasetemp() / "dialect.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    assert list(zip(*values(read_table(path)).values(), strict=True)) == rows


def test_a_short_row_is_found_among_quoted_separators(write):
    rows = [f'{row},"a,{"b" * (row % 70)}",NA\n' for row in range(9000)]
    assert read_table(write("x,c,y\n" + "".join(rows))).shape == (9000, 3)
    rows[8000] = '1,"a,b"\n'
    with pytest.raises(InputError, match="Line 8002"):
        read_table(write("x,c,y\n" + "".join(rows)))


def test_the_order_of_rows_never_decides_a_type(write):
    table = read_both_ways(write("x,code\n" + "1,13\n" * 1500 + "2,01\n3,06\n"), 500)
    assert sorted(set(table["code"])) == ["01", "06", "13"]
    table = read_both_ways(write("x;y\n" + "1;13\n" * 1500 + "2;0,5\n"), 500)
    assert table["y"].iloc[-1] == 0.5
    panel = "town,x\n" + "".join(f"t{row % 1100},{row}\n" for row in range(2200))
    assert "town" in read_both_ways(write(panel), 500)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x,c\n1,?\n?,-\n..,a\n:,a\n", {}, {"x": [1, None, None, None], "c": ["?", "-", "a", "a"]}),
        (
            "x,c\n1,?\n-99.0,a\n2,a\n",
            {"na": [-99, "?"]},
            {"x": [1, None, 2], "c": [None, "a", "a"]},
        ),
        ("x,c\n1,NA\nNA,a\n", {"na": ""}, {"x": [1, None], "c": ["NA", "a"]}),
        ('"x","c"\n1,"NA"\n2,NA\n3,"a"\n', {}, {"x": [1, 2, 3], "c": ["NA", None, "a"]}),
        ('"x","c"\n1,"NA"\n2,NA\n', {"na": "NA"}, {"x": [1, 2], "c": [None, None]}),
        (
            '"x","y","c"\n"1","NA","NA"\n"2","3","a"\n',
            {},
            {"x": [1, 2], "y": [None, 3], "c": [None, "a"]},
        ),
        ("x,c\n1,NA\n2,N/A\n", {"categorical": {"c": ["NA"]}}, {"x": [1, 2], "c": ["NA", None]}),
        ('"x","c"\n1,NA\n', {"categorical": {"c": ["NA"]}}, {"x": [1], "c": [None]}),
        ("x,c\n1,a\n", {"categorical": {"c": [" a"]}}, {"x": [1], "c": [" a"]}),
    ],
)
def test_missing_values(write, text, options, expected):
    assert values(read_both_ways(write(text), **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "names", "rows"),
    [
        ("n,x,y\n,kg,cm\na,1,2\nb,3,4\n", {}, ["x", "y"], 2),
        ("n,x,y\n,-,-\na,1,2\nb,3,4\n", {}, ["x", "y"], 2),
        ("n,x,y\na,unsure,\nb,1,2\nc,3,4\n", {}, ["x", "y"], 3),
        ("n,x,y\na,unsure,later\nb,1,2\nc,3,4\n", {"header": 1}, ["x", "y"], 3),
        ("x,y\n1,2\n3,4\n5,6\n", {"header": 2}, ["x", "y"], 2),
        (",Sizes,\nn,x,y\na,1,2\nb,3,4\n", {"header": 1}, ["x", "y"], 2),
        (",Sizes,\nn,x,y\na,1,2\nb,3,4\n", {"header": 2}, ["x", "y"], 2),
        ("a,b\nc,b\nc,d\n", {"header": 0}, ["V1", "V2"], 3),
        ("1,,,\n2,,,\n3,9,1,7\n4,8,2,6\n", {}, ["V1", "V2", "V3", "V4"], 4),
        ("0,1,2\n5.1,3.5,1\n4.9,3,2\n", {}, ["0", "1", "2"], 2),
        ("1.5  2\t7\n 3.5   1 2\n", {"sep": "space"}, ["V1", "V2", "V3"], 2),
        ("Rows,2,\nBy,me,\n\nn,x,y\na,1,2\nb,3,4\n", {}, ["x", "y"], 2),
    ],
)
def test_header(write, text, options, names, rows):
    table = read_both_ways(write(text), **options)
    assert (table.columns.tolist(), len(table)) == (names, rows)


EXPORT = "rent;c;town\nEuro;Kind;Name\n1.200;a;Ash\n950,5;b;Elm\n80;a;Fir\n70;b;Oak\n"


@pytest.mark.parametrize(
    ("text", "label", "rent"),
    [
        ("rent;c;town\nEuro;Kind;Name\n1.200;a;Yew\n", "Yew", 1200),
        ("rent;c;town\n1.200;a;Yew\n", "Yew", 1200),
        ("c;rent\na;1.200\n", 1, 1200),
        ("rent;c;town\n1.25;a;Yew\n", "Yew", 1.25),
        ("rent,c,town\n1.200,a,Yew\n", "Yew", 1.2),
    ],
)
def test_a_new_file_is_read_like_the_first_unless_it_plainly_differs(write, text, label, rent):
    like = read_table(write(EXPORT), label="town", header=2).attrs["reading"]
    assert values(new := read_both_ways(write(text), like=like)) == {"rent": [rent], "c": ["a"]}
    assert new.index.tolist() == [label]


def test_new_rows_with_no_header(write):
    like = read_table(write("34,clerk\n51,nurse\n27,clerk\n")).attrs["reading"]
    for text in ("40,nurse\n", "V1,V2\n40,nurse\n"):
        new = read_table(write(text), like=like, numeric="V1")
        assert values(new) == {"V1": [40], "V2": ["nurse"]}


def test_chunks_can_be_gone_through_again(write):
    chunks = read_chunks(write(LONG), 500)
    assert [len(chunk) for _ in range(2) for chunk in chunks] == [500, 500, 200] * 2
    assert chunks.attrs == next(iter(chunks)).attrs


def test_the_table_can_be_edited(write):
    table = read_table(write("x,day\n1.5,2020-01-31\n2,2020-02-01\n"))
    table.loc[1] = [7, pd.Timestamp("2021-01-01")]
    assert table["x"].tolist() == [7, 2]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("café", "Größe", "Åby", "ação", "€", "°C", "à")),
        *((name, "cp1251") for name in ("город", "да или нет")),
        *((name, "gb18030") for name in ("城市", "性别Q1 年龄")),
    ],
)
def test_one_name_tells_the_encoding(write, name, encoding):
    assert name in read_table(write(f"{name},y\n1,2\n3,4\n".encode(encoding)))
