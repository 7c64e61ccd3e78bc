"""A map of two axes, to which rows and variables are added."""

from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError
from pcamixdata.plotting.scenes.names import text_width
from pcamixdata.plotting.scenes.options import Options
from pcamixdata.plotting.scenes.outlines import CIRCLE
from pcamixdata.plotting.scenes.palette import GREY, colour_bar
from pcamixdata.plotting.scenes.scene import USUAL_SIZE, Axis, ColourBar, Key, Lines, Marks, Scene
from pcamixdata.results.analysis import Result
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.results.notes import MOSTLY, PARTLY

COS2, CONTRIBUTION = "cos2", "Contribution (%)"
QUALITIES = {"cos2": COS2, "contrib": CONTRIBUTION}
ROOMY = 300  # the width of all labels, in font sizes, that a figure of the usual size holds well
MOST_GROWTH = 2  # of its area, for more labels than that
ROUNDING = 1e-12


def axis_name(result: Result, axis: int) -> str:
    return f"Rotated dim {axis + 1}" if result.is_rotated else f"Dim {axis + 1}"


def axis_title(result: Result, axis: int) -> str:
    title = f"{axis_name(result, axis)} ({result.explained['Proportion'].iloc[axis]:.2f} %)"
    if (share := result.nonresponse.iloc[axis]) > PARTLY:
        title += ": non-response" if share > MOSTLY else ": partly non-response"
    return title


class Plane:
    def __init__(self, result: Result, options: Options) -> None:
        self.result, self.options = result, options
        self.axes = options.plane(result.ndim)
        self.variances = result.explained["Variance"].to_numpy()[self.axes]
        self.scene = Scene(has_origin=True, in_view=[(0, 0)])
        self.keys: dict[str, Key] = {}
        self.legend_title: str | None = None

    @property
    def grouped(self) -> MFAmixResult:
        if not isinstance(self.result, MFAmixResult):
            raise InputError("Only a result of MFAmix has groups to draw or to colour by.")
        return self.result

    def xy(self, table: pd.DataFrame | Floats) -> Floats:
        """Take the plane's two columns from a table that has one for each axis."""
        values = np.asarray(table)
        xy = np.zeros((len(values), 2), order="F")
        for column, axis in enumerate(self.axes):
            xy[:, column] = values[:, axis]
        return xy

    def total(self, table: pd.DataFrame) -> Floats:
        return self.xy(table).sum(axis=1)

    def percent(self, contributions: pd.DataFrame) -> Floats:
        """Each item's share of the inertia of the plane."""
        return 100 * self.total(contributions) / self.variances.sum()

    def passes(self, qualities: Any) -> np.ndarray | bool:
        """Say which items pass the limits. Supplementary ones are not held to a contribution."""
        options, kept = self.options, True
        if options.lim_cos2_plot:
            kept &= qualities[COS2] >= options.lim_cos2_plot - ROUNDING
        if options.lim_contrib_plot:
            kept &= ~(qualities[CONTRIBUTION] < options.lim_contrib_plot - ROUNDING)
        return kept

    def add_key(self, name: str, key: Key) -> None:
        """One entry serves both the arrows and the points of a group."""
        earlier = self.keys.setdefault(name, key)
        earlier.marker, earlier.stroke = earlier.marker or key.marker, earlier.stroke or key.stroke

    def add_colour_bar(self, title: str, values: Floats, colormap: Any = None) -> ColourBar:
        if self.scene.colour_bar is not None:
            raise InputError("A plot has one colour bar. Shade either the rows or the variables.")
        self.scene.colour_bar = colour_bar(title, values, colormap)
        return self.scene.colour_bar

    def add_circle(self, radius: float = 1.0) -> None:
        self.scene.layers.insert(0, Lines(paths=[radius * CIRCLE], colour=GREY, width=0.8))
        self.scene.has_same_scale = True

    def finish(self, title: str, same_scale: bool = False, crowding: float = 1.0) -> Scene:
        """Frame what was added. `crowding` is above 1 if the labels keep to a part of the plot."""
        scene, options = self.scene, self.options
        if not any(len(layer.xy) for layer in scene.layers if isinstance(layer, Marks)):
            raise InputError("Nothing is left to draw. Lower lim_cos2_plot or lim_contrib_plot.")
        scene.title = title
        lettering = sum(
            text_width(label.text) + 2 for label in scene.labels if not label.is_optional
        )
        growth = float(np.clip(crowding * lettering / ROOMY, 1, MOST_GROWTH)) ** 0.5
        scene.size = (growth * USUAL_SIZE[0], growth * USUAL_SIZE[1])
        scene.has_same_scale |= same_scale and options.xlim is None and options.ylim is None
        scene.margin = 0.09 if scene.has_same_scale else 0.14
        axes = [Axis(axis_title(self.result, at), axis_name(self.result, at)) for at in self.axes]
        scene.x, scene.y = axes if len(axes) == 2 else (axes[0], Axis(ticks={}))
        scene.legends = options.legends(self.keys, self.legend_title)
        return scene
