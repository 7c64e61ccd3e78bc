"""The results of clustering variables, with ClustOfVar's slots."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.clustering.variables.notes import partition_notes, tree_notes, weakened_ties_notes
from pcamixdata.clustering.variables.partition import Partition
from pcamixdata.clustering.variables.tree import Tree
from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.sides import DenseSide
from pcamixdata.core.table import Table
from pcamixdata.errors import NoRowsError
from pcamixdata.results.labels import column_labels
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import MaybeNone, Model, Slots, slot
from pcamixdata.tables.new_rows import Scorer
from pcamixdata.tables.prepared import Preparation


def _heading(title: str, coding: Coding) -> str:
    return (
        f"{title}\n{coding.tally.rows:,} rows; variables: {coding.n_numeric:,} numeric, "
        f"{len(coding.levels):,} categorical"
    )


def _cut_labels(first: int, last: int) -> pd.Index:
    return pd.Index([f"P{k}" for k in range(first, last + 1)])


def _unless_imputed(coding: Coding, preparation: Preparation) -> list[str]:
    return weakened_ties_notes(coding) if preparation.imputer is None else []


@dataclass(frozen=True, repr=False, eq=False)
class VariableTree(Slots):
    """The result of `hclustvar`. As in R, variables are numbered from 1, the numeric ones first."""

    tree: Tree
    side: DenseSide
    preparation: Preparation
    table: Table | None
    row_labels: pd.Index | None

    @slot
    def merge(self) -> Integers:
        """The two sides of each join: -j is variable j, and i is the i-th join."""
        nodes, p = np.array(self.tree.joins), self.tree.n_variables
        return np.where(nodes < p, -nodes - 1, nodes - p + 1)

    @slot
    def height(self) -> Floats:
        """The homogeneity that each join loses."""
        return self.tree.heights

    @slot
    def order(self) -> Integers:
        """The numbers of the variables, from the left of the dendrogram."""
        return self.tree.order + 1

    @slot
    def labels(self) -> list[str]:
        """The names of the variables."""
        return self.side.coding.variables

    @slot
    def clusmat(self) -> pd.DataFrame:
        """Each variable's cluster in the cuts P1, P2, ... into 1, 2, ... clusters."""
        p = self.tree.n_variables
        cuts = np.column_stack([self.tree.cut(k) + 1 for k in range(1, p + 1)])
        return pd.DataFrame(cuts, pd.Index(self.labels), _cut_labels(1, p), copy=False)

    @slot
    def notes(self) -> list[str]:
        """Sentences on any branch that non-response may have made."""
        found = tree_notes(self.tree, self.side)
        return found or _unless_imputed(self.side.coding, self.preparation)

    def sections(self) -> list[Section]:
        heading = _heading("hclustvar: hierarchical clustering of variables", self.side.coding)
        listed = ["merge", "height", "order", "labels", "clusmat"]
        return [heading, *self.notes, self.directory(listed)]


@dataclass(frozen=True, repr=False, eq=False)
class VariablePartition(Model):
    """The result of `cutreevar` and `kmeansvar`."""

    partition: Partition
    preparation: Preparation
    similarities: list[Floats] | None = None
    table: Table | None = None
    row_labels: pd.Index | None = None

    @property
    def _names(self) -> pd.Index:
        return pd.Index([f"cluster{c + 1}" for c in range(self.k)])

    @property
    def _members(self) -> dict[str, list[str]]:
        return dict(zip(self._names, self.partition.members, strict=True))

    @slot
    def var(self) -> dict[str, pd.DataFrame]:
        """For each cluster, its variables' squared loadings and correlations with its score."""
        coding, A = self.partition.coding, self.partition.loadings
        squared = coding.per_variable(A**2)
        correlations = np.append(A[: coding.n_numeric], np.full(len(coding.levels), np.nan))
        columns = {"squared loading": squared, "correlation": correlations}
        table = pd.DataFrame(columns, pd.Index(coding.variables))
        # The two variables of a pair are tied, and rounding must not choose between them.
        ranking = np.argsort(-squared.round(10), kind="stable")
        clusters = self.partition.cluster[ranking]
        return {name: table.iloc[ranking[clusters == c]] for c, name in enumerate(self._names)}

    @slot
    def sim(self) -> dict[str, pd.DataFrame] | MaybeNone:
        """For each cluster, the similarities of its variables, if matsim was true."""
        if self.similarities is None:
            return None
        return {
            name: pd.DataFrame(values, pd.Index(members), pd.Index(members))
            for (name, members), values in zip(
                self._members.items(), self.similarities, strict=True
            )
        }

    @slot
    def cluster(self) -> pd.Series:
        """Each variable's cluster, from 1."""
        variables = self.partition.coding.variables
        return pd.Series(self.partition.cluster + 1, variables, name="cluster")

    @slot
    def wss(self) -> pd.Series:
        """Each cluster's homogeneity H: the sum of its squared loadings."""
        return pd.Series(self.partition.homogeneities, self._names, name="wss")

    @slot
    def E(self) -> float:
        """The gain in cohesion, from 0 % for one cluster to 100 % for one per variable."""
        return self.partition.gain

    @slot
    def size(self) -> pd.Series:
        """The number of variables in each cluster."""
        return pd.Series(np.bincount(self.partition.cluster), self._names, name="size")

    @slot
    def k(self) -> int:
        """The number of clusters."""
        return self.partition.k

    @slot
    def scores(self) -> pd.DataFrame:
        """Each row's score on each cluster: the synthetic variables."""
        if self.table is None:
            raise NoRowsError(
                "This partition keeps no rows: it was made from chunks or loaded from a file. "
                "Use predict(partition, table) for scores."
            )
        scores = CodedMatrix(self.table, self.partition.coding).times(self.partition.directions)
        return pd.DataFrame(scores, self.row_labels, self._names, copy=False)

    @slot
    def coef(self) -> dict[str, pd.Series]:
        """For each cluster, the coefficients that give its score from numbers and indicators."""
        whole, found = self.partition.coding, {}
        for name, members in self._members.items():
            coding = whole.select(members)
            slopes = self.partition.vector[whole.columns(members)] / coding.scale
            labels = ["const", *column_labels(coding, rename=True)]
            found[name] = pd.Series([-coding.centre @ slopes, *slopes], labels, name=name)
        return found

    @slot
    def notes(self) -> list[str]:
        """Sentences on any cluster that non-response may have made."""
        found = partition_notes(self.partition)
        return found or _unless_imputed(self.partition.coding, self.preparation)

    def scorer(self) -> Scorer:
        partition = self.partition
        return Scorer(partition.coding, partition.directions, self._names, self.preparation)

    def _overview(self) -> list[Section]:
        title = f"Variables in {self.k:,} cluster{'s' * (self.k > 1)}"
        gain = f"Gain in cohesion: {self.E:.2f} %"
        return [f"{_heading(title, self.partition.coding)}\n{gain}", *self.notes]

    def sections(self) -> list[Section]:
        table = pd.concat([self.size, self.wss.round(4)], axis=1)
        table["first variable"] = [own.index[0] for own in self.var.values()]
        absent = {"notes": True, "sim": self.similarities is None, "scores": self.table is None}
        listed = [name for name in self if not absent.get(name)]
        return [*self._overview(), table, self.directory(listed)]

    def summary_sections(self) -> list[Section]:
        sections = self._overview()
        for number, table in enumerate(self.var.values(), 1):
            sections += [f"Cluster {number}:", table.dropna(axis=1, how="all").round(2)]
        return sections


@dataclass(frozen=True, repr=False, eq=False)
class Stability(Slots):
    """The result of `stability`. Its columns P2, P3, ... are the cuts into 2, 3, ... clusters."""

    indices: Floats
    tree: VariableTree

    @slot
    def matCR(self) -> pd.DataFrame:
        """The adjusted Rand index of each bootstrap sample, for each cut."""
        B, cuts = self.indices.shape
        return pd.DataFrame(self.indices, pd.RangeIndex(1, B + 1), _cut_labels(2, cuts + 1))

    @slot
    def meanCR(self) -> pd.Series:
        """Its mean for each cut: 1 if the cut always comes back, near 0 if only by chance."""
        return self.matCR.mean().rename("meanCR")

    @slot
    def notes(self) -> list[str]:
        """The tree's notes, since clusters that non-response makes are stable too."""
        return self.tree.notes

    def sections(self) -> list[Section]:
        heading = f"Stability of a tree of variables, in {len(self.indices):,} bootstrap samples"
        table = self.meanCR.round(3).to_frame()
        return [heading, *self.notes, table, self.directory(["matCR", "meanCR"])]
