"""Clusters of rows and of variables, as a model file holds them."""

from typing import Self

import numpy as np
from msgspec import Struct

from pcamixdata.clustering.clusters import Clusters, Typology
from pcamixdata.clustering.variables.partition import Partition
from pcamixdata.clustering.variables.results import VariablePartition
from pcamixdata.files.models.axes import StoredCoding
from pcamixdata.files.models.fields import (
    Count,
    Matrix,
    NotNegative,
    Positive,
    Vector,
    as_array,
    is_close,
    require,
)
from pcamixdata.files.models.preparation import StoredPreparation
from pcamixdata.results.analysis import Result


class StoredClusters(Struct):
    method: str
    axes: list[str]
    directions: Matrix
    centres: Matrix
    inertia: NotNegative
    consolidated: bool

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        own = clusters.typology
        return cls(
            method=own.method,
            axes=own.axes,
            directions=own.directions.tolist(),
            centres=own.centres.tolist(),
            inertia=own.inertia,
            consolidated=own.is_consolidated,
        )

    def restore(self, res: Result) -> Clusters:
        ndim = len(self.axes)
        require(ndim and self.centres, "its clusters have no axis or no centre")
        directions = as_array("directions", self.directions, res.fit.coding.n_columns, ndim)
        centres = as_array("centres", self.centres, len(self.centres), ndim)
        return Clusters(
            res,
            Typology(self.method, self.axes, directions, centres, self.inertia, self.consolidated),
        )


class StoredPartition(Struct):
    variables: StoredCoding
    cluster: list[Count]
    homogeneities: list[Positive]
    overall_homogeneity: Positive
    directions: Vector  # each cluster's, on its own columns
    similarities: list[Matrix] | None
    preparation: StoredPreparation

    @classmethod
    def of(cls, part: VariablePartition) -> Self:
        own, similarities = part.partition, part.similarities
        return cls(
            variables=StoredCoding.of(own.coding),
            cluster=own.cluster.tolist(),
            homogeneities=own.homogeneities.tolist(),
            overall_homogeneity=own.overall,
            directions=own.vector.tolist(),
            similarities=None if similarities is None else [s.tolist() for s in similarities],
            preparation=StoredPreparation.of(part.preparation),
        )

    def restore(self) -> VariablePartition:
        coding, cluster = self.variables.restore(), np.array(self.cluster, int)
        require(len(cluster) == len(coding.variables), "it does not give each variable a cluster")
        k = len(self.homogeneities)
        require(set(self.cluster) == set(range(k)), "its clusters are not numbered from 0")
        vector = as_array("directions", self.directions, coding.n_columns)
        lengths = np.bincount(cluster, coding.per_variable(vector**2))
        require(is_close(lengths, 1), "its directions are not unit")
        similarities = None
        if self.similarities is not None:
            pairs = zip(self.similarities, np.bincount(cluster).tolist(), strict=True)
            similarities = [as_array("similarities", own, size, size) for own, size in pairs]
        homogeneities = np.array(self.homogeneities)
        partition = Partition(coding, cluster, homogeneities, vector, self.overall_homogeneity)
        return VariablePartition(partition, self.preparation.restore(coding), similarities)
