"""Replacing files without ever losing one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from pcamixdata import InputError
from pcamixdata.files.atomic import draft_folder, expanded, replacing
from pcamixdata.files.folders import ResultsFolder

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions or processes")
FIRST, SECOND = (
    {"a.csv": '"1"', "b.csv": '"1"', "c.png": "1"},
    {"a.csv": "2", "b.csv": "2", "d": "2"},
)


def write(folder, files, **options):
    with ResultsFolder(folder, **options).replacing() as draft:
        for name, text in files.items():
            (draft / name).write_text(text)


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir() if file.name != ".pcamixdata"}


def test_a_run_replaces_the_last_one_and_leaves_other_files(tmp_path):
    (tmp_path / "notes").write_text("mine")
    write(tmp_path, FIRST)
    (tmp_path / "b.csv").unlink()
    os.utime(tmp_path / "a.csv", (4e9, 4e9))  # as a copy or a backup might
    write(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | {"notes": "mine"}


@pytest.mark.parametrize(
    ("name", "cause"), [("a.csv", "changed"), ("c.png", "changed"), ("d", "not")]
)
def test_a_file_that_is_the_users_stops_the_run_unless_forced(tmp_path, name, cause):
    write(tmp_path, FIRST)
    (tmp_path / name).write_text("3")
    with pytest.raises(InputError, match=f"{cause}.*'{name}'"):
        write(tmp_path, SECOND)
    assert contents(tmp_path) == FIRST | {name: "3"}
    write(tmp_path, SECOND, force=True)
    assert contents(tmp_path) == SECOND


def test_force_spares_the_input_and_folders(tmp_path):
    write(tmp_path, FIRST)
    with pytest.raises(InputError, match="overwrite the input"):
        write(tmp_path, SECOND, force=True, source=tmp_path / "a.csv")
    write(tmp_path, SECOND, force=True, source=tmp_path / "c.png")
    assert contents(tmp_path) == SECOND | {"c.png": "1"}
    (tmp_path / "e").mkdir()
    with pytest.raises(InputError, match="it is a folder"):
        write(tmp_path, {"e": "3"}, force=True)


@pytest.mark.parametrize(
    ("times", "header", "is_ours"),
    [
        ((-3, -2, -1), '"1"', True),
        ((-3, 1, -1), '"1"', False),
        ((0.01, 0.02, 0.03), '"1"', True),  # a copy, of which the manifest came first
        ((0.01, 60, 0.03), '"1"', False),
        ((0.01, 0.02, 0.03), "1", False),  # copied after a spreadsheet had saved it
    ],
)
def test_a_folder_of_the_first_release_is_ours_unless_edited(tmp_path, times, header, is_ours):
    files = FIRST | {"b.csv": header, ".pcamixdata": "\n".join(FIRST)}
    for (name, text), seconds in zip(files.items(), [*times, 0], strict=True):
        (tmp_path / name).write_text(text)
        os.utime(tmp_path / name, (1e9 + seconds, 1e9 + seconds))
    if is_ours:
        write(tmp_path, SECOND)
        assert contents(tmp_path) == SECOND
    else:
        with pytest.raises(InputError, match=r"changed.*: 'b.csv'\."):
            write(tmp_path, SECOND)


@pytest.mark.parametrize("failure", [PermissionError(13, "In use"), KeyboardInterrupt()])
@pytest.mark.parametrize("moves", range(8))
def test_a_failure_at_any_move_leaves_the_last_run_whole(tmp_path, monkeypatch, failure, moves):
    write(tmp_path, FIRST)
    move, allowed = Path.replace, iter(range(moves))

    def move_or_fail(file, target):
        if next(allowed, None) is None:
            raise failure
        move(file, target)

    with monkeypatch.context() as patch, pytest.raises((InputError, KeyboardInterrupt)):
        patch.setattr(Path, "replace", move_or_fail)
        write(tmp_path, SECOND)
    assert contents(tmp_path) == FIRST
    write(tmp_path, SECOND)  # the manifest is back too


@posix_only
def test_only_the_drafts_of_dead_runs_are_cleared(tmp_path):
    killed = (
        "import os, pathlib; from pcamixdata.files.atomic import draft_folder\n"
        f"with draft_folder(pathlib.Path({str(tmp_path)!r})): os._exit(0)"
    )
    with draft_folder(tmp_path) as live:
        subprocess.run([sys.executable, "-c", killed], check=True)
        for name, file in {".draft-chapter1": "text.md", ".draft-k2_x09ab": "eig.csv"}.items():
            (tmp_path / name).mkdir()
            (tmp_path / name / file).touch()
        assert len(list(tmp_path.glob(".draft-*"))) == 4
        write(tmp_path, FIRST)
        assert set(tmp_path.glob(".draft-*")) == {live, tmp_path / ".draft-chapter1"}


@posix_only
def test_new_files_get_ordinary_permissions_and_private_ones_stay_private(tmp_path):
    (tmp_path / "ordinary").touch()
    write(tmp_path, FIRST)
    (tmp_path / "a.csv").chmod(0o600)
    write(tmp_path, SECOND)
    with replacing(tmp_path / "single") as draft:
        draft.touch()
    modes = {file.name: file.stat().st_mode & 0o777 for file in tmp_path.iterdir()}
    assert modes.pop("a.csv") == 0o600
    assert set(modes.values()) == {modes["ordinary"]}


def test_a_name_may_start_with_a_tilde():
    assert expanded("~$budget.xlsx") == Path("~$budget.xlsx")
    assert expanded("~/budget.xlsx") == Path.home() / "budget.xlsx"
