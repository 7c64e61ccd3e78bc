"""Names beside points, kept clear of each other at whatever size the plot is finally drawn."""

from contextlib import redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import textalloc
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D, Bbox

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.plotting.style import FONT_SIZE, LEADER, short, text_colour

# Lengths are in typographic points.
CLEARANCE = 1.7
NEAREST = 4.5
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
        self._ax, self._dpi = ax, ax.figure.dpi
        self._placed_for: list[float] = []
        ax.add_collection(self, autolim=False)

    def add(self, name: object, xy: Floats, colour: str, required: bool, **style: Any) -> None:
        label = self._ax.annotate(
            short(name),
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
        self._dpi = dpi if isinstance(renderer, RendererAgg) else 600
        geometry = [*np.round(area.size), *self._ax.viewLim.extents, self._dpi]
        if (self.required or self.optional) and geometry != self._placed_for:
            self._placed_for = geometry
            self._arrange(to_points, area, renderer)
        super().draw(renderer)

    def _arrange(self, to_points: Any, area: Bbox, renderer: Any) -> None:
        marked, cloud = (self._obstacles(to_points, area, is_cloud) for is_cloud in (False, True))
        everything = np.concatenate([marked, cloud])
        rays = [to_points.transform(ray) for ray in self.rays]
        pixels_to_points = self._ax.transData.inverted() + to_points
        taken = [
            _hatched(legend.get_window_extent(renderer).transformed(pixels_to_points))
            for legend in self._ax.get_children()
            if isinstance(legend, Legend)
        ]
        anchors = {label: to_points.transform(label.xy) for label in self.required + self.optional}
        required = _crowded_first(self.required, anchors)
        boxes: dict[Annotation, Bbox] = {}
        leaders: list[Floats] = []
        # textalloc draws what it places, so it is given a scratch plot whose unit is the point.
        scratch = Figure((1, 1), self._dpi).add_axes((0, 0, 1, 1), xlim=(0, 72), ylim=(0, 72))
        scratch.set_visible(False)
        # Each attempt looks further afield, or asks for less, for the labels that are left.
        for labels, reach, points, lines, tidy in [
            (required if len(cloud) else [], 14, everything, rays, True),
            (required, 80, marked, rays, True),
            (required, 80, marked, [], False),
            (required, 250, marked[:0], [], False),
            (self.optional, 28, everything, rays, True),
        ]:
            left = [a for a in labels if a not in boxes and area.contains(*anchors[a])]
            avoided = taken + lines + (leaders if tidy else [])
            found = allocate(
                scratch, left, [anchors[a] for a in left], area, reach, points, avoided, tidy
            )
            for label, box in found.items():
                boxes[label] = box
                taken.append(_hatched(box))
                leaders.append(np.array([anchors[label], anchors[label].clip(box.min, box.max)]))
        for label, anchor in anchors.items():
            label.set_visible(label in boxes)
            if label in boxes:
                label.set_position(boxes[label].min - anchor)
        self.set_segments([to_points.inverted().transform(leader) for leader in leaders])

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


def _hatched(box: Bbox) -> Floats:
    """Fill a box with a zigzag, as textalloc can avoid lines but not boxes."""
    heights = np.linspace(box.ymin, box.ymax, int(box.height / 11) + 2)
    return np.column_stack(
        [np.resize([box.xmin, box.xmax, box.xmax, box.xmin], 2 * len(heights)), heights.repeat(2)]
    )


def allocate(
    scratch: Axes,
    labels: list[Annotation],
    anchors: list[Floats],
    area: Bbox,
    reach: float,
    points: Floats,
    lines: list[Floats],
    tidy: bool,
) -> dict[Annotation, Bbox]:
    """Find boxes for the labels that fit within `reach` of their anchors, in order of priority."""
    if not labels:
        return {}
    side = max(area.size)
    with redirect_stdout(None):
        texts = textalloc.allocate(
            scratch,
            *np.transpose(anchors),
            [label.get_text() for label in labels],
            x_scatter=points[:, 0] if len(points) else None,
            y_scatter=points[:, 1] if len(points) else None,
            x_lines=[line[:, 0] for line in lines] or None,
            y_lines=[line[:, 1] for line in lines] or None,
            textsize=[label.get_fontsize() for label in labels],
            fontweight=[label.get_fontweight() for label in labels],
            margin=CLEARANCE / side,
            min_distance=NEAREST / side,
            max_distance=reach / side,
            nbr_candidates=int(min(4 * reach, 500)),
            xlims=area.intervalx,
            ylims=area.intervaly,
            draw_all=False,
            avoid_label_lines_overlap=tidy,
            va="bottom",
            parse_math=False,
        )[2]
    return {
        label: text.get_window_extent().transformed(scratch.transData.inverted())
        for label, text in zip(labels, texts, strict=True)
        if text
    }
