"""How sure the axes are: the same analysis, on rows drawn with replacement."""

from dataclasses import dataclass
from numbers import Real
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, reciprocal
from pcamixdata.core.eigen import SMALL_MATRIX
from pcamixdata.core.fit import Fit
from pcamixdata.core.pcamix import Axes
from pcamixdata.errors import InputError, check_choice, check_count
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import MaybeNone, Slots, slot
from pcamixdata.tables.progress import with_progress

Resampled: TypeAlias = Literal["eig", "sqload", "quanti", "levels"]

RANGES = {"eig": (0, np.inf), "sqload": (0, 1), "quanti": (-1, 1), "levels": (-np.inf, np.inf)}
STABLE = 0.95  # the congruence from which two factors are usually taken to be the same
SPARE_AXES = 2  # the last kept axis may come back a little further down


@dataclass(frozen=True, repr=False, eq=False)
class Interval(Slots):
    """Confidence limits, in two tables shaped like the slot that they are for."""

    _lower: pd.DataFrame
    _upper: pd.DataFrame

    @slot
    def lower(self) -> pd.DataFrame:
        """The lower limits."""
        return self._lower

    @slot
    def upper(self) -> pd.DataFrame:
        """The upper limits."""
        return self._upper

    def sections(self) -> list[Section]:
        return [".lower:", self._lower.round(3), ".upper:", self._upper.round(3)]


@dataclass(frozen=True)
class Replicate:
    """One sample's axes, in the order and with the signs of the result's. NaN if it lacks one."""

    congruence: Floats
    eigenvalues: Floats  # of the matched axes, and then of any others that are known
    inertia: float
    coordinates: Floats  # of the numbers and the levels
    sqload: Floats


@dataclass(frozen=True, repr=False, eq=False)
class Bootstrap(Slots):
    """The result of `bootstrap`."""

    _result: Result
    _replicates: list[Replicate]
    _level: float

    @slot
    def result(self) -> Result:
        """The analysis that was repeated."""
        return self._result

    @slot
    def level(self) -> float:
        """The confidence level of the intervals."""
        return self._level

    @slot
    def stability(self) -> pd.Series:
        """Each axis's median congruence with its match in the samples. Near 1, it comes back."""
        congruences = np.nan_to_num([own.congruence for own in self._replicates])
        return pd.Series(np.median(congruences, axis=0), self._result.explained.index)

    @slot
    def eig(self) -> Interval:
        """Limits for the eigenvalues and their percentages."""
        return self._interval("eig", self._result.eig)

    @slot
    def sqload(self) -> Interval:
        """Limits for the squared loadings."""
        limits = self._interval("sqload", self._result.sqload)
        if self.quanti is None:
            return limits
        # A number's r² has the limits of its r, squared. They start at 0 if r could be 0.
        low, high, lower, upper = self.quanti.lower, self.quanti.upper, limits.lower, limits.upper
        lower.iloc[: len(low)] = np.maximum(low.to_numpy(), -high.to_numpy()).clip(0) ** 2
        upper.iloc[: len(low)] = np.maximum(-low, high) ** 2
        return Interval(lower.fillna(0), upper.fillna(limits.upper))

    @slot
    def quanti(self) -> Interval | MaybeNone:
        """Limits for quanti.coord, or None."""
        family = self._result.quanti
        return None if family is None else self._interval("quanti", family.coord)

    @slot
    def levels(self) -> Interval | MaybeNone:
        """Limits for levels.coord, or None. A level's come from the samples that have it."""
        family = self._result.levels
        return None if family is None else self._interval("levels", family.coord)

    def replicates(self, name: Resampled) -> Floats:
        """Return a slot's table in each sample, as an array of samples by rows by columns."""
        check_choice("name", name, get_args(Resampled))
        if name == "eig":
            return np.array([self._eigenvalue_table(own) for own in self._replicates])
        if name == "sqload":
            return np.array([own.sqload for own in self._replicates])
        count = self._result.fit.coding.n_numeric
        rows = slice(count) if name == "quanti" else slice(count, None)
        return np.array([own.coordinates[rows] for own in self._replicates])

    def _eigenvalue_table(self, own: Replicate) -> Floats:
        length, width = self._result.eig.shape
        values = np.append(own.eigenvalues, np.full(length, np.nan))[:length]
        percentages = 100 * values / own.inertia
        return np.column_stack([values, percentages, percentages.cumsum()])[:, :width]

    def _interval(self, name: Resampled, table: pd.DataFrame) -> Interval:
        estimate, replicates = table.to_numpy(), self.replicates(name)
        values = pd.DataFrame(replicates.reshape(len(replicates), -1))  # pandas passes over NaN
        # Of B values, the k-th leaves out k / (B + 1) of their distribution, and not k / B.
        B = len(values)
        tail = max((B + 1) * (1 - self._level) / 2 - 1, 0) / (B - 1)
        lower, upper = values.quantile([tail, 1 - tail]).to_numpy().reshape(2, *table.shape)
        # An estimate's bias comes once in the sample, and once more in the samples drawn from it.
        bias = values.mean().to_numpy().reshape(table.shape) - estimate
        if name != "eig":
            # Where an axis does not come back, its loadings shrink, and are no larger for that.
            bias *= (self.stability.to_numpy() >= STABLE) | (bias * estimate > 0)
        lower = np.minimum(lower - 2 * bias, estimate).clip(*RANGES[name])
        upper = np.maximum(upper - 2 * bias, estimate).clip(*RANGES[name])
        return Interval(*(pd.DataFrame(own, table.index, table.columns) for own in (lower, upper)))

    def sections(self) -> list[Section]:
        limits = {name: self.eig[name].iloc[:, 0] for name in ("lower", "upper")}
        table = self._result.explained[["Variance"]].assign(**limits, stability=self.stability)
        heading = f"Bootstrap: {len(self._replicates):,} samples, {100 * self._level:g} % intervals"
        return [heading, table.round(3), *super().sections()]


def bootstrap(res: Result, B: int = 200, *, level: float = 0.95, seed: int = 0) -> Bootstrap:
    """Repeat an analysis on samples of its rows, for confidence intervals and stability.

    Each sample's axes are matched to the result's, and given their signs, before they are
    summarized. A rotation or an imputation is done again in each sample.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix` that has its rows. Rows are drawn with their
        sampling weights; with counts, it is the counted individuals who are drawn.
    B
        The number of samples.
    level
        The confidence level.
    seed
        Seeds the samples.

    Returns
    -------
    Bootstrap

    Examples
    --------
    >>> from pcamixdata import PCAmix, bootstrap, load_gironde
    >>> boot = bootstrap(PCAmix(load_gironde().housing, ndim=2))
    >>> bool((boot.stability > 0.95).all())
    True
    """
    fit = check_result(res).fit
    B = check_count("B", B, least=2)
    if not (isinstance(level, Real) and 0 < level < 1):
        raise InputError(f"level must be between 0 and 1, like 0.95; got {level!r}.")
    table, random = fit.matrix.table, np.random.default_rng(check_count("seed", seed, least=0))
    ndim = res.ndim + (0 if res.is_rotated else SPARE_AXES)
    replicates = [
        _matched(fit.axes, fit.refit(table.resampled(random, res.preparation.imputer), ndim))
        for _ in with_progress(range(B), "Resampling", "samples")
    ]
    return Bootstrap(res, replicates, float(level))


def _matched(original: Axes, fit: Fit) -> Replicate:
    """Pair the axes so that their congruences, the cosines of their loadings, add up to most."""
    from scipy.optimize import linear_sum_assignment

    axes, coding, w = fit.axes, fit.coding, original.column_weights
    lengths = np.sqrt(np.outer(w @ original.loadings**2, w @ axes.loadings**2))
    congruences = (original.loadings.T * w) @ axes.loadings * reciprocal(lengths)
    ours, theirs = linear_sum_assignment(np.abs(congruences), maximize=True)
    A = np.full(original.loadings.shape, np.nan)
    congruence, variances = np.full((2, original.ndim), np.nan)
    A[:, ours] = axes.loadings[:, theirs] * np.where(congruences[ours, theirs] < 0, -1, 1)
    congruence[ours], variances[ours] = np.abs(congruences[ours, theirs]), axes.variances[theirs]
    # The other eigenvalues of a large matrix would cost more than the fit.
    known = axes.spectrum.values if coding.n_columns <= SMALL_MATRIX else axes.spectrum.known
    others = np.empty(0) if fit.rotation else np.delete(known, theirs)
    root_f = np.append(np.ones(coding.n_numeric), coding.scale[coding.n_numeric :])
    coordinates = A / np.where(coding.scale > 0, root_f, np.nan)[:, None]
    inertia = axes.spectrum.inertia or np.nan
    sqload = coding.per_variable(A**2)
    return Replicate(congruence, np.append(variances, others), inertia, coordinates, sqload)
