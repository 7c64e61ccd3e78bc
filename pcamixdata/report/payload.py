"""The data that the page's script draws and searches: plotly's figures, and a table of rows.

Each figure is that of `as_plotly`, without its checks and copies, which would take a third of the
time. Its marks are stored once, and its labels and layout for a phone and for a desktop. A cloud of
rows holds no places or names, only the numbers of its rows in the table, which serves every plane,
the colours and the search.
"""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Integers
from pcamixdata.plotting.interactive.frame import Frame, Spec, plain
from pcamixdata.plotting.interactive.labels import label_traces
from pcamixdata.plotting.interactive.traces import SYMBOLS, key_traces, mark_traces
from pcamixdata.plotting.scenes.colouring import colour_rows
from pcamixdata.plotting.scenes.names import name_text, short, short_names
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.palette import colour_bar
from pcamixdata.plotting.scenes.plane import Plane
from pcamixdata.plotting.scenes.scene import Points, Scene
from pcamixdata.report.figures import Figures, with_few_labels
from pcamixdata.report.findings import Verdict

# In pixels: a phone's screen less the page's margins, and what fits across a sheet of A4.
NARROW, WIDE = 358, 680
NARROW_FONT_SIZE = 11  # a narrow plot shrinks its labels, which must stay above 9 pixels
MOST_FIGURE_BYTES = 1_800_000  # past this, no plane is added: the rest is for colours and rows
MOST_COLOURED_CELLS = 100_000  # drawn rows times the variables that can colour them
MOST_COLOURING_VARIABLES = 100
ESCAPE = b"<", b"\\u003c"  # so that no name can close the script element that the data stands in


def _as_json(values: np.ndarray) -> Any:
    if values.dtype.kind != "f" or values.ndim == 0:
        return values.tolist()
    return (
        _packed(values.astype(np.float32))
        if values.ndim == 1
        else values.astype(float).round(9).tolist()
    )


ENCODER = msgspec.json.Encoder(enc_hook=_as_json)


def encoded(data: Any) -> bytes:
    return ENCODER.encode(data).replace(*ESCAPE)


def _packed(values: np.ndarray) -> Spec:
    """msgspec writes bytes in base 64, from which the script makes a typed array."""
    return {"packed": values.dtype.name.capitalize(), "bytes": values.tobytes()}


def _packed_codes(codes: Any) -> Spec:
    return _packed(np.asarray(codes, np.min_scalar_type(np.max(codes, initial=0))))


class Payload:
    def __init__(self, figures: Figures, verdicts: list[Verdict]) -> None:
        self.figures, self.res, self.verdicts = figures, figures.res, verdicts
        self._plot_bytes = 0
        self._places: dict[int, int] = {}  # of each drawn row, in the table of rows
        self._tooltips: list[str] = []
        self.plots = {"eig": [self._plot(figures.scree)]}
        self.planes: list[tuple[int, int]] = []
        for plane in figures.planes:
            if self.planes and self._figure_bytes() > MOST_FIGURE_BYTES:
                break
            self.planes.append(plane)
            for name, scene in figures.maps_on(plane).items():
                # Clusters may have been made on the axes of another result.
                if name != "clusters" or (figures.clusters and figures.clusters.result is self.res):
                    scene = self._with_verdicts(scene, plane)
                self.plots.setdefault(name, []).append(self._plot(scene, name == "ind"))
        self.drawn = np.array(list(self._places), int)
        self.colourings = self._colourings() if self.res.has_rows else []

    @property
    def _row_bytes(self) -> float:
        """What a row's scores and cluster take, at 2 bytes each. Base 64 adds a third."""
        return 2 * (self.figures.mapped_axes + 1) * 4 / 3

    def _figure_bytes(self) -> float:
        """Count the plots, and the rows that they draw. A name is held plain and as a tooltip."""
        of_rows = 2 * len(encoded(self._tooltips)) + self._row_bytes * len(self._places)
        return self._plot_bytes + of_rows

    def _with_verdicts(self, scene: Scene, plane: tuple[int, int]) -> Scene:
        """Say on a map itself that its axis is noise. It already says so of non-response."""
        verdicts = dict(enumerate(self.verdicts, 1))
        x, y = (
            replace(axis, title=f"{axis.title}: {verdicts[number]}")
            if verdicts.get(number) in ("noise", "one row")
            else axis
            for axis, number in zip((scene.x, scene.y), plane, strict=True)
        )
        return replace(scene, x=x, y=y)

    def _plot(self, scene: Scene, shares_rows: bool = False) -> msgspec.Raw:
        for_phone = replace(with_few_labels(scene), font_size=NARROW_FONT_SIZE)
        frames = {
            "narrow": Frame(for_phone, NARROW, is_dark=False),
            "wide": Frame(scene, WIDE, is_dark=False),
        }
        marks = mark_traces(frames["wide"])
        for at, layer in enumerate(scene.layers if shares_rows else []):
            if isinstance(layer, Points) and layer.rows is not None:
                marks[at] = self._cloud(marks[at], layer.rows)
        plot: Spec = {"marks": marks + key_traces(frames["wide"])}
        for name, frame in frames.items():
            labels, note = label_traces(frame)
            plot[name] = {"labels": labels, "layout": frame.layout(note)}
        text = encoded(plot)
        self._plot_bytes += len(text)
        return msgspec.Raw(text)

    def _cloud(self, trace: Spec, rows: Integers) -> Spec:
        for row, tooltip in zip(rows.tolist(), trace["hovertext"], strict=True):
            if row not in self._places:
                self._places[row] = len(self._places)
                self._tooltips.append(tooltip)
        return {key: trace[key] for key in ("mode", "marker", "hovertemplate")} | {
            "rows": _packed_codes([self._places[row] for row in rows.tolist()]),
            "details": [] if trace["customdata"] is None else list(trace["customdata"].T),
        }

    def _colourings(self) -> list[Spec]:
        """List the ways to colour the rows, starting with the one that the page opens with."""
        figures, res = self.figures, self.res
        colourings: list[Spec] = [{"title": "nothing"}]
        if figures.coloring_ind is not None:
            colourings.insert(0, self._colouring(figures.coloring_ind))
        if figures.clusters is not None:
            colourings.append(self._colouring(figures.clusters.cluster.astype("category"), {}))
        # Supplementary variables come first, and then those that follow the axes most closely.
        ranked = pd.concat(
            own.sum(axis=1).sort_values(ascending=False, kind="stable")
            for own in (res.sqload_sup, res.sqload)
            if own is not None
        ).index.unique()
        count = min(MOST_COLOURED_CELLS // len(self.drawn), MOST_COLOURING_VARIABLES)
        titles = {colouring["title"] for colouring in colourings}
        names = sorted(set(ranked[:count]) - titles, key=str.casefold)
        return colourings + [self._colouring(name) for name in names]

    def _colouring(self, by: Any, colours: Any = None) -> Spec:
        found = colour_rows(Plane(self.res, Options(coloring_ind=by, col_ind=colours)), 0)
        title = found.title or "the given values"
        names = short_names(own.name or "" for own in found.classes)
        colouring = {
            "title": title,
            "heading": plain(short(title)),
            "codes": _packed_codes(found.codes[self.drawn]),
            "classes": [
                {
                    "name": plain(name),
                    "marker": {"color": own.colour, "symbol": SYMBOLS[own.marker]},
                }
                for name, own in zip(names, found.classes, strict=True)
            ],
        }
        if found.shades is None:
            return colouring
        shades = found.shades[self.drawn]
        bar = colour_bar(title, shades)
        steps = np.linspace(0, 1, len(bar.colours))
        scale: Spec = {"colorscale": list(zip(steps, bar.colours, strict=True))}
        scale |= {"cmin": bar.low, "cmax": bar.high}
        return colouring | {"shades": shades, "scale": scale}

    def json(self, room: int) -> tuple[str, int]:
        """Return the data in about `room` bytes, and how many rows can be found in it."""
        data = {
            "plots": self.plots,
            "planes": self.planes,
            "tooltips": self._tooltips,
            "colourings": self.colourings,
        }
        if not self.res.has_rows:
            return encoded(data).decode(), 0
        rows = self._rows(room - len(encoded(data)))
        return encoded(data | {"rows": rows}).decode(), len(rows["names"])

    def _rows(self, room: int) -> Spec:
        """Tabulate the rows that are drawn, and then as many others as fit, from the top."""
        labels, clusters, ndim = self.res.labels(), self.figures.clusters, self.figures.mapped_axes
        others = np.arange(min(len(labels), max(room, 0) // self._row_bytes), dtype=int)
        rows = np.append(self.drawn, others[~np.isin(others, self.drawn)])
        names = [name_text(label) for label in labels[rows].tolist()]
        # JSON never breaks a line within a name, so each line is one name and its comma.
        lines = ENCODER.encode_lines(names).replace(*ESCAPE)
        sizes = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
        fitting = np.count_nonzero(sizes + self._row_bytes * np.arange(1, len(rows) + 1) <= room)
        rows = rows[: max(fitting, len(self.drawn))]
        # Scores are whole thousandths, or coarser where the furthest would not fit in 16 bits.
        scores = self.res.scores.to_numpy()[rows, :ndim].T
        reach = np.abs(scores).max(axis=1).clip(1e-9)
        digits = np.floor(np.log10(np.iinfo(np.int16).max / reach)).clip(max=3)
        wholes = (scores * 10 ** digits[:, None]).round().astype(np.int16)
        return {
            "names": names[: len(rows)],
            "digits": digits.astype(int),
            "scores": [_packed(own) for own in wholes],
            "clusters": clusters and _packed_codes(clusters.cluster.to_numpy()[rows]),
        }
