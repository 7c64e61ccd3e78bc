"""Finding room for labels, with textalloc. Lengths are in typographic points."""

from contextlib import redirect_stdout

import numpy as np
import textalloc
from matplotlib.figure import Figure
from matplotlib.text import Annotation
from matplotlib.transforms import Bbox

from pcamixdata.core.arrays import Floats

CLEARANCE = 1.7
NEAREST = 4.5


class Board:
    """An area that fills up with labels. None of them may cover another, or a `reserved` box."""

    def __init__(
        self, area: Bbox, anchors: dict[Annotation, Floats], reserved: list[Bbox], dpi: float
    ) -> None:
        self.area, self.reserved = area, reserved
        self.anchors = {label: xy for label, xy in anchors.items() if area.contains(*xy)}
        self.boxes: dict[Annotation, Bbox] = {}
        # textalloc draws what it places, so it is given a scratch plot whose unit is the point.
        self.scratch = Figure((1, 1), dpi).add_axes((0, 0, 1, 1), xlim=(0, 72), ylim=(0, 72))
        self.scratch.set_visible(False)

    def unplaced(self, labels: list[Annotation]) -> list[Annotation]:
        return [label for label in labels if label in self.anchors and label not in self.boxes]

    def leaders(self) -> list[Floats]:
        """Return a line from each anchor to the nearest point of its label."""
        ends = ((self.anchors[label], box) for label, box in self.boxes.items())
        return [np.array([anchor, anchor.clip(box.min, box.max)]) for anchor, box in ends]

    def place(
        self, labels: list[Annotation], reach: float, points: Floats, lines: list[Floats] | None
    ) -> None:
        """Place, in order, those labels that fit within `reach`, clear of the points and lines.

        With None for `lines`, they may cross leader lines too.
        """
        if not (labels := self.unplaced(labels)):
            return
        avoided = [*map(_hatched, [*self.reserved, *self.boxes.values()])]
        avoided += [] if lines is None else lines + self.leaders()
        side = max(self.area.size)
        with redirect_stdout(None):  # it prints when nothing fits
            texts = textalloc.allocate(
                self.scratch,
                *np.transpose([self.anchors[label] for label in labels]),
                [label.get_text() for label in labels],
                x_scatter=points[:, 0] if len(points) else None,
                y_scatter=points[:, 1] if len(points) else None,
                x_lines=[line[:, 0] for line in avoided] or None,
                y_lines=[line[:, 1] for line in avoided] or None,
                textsize=[label.get_fontsize() for label in labels],
                fontweight=[label.get_fontweight() for label in labels],
                margin=CLEARANCE / side,
                min_distance=NEAREST / side,
                max_distance=reach / side,
                nbr_candidates=int(min(4 * reach, 500)),
                xlims=self.area.intervalx,
                ylims=self.area.intervaly,
                draw_all=False,
                avoid_label_lines_overlap=lines is not None,
                va="bottom",
                parse_math=False,
            )[2]
        to_points = self.scratch.transData.inverted()
        for label, text in zip(labels, texts, strict=True):
            if text is not None:
                self.boxes[label] = text.get_window_extent().transformed(to_points)


def _hatched(box: Bbox) -> Floats:
    """Fill a box with a zigzag, as textalloc can avoid lines but not boxes."""
    heights = np.linspace(box.ymin, box.ymax, int(box.height / 11) + 2)
    return np.column_stack(
        [np.resize([box.xmin, box.xmax, box.xmax, box.xmin], 2 * len(heights)), heights.repeat(2)]
    )
