"""The result of `kmeans`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.clustering.lloyd import Partition
from pcamixdata.results.analysis import Result
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import Slots, slot


@dataclass(frozen=True, repr=False, eq=False)
class Clusters(Slots):
    """The result of `kmeans`."""

    _result: Result
    _partition: Partition
    _axes: list[str]

    @slot
    def result(self) -> Result:
        """The analysis whose rows were clustered."""
        return self._result

    @slot
    def cluster(self) -> pd.Series:
        """Each row's cluster, from 1 to k in the order of their centres along axis 1."""
        return pd.Series(self._partition.labels + 1, self._result.labels(), int, "cluster")

    @slot
    def centers(self) -> pd.DataFrame:
        """Each cluster's mean scores on the axes that were used."""
        numbers = pd.RangeIndex(1, len(self._partition.centres) + 1, name="cluster")
        return pd.DataFrame(self._partition.centres, numbers, self._axes)

    @slot
    def inertia(self) -> float:
        """The sum of squared distances from rows to their centres, with the row weights."""
        return self._partition.inertia

    @slot
    def profile(self) -> pd.DataFrame:
        """Each cluster's size (its total weight), its means and its most frequent levels."""
        table, labels, k = (
            self._result.fit.matrix.table.observed,
            self._partition.labels,
            len(self.centers),
        )
        numbers = pd.DataFrame(table.numbers.T, copy=False, dtype=float)
        if table.weights is None:
            means = numbers.groupby(labels).mean()
        else:
            present = numbers.notna().mul(table.weights, axis=0).groupby(labels).sum()
            means = numbers.mul(table.weights, axis=0).groupby(labels).sum() / present
        profile = means.reindex(range(k)).set_axis(table.numeric, axis=1)
        modes = {}
        for name, factor in table.factors.items():
            width = len(factor.levels) + 1
            cells = labels.astype(int) * width + factor.codes
            counts = np.bincount(cells, table.weights, k * width).reshape(k, width)[:, 1:]
            modes[name] = [factor.levels[row.argmax()] if row.any() else None for row in counts]
        profile = pd.concat([profile, pd.DataFrame(modes)], axis=1)[table.names]
        size = "cluster size" if "size" in table.names else "size"
        sizes = pd.DataFrame({size: np.bincount(labels, table.weights, k)})
        return pd.concat([sizes, profile], axis=1).set_axis(self.centers.index)

    def _shown_profile(self) -> pd.DataFrame:
        return self.profile.map(lambda cell: f"{cell:.5g}" if isinstance(cell, float) else cell).T

    def sections(self) -> list[Section]:
        k, ndim = self.centers.shape
        heading = f"kmeans: {k} clusters on {ndim} axes; within-cluster inertia {self.inertia:.6g}"
        return [heading, self._shown_profile(), self.directory(self.keys())]
