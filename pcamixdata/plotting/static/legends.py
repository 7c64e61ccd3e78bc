"""matplotlib's legends."""

from typing import Any

import numpy as np
from matplotlib import legend as matplotlib_legend
from matplotlib.axes import Axes
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.offsetbox import VPacker
from matplotlib.transforms import Bbox

from pcamixdata.plotting.layout import emptiest_corner, legend_columns
from pcamixdata.plotting.scenes.names import short, short_names
from pcamixdata.plotting.scenes.palette import on_background
from pcamixdata.plotting.scenes.scene import FONT_SIZE, Key, Legend, Scene

UNDER_THE_AXIS = 36  # points, for its numbers and its title


class LegendBelow(matplotlib_legend.Legend):
    """A legend that takes as many columns as fit, each time that its figure is laid out."""

    contents: Legend

    def remove(self) -> None:
        self.axes.legend_ = None

    def get_tightbbox(self, renderer: Any = None) -> Bbox | None:
        ax: Any = self.axes
        spec = ax.get_subplotspec()
        cell = spec.get_position(ax.figure) if spec else ax.get_position()
        count = legend_columns(
            self.contents, cell.width * ax.figure.bbox.width * 72 / ax.figure.dpi
        )
        # The last box in a legend is a row of columns of entries.
        columns: Any = self.get_children()[0].get_children()[-1].get_children()
        if count != len(columns):
            entries = np.array([entry for column in columns for entry in column.get_children()])
            spacing = columns[0].sep
            columns[:] = [
                VPacker(0, spacing, children=list(own)) for own in np.array_split(entries, count)
            ]
            for column in columns:
                column.set_figure(ax.figure)
        return super().get_tightbbox(renderer)


def add_legend(ax: Axes, scene: Scene, legend: Legend, is_dark: bool, lettering: Any) -> None:
    """By default it goes under the plot, if the figure's layout makes room, or else inside."""
    size, handles = legend.font_size, [_handle(key, is_dark) for key in legend.keys.values()]
    style: dict[str, Any] = {
        "title": legend.title and short(legend.title),
        "fontsize": size,
        "title_fontsize": size,
        "handlelength": 1.6,
        "handletextpad": 0.4,
        "columnspacing": 1.2,
    }
    # Names are filled in afterwards: matplotlib drops those that start with an underscore.
    blanks = ["-"] * len(handles)
    has_layout = isinstance(ax.figure.figure.get_layout_engine(), ConstrainedLayoutEngine)
    if earlier := ax.get_legend():
        ax.add_artist(earlier).set_clip_on(False)
    if legend.place is None and has_layout:
        gap = (UNDER_THE_AXIS + FONT_SIZE * scene.x.has_two_lines) / size
        style |= {"bbox_to_anchor": (0.5, 0), "borderaxespad": gap, "frameon": False}
        below = LegendBelow(ax, handles, blanks, loc="upper center", **style)
        ax.legend_, below.contents = below, legend
    else:
        style["loc"] = emptiest_corner(scene) if legend.place in (None, "best") else legend.place
        ax.legend(handles, blanks, **style)
    drawn: Any = ax.get_legend()
    drawn.get_title().set(**lettering)
    for text, name in zip(drawn.get_texts(), short_names(legend.keys), strict=True):
        text.set(text=name, **lettering)


def _handle(key: Key, is_dark: bool) -> Line2D:
    return Line2D(
        [],
        [],
        color=on_background(key.colour, is_dark),
        marker=key.marker or "",
        markersize=5.5,
        fillstyle="none" if key.is_hollow else "full",
        linestyle=key.stroke or "none",
    )
