"""Interactive plots: as figures, and in a browser."""

import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.transforms import Bbox
from plotly.graph_objects import Figure
from plotly.io import templates

from pcamixdata import MFAmix, PCAmix, cormix, linfit, load_decathlon, plot
from pcamixdata.plotting.dispatch import choices

# Each label, with its box and the place of its mark, in pixels.
LABELS = """() => [...document.querySelectorAll('.scatterlayer .textpoint text')].map(text => {
    const box = text.getBoundingClientRect();
    const index = [...text.parentNode.parentNode.children].indexOf(text.parentNode);
    const mark = text.closest('.trace').querySelectorAll('.points path')[index];
    const at = mark.getBoundingClientRect();
    return [text.textContent, [box.left, box.top, box.right, box.bottom],
            [at.left + at.width / 2, at.top + at.height / 2]];
})"""


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    def open_file(figure):
        figure.write_html(tmp_path / "plot.html", div_id="plot")
        page.goto((tmp_path / "plot.html").as_uri())
        page.wait_for_selector(".scatterlayer .point", state="attached")
        return page

    page = browser.new_page(viewport={"width": 1100, "height": 1100})
    yield open_file
    page.close()


def labels(page):
    found = page.evaluate(LABELS)
    return {text: (Bbox.from_extents(*box), np.array(mark)) for text, box, mark in found}


def assert_near(found):
    for text, (box, mark) in found.items():
        assert 0.75 * np.hypot(*(mark.clip(box.min, box.max) - mark)) <= 30, text


def tooltip(page, mark):
    page.mouse.move(*mark)
    page.wait_for_selector(".hovertext")
    return page.locator(".hovertext .line").all_text_contents()


def test_every_plot_is_also_a_plotly_figure(towns, themes, housing):
    for x in (MFAmix(towns, themes), cormix(housing), linfit(towns["managers"], towns["income"])):
        for choice in choices(x):
            figure = plot(x, choice=choice, main="Mine", interactive=True)
            assert isinstance(figure, Figure)
            assert figure.layout.title.text == "Mine"
            assert any(trace.hovertemplate is not None for trace in figure.data)


def test_a_long_table_makes_a_small_figure_with_its_outlier(rng):
    table = rng.normal(size=(200_000, 2))
    table[77] = 9
    figure = plot(PCAmix(table), label=False, interactive=True)
    assert len(figure.to_json()) < 1_000_000
    assert "77" in figure.data[0].hovertext


@pytest.mark.filterwarnings("ignore:.scattermapbox")  # from plotly 6.0's own templates
def test_a_dark_template_is_followed(small, monkeypatch):
    monkeypatch.setattr(templates, "default", "plotly_dark")
    assert plot(PCAmix(small), interactive=True).layout.paper_bgcolor == "#111111"


def test_labels_pointing_zooming_and_the_legend_in_a_browser(show):
    athletes = load_decathlon()
    res = PCAmix(athletes)
    page = show(plot(res, coloring_ind="Competition", interactive=True))
    found = labels(page)
    assert sorted(found) == sorted(athletes.index)
    assert_near(found)
    for (first, _), (second, _) in combinations(found.values(), 2):
        assert not first.padded(-1).overlaps(second.padded(-1))

    name, *lines = tooltip(page, found["Karpov"][1])
    told = {
        line.split(": ")[0]: float(line.split(": ")[1].replace("\u2212", "-")) for line in lines
    }
    coord, cos2, contrib = (res.ind[slot].iloc[:, :2] for slot in ("coord", "cos2", "contrib"))
    expected = {
        "Dim 1": coord.loc["Karpov", "dim 1"],
        "Dim 2": coord.loc["Karpov", "dim 2"],
        "cos2": cos2.loc["Karpov"].sum(),
        "Contribution (%)": 100 * contrib.loc["Karpov"].sum() / contrib.sum().sum(),
    }
    assert (name, told) == ("Karpov", pytest.approx(expected, rel=0.01))

    page.locator(".legendtoggle").first.click()
    page.wait_for_function(f"({LABELS})().length < 41")
    assert sorted(labels(page)) == sorted(athletes.index[athletes["Competition"] == "OlympicG"])

    page.evaluate("Plotly.relayout('plot', {'xaxis.range': [-2, 2], 'yaxis.range': [-2, 2]})")
    assert_near(labels(page))


def test_users_text_stays_text_and_pointing_gives_the_whole_name(show, small):
    long = "How satisfied are you, on the whole, with the pay at your current employer?"
    odd = '<a href="x">$1$</a> &amp; %{x}'
    table = pd.DataFrame({long: small["x"], odd: small["y"], "z": [1, 0, 0, 1, 5, 1]})
    page = show(plot(PCAmix(table), choice="cor", interactive=True))
    found = labels(page)
    assert odd in found
    (cut,) = [text for text in found if "…" in text]
    assert " ".join(tooltip(page, found[cut][1])[:2]) == long
