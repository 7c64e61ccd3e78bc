"""plotly's layout. Its margins and limits are set here, so that labels can be placed for them."""

from html import escape
from math import ceil
from typing import Any, TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.layout import corners, emptiest_corner, fitted, legend_columns, title_size
from pcamixdata.plotting.scenes.names import short, short_names, text_width
from pcamixdata.plotting.scenes.palette import FAINT, GREY, INK, MUTED, on_background
from pcamixdata.plotting.scenes.scene import FONT_SIZE, NOTE_SIZE, Axis, Bars, Legend, Scene

Spec: TypeAlias = dict[str, Any]  # a trace, or a part of the layout

PIXELS = 4 / 3  # in a point
# The room that things take round the plot, in points.
TITLE, NUMBERS, AXIS_TITLE, COLOUR_BAR, EDGE = 34, 24, 22, 75, 12
LEGEND_LINE = 1.7  # in font sizes
LEAST_HEIGHT = 200


def plain(text: str) -> str:
    """Keep plotly from reading users' text as tags, a formula or a field of a template."""
    entities = escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
    return entities.replace("\n", "<br>")


def legend_name(number: int) -> str:
    return f"legend{number + 1}" if number else "legend"


class Frame:
    def __init__(self, scene: Scene, width: float | None, is_dark: bool) -> None:
        self.scene, self.is_dark = scene, is_dark
        self.background = "#111111" if is_dark else "#ffffff"
        full_width, height = 72 * np.array(scene.size)
        self.width = full_width if width is None else width / PIXELS
        if not scene.y.lists_names:  # a list needs its height however narrow the page is
            height *= self.width / full_width
        height = max(height - TITLE - NUMBERS - AXIS_TITLE, LEAST_HEIGHT)
        self.left = self._tick_room(scene.y, height) + AXIS_TITLE + 4
        right = COLOUR_BAR if scene.colour_bar and scene.colour_bar.is_shown else EDGE
        across = max(self.width - self.left - right, 50)
        self.extent = np.array([across, across if scene.cells else height])
        self.under = 0.8 * self._tick_room(scene.x, across) + AXIS_TITLE
        self.under += FONT_SIZE * scene.x.has_two_lines
        self.view = self._first_view()
        if scene.has_same_scale:  # given limits narrow the plot
            spans = np.abs(self.view[1] - self.view[0])
            self.extent = spans * (self.extent / spans).min()

    def colour(self, colour: str, opacity: float = 1) -> str:
        red, green, blue = bytes.fromhex(on_background(colour, self.is_dark)[1:])
        return f"rgba({red},{green},{blue},{opacity:.2f})"

    def to_points(self, xy: Floats) -> Floats:
        return (xy - self.view[0]) / (self.view[1] - self.view[0]) * self.extent

    def legend_box(self, legend: Legend) -> Floats:
        """Estimate what a legend inside the plot covers."""
        texts = [*short_names(legend.keys), *([short(legend.title)] if legend.title else [])]
        size = np.array([max(map(text_width, texts)) + 4, LEGEND_LINE * len(texts) + 1])
        low = self._legend_corner(legend) * (self.extent - legend.font_size * size)
        return np.append(low, low + legend.font_size * size)

    def layout(self, note: str) -> Spec:
        scene, (width, height), bottom = self.scene, self.extent, self.under
        for legend in scene.legends:
            if legend.place is None:
                rows = ceil(len(legend.keys) / legend_columns(legend, 0.9 * width))
                bottom += LEGEND_LINE * legend.font_size * (rows + 1)
        margins = {"l": self.left, "r": self.width - self.left - width, "t": TITLE, "b": bottom}
        title_font = self._font(title_size(scene.title, self.width), INK)
        layout = {
            "template": {},
            "title": {"text": plain(scene.title), "x": 0.5, "font": title_font},
            "font": self._font(FONT_SIZE, INK) | {"family": "Arial, sans-serif"},
            "width": round(PIXELS * self.width),
            "height": round(PIXELS * (TITLE + height + bottom)),
            "margin": {side: max(round(PIXELS * room), 0) for side, room in margins.items()},
            "paper_bgcolor": self.background,
            "plot_bgcolor": self.background,
            "xaxis": self._axis(scene.x, 0),
            "yaxis": self._axis(scene.y, 1)
            | {"scaleanchor": "x" if scene.has_same_scale else None},
            "hovermode": "closest",
            "barmode": "overlay",
            "showlegend": bool(scene.legends),
        }
        layout |= {legend_name(at): self._legend(legend) for at, legend in enumerate(scene.legends)}
        if note:
            corner = {"x": 1, "y": 0, "xref": "paper", "yref": "paper", "showarrow": False}
            layout["annotations"] = [corner | {"text": note, "font": self._font(NOTE_SIZE, MUTED)}]
        if bar := scene.colour_bar:
            title = {"text": plain(short(bar.title)), "side": "right"}
            layout["coloraxis"] = {
                "colorscale": bar.colours,
                "cmin": bar.low,
                "cmax": bar.high,
                "showscale": bar.is_shown,
                "colorbar": {"title": title, "thickness": 14, "len": 0.7, "outlinewidth": 0},
            }
        return layout

    def _font(self, size: float, colour: str) -> Spec:
        return {"size": PIXELS * size, "color": self.colour(colour)}

    def _tick_room(self, axis: Axis, length: float) -> float:
        if not axis.lists_names:
            return NUMBERS
        axis, size = fitted(axis, length, self.scene.font_size)
        return size * max(map(text_width, (axis.ticks or {}).values()))

    def _first_view(self) -> Floats:
        """Return its lower left and its upper right corner."""
        scene = self.scene
        low, high = corners(scene)
        spans = np.where(high > low, high - low, 1) * (1 + 2 * scene.margin)
        if scene.has_same_scale:
            spans = self.extent * (spans / self.extent).max()
        view = (low + high) / 2 + np.outer([-0.5, 0.5], spans)
        if any(isinstance(layer, Bars) for layer in scene.layers):  # they stand on their axis
            view[0] = np.where(low == 0, 0, view[0])
        for side, axis in enumerate((scene.x, scene.y)):
            view[:, side] = axis.limits or view[:, side]
        return view

    def _axis(self, whole: Axis, side: int) -> Spec:
        axis, size = fitted(whole, self.extent[side], self.scene.font_size)
        spec = {
            "title": {"text": plain(axis.title), "standoff": 8},
            "range": self.view[:, side].tolist(),
            "showgrid": axis.has_grid,
            "gridcolor": self.colour(FAINT),
            "zeroline": self.scene.has_origin,
            "zerolinecolor": self.colour(FAINT),
            "showline": not self.scene.cells,
            "linecolor": self.colour(GREY),
            "ticks": "outside",
            "tickcolor": self.colour(GREY, opacity=not axis.lists_names),
            "tickfont": self._font(size, INK),
        }
        if axis.ticks is not None:
            spec["tickvals"] = list(axis.ticks)
            spec["ticktext"] = [
                f"<b>{plain(text)}</b>" if at in axis.headings else plain(text)
                for at, text in axis.ticks.items()
            ]
            spec["tickangle"] = -45 if axis.lists_names and side == 0 else 0
        return spec

    def _legend_corner(self, legend: Legend) -> Floats:
        """Where a legend is pinned, as shares of the plot's width and height."""
        place = emptiest_corner(self.scene) if legend.place == "best" else str(legend.place)
        sides = [("right" in place) - ("left" in place), ("upper" in place) - ("lower" in place)]
        return (1 + np.array(sides)) / 2

    def _legend(self, legend: Legend) -> Spec:
        style = {
            "title": {"text": plain(short(legend.title or ""))},
            "font": self._font(legend.font_size, INK),
            "tracegroupgap": 0,
        }
        if legend.place is None:
            below = {"x": 0.5, "y": -self.under / self.extent[1], "orientation": "h"}
            return style | below | {"xanchor": "center", "yanchor": "top"}
        x, y = self._legend_corner(legend)
        anchors = ("left", "center", "right")[int(2 * x)], ("bottom", "middle", "top")[int(2 * y)]
        return style | {"x": x, "y": y, "xanchor": anchors[0], "yanchor": anchors[1]}
