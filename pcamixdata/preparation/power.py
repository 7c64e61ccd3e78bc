"""The Yeo-Johnson transformation, which makes skewed numbers more nearly normal."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import InputError, is_pair, quoted
from pcamixdata.preparation.editing import apply_once, detached, named_as, with_columns
from pcamixdata.preparation.results import PreparedResult, extended, unpack
from pcamixdata.preparation.summaries import numeric_names
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import slot
from pcamixdata.tables.chunks import comes_in_parts
from pcamixdata.tables.columns import read_numbers
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.prepared import Change, Preparation, UnknownRule
from pcamixdata.tables.weights import read_row_weights

# From the reciprocal to the cube: wider bounds fit outliers rather than the shape.
BOUNDS = (-1.0, 3.0)
# A transformed column may lose ten of its sixteen digits, and no more.
SMALLEST_LOG = np.log(1e10)


@dataclass(frozen=True)
class Power:
    """The step that transforms each column with its λ."""

    lambdas: dict[str, float]

    def apply(self, frame: pd.DataFrame, unknown: UnknownRule = "warn") -> pd.DataFrame:
        return apply_once(self, self._transform_all, frame)

    def _transform_all(self, frame: pd.DataFrame) -> pd.DataFrame:
        columns = {
            name: _finite(name, transform(read_numbers(frame[name]), power))
            for name, power in self.lambdas.items()
            if name in frame
        }
        return with_columns(frame, columns)


@dataclass(frozen=True, repr=False, eq=False)
class YeoJohnson(PreparedResult):
    """The result of `yeojohnson`. Pass it to `PCAmix` or `MFAmix` in place of a table."""

    _power: Power
    _columns: pd.Index  # as they were given, which need not be as text

    @slot
    def data(self) -> pd.DataFrame:
        """The table, with its numeric columns transformed."""
        return self.source.set_axis(self._columns, axis=1)

    @slot
    def lambdas(self) -> pd.Series:
        """Each numeric column's λ. At 1 nothing changes, and 0 takes log(1 + x)."""
        return pd.Series(self._power.lambdas, dtype=float, name="lambda")

    def transform(self, new: TableLike) -> pd.DataFrame:
        """Transform other rows with the same λ."""
        frame = super().transform(new)
        if absent := [name for name in self._power.lambdas if name not in frame]:
            raise InputError(f"The table lacks these variables: {quoted(absent, 50)}. Add them.")
        return named_as(new, frame)

    def sections(self) -> list[Section]:
        lambdas = self.lambdas.round(3).to_frame()
        return ["Yeo-Johnson transformation", lambdas, self.directory(self.keys())]


def yeojohnson(
    data: TableLike, bounds: tuple[float, float] = BOUNDS, *, weight_row: TableLike = None
) -> YeoJohnson:
    """Transform each numeric column with its maximum-likelihood λ.

    Missing values stay missing, and other columns pass through. The numbers are not standardized.
    A fit on the result transforms the rows given to `predict` in the same way.

    Parameters
    ----------
    data
        A table, or a result of `prepare`.
    bounds
        The lowest and the highest λ. It also stops short of where a column would lose more than
        ten of its digits: within the usual bounds, only for numbers beyond 1e10.
    weight_row
        A weight for each row, or the name of the column that holds them, which passes through.
        A fit on the result uses them too.

    Returns
    -------
    YeoJohnson

    Examples
    --------
    >>> from pcamixdata import load_gironde, yeojohnson
    >>> yeojohnson(load_gironde().housing).lambdas.round(2).to_dict()
    {'density': -0.16, 'primaryres': 3.0, 'owners': 3.0}
    """
    if not is_pair(bounds) or not -100 <= bounds[0] <= bounds[1] <= 100:
        raise InputError(f"bounds must be (low, high), between -100 and 100; got {bounds!r}.")
    table, reader = unpack(data, weight_row)
    if comes_in_parts(table):
        raise InputError("Yeo-Johnson's λ needs the whole table in memory. Read it whole.")
    frame, weight_row = detached(table), reader.weight_row
    untouched = [weight_row] if isinstance(weight_row, str) else []
    power, changes = learn_power(frame, untouched, read_row_weights(frame, weight_row), bounds)
    return YeoJohnson(
        power.apply(frame),
        extended(reader.preparation, [power], changes),
        power,
        table.columns if isinstance(table, pd.DataFrame) else frame.columns,
        weight_row=weight_row,
        weight_type=reader.weight_type,
    )


def learn_power(
    frame: pd.DataFrame,
    untouched: Collection[str],
    weights: Floats | None,
    bounds: tuple[float, float] = BOUNDS,
) -> tuple[Power, list[Change]]:
    lambdas, changes = {}, []
    for name in numeric_names(frame):
        if name not in untouched:
            values = _finite(name, read_numbers(frame[name]))
            power = lambdas[name] = likeliest_lambda(values, bounds, weights)
            cells = int(frame[name].count())
            changes.append(Change(name, "transformed", cells, f"Yeo-Johnson, lambda {power:.3g}"))
    return Power(lambdas), changes


def _finite(name: str, values: Floats) -> Floats:
    if np.isinf(values).any():
        raise InputError(
            f"Infinite or overflowing values in {name!r}. Replace them with NaN or rescale."
        )
    return values


@np.errstate(over="ignore")
def transform(values: Floats, power: float) -> Floats:
    logs = np.log1p(np.abs(values, dtype=float))
    return np.where(values >= 0, _box_cox(logs, power), -_box_cox(logs, 2 - power))


def in_own_units(values: Floats, names: list[str], preparation: Preparation) -> Floats:
    """Undo any transformation of these variables, which lie along the last axis."""
    from scipy.special import inv_boxcox1p

    for step in reversed(preparation.steps):
        if isinstance(step, Power):
            lambdas = np.array([step.lambdas.get(name, 1.0) for name in names])
            signs, powers = np.sign(values), np.where(values >= 0, lambdas, 2 - lambdas)
            values = signs * inv_boxcox1p(np.abs(values), powers)
    return values


def _box_cox(logs: Floats, power: float) -> Floats:
    return np.expm1(power * logs) / power if abs(power) > 1e-100 else logs


def likeliest_lambda(
    values: Floats, bounds: tuple[float, float] = BOUNDS, weights: Floats | None = None
) -> float:
    """Find the λ under which the transformed values are likeliest to be normal.

    scipy's `yeojohnson_normmax` finds the same λ, but it is slower and takes no weights.
    """
    counted = ~np.isnan(values) if weights is None else ~np.isnan(values) & (weights > 0)
    # Counts and ratings have few distinct values, and each is transformed once.
    if weights is None:
        values, totals = np.unique(values[counted].astype(float), return_counts=True)
    else:
        values, positions = np.unique(values[counted].astype(float), return_inverse=True)
        totals = np.bincount(positions, weights[counted])
    if len(values) <= 2:  # no λ changes the shape of two values
        return float(np.clip(1, *bounds))
    shares = totals / totals.sum()
    below, above = np.log1p(-values[values < 0]), np.log1p(values[values >= 0])
    mean_log = shares @ np.concatenate([-below, above])
    # Numbers of one sign are centred on the log scale, or large ones would round to a constant.
    shift = 0.0 if len(above) and len(below) else mean_log
    above -= shift
    below += shift
    # The likelihood does not depend on the scale, which is set so that squares cannot vanish.
    unit = 1 / max(np.abs(above).max(initial=0), np.abs(below).max(initial=0), 1e-300)

    def deviance(power: float) -> float:
        transformed = np.concatenate([-_box_cox(below, 2 - power), _box_cox(above, power)]) * unit
        variance = shares @ (transformed - shares @ transformed) ** 2
        return np.log(variance) - 2 * power * (mean_log - shift)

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
