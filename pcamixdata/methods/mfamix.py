"""Multiple factor analysis of mixed data."""

from collections.abc import Iterable

from pcamixdata.core.fit import Fit
from pcamixdata.core.mfa import mfamix
from pcamixdata.core.table import WeightType
from pcamixdata.errors import check_count
from pcamixdata.methods.graph import draw_all
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.groups import GroupRule, GroupSpec
from pcamixdata.tables.intake import take_in


def MFAmix(
    data: TableLike,
    groups: GroupSpec,
    name_groups: Iterable[str] | None = None,
    ndim: int = 5,
    rename_level: bool = False,
    graph: bool = False,
    axes: tuple[int, int] = (1, 2),
    *,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> MFAmixResult:
    """Analyse groups of variables together, so that no group dominates the first axis.

    Parameters
    ----------
    data
        A mixed table, a prepared one, an iterable of chunks, or a Dask DataFrame.
    groups
        A label for each column, or a mapping from each group's name to its columns.
    name_groups
        Names for the groups, in the sorted order of their labels.
    ndim
        The number of axes to keep. It is cut to the rank.
    rename_level
        Label levels `variable=level`. This happens anyway when labels would repeat.
    graph
        Draw every plot that applies.
    axes
        The axes that `graph` draws.
    weight_row
        A weight for each row, or the name of the column that holds them, which is in no group.
    weight_type
        "sampling" or "counts", as for `PCAmix`.

    Returns
    -------
    MFAmixResult

    Examples
    --------
    >>> from pcamixdata import MFAmix, load_gironde
    >>> gironde = load_gironde()
    >>> groups = {"homes": gironde.housing.columns, "land": gironde.environment.columns}
    >>> MFAmix(gironde.housing.join(gironde.environment), groups).groups.RV.round(2)
           homes  land
    homes   1.00  0.27
    land    0.27  1.00
    """
    ndim = check_count("ndim", ndim)
    rule = GroupRule(groups, name_groups)
    intake = take_in(data, None, weight_row, weight_type, rule.arrange)
    principal, grouping = mfamix(intake.side, rule.resolve(intake.side.coding.names), ndim)
    fit = Fit(principal, intake.table, grouping, kept_answers=intake.answers(principal))
    result = MFAmixResult(fit, intake.row_labels, bool(rename_level), False, intake.preparation)
    if graph:
        draw_all(result, axes)
    return result
