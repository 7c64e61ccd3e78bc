"""A plot as an image for a page, with the named points that a pointer can find on it."""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes

from pcamixdata.plotting.scenes.names import short
from pcamixdata.plotting.scenes.scene import Marks
from pcamixdata.plotting.static.labels import Leaders

MOST_POINTED = 3000  # of each layer


@dataclass(frozen=True)
class Image:
    title: str
    source: str
    is_large: bool  # it was drawn larger for its many labels, and needs the page's whole width
    pointing: dict[str, Any] | None


def as_image(ax: Axes) -> Image:
    figure, svg = ax.figure.figure, BytesIO()
    with rc_context({"svg.hashsalt": "pcamixdata", "svg.fonttype": "path", "savefig.bbox": None}):
        figure.savefig(svg, format="svg", dpi=130, metadata={"Date": None, "Creator": None})
    source = "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
    return Image(ax.get_title(), source, figure.get_figwidth() > 8, _pointing(ax))


def _pointing(ax: Axes) -> dict[str, Any] | None:
    """List each point's name and coordinates, and say how those map to shares of the image."""
    leaders = next((item for item in ax.collections if isinstance(item, Leaders)), None)
    if leaders is None:
        return None
    points: list[tuple[Any, ...]] = []
    for marks in leaders.scene.layers:
        if not isinstance(marks, Marks) or marks.names is None:
            continue
        rows = slice(None, None, len(marks.xy) // MOST_POINTED + 1)
        coordinates = marks.xy[rows].round(3).T.tolist()
        points += zip(map(short, marks.names[rows].tolist()), *coordinates, strict=True)
    origin, unit = (ax.transData - ax.figure.figure.transFigure).transform([(0, 0), (1, 1)])
    titles = [title.partition(" (")[0] for title in (ax.get_xlabel(), ax.get_ylabel())]
    return {
        "points": points,
        "origin": origin.tolist(),
        "unit": (unit - origin).tolist(),
        "axes": [title for title in titles if title],
    }
