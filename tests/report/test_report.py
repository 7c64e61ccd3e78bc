"""The report, as Chromium shows it."""

import re
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from pcamixdata import MFAmix, PCAmix, kmeans, write_report

BROWSER = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
MARKUP = '</script><b id="made">x</b><a href="#made">%{x} $& &lt;</a><!--'
LONG_NAME = "How_satisfied_are_you_with_the_town_" * 4 + "these_days"
PHONE, A4 = 390, 688  # pixels across, the second within the margins


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER, args=QUIET)


@pytest.fixture
def open_report(browser, tmp_path):
    trouble, pages = [], []

    def open_it(res, width=1280, **options):
        write_report(res, tmp_path / "report.html", **options)
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
        pages.append(page)
        page.on("pageerror", trouble.append)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        page.goto((tmp_path / "report.html").as_uri())
        page.wait_for_selector("body.drawn")
        return page

    yield open_it
    for page in pages:
        page.close()
    assert not trouble


def point_at_row(page, name):
    """Search for a row, point at its ring, and return the lines of the tooltip."""
    page.fill("#search", name)
    ring = page.locator("#ind .scatterlayer .trace").last.locator(".point")
    page.locator("#ind").scroll_into_view_if_needed()
    box = ring.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector("#ind .hovertext")
    return page.locator("#ind .hovertext tspan.line").all_text_contents()


def figures_in(lines):
    pairs = (line.rpartition(": ") for line in lines)
    return {name: value.replace("\N{MINUS SIGN}", "-") for name, _, value in pairs}


def right_edge(page, selector):
    edges = "all => Math.max(...all.map(own => own.getBoundingClientRect().right))"
    return page.eval_on_selector_all(selector, edges)


@pytest.mark.parametrize("width", [1280, PHONE])
def test_pointing_shows_a_row_on_any_plane(open_report, housing, width):
    res = PCAmix(housing)
    page = open_report(res, width, coloring_ind="density")
    page.select_option("#plane", "1 and 3")
    name = res.scores["dim 3"].idxmax()
    lines = point_at_row(page, name)
    told = figures_in(lines[1:])
    assert lines[0] == name
    expected = {
        "Dim 1": res.scores.loc[name, "dim 1"],
        "Dim 3": res.scores.loc[name, "dim 3"],
        "cos2": res.ind.cos2.loc[name, ["dim 1", "dim 3"]].sum(),
        "density": housing.loc[name, "density"],
    }
    assert {key: float(told[key]) for key in expected} == pytest.approx(expected, abs=1e-3)
    for plot in ("ind", "cor", "levels", "sqload"):
        assert page.text_content(f"#{plot} .ytitle").startswith("Dim 3")


def test_the_keyboard_finds_a_row(open_report, housing):
    res = PCAmix(housing.rename(index={"PORGE": "Lège", "ABZAC": "Lège-sud"}))
    clusters = kmeans(res, 3)
    page = open_report(res, clusters=clusters)
    page.focus("#colouring")
    page.keyboard.press("Tab")
    page.keyboard.type("lege")
    assert page.inner_text("#found").startswith("Lège is ringed")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    found = page.inner_text("#found")
    assert found.startswith("Lège-sud is ringed")
    assert f"cluster {clusters.cluster['Lège-sud']}." in found
    assert f"axis 5: {res.scores.loc['Lège-sud', 'dim 5']:.3f}" in found
    page.fill("#search", "Atlantis")
    assert "No row" in page.inner_text("#found")


def test_rows_take_a_chosen_colour_and_the_legend_hides_them(open_report, housing):
    page = open_report(PCAmix(housing))
    page.select_option("#colouring", "houses")
    assert page.locator("#ind .legendtext").all_text_contents() == [" inf 90%", " sup 90%"]
    before = page.locator("#ind .scatterlayer .point:visible").count()
    page.locator("#ind .legendtoggle").first.click()
    page.wait_for_selector("#ind .legend .traces[style*='opacity: 0.5']")
    hidden = before - page.locator("#ind .scatterlayer .point:visible").count()
    assert hidden == (housing["houses"] == " inf 90%").sum()


def test_a_row_that_the_map_leaves_out_is_found(open_report, rng):
    res = PCAmix(pd.DataFrame(rng.normal(size=(30_000, 3))).rename(index="row {}".format))
    page = open_report(res)
    assert re.search(r"\d,\d{3} of 30,000 rows drawn", page.text_content("#ind"))
    assert "covers all 30,000 rows" in page.inner_text("#held")
    for name in res.scores.index[-5:]:
        page.fill("#search", name)
        assert f"axis 2: {res.scores.loc[name, 'dim 2']:.3f}" in page.inner_text("#found")


@pytest.fixture
def crowded(towns, themes):
    """An analysis with every part of a report, and a name that is longer than a line."""
    themes["housing"][0] = LONG_NAME
    res = MFAmix(towns.rename(columns={"density": LONG_NAME}), themes)
    return {"res": res, "clusters": kmeans(res, 4), "facts": {"file": "towns.csv"}}


def test_everything_fits_a_phone_and_can_be_read(open_report, crowded):
    page = open_report(width=PHONE, **crowded)
    assert page.locator(".plot:has(.main-svg)").count() == 8
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
    assert right_edge(page, "#typology td, #meaning .block td, .main-svg") <= PHONE
    sizes = "all => all.map(text => parseFloat(getComputedStyle(text).fontSize))"
    assert min(page.eval_on_selector_all(".plot text", sizes)) >= 9


def test_print_keeps_every_cluster_and_column(open_report, crowded):
    page = open_report(width=A4, **crowded)
    page.emulate_media(media="print")
    assert page.locator("#typology table:visible").count() == 4
    assert page.locator(".plot:visible").count() == 8
    assert page.locator("select:visible, input:visible").count() == 0
    assert right_edge(page, "td, .main-svg") <= A4 + 0.5


def test_other_scripts_and_long_names_are_written_whole(open_report, small):
    names = ["北京", "Москва", "القاهرة", "दिल्ली", "Αθήνα", LONG_NAME]
    page = open_report(PCAmix(small.set_axis(names).rename(columns={"x": "收入"})))
    assert set(names[:5]) <= set(page.locator("#ind .textpoint text").all_text_contents())
    assert "收入" in page.locator("#cor .textpoint text").all_text_contents()
    assert point_at_row(page, "北京")[0] == "北京"
    page.mouse.move(0, 0)
    page.wait_for_selector("#ind .hovertext", state="detached")
    assert "".join(point_at_row(page, LONG_NAME)).startswith(LONG_NAME)


def test_names_stay_text(open_report, housing):
    table = housing.rename(columns={"houses": MARKUP}).astype({MARKUP: str})
    table = table.replace({MARKUP: {" inf 90%": MARKUP}})
    res = PCAmix(table.rename(index={"BORDEAUX": MARKUP}))
    options = {"title": MARKUP, "facts": {MARKUP: MARKUP}, "coloring_ind": MARKUP}
    page = open_report(res, clusters=kmeans(res, 2), **options)
    lines = point_at_row(page, MARKUP)
    assert "".join(lines).replace(" ", "").startswith(MARKUP.replace(" ", ""))
    assert page.locator("#ind .legendtext").last.text_content().startswith("</script><b id")
    assert page.inner_text("h1") == page.inner_text("#matches") == MARKUP
    assert page.locator("#made, .plot svg a, body > a").count() == 0


def test_one_axis_and_no_rows_still_draw(open_report, housing):
    page = open_report(PCAmix(housing, ndim=1))
    assert point_at_row(page, "BORDEAUX")[0] == "BORDEAUX"
    page = open_report(PCAmix(iter([housing[:300], housing[300:]])))
    assert page.locator(".plot:has(.main-svg)").count() == 4
    assert "--chunksize" in page.inner_text("#no-rows")


def test_a_million_rows_stay_under_eight_megabytes(open_report, tmp_path, rng):
    table = pd.DataFrame(rng.uniform(size=(1_000_000, 5)))
    table.iloc[-1] = 3
    res = PCAmix(table.set_axis(np.char.mod("北京 <%07d>", np.arange(len(table)))))
    page = open_report(res, clusters=kmeans(res, 4))
    assert (tmp_path / "report.html").stat().st_size < 8_000_000
    assert re.search(r"holds \d\d,\d{3} of the 1,000,000 rows", page.inner_text("#held"))
    page.fill("#search", "<0999999>")
    assert "is ringed" in page.inner_text("#found")
