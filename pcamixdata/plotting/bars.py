"""Bar charts: the scree plot, and the contributions to an axis."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from pcamixdata.errors import check_count
from pcamixdata.plotting.frame import add_legend, decorate, key
from pcamixdata.plotting.options import Options
from pcamixdata.plotting.style import BLUE, FONT_SIZE, GREY, INK, PALETTE, SLATE, short_names
from pcamixdata.results.analysis import Result

MOST_BARS = 40
MOST_ANNOTATED_BARS = 12


def draw_scree(ax: Axes, result: Result, options: Options) -> None:
    every = result.eig["Proportion"].to_numpy()
    shares = every[:MOST_BARS]
    axes = np.arange(1, len(shares) + 1)
    bars = ax.bar(axes, shares, color=SLATE, width=0.75)
    ax.plot(axes, shares.cumsum(), color=PALETTE[0], marker="o", markersize=4, clip_on=False)
    if len(shares) <= MOST_ANNOTATED_BARS:
        ax.set_xticks(axes)
        if options.label:
            texts = ax.bar_label(bars, fmt="%.1f", padding=3, fontsize=FONT_SIZE * options.cex)
            texts[0].set(position=(0, -6), va="top", color="white")  # clear of the line
    else:
        ticks = MaxNLocator(integer=True, steps=[1, 2, 5, 10]).tick_values(1, len(shares))
        ax.set_xticks([1, *(tick for tick in ticks if 1 < tick <= len(shares))])
    ax.set_xlim(0.4, len(shares) + 0.6)
    ax.set_ylim(0, 1.08 * shares.sum())
    ax.grid(axis="y", linewidth=0.5, alpha=0.5)
    ax.set_axisbelow(True)
    across = "Axis" if len(every) == len(shares) else f"Axis (first {MOST_BARS} of {len(every):,})"
    decorate(
        ax, options, "Rotated axes" if result.fit.rotation else "Scree plot", across, "Inertia (%)"
    )
    keys = [key("each axis", SLATE, "s"), key("cumulative", PALETTE[0], "o", "-")]
    add_legend(ax, options, keys, options.posleg)


def draw_contributions(ax: Axes, result: Result, options: Options) -> None:
    """Draw each variable's contribution to the first of `axes`."""
    solution, coding = result.fit.axes, result.fit.coding
    first = np.ravel(options.axes).tolist()[0] if np.size(options.axes) else None
    axis = check_count("The axis", first, 1, result.ndim) - 1
    shares = 100 * solution.weights * result.active.squared[:, axis] / solution.variances[axis]
    signs = np.zeros(len(shares), int)
    signs[: coding.n_numeric] = np.where(solution.loadings[: coding.n_numeric, axis] < 0, -1, 1)
    order = np.argsort(-shares, kind="stable")[:MOST_BARS]
    looks = {1: ("positive", PALETTE[0]), -1: ("negative", BLUE), 0: ("categorical", GREY)}
    places = np.arange(len(order))
    ax.barh(places, shares[order], color=[looks[sign][1] for sign in signs[order]], height=0.7)
    ax.axvline(100 / len(shares), color=INK, linestyle="--", linewidth=1)
    ax.set_ylim(len(order) - 0.4, -0.6)
    across = "Contribution (%)"
    if len(order) < len(shares):
        across += f", largest {MOST_BARS} of {len(shares):,}"
    title = f"Contributions to Dim {axis + 1} ({result.fit.axes.percentages[axis]:.2f} %)"
    decorate(ax, options, title, across, "")
    height = ax.bbox.height * 72 / ax.figure.dpi
    size = min(FONT_SIZE * options.cex, 0.85 * height / len(order))
    names = short_names((coding.variables[at] for at in order), 32)
    ax.set_yticks(places, names, parse_math=False, fontsize=size)
    keys = [key(*look, "s") for sign, look in looks.items() if sign in signs[order]]
    add_legend(ax, options, [*keys, key("equal share", INK, "", "--")], options.posleg)
