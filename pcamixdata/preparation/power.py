"""The Yeo-Johnson transformation, which makes skewed numbers more nearly normal."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import check_finite
from pcamixdata.errors import InputError, is_pair
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.columns import Table, kind_of, read_columns
from pcamixdata.tables.frames import Kind, TableLike, as_frame

BOUNDS = (-1.0, 3.0)
SMALLEST_LOG = np.log(1e10)


@dataclass(frozen=True, repr=False, eq=False)
class YeoJohnson(Slots):
    """The result of `yeojohnson`."""

    _data: pd.DataFrame
    _lambdas: pd.Series

    @slot
    def data(self) -> pd.DataFrame:
        """The table, with its numeric columns transformed."""
        return self._data

    @slot
    def lambdas(self) -> pd.Series:
        """Each numeric column's λ. At 1 nothing changes, and 0 takes log(1 + x)."""
        return self._lambdas

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Transform other rows with the same λ."""
        frame = as_frame(new)
        table = _numbers(frame, self._lambdas.index.tolist())
        return _named_as(new, _transformed(frame, table, self._lambdas))

    def _sections(self) -> list[Section]:
        lambdas = self._lambdas.round(3).to_frame()
        return ["Yeo-Johnson transformation", lambdas, self._directory(self.keys())]


def yeojohnson(data: TableLike, bounds: tuple[float, float] = BOUNDS) -> YeoJohnson:
    """Transform each numeric column with its maximum-likelihood λ.

    Gaps stay gaps, and other columns pass through. The numbers are not standardized.

    Parameters
    ----------
    data
        A table.
    bounds
        The lowest and the highest λ. It also stops short of where a column would lose more than
        ten of its digits: within the usual bounds, only for numbers beyond 1e10.

    Returns
    -------
    YeoJohnson
    """
    if not is_pair(bounds) or not -100 <= bounds[0] <= bounds[1] <= 100:
        raise InputError(f"bounds must be (low, high), between -100 and 100; got {bounds!r}.")
    frame = as_frame(data)
    numeric = [str(name) for name, column in frame.items() if kind_of(column) is Kind.NUMERIC]
    table = _numbers(frame, numeric)
    found = [likeliest_lambda(values, bounds) for values in table.numbers]
    lambdas = pd.Series(found, numeric, float, "lambda")
    return YeoJohnson(_named_as(data, _transformed(frame, table, lambdas)), lambdas)


def _named_as(given: TableLike, frame: pd.DataFrame) -> pd.DataFrame:
    """Give back column names that were not text."""
    return frame.set_axis(given.columns, axis=1) if isinstance(given, pd.DataFrame) else frame


def _numbers(frame: pd.DataFrame, names: list[str]) -> Table:
    table = read_columns(frame, dict.fromkeys(names, Kind.NUMERIC))
    check_finite(table, _has_infinity(table.numbers))
    return table


def _has_infinity(rows: Floats) -> np.ndarray:
    return np.array([np.isinf(row).any() for row in rows], bool)


def _transformed(frame: pd.DataFrame, table: Table, lambdas: pd.Series) -> pd.DataFrame:
    numbers = np.empty(table.numbers.shape)
    for row, values, power in zip(numbers, table.numbers, lambdas, strict=True):
        row[:] = transform(values, power)
    check_finite(table, _has_infinity(numbers))
    changed = pd.DataFrame(numbers.T, frame.index, table.numeric, copy=False)
    return pd.concat([changed, frame.drop(columns=table.numeric)], axis=1)[frame.columns]


@np.errstate(over="ignore")
def transform(values: Floats, power: float) -> Floats:
    logs = np.log1p(np.abs(values, dtype=float))
    return np.where(values >= 0, _box_cox(logs, power), -_box_cox(logs, 2 - power))


def _box_cox(logs: Floats, power: float) -> Floats:
    return np.expm1(power * logs) / power if abs(power) > 1e-100 else logs


def likeliest_lambda(values: Floats, bounds: tuple[float, float] = BOUNDS) -> float:
    values = values[values == values].astype(float)
    if not len(values) or values.min() == values.max():
        return float(np.clip(1, *bounds))
    above, below = np.log1p(values[values >= 0]), np.log1p(-values[values < 0])
    mean_log = (above.sum() - below.sum()) / len(values)
    # Numbers of one sign are centred on the log scale, or large ones would round to a constant.
    shift = 0.0 if len(above) and len(below) else mean_log
    above -= shift
    below += shift

    def deviance(power: float) -> float:
        transformed = np.concatenate([_box_cox(above, power), -_box_cox(below, 2 - power)])
        # The likelihood does not depend on the scale, which is set so that squares cannot vanish.
        return np.log((transformed * unit).var()) - 2 * power * (mean_log - shift)

    unit = 1 / max(np.abs(above).max(initial=0), np.abs(below).max(initial=0), 1e-300)
    # Further out, (1 + x)^λ would vanish beside the 1 that it is subtracted from.
    lowest = -SMALLEST_LOG / shift if shift > 0 else -np.inf
    highest = 2 - SMALLEST_LOG / shift if shift < 0 else np.inf
    return float(np.clip(np.clip(minimize(deviance, bounds), lowest, highest), *bounds))


@np.errstate(all="ignore")
def minimize(cost: Callable[[float], float], bounds: tuple[float, float]) -> float:
    """Find the lowest point between two bounds. An overflow counts as high."""
    from scipy.optimize import minimize_scalar

    def finite_cost(power: float) -> float:
        return value if np.isfinite(value := cost(power)) else 1e10 * (1 + abs(power - 1))

    best = float(minimize_scalar(finite_cost, bounds=bounds, options={"xatol": 1e-7}).x)
    # The search stops just short of a bound.
    return next((float(bound) for bound in bounds if abs(best - bound) < 1e-6), best)
