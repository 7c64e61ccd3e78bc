"""The coding Z = (Y - g) / s: learned once from the training rows, and replayed on any others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcamixdata.core.arrays import CACHE_CELLS, Floats, Integers, blocks, reciprocal, zero_missing
from pcamixdata.core.table import Table, WeightType

ROUNDING = 4 * np.finfo(float).eps  # a standard deviation under this share of the mean is noise
MODERATE = 1e100  # numbers up to this size, and down to its inverse, can be squared and summed
NEAR_ZERO = 6  # with a mean within this many standard deviations of 0, one pass loses 2 digits


@dataclass(frozen=True)
class RowTally:
    """How many rows a coding was learned from."""

    rows: int
    counted: int  # rows whose weight is not zero
    weight: float
    effective: float  # Kish's effective number of rows, (Σw)² / Σw²
    weight_type: WeightType = "sampling"

    @classmethod
    def of(cls, rows: int, weights: Floats | None, weight_type: WeightType) -> "RowTally":
        if weights is None:
            return cls(rows, rows, float(rows), float(rows), weight_type)
        total = float(weights.sum())
        effective = 1 / float(np.square(weights / total).sum()) if total else 0.0
        return cls(rows, int(np.count_nonzero(weights)), total, effective, weight_type)

    def __add__(self, other: "RowTally") -> "RowTally":
        total = self.weight + other.weight
        squares = sum((p.weight / total) ** 2 / p.effective for p in (self, other) if p.weight)
        rows, counted = self.rows + other.rows, self.counted + other.counted
        return RowTally(rows, counted, total, 1 / squares if total else 0.0, self.weight_type)

    @property
    def sample_size(self) -> float:
        """The n of a statistical test."""
        return self.weight if self.weight_type == "counts" else self.effective


@dataclass(frozen=True)
class Coding:
    """The columns of Z are the numeric variables, then the levels of each categorical one."""

    names: list[str]  # in the user's order
    numeric: list[str]
    levels: dict[str, list[str]]
    centre: Floats  # g: each number's mean, each level's frequency f
    scale: Floats  # s: each number's standard deviation, the root of each level's frequency
    variances: Floats  # of each column of Z: 1 for a number, 1 - f for a level (less if imputed)
    missing: dict[str, int]  # the count of missing cells, for the variables that have any
    tally: RowTally

    @property
    def n_numeric(self) -> int:
        return len(self.numeric)

    @property
    def n_columns(self) -> int:
        return len(self.centre)

    @property
    def frequencies(self) -> Floats:
        return self.centre[self.n_numeric :]

    @cached_property
    def variables(self) -> list[str]:
        return [*self.numeric, *self.levels]

    @property
    def level_owners(self) -> list[str]:
        """The variable of each level."""
        return [name for name, levels in self.levels.items() for _ in levels]

    @property
    def level_names(self) -> list[str]:
        return [level for levels in self.levels.values() for level in levels]

    @cached_property
    def widths(self) -> Integers:
        """The number of columns of each variable."""
        counts = np.array([len(levels) for levels in self.levels.values()], int)
        return np.concatenate([np.ones(self.n_numeric, int), counts])

    @cached_property
    def starts(self) -> Integers:
        """The first column of each variable."""
        return np.cumsum(self.widths) - self.widths

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.variables)}

    def positions(self, names: Sequence[str]) -> list[int]:
        """Return the places of some variables, the numeric ones first."""
        places = [self._positions[name] for name in names]
        return sorted(places, key=lambda place: place >= self.n_numeric)

    @property
    def incomplete(self) -> list[int]:
        """The places of the variables in `missing`, in its order."""
        return [self._positions[name] for name in self.missing]

    def columns(self, names: Sequence[str]) -> Integers:
        """Return the columns of some variables, in the order that `select` gives them."""
        places = self.positions(names)
        widths = self.widths[places]
        shifts = self.starts[places] - (np.cumsum(widths) - widths)
        return np.arange(widths.sum()) + np.repeat(shifts, widths)

    def select(self, names: Sequence[str]) -> "Coding":
        columns = self.columns(names)
        return replace(
            self,
            names=list(names),
            numeric=[name for name in names if name not in self.levels],
            levels={name: self.levels[name] for name in names if name in self.levels},
            centre=self.centre[columns],
            scale=self.scale[columns],
            variances=self.variances[columns],
            missing={name: self.missing[name] for name in names if name in self.missing},
        )

    def per_column(self, by_variable: Floats) -> Floats:
        return np.repeat(by_variable, self.widths, axis=0)

    def per_variable(self, by_column: Floats) -> Floats:
        """Add up the rows that belong to each variable."""
        numbers, levels = by_column[: self.n_numeric], by_column[self.n_numeric :]
        if not self.levels:
            return numbers.copy()
        starts = self.starts[self.n_numeric :] - self.n_numeric
        return np.concatenate([numbers, np.add.reduceat(levels, starts, axis=0)])

    @cached_property
    def inverse_scale(self) -> Floats:
        """1 / s, and 0 for a column that does not vary, which is then all zeros in Z."""
        return reciprocal(self.scale)

    @cached_property
    def is_well_scaled(self) -> bool:
        """Whether every number is of moderate size, with a mean under 100 standard deviations."""
        mean, deviation = self.centre[: self.n_numeric], self.scale[: self.n_numeric]
        return bool(((np.abs(mean) / 100 < deviation) & (deviation < MODERATE)).all())


def learn_coding(table: Table, keep_unused: bool = False) -> Coding:
    """Find the means, standard deviations and level frequencies, with the row weights."""
    tally = RowTally.of(len(table), table.weights, table.weight_type)
    mean, deviation, absent = _describe_numbers(table)
    if table.before_imputation is not None:
        absent = np.array([np.isnan(values).sum() for values in table.observed.numbers])
    missing = {table.numeric[row]: int(absent[row]) for row in np.flatnonzero(absent)}
    frequencies, mean_squares = _describe_levels(table, tally)
    is_used = (frequencies > 0) | keep_unused
    used, levels = iter(is_used.tolist()), {}
    for name, factor in table.factors.items():
        levels[name] = [level for level in factor.levels if next(used)]
        if count := len(table) - int(np.count_nonzero(factor.codes)):
            missing[name] = count
    frequencies, mean_squares = frequencies[is_used], mean_squares[is_used]
    return Coding(
        table.names,
        table.numeric,
        levels,
        centre=np.concatenate([mean, frequencies]),
        scale=np.concatenate([deviation, np.sqrt(frequencies)]),
        variances=np.append(deviation > 0, mean_squares * reciprocal(frequencies) - frequencies),
        missing=missing,
        tally=tally,
    )


def _describe_levels(table: Table, tally: RowTally) -> tuple[Floats, Floats]:
    """Return the mean of each level's indicator, and the mean of its square."""
    counted = table.packed.by_level(table.code_totals) / (tally.weight or 1.0)
    if table.fractions is None:
        return counted, counted
    shares = table.D
    # Fractions can be negative, so they alone do not make a level.
    frequencies = (counted + shares @ table.fractions).clip(0) * (counted > 0)
    return frequencies, counted + shares @ table.fractions.power(2)


@np.errstate(over="ignore", invalid="ignore")
def _describe_numbers(table: Table) -> tuple[Floats, Floats, Floats]:
    """Return each number's mean, its standard deviation, and its count of missing values.

    As in R, the standard deviation is taken after the missing values have become the mean.
    """
    found = np.zeros((3, len(table.numeric)))
    for run in blocks(len(table.numeric), len(table)):
        values = table.numbers[run]
        found[:, run] = mean, deviation, _ = _describe(table, values)
        is_moderate = (deviation > 1 / MODERATE) & (deviation < MODERATE)
        if not (is_moderate & (np.abs(mean) < NEAR_ZERO * deviation)).all():
            unit = np.ones(len(values))
            if not is_moderate.all():
                unit = np.fmax.reduce(np.abs(values, dtype=float), axis=1, initial=1e-300)
            shift, spread, _ = _describe(table, values, mean, unit)
            found[:2, run] = mean + shift * unit, spread * unit
    mean, deviation, missing = found
    return mean, without_rounding(deviation, mean), missing


def without_rounding(deviation: Floats, mean: Floats) -> Floats:
    """Set to 0 the standard deviations that are only rounding noise."""
    return np.where(deviation <= ROUNDING * np.abs(mean) + 1e-300, 0, deviation)


def _describe(
    table: Table, values: Floats, origin: Floats | None = None, unit: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """Describe (values - origin) / unit in one pass."""
    sums, squares, missing, present = np.zeros((4, len(values)))
    for rows in blocks(len(table), 1, least=2 * CACHE_CELLS):
        block = values[:, rows].astype(float, copy=table.has_missing and origin is None)
        shares = None if table.shares is None else table.shares[rows]
        if origin is not None and unit is not None:
            block = block - origin[:, None]
            if (unit != 1).any():
                block /= unit[:, None]
        if table.has_missing:
            is_missing = np.isnan(block)
            missing += [np.count_nonzero(is_missing)] if len(block) == 1 else is_missing.sum(axis=1)
            present += 0 if shares is None else np.einsum("ij,j->i", ~is_missing, shares)
            zero_missing(block)
        weighted = block if shares is None else block * shares
        sums += np.einsum("ij->i", weighted)
        squares += np.einsum("ij,ij->i", weighted, block)
    whole = 1.0 if table.shares is not None else max(len(table), 1)
    if table.shares is None or not table.has_missing:
        present = whole - missing
    mean = sums * reciprocal(present)
    return mean, np.sqrt(np.maximum(squares - sums * mean, 0) / whole), missing
