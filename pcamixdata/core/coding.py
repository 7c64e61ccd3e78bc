"""The coding Z = (Y - g) / s: learned once from the training rows, and replayed on any others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from pcamixdata.core.arrays import CACHE_CELLS, Floats, Integers, blocks, reciprocal, zero_missing
from pcamixdata.errors import InputError, quoted
from pcamixdata.tables.columns import Table


@dataclass(frozen=True)
class RowTally:
    """How many rows a coding was learned from."""

    rows: int
    counted: int  # rows whose weight is not zero
    weight: float
    whole_weights: bool

    def __add__(self, other: "RowTally") -> "RowTally":
        return RowTally(
            self.rows + other.rows,
            self.counted + other.counted,
            self.weight + other.weight,
            self.whole_weights and other.whole_weights,
        )

    @property
    def sample_size(self) -> float:
        """The n of a statistical test: whole-number weights repeat rows, others are relative."""
        return self.weight if self.whole_weights else self.counted


@dataclass(frozen=True)
class Coding:
    """The columns of Z are the numeric variables, then the levels of each categorical one."""

    names: list[str]  # in the user's order
    numeric: list[str]
    levels: dict[str, list[str]]
    centre: Floats  # g: each number's mean, each level's frequency
    scale: Floats  # s: each number's deviation, the root of each level's frequency
    missing: dict[str, int]  # missing cells, for the variables that have any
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
            missing={name: self.missing[name] for name in names if name in self.missing},
        )

    def per_column(self, by_variable: Floats) -> Floats:
        return np.repeat(by_variable, self.widths, axis=0)

    def per_variable(self, by_column: Floats) -> Floats:
        """Add up the rows that belong to each variable."""
        return np.add.reduceat(by_column, self.starts, axis=0)

    @cached_property
    def inverse_scale(self) -> Floats:
        return reciprocal(self.scale)

    @cached_property
    def is_well_scaled(self) -> bool:
        """Whether every number is of moderate size, with a mean within 100 deviations of zero."""
        mean, deviation = self.centre[: self.n_numeric], self.scale[: self.n_numeric]
        return bool(((np.abs(mean) / 100 < deviation) & (deviation < 1e100)).all())


def learn_coding(table: Table) -> Coding:
    """Find the means, deviations and level frequencies. Unused levels are dropped."""
    mean, deviation, missing = _describe_numbers(table)
    gaps = {table.numeric[row]: int(missing[row]) for row in np.flatnonzero(missing)}
    tally = _tally_rows(table)
    totals = table.packed.level_totals(table.weights)
    used = iter(totals.tolist())
    levels = {}
    for name, factor in table.factors.items():
        levels[name] = [level for level in factor.levels if next(used)]
        if absent := len(table) - np.count_nonzero(factor.codes):
            gaps[name] = int(absent)
    frequencies = totals[totals > 0] / tally.weight
    centre = np.concatenate([mean, frequencies])
    scale = np.concatenate([deviation, np.sqrt(frequencies)])
    return Coding(table.names, table.numeric, levels, centre, scale, gaps, tally)


def _tally_rows(table: Table) -> RowTally:
    weights = table.weights
    if weights is None:
        return RowTally(len(table), len(table), float(len(table)), True)
    with np.errstate(over="ignore"):
        total = float(weights.sum())
    if not np.isfinite(total):
        raise InputError("The row weights are too large to add up. Divide them by a constant.")
    whole = bool((weights == np.floor(weights)).all())
    return RowTally(len(table), int(np.count_nonzero(weights)), total, whole)


@np.errstate(over="ignore", invalid="ignore")
def _describe_numbers(table: Table) -> tuple[Floats, Floats, Floats]:
    """Return each number's mean, its deviation once gaps are filled, and its count of gaps."""
    found = np.zeros((3, len(table.numeric)))
    for run in blocks(len(table.numeric), len(table)):
        values = table.numbers[run]
        found[:, run] = mean, deviation, _ = _describe(table, values)
        # One pass is exact for numbers of moderate size with a mean of a few deviations at most.
        is_moderate = (deviation > 1e-100) & (deviation < 1e100)
        if not (is_moderate & (np.abs(mean) < 6 * deviation)).all():
            unit = np.ones(len(values))
            if not is_moderate.all():
                unit = np.fmax.reduce(np.abs(values, dtype=float), axis=1, initial=1e-300)
            shift, spread, _ = _describe(table, values, mean, unit)
            found[:2, run] = mean + shift * unit, spread * unit
    mean, deviation, missing = found
    # The margin lets the means of two chunks be subtracted.
    check_finite(table, ~(np.abs(mean) + deviation < 1e305))
    return mean, deviation, missing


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
            is_gap = np.isnan(block)
            missing += [np.count_nonzero(is_gap)] if len(block) == 1 else is_gap.sum(axis=1)
            present += 0 if shares is None else np.einsum("ij,j->i", ~is_gap, shares)
            zero_missing(block)
        weighted = block if shares is None else block * shares
        sums += np.einsum("ij->i", weighted)
        squares += (weighted[:, None, :] @ block[:, :, None]).ravel()
    whole = 1.0 if table.shares is not None else max(len(table), 1)
    if table.shares is None or not table.has_missing:
        present = whole - missing
    mean = sums * reciprocal(present)
    return mean, np.sqrt(np.maximum(squares - sums * mean, 0) / whole), missing


def check_finite(table: Table, is_faulty: np.ndarray) -> None:
    """Refuse the numeric variables marked in `is_faulty`."""
    if is_faulty.any():
        values = table.numbers[is_faulty.argmax()]
        raise InputError(
            f"Infinite or overflowing values in {quoted(compress(table.numeric, is_faulty))}, "
            f"such as {values[np.nanargmax(np.abs(values))]}. Replace them with NaN or rescale."
        )


def standardize_numbers(
    table: Table, coding: Coding, variables: slice, rows: slice, out: Floats | None = None
) -> Floats:
    """Return a block of Z', with a row for each numeric variable and 0 in the gaps."""
    block = np.subtract(table.numbers[variables, rows], coding.centre[variables, None], out=out)
    block *= coding.inverse_scale[variables, None]
    if table.has_missing:
        zero_missing(block)
    return block
