"""A table with a history: what was done to it before a fit, to be done again to new rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias

import pandas as pd

from pcamixdata.core.table import Imputer, WeightType
from pcamixdata.tables.frames import Kinds, TableLike, kinds_of

# What to do about a value in a new row that the training rows never had.
UnknownRule: TypeAlias = Literal["warn", "ignore", "error"]


class Step(Protocol):
    """A change that was learned once. It treats each row on its own, and drops none."""

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame: ...


class Change(NamedTuple):
    """One line of the account of a preparation."""

    column: str  # empty for a change to rows
    action: str
    cells: int
    detail: str = ""


@dataclass(frozen=True)
class Preparation:
    """Everything that stands between a raw row and a fit. A saved model holds it."""

    steps: tuple[Step, ...] = ()
    imputer: Imputer | None = None  # it comes last, as a frame cannot hold fractional levels
    changes: tuple[Change, ...] = ()
    reading: Mapping[str, Any] = field(default_factory=dict)  # the options of read_table

    def replay(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        for step in self.steps:
            frame = step.apply(frame, unknown)
        return frame

    def with_predictors(self, kinds: Kinds, frame: pd.DataFrame) -> Kinds:
        """Add the frame's other variables from which the imputer fills the wanted ones."""
        if self.imputer is None:
            return kinds
        known = kinds_of(self.imputer.numeric, self.imputer.levels)
        return {**kinds, **{n: kind for n, kind in known.items() if n in frame and n not in kinds}}


@dataclass(frozen=True, repr=False, eq=False)
class PreparedTable:
    """What a fit takes from the results of `prepare`, `imputeFAMD` and `yeojohnson`."""

    source: TableLike
    """The table, or its chunks, after the steps and before any imputation. It is internal."""
    preparation: Preparation
    """What is replayed on new rows. It is internal."""
    weight_row: TableLike = field(default=None, kw_only=True)
    """The row weights that it was prepared with. A fit uses them unless it is given others."""
    weight_type: WeightType = field(default="sampling", kw_only=True)
    """What those weights are."""
