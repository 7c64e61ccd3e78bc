"""Where labels stand, which are left out, and how they look."""

import io
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from figures import assert_readable, distance, drawn, labels, names, note
from matplotlib.font_manager import fontManager

from pcamixdata import MFAmix, PCAmix, load_decathlon, plot
from pcamixdata.plotting.dispatch import scene_of
from pcamixdata.plotting.scenes.palette import brightness
from pcamixdata.plotting.static import as_png

COLUMN = (3.4, 3.4)  # a journal's, in inches
SIZES = pytest.mark.parametrize("size", [None, COLUMN])


def axes_of(size):
    return size and plt.subplots(figsize=size, layout="constrained")[1]


@pytest.fixture
def crowded(rng):
    """Bunches of arrows, and 72 levels that huddle at the centre."""
    factors = rng.normal(size=(300, 3))
    numbers = factors[:, np.arange(36) % 3] + rng.normal(size=(300, 36))
    table = pd.DataFrame(numbers).add_prefix("question ")
    for name in "abcdef":
        table[name] = pd.Series(rng.integers(12, size=300)).map(f"answer {name}{{}}".format)
    return PCAmix(table)


@SIZES
@pytest.mark.parametrize(("choice", "count"), [("levels", 72), ("cor", 36), ("biplot", 108)])
def test_crowded_labels_stay_by_their_marks_and_the_rest_are_counted(crowded, choice, count, size):
    ax = plot(crowded, choice=choice, ax=axes_of(size))
    assert_readable(ax)
    left_out = count - len(labels(ax))
    assert note(ax) == (f"{left_out} of {count} unnamed" if left_out else "")
    assert len(labels(ax)) >= 10
    assert choice != "cor" or max(distance(ax, label) for label in labels(ax)) < 17


def test_the_least_important_labels_go_first():
    # Forty variables at nearly one place, each a little less well represented than the last.
    signal, *noise = np.linalg.qr(np.random.default_rng(0).normal(size=(500, 41)))[0].T
    table = pd.DataFrame({f"v{at:02}": signal + (0.3 + at / 2000) * noise[at] for at in range(40)})
    res = PCAmix(table, ndim=1)
    shown = names(plot(res, choice="sqload"))
    assert 3 < len(shown) < 40
    assert set(res.sqload.iloc[:, 0].nlargest(len(shown) - 2).index) <= set(shown)


@SIZES
def test_girondes_variables_and_decathlons_rows_keep_their_names(towns, themes, size):
    for res in (PCAmix(towns), MFAmix(towns, themes)):
        ax = plot(res, choice="sqload", coloring_var=True, ax=axes_of(size))
        assert names(ax) == sorted(towns)
        assert_readable(ax)
    athletes = load_decathlon()
    ax = plot(PCAmix(athletes), ax=axes_of(size))
    assert names(ax) == sorted(athletes.index)
    assert_readable(ax)


@pytest.mark.parametrize("kind", ["png", "pdf", "svg"])
def test_labels_are_placed_again_for_the_size_that_is_saved(crowded, kind):
    ax = drawn(plot(crowded, choice="levels"))
    before = len(labels(ax))
    ax.figure.set_size_inches(COLUMN)
    ax.figure.savefig(io.BytesIO(), format=kind)
    assert sum(text.get_visible() for text in ax.texts) < before
    assert_readable(ax)


def test_the_legend_fits_a_figure_that_was_made_narrow(towns, themes):
    ax = drawn(plot(MFAmix(towns, themes), choice="sqload", coloring_var=True))
    ax.figure.set_size_inches(COLUMN)
    assert names(ax) == sorted(towns)
    assert_readable(ax)
    ax.get_legend().remove()
    assert drawn(ax).get_legend() is None


@pytest.mark.parametrize("was_drawn", [False, True])
def test_what_a_user_does_to_a_label_lasts(towns, was_drawn):
    ax = plot(PCAmix(towns), choice="sqload")
    moved, resized, hidden, removed, renamed = (drawn(ax) if was_drawn else ax).texts[:5]
    moved.set_position((-15, -20))
    resized.set_fontsize(9)
    hidden.set_visible(False)
    removed.remove()
    renamed.set_text("a much longer name")
    ax.figure.set_size_inches(COLUMN)
    assert len(labels(ax)) == 25
    assert (moved.get_position(), resized.get_fontsize()) == ((-15, -20), 9)
    assert renamed.get_fontsize() < 9
    assert not hidden.get_visible()
    assert_readable(ax)


def test_labels_of_marks_out_of_view_are_not_shown_or_counted(housing):
    ax = plot(PCAmix(housing), choice="cor", xlim=(0.2, 1.5))
    assert len(names(ax)) < 3
    assert note(ax) == ""


@pytest.mark.skipif(
    not any("CJK" in font.name for font in fontManager.ttflist), reason="needs a Chinese font"
)
@pytest.mark.parametrize("choice", ["ind", "biplot", "contrib"])
def test_other_scripts_use_installed_fonts(small, choice):
    """matplotlib warns of each letter that it lacks, and a warning fails a test."""
    table = small.set_axis(["年龄", "收入", "城市"], axis=1).replace({"a": "北京", "b": "서울"})
    options = {"coloring_ind": "城市"} if choice == "ind" else {}
    assert as_png(scene_of(PCAmix(table), choice, main="主成分", **options)).startswith(b"\x89PNG")


def test_plots_follow_a_dark_style(towns, themes):
    with plt.style.context("dark_background"):
        ax = drawn(plot(MFAmix(towns, themes), choice="biplot", coloring_var=True))
    assert all(brightness(text.get_color()) > 0.6 for text in [*ax.texts, *ax.get_xticklabels()])
    assert np.mean(np.asarray(ax.figure.canvas.buffer_rgba())[..., :3]) < 25


def test_drawing_leaves_standard_output_to_other_threads(crowded):
    ax, output, replaced = plot(crowded, choice="cor"), sys.stdout, []
    sys.setprofile(lambda *_: sys.stdout is output or replaced.append(sys.stdout))
    try:
        drawn(ax)
    finally:
        sys.setprofile(None)
    assert not replaced
