"""From one table in memory to its checked, coded matrix."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import get_args

import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import learn_coding
from pcamixdata.core.table import Table, WeightType
from pcamixdata.errors import Fault, InputError, check_choice
from pcamixdata.tables import checks
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import (
    Kinds,
    TableLike,
    has_row_labels,
    join_tables,
    without_spare_rows,
)
from pcamixdata.tables.prepared import Preparation
from pcamixdata.tables.weights import read_row_weights


@dataclass(frozen=True)
class Reader:
    """How to read a table, or each chunk of one."""

    weight_row: TableLike = None
    weight_type: WeightType = "sampling"
    arrange: Callable[[list[str]], list[str]] | None = None  # the order to fit the variables in
    preparation: Preparation = field(default_factory=Preparation)  # whose steps are already done

    def __post_init__(self) -> None:
        check_choice("weight_type", self.weight_type, get_args(WeightType))

    def join(
        self, quanti: TableLike, quali: TableLike
    ) -> tuple[pd.DataFrame, Kinds, Floats | None]:
        """Return one frame, its variables, and its row weights."""
        frame, kinds = join_tables(quanti, quali)
        weight_row = self.weight_row
        if self.preparation.changes:
            weight_row = without_spare_rows(weight_row, frame.index)
        if isinstance(weight_row, pd.Series) and not any(map(has_row_labels, (quanti, quali))):
            weight_row = weight_row.to_numpy()  # an array has no labels to match
        weights = read_row_weights(frame, weight_row)
        if isinstance(weight_row, str):
            kinds = {name: kind for name, kind in kinds.items() if name != weight_row}
        if self.arrange:
            kinds = {name: kinds[name] for name in self.arrange(list(kinds))}
        return frame, kinds, weights

    def code(self, frame: pd.DataFrame, kinds: Kinds, weights: Floats | None) -> CodedMatrix:
        """Learn the frame's coding, or raise one error with all its faults."""
        try:
            wanted = self.preparation.with_predictors(kinds, frame)
            table = read_columns(frame, wanted, weights, self.weight_type)
        except InputError as error:
            if not (faulty := {name for fault in error.faults for name in fault.columns}):
                raise
            kinds = {name: kind for name, kind in kinds.items() if name not in faulty}
            return code_table(read_columns(frame, kinds, weights), kinds, error.faults)
        if (imputer := self.preparation.imputer) is not None:
            table = imputer.fill(table)
            table = table if len(wanted) == len(kinds) else table.select(list(kinds))
        return code_table(table, kinds)

    def read(self, quanti: TableLike, quali: TableLike = None) -> tuple[CodedMatrix, pd.Index]:
        """Return the coded matrix and the row labels."""
        frame, kinds, weights = self.join(quanti, quali)
        return self.code(frame, kinds, weights), frame.index.copy()


def code_table(table: Table, kinds: Kinds, faults: list[Fault] | None = None) -> CodedMatrix:
    """Learn a whole table's coding, refusing what cannot be analysed."""
    coding = learn_coding(table)
    faults = [*(faults or []), *checks.overflowing_columns(table, coding)]
    faults += checks.suspect_columns(coding, checks.undeclared(table), kinds)
    checks.check_table(coding, faults)
    checks.check_size(coding.n_numeric, coding.levels, len(table))
    return CodedMatrix(align_levels(table, coding.levels)[0], coding)
