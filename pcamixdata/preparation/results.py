"""What the results of `prepare` and `yeojohnson` share, and how one builds on another."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from pcamixdata.errors import InputError
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.frames import TableLike, as_frame
from pcamixdata.tables.prepared import Change, Preparation, PreparedTable, Step


@dataclass(frozen=True, repr=False, eq=False)
class PreparedResult(PreparedTable, Slots):
    """A prepared table as users see it."""

    @slot
    def data(self) -> pd.DataFrame:
        """The prepared table. Of chunks, it is chunks that are prepared as they are read."""
        return self.source

    @slot
    def changes(self) -> pd.DataFrame:
        """Each action, with its column and the number of cells that it concerns."""
        return pd.DataFrame(list(self.preparation.changes), columns=list(Change._fields))

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Prepare other rows in the same way. No row is left out."""
        return self.preparation.replay(as_frame(new))


def unpack(table: TableLike) -> tuple[TableLike, Preparation]:
    """Return a table's rows, and what has been done to them so far."""
    if not isinstance(table, PreparedTable):
        return table, Preparation(reading=dict(getattr(table, "attrs", {}).get("reading", {})))
    if table.preparation.imputer is not None:
        raise InputError("Imputation must come last. Prepare or transform the table before it.")
    return table.source, table.preparation


def extended(earlier: Preparation, steps: Iterable[Step], changes: Iterable[Change]) -> Preparation:
    return replace(earlier, steps=(*earlier.steps, *steps), changes=(*earlier.changes, *changes))
