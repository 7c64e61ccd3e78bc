"""What the results of `prepare` and `yeojohnson` share, and how one builds on another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from pcamixdata.core.table import WeightType
from pcamixdata.errors import InputError
from pcamixdata.preparation.editing import detached
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.intake import unwrap
from pcamixdata.tables.prepared import Change, Preparation, PreparedTable, Step
from pcamixdata.tables.reader import Reader


@dataclass(frozen=True, repr=False, eq=False)
class PreparedResult(PreparedTable, Slots):
    """A prepared table as users see it."""

    @slot
    def data(self) -> pd.DataFrame:
        """The prepared table."""
        return self.source

    @slot
    def changes(self) -> pd.DataFrame:
        """Each action, with its column and the number of cells that it concerns."""
        return pd.DataFrame(list(self.preparation.changes), columns=list(Change._fields))

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Prepare other rows in the same way. No row is left out."""
        return self.preparation.replay(detached(new))


def unpack(
    given: TableLike, weight_row: TableLike = None, weight_type: WeightType = "sampling"
) -> tuple[TableLike, Reader]:
    """Return a table's rows, and a reader with their weights and their preparation so far."""
    table, reader = unwrap(given, weight_row, weight_type)
    if reader.preparation.imputer is not None:
        raise InputError("Imputation must come last. Prepare or transform the table before it.")
    if reading := getattr(given, "attrs", {}).get("reading"):  # chunks have one too
        reader = replace(reader, preparation=Preparation(reading=dict(reading)))
    return table, reader


def extended(earlier: Preparation, steps: Iterable[Step], changes: Iterable[Change]) -> Preparation:
    return replace(earlier, steps=(*earlier.steps, *steps), changes=(*earlier.changes, *changes))
