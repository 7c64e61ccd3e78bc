"""The result of `kmeans` and of `HCPC`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from pcamixdata.clustering.cloud import Cloud
from pcamixdata.clustering.contrasts import Groups
from pcamixdata.clustering.lloyd import Partition, nearest_centres, squared_distances
from pcamixdata.clustering.traits import (
    describe,
    figure,
    leading_traits,
    nonresponse_notes,
    trait_table,
)
from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.errors import NoRowsError
from pcamixdata.results.analysis import Result
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import MaybeNone, Model, slot
from pcamixdata.tables.new_rows import Scorer

TYPICAL_ROWS = 5  # as in FactoMineR
MOST_PRINTED = 20  # clusters; a typology with more is not read one by one


@dataclass(frozen=True)
class Typology:
    """What assigns a row to a cluster. A saved model holds it."""

    method: str
    axes: list[str]
    directions: Floats  # from the columns of Z to the scores on those axes
    centres: Floats
    inertia: float
    is_consolidated: bool  # whether each fitted row is in the cluster of its nearest centre


@dataclass(frozen=True)
class Tree:
    """Ward's tree. Its leaves are the distinct rows if it is exact, and else small clusters."""

    linkage: Floats
    examples: Integers  # the first row of each leaf
    sizes: Integers
    branches: Integers  # each leaf's cluster at the cut
    is_exact: bool


@dataclass(frozen=True)
class ClusterScorer(Scorer):
    centres: Floats

    def finish(self, scores: pd.DataFrame) -> pd.Series:
        return _numbered(nearest_centres(scores.to_numpy(), self.centres)[0], scores.index)


def _numbered(labels: Integers, index: pd.Index) -> pd.Series:
    return pd.Series(labels + 1, index, "int64", "cluster")


@dataclass(frozen=True, repr=False, eq=False)
class Clusters(Model):
    """The result of `kmeans` or `HCPC`. The slots about the tree are None after `kmeans`."""

    _result: Result
    typology: Typology
    _labels: Integers | None = None
    _tree: Tree | None = None
    _wider: Result | None = None

    @classmethod
    def of(
        cls,
        res: Result,
        method: str,
        cloud: Cloud,
        found: Partition,
        tree: Tree | None = None,
        is_consolidated: bool = True,
    ) -> "Clusters":
        """Number the clusters of a partition along axis 1."""
        inertia, centres, labels = cloud.for_all_rows(found)
        order = np.argsort(centres[:, 0], kind="stable")
        ranks = order.argsort()
        typology = Typology(
            method, cloud.axes, cloud.directions, centres[order], inertia, is_consolidated
        )
        tree = tree and replace(tree, branches=ranks[tree.branches])
        return cls(res, typology, ranks[labels], tree, cloud.wider)

    @slot
    def result(self) -> Result:
        """The analysis whose rows were clustered."""
        return self._result

    @slot
    def method(self) -> str:
        """What made the clusters: "kmeans" or "HCPC"."""
        return self.typology.method

    @slot
    def has_rows(self) -> bool:
        """Whether the rows' clusters are kept. A loaded model has only the centres."""
        return self._labels is not None

    @slot
    def cluster(self) -> pd.Series:
        """Each row's cluster, from 1 to k in the order of their centres along axis 1."""
        return _numbered(self._row_clusters, self._result.labels())

    @slot
    def centers(self) -> pd.DataFrame:
        """Each cluster's mean scores on the axes that were used."""
        numbers = pd.RangeIndex(1, self._k + 1, name="cluster")
        return pd.DataFrame(self.typology.centres, numbers, self.typology.axes, copy=True)

    @slot
    def inertia(self) -> float:
        """The sum of squared distances from rows to their centres, with the row weights."""
        return self.typology.inertia

    @slot
    def profile(self) -> pd.DataFrame:
        """Each cluster's number of rows, its weight, its means and its most frequent levels.

        `weight` is there when the rows have weights. The most frequent level may be `(missing)`,
        and a mean is NaN when most of the cluster lacks that number. After Yeo-Johnson's
        transformation, a mean is taken of the transformed values and put back into its own units.
        """
        values, totals = self._groups[0].typical_values(), self._totals
        totals = totals.rename(columns=lambda name: f"cluster {name}" if name in values else name)
        return pd.concat([totals, values.set_axis(totals.index)], axis=1)

    @slot
    def description(self) -> pd.DataFrame:
        """All that sets each cluster apart, strongest first, with the columns of catdes.

        Levels are compared among the rows that answered, and `(missing)` is a trait of its own.
        The clusters were made from the active variables, so a p-value is a test only where
        `supplementary` is true.
        """
        return describe(self._groups)

    @slot
    def traits(self) -> pd.DataFrame:
        """The first five variables of each cluster's description, worded in the column `trait`."""
        return leading_traits(self.description)

    @slot
    def para(self) -> dict[int, pd.Series]:
        """Each cluster's five most typical rows, with their distances from its centre."""
        return {
            number: pd.Series(distances[number - 1], rows, name="distance").nsmallest(TYPICAL_ROWS)
            for number, rows, distances in self._member_distances()
        }

    @slot
    def dist(self) -> dict[int, pd.Series]:
        """Each cluster's five most distinct rows, with their distances from the next centre."""
        found = {}
        for number, rows, distances in self._member_distances():
            distances[number - 1] = np.inf
            nearest_other = pd.Series(distances.min(axis=0), rows, name="distance")
            found[number] = nearest_other.nlargest(TYPICAL_ROWS)
        return found

    @slot
    def inert_gain(self) -> pd.Series | MaybeNone:
        """The tree's heights from the top down: the inertia gained by going to each k."""
        if self._tree is None:
            return None
        heights = self._tree.linkage[::-1, 2].copy()
        return pd.Series(heights, pd.RangeIndex(2, len(heights) + 2, name="k"), name="inert_gain")

    @slot
    def linkage(self) -> Floats | MaybeNone:
        """The tree as a matrix for scipy.cluster.hierarchy, with the same heights."""
        return None if self._tree is None else self._tree.linkage.copy()

    @slot
    def leaves(self) -> pd.DataFrame | MaybeNone:
        """The tree's leaves, each named by its first row, with its size and cluster at the cut."""
        if (tree := self._tree) is None:
            return None
        columns = {"size": tree.sizes, "cluster": tree.branches + 1}
        return pd.DataFrame(columns, self._result.labels()[tree.examples])

    @slot
    def notes(self) -> list[str]:
        """Sentences on what a reader must know, such as a cluster made by non-response."""
        notes = []
        for axis in range(1, len(self.typology.axes) + 1):
            if source := self._result if axis <= self._result.ndim else self._wider:
                notes += [note for note in source.notes if note.startswith(f"Axis {axis} ")]
        if self.has_rows:
            notes += nonresponse_notes(self.traits)
        if self._tree is not None and not self._tree.is_exact:
            notes.append(
                "There are too many distinct rows for the exact tree, so it starts from "
                f"{len(self._tree.sizes):,} small k-means clusters."
            )
        if not self.typology.is_consolidated:
            notes.append(
                "These clusters are the tree's own, without consolidation. A prediction goes by "
                "the nearest centre, so it may put a fitted row in another cluster."
            )
        return notes

    def scorer(self) -> Scorer:
        res, typology = self._result, self.typology
        axes = pd.Index(typology.axes)
        return ClusterScorer(
            res.fit.coding, typology.directions, axes, res.preparation, typology.centres
        )

    @property
    def _k(self) -> int:
        return len(self.typology.centres)

    @property
    def _row_clusters(self) -> Integers:
        if self._labels is None:
            raise NoRowsError(
                "These clusters keep no rows: they were loaded from a file. Use predict(clusters, "
                "table) to assign rows, and catdes(table, by) to describe them."
            )
        return self._labels

    @cached_property
    def _groups(self) -> list[Groups]:
        """The active variables, and then any supplementary ones that are not active too."""
        labels = self._row_clusters
        active, *extra = (table.observed for table in self._result.tables())
        known = set(active.names)
        extra = [table.select([n for n in table.names if n not in known]) for table in extra]
        others = (Groups(table, labels, self._k) for table in extra if table.names)
        return [Groups(active, labels, self._k, self._result.preparation), *others]

    @property
    def _totals(self) -> pd.DataFrame:
        labels, weights = self._row_clusters, self._result.fit.matrix.table.weights
        totals = {"size": np.bincount(labels, minlength=self._k)}
        if weights is not None:
            totals["weight"] = np.bincount(labels, weights, self._k)
        return pd.DataFrame(totals, self.centers.index)

    def _member_distances(self) -> Iterator[tuple[int, pd.Index, Floats]]:
        """Yield each cluster's rows of some weight, with their distances from every centre."""
        labels, matrix = self._row_clusters, self._result.fit.matrix
        scores, weights = matrix.times(self.typology.directions), matrix.table.weights
        for own in range(self._k):
            rows = np.flatnonzero((labels == own) & (weights is None or weights > 0))
            distances = np.sqrt(squared_distances(self.typology.centres, scores[rows]))
            yield own + 1, self._result.labels()[rows], distances

    def trait_sections(self) -> list[Section]:
        """The printed form, without the list of slots."""
        ndim = len(self.typology.axes)
        heading = (
            f"{self.method}: {self._k:,} cluster{'s' * (self._k > 1)} on {ndim} "
            f"{'axes' if ndim > 1 else 'axis'}; within-cluster inertia {self.inertia:.6g}"
        )
        sections: list[Section] = [heading, *self.notes]
        if not self.has_rows:
            return [*sections, self.centers.round(4)]
        totals, traits = self._totals, self.traits
        shares = totals.iloc[:, -1] / totals.iloc[:, -1].sum()
        of_what = " of the weight" if "weight" in totals else ""
        for number, size in totals["size"].head(MOST_PRINTED).items():
            sections.append(
                f"Cluster {number}: {size:,} row{'s' * (size > 1)} "
                f"({100 * shares[number]:.1f} %{of_what})"
            )
            if len(own := traits[traits["group"] == number]):
                sections.append(trait_table(own))
        if self._k > MOST_PRINTED:
            sections.append(f"The description has {self._k - MOST_PRINTED:,} more clusters.")
        return sections

    def summary_sections(self) -> list[Section]:
        if not self.has_rows:
            return self.trait_sections()
        profile = self.profile.map(lambda cell: figure(cell) if isinstance(cell, float) else cell)
        return [*self.trait_sections(), "Means and most frequent levels:", profile.T]

    def sections(self) -> list[Section]:
        names = ["centers"]
        if self.has_rows:
            names = ["cluster", "description", "profile", "centers", "para", "dist"]
        return [*self.trait_sections(), self.directory(names + ["inert_gain"] * bool(self._tree))]
