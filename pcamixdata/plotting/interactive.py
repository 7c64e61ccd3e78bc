"""Drawing a scene with plotly. The scene's sizes are in points, and plotly's in pixels.

No trace uses WebGL, whose points would cover all labels and arrows. Scenes are thinned instead.
"""

from html import escape
from itertools import groupby
from textwrap import wrap
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go
from plotly.io import templates

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting import placement
from pcamixdata.plotting.layout import (
    cell_texts,
    corners,
    emptiest_corner,
    fitted,
    legend_columns,
)
from pcamixdata.plotting.placement import LEADER_FROM, Room
from pcamixdata.plotting.scenes.names import name_text, short, short_names, text_width
from pcamixdata.plotting.scenes.palette import FAINT, GREY, INK, MUTED, on_background, text_colour
from pcamixdata.plotting.scenes.scene import (
    BAR_WIDTH,
    FILL_OPACITY,
    FONT_SIZE,
    Arrows,
    Axis,
    Bars,
    Cells,
    Label,
    Legend,
    Lines,
    Marker,
    Marks,
    Points,
    Scene,
)

Spec: TypeAlias = dict[str, Any]  # a trace, or a part of the layout

PIXELS = 4 / 3  # in a point
TOOLTIP_LETTERS = 50  # on one line
SYMBOLS: dict[Marker, str] = {
    "o": "circle",
    "^": "triangle-up",
    "s": "square",
    "v": "triangle-down",
    "P": "cross",
    "<": "triangle-left",
    ">": "triangle-right",
    "p": "pentagon",
    "D": "diamond",
    "X": "x",
    "h": "hexagon",
}
SILENT: Spec = {"hoverinfo": "skip", "showlegend": False}
EMPTY: Spec = {"x": [None], "y": [None], "mode": "markers"}
DASHES = {"solid": "solid", "dashed": "5px,3px", None: None}


def as_plotly(scene: Scene, width: float | None = None, dark: bool | None = None) -> go.Figure:
    """Draw a scene, `width` pixels wide. Labels keep their distance from their marks on zooming.

    Unless `dark` says otherwise, it is dark if plotly's default template is.
    """
    dark = "dark" in str(templates.default) if dark is None else dark
    return _Painter(scene, width, dark).paint()


class _Painter:
    def __init__(self, scene: Scene, width: float | None, is_dark: bool) -> None:
        self.scene, self.is_dark = scene, is_dark
        self.width = 72 * scene.size[0] if width is None else width / PIXELS
        # A list of names needs its height however narrow the page is.
        shrinking = (
            1 if scene.y.lists_names and not scene.cells else self.width / 72 / scene.size[0]
        )
        height = max(72 * scene.size[1] * shrinking - 100, 200)
        self.left = self.tick_room(scene.y, height) + 22
        self.right = 75 if scene.colour_bar and scene.colour_bar.is_shown else 12
        self.extent = np.array([max(self.width - self.left - self.right, 50), height])
        if scene.cells:
            self.extent[1] = self.extent[0]
        self.under = 42 + FONT_SIZE * scene.x.has_two_lines
        if scene.x.lists_names:
            self.under = 0.75 * self.tick_room(scene.x, self.extent[0]) + 15
        self.view = self.limits()

    def paint(self) -> go.Figure:
        scene = self.scene
        traces = self.cells(scene.cells) if scene.cells else []
        for layer in scene.layers:
            match layer:
                case Points():
                    trace = self.points(layer)
                case Arrows():
                    trace = self.arrows(layer)
                case Lines():
                    trace = self.lines(layer)
                case Bars():
                    trace = self.bars(layer)
            traces.append(trace | {"legendgroup": layer.key, "showlegend": False})
        if scene.colour_bar:  # it shows only if a trace uses it, and arrows cannot
            traces.append(EMPTY | SILENT | {"marker": {"color": [0], "coloraxis": "coloraxis"}})
        labels, note = self.labels()
        layout = self.layout(note)
        for number, legend in enumerate(scene.legends, 1):
            name = "legend" if number == 1 else f"legend{number}"
            layout[name] = self.legend(legend)
            traces += [key | {"legend": name} for key in self.keys(legend)]
        return go.Figure(traces + labels, layout)

    def colour(self, colour: str, opacity: float = 1) -> str:
        red, green, blue = bytes.fromhex(on_background(colour, self.is_dark)[1:])
        return f"rgba({red},{green},{blue},{opacity:.2f})"

    def tick_room(self, axis: Axis, length: float) -> float:
        if not axis.lists_names:
            return 28
        axis, size = fitted(axis, length, self.scene.font_size)
        return size * max(map(text_width, (axis.ticks or {}).values()))

    def limits(self) -> Floats:
        """The lower left and the upper right corner of the first view."""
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
        if scene.has_same_scale:  # given limits narrow the plot instead
            spans = np.abs(view[1] - view[0])
            self.extent = spans * (self.extent / spans).min()
        return view

    def to_points(self, xy: Floats) -> Floats:
        return (xy - self.view[0]) / (self.view[1] - self.view[0]) * self.extent

    def pointing(self, layer: Marks, repeats: int = 1) -> Spec:
        """What pointing at a mark tells. A mark may be drawn with several points."""
        if layer.names is None:
            return {"hoverinfo": "skip"}
        axes = zip((self.scene.x, self.scene.y), "xy", layer.xy.T, strict=True)
        lines, details = ["<b>%{hovertext}</b>"], {}
        for axis, letter, values in axes:
            if isinstance(layer, Arrows):
                details[f"Correlation with {axis.name}"] = values
            elif axis.name:
                lines.append(f"{_plain(axis.name)}: %{{{letter}:.4~r}}")
        details |= layer.details
        lines += [f"{_plain(name)}: %{{customdata[{at}]:.3~r}}" for at, name in enumerate(details)]
        names = [_wrapped(name_text(name)) for name in layer.names.tolist()]
        table = np.array(list(details.values()), np.float32).T
        return {
            "hovertext": np.array(names, object).repeat(repeats),
            "customdata": table.repeat(repeats, axis=0) if details else None,
            "hovertemplate": "<br>".join(lines) + f"<extra>{_plain(layer.key or '')}</extra>",
        }

    def points(self, layer: Points) -> Spec:
        marker = {
            "symbol": SYMBOLS[layer.marker] + "-open" * layer.is_hollow,
            "size": max(PIXELS * layer.diameter, 3) * (1.3 if layer.marker in "^v<>PX" else 1),
            "color": self.colour(layer.colour),
            "opacity": layer.opacity,
        }
        if layer.shades is not None:
            marker |= {"color": layer.shades, "coloraxis": "coloraxis"}
        # On a map, single precision is finer than any zoom, and halves the size of a file.
        x, y = layer.xy.T.astype(np.float32 if self.scene.has_origin else float)
        return {"mode": "markers", "x": x, "y": y, "marker": marker} | self.pointing(layer)

    def arrows(self, layer: Arrows) -> Spec:
        x, y = _joined([np.array([(0, 0), tip]) for tip in layer.tips])
        colour, is_tip = self.colour(layer.colour, layer.opacity), np.arange(len(x)) % 3 == 1
        head = {"symbol": "arrow", "angleref": "previous", "size": 9 * is_tip, "color": colour}
        trace = {
            "mode": "lines+markers",
            "x": x,
            "y": y,
            "line": {"color": colour, "width": PIXELS, "dash": DASHES[layer.stroke]},
            "marker": head | {"opacity": 1, "line": {"width": 0}},
        } | self.pointing(layer, repeats=3)
        # All arrows start at the origin, where pointing must tell of none.
        return trace | {
            "hovertemplate": np.where(is_tip, trace["hovertemplate"], "<extra></extra>")
        }

    def lines(self, layer: Lines) -> Spec:
        x, y = _joined(layer.paths)
        line = {
            "color": self.colour(layer.colour, layer.opacity),
            "width": PIXELS * layer.width,
            "dash": DASHES[layer.stroke],
        }
        fill = {"fill": "toself", "fillcolor": self.colour(layer.colour, FILL_OPACITY)}
        trace = {"mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}
        return trace | (fill if layer.is_filled else {})

    def bars(self, layer: Bars) -> Spec:
        return {
            "type": "bar",
            "x": layer.xy[:, 0],
            "y": layer.xy[:, 1],
            "orientation": "h" if layer.is_horizontal else "v",
            "width": BAR_WIDTH,
            "marker": {"color": self.colour(layer.colour, layer.opacity)},
            "text": [_plain(text) for text in layer.texts],
            "textposition": "outside",
            "cliponaxis": False,
        } | self.pointing(layer)

    def cells(self, cells: Cells) -> list[Spec]:
        names = [_wrapped(name) for name in cells.names]
        matrix = {"type": "heatmap", "z": cells.values, "coloraxis": "coloraxis"}
        matrix["hovertext"] = [[f"{row}<br>{column}" for column in names] for row in names]
        matrix["hovertemplate"] = "<b>%{hovertext}</b><br>%{z:.3f}<extra></extra>"
        size, texts = cell_texts(cells, self.extent.min(), self.scene.font_size)
        if not texts:
            return [matrix]
        x, y, text, colours = zip(*texts, strict=True)
        font = {"size": PIXELS * size, "color": colours}
        return [matrix, {"mode": "text", "x": x, "y": y, "text": text, "textfont": font} | SILENT]

    def labels(self) -> tuple[list[Spec], str]:
        """Return traces of the labels that fit, and the note on what is left out."""
        scene, (width, height) = self.scene, self.extent
        note_width = 0.85 * FONT_SIZE * text_width(scene.note(len(scene.labels), 0))
        reserved = [(width - note_width, 0, width, 1.4 * FONT_SIZE)]
        reserved += [self.legend_box(legend) for legend in scene.legends if legend.place]
        room = Room.of(scene, self.to_points, np.array([0, 0, width, height]), np.array(reserved))
        labels = [label for label in scene.labels if room.holds(self.to_points(label.xy))]
        labels.sort(key=lambda label: -label.importance)
        anchors = self.to_points(np.reshape([label.xy for label in labels], (-1, 2)))
        shapes = [
            (text_width(each.text) * (1 + 0.08 * each.is_singled_out), 1.1) for each in labels
        ]
        for size in placement.font_sizes(scene, room):
            # plotly writes a text in one of eight directions from its point.
            boxes = placement.place(labels, anchors, size * np.array(shapes), room, directions=8)
            if placement.is_complete(labels, boxes):
                break
        offsets = placement.nearest_points(boxes, anchors) - anchors
        placed = [pair for pair in zip(labels, offsets, strict=True) if not np.isnan(pair[1][0])]
        traces = []
        for key, own in groupby(sorted(placed, key=_group), _group):
            named, away = zip(*own, strict=True)
            for trace in self.label_traces(named, PIXELS * np.array(away), PIXELS * size):
                traces.append(trace | SILENT | {"legendgroup": key})
        return traces, scene.note(len(labels), len(placed))

    def label_traces(self, labels: tuple[Label, ...], offsets: Floats, size: float) -> list[Spec]:
        """Annotations would stay when the legend hides their marks, so labels are traces.

        plotly sets a text off from its marker by 1 + 0.625 times the marker's size, so a marker
        that cannot be seen holds each label at its distance. A leader is a marker too: a stroke.
        """
        x, y = np.transpose([label.xy for label in labels])
        across, up = np.sign(offsets.round(3)).astype(int).T
        texts = {
            "mode": "markers+text",
            "text": [_plain(label.text) for label in labels],
            "textposition": [
                f"{('middle', 'top', 'bottom')[level]} {('center', 'right', 'left')[side]}"
                for side, level in zip(across, up, strict=True)
            ],
            "textfont": {
                "size": size,
                "color": [text_colour(label.colour, self.is_dark) for label in labels],
                "weight": [700 if label.is_singled_out else 400 for label in labels],
                "shadow": "auto",
            },
            "marker": {"size": (np.abs(offsets).max(axis=1) - 1) / 0.625, "opacity": 0},
        }
        lengths = np.hypot(*offsets.T)
        lengths *= lengths > PIXELS * LEADER_FROM
        stroke = {
            "symbol": "line-ns",
            "size": lengths / 1.4,  # this symbol is 1.4 times as long as its size
            "standoff": lengths / 2,
            "angle": np.degrees(np.arctan2(*-offsets.T)),
            "line": {"color": self.colour(MUTED), "width": 0.7},
            "opacity": 1,
        }
        return [{"mode": "markers", "marker": stroke, "x": x, "y": y}, texts | {"x": x, "y": y}]

    def keys(self, legend: Legend) -> list[Spec]:
        """Empty traces stand in the legend, so that its signs are large and opaque."""
        traces = []
        for text, (name, key) in zip(short_names(legend.keys), legend.keys.items(), strict=True):
            colour = self.colour(key.colour)
            symbol = SYMBOLS[key.marker or "o"] + "-open" * key.is_hollow
            parts = ["lines"] * bool(key.stroke) + ["markers"] * bool(key.marker)
            trace = EMPTY | {"mode": "+".join(parts), "showlegend": True}
            trace["marker"] = {"symbol": symbol, "color": colour, "size": 8}
            trace["line"] = {"color": colour, "dash": DASHES[key.stroke]}
            traces.append(trace | {"name": _plain(text), "legendgroup": name})
        return traces

    def legend_corner(self, legend: Legend) -> Floats:
        """Where a legend is pinned, as shares of the plot's width and height."""
        place = emptiest_corner(self.scene) if legend.place == "best" else str(legend.place)
        sides = [("right" in place) - ("left" in place), ("upper" in place) - ("lower" in place)]
        return (1 + np.array(sides)) / 2

    def legend_box(self, legend: Legend) -> Any:
        texts = [*short_names(legend.keys), *([short(legend.title)] if legend.title else [])]
        size = legend.font_size * np.array([max(map(text_width, texts)) + 4, 1.7 * len(texts) + 1])
        low = self.legend_corner(legend) * (self.extent - size)
        return (*low, *(low + size))

    def legend(self, legend: Legend) -> Spec:
        style = {
            "title": {"text": _plain(short(legend.title or ""))},
            "font": {"size": PIXELS * legend.font_size},
            "tracegroupgap": 0,
        }
        if legend.place is None:
            below = {"x": 0.5, "y": -self.under / self.extent[1], "orientation": "h"}
            return style | below | {"xanchor": "center", "yanchor": "top"}
        x, y = self.legend_corner(legend)
        anchors = ("left", "center", "right")[int(2 * x)], ("bottom", "middle", "top")[int(2 * y)]
        return style | {"x": x, "y": y, "xanchor": anchors[0], "yanchor": anchors[1]}

    def axis(self, axis: Axis, side: int) -> Spec:
        axis, size = fitted(axis, self.extent[side], self.scene.font_size)
        spec = {
            "title": {"text": _plain(axis.title), "standoff": 8},
            "range": self.view[:, side].tolist(),
            "showgrid": axis.has_grid,
            "gridcolor": self.colour(FAINT),
            "zeroline": self.scene.has_origin,
            "zerolinecolor": self.colour(FAINT),
            "showline": not self.scene.cells,
            "linecolor": self.colour(GREY),
            "ticks": "" if axis.lists_names else "outside",
            "tickcolor": self.colour(GREY),
        }
        if axis.ticks is not None:
            spec["tickvals"] = list(axis.ticks)
            spec["ticktext"] = [
                f"<b>{_plain(text)}</b>" if at in axis.headings else _plain(text)
                for at, text in axis.ticks.items()
            ]
            spec["tickfont"] = {"size": PIXELS * size}
            spec["tickangle"] = -45 if axis.lists_names and side == 0 else 0
        return spec

    def layout(self, note: str) -> Spec:
        scene, (width, height) = self.scene, self.extent
        top, bottom = 34, self.under
        for legend in scene.legends:
            if legend.place is None:
                rows = -(-len(legend.keys) // legend_columns(legend, 0.9 * width))
                bottom += 1.7 * legend.font_size * (rows + 1)
        background = "#111111" if self.is_dark else "#ffffff"
        margins = {"l": self.left, "r": self.width - self.left - width, "t": top, "b": bottom}
        layout = {
            "template": {},
            "title": {"text": _plain(scene.title), "x": 0.5, "font": {"size": 12 * PIXELS}},
            "font": {
                "family": "Arial, sans-serif",
                "size": PIXELS * FONT_SIZE,
                "color": self.colour(INK),
            },
            "width": round(PIXELS * self.width),
            "height": round(PIXELS * (top + height + bottom)),
            "margin": {side: max(round(PIXELS * room), 0) for side, room in margins.items()},
            "paper_bgcolor": background,
            "plot_bgcolor": background,
            "xaxis": self.axis(scene.x, 0),
            "yaxis": self.axis(scene.y, 1) | ({"scaleanchor": "x"} if scene.has_same_scale else {}),
            "hovermode": "closest",
            "barmode": "overlay",
            "showlegend": bool(scene.legends),
        }
        if note:
            corner = {"x": 1, "y": 0, "xref": "paper", "yref": "paper", "showarrow": False}
            font = {"size": 0.85 * PIXELS * FONT_SIZE, "color": self.colour(MUTED)}
            layout["annotations"] = [corner | {"text": _plain(note), "font": font}]
        if bar := scene.colour_bar:
            title = {"text": _plain(short(bar.title)), "side": "right"}
            layout["coloraxis"] = {
                "colorscale": bar.colours,
                "cmin": bar.low,
                "cmax": bar.high,
                "showscale": bar.is_shown,
                "colorbar": {"title": title, "thickness": 14, "len": 0.7, "outlinewidth": 0},
            }
        return layout


def _group(placed: tuple[Label, Floats]) -> str:
    return placed[0].key or ""


def _joined(paths: Any) -> Floats:
    """Return x and y of several paths in one line, which NaN breaks."""
    return np.vstack([part for path in paths for part in (path, [(np.nan, np.nan)])]).T


def _plain(text: str) -> str:
    """Keep plotly from reading users' text as tags, a formula or a field of a template."""
    entities = escape(text, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")
    return entities.replace("\n", "<br>")


def _wrapped(name: str) -> str:
    return _plain("\n".join(wrap(name, TOOLTIP_LETTERS)) if len(name) > TOOLTIP_LETTERS else name)
