"""A coding and its axes, as a model file holds them."""

from typing import Self

import numpy as np
from msgspec import Struct

from pcamixdata.core.coding import Coding, RowTally
from pcamixdata.core.eigen import SignRule
from pcamixdata.core.pcamix import Axes, Spectrum
from pcamixdata.core.table import WeightType
from pcamixdata.errors import repeats
from pcamixdata.files.models.fields import (
    CONSISTENT,
    Count,
    Matrix,
    NotNegative,
    Positive,
    Vector,
    as_array,
    is_close,
    require,
    width_of,
)


class StoredLevels(Struct):
    name: str
    levels: list[str]


class StoredMissing(Struct):
    name: str
    cells: Count


class StoredCoding(Struct):
    # What has an order is a list, since JSON tools reorder an object's fields.
    names: list[str]
    numeric: list[str]
    categorical: list[StoredLevels]
    centre: Vector
    scale: list[NotNegative]
    missing: list[StoredMissing]
    rows: Count
    rows_with_weight: Count
    total_weight: Positive
    # Version 1 lacks these.
    weight_type: WeightType = "sampling"
    effective_rows: Positive | None = None
    variances: Vector | None = None

    @classmethod
    def of(cls, coding: Coding) -> Self:
        return cls(
            names=coding.names,
            numeric=coding.numeric,
            categorical=[StoredLevels(name, levels) for name, levels in coding.levels.items()],
            centre=coding.centre.tolist(),
            scale=coding.scale.tolist(),
            missing=[StoredMissing(name, cells) for name, cells in coding.missing.items()],
            rows=coding.tally.rows,
            rows_with_weight=coding.tally.counted,
            total_weight=coding.tally.weight,
            weight_type=coding.tally.weight_type,
            effective_rows=coding.tally.effective,
            variances=coding.variances.tolist(),
        )

    def restore(self, may_be_constant: bool = False) -> Coding:
        levels = {variable.name: variable.levels for variable in self.categorical}
        missing = {variable.name: variable.cells for variable in self.missing}
        variables = [*self.numeric, *(variable.name for variable in self.categorical)]
        require(variables and not repeats(variables), "its variables are absent or repeated")
        require(sorted(self.names) == sorted(variables), "its names are not those of its variables")
        require(missing.keys() <= {*variables}, "it counts the missing values of unknown variables")
        require(all(own and not repeats(own) for own in levels.values()), "its levels repeat")
        require(2 <= self.rows_with_weight <= self.rows, "its counts of rows are impossible")

        n_numeric = len(self.numeric)
        n_columns = n_numeric + sum(map(len, levels.values()))
        centre = as_array("centre", self.centre, n_columns)
        scale = as_array("scale", self.scale, n_columns)
        require(may_be_constant or scale.all(), "one of its variables does not vary")
        frequencies = centre[n_numeric:]
        require(np.allclose(scale[n_numeric:] ** 2, frequencies), "scale and centre disagree")
        unimputed = [1.0] * n_numeric + (1 - frequencies).tolist()
        variances = as_array("variances", self.variances or unimputed, n_columns)
        effective = self.effective_rows or self.rows_with_weight
        tally = RowTally(
            self.rows, self.rows_with_weight, self.total_weight, effective, self.weight_type
        )
        return Coding(self.names, self.numeric, levels, centre, scale, variances, missing, tally)


class StoredAxes(Struct):
    weights: list[Positive]
    sign: SignRule
    eigenvalues: list[Positive]
    loadings: Matrix
    directions: Matrix
    total_inertia: Positive | None = None  # version 1 lacks it, but has all the eigenvalues

    @classmethod
    def of(cls, axes: Axes) -> Self:
        return cls(
            weights=axes.weights.tolist(),
            sign=axes.sign,
            eigenvalues=axes.spectrum.values.tolist(),
            loadings=axes.loadings.tolist(),
            directions=axes.directions.tolist(),
            total_inertia=axes.spectrum.inertia,
        )

    def restore(self, coding: Coding) -> Axes:
        ndim = width_of(self.loadings)
        require(0 < ndim <= len(self.eigenvalues), "it has no axis, or too few eigenvalues")
        eigenvalues = np.array(self.eigenvalues)
        inertia = self.total_inertia or float(eigenvalues.sum())
        require(eigenvalues.sum() < inertia * (1 + CONSISTENT), "its total inertia is too small")
        require(is_close(np.sort(eigenvalues)[::-1], eigenvalues), "its eigenvalues are not sorted")
        axes = Axes(
            coding,
            weights=as_array("weights", self.weights, len(coding.variables)),
            sign=self.sign,
            spectrum=Spectrum(eigenvalues, inertia),
            variances=eigenvalues[:ndim],
            loadings=as_array("loadings", self.loadings, coding.n_columns, ndim),
            directions=as_array("directions", self.directions, coding.n_columns, ndim),
        )
        # Both come from the same unit eigenvectors v: see core/pcamix.py.
        root_w = np.sqrt(axes.column_weights)[:, None]
        v = axes.directions / root_w
        lengths = np.square(v).sum(axis=0)
        require(is_close(lengths * axes.variances, axes.variances), "its directions are not unit")
        require(
            is_close(axes.loadings * root_w, v * np.sqrt(axes.variances)),
            "its loadings do not follow from its directions and eigenvalues",
        )
        return axes


class StoredGroup(Struct):
    name: str
    variables: list[str]
    axes: StoredAxes


def store_groups(separate: dict[str, Axes]) -> list[StoredGroup]:
    return [
        StoredGroup(name, own.coding.names, StoredAxes.of(own)) for name, own in separate.items()
    ]


def restore_groups(groups: list[StoredGroup], coding: Coding) -> dict[str, Axes]:
    grouped = sorted(name for group in groups for name in group.variables)
    require(grouped == sorted(coding.names), "its groups do not hold each variable once")
    require(not repeats(group.name for group in groups), "its groups' names repeat")
    return {group.name: group.axes.restore(coding.select(group.variables)) for group in groups}
