"""A straight line, with the tests of its assumptions."""

from itertools import pairwise

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError
from pcamixdata.preparation.power import BOUNDS, minimize, transform
from pcamixdata.results.exploration import Line
from pcamixdata.tables.columns import read_columns, to_frame
from pcamixdata.tables.frames import Kind, TableLike, as_frame, has_row_labels, match_rows
from pcamixdata.tables.reader import code_table

MOST_SHAPIRO_ROWS = 5000  # the test's p-value is not reliable past this
ROUNDING = 1e-14  # of the largest value: the error of a residual
GRID = np.linspace(*BOUNDS, 17)  # values of λ


def linfit(x: TableLike, y: TableLike, *, yeojohnson: bool = False) -> Line:
    """Fit y = intercept + slope * x by least squares, on the rows that have both.

    Parameters
    ----------
    x, y
        Two columns of numbers. Two Series are matched by their row labels.
    yeojohnson
        First transform y with the λ from -1 to 3 that gives the highest R². The F test's
        p-value allows for that search.

    Returns
    -------
    Line
        It prints as a table that says which tests are passed.

    Examples
    --------
    >>> from pcamixdata import linfit, load_gironde
    >>> employment = load_gironde().employment
    >>> round(linfit(employment["managers"], employment["income"]).slope, 1)
    626.1
    """
    from scipy.stats import chi2, linregress

    data = _complete_pairs(x, y)
    across, given = data.to_numpy().T
    power = _best_lambda(across, given) if yeojohnson else None
    up = given if power is None else transform(given, power)
    if power is not None:
        names = [data.columns[0], f"{data.columns[1]} (Yeo-Johnson, λ = {power:.2f})"]
        data = pd.DataFrame(np.column_stack([across, up]), data.index, names)
    # The line is fitted to unit vectors, so that no square can overflow.
    n, (unit_x, length_x), (unit_y, length_y) = len(data), _direction(across), _direction(up)
    line = linregress(unit_x, unit_y)
    slope, errors = line.slope * length_y / length_x, unit_y - line.slope * unit_x
    r2 = float(line.rvalue**2)
    # Where residuals, or the differences between their sizes, are rounding noise, no test applies.
    noise = ROUNDING * (np.abs(up).max() + abs(slope) * np.abs(across).max()) / length_y
    is_exact = np.abs(errors).max() < noise
    spread = 0.0 if np.ptp(np.abs(errors)) < noise else unit_x @ _direction(errors**2)[0]
    return Line(
        data=data,
        slope=float(slope),
        intercept=float(up.mean() - slope * across.mean()),
        r2=r2,
        sigma=float(length_y * (errors @ errors / (n - 2)) ** 0.5),
        residuals=pd.Series(errors * length_y, data.index, name="residual"),
        p_f=min(float(line.pvalue) + (_search_allowance(given, r2) if yeojohnson else 0), 1),
        p_shapiro=np.nan if is_exact else _shapiro(errors),
        p_breusch_pagan=np.nan if is_exact else float(chi2.sf(n * spread**2, 1)),
        lambda_=power,
    )


def _search_allowance(y: Floats, r2: float) -> float:
    """Return the chance that noise passes this R² only further along λ (Hotelling's tube formula).

    As λ runs through its range, the transformed y traces a path on the unit sphere. The longer the
    path, the more chances an unrelated x has to come close to it.
    """
    with np.errstate(all="ignore"):
        path = (_direction(transform(y, power))[0] for power in GRID)
        length = np.nansum([np.arccos(np.clip(a @ b, -1, 1)) for a, b in pairwise(path)])
    return float(length / np.pi * (1 - r2) ** ((len(y) - 3) / 2))


def _complete_pairs(x: TableLike, y: TableLike) -> pd.DataFrame:
    first, second = as_frame(x), as_frame(y)
    if first.shape[1] != 1 or second.shape[1] != 1:
        raise InputError("x and y must each be one column of numbers.")
    if has_row_labels(y) and not has_row_labels(x):
        first = match_rows(first, second.index, False, "x")
    frame = pd.concat([first, match_rows(second, first.index, has_row_labels(y), "y")], axis=1)
    names = [given if given != "V1" else own for given, own in zip(frame, "xy", strict=True)]
    frame.columns = pd.Index(names if names[0] != names[1] else ["x", "y"])
    kinds = dict.fromkeys(frame.columns, Kind.NUMERIC)
    rows = (whole := read_columns(frame, kinds)).complete_rows()
    table = whole.take(rows)
    if len(table) < 3:
        raise InputError(f"A line needs three rows with both x and y; there are {len(table)}.")
    return to_frame(code_table(table, kinds).table, frame.index[rows]).astype(float)


def _direction(values: Floats) -> tuple[Floats, float]:
    """Split centred values into a unit vector and its length. The product of two is their r."""
    from scipy.linalg import norm

    centred = values - values.mean()
    length = float(norm(centred, check_finite=False))
    return centred / (length or 1.0), length


def _best_lambda(x: Floats, y: Floats) -> float:
    unit_x = _direction(x)[0]

    @np.errstate(all="ignore")
    def cost(power: float) -> float:
        return -float(np.nan_to_num(unit_x @ _direction(transform(y, power))[0]) ** 2)

    # R² can have several peaks, so a coarse grid finds the highest first.
    at = int(np.argmin([cost(power) for power in GRID]))
    return minimize(cost, (GRID[max(at - 1, 0)], GRID[min(at + 1, len(GRID) - 1)]))


def _shapiro(errors: Floats) -> float:
    from scipy.stats import shapiro

    if len(errors) > MOST_SHAPIRO_ROWS:
        # Sorted first, so that the order of the rows does not matter.
        errors = np.random.default_rng(0).choice(np.sort(errors), MOST_SHAPIRO_ROWS, replace=False)
    return float(shapiro(errors / errors.std()).pvalue)
