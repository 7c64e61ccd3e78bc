"""A table as the arithmetic needs it: an array of numbers, and a code for each categorical cell."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pcamixdata.core.arrays import Floats, Integers, Sparse, as_indexer, placement
from pcamixdata.core.packing import PackedLevels

WeightType: TypeAlias = Literal["sampling", "counts"]
MISSING_LEVEL = "(missing)"


@dataclass(frozen=True)
class Factor:
    """A categorical variable. Code 0 is a missing value, and code k is `levels[k - 1]`."""

    codes: Integers
    levels: list[str]
    originals: dict[str, Any]  # each level as the user's table held it, in its dtype's order
    declared: bool  # it had a category dtype, so its levels are not second-guessed
    ordered: bool = False


@dataclass(frozen=True)
class Table:
    """Rows without their labels. Nothing ever writes to these arrays."""

    names: list[str]  # in the user's order
    numeric: list[str]
    numbers: NDArray[Any]  # a row for each numeric variable, in the narrowest exact dtype
    factors: dict[str, Factor]
    has_missing: bool  # whether `numbers` may hold NaN
    weights: Floats | None = None
    weight_type: WeightType = "sampling"
    # After imputation, `numbers` is complete, and a missing level keeps the code 0.
    fractions: Sparse | None = None  # rows by levels: the indicators of the imputed cells
    before_imputation: "Table | None" = None

    def __len__(self) -> int:
        return self.numbers.shape[1]

    @property
    def observed(self) -> "Table":
        """The table with its missing values, whether or not they were imputed."""
        return self if self.before_imputation is None else self.before_imputation

    @cached_property
    def shares(self) -> Floats | None:
        """The row weights scaled to add up to 1, or None when all rows count alike."""
        return None if self.weights is None else self.weights / (self.weights.sum() or 1.0)

    @property
    def D(self) -> Floats:
        """The diagonal of D: each row's share of the total weight, also when all count alike."""
        return np.ones(len(self)) / len(self) if self.shares is None else self.shares

    @cached_property
    def packed(self) -> PackedLevels:
        factors = self.factors.values()
        return PackedLevels([f.codes for f in factors], [len(f.levels) for f in factors], len(self))

    @cached_property
    def code_totals(self) -> Floats:
        """The total weight of each packed code."""
        return self.packed.code_totals(self.weights)

    @cached_property
    def level_columns(self) -> dict[str, Integers]:
        """Each categorical variable's places among the levels of all."""
        columns: dict[str, Integers] = {}
        start = 0
        for name, factor in self.factors.items():
            columns[name] = np.arange(start, start := start + len(factor.levels))
        return columns

    @cached_property
    def _number_rows(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.numeric)}

    def values(self, name: str) -> NDArray[Any]:
        """Return a numeric variable's values, or a categorical one's codes."""
        if name in self.factors:
            return self.factors[name].codes
        return self.numbers[self._number_rows[name]]

    def is_present(self, name: str) -> NDArray[np.bool_]:
        values = self.values(name)
        return values > 0 if name in self.factors else values == values

    def complete_rows(self) -> Integers:
        """Return the positions of the rows that have no missing value."""
        is_complete = np.ones(len(self), bool)
        for name in self.names if self.has_missing else self.factors:
            is_complete &= self.is_present(name)
        return np.flatnonzero(is_complete)

    def weighted(self, values: Floats) -> Floats:
        """Multiply each row of `values` by that row's share."""
        return values / len(self) if self.shares is None else values * self.shares[:, None]

    def select(self, names: Sequence[str]) -> "Table":
        """Keep some variables, in the given order."""
        numeric = [name for name in names if name not in self.factors]
        factors = {name: self.factors[name] for name in names if name in self.factors}
        rows = np.array([self._number_rows[name] for name in numeric], int)
        fractions = None
        if self.fractions is not None and factors:
            fractions = self.fractions[:, np.concatenate([self.level_columns[n] for n in factors])]
        return self._changed(
            lambda table: table.select(names),
            names=list(names),
            numeric=numeric,
            numbers=self.numbers[as_indexer(rows)],
            factors=factors,
            fractions=fractions,
        )

    def take(self, rows: Integers) -> "Table":
        """Keep some rows, which may repeat."""
        return self._changed(
            lambda table: table.take(rows),
            numbers=self.numbers.take(rows, axis=1),
            factors={n: replace(f, codes=f.codes.take(rows)) for n, f in self.factors.items()},
            weights=None if self.weights is None else self.weights[rows],
            fractions=None if self.fractions is None else self.fractions[rows],
        )

    def reweighted(self, weights: Floats | None) -> "Table":
        return self._changed(lambda table: table.reweighted(weights), weights=weights)

    def resampled(self, random: np.random.Generator, imputer: "Imputer | None" = None) -> "Table":
        """Draw a bootstrap sample: of the rows, or of the individuals that the weights count.

        Imputed cells are no evidence, so each sample is imputed afresh.
        """
        if imputer is not None and self.before_imputation is not None:
            return imputer.fill_afresh(self.before_imputation.resampled(random))
        if self.weights is not None and self.weight_type == "counts":
            total = min(max(round(self.weights.sum()), 2), np.iinfo(np.int64).max // 2)
            counts = random.multinomial(total, self.weights / self.weights.sum())
            return self.reweighted(counts.astype(float))
        rows = np.arange(len(self)) if self.weights is None else np.flatnonzero(self.weights)
        # In their first order, the drawn rows are quicker to copy.
        times_drawn = np.bincount(random.integers(len(rows), size=len(rows)), minlength=len(rows))
        return self.take(rows.repeat(times_drawn))

    def relevelled(self, changes: Mapping[str, tuple[list[str], Sequence[int]]]) -> "Table":
        """Give some variables new levels, with the new code of each old level; 0 drops one."""
        factors = dict(self.factors)
        for name, (levels, new_codes) in changes.items():
            lookup = np.array([0, *new_codes], np.min_scalar_type(len(levels)))
            factors[name] = replace(
                factors[name], codes=lookup.take(factors[name].codes), levels=levels
            )
        table = self._changed(lambda table: table.relevelled(changes), factors=factors)
        if self.fractions is None:
            return table
        targets = [
            np.append(-1, columns)[list(changes[name][1])] if name in changes else columns
            for name, columns in table.level_columns.items()
        ]
        n_levels = sum(len(factor.levels) for factor in factors.values())
        move = placement(np.concatenate(targets), n_levels)
        return replace(table, fractions=(self.fractions @ move.T).tocsr())

    def _changed(self, same_change: Callable[["Table"], "Table"], **changes: Any) -> "Table":
        before = self.before_imputation
        return replace(
            self, before_imputation=None if before is None else same_change(before), **changes
        )


class Imputer(Protocol):
    """Fills the missing cells of a table, each row on its own."""

    @property
    def numeric(self) -> list[str]: ...

    @property
    def levels(self) -> dict[str, list[str]]: ...

    def fill(self, table: Table) -> Table:
        """Return the table with complete `numbers`, `fractions` and `before_imputation`."""

    def fill_afresh(self, table: Table) -> Table:
        """The same, after learning again from this table."""
