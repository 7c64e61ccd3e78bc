"""What surrounds every plot: the figure, the titles, the limits and the legend."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import BboxTransformFrom

from pcamixdata.plotting.labels import Labels
from pcamixdata.plotting.options import LEGEND_PLACES, Options
from pcamixdata.plotting.style import CROWD, FONT_SIZE, GREY, INK, short, short_names
from pcamixdata.results.analysis import Result
from pcamixdata.results.exploration import Correlations

Key = tuple[str, Artist]  # a line of a legend


def lone_axes(figure: Figure, x: object, choice: str) -> Axes:
    """Set up an empty figure for one plot, larger where there is more to name."""
    crowding = 0.0
    if isinstance(x, Correlations):
        crowding = (len(x.matrix) / 19) ** 2
    elif isinstance(x, Result):
        coding = x.fit.coding
        levels, variables = len(coding.frequencies), len(coding.variables)
        counts = {
            "levels": levels,
            "biplot": 1.5 * coding.n_columns,
            "sqload": variables,
            "cor": coding.n_numeric,
        }
        crowding = min(counts.get(choice, 0), CROWD) / 36
    figure.set_size_inches(np.multiply((7.0, 6.4), np.clip(crowding, 1, 4) ** 0.5))
    figure.set_layout_engine("constrained", h_pad=0.1, w_pad=0.1)
    return figure.add_subplot()


def decorate(ax: Axes, options: Options, title: str, across: str, up: str) -> None:
    ax.set_title(title if options.main is None else options.main, parse_math=False)
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(color=GREY, labelcolor=INK, labelsize=FONT_SIZE)
    if options.xlim is not None:
        ax.set_xlim(*options.xlim)
    if options.ylim is not None:
        ax.set_ylim(*options.ylim)


def key(name: object, colour: str, marker: str = "o", line: Any = "none") -> Key:
    return str(name), Line2D([], [], color=colour, marker=marker, linestyle=line, markersize=5.5)


def add_legend(
    ax: Axes, options: Options, keys: list[Key], place: str | None, title: str | None = None
) -> None:
    """By default it goes under the plot, if the figure's layout makes room, or else inside."""
    if not keys or not options.leg:
        return
    names, size = short_names(name for name, _ in keys), FONT_SIZE * options.cex_leg
    where: dict[str, Any]
    if place is None and isinstance(ax.figure.figure.get_layout_engine(), ConstrainedLayoutEngine):
        room = ax.get_position(original=True).width * ax.figure.bbox.width * 72 / ax.figure.dpi
        widths = [(0.52 * len(name) + 3) * size for name in names]
        where = {
            "loc": "upper center",
            "bbox_to_anchor": (0.5, 0),
            "borderaxespad": 36 / size,
            "ncols": len(keys) if sum(widths) < room else max(1, int(room // max(widths))),
            "frameon": False,
        }
    elif place is None or place == "best":
        where = {"loc": _emptiest_corner(ax)}
    else:
        where = {"loc": LEGEND_PLACES.get(place, place)}
    if earlier := ax.get_legend():
        ax.add_artist(earlier).set_clip_on(False)
    # Names are filled in afterwards: matplotlib drops those that start with an underscore.
    legend: Legend = ax.legend(
        [handle for _, handle in keys],
        ["-"] * len(keys),
        fontsize=size,
        title_fontsize=size,
        handlelength=1.6,
        handletextpad=0.4,
        columnspacing=1.2,
        **where,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, parse_math=False)
    if title:
        legend.set_title(short(title))
        legend.get_title().set_parse_math(False)


def _emptiest_corner(ax: Axes) -> str:
    """matplotlib's "best" would move when the labels do, and the labels must know where it is."""
    labels = Labels.of(ax)
    if labels is None:
        return "best"
    points = np.concatenate([marks.xy[:: len(marks.xy) // 5000 + 1] for marks in labels.marks])
    across, up = BboxTransformFrom(ax.viewLim).transform(points).T
    counts = {
        f"{level} {side}": np.count_nonzero(is_level & is_side)
        for level, is_level in [("upper", up > 0.7), ("lower", up < 0.3)]
        for side, is_side in [("right", across > 0.6), ("left", across < 0.4)]
    }
    return min(counts, key=counts.__getitem__)
