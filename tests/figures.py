"""What a drawn plot shows."""

from itertools import combinations

import numpy as np
from matplotlib.collections import PathCollection


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def names(ax):
    return sorted(text.get_text() for text in drawn(ax).texts if text.get_visible())


def points(ax):
    clouds = [item.get_offsets() for item in ax.collections if isinstance(item, PathCollection)]
    return np.concatenate(clouds).data


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()] if ax.get_legend() else []


def assert_readable(ax):
    """No label lies over another, over the legend or outside the plot, and nothing is clipped."""
    boxes = {t.get_text(): t.get_window_extent() for t in drawn(ax).texts if t.get_visible()}
    for name, box in boxes.items():
        assert all(ax.bbox.padded(2).contains(*corner) for corner in box.corners()), name
    if ax.get_legend():
        boxes["the legend"] = ax.get_legend().get_window_extent()
    for first, second in combinations(boxes, 2):
        assert not boxes[first].overlaps(boxes[second]), (
            first,
            second,
            boxes[first],
            boxes[second],
        )
    assert all(
        ax.figure.bbox.padded(1).contains(*corner) for corner in ax.get_tightbbox().corners()
    )
