"""The one way in: a table, a prepared table, chunks or Dask, to the matrix C."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import pandas as pd

from pcamixdata.core.answers import Answers, answers_of_moments, presence_of_numbers
from pcamixdata.core.moments import Moments
from pcamixdata.core.pcamix import Axes
from pcamixdata.core.sides import Side, smaller_side
from pcamixdata.core.table import Table, WeightType
from pcamixdata.errors import InputError
from pcamixdata.tables.chunks import comes_in_parts, measure_parts
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.prepared import Preparation, PreparedTable
from pcamixdata.tables.reader import Reader


@dataclass(frozen=True)
class Intake:
    side: Side
    preparation: Preparation
    table: Table | None = None  # the rows are kept only if they came whole
    row_labels: pd.Index | None = None
    presence: Moments | None = None  # otherwise, their moments with the columns of presence

    def answers(self, axes: Axes) -> tuple[Answers] | None:
        """Return what a fit without rows must keep about its missing values."""
        if self.presence is None:
            return None
        presence = presence_of_numbers(self.presence, axes)
        return (answers_of_moments(axes.coding, axes.loadings, presence),)


def unwrap(
    table: TableLike, weight_row: TableLike = None, weight_type: WeightType = "sampling"
) -> tuple[TableLike, Reader]:
    """Take a prepared table apart, into a plain one and the way to read it."""
    if not isinstance(table, PreparedTable):
        reading = table.attrs.get("reading", {}) if isinstance(table, pd.DataFrame) else {}
        return table, Reader(weight_row, weight_type, preparation=Preparation(reading=reading))
    if weight_row is None and table.weight_row is not None:
        weight_row = table.weight_row
        weight_type = table.weight_type if weight_type == "sampling" else weight_type
    _check_weights_intact(weight_row, table.preparation)
    return table.source, Reader(weight_row, weight_type, preparation=table.preparation)


def _check_weights_intact(weight_row: TableLike, preparation: Preparation) -> None:
    """Refuse a column of weights that the preparation took for a variable, and so spoiled."""
    if not isinstance(weight_row, str):
        return
    for column, action, *_ in preparation.changes:
        if column == weight_row and action in ("transformed", "left out"):
            raise InputError(
                f"Column {column!r} was {action} when the table was prepared, so it cannot give "
                "the weights. Name it as weight_row in the first call that prepares the table."
            )


def take_in(
    quanti: TableLike,
    quali: TableLike = None,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
    arrange: Callable[[list[str]], list[str]] | None = None,
) -> Intake:
    """Read a table of any size, once."""
    if quanti is None and isinstance(quali, PreparedTable):
        raise InputError("A prepared table is a mixed one. Pass it as the first argument.")
    quanti, reader = unwrap(quanti, weight_row, weight_type)
    reader = replace(reader, arrange=arrange)
    if not (comes_in_parts(quanti) or comes_in_parts(quali)):
        matrix, row_labels = reader.read(quanti, quali)
        return Intake(smaller_side(matrix), reader.preparation, matrix.table, row_labels)
    side, presence = measure_parts(quanti, quali, reader)
    return Intake(side, reader.preparation, presence=presence)
