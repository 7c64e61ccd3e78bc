"""matplotlib's artists for the layers and the axes of a scene."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import ListedColormap, Normalize, to_rgba
from matplotlib.patches import FancyArrowPatch

from pcamixdata.plotting.layout import cell_texts, fitted, title_size
from pcamixdata.plotting.placement import narrowness
from pcamixdata.plotting.scenes.names import short
from pcamixdata.plotting.scenes.palette import FAINT, GREY, INK, brightness, on_background
from pcamixdata.plotting.scenes.scene import (
    BAR_WIDTH,
    FILL_OPACITY,
    FONT_SIZE,
    Arrows,
    Bars,
    Cells,
    Lines,
    Points,
    Scene,
)
from pcamixdata.plotting.static.fonts import families_for
from pcamixdata.plotting.static.labels import Leaders, extent
from pcamixdata.plotting.static.legends import add_legend

MOST_VECTOR_MARKS = 3000  # past this, a vector file holds them as one image


class Rescaler(Artist):
    """Fits automatic limits to the data again, before anything is drawn at a new size.

    To keep both axes on one scale, matplotlib widens their limits, and would never narrow them.
    """

    zorder = -1
    _size = (0.0, 0.0)

    def draw(self, renderer: Any) -> None:
        if isinstance(self.axes, Axes) and self._size != tuple(self.axes.bbox.size):
            self._size = self.axes.bbox.width, self.axes.bbox.height
            self.axes.autoscale_view()
            self.axes.apply_aspect()


class Painter:
    def __init__(self, scene: Scene, ax: Axes) -> None:
        self.scene, self.ax = scene, ax
        self.is_dark = brightness(ax.get_facecolor()) < 0.5
        # Users' text stays text: a dollar sign starts no formula.
        self.lettering: dict[str, Any] = {
            "fontfamily": families_for(_all_text(scene)),
            "parse_math": False,
            "usetex": False,
        }
        self.shading: dict[str, Any] = {}
        if bar := scene.colour_bar:
            self.shading = {
                "cmap": ListedColormap(bar.colours),
                "norm": Normalize(bar.low, bar.high),
            }
        count = sum(len(layer.xy) for layer in scene.layers if isinstance(layer, Points))
        self.is_dense = count > MOST_VECTOR_MARKS

    def paint(self) -> None:
        scene, ax = self.scene, self.ax
        for depth, layer in zip(np.linspace(1, 1.9, len(scene.layers)), scene.layers, strict=True):
            style = {"color": self.colour(layer.colour), "alpha": layer.opacity, "zorder": depth}
            match layer:
                case Points():
                    self.points(layer, style)
                case Arrows():
                    self.arrows(layer, style)
                case Lines():
                    self.lines(layer, style)
                case Bars():
                    self.bars(layer, style)
        if scene.colour_bar and scene.colour_bar.is_shown:
            bar = ax.figure.colorbar(ScalarMappable(**self.shading), ax=ax, shrink=0.7, aspect=28)
            bar.set_label(short(scene.colour_bar.title), **self.lettering)
            bar.ax.tick_params(labelsize=FONT_SIZE)
        if scene.cells:
            self.cells(scene.cells)
        self.frame()
        for legend in scene.legends:
            add_legend(ax, scene, legend, self.is_dark, self.lettering)
        if scene.labels or scene.note(0, 0):
            Leaders(ax, scene, self.is_dark, self.lettering)

    def colour(self, colour: str) -> str:
        return on_background(colour, self.is_dark)

    def points(self, layer: Points, style: dict[str, Any]) -> None:
        if layer.shades is not None:
            style |= {"color": None, "c": layer.shades, **self.shading}
        elif layer.is_hollow:
            style |= {"color": None, "edgecolors": style["color"], "facecolors": "none"}
        self.ax.scatter(
            layer.xy[:, 0],
            layer.xy[:, 1],
            s=(layer.diameter * narrowness(extent(self.ax)[0])) ** 2,
            marker=layer.marker,
            linewidths=float(layer.is_hollow),
            rasterized=self.is_dense and layer.is_cloud,
            **style,
        )

    def arrows(self, layer: Arrows, style: dict[str, Any]) -> None:
        style |= {"arrowstyle": "-|>", "mutation_scale": 9, "shrinkA": 0, "shrinkB": 0}
        for x, y in layer.tips:
            arrow = FancyArrowPatch((0, 0), (x, y), linestyle=layer.stroke, **style)
            self.ax.add_artist(arrow).set_in_layout(False)
        self.ax.update_datalim(layer.tips)

    def lines(self, layer: Lines, style: dict[str, Any]) -> None:
        style |= {"linewidths": layer.width, "linestyles": layer.stroke}
        style["rasterized"] = len(layer.paths) > MOST_VECTOR_MARKS
        if layer.is_filled:
            colour, opacity = style.pop("color"), style.pop("alpha")
            style["edgecolors"] = to_rgba(colour, opacity)
            style["facecolors"] = to_rgba(colour, FILL_OPACITY)
        kind = PolyCollection if layer.is_filled else LineCollection
        self.ax.add_collection(kind(layer.paths, **style)).set_in_layout(False)

    def bars(self, layer: Bars, style: dict[str, Any]) -> None:
        x, y = layer.xy.T
        if layer.is_horizontal:
            bars = self.ax.barh(y, x, BAR_WIDTH, in_layout=False, **style)
        else:
            bars = self.ax.bar(x, y, BAR_WIDTH, in_layout=False, **style)
        if layer.texts:
            size = self.scene.font_size
            self.ax.bar_label(bars, layer.texts, padding=3, fontsize=size, **self.lettering)

    def cells(self, cells: Cells) -> None:
        self.ax.imshow(cells.values, **self.shading)
        size, texts = cell_texts(cells, 0.95 * extent(self.ax).min(), self.scene.font_size)
        style: dict[str, Any] = {"ha": "center", "va": "center_baseline", "in_layout": False}
        for x, y, text, colour in texts:
            self.ax.text(x, y, text, color=colour, fontsize=size, **style)

    def frame(self) -> None:
        """Limits that were not given stay automatic, so that points added later are in view."""
        scene, ax = self.scene, self.ax
        if scene.has_origin:
            for add_line in (ax.axhline, ax.axvline):
                add_line(0, color=self.colour(FAINT), linewidth=0.8, zorder=0, in_layout=False)
        ax.update_datalim(np.reshape(scene.in_view, (-1, 2)))
        ax.margins(scene.margin)
        if scene.has_same_scale:
            is_free = scene.x.limits is None and scene.y.limits is None
            is_shared = len(ax.get_shared_x_axes().get_siblings(ax)) > 1
            ax.set_aspect("equal", "datalim" if is_free and not is_shared else "box")
            ax.add_artist(Rescaler()).set_in_layout(False)
        title = ax.set_title(scene.title, y=1, **self.lettering)  # a given y saves measuring
        title.set_fontsize(
            title_size(scene.title, 1.1 * extent(ax)[0], float(title.get_fontsize()))
        )
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set(color=self.colour(GREY), visible=not scene.cells)
        ax.tick_params(color=self.colour(GREY), labelcolor=self.colour(INK), labelsize=FONT_SIZE)
        ax.set_axisbelow(True)
        lengths = np.full(2, extent(self.ax).min()) if scene.cells else extent(self.ax)
        sides = zip((scene.x, scene.y), (ax.xaxis, ax.yaxis), lengths, strict=True)
        for whole, side, length in sides:
            axis, size = fitted(whole, length, scene.font_size)
            side.set_label_text(axis.title, **self.lettering)
            if axis.ticks is not None:
                style = {"fontsize": size, **self.lettering}
                if axis.lists_names and side is ax.xaxis:
                    style |= {"rotation": 45, "ha": "right", "rotation_mode": "anchor"}
                side.set_ticks(list(axis.ticks))
                texts = side.set_ticklabels(list(axis.ticks.values()), **style)
                for at, text in zip(axis.ticks, texts, strict=True):
                    text.set_fontweight("bold" if at in axis.headings else "normal")
                if axis.lists_names:
                    side.set_tick_params(length=0)
            if axis.has_grid:
                side.grid(color=self.colour(FAINT), linewidth=0.5)
            if axis.limits is not None:
                (ax.set_xlim if side is ax.xaxis else ax.set_ylim)(*axis.limits)


def _all_text(scene: Scene) -> str:
    texts = [scene.title, *(label.text for label in scene.labels)]
    texts += [scene.colour_bar.title] if scene.colour_bar else []
    for axis in (scene.x, scene.y):
        texts += [axis.title, *(axis.ticks or {}).values()]
    for legend in scene.legends:
        texts += [legend.title or "", *legend.keys]
    return "".join(texts)
