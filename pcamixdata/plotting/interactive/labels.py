"""plotly's labels. They are traces, as annotations would stay when the legend hides their marks."""

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting import placement
from pcamixdata.plotting.interactive.frame import PIXELS, Frame, Spec, plain
from pcamixdata.plotting.interactive.traces import SILENT
from pcamixdata.plotting.placement import LEADER_FROM, Room
from pcamixdata.plotting.scenes.names import text_width
from pcamixdata.plotting.scenes.palette import MUTED, text_colour
from pcamixdata.plotting.scenes.scene import NOTE_SIZE, Label

DIRECTIONS = 8  # in which plotly can write a text from its point
LINE_HEIGHT, BOLD_WIDTH = 1.1, 1.08


def label_traces(frame: Frame) -> tuple[list[Spec], str]:
    """Return the traces of the labels that fit, and the note on what is left out."""
    scene, room = frame.scene, _room(frame)
    labels = [label for label in scene.labels if room.holds(frame.to_points(label.xy))]
    anchors = frame.to_points(np.reshape([label.xy for label in labels], (-1, 2)))
    widths = [text_width(label.text) * BOLD_WIDTH**label.is_singled_out for label in labels]
    shapes = np.column_stack([widths, np.full(len(labels), LINE_HEIGHT)])
    for size in placement.font_sizes(scene, room):
        boxes = placement.place(labels, anchors, size * shapes, room, DIRECTIONS)
        if placement.is_complete(labels, boxes):
            break
    offsets = PIXELS * (placement.nearest_points(boxes, anchors) - anchors)
    placed, traces = np.flatnonzero(~np.isnan(offsets[:, 0])), []
    for key in dict.fromkeys(labels[at].key for at in placed):
        own = [at for at in placed if labels[at].key == key]
        x, y = np.transpose([labels[at].xy for at in own])
        shared = SILENT | {"x": x, "y": y, "legendgroup": key}
        traces.append(shared | _leaders(frame, offsets[own]))
        traces.append(shared | _texts(frame, [labels[at] for at in own], offsets[own], size))
    return traces, scene.note(len(labels), len(placed))


def _room(frame: Frame) -> Room:
    scene, (width, height) = frame.scene, frame.extent
    note_width = NOTE_SIZE * text_width(scene.note(len(scene.labels), 0))
    reserved = [np.array([width - note_width, 0, width, 1.6 * NOTE_SIZE])]
    reserved += [frame.legend_box(legend) for legend in scene.legends if legend.place]
    return Room.of(scene, frame.to_points, np.array([0, 0, width, height]), np.array(reserved))


def _texts(frame: Frame, labels: list[Label], offsets: Floats, size: float) -> Spec:
    """A marker that cannot be seen holds each text at its distance, in pixels.

    plotly sets a text off from its point by 1 + 0.625 times the size of the marker.
    """
    positions = [
        f"{('middle', 'top', 'bottom')[up]} {('center', 'right', 'left')[across]}"
        for across, up in np.sign(offsets.round(3)).astype(int)
    ]
    return {
        "mode": "markers+text",
        "text": [plain(label.text) for label in labels],
        "textposition": positions,
        "textfont": {
            "size": PIXELS * size,
            "color": [text_colour(label.colour, frame.is_dark) for label in labels],
            "weight": [700 if label.is_singled_out else 400 for label in labels],
            "shadow": ", ".join([f"0 0 2px {frame.background}"] * 3),  # readable over a cloud
        },
        "marker": {"size": (np.abs(offsets).max(axis=1) - 1) / 0.625, "opacity": 0},
    }


def _leaders(frame: Frame, offsets: Floats) -> Spec:
    """A leader is a marker too: a stroke, turned and set off so that it starts at its point."""
    lengths = np.hypot(*offsets.T)
    lengths *= lengths > PIXELS * LEADER_FROM
    stroke = {
        "symbol": "line-ns",
        "size": lengths / 1.4,  # this symbol is 1.4 times as long as its size
        "standoff": lengths / 2,
        "angle": np.degrees(np.arctan2(*-offsets.T)),
        "line": {"color": frame.colour(MUTED), "width": 0.7},
        "opacity": 1,
    }
    return {"mode": "markers", "marker": stroke}
