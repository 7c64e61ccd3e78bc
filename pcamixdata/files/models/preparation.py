"""What stands between a raw row and a fit, as a model file holds it."""

from dataclasses import asdict
from typing import Any, Literal, Self, TypedDict, cast

import pandas as pd
from msgspec import Struct, convert, field

from pcamixdata.core.coding import Coding
from pcamixdata.core.imputer import AxesImputer
from pcamixdata.files.models.axes import StoredLevels
from pcamixdata.files.models.fields import (
    Count,
    Matrix,
    NotNegative,
    Vector,
    as_array,
    require,
    width_of,
)
from pcamixdata.preparation.steps import STEPS
from pcamixdata.tables.prepared import Change, Preparation, Step

STEP_NAMES = {kind: name for name, kind in STEPS.items()}


class Reading(TypedDict, total=False):
    """The options with which `read_table` read the file."""

    label: str | bool
    header: Count
    na: list[str]
    sheet: str | None
    sep: str
    decimal: Literal[".", ","] | None
    encoding: str


class StoredStep(Struct):
    step: str
    fields: dict[str, Any]

    @classmethod
    def of(cls, step: Step) -> Self:
        return cls(STEP_NAMES[type(step)], asdict(cast(Any, step)))

    def restore(self) -> Step:
        require(self.step in STEPS, f"it has the unknown step {self.step!r}")
        return convert(self.fields, STEPS[self.step])


class StoredChange(Struct):
    column: str
    action: str
    cells: Count
    detail: str


class StoredImputer(Struct):
    numeric: list[str]
    categorical: list[StoredLevels]
    centre: Vector
    scale: list[NotNegative]
    loadings: Matrix

    @classmethod
    def of(cls, own: AxesImputer) -> Self:
        categorical = [StoredLevels(name, levels) for name, levels in own.levels.items()]
        arrays = (own.centre.tolist(), own.scale.tolist(), own.loadings.tolist())
        return cls(own.numeric, categorical, *arrays)

    def restore(self) -> AxesImputer:
        levels = {variable.name: variable.levels for variable in self.categorical}
        n_columns = len(self.numeric) + sum(map(len, levels.values()))
        return AxesImputer(
            self.numeric,
            levels,
            centre=as_array("centre", self.centre, n_columns),
            scale=as_array("scale", self.scale, n_columns),
            loadings=as_array("loadings", self.loadings, n_columns, width_of(self.loadings)),
        )


class StoredPreparation(Struct):
    reading: Reading = field(default_factory=Reading)
    steps: list[StoredStep] = field(default_factory=list)
    imputer: StoredImputer | None = None
    changes: list[StoredChange] = field(default_factory=list)

    @classmethod
    def of(cls, own: Preparation) -> Self:
        return cls(
            reading=cast(Reading, dict(own.reading)),
            steps=[StoredStep.of(step) for step in own.steps],
            imputer=StoredImputer.of(cast(AxesImputer, own.imputer)) if own.imputer else None,
            changes=[StoredChange(*change) for change in own.changes],
        )

    def restore(self, coding: Coding) -> Preparation:
        preparation = Preparation(
            steps=tuple(step.restore() for step in self.steps),
            imputer=self.imputer.restore() if self.imputer else None,
            changes=tuple(Change(c.column, c.action, c.cells, c.detail) for c in self.changes),
            reading=self.reading,
        )
        if preparation.steps:
            _try_out(preparation, coding.variables)
        return preparation


def _try_out(preparation: Preparation, variables: list[str]) -> None:
    """A step whose fields contradict each other must fail now, and not on someone's rows."""
    try:
        prepared = preparation.replay(pd.DataFrame(float("nan"), [0], variables))
    except LookupError as error:
        raise ValueError(f"its preparation refers to the unknown level {error}") from error
    require(prepared.shape[1] == len(variables), "its preparation leaves out a fitted variable")
