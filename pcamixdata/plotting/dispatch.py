"""The `plot` function, and the ways to a scene for those who draw it themselves."""

from typing import TYPE_CHECKING, Any, Literal, overload

from pcamixdata.errors import InputError, check_choice
from pcamixdata.plotting.scenes.options import Choice, ColourRule, Limits, Names, Options, Place
from pcamixdata.plotting.scenes.scene import Scene
from pcamixdata.results.analysis import Result
from pcamixdata.tables.frames import TableLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from plotly.graph_objects import Figure

R_MAPS = ("ind", "levels", "cor", "sqload", "groups", "axes")


@overload
def plot(
    x: object,
    axes: tuple[int, int] | int = ...,
    choice: Choice | None = ...,
    *others: Any,
    interactive: Literal[False] = ...,
    **options: Any,
) -> "Axes": ...


@overload
def plot(
    x: object,
    axes: tuple[int, int] | int = ...,
    choice: Choice | None = ...,
    *others: Any,
    interactive: Literal[True],
    **options: Any,
) -> "Figure": ...


def plot(  # type: ignore[misc]
    x: object,
    axes: tuple[int, int] | int = (1, 2),
    choice: Choice | None = None,
    label: bool | int | Names = True,
    coloring_ind: Any = None,
    col_ind: Any = None,
    coloring_var: bool | ColourRule | None = False,
    lim_cos2_plot: float = 0,
    lim_contrib_plot: float = 0,
    posleg: Place | None = None,
    xlim: Limits = None,
    ylim: Limits = None,
    cex: float = 1,
    leg: bool = True,
    main: str | None = None,
    cex_leg: float = 1,
    *,
    ax: "Axes | None" = None,
    interactive: bool = False,
    highlight: Names | None = None,
    ellipses: bool | float | Literal["confidence"] = False,
    ind_sup: TableLike = None,
    join_ordered: bool = True,
    parallel: Any = False,
    partial: Names | None = None,
    col_groups: Any = None,
    nb_partial_axes: int = 3,
    col_groups_sup: Any = None,
    posleg_sup: Place | None = None,
    nb_paxes_sup: int = 3,
    most_rows: int | None = None,
    type: Literal["tree", "index"] | None = None,
) -> "Axes | Figure":
    """Draw an analysis, its bootstrap, clusters, correlations or a line.

    Labels are placed when the figure is shown or saved, so they suit its final size and limits.
    None stands more than 30 points from its mark. Those that do not fit are left out, the least
    important first, and the plot says how many. An option that does not apply to a plot is an
    error.

    Parameters
    ----------
    x
        A result of `PCAmix`, `PCArot`, `MFAmix`, `parallel_analysis`, `bootstrap`, `kmeans`,
        `HCPC`, `hclustvar`, `cutreevar`, `kmeansvar`, `stability`, `cormix` or `linfit`.
    axes
        The two axes to draw, counted from 1. For "contrib", the one axis; for "cos2", one or two.
    choice
        For an analysis: "ind" (individuals), "levels", "cor" (correlation circle), "sqload"
        (squared loadings), "biplot", "eig" (scree plot), "contrib" or "cos2"; after `MFAmix` also
        "groups" and "axes" (partial axes). For a bootstrap: "cor", "levels", "sqload" or "eig". For
        clusters of rows: "ind" or "traits", and after `HCPC` "tree" and "index" (the heights of the
        joins). For a tree of variables: "tree" or "index". By default, the first that applies.
    label
        True names every variable and level (past 80, the 30 that stand out) and every row (past
        60, the 30 largest contributors). It may also be False, a count, or a list of names. In a
        biplot, those are about the rows; past 60 numbers and levels, it names 15 of each.
    coloring_ind
        "cos2", "contrib", the name of an active or supplementary variable, or a value for each
        row. Categories get a legend, and numbers a colour bar. Integers with up to 10 values, if
        passed as values, are categories.
    col_ind
        A colour, or one for each row; with `coloring_ind`, one for each category (a list or a
        mapping), or the name of a colormap for numbers.
    coloring_var
        Colour variables and levels by "type", "groups", "variable", "cos2" or "contrib". True
        means groups after `MFAmix`, else type.
    lim_cos2_plot
        Keep the points whose cos2 on the two axes add up to at least this. In "sqload", a
        variable's squared loadings stand for its cos2.
    lim_contrib_plot
        Keep the points that contribute at least this percentage of the two axes' inertia.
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
    interactive
        Return a plotly figure, for a notebook or for its `write_html`. Pointing at a mark gives its
        full name, coordinates, cos2 and contribution, and a click in the legend hides a group.
    highlight
        Rows to ring and name, as labels or as a boolean for each row. At most 160 are named.
    ellipses
        Draw the normal ellipse that holds 95 % of each category, or this share of it; or, with
        "confidence", the 95 % confidence region of each category's mean.
    ind_sup
        A table of new rows, to draw where `predict` puts them.
    join_ordered
        In "levels", draw a line through the levels of each ordered categorical variable.
    parallel
        In "eig", draw the thresholds of noise: True, or a result of `parallel_analysis`.
    partial
        After `MFAmix`, rows to name and draw with a spoke to each group's partial point, or "all".
    col_groups, col_groups_sup
        Colours for the groups and the supplementary groups, as a list or a mapping.
    nb_partial_axes, nb_paxes_sup
        How many axes of each group, and of each supplementary group, "axes" draws.
    most_rows
        Past this many rows, a sample of this size is drawn, with every named or outlying row. By
        default it is 100,000, or 10,000 in an interactive plot.
    type
        ClustOfVar's word for `choice`.

    Returns
    -------
    matplotlib.axes.Axes or plotly.graph_objects.Figure

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, plot
    >>> res = PCAmix(load_gironde().housing)
    >>> plot(res, choice="cor", coloring_var="cos2").get_xlabel()
    'Dim 1 (50.54 %)'
    >>> plot(res, coloring_ind="houses", interactive=True).layout.title.text
    'Individuals component map'
    """
    options = {name: value for name, value in locals().items() if name not in ("ax", "type")}
    if type is not None:
        check_choice("type", type, ("tree", "index"))
        if choice is not None:
            raise InputError("type is ClustOfVar's word for choice. Give only one of them.")
        options["choice"] = type
    if ax is not None and interactive:
        raise InputError("An interactive plot is a figure of its own. Leave out ax.")
    if ax is not None and not hasattr(ax, "transData"):
        raise InputError(f"ax must be one Axes, such as grid[0, 0]; got {ax.__class__.__name__}.")
    scene = scene_of(**options)
    if interactive:
        from pcamixdata.plotting.interactive import as_plotly

        return as_plotly(scene)
    from pcamixdata.plotting import static

    if ax is not None:
        static.draw(scene, ax)
        return ax
    import matplotlib.pyplot as plt

    return static.as_figure(scene, plt.figure()).axes[0]


def scene_of(x: object, choice: Choice | None = None, **options: Any) -> Scene:
    """Return a plot as plain data. The options are those of `plot`."""
    from pcamixdata.plotting.scenes import catalogue  # it imports matplotlib's colours

    return catalogue.build(x, choice, Options(**options))


def choices(x: object) -> list[Choice]:
    """List the plots that apply to anything that `plot` takes."""
    from pcamixdata.plotting.scenes import catalogue

    needs_rows = () if getattr(x, "has_rows", True) else ("ind", "biplot", "traits")
    return [choice for choice in catalogue.plots_of(x) if choice not in needs_rows]


def maps(result: Result) -> list[Choice]:
    """List R's maps that can be drawn for a result."""
    return [choice for choice in choices(result) if choice in R_MAPS]


def plot_all(result: object, axes: tuple[int, int] = (1, 2)) -> None:
    """Draw what `graph=True` asks for: R's maps of an analysis, or else the usual plot."""
    if not isinstance(result, Result):
        plot(result)
        return
    for choice in maps(result):
        plot(result, axes, choice, coloring_var=choice != "ind")
