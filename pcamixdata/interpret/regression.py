"""A straight line, with the tests of its assumptions."""

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.sampling import complete_rows
from pcamixdata.errors import InputError
from pcamixdata.preparation.power import BOUNDS, minimize, transform
from pcamixdata.results.exploration import Line
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import Kind, TableLike, as_frame, has_row_labels, match_rows
from pcamixdata.tables.intake import code_table

MOST_SHAPIRO_ROWS = 5000  # the test's p-value is not reliable past this


def linfit(x: TableLike, y: TableLike, *, yeojohnson: bool = False) -> Line:
    """Fit y = intercept + slope * x by least squares, on the rows that have both.

    Parameters
    ----------
    x, y
        Two columns of numbers. Two Series are matched by their row labels.
    yeojohnson
        First transform y with the λ from -1 to 3 that gives the highest R². The p-values make
        no allowance for that search.

    Returns
    -------
    Line
        It prints as a table that says which tests are passed.
    """
    from scipy.special import betainc, chdtrc

    data = _complete_pairs(x, y)
    across, up = data.to_numpy().T
    power = _best_lambda(across, up) if yeojohnson else None
    if power is not None:
        up = transform(up, power)
        names = [data.columns[0], f"{data.columns[1]} (Yeo-Johnson, λ = {power:.2f})"]
        data = pd.DataFrame(np.column_stack([across, up]), data.index, names)
    n, (unit_x, length_x), (unit_y, length_y) = len(data), _direction(across), _direction(up)
    r = float(np.clip(unit_x @ unit_y, -1, 1))
    slope, errors = r * length_y / length_x, unit_y - r * unit_x
    unexplained = float(errors @ errors)
    # Where residuals, or the differences between their sizes, are rounding noise, no test applies.
    noise = 1e-14 * (np.abs(up).max() + abs(slope) * np.abs(across).max()) / length_y
    is_exact = np.abs(errors).max() < noise
    spread = 0.0 if np.ptp(np.abs(errors)) < noise else unit_x @ _direction(errors**2)[0]
    return Line(
        data=data,
        slope=slope,
        intercept=float(up.mean() - slope * across.mean()),
        r2=r**2,
        sigma=length_y * (unexplained / (n - 2)) ** 0.5,
        residuals=pd.Series(errors * length_y, data.index, name="residual"),
        p_f=float(betainc((n - 2) / 2, 0.5, min(unexplained, 1))),
        p_shapiro=np.nan if is_exact else _shapiro(errors),
        p_breusch_pagan=np.nan if is_exact else float(chdtrc(1, n * spread**2)),
        lambda_=power,
    )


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
    table = complete_rows(read_columns(frame, kinds))
    if len(table) < 3:
        raise InputError(f"A line needs three rows with both x and y; there are {len(table)}.")
    return code_table(table, kinds)[0].to_frame().astype(float)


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
    grid = np.linspace(*BOUNDS, 17)
    at = int(np.argmin([cost(power) for power in grid]))
    return minimize(cost, (grid[max(at - 1, 0)], grid[min(at + 1, len(grid) - 1)]))


def _shapiro(errors: Floats) -> float:
    from scipy.stats import shapiro

    if len(errors) > MOST_SHAPIRO_ROWS:
        # Sorted first, so that the order of the rows does not matter.
        errors = np.random.default_rng(0).choice(np.sort(errors), MOST_SHAPIRO_ROWS, replace=False)
    return float(shapiro(errors / errors.std()).pvalue)
