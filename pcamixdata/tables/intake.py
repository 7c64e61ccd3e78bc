"""From what the user passes to a checked table and its coding."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from pcamixdata.core.coding import Coding, learn_coding
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.checks import check_levels, check_size, check_variation
from pcamixdata.tables.columns import Table, read_columns
from pcamixdata.tables.frames import Kinds, TableLike, has_row_labels, join_tables, read_row_weights


@dataclass(frozen=True)
class Reader:
    """How to read a table, or each chunk of one."""

    weight_row: TableLike = None
    arrange: Callable[[list[str]], list[str]] | None = None  # the order to fit the variables in

    def read(self, quanti: TableLike, quali: TableLike) -> tuple[Table, Kinds]:
        frame, kinds = join_tables(quanti, quali)
        weight_row = self.weight_row
        if isinstance(weight_row, pd.Series) and not any(map(has_row_labels, (quanti, quali))):
            weight_row = weight_row.to_numpy()  # an array has no labels to match
        weights = read_row_weights(frame, weight_row)
        if isinstance(self.weight_row, str):
            kinds = {name: kind for name, kind in kinds.items() if name != self.weight_row}
        if self.arrange:
            kinds = {name: kinds[name] for name in self.arrange(list(kinds))}
        return read_columns(frame, kinds, weights), kinds


def undeclared(table: Table) -> list[str]:
    return [name for name, factor in table.factors.items() if not factor.declared]


def code_table(table: Table, kinds: Kinds) -> tuple[Table, Coding]:
    """Learn a whole table's coding, refusing what cannot be analysed."""
    coding = learn_coding(table)
    check_levels(coding, undeclared(table), kinds)
    check_variation(coding)
    check_size(coding.n_numeric, coding.levels, len(table))
    return align_levels(table, coding)[0], coding
