"""The command as a process: signals, a full disk and a closed output."""

import os
import signal
import subprocess
import sys

import pytest

from pcamixdata import PCAmix, save_model

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

SCRIPT = """
import os, resource, signal, sys
from pcamixdata.cli.main import main
{}
sys.exit(main(sys.argv[1:]))
"""
INTERRUPTED = "pcamixdata: error: Interrupted.\n"


@pytest.fixture
def run(tmp_path, small):
    """Run the command after a line of Python that sets up the mishap. No file may change."""
    small.to_csv(tmp_path / "small.csv", index=False)
    save_model(PCAmix(small), tmp_path / "saved.json")
    (tmp_path / "eig.csv").write_text("earlier")

    def contents():
        return {file.name: file.read_bytes() for file in tmp_path.iterdir()}

    def run_it(mishap, line="fit small.csv --out . --force --ndim 1"):
        before = contents()
        command = [sys.executable, "-c", SCRIPT.format(mishap), *line.split()]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert contents() == before
        return done.returncode, done.stderr

    return run_it


def signal_at(event, text, number):
    happens = f"event == {event!r} and {text!r} in str(details[0])"
    return f"sys.addaudithook(lambda event, details: {happens} and signal.raise_signal({number}))"


def test_ctrl_c_at_start_up_gives_one_line(run):
    assert run(signal_at("import", "numpy", signal.SIGINT)) == (130, INTERRUPTED)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_stopped_while_writing_cleans_up(run, number):
    assert run(signal_at("open", "sqload.csv", number)) == (130, INTERRUPTED)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_the_system_itself_ends_a_run_that_is_computing(run, number):
    mishap = (
        "from pcamixdata.cli import fit\n"
        f"fit.PCAmix = lambda *_, **__: signal.raise_signal({number})"
    )
    assert run(mishap) == (-number, "")


@pytest.mark.parametrize(
    ("mishap", "line", "message"),
    [
        (
            "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))",
            "predict saved.json small.csv --out eig.csv --force",
            "Cannot write eig.csv",
        ),
        (
            "import matplotlib.pyplot; resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))",
            "fit small.csv --out . --force --ndim 1 --workbook",
            "Cannot write",
        ),
        ("sys.stdout = None", "predict saved.json small.csv", "output is closed"),
        ("os.dup2(os.open(os.devnull, os.O_RDONLY), 1)", "predict saved.json small.csv", "print"),
    ],
)
def test_a_full_disk_or_a_closed_output_gives_one_line(run, mishap, line, message):
    status, said = run(mishap, line)
    assert (status, said.count("\n")) == (1, 1), said
    assert message in said


def test_a_reader_that_has_seen_enough_is_no_error(run):
    mishap = "reader, writer = os.pipe(); os.dup2(writer, 1); os.close(reader)"
    assert run(mishap, "predict saved.json small.csv") == (141, "")
