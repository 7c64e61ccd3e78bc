"""plotly's traces for the layers of a scene and for its legends."""

from collections.abc import Iterable
from textwrap import wrap

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.interactive.frame import PIXELS, Frame, Spec, legend_name, plain
from pcamixdata.plotting.layout import cell_texts
from pcamixdata.plotting.scenes.names import name_text, short_names
from pcamixdata.plotting.scenes.scene import (
    BAR_WIDTH,
    FILL_OPACITY,
    Arrows,
    Bars,
    Cells,
    Layer,
    Lines,
    Marker,
    Marks,
    Points,
    Scene,
)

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
SLIGHT_MARKERS = "^v<>PX"  # plotly draws these smaller than a circle of the same size
DASHES = {"solid": "solid", "dashed": "5px,3px", None: None}
SILENT: Spec = {"hoverinfo": "skip", "showlegend": False}
EMPTY: Spec = {"x": [None], "y": [None], "mode": "markers"}


def mark_traces(frame: Frame) -> list[Spec]:
    scene = frame.scene
    traces = _cells(frame, scene.cells) if scene.cells else []
    for layer in scene.layers:
        traces.append(_trace(frame, layer) | {"legendgroup": layer.key, "showlegend": False})
    if scene.colour_bar:  # it shows only if a trace uses it, and arrows cannot
        traces.append(EMPTY | SILENT | {"marker": {"color": [0], "coloraxis": "coloraxis"}})
    return traces


def key_traces(frame: Frame) -> list[Spec]:
    """Empty traces stand in the legend, so that its signs are large and opaque."""
    traces = []
    for number, legend in enumerate(frame.scene.legends):
        for text, (name, key) in zip(short_names(legend.keys), legend.keys.items(), strict=True):
            colour, symbol = frame.colour(key.colour), _symbol(key.marker or "o", key.is_hollow)
            trace = {
                "mode": "+".join(["lines"] * bool(key.stroke) + ["markers"] * bool(key.marker)),
                "marker": {"symbol": symbol, "color": colour, "size": 8},
                "line": {"color": colour, "dash": DASHES[key.stroke]},
                "name": plain(text),
                "legendgroup": name,
                "legend": legend_name(number),
                "showlegend": True,
            }
            traces.append(EMPTY | trace)
    return traces


def _trace(frame: Frame, layer: Layer) -> Spec:
    match layer:
        case Points():
            return _points(frame, layer) | _pointing(frame.scene, layer)
        case Bars():
            return _bars(frame, layer) | _pointing(frame.scene, layer)
        case Arrows():
            return _arrows(frame, layer)
    assert isinstance(layer, Lines)
    fill = {"fill": "toself", "fillcolor": frame.colour(layer.colour, FILL_OPACITY)}
    return (
        _line(frame, layer, layer.paths, layer.width) | SILENT | (fill if layer.is_filled else {})
    )


def _points(frame: Frame, layer: Points) -> Spec:
    marker = {
        "symbol": _symbol(layer.marker, layer.is_hollow),
        "size": max(PIXELS * layer.diameter, 3) * (1.3 if layer.marker in SLIGHT_MARKERS else 1),
        "color": frame.colour(layer.colour),
        "opacity": layer.opacity,
    }
    if layer.shades is not None:
        marker |= {"color": layer.shades, "coloraxis": "coloraxis"}
    # On a map, single precision is finer than any zoom, and halves the size of a file.
    x, y = layer.xy.T.astype(np.float32 if frame.scene.has_origin else float)
    return {"mode": "markers", "x": x, "y": y, "marker": marker}


def _line(frame: Frame, layer: Lines | Arrows, paths: Iterable[Floats], width: float) -> Spec:
    """Draw several paths as one line, which NaN breaks."""
    x, y = np.vstack([part for path in paths for part in (path, np.full((1, 2), np.nan))]).T
    colour = frame.colour(layer.colour, layer.opacity)
    line = {"color": colour, "width": PIXELS * width, "dash": DASHES[layer.stroke]}
    return {"mode": "lines", "x": x, "y": y, "line": line}


def _arrows(frame: Frame, layer: Arrows) -> Spec:
    """Each arrow is three points: the origin, the tip and a break. Only the tip is marked."""
    trace = _line(frame, layer, [np.array([(0, 0), tip]) for tip in layer.tips], width=1)
    is_tip = np.tile([False, True, False], len(layer.xy))
    head = {"symbol": "arrow", "angleref": "previous", "size": 9 * is_tip, "opacity": 1}
    head |= {"color": trace["line"]["color"], "line": {"width": 0}}
    trace |= _pointing(frame.scene, layer, repeats=3) | {"mode": "lines+markers", "marker": head}
    return trace | {"hovertemplate": np.where(is_tip, trace["hovertemplate"], "<extra></extra>")}


def _bars(frame: Frame, layer: Bars) -> Spec:
    return {
        "type": "bar",
        "x": layer.xy[:, 0],
        "y": layer.xy[:, 1],
        "orientation": "h" if layer.is_horizontal else "v",
        "width": BAR_WIDTH,
        "marker": {"color": frame.colour(layer.colour, layer.opacity)},
        "text": [plain(text) for text in layer.texts],
        "textposition": "outside",
        "cliponaxis": False,
    }


def _cells(frame: Frame, cells: Cells) -> list[Spec]:
    names = [_wrapped(name) for name in cells.names]
    matrix = {
        "type": "heatmap",
        "z": cells.values,
        "coloraxis": "coloraxis",
        "hovertext": [[f"{row}<br>{column}" for column in names] for row in names],
        "hovertemplate": "<b>%{hovertext}</b><br>%{z:.3f}<extra></extra>",
    }
    size, texts = cell_texts(cells, frame.extent.min(), frame.scene.font_size)
    if not texts:
        return [matrix]
    x, y, text, colours = zip(*texts, strict=True)
    font = {"size": PIXELS * size, "color": colours}
    return [matrix, {"mode": "text", "x": x, "y": y, "text": text, "textfont": font} | SILENT]


def _pointing(scene: Scene, layer: Marks, repeats: int = 1) -> Spec:
    """What pointing at a mark tells. A mark may be drawn with several points."""
    if layer.names is None:
        return SILENT
    lines, details = ["<b>%{hovertext}</b>"], {}
    for axis, letter, values in zip((scene.x, scene.y), "xy", layer.xy.T, strict=True):
        if axis.name and isinstance(layer, Arrows):
            details[f"Correlation with {axis.name}"] = values
        elif axis.name:
            lines.append(f"{plain(axis.name)}: %{{{letter}:.4~r}}")
    details |= {
        name: values for name, values in layer.details.items() if not np.isnan(values).all()
    }
    lines += [f"{plain(name)}: %{{customdata[{at}]:.4~r}}" for at, name in enumerate(details)]
    names = [_wrapped(name_text(name)) for name in layer.names.tolist()]
    table = np.array(list(details.values()), np.float32).T
    return {
        "hovertext": np.array(names, object).repeat(repeats),
        "customdata": table.repeat(repeats, axis=0) if details else None,
        "hovertemplate": "<br>".join(lines) + f"<extra>{plain(layer.key or '')}</extra>",
    }


def _symbol(marker: Marker, is_hollow: bool) -> str:
    return SYMBOLS[marker] + "-open" * is_hollow


def _wrapped(name: str) -> str:
    return plain("\n".join(wrap(name, TOOLTIP_LETTERS)) if len(name) > TOOLTIP_LETTERS else name)
