"""Names beside points, kept clear of each other at whatever size the plot is finally drawn."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.legend import Legend
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D, Bbox

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.placement import NEAREST, Board
from pcamixdata.plotting.style import CROWD, FONT_SIZE, LEADER, text_colour

SMALLEST_FONT = 5.5
COMPASS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])


@dataclass(frozen=True)
class Marks:
    """Named points, with or without a label."""

    names: pd.Index
    xy: Floats
    is_cloud: bool = False  # a label that finds no better place may cover these
    radius: float = 2.0


class Labels(LineCollection):
    """The leader lines of a plot. Just before they are drawn, they put the labels in place."""

    def __init__(self, ax: Axes, cex: float) -> None:
        super().__init__([], colors=LEADER, linewidths=0.55, zorder=2.5)
        self.size = cex * FONT_SIZE * np.clip(ax.bbox.width / ax.figure.dpi / 4.3, 0.8, 1)
        self.marks: list[Marks] = []
        self.rays: list[Floats] = []
        self.required: list[Annotation] = []
        self.optional: list[Annotation] = []  # hidden where they do not fit
        self._ax = ax
        self._placed_for: list[float] = []
        ax.add_collection(self, autolim=False)

    @staticmethod
    def of(ax: Axes) -> "Labels | None":
        return next((item for item in ax.collections[::-1] if isinstance(item, Labels)), None)

    def add(self, text: str, xy: Floats, colour: str, required: bool, **style: Any) -> None:
        label = self._ax.annotate(
            text,
            (xy[0], xy[1]),
            (NEAREST, NEAREST),
            textcoords="offset points",
            va="bottom",
            fontsize=self.size,
            color=text_colour(colour),
            parse_math=False,
            in_layout=False,
            zorder=5,
            bbox={"boxstyle": "round,pad=0.08", "color": "white", "alpha": 0.7, "linewidth": 0},
            **style,
        )
        (self.required if required else self.optional).append(label)

    def draw(self, renderer: Any) -> None:
        dpi = self._ax.figure.dpi
        to_points = self._ax.transData + Affine2D().scale(72 / dpi)
        area = self._ax.viewLim.transformed(to_points)
        # On pixels, the width of text depends on the resolution. Elsewhere it is as at a high one.
        dpi = dpi if isinstance(renderer, RendererAgg) else 600
        geometry = [*np.round(area.size), *self._ax.viewLim.extents, dpi]
        if (self.required or self.optional) and geometry != self._placed_for:
            self._placed_for = geometry
            reserved = [
                legend.get_window_extent(renderer).transformed(
                    self._ax.transData.inverted() + to_points
                )
                for legend in self._ax.get_children()
                if isinstance(legend, Legend)
            ]
            anchors = {
                label: to_points.transform(label.xy) for label in self.required + self.optional
            }
            # In a small plot, smaller names are better than missing ones.
            for size in [self.size, *np.arange(self.size - 1, SMALLEST_FONT - 1, -1)]:
                board = Board(area, anchors, reserved, dpi)
                self._arrange(board, to_points, size)
                if not board.unplaced(self.required) or len(self.required) > CROWD:
                    break
        super().draw(renderer)

    def _arrange(self, board: Board, to_points: Any, size: float) -> None:
        labels = self.required + self.optional
        for label in labels:
            label.set_fontsize(size)
        marked = self._obstacles(to_points, board.area, is_cloud=False)
        everything = np.vstack([marked, self._obstacles(to_points, board.area, is_cloud=True)])
        rays = [to_points.transform(ray) for ray in self.rays]
        required = _crowded_first(board.unplaced(self.required), board.anchors)
        # Each attempt looks further afield, or asks for less, for the labels that are left.
        if len(everything) > len(marked):
            board.place(required, reach=14, points=everything, lines=rays)
        board.place(required, reach=80, points=marked, lines=rays)
        board.place(required, reach=80, points=marked, lines=None)
        for reach in (50, 125, 250):
            board.place(required, reach, points=marked[:0], lines=None)
        board.place(self.optional, reach=28, points=everything, lines=rays)
        for label in labels:
            label.set_visible(label in board.boxes)
        for label, box in board.boxes.items():
            label.xyann = tuple(box.min - board.anchors[label])
        self.set_segments([to_points.inverted().transform(line) for line in board.leaders()])

    def _obstacles(self, to_points: Any, area: Bbox, is_cloud: bool) -> Floats:
        parts = [np.empty((0, 2))]
        for marks in self.marks:
            if marks.is_cloud == is_cloud:
                points = to_points.transform(marks.xy)
                points = points[one_per_cell(points, area, 6 if is_cloud else 2)]
                offsets = [(0, 0)] if is_cloud else marks.radius * COMPASS
                parts += [points + offset for offset in offsets]
        return np.concatenate(parts)


def _crowded_first(labels: list[Annotation], anchors: dict[Annotation, Floats]) -> list[Annotation]:
    places = np.array([complex(*anchors[label]) for label in labels])
    neighbours = [(np.abs(places - place) < 25).sum() for place in places]
    return [labels[at] for at in np.argsort(np.negative(neighbours), kind="stable")]


def one_per_cell(points: Floats, area: Bbox, cell: float) -> Integers:
    """Thin the points that lie in an area to one for each square of a grid."""
    width, height = (np.abs(area.size) / cell).astype(int) + 3
    across = np.clip((points[:, 0] - area.xmin) / cell + 1, 0, width - 1).astype(np.int32)
    up = np.clip((points[:, 1] - area.ymin) / cell + 1, 0, height - 1).astype(np.int32)
    grid = np.full((width, height), -1)
    grid[across, up] = np.arange(len(points))
    inside = grid[1:-1, 1:-1]
    return inside[inside >= 0]
