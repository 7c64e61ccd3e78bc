"""Drawing a scene with plotly. The scene's sizes are in points, and plotly's in pixels.

No trace uses WebGL, whose points would cover all labels and arrows. Scenes are thinned instead.
"""

import plotly.graph_objects as go
from plotly.io import templates

from pcamixdata.plotting.interactive.frame import Frame
from pcamixdata.plotting.interactive.labels import label_traces
from pcamixdata.plotting.interactive.traces import key_traces, mark_traces
from pcamixdata.plotting.scenes.scene import Scene


def as_plotly(scene: Scene, width: float | None = None, dark: bool | None = None) -> go.Figure:
    """Draw a scene, `width` pixels wide. Labels keep their distance from their marks on zooming.

    Unless `dark` says otherwise, it is dark if plotly's default template is.
    """
    frame = Frame(scene, width, "dark" in str(templates.default) if dark is None else dark)
    labels, note = label_traces(frame)
    return go.Figure(mark_traces(frame) + key_traces(frame) + labels, frame.layout(note))
