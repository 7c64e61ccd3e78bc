"""The heat map of `cormix` and the plot of `linfit`."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pcamixdata.plotting.frame import add_legend, decorate, key
from pcamixdata.plotting.labels import SMALLEST_FONT, Labels, Marks
from pcamixdata.plotting.options import Options
from pcamixdata.plotting.style import (
    FAINT,
    FONT_SIZE,
    INK,
    MOST_VECTOR_POINTS,
    PALETTE,
    SLATE,
    dots,
    short,
    short_names,
)
from pcamixdata.results.exploration import Correlations, Line

SMALLEST_FIGURES = 4.5
OUTLIER = 3  # residual standard errors
MOST_OUTLIERS = 15


def draw_heat_map(ax: Axes, correlations: Correlations, options: Options) -> None:
    values, names = correlations.matrix.to_numpy(), correlations.matrix.index
    image = ax.imshow(values, cmap="RdBu_r", vmin=-1, vmax=1)
    if options.leg:
        ax.figure.colorbar(image, ax=ax, shrink=0.7, aspect=28)
    title = f"Associations ({correlations.basis})"
    decorate(ax, options, title, "", "")
    ax.spines[:].set_visible(False)
    cell = 0.95 * min(ax.bbox.size) * 72 / ax.figure.dpi / len(names)
    size = float(np.clip(0.8 * cell, SMALLEST_FONT, FONT_SIZE)) * options.cex
    places = np.arange(0, len(names), int(size / cell) + 1)
    shown = short_names(names[places], 28)
    style: dict[str, Any] = {"parse_math": False, "fontsize": size}
    ax.set_xticks(places, shown, rotation=45, ha="right", rotation_mode="anchor", **style)
    ax.set_yticks(places, shown, **style)
    size = min(FONT_SIZE, cell / 2.5) * options.cex
    if options.label and size >= SMALLEST_FIGURES:
        for (row, column), value in np.ndenumerate(values):
            text = f"{value:z.2f}".replace("0.", ".").replace("1.00", "1")
            colour = "white" if abs(value) > 0.6 else INK
            style = {"ha": "center", "va": "center_baseline", "in_layout": False}
            ax.text(column, row, text, color=colour, fontsize=size, **style)


def draw_line(ax: Axes, line: Line, options: Options) -> None:
    names, xy = line.data.index, line.data.to_numpy()
    residuals = line.residuals.to_numpy()
    is_outlier = np.abs(residuals) > OUTLIER * line.sigma
    # In a large table every residual would be a blot, so only the largest are drawn.
    drawn = np.argsort(-np.abs(residuals))[: 200 if len(xy) > MOST_VECTOR_POINTS else None]
    feet = np.column_stack([xy[drawn, 0], xy[drawn, 1] - residuals[drawn]])
    stems = list(np.stack([xy[drawn], feet], axis=1))
    ax.add_collection(LineCollection(stems, colors=FAINT, linewidths=0.7, zorder=0.5))
    style = dots(len(xy), options.cex)
    ax.scatter(*xy[~is_outlier].T, color=SLATE, **style)
    ax.scatter(*xy[is_outlier].T, color=PALETTE[0], marker="^", **style | {"s": 2 * style["s"]})
    ends = np.array([xy[:, 0].min(), xy[:, 0].max()])
    ax.plot(ends, line.intercept + line.slope * ends, color=INK, linewidth=1.3)
    ax.margins(0.08)
    labels = Labels(ax, options.cex)
    labels.marks.append(Marks(names, xy, is_cloud=True))
    chosen, _ = options.to_label(names, np.abs(residuals), most=0)
    for row in chosen[is_outlier[chosen]][:MOST_OUTLIERS] if options.label is True else chosen:
        labels.add(short(names[row]), xy[row], INK, required=True)
    across, up = map(short, line.data.columns)
    decorate(ax, options, f"Least-squares line (R² = {line.r2:.3f})", across, up)
    keys = [key("fitted line", INK, "", "-"), key("residual", "#bbbbbb", "", "-")]
    if is_outlier.any():
        keys.append(key(f"beyond {OUTLIER} standard errors", PALETTE[0], "^"))
    add_legend(ax, options, keys, options.posleg)
