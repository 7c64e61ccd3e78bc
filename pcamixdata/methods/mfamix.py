"""Multiple factor analysis of mixed data."""

from collections.abc import Iterable

from pcamixdata.core.grouping import decompose_groups
from pcamixdata.errors import check_count
from pcamixdata.plotting.dispatch import plot_all
from pcamixdata.results.analysis import Fit
from pcamixdata.results.grouped import MFAmixResult
from pcamixdata.tables.chunks import gather
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.groups import GroupRule, GroupSpec
from pcamixdata.tables.intake import Reader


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
) -> MFAmixResult:
    """Analyse groups of variables together, so that no group dominates the first axis.

    Parameters
    ----------
    data
        A mixed table, an iterable of chunks, or a Dask DataFrame.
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

    Returns
    -------
    MFAmixResult
    """
    ndim = check_count("ndim", ndim)
    rule = GroupRule(groups, name_groups)
    side, table = gather(data, None, Reader(weight_row, rule.arrange))
    solution, grouping = decompose_groups(side, rule.resolve(side.coding.names), ndim)
    result = MFAmixResult(Fit(solution, table, bool(rename_level)), grouping)
    if graph:
        plot_all(result, axes)
    return result
