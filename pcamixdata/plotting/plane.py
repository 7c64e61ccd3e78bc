"""A map of two axes, on which individuals and variables are drawn."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError
from pcamixdata.plotting.frame import Key, add_legend, decorate
from pcamixdata.plotting.labels import Labels
from pcamixdata.plotting.options import Options
from pcamixdata.plotting.style import FAINT, GREY
from pcamixdata.results.analysis import Result
from pcamixdata.results.families import Columns, Individuals, Points


class Plane:
    def __init__(self, ax: Axes, result: Result, options: Options) -> None:
        self.ax, self.result, self.options = ax, result, options
        self.axes = options.plane(result.ndim)
        self.labels = Labels(ax, options.cex)
        self.keys: list[Key] = []
        self.supplementary_keys: list[Key] = []
        self.legend_title: str | None = None
        self.has_circle = False

    def xy(self, table: pd.DataFrame) -> Floats:
        """Take the plane's two columns from a table that has one for each axis."""
        values = table.to_numpy()
        xy = np.zeros((len(values), 2), order="F")
        for column, axis in enumerate(self.axes):
            xy[:, column] = values[:, axis]
        return xy

    def passes(self, family: Individuals | Points) -> np.ndarray:
        """Say which items pass the limits on cos2 and on contributions."""
        options, kept = self.options, np.ones(len(family.coord), bool)
        if options.lim_cos2_plot:
            kept &= self.xy(family.cos2).sum(axis=1) >= options.lim_cos2_plot - 1e-12
        if options.lim_contrib_plot and isinstance(family, Individuals | Columns):
            kept &= self.contributes(self.xy(family.contrib).sum(axis=1))
        return kept

    def contributes(self, parts: Floats) -> np.ndarray:
        inertia = self.result.fit.axes.variances[self.axes].sum()
        return 100 * parts / inertia >= self.options.lim_contrib_plot - 1e-12

    def add_key(self, supplementary: bool, key: Key) -> None:
        (self.supplementary_keys if supplementary else self.keys).append(key)

    def circle(self, radius: float = 1.0) -> None:
        self.has_circle = True
        self.ax.add_patch(Circle((0, 0), radius, fill=False, color=GREY, linewidth=0.8))

    def finish(self, title: str, same_scale: bool = False) -> None:
        """Frame what was drawn. The limits stay automatic, so that later points are not cut off."""
        ax, options = self.ax, self.options
        if not any(len(marks.names) for marks in self.labels.marks):
            raise InputError("Nothing is left to draw. Lower lim_cos2_plot or lim_contrib_plot.")
        ax.axhline(0, color=FAINT, linewidth=0.8, zorder=0)
        ax.axvline(0, color=FAINT, linewidth=0.8, zorder=0)
        ax.update_datalim([(0, 0)])
        is_free = options.xlim is None and options.ylim is None
        if self.has_circle or (same_scale and is_free):
            is_shared = len(ax.get_shared_x_axes().get_siblings(ax)) > 1
            ax.set_aspect("equal", "datalim" if is_free and not is_shared else "box")
        ax.margins(0.09 if same_scale or self.has_circle else 0.14)
        percentages = self.result.fit.axes.percentages
        titles = [f"Dim {axis + 1} ({percentages[axis]:.2f} %)" for axis in self.axes]
        if len(titles) == 1:
            ax.set_yticks([])
            titles.append("")
        decorate(ax, options, title, *titles)
        if options.posleg_sup is None:
            self.keys += self.supplementary_keys
        else:
            add_legend(ax, options, self.supplementary_keys, options.posleg_sup)
        add_legend(ax, options, self.keys, options.posleg, self.legend_title)
