"""New rows, read with what a fit learned."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.table import Table
from pcamixdata.errors import Fault, InputError, Option, UnknownLevelWarning, quoted, warn
from pcamixdata.tables.alignment import align_levels
from pcamixdata.tables.checks import check_finite
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import TableLike, join_frames, kinds_of
from pcamixdata.tables.prepared import Preparation, UnknownRule

UNKNOWN_RULES = get_args(UnknownRule)

# In fewer rows, or with under half as many unknown cells, new levels may be a majority by chance.
LARGE_BATCH = 20
RECODE = Option("Recode them, or score them as missing with {}.", "unknown", "ignore")


@dataclass(frozen=True)
class Scorer:
    """All that it takes to score raw rows. It holds no training row, so it is cheap to send."""

    coding: Coding
    directions: Floats
    columns: pd.Index
    preparation: Preparation

    def __call__(self, *tables: TableLike, unknown: UnknownRule) -> pd.DataFrame | pd.Series:
        frame, coding = self.preparation.replay(join_frames(*tables)[0], unknown), self.coding
        kinds = self.preparation.with_predictors(kinds_of(coding.numeric, coding.levels), frame)
        table, unseen = align_levels(read_columns(frame, kinds, copy=False), coding.levels)
        if unseen and unknown != "ignore":
            _report_unknown(table, unseen, unknown)
        if self.preparation.imputer is not None:
            table = self.preparation.imputer.fill(table).select(coding.variables)
            table = align_levels(table, coding.levels)[0]
        with np.errstate(over="ignore", invalid="ignore"):
            scores = CodedMatrix(table, coding).times(self.directions)
            if not np.isfinite(scores.sum()):
                sizes = np.abs(table.numbers.T * coding.inverse_scale[: coding.n_numeric])
                check_finite(table, (sizes > 1e300).any(axis=0))
        return self.finish(
            pd.DataFrame(scores, frame.index.copy(), self.columns.copy(), copy=False)
        )

    def finish(self, scores: pd.DataFrame) -> pd.DataFrame | pd.Series:
        """Turn scores into what `predict` returns."""
        return scores


def _report_unknown(table: Table, unseen: dict[str, dict[str, int]], rule: UnknownRule) -> None:
    faults = []
    for name, counts in unseen.items():
        cells, factor = sum(counts.values()), table.factors[name]
        is_large = min(len(table), 2 * cells) >= LARGE_BATCH
        if is_large and cells > np.count_nonzero(factor.codes):
            cause = (
                f"Column {name!r} seems to be in another coding: {cells:,} of its {len(table):,} "
                f"cells hold {quoted(counts, 5)}, but the fit knows {quoted(factor.levels, 5)}."
            )
            faults.append(Fault(cause, RECODE, (name,)))
    if faults:
        raise InputError(*faults)
    found = "; ".join(f"{name!r} has {quoted(counts, 5)}" for name, counts in unseen.items())
    cause = f"The fit never saw these levels: {found}."
    if rule == "error":
        raise InputError(Fault(cause, RECODE, tuple(unseen)))
    warn(f"{cause} They are scored as missing.", UnknownLevelWarning)
