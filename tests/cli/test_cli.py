"""The command, run as users run it."""

import io
from types import SimpleNamespace

import pandas as pd
import pytest

from pcamixdata import MFAmix, PCAmix, PCArot, kmeans, load_model, predict, save_model, supvar
from pcamixdata.cli.main import main


@pytest.fixture
def run(tmp_path, towns, housing, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    housing.to_csv("housing.csv")
    towns.assign(people=range(1, 543)).to_csv("towns.csv")

    def run_it(line, status=0):
        try:
            found = main(line.split())
        except SystemExit as refusal:  # argparse's, which has the status 2
            found = refusal.code - 1
        printed = capsys.readouterr()
        assert found == status, printed.err
        return SimpleNamespace(stdout=printed.out, stderr=printed.err)

    return run_it


def assert_written(file, expected):
    found = pd.read_csv(file, index_col=0)
    pd.testing.assert_frame_equal(found, expected, check_names=False, rtol=1e-9, atol=1e-10)


def test_demo(run, tmp_path, housing):
    done = run("demo")
    for text in ("542", "'density', 'primaryres', 'owners'", "2.5269", "Squared loadings"):
        assert text in done.stdout
    assert not done.stderr
    for name in ("ind.png", "levels.png", "cor.png", "sqload.png", "report.html", "model.json"):
        assert (tmp_path / "pcamixdata-demo" / name).stat().st_size > 500
    res = PCAmix(housing)
    for name, table in {"eig": res.eig, "ind_coord": res.scores, "sqload": res.sqload}.items():
        assert_written(f"pcamixdata-demo/{name}.csv", table)


def test_fit_with_weights_rotation_supplementary_variables_and_clusters(run, towns):
    done = run(
        "fit towns.csv --out a/b --ndim 2 --rotate 3 --drop water,agricul houses --color houses "
        "--supplementary income doctor --weight people --clusters 3 --cluster-ndim 2 --workbook"
    )
    active = towns.drop(columns=["water", "agricul", "houses", "income", "doctor"])
    res = supvar(PCAmix(active, ndim=3, weight_row=range(1, 543)), towns[["income", "doctor"]])
    res = PCArot(res, 3)
    assert_written("a/b/ind_coord.csv", res.scores)
    assert_written("a/b/sqload_sup.csv", res.sqload_sup)
    assert_written("a/b/clusters.csv", kmeans(res, 3, 2).cluster.to_frame())
    assert "2 in 'income'" in done.stdout
    assert "cluster_profile" in pd.read_excel("a/b/results.xlsx", None, engine="openpyxl")


def test_fit_with_groups(run, housing):
    run(
        "fit housing.csv --out out --group a=density,houses --group b=owners,council "
        "--supplementary primaryres"
    )
    groups = {"a": ["density", "houses"], "b": ["owners", "council"]}
    res = MFAmix(housing.drop(columns="primaryres"), groups)
    assert_written("out/groups_RV.csv", res.groups.RV)
    assert_written(
        "out/group_sup.csv", supvar(res, housing[["primaryres"]], ["primaryres"]).group_sup
    )


@pytest.mark.parametrize(
    ("file", "options"),
    [
        ("t.xlsx", "--sheet homes"),
        ("t.parquet", ""),
        ("t.txt", "--sep | --decimal , --encoding cp1252"),
    ],
)
def test_other_formats(run, housing, file, options):
    table = housing.assign(code=[1, 2] * 271).rename_axis("cité").reset_index()
    table.to_excel("t.xlsx", sheet_name="homes", index=False)
    table.to_parquet("t.parquet")
    table.to_csv("t.txt", sep="|", decimal=",", encoding="cp1252", index=False)
    run(f"fit {file} --out out --label cité --categorical code {options}")
    assert_written(
        "out/ind_coord.csv", PCAmix(table.set_index("cité").astype({"code": str})).scores
    )


def test_a_streamed_fit_writes_the_same_scores(run, housing):
    run("fit housing.csv --out out --chunksize 100")
    assert_written("out/ind_coord.csv", PCAmix(housing).scores)
    pd.testing.assert_frame_equal(load_model("out/model.json").eig, PCAmix(housing).eig)


@pytest.mark.filterwarnings("default::pcamixdata.UnknownLevelWarning")
def test_predict_reads_columns_as_the_model_knows_them(run, small):
    table = small.assign(c=["01", "1", "01", "2", "1", "2"])
    res = PCAmix(table)
    save_model(res, "model.json")
    table.set_axis(list("ABCDEF")).iloc[:, ::-1].assign(unused="1,234").to_csv("new.csv")
    expected = predict(res, table).set_axis(list("ABCDEF"))
    assert_written(io.StringIO(run("predict model.json new.csv").stdout), expected)
    run("predict model.json new.csv --out scores.csv --chunksize 2")
    assert_written("scores.csv", expected)
    table.assign(c="new").to_csv("new.csv", index=False)
    warning = run("predict model.json new.csv").stderr
    assert warning.startswith("pcamixdata: warning: The fit never saw")
    assert warning.count("\n") == 1
    assert "--unknown ignore" in run("predict model.json new.csv --unknown error", 1).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fit nothing.csv --out out", "nothing.csv"),
        ("fit housing.csv", "--out"),
        ("fit housing.csv --out out --ndim none", "whole number"),
        ("fit housing.csv --out out --drop town", "no column 'town'"),
        ("fit housing.csv --out out --color town", "no variable 'town'"),
        ("fit housing.csv --out out --rotate 9", "Lower --rotate"),
        ("fit housing.csv --out out --group a=density", "in no group"),
        ("fit housing.csv --out out --chunksize 9 --clusters 2", "Leave out --chunksize"),
        ("fit housing.csv --out housing.csv", "it is a file"),
        ("fit eig.csv --out .", "would overwrite the input"),
        ("fit eig.csv --out out --no-label", "Pass it to --label or --drop"),
        ("fit housing.csv --out .", "did not write: 'eig.csv', 'model.json'. Move"),
        ("predict model.json housing.csv --out eig.csv", "overwrite with --force."),
        ("predict housing.csv housing.csv", "model"),
        ("predict model.json housing.csv --out housing.csv", "would overwrite the input"),
        ("predict model.json housing.csv --out model.json", "would overwrite the input"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(run, tmp_path, housing, line, message):
    housing.rename_axis("town").to_csv("eig.csv")
    save_model(PCAmix(housing), "model.json")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    (said,) = run(line, 1).stderr.splitlines()
    assert said.startswith("pcamixdata: error: ")
    assert message in said
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_predict_replaces_only_its_own_scores(run, tmp_path, housing):
    save_model(PCAmix(housing), "model.json")
    line, scores = "predict model.json housing.csv --out scores.csv", tmp_path / "scores.csv"
    run(line)
    run(line)
    written = scores.read_text()
    pd.read_csv(scores).assign(remark="seen").to_csv(scores, index=False)
    assert "--force" in run(line, 1).stderr
    assert "seen" in scores.read_text()
    run(f"{line} --force")
    assert scores.read_text() == written


def test_a_tilde_is_the_home_folder(run, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run("fit ~/housing.csv --out=~/out --ndim 1")
    run("predict ~/out/model.json ~/housing.csv --out=~/scores.csv")
    assert (tmp_path / "scores.csv").exists()
    assert not (tmp_path / "~").exists()
