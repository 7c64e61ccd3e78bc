"""Saved models. The files in models/ are never rewritten: every release must open them."""

import json
import stat
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from strategies import samples, seeded

from pcamixdata import (
    HCPC,
    InputError,
    MFAmix,
    PCAmix,
    PCArot,
    cutreevar,
    dimdesc,
    flip,
    hclustvar,
    kmeans,
    predict,
    prepare,
    read_table,
    summary,
    supvar,
)
from pcamixdata.files.atomic import replacing
from pcamixdata.files.models import load_model, save_model
from pcamixdata.files.models.checksum import checksum_of
from pcamixdata.results.slots import Slots

FOLDER = Path(__file__).parent
HOUSING = FOLDER / "models" / "v1_housing.json"
ROW_SLOTS = {"ind", "ind_partial", "scores", "scores_stand", "Z", "W", "rec"}
ROW_SLOTS |= {"has_rows", "data", "weight_row", "rec_sup", "notes", "categories", "lst_groups"}
CHOICES = [{"missing": "level", "pool": 0.1}, {"yeojohnson": True}, {"missing": "impute", "ncp": 0}]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(res, path):
    save_model(res, path)
    return load_model(path)


def assert_same(found, expected, unsaved=ROW_SLOTS):
    assert type(found) is type(expected)
    if isinstance(expected, Slots | dict):
        assert list(found) == list(expected)
        for name in set(expected) - unsaved:
            # Where the missing values lie is saved for the global axes alone.
            own = {"missing_coord", "variables"} if name == "separate_analyses" else set()
            assert_same(found[name], expected[name], unsaved | own)
    elif isinstance(expected, pd.DataFrame | pd.Series):
        pd.testing.assert_frame_equal(pd.DataFrame(found), pd.DataFrame(expected), rtol=1e-13)
    else:
        assert found == expected


@pytest.mark.parametrize("kind", ["PCAmix", "chunks", "PCArot", "MFAmix", "rotated MFAmix"])
def test_a_loaded_model_has_every_table_but_those_of_the_rows(kind, gironde, towns, themes, path):
    extra = {"environment": themes.pop("environment")}
    active = towns.drop(columns=extra["environment"])
    if "MFAmix" in kind:
        res = supvar(MFAmix(active, themes, ndim=4), gironde.environment, extra)
    elif kind == "chunks":
        res = PCAmix(iter([active[:300], active[300:]]), weight_row="density", sign="largest")
    else:
        res = supvar(PCAmix(gironde.housing, weight_col_quali=[2, 3]), gironde.services)
    if "rot" in kind:
        res = PCArot(res, 2 if kind == "PCArot" else 3)
    model = reloaded(res, path)
    assert_same(model, res)
    assert_same(PCArot(model, 3), PCArot(res, 3))
    assert_same(predict(model, towns), predict(res, towns))
    assert_same(dimdesc(model), dimdesc(res))
    assert repr(summary(model)) == repr(summary(res))
    assert "ABZAC" not in path.read_text()
    with pytest.raises(InputError, match="keeps no rows"):
        _ = model.ind


def as_javascript_writes(path):
    """It has one kind of number, no negative zero, and its own order of fields."""

    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(path.read_text(), parse_float=number), sort_keys=True)


@seeded
@given(
    sample=samples(),
    rotate=st.booleans(),
    weight_type=st.sampled_from(["sampling", "counts"]),
    choices=st.sampled_from([None, *CHOICES]),
)
def test_a_saved_model_predicts_and_describes_the_same(
    tmp_path_factory, sample, rotate, weight_type, choices
):
    table, weights = sample.typed, {"weight_row": sample.weights, "weight_type": weight_type}
    if choices is None:
        res = PCAmix(table, **weights)
    else:
        levels = sample.plain.select_dtypes(object).columns
        res = PCAmix(prepare(table, categorical=levels, **choices, **weights))
    if rotate and res.ndim > 1:
        res = PCArot(res, 2)
    save_model(res, path := tmp_path_factory.getbasetemp() / "random.json")
    path.write_text(as_javascript_writes(path))
    model = load_model(path)
    assert model.preparation.steps == res.preparation.steps
    assert_same(*(predict(each, table, unknown="ignore") for each in (model, res)))
    assert_same(dimdesc(model, proba=1), dimdesc(res, proba=1))


@seeded
@given(sample=samples(), of_rows=st.booleans())
def test_saved_clusters_predict_the_same(tmp_path_factory, sample, of_rows):
    table = sample.typed
    assume(table.shape[1] > 1)
    if of_rows:
        found = kmeans(PCAmix(table, ndim=1, weight_row=sample.weights), 2)
    else:
        found = cutreevar(hclustvar(table, weight_row=sample.weights), 2, matsim=True)
    model = reloaded(found, tmp_path_factory.getbasetemp() / "random.json")
    assert_same(*(predict(each, table, unknown="ignore") for each in (model, found)))
    if not of_rows:
        assert_same(model, found)


def version_2_examples(towns):
    """The table and the models that the files v2_*.json were saved from."""
    table = towns[["density", "owners", "income", "houses", "council", "doctor", "baker"]]
    table = table.mask(np.arange(table.size).reshape(table.shape) % 23 == 0)
    table = table.assign(year=2009, owners=table["owners"].map("{} %".format, na_action="ignore"))
    prepared = prepare(
        table,
        missing="impute",
        ordinal={"doctor": ["0", "1 to 2", "3 or +"]},
        pool=0.01,
        yeojohnson=True,
        weight_row=np.arange(542) % 3 + 1,
        weight_type="counts",
    )
    groups = {"a": ["density", "owners", "houses", "council"], "b": ["income", "doctor", "baker"]}
    res = supvar(MFAmix(prepared, groups, ndim=3), towns[["water"]], ["water"])
    res = flip(PCArot(res, 2), 1)
    partition = cutreevar(hclustvar(prepared), 2, matsim=True)
    return table, {"analysis": res, "clusters": HCPC(res, 3), "partition": partition}


@pytest.mark.parametrize("kind", ["analysis", "clusters", "partition"])
def test_version_2_files_predict_as_a_new_fit_does(towns, kind):
    table, fitted = version_2_examples(towns)
    model = load_model(FOLDER / "models" / f"v2_{kind}.json")
    assert type(model) is type(fitted[kind])
    # Imputation stops at a tolerance, so a later release may differ by that much.
    np.testing.assert_allclose(predict(model, table), predict(fitted[kind], table), atol=1e-2)
    assert repr(summary(model))


def test_an_imputed_model_keeps_every_table(towns, path):
    table, fitted = version_2_examples(towns)
    model = reloaded(res := fitted["analysis"], path)
    assert_same(model, res)
    assert_same(dimdesc(model), dimdesc(res))
    assert_same(predict(model, table), predict(res, table))
    with pytest.raises(InputError, match="holds no clusters"):
        load_model(path, clusters=True)


def test_a_model_remembers_how_its_file_was_read_and_prepared(tmp_path, path):
    rows = ["id;rent;sex;size;done", "a;950 €;Male;1,5;yes", "b;1.200 €;Female;2,5;yes"]
    rows += ["c;?;female;4;yes", "d;700,50 €;Female;1;yes", "e;810 €;Male;3;yes"]
    (tmp_path / "t.csv").write_text("\n".join(rows), encoding="utf-8")
    table = read_table(tmp_path / "t.csv")
    res = PCAmix(prepare(table))
    model = reloaded(res, path)
    assert model.preparation == res.preparation
    assert model.preparation.reading == table.attrs["reading"]
    assert [change.column for change in model.preparation.changes][-2:] == ["sex", "done"]
    assert_same(predict(model, table), predict(res, table))


@pytest.mark.parametrize("case", ["housing", "housing_rotated_plane", "mfa_supplementary"])
def test_version_1_files_give_rs_numbers(case, towns):
    model = load_model(FOLDER / "models" / f"v1_{case}.json")
    slots = json.loads((FOLDER.parent / "reference" / "expected" / f"{case}.json").read_text())
    first_scores = slots["ind/coord"]["values"][:10]
    np.testing.assert_allclose(predict(model, towns[:10]), first_scores, atol=1e-8)
    for name, expected in slots.items():
        keys = name.split("/")
        if keys[0].replace(".", "_") not in ROW_SLOTS:
            found = np.reshape(np.array(reduce(getitem, keys, model)), expected["shape"])
            np.testing.assert_allclose(found, np.array(expected["values"], float), atol=1e-8)


def test_a_file_may_be_reformatted(path):
    fields = json.loads(HOUSING.read_text().replace("1.0,", "1,"))
    path.write_text(json.dumps(fields, sort_keys=True, indent=4), "utf-8-sig", newline="\r\n")
    assert_same(load_model(path), load_model(HOUSING))


def test_version_1_files_survive_javascript_dropping_the_signs_of_zeros(path):
    few, many = (FOLDER / "models" / f"v1_{name}_negative_zeros.json" for name in ("few", "many"))
    path.write_text(as_javascript_writes(few))
    assert_same(load_model(path), load_model(few))
    path.write_text(as_javascript_writes(few).replace('"rows": ', '"rows": 1'))
    with pytest.raises(InputError, match="was edited"):
        load_model(path)
    path.write_text(as_javascript_writes(many))
    with pytest.warns(UserWarning, match="cannot be verified"):
        assert_same(load_model(path), load_model(many))


def test_a_version_1_model_can_be_saved_again(path):
    model = load_model(FOLDER / "models" / "v1_mfa_supplementary.json")
    assert_same(reloaded(model, path), model)


def save_with_new_checksum(fields, path):
    path.write_text(json.dumps(fields | {"checksum": checksum_of(json.dumps(fields))}))


@pytest.mark.parametrize(
    ("keys", "value", "message"),
    [
        ("version", "two", "version"),
        ("variables centre", [1.0], "centre has the shape"),
        ("variables centre 0", float("nan"), "not finite"),
        ("variables scale 0", 0, "does not vary"),
        ("variables scale 0", -1, "scale"),
        ("variables centre 4", 0.9, "disagree"),
        ("variables numeric 0", "owners", "repeated"),
        ("variables categorical 0 levels", ["a", "a"], "repeat"),
        ("variables rows", 1, "counts of rows"),
        ("axes eigenvalues 0", 2.4, "do not follow"),
        ("axes directions 0 0", 0.1, "not unit"),
        ("axes sign", "any", "sign"),
        ("rotation matrix 0 0", 2, "not orthogonal"),
        ("preparation steps 0 step", "guess", "unknown step"),
        ("preparation steps 0 fields rules houses missing", "none", "unknown level"),
    ],
)
def test_a_new_checksum_does_not_make_a_file_valid(housing, path, keys, value, message):
    save_model(PCArot(PCAmix(prepare(housing, missing="level", pool=0.01)), 2), path)
    fields = json.loads(path.read_text())
    *outer, last = (int(key) if key.isdigit() else key for key in keys.split())
    reduce(getitem, outer, fields)[last] = value
    save_with_new_checksum(fields, path)
    with pytest.raises(InputError, match=f"not a valid model.*{message}"):
        load_model(path)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:900], "damaged, or is not JSON"),
        (lambda text: "", "damaged, or is not JSON"),
        (lambda text: "[" * 100_000, "damaged, or is not JSON"),
        (lambda text: "[]", "not a pcamixdata model"),
        (lambda text: '{"version": 1}', "not a pcamixdata model"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "version 3.*Upgrade"),
        (lambda text: text.replace("2.5268", "2.5269"), "damaged or was edited"),
        (lambda text: text.replace("1.0,", "NaN,", 1), "damaged or was edited"),
        (lambda text: text.replace("1.0,", "", 1), "damaged or was edited"),
    ],
)
def test_damaged_and_newer_files_are_refused(damage, message, path):
    path.write_text(damage(HOUSING.read_text()))
    with pytest.raises(InputError, match=message):
        load_model(path)


@settings(seeded, max_examples=150)
@given(
    at=st.integers(0, len(HOUSING.read_bytes())),
    cut=st.integers(0, 30),
    insert=st.sampled_from([b"", b"7", b"-", b" ", b"null", b"1e999", b"[]", b'"', b"\xff"]),
)
def test_any_damage_gives_the_same_model_or_our_error(tmp_path_factory, at, cut, insert):
    path, content = tmp_path_factory.getbasetemp() / "damaged.json", HOUSING.read_bytes()
    path.write_bytes(content[:at] + insert + content[at + cut :])
    try:
        model = load_model(path)
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert_same(model, load_model(HOUSING))


def test_paths_and_arguments_that_cannot_be_used(housing, path):
    res = PCAmix(housing)
    for call, message in [
        (lambda: load_model(path), "Cannot read .*No such file"),
        (lambda: save_model(res, path / "model.json"), "folder .* does not exist"),
        (lambda: save_model(res, path.parent), "is a folder"),
        (lambda: save_model(housing, path), "got DataFrame"),
    ]:
        with pytest.raises(InputError, match=message):
            call()
    assert list(path.parent.iterdir()) == []


def test_an_interrupted_save_leaves_the_earlier_file_whole(housing, path, monkeypatch):
    def interrupted(draft, text, **_):
        draft.write_bytes(text[:50].encode())
        raise KeyboardInterrupt

    path.write_text("earlier")
    monkeypatch.setattr(Path, "write_text", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_model(PCAmix(housing), path)
    assert [file.read_text() for file in path.parent.iterdir()] == ["earlier"]


def test_a_replaced_file_has_the_permissions_of_a_plain_write(path):
    (plain := path.with_name("plain")).touch()
    for mode in [stat.S_IMODE(plain.stat().st_mode), 0o600]:
        with replacing(path) as draft:
            draft.write_text(str(mode))
        assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == (str(mode), mode)
        path.chmod(0o600)
