"""The command, run as users run it."""

import io
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pcamixdata import (
    HCPC,
    MFAmix,
    PCAmix,
    PCArot,
    kmeans,
    load_model,
    load_vnf,
    predict,
    prepare,
    save_model,
    supvar,
)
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
        ("fit nothing.csv --out out --chunksize 9 --yeojohnson", "Leave out --chunksize"),
        ("fit nothing.csv --out out --chunksize 9 --missing impute", "Leave out --chunksize"),
        ("fit housing.csv --out out --weight-type counts", "Name it with --weight"),
        ("fit housing.csv --out out --ordinal", "declares no ordered category"),
        ("fit housing.csv --out out --ncp 3", "Add --missing impute"),
        ("fit housing.csv --out out --pool 5", "such as 0.05"),
        ("fit housing.csv --out out --ordinal houses", "with --ordinal."),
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


@pytest.fixture
def survey(rng):
    """An export with an identifier, dates, amounts, a scale, stray spellings and weights."""
    wealth = rng.normal(size=60)
    table = pd.DataFrame(
        {
            "id": [f"R{row}" for row in range(60)],
            "day": pd.date_range("2020-01-01", periods=60).strftime("%Y-%m-%d"),
            "rent": [f"${amount:,.0f}" for amount in 1000 * np.exp(wealth / 2)],
            "mood": np.array(["bad", "fair", "good"])[np.digitize(wealth, [-0.5, 0.5])],
            "sex": ["Male", "Female", "Female"] * 19 + ["female", "Male", None],
            "age": rng.integers(20, 70, 60) + 0.5,
            "job": ["clerk", "nurse"] * 29 + ["pilot", "poet"],
            "w": rng.integers(1, 4, 60),
        }
    )
    table.loc[3, "age"] = -99
    return table


@pytest.mark.parametrize("missing", ["keep", "level", "impute"])
def test_fit_prepares_the_table_and_predict_does_the_same(run, survey, missing):
    survey.to_csv("survey.csv", sep=";", decimal=",", index=False)
    said = run(
        "fit survey.csv --out out --ndim 2 --na -99 --ordinal mood=bad,fair,good --pool 0.1 "
        f"--yeojohnson --missing {missing} --weight w --weight-type counts --clusters auto"
    ).stdout
    for text in ("day", "left out", "made numbers", "'female'", "as counts", "Cluster 2:"):
        assert text in said
    table = survey.set_index("id").replace({"age": {-99: np.nan}})
    choices = {"ordinal": {"mood": ["bad", "fair", "good"]}, "pool": 0.1, "yeojohnson": True}
    prepared = prepare(table, missing=missing, **choices, weight_row="w", weight_type="counts")
    res = PCAmix(prepared, ndim=2)
    assert_written("out/ind_coord.csv", res.scores)
    expected = res.scores.join(HCPC(res).cluster)
    assert_written(io.StringIO(run("predict out/model.json survey.csv").stdout), expected)
    survey[3:4].drop(columns=["day", "w"]).to_csv("one.csv", sep=";", decimal=",", index=False)
    assert_written(io.StringIO(run("predict out/model.json one.csv").stdout), expected[3:4])
    assert predict(load_model("out/model.json", clusters=True), table).equals(expected["cluster"])
    assert load_model("out/model.json").weight_type == "counts"


def test_supplementary_columns_are_prepared_but_sway_no_imputation(run, survey):
    survey.to_csv("survey.csv", index=False)
    said = run(
        "fit survey.csv --out out --ndim 2 --na -99 --drop w --supplementary rent --color sex "
        "--missing impute --ncp 1 --group a=age,day --group b=mood,sex,job"
    ).stdout
    assert "made numbers" in said
    table = survey.set_index("id").replace({"age": {-99: np.nan}})
    groups = {"a": ["age"], "b": ["mood", "sex", "job"]}
    res = MFAmix(
        prepare(table[["mood", "sex", "age", "job"]], missing="impute", ncp=1), groups, ndim=2
    )
    assert_written("out/ind_coord.csv", res.scores)
    assert_written("out/sqload_sup.csv", supvar(res, prepare(table[["rent"]]), ["rent"]).sqload_sup)


def test_predict_remembers_what_one_row_cannot_show(run, tmp_path):
    rows = ["7;1.200;1,5", "8;950;2,5", "9;12.400,5;2", "3;70;4"]
    (tmp_path / "all.csv").write_text("\n".join(rows))
    (tmp_path / "one.csv").write_text("7;1.200;2")
    run("fit all.csv --out out --header 0 --label V1")
    scores = pd.read_csv(io.StringIO(run("predict out/model.json one.csv").stdout), index_col=0)
    expected = predict(load_model("out/model.json"), {"V2": 1200, "V3": 2})
    assert scores.index.tolist() == [7]
    np.testing.assert_allclose(scores, expected)


@pytest.mark.parametrize("file", ["t.csv", "t.parquet"])
def test_predict_reads_tick_boxes_scales_and_durations_as_numbers(run, small, file):
    table = small.assign(tick=[1, None, 1, None, None, 1], scale=[0.5, 1, 2.5] * 2)
    table.to_csv("t.csv", sep=";", decimal=",", index=False)
    if file == "t.parquet":
        table["wait"] = pd.to_timedelta([1, 5, 2, 9, 4, 4], "min")
        table.to_parquet(file)
    res = PCAmix(prepare(table, ordinal="scale"))
    save_model(res, "model.json")
    scores = pd.read_csv(io.StringIO(run(f"predict model.json {file}").stdout), index_col=0)
    np.testing.assert_allclose(scores, res.scores, atol=1e-12)


@pytest.mark.parametrize("chunks", ["", "--chunksize 100"])
def test_an_axis_made_by_one_row_or_by_non_response_is_named(run, housing, chunks):
    housing.assign(slip=[1e6, *range(541)], slip2=[1e6, *range(541, 0, -1)]).to_csv("slip.csv")
    assert "one row: row 'ABZAC'" in run(f"fit slip.csv --out a --ndim 2 {chunks}").stdout
    assert "is mostly one row" in Path("a/report.html").read_text("utf-8")
    skipped = load_vnf()[:300]
    skipped.iloc[:90, :8] = np.nan
    skipped.to_csv("skipped.csv")
    levels = ",".join(skipped.columns)
    said = run(f"fit skipped.csv --out b --ndim 3 --categorical {levels} {chunks}").stdout
    assert " non-response: " in said


def test_an_assumed_encoding_is_named_with_its_option(run, small):
    small.rename(columns={"x": "Größe"}).to_csv("t.csv", encoding="cp1252", index=False)
    said = " ".join(run("fit t.csv --out out --ndim 1").stdout.split())
    assert "which gives 'Größe'; if that is wrong, name the right one with --encoding" in said


def test_supplementary_numbers_stay_in_their_own_units(run, housing):
    run("fit housing.csv --out out --yeojohnson --supplementary density --clusters 3")
    clusters = pd.read_csv("out/clusters.csv", index_col=0)["cluster"]
    lines = pd.read_csv("out/cluster_description.csv").query("variable == 'density'")
    means = housing["density"].groupby(clusters).mean()[lines["group"]]
    assert len(lines) > 0
    assert lines["in_group"].tolist() == pytest.approx(means.tolist())
