"""From scores back to a table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers, blocks
from pcamixdata.core.table import Factor
from pcamixdata.errors import InputError, quoted
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.labels import axis_labels
from pcamixdata.tables.columns import as_given, read_columns
from pcamixdata.tables.frames import Kind, TableLike, as_frame

NO_LEVEL = 1e-6  # with all axes, a missing level comes back as indicators that are all below this


def reconstruct(res: Result, scores: TableLike = None) -> pd.DataFrame:
    """Rebuild the table as the kept axes see it: numbers in their units, and the likeliest levels.

    With all the axes this is the table itself, with each missing number replaced by its mean.
    Of a prepared table, it is the table as it was fitted.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix`.
    scores
        Scores on some or all of its axes, such as those of `predict`. By default, the fit's own.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, reconstruct
    >>> reconstruct(PCAmix(load_gironde().housing, ndim=3)).loc[["BORDEAUX"]].round(1)
              density  primaryres    houses  owners  council
    BORDEAUX   4633.7        93.7   inf 90%    26.6   sup 5%
    """
    fit = check_result(res).fit
    coding, shown, count = fit.coding, fit.axes, fit.coding.n_numeric
    if isinstance(scores, pd.Series) and all(str(key)[:3] == "dim" for key in scores.index):
        scores = scores.to_frame().T  # one row
    frame = as_frame(res.scores if scores is None else scores)
    axes, values = _axes_of(frame, res), _read_scores(frame)
    # Y = g + s Z, and Z is close to U A'.
    slopes = shown.loadings[:, axes] / np.sqrt(shown.variances[axes]) * coding.scale[:, None]
    numbers = slopes[:count] @ values
    numbers += coding.centre[:count, None]
    categories = {}
    for (name, levels), start in zip(coding.levels.items(), coding.starts[count:], strict=True):
        own = slice(start, start + len(levels))
        codes = _likeliest(values, slopes[own], coding.centre[own])
        known = Factor(codes, levels, dict(zip(levels, levels, strict=True)), declared=True)
        if fit.table is not None:
            known = replace(fit.table.factors[name], codes=codes)
        categories[name] = as_given(known)
    parts = [pd.DataFrame(numbers.T, columns=coding.numeric, copy=False), pd.DataFrame(categories)]
    return pd.concat(parts, axis=1)[coding.names].set_axis(frame.index)


def _axes_of(scores: pd.DataFrame, res: Result) -> Integers:
    """Match columns to axes by their labels or, if they have others, from the first on."""
    labels = axis_labels(res.ndim, res.is_rotated)
    if ((axes := labels.get_indexer(scores.columns)) >= 0).all():
        return axes
    if scores.shape[1] > res.ndim or scores.columns.str.match(r"dim ?\d").any():
        raise InputError(
            f"scores has the columns {quoted(scores.columns)}, but the result's axes are "
            f"{quoted(labels)}. Pass scores on these axes only."
        )
    return np.arange(scores.shape[1])


def _read_scores(scores: pd.DataFrame) -> Floats:
    values = read_columns(scores, dict.fromkeys(scores.columns, Kind.NUMERIC)).numbers
    if not np.isfinite(values).all():
        raise InputError("scores has missing or infinite values. Drop those rows.")
    return values


def _likeliest(scores: Floats, slopes: Floats, frequencies: Floats) -> Integers:
    codes = np.empty(scores.shape[1], int)
    for rows in blocks(len(codes), len(slopes), least=256):
        indicators = scores[:, rows].T @ slopes.T + frequencies
        best = indicators.argmax(axis=1)
        codes[rows] = np.where(indicators[np.arange(len(best)), best] < NO_LEVEL, 0, best + 1)
    return codes
