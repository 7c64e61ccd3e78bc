"""What a reader must know before interpreting the axes."""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from pcamixdata.core.answers import nonresponse_shares
from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding
from pcamixdata.core.fit import Fit
from pcamixdata.core.pcamix import Axes
from pcamixdata.core.table import MISSING_LEVEL
from pcamixdata.errors import quoted

MOSTLY = 0.5
PARTLY = 0.25  # an axis of non-response mixes with any other axis of a similar eigenvalue


def skipped_variables(coding: Coding) -> list[str]:
    """List the categorical variables that some rows did not answer."""
    return [n for n, own in coding.levels.items() if n in coding.missing or MISSING_LEVEL in own]


def nonresponse_phrases(axes: Axes) -> Iterator[tuple[int, str, str]]:
    """Yield each axis that non-response helps to make, with "mostly" or "partly", and the facts."""
    coding, shares = axes.coding, nonresponse_shares(axes)
    skipped = skipped_variables(coding)
    squared = coding.per_variable(axes.loadings**2)[coding.positions(skipped)]
    for axis in np.flatnonzero(shares > PARTLY).tolist():
        own = squared[:, axis]
        leading = [skipped[at] for at in np.argsort(-own) if own[at] > own.max() / 4]
        facts = (
            f"{100 * shares[axis]:.0f} % of it comes from whether a row has a value for "
            f"{quoted(leading, 4)}, not from the values."
        )
        yield axis, "mostly" if shares[axis] > MOSTLY else "partly", facts


def nonresponse_notes(axes: Axes) -> list[str]:
    return [
        f"Axis {axis + 1} is {degree} non-response: {facts} Imputing them removes such an axis."
        for axis, degree, facts in nonresponse_phrases(axes)
    ]


def imputation_notes(axes: Axes, missing_shares: Floats) -> list[str]:
    """Name each axis whose variables were imputed more often than they were answered."""
    coding, notes = axes.coding, []
    contributions = coding.per_variable(axes.loadings**2) * axes.weights[:, None] / axes.variances
    for axis, parts in enumerate(contributions.T * missing_shares, 1):
        if parts.sum() > MOSTLY:
            leading = [coding.variables[at] for at in np.argsort(-parts)[:4] if parts[at]]
            notes.append(
                f"Axis {axis} rests mostly on imputed values: the variables that make it, such as "
                f"{quoted(leading)}, lack {100 * parts.sum():.0f} % of theirs. Leave out the "
                "variables that few rows have."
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
                f"Axis {axis + 1} is mostly one row: row {quoted(scores.index[row : row + 1])} "
                f"makes {100 * shares[axis]:.1f} % of it. Check whether that row has a typing "
                "slip, or is a total or a header."
            )
    return [notes[axis] for axis in sorted(notes)]
