"""The rows of a result as weighted points, which is all that a clustering sees of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pcamixdata.clustering.lloyd import Partition, nearest_centres
from pcamixdata.core.arrays import Floats, Integers, as_indexer
from pcamixdata.errors import InputError, check_count
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.labels import axis_labels

DIGITS = (
    10  # scores that agree this far, in standard deviations of axis 1, differ by rounding alone
)


@dataclass(frozen=True)
class Cloud:
    axes: list[str]
    directions: Floats
    wider: Result | None  # the analysis that gave any axes beyond the result's own
    scores: Floats  # of every row
    counted: slice | Integers  # the rows whose weight is not zero; the others move no centre
    weights: Floats  # of the counted rows

    @classmethod
    def of(cls, res: Result, ndim: int | None) -> "Cloud":
        """Use the result's own axes first, and then further principal ones."""
        fit = check_result(res).fit
        table, directions = fit.matrix.table, fit.axes.directions
        ndim = res.ndim if ndim is None else check_count("ndim", ndim)
        wider = None
        if ndim > res.ndim:
            wider = res.unrotated
            if ndim > wider.ndim:
                wider = wider.with_fit(wider.fit.refit(ndim=ndim))
            check_count("ndim", ndim, 1, wider.ndim)
            directions = np.hstack([directions, wider.fit.axes.directions[:, res.ndim :]])
        axes = [*axis_labels(res.ndim, res.is_rotated), *axis_labels(ndim)[res.ndim :]][:ndim]
        directions = directions[:, :ndim].copy()
        weights = np.ones(len(table)) if table.weights is None else table.weights
        counted = as_indexer(np.flatnonzero(weights))
        return cls(axes, directions, wider, fit.matrix.times(directions), counted, weights[counted])

    @cached_property
    def points(self) -> Floats:
        """The scores of the counted rows."""
        return self.scores[self.counted]

    @cached_property
    def shares(self) -> Floats:
        return self.weights / self.weights.sum()

    def distinct_points(self, most: int) -> Integers | None:
        """Number the distinct points in sorted order, unless there are more than `most`."""
        unit = np.sqrt(self.shares @ np.square(self.points[:, 0]))
        if len(pd.unique((self.points[: 2 * most + 1, 0] / unit).round(DIGITS))) > most:
            return None  # which the first rows show, in most long tables
        rounded = pd.DataFrame((self.points / unit).round(DIGITS), copy=False)
        numbers = rounded.groupby(list(rounded.columns)).ngroup().to_numpy()
        return numbers if numbers.max() < most else None

    def check_room_for(self, k: int) -> None:
        if (numbers := self.distinct_points(k - 1)) is not None:
            raise InputError(
                f"{k:,} clusters are more than the {numbers.max() + 1:,} distinct rows on these "
                "axes. Ask for fewer."
            )

    def for_all_rows(self, found: Partition) -> Partition:
        """Give rows of weight zero their nearest centre, and the inertia the rows' own weights."""
        labels = found.labels
        if len(labels) < len(self.scores):
            labels = nearest_centres(self.scores, found.centres)[0]
            labels[self.counted] = found.labels
        return Partition(found.inertia * float(self.weights.sum()), found.centres, labels)
