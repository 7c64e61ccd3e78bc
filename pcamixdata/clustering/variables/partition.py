"""Clusters of variables, each with its score. See "Homogeneity" in docs/variables.md."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.coding import Coding
from pcamixdata.core.eigen import NOISE
from pcamixdata.core.pcamix import pcamix
from pcamixdata.core.sides import Side


@dataclass(frozen=True)
class Partition:
    """All that a saved partition holds."""

    coding: Coding
    cluster: Integers  # of each variable, from 0
    homogeneities: Floats  # H, for each cluster
    vector: Floats  # each cluster's v, on its own columns
    overall: float  # H of all the variables together

    @property
    def k(self) -> int:
        return len(self.homogeneities)

    @cached_property
    def members(self) -> list[list[str]]:
        return [names_of(self.coding, np.flatnonzero(self.cluster == c)) for c in range(self.k)]

    @property
    def directions(self) -> Floats:
        """The scores are Z @ directions."""
        owners = np.repeat(self.cluster, self.coding.widths)
        return np.where(owners[:, None] == np.arange(self.k), self.vector[:, None], 0)

    @property
    def loadings(self) -> Floats:
        """A = v √H: each column's loading on the score of its own cluster."""
        return self.vector * np.sqrt(self.coding.per_column(self.homogeneities[self.cluster]))

    @property
    def gain(self) -> float:
        """E, in percent. One cluster gains nothing, even if all its variables are the same."""
        p = len(self.cluster)
        gained, most = float(self.homogeneities.sum()) - self.overall, p - self.overall
        return 100 * gained / most if gained > NOISE * p else 0.0


def names_of(coding: Coding, places: Integers) -> list[str]:
    return [coding.variables[place] for place in places.tolist()]


def score_of(side: Side) -> tuple[float, Floats]:
    """Return H and v for all of a side's variables, with PCAmix's rules for signs and ties."""
    axes = pcamix(side, np.ones(len(side.coding.variables)), 1)
    return float(axes.variances[0]), axes.directions[:, 0]


def describe(side: Side, cluster: Integers) -> Partition:
    """Find the score of each cluster."""
    coding = side.coding
    homogeneities, vector = np.empty(cluster.max() + 1), np.empty(coding.n_columns)
    for c in range(len(homogeneities)):
        names = names_of(coding, np.flatnonzero(cluster == c))
        homogeneities[c], vector[coding.columns(names)] = score_of(side.select(names))
    return Partition(coding, cluster, homogeneities, vector, score_of(side)[0])
