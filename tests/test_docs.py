"""The docs say what the code does."""

import inspect
import re

import manual
import pytest

import pcamixdata
from pcamixdata.cli.arguments import build_parser

# The reference's examples run as the docstrings that they come from.
PAGES = [page for page in manual.PAGES if page != manual.REFERENCE]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert manual.run_examples(page) == 0
    for link in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / link).exists(), link
    for image in tmp_path.glob("*.png"):
        assert f"images/{image.name})" in page.read_text("utf-8")


def test_every_public_function_has_an_example():
    members = [getattr(pcamixdata, name) for name in pcamixdata.__all__]
    assert [f.__name__ for f in members if inspect.isfunction(f) and ">>>" not in f.__doc__] == []


def test_the_reference_is_up_to_date():
    assert manual.REFERENCE.read_text("utf-8") == manual.reference(), "Run python tests/manual.py"
    assert sorted(" ".join(manual.SECTIONS.values()).split()) == sorted(pcamixdata.__all__)


@pytest.mark.parametrize("command", ["fit", "predict"])
def test_every_option_of_the_command_is_described(command, capsys):
    with pytest.raises(SystemExit):
        build_parser().parse_args([command, "--help"])
    page = (manual.ROOT / "docs" / "command.md").read_text("utf-8")
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    assert options <= set(re.findall(r"--[a-z-]+", page))
