"""What the report says, on tables whose truth is known."""

import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

from pcamixdata import HCPC, PCAmix, PCArot, kmeans, predict, prepare, supvar, write_report
from pcamixdata.report.figures import Figures
from pcamixdata.report.page import render_report
from pcamixdata.results.notes import dominant_row_notes


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Write a report, and return its sections' text by their ids."""
    monkeypatch.setattr(Figures, "planes", [(1, 2)])  # the others only take time

    def read_it(res, **options):
        write_report(res, tmp_path / "report.html", **options)
        return sections((tmp_path / "report.html").read_text("utf-8"))

    return read_it


def sections(page):
    found = dict(re.findall(r'<section id="(\w+)">(.*?)</section>', page, re.S))
    found["top"] = page[page.index("<body>") : page.index("<nav>")]
    texts = {name: unescape(re.sub("<[^>]*>", " ", html)) for name, html in found.items()}
    return {name: " ".join(text.split()) for name, text in texts.items()}


def factors(rng, count, rows=400):
    """Four questions on each of some independent traits: a1 to a4, b1 to b4, and so on."""
    traits = dict(zip("abcde", rng.normal(size=(count, rows)), strict=False))
    noise = lambda: 0.6 * rng.normal(size=rows)  # noqa: E731
    return pd.DataFrame(
        {f"{name}{at}": trait + noise() for name, trait in traits.items() for at in range(1, 5)}
    )


def test_all_five_rotated_axes_are_named_by_their_own_variables(read, rng):
    findings = read(PCArot(PCAmix(factors(rng, 5)), 5))["findings"]
    assert "5 axes stand out from noise, before rotation: axes 1 to 5." in findings
    axes = findings.split("Rotated axis")[1:]
    traits = ["".join(set(re.findall(r"(?:high|low) (\w)\d", axis))) for axis in axes]
    assert sorted(traits) == list("abcde")


def test_too_many_or_too_few_axes_are_pointed_out(read, rng):
    res = PCAmix(factors(rng, 2).assign(**{name: rng.normal(size=400) for name in "xyz"}))
    findings = read(PCArot(res, 5))["findings"]
    assert "mixed noise into them" in findings
    assert findings.count("High scores") == 2
    assert "kept only 2" in read(PCAmix(factors(rng, 4), ndim=2))["findings"]


def test_noise_is_given_no_meaning(read, rng):
    res = PCAmix(pd.DataFrame(rng.normal(size=(300, 8))))
    said = read(res, clusters=kmeans(res, 3))
    assert "No axis stands out from noise." in said["findings"]
    assert "the clusters may be arbitrary" in said["findings"]
    assert "High scores" not in said["findings"]
    assert "Strength" not in said["meaning"]


@pytest.mark.parametrize("missing", ["keep", "level"])
def test_non_response_is_not_described_by_answers(read, rng, missing):
    answers = pd.DataFrame(rng.choice(["yes", "no"], (600, 8))).add_prefix("q")
    answers.iloc[:200] = None
    res = PCAmix(prepare(answers.join(factors(rng, 1, 600)), missing=missing))
    findings = read(res, clusters=kmeans(res, 2, 2))["findings"]
    assert findings.index("Read this first") < findings.index("is mostly non-response")
    assert "stands out by non-response" in findings
    assert "One axis stands out" in findings
    assert "It is non-response" in findings
    assert "no value for q" in findings
    assert not re.search(r"q\d: (yes|no)", findings.split("What sets")[0])


def test_an_axis_of_one_row_is_called_so(read, rng):
    table = factors(rng, 2).rename(index=str)
    table.loc["Total"] = table.abs().sum()
    findings = read(PCAmix(table))["findings"]
    assert "'Total' makes" in findings
    assert "it does not describe the table. " in findings
    assert "high" not in findings.split("Axis 1 holds")[1].split("xis ")[0]

    streamed = PCAmix(iter([table]))
    notes = dominant_row_notes(streamed.fit, [(predict(streamed, table), None)])
    page = render_report(Figures(streamed, None, None), None, None, notes)
    assert "It is mostly one row" in sections(page)["findings"]


def test_without_rows_the_count_is_unknown(read, housing):
    findings = read(PCAmix(iter([housing])))["findings"]
    assert "It is not known how many axes stand out" in findings
    assert findings.count("may be noise") == 5


def test_only_supplementary_variables_have_p_values(read, rng):
    table = factors(rng, 1)
    extra = table[["a1"]].assign(age=table["a2"] + rng.normal(size=400))
    res = supvar(PCAmix(table), extra)
    said = read(res, clusters=HCPC(res, 3))
    assert re.findall(r"(\w+) r = \S+ < 0.0001", said["meaning"]) == ["age"]
    assert set(re.findall(r"(\w+) \(supplementary; p-value", said["typology"])) == {"age"}
    assert "Ward's method" in said["findings"]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [("counts", "counts, so that they are worth 1,084"), ("sampling", "sampling weights, so")],
)
def test_the_weights_and_the_changes_are_shown(read, housing, kind, expected):
    table = prepare(housing.assign(year=2020), weight_row=np.full(542, 2), weight_type=kind)
    said = read(PCAmix(table))
    assert expected in said["top"]
    assert "year: left out" in said["data"]


def test_signs_and_thousands_cannot_be_misread(read, rng):
    table = factors(rng, 1).assign(area=lambda own: 10_933 + 8649 * own["a1"])
    res = PCAmix(table.assign(size=np.where(table["a2"] > 0, "<5", "5+")), rename_level=True)
    said = read(res, clusters=kmeans(res, 2))
    assert "size: <5" in said["findings"]
    assert not re.search(r"=<|\d,\d", said["data"] + said["typology"] + said["meaning"])
    labels = Figures(res, None, None).maps_on((1, 2))["levels"].labels
    assert {label.text for label in labels} == {"size: <5", "size=5+"}
