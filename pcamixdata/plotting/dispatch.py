"""The `plot` function."""

from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from pcamixdata.clustering.clusters import Clusters
from pcamixdata.errors import InputError, check_choice
from pcamixdata.plotting.options import Limits, Names, Options
from pcamixdata.results.analysis import Result
from pcamixdata.results.exploration import Correlations, Line
from pcamixdata.results.grouped import MFAmixResult

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot(
    x: Result | Clusters | Correlations | Line,
    axes: tuple[int, int] | int = (1, 2),
    choice: str = "ind",
    label: bool | int | Names = True,
    coloring_ind: Any = None,
    col_ind: Any = None,
    coloring_var: bool | str | None = False,
    lim_cos2_plot: float = 0,
    lim_contrib_plot: float = 0,
    posleg: str | None = None,
    xlim: Limits = None,
    ylim: Limits = None,
    cex: float = 1,
    leg: bool = True,
    main: str | None = None,
    cex_leg: float = 1,
    *,
    ax: "Axes | None" = None,
    highlight: Names | None = None,
    ellipses: bool | float = False,
    partial: Names | None = None,
    col_groups: Any = None,
    nb_partial_axes: int = 3,
    col_groups_sup: Any = None,
    posleg_sup: str | None = None,
    nb_paxes_sup: int = 3,
) -> "Axes":
    """Draw an analysis, clusters, correlations or a line.

    Labels are placed when the figure is shown or saved, so they suit its final size and limits.

    Parameters
    ----------
    x
        A result of `PCAmix`, `PCArot`, `MFAmix`, `kmeans`, `cormix` or `linfit`.
    axes
        The two axes to draw, counted from 1. For "contrib", the one axis.
    choice
        For an analysis: "ind" (individuals), "levels", "cor" (correlation circle), "sqload"
        (squared loadings), "biplot", "eig" (scree plot) or "contrib"; after `MFAmix` also "groups"
        and "axes" (partial axes).
    label
        True names every variable and level (past 80, the 30 that stand out) and every row (past
        40, those of the 30 largest contributors that fit). It may also be False, a count, or a
        list of names. In a biplot, those are about the rows; past 60 numbers and levels, it names
        15 of each.
    coloring_ind
        A value for each row, or the name of a variable of the fit. Categories get a legend, and
        numbers a colour bar. Integers with up to 10 values, if passed as values, are categories.
    col_ind
        A colour, or one for each row; with `coloring_ind`, one for each category (a list or a
        mapping), or the name of a colormap for numbers.
    coloring_var
        Colour variables by "type" or by "groups". True means groups after `MFAmix`, else type.
    lim_cos2_plot
        Keep the points whose cos2 on the two axes add up to at least this.
    lim_contrib_plot
        Keep the points that contribute at least this percentage of the two axes' inertia.
        Neither limit applies to "groups" or "axes".
    posleg, posleg_sup
        Where the legend goes, and a separate one for supplementary items: one of R's words, such
        as "bottomright", or of matplotlib's.
    xlim, ylim
        Exact limits.
    cex, cex_leg
        Factors on the size of labels and points, and of the legend.
    leg
        Draw the legend.
    main
        The title.
    ax
        The matplotlib Axes to draw in. By default, a new pyplot figure.
    highlight
        Rows to ring and name, as labels or as a boolean for each row. At most 160 are named.
    ellipses
        Draw the normal ellipse that holds 95 % of each category, or this share of it.
    partial
        After `MFAmix`, rows to draw with a spoke to each group's partial point, or "all".
    col_groups, col_groups_sup
        Colours for the groups and the supplementary groups, as a list or a mapping.
    nb_partial_axes, nb_paxes_sup
        How many axes of each group, and of each supplementary group, "axes" draws.

    Returns
    -------
    matplotlib.axes.Axes
    """
    given = locals()
    options = Options(**{field.name: given[field.name] for field in fields(Options)})
    if isinstance(x, Result):
        check_choice("For this result, choice", choice, choices(x))
    elif not isinstance(x, Clusters | Correlations | Line):
        raise InputError(
            "plot takes a result of PCAmix, PCArot, MFAmix, kmeans, cormix or linfit; "
            f"got {type(x).__name__}."
        )
    elif choice != "ind":
        raise InputError(f"{type(x).__name__} has one plot. Leave out choice.")
    if ax is not None:
        if not hasattr(ax, "transData"):
            raise InputError(f"ax must be one Axes, such as grid[0, 0]; got {type(ax).__name__}.")
        _draw(ax, x, choice, options)
        return ax
    import matplotlib.pyplot as plt

    from pcamixdata.plotting.frame import lone_axes

    figure = plt.figure()
    try:
        _draw(ax := lone_axes(figure, x, choice), x, choice, options)
    except BaseException:
        plt.close(figure)
        raise
    return ax


def choices(result: Result) -> list[str]:
    """List the plots that apply to a result."""
    is_grouped = isinstance(result, MFAmixResult)
    codings = [loadings.coding for loadings in result.families]
    applies = {
        "ind": True,  # without rows, it is refused with its own advice
        "levels": any(coding.levels for coding in codings),
        "cor": any(coding.numeric for coding in codings),
        "sqload": True,
        "groups": is_grouped,
        "axes": is_grouped,
        "biplot": True,
        "eig": True,
        "contrib": True,
    }
    return [choice for choice in applies if applies[choice]]


def maps(result: Result) -> list[str]:
    """List R's maps that can be drawn for a result."""
    left_out = ["biplot", "eig", "contrib", *(["ind"] if result.fit.table is None else [])]
    return [choice for choice in choices(result) if choice not in left_out]


def plot_all(result: Result, axes: tuple[int, int] = (1, 2)) -> None:
    for choice in maps(result):
        plot(result, axes, choice, coloring_var=True)


def _draw(
    ax: "Axes", x: Result | Clusters | Correlations | Line, choice: str, options: Options
) -> None:
    from pcamixdata.plotting import bars, exploratory, individuals, variables
    from pcamixdata.plotting.plane import Plane

    if isinstance(x, Correlations):
        exploratory.draw_heat_map(ax, x, options)
    elif isinstance(x, Line):
        exploratory.draw_line(ax, x, options)
    elif isinstance(x, Clusters):
        # With colours given, however few, no cluster is left to the grey remainder.
        colours = {} if options.col_ind is None else options.col_ind
        by_cluster = replace(options, coloring_ind=x.cluster.astype("category"), col_ind=colours)
        individuals.draw_clusters(Plane(ax, x.result, by_cluster))
    elif choice == "eig":
        bars.draw_scree(ax, x, options)
    elif choice == "contrib":
        bars.draw_contributions(ax, x, options)
    else:
        draw_map = {
            "ind": individuals.draw_individuals,
            "biplot": individuals.draw_biplot,
            "levels": variables.draw_levels,
            "cor": variables.draw_correlations,
            "sqload": variables.draw_squared_loadings,
            "groups": variables.draw_groups,
            "axes": variables.draw_partial_axes,
        }[choice]
        draw_map(Plane(ax, x, options))
