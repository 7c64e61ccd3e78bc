"""What a reader must know before interpreting the axes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.fit import Fit
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import quoted

MOSTLY = 0.5
PARTLY = 0.25  # an axis of non-response mixes with any other axis of a similar eigenvalue


def nonresponse_notes(fit: Fit, shares: Floats) -> list[str]:
    coding, notes = fit.coding, []
    skipped = [
        name
        for name, levels in coding.levels.items()
        if name in coding.missing or MISSING_LEVEL in levels
    ]
    squared = coding.per_variable(fit.axes.loadings**2)[coding.positions(skipped)]
    for axis in np.flatnonzero(shares > PARTLY):
        own = squared[:, axis]
        leading = [skipped[at] for at in np.argsort(-own) if own[at] > own.max() / 4]
        notes.append(
            f"Axis {axis + 1} is {'mostly' if shares[axis] > MOSTLY else 'partly'} non-response: "
            f"{100 * shares[axis]:.0f} % of it comes from whether a row has a value for "
            f"{quoted(leading, 4)}, not from the values. Imputing them removes such an axis."
        )
    return notes


def dominant_row_notes(fit: Fit, chunks: Iterable[tuple[pd.DataFrame, Floats | None]]) -> list[str]:
    """Name each row that makes most of an axis, given chunks of scores with their row weights."""
    tally, notes = fit.coding.tally, {}
    for scores, weights in chunks:
        squares = scores.to_numpy() ** 2
        if weights is not None:
            # A row that stands for many like it is a group, and no slip.
            squares *= (weights.clip(max=1) if tally.weight_type == "counts" else weights)[:, None]
        shares = squares.max(axis=0, initial=0) / tally.weight / fit.axes.variances
        for axis in np.flatnonzero(shares > MOSTLY + 1e-9):
            row = int(squares[:, axis].argmax())
            notes[axis] = (
                f"Axis {axis + 1} is mostly one row: {quoted(scores.index[row : row + 1])} makes "
                f"{100 * shares[axis]:.1f} % of it. Check that row for a typing slip, or for "
                "being a total or a header."
            )
    return [notes[axis] for axis in sorted(notes)]
