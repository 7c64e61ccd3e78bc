"""The report, as a browser shows it."""

import io
import shutil

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import sync_playwright

from pcamixdata import MFAmix, PCAmix, kmeans, write_report

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = '</script><b id="made">x</b>'


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    trouble = []

    def open_it(res, width=1280, **options):
        write_report(res, tmp_path / "report.html", **options)
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        page.on("pageerror", trouble.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_it
    assert not trouble


def point_at_red(page):
    """Find a point from the picture alone, and return what pointing at it shows."""
    image = page.locator("#ind img")
    pixels = imread(io.BytesIO(image.screenshot()))
    y, x = np.argwhere(pixels[..., 0] - pixels[..., 1] > 0.3).mean(axis=0)
    image.hover(position={"x": x, "y": y})
    return page.inner_text("#tip")


@pytest.mark.parametrize("width", [1280, 375])
def test_pointing_shows_the_name_and_coordinates(open_report, housing, monkeypatch, width):
    monkeypatch.setattr("pcamixdata.plotting.colouring.PALETTE", ["grey", "red"])
    monkeypatch.setattr("pcamixdata.plotting.plane.add_legend", lambda *_: None)
    res = PCAmix(housing.rename(index={"PORGE": MARKUP}))
    page = open_report(res, width, coloring_ind=res.scores.index == MARKUP)
    x, y = res.scores.loc[MARKUP].iloc[:2]
    assert point_at_red(page) == f"{MARKUP}\nDim 1: {x:.3f}\nDim 2: {y:.3f}"
    page.hover("h1")
    assert page.is_hidden("#tip")
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_every_part_is_there(open_report, towns, themes):
    res = MFAmix(towns, themes)
    page = open_report(res, clusters=kmeans(res, 3), facts={"file": "towns.csv"})
    headings = ["The data", "Inertia", "Maps", "What the axes mean", "Clusters"]
    assert page.locator("h2").all_inner_texts() == headings
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 11
    for text in ("towns.csv", "numeric, in employment", "RV coefficients", "high income"):
        assert text in page.inner_text("body")


def test_names_stay_text(open_report, small):
    table = small.rename(columns={"x": MARKUP}).replace({"c": {"a": MARKUP}})
    res = PCAmix(table)
    page = open_report(res, title=MARKUP, facts={MARKUP: MARKUP}, clusters=kmeans(res, 2))
    assert page.locator("#made").count() == 0
    assert page.inner_text("h1") == MARKUP


def test_a_million_rows_stay_under_five_megabytes(tmp_path, rng):
    table = pd.DataFrame(rng.uniform(size=(1_000_000, 3)), columns=list("xyz"))
    res = PCAmix(table)
    write_report(res, tmp_path / "report.html", clusters=kmeans(res, 4))
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
