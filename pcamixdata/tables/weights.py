"""Weights of rows and of variables, as users give them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError, quoted
from pcamixdata.tables.frames import TableLike, as_frame, has_row_labels, match_rows


def read_weights(
    values: Any, argument: str, labels: pd.Index | list[str], zero_allowed: bool = False
) -> Floats:
    """Check one weight for each label."""
    try:
        given = np.array(values, ndmin=1)
        if given.dtype.kind in "cmM":  # numpy would cast complex numbers and dates
            raise TypeError(f"got {given.dtype}")
        weights = given.astype(float, copy=False)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(
            f"{argument} must hold numbers and no missing values ({error})."
        ) from error
    if weights.shape != (len(labels),):
        raise InputError(
            f"{argument} needs one weight for each of [{quoted(labels[:13])}]: "
            f"{len(labels):,}, not {weights.size:,}."
        )
    valid = np.isfinite(weights) & (weights >= 0 if zero_allowed else weights > 0)
    if not valid.all():
        at, bound = int(valid.argmin()), "zero or more" if zero_allowed else "above zero"
        owner = ("row " if isinstance(labels, pd.Index) else "") + quoted(labels[at : at + 1])
        raise InputError(
            f"{argument} gives {owner} the weight {weights[at]:g}. "
            f"Weights must be finite and {bound}."
        )
    with np.errstate(over="ignore"):
        if zero_allowed and not np.isfinite(weights.sum()):
            raise InputError("The row weights are too large to add up. Divide them by a constant.")
    return weights


def read_row_weights(frame: pd.DataFrame, weight_row: TableLike) -> Floats | None:
    """Read weights given as a column's name, a labelled Series or a sequence."""
    if weight_row is None:
        return None
    if isinstance(weight_row, str):
        if weight_row not in frame.columns:
            raise InputError(f"weight_row names {weight_row!r}, which is not a column.")
        return read_weights(
            frame[weight_row], f"Column {weight_row!r}", frame.index, zero_allowed=True
        )
    if isinstance(weight_row, Mapping):
        weight_row = pd.Series(weight_row)
    given = match_rows(as_frame(weight_row), frame.index, has_row_labels(weight_row), "weight_row")
    return read_weights(given.squeeze(axis=1), "weight_row", frame.index, zero_allowed=True)
