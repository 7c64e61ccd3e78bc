"""From what the user passes to a checked table and its coding."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from pcamixdata.core.alignment import align_levels
from pcamixdata.core.arrays import Floats
from pcamixdata.core.checks import check_levels, check_size, check_variation
from pcamixdata.core.coding import Coding, learn_coding
from pcamixdata.core.columns import Table, read_columns
from pcamixdata.core.frames import Kinds, TableLike, join_tables, read_row_weights


@dataclass(frozen=True)
class Reader:
    """How to read a table, or each chunk of one."""

    weight_row: TableLike = None
    arrange: Callable[[list[str]], list[str]] = list  # puts the variables in the order to fit

    def read(self, quanti: TableLike, quali: TableLike) -> tuple[Table, Kinds]:
        frame, kinds = join_tables(quanti, quali)
        return self.read_frame(frame, kinds, read_row_weights(frame, self.weight_row)), kinds

    def read_frame(self, frame: pd.DataFrame, kinds: Kinds, weights: Floats | None) -> Table:
        names = [*kinds]
        if isinstance(self.weight_row, str):
            names.remove(self.weight_row)
        return read_columns(frame, {name: kinds[name] for name in self.arrange(names)}, weights)


def undeclared(table: Table) -> list[str]:
    return [name for name, factor in table.factors.items() if not factor.declared]


def code_table(table: Table, kinds: Kinds) -> tuple[Table, Coding]:
    """Learn a whole table's coding, refusing what cannot be analysed."""
    coding = learn_coding(table)
    check_levels(coding, undeclared(table), kinds)
    check_variation(coding)
    check_size(coding.n_numeric, coding.levels, len(table))
    return align_levels(table, coding)[0], coding
