"""What a drawn plot shows."""

from itertools import combinations

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.offsetbox import AnchoredText

from pcamixdata.plotting.scenes.scene import Marks


def drawn(ax):
    ax.figure.canvas.draw()
    return ax


def labels(ax):
    return [text for text in drawn(ax).texts if text.get_visible()]


def names(ax):
    return sorted(text.get_text() for text in labels(ax))


def note(ax):
    return "".join(item.txt.get_text() for item in drawn(ax).artists if type(item) is AnchoredText)


def clouds(ax):
    return [item for item in ax.collections if isinstance(item, PathCollection)]


def points(ax):
    return np.concatenate([cloud.get_offsets() for cloud in clouds(ax)]).data


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()] if ax.get_legend() else []


def layers(scene, kind):
    return [layer for layer in scene.layers if isinstance(layer, kind)]


def places(scene, kind=Marks):
    """Where each named mark of a scene stands."""
    named = [layer for layer in layers(scene, kind) if layer.names is not None]
    return {name: xy for layer in named for name, xy in zip(layer.names, layer.xy, strict=True)}


def distance(ax, label):
    """From a label's mark to the nearest point of its text, in typographic points."""
    mark, box = ax.transData.transform(label.xy), label.get_window_extent()
    return np.hypot(*(mark.clip(box.min, box.max) - mark)) * 72 / ax.figure.dpi


def assert_readable(ax):
    """Each label is near its mark, inside the plot, and over no other label or the legend."""
    boxes = {text: text.get_window_extent() for text in labels(ax)}
    for text, box in boxes.items():
        assert all(ax.bbox.padded(2).contains(*corner) for corner in box.corners()), text
        assert not hasattr(text, "xy") or distance(ax, text) <= 30, text
    if ax.get_legend():
        boxes["the legend"] = ax.get_legend().get_window_extent()
    for first, second in combinations(boxes, 2):
        assert not boxes[first].overlaps(boxes[second]), (first, second)
    assert all(
        ax.figure.bbox.padded(1).contains(*corner) for corner in ax.get_tightbbox().corners()
    )
