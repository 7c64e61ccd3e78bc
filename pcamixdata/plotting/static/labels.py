"""matplotlib's labels, which are placed at whatever size the plot is finally drawn."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.legend import Legend
from matplotlib.offsetbox import AnchoredText
from matplotlib.text import Annotation
from matplotlib.transforms import Affine2D

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting import placement
from pcamixdata.plotting.placement import LEADER_FROM, Room
from pcamixdata.plotting.scenes.palette import MUTED, on_background, text_colour
from pcamixdata.plotting.scenes.scene import NOTE_SIZE, Label, Scene


def extent(ax: Axes) -> Floats:
    """The width and the height of a plot, in points."""
    return np.array(ax.bbox.size) * 72 / ax.figure.dpi


class Name(Annotation):
    """A label that remembers what a user set, so that placing it again does not undo that."""

    is_moved = is_resized = is_hidden = False

    def __init__(self, label: Label, **style: Any) -> None:
        x, y = label.xy
        super().__init__(label.text, (x, y), (4, 4), textcoords="offset points", **style)
        self.label = label
        self.is_moved = self.is_resized = self.is_hidden = False

    def set_x(self, x: float) -> None:
        self.is_moved = True
        super().set_x(x)

    def set_y(self, y: float) -> None:
        self.is_moved = True
        super().set_y(y)

    def set_fontsize(self, fontsize: float | str) -> None:
        self.is_resized = True
        super().set_fontsize(fontsize)

    def set_visible(self, b: bool) -> None:
        self.is_hidden = not b
        super().set_visible(b)

    def measure(self, renderer: Any, font_size: float) -> Floats:
        """Take this size, unless a user chose one, and return the box in pixels."""
        if not self.is_resized:
            super().set_fontsize(font_size)
        super().set_visible(True)
        return np.array(self.get_window_extent(renderer).extents)

    def shift(self, by: Floats) -> None:
        """Move by so many points, or vanish if they are NaN."""
        super().set_visible(not np.isnan(by).any())
        if self.get_visible():
            x, y = self.get_position() + by
            super().set_x(x)
            super().set_y(y)


class Leaders(LineCollection):
    """The lines from marks to labels. Just before they are drawn, they put the labels in place."""

    def __init__(self, ax: Axes, scene: Scene, is_dark: bool, lettering: dict[str, Any]) -> None:
        muted = on_background(MUTED, is_dark)
        super().__init__([], colors=muted, linewidths=0.55, zorder=4.5)
        self.scene, self._ax, self._placed_for = scene, ax, list[Any]()
        self.names = [
            Name(
                label,
                color=text_colour(label.colour, is_dark),
                fontweight="bold" if label.is_singled_out else "normal",
                fontsize=scene.font_size,
                va="bottom",
                zorder=5,
                in_layout=False,
                annotation_clip=False,  # those out of view are hidden below
                **lettering,
            )
            for label in scene.labels
        ]
        # Veils keep labels readable over a cloud. One artist for all is much quicker than one each.
        self.veils = PolyCollection([], facecolors=ax.get_facecolor(), alpha=0.7, zorder=4.6)
        self.veils.set_linewidth(0)
        style = {"color": muted, "fontsize": NOTE_SIZE}
        self.note = AnchoredText("", "lower right", pad=0, borderpad=0.3, prop=style, frameon=False)
        for collection in (self, self.veils):
            ax.add_collection(collection, autolim=False).set_in_layout(False)
        for name in self.names:
            ax.add_artist(name).set_clip_on(False)
        ax.add_artist(self.note).set(in_layout=False, zorder=5)

    def draw(self, renderer: Any) -> None:
        if self._state(renderer) != self._placed_for:
            self._arrange(renderer)
            self._placed_for = self._state(renderer)
        super().draw(renderer)

    def _state(self, renderer: Any) -> list[Any]:
        """All that the places of the labels depend on."""
        ax = self._ax
        names = [
            (name.get_text(), hash(name.get_fontproperties()), name.xyann, name.is_hidden)
            for name in self.names
            if name.axes
        ]
        size = np.round(extent(ax))
        return [*size, *ax.viewLim.extents, ax.figure.dpi, type(renderer), names]

    def _arrange(self, renderer: Any) -> None:
        ax, scale = self._ax, 72 / self._ax.figure.dpi
        to_points = ax.transData + Affine2D().scale(scale)
        self.note.txt.set_text(self.scene.note(len(self.names), 0))  # at its longest
        furniture = [self.note, *(item for item in ax.get_children() if isinstance(item, Legend))]
        reserved = scale * np.array(
            [item.get_window_extent(renderer).extents for item in furniture]
        )
        room = Room.of(self.scene, to_points.transform, scale * np.array(ax.bbox.extents), reserved)
        names = [name for name in self.names if name.axes and not name.is_hidden]
        anchors = to_points.transform(np.reshape([name.xy for name in names], (-1, 2)))
        in_view = room.holds(anchors)
        for name, is_in_view in zip(names, in_view, strict=True):
            name.shift(np.full(2, 0 if is_in_view else np.nan))
        names, anchors = [name for name in names if name.get_visible()], anchors[in_view]
        boxes = self._place(renderer, names, anchors, room)

        is_placed = ~np.isnan(boxes[:, 0])
        boxes, anchors = boxes[is_placed], anchors[is_placed]
        self.note.txt.set_text(self.scene.note(len(names), len(boxes)))
        ends = placement.nearest_points(boxes, anchors)
        leaders = np.stack([anchors, ends], axis=1)[np.hypot(*(ends - anchors).T) > LEADER_FROM]
        to_data = to_points.inverted().transform
        self.set_segments([to_data(leader) for leader in leaders])
        self.veils.set_verts([to_data(box[[[0, 1], [2, 1], [2, 3], [0, 3]]]) for box in boxes])

    def _place(self, renderer: Any, names: list[Name], anchors: Floats, room: Room) -> Floats:
        """Move the names, round those that a user moved, and return their boxes in points."""
        free = np.flatnonzero([not name.is_moved for name in names])
        labels = [names[at].label for at in free]
        for font_size in placement.font_sizes(self.scene, room):
            boxes = np.reshape([name.measure(renderer, font_size) for name in names], (-1, 4))
            boxes = boxes * 72 / self._ax.figure.dpi
            rest = replace(room, reserved=np.vstack([room.reserved, np.delete(boxes, free, 0)]))
            placed = placement.place(labels, anchors[free], boxes[free, 2:] - boxes[free, :2], rest)
            if placement.is_complete(labels, placed):
                break
        for at, box in zip(free, placed, strict=True):
            names[at].shift(box[:2] - boxes[at, :2])
        boxes[free] = placed
        return boxes
