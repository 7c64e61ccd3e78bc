"""Saved models. The files in models/ are never rewritten: every release must open them."""

import json
import stat
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import samples, seeded

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, summary, supvar
from pcamixdata.files.atomic import replacing
from pcamixdata.files.models import load_model, save_model
from pcamixdata.results.slots import Slots

FOLDER = Path(__file__).parent
HOUSING = FOLDER / "models" / "v1_housing.json"
ROW_SLOTS = {"ind", "ind_partial", "scores", "scores_stand", "Z", "W", "rec"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


def reloaded(res, path):
    save_model(res, path)
    return load_model(path)


def assert_same(found, expected):
    assert type(found) is type(expected)
    if isinstance(expected, Slots | dict):
        assert list(found) == list(expected)
        for name in set(expected) - ROW_SLOTS:
            assert_same(found[name], expected[name])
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
    assert repr(summary(model)) == repr(summary(res))
    assert "ABZAC" not in path.read_text()
    with pytest.raises(InputError, match="keeps no rows"):
        _ = model.ind


@seeded
@given(sample=samples(), rotate=st.booleans())
def test_a_saved_model_predicts_the_same(tmp_path_factory, sample, rotate):
    res = PCAmix(sample.typed, weight_row=sample.weights)
    if rotate and res.ndim > 1:
        res = PCArot(res, 2)
    model = reloaded(res, tmp_path_factory.getbasetemp() / "random.json")
    assert_same(*(predict(each, sample.typed, unknown="ignore") for each in (model, res)))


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


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:900], "damaged, or is not JSON"),
        (lambda text: "", "damaged, or is not JSON"),
        (lambda text: "[" * 100_000, "damaged, or is not JSON"),
        (lambda text: "[]", "not a pcamixdata model"),
        (lambda text: '{"version": 1}', "not a pcamixdata model"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "version 2.*Upgrade"),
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
