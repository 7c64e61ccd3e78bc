"""A table as the arithmetic needs it: an array of numbers, and a code for each categorical cell."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum
from functools import cached_property
from itertools import compress, repeat
from numbers import Real
from operator import is_not
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcamixdata.core.arrays import Floats, Integers, blocks
from pcamixdata.core.packing import PackedLevels
from pcamixdata.errors import InputError, quoted
from pcamixdata.tables.frames import Kind, Kinds

PLAIN_NUMBERS = {type(np.dtype(code)) for code in "bhilqBHILQefd"}
NUMBER_CONTENTS = {"integer", "floating", "mixed-integer-float", "decimal"}
LEVEL_TYPES = (str, Real, Decimal, np.bool_, Enum, pd.Interval)


@dataclass(frozen=True)
class Factor:
    """A categorical variable. Code 0 is a gap, and code k is `levels[k - 1]`."""

    codes: Integers
    levels: list[str]
    originals: dict[str, Any]  # each level as the user's table held it
    declared: bool  # it had a category dtype, so its levels are not second-guessed

    def as_given(self) -> pd.Series:
        """Return the cells as the values, and in the order of levels, that the user's table had."""
        originals = pd.Index([self.originals[level] for level in self.levels])
        cells = pd.Series(pd.Categorical.from_codes(self.codes.astype(int) - 1, originals))
        if self.declared:
            return cells.cat.set_categories(list(self.originals.values()))
        return cells.astype(originals.dtype if self.codes.all() else object)

    def recoded(self, levels: list[str], new_codes: Sequence[int]) -> "Factor":
        lookup = np.array([0, *new_codes], dtype=np.min_scalar_type(len(levels)))
        return replace(self, codes=lookup.take(self.codes), levels=levels)


@dataclass(frozen=True)
class Table:
    """A private copy of the user's table, so that later edits cannot change a result."""

    index: pd.Index
    names: list[str]  # in the user's order
    numeric: list[str]
    numbers: NDArray[Any]  # a row for each numeric variable, in the narrowest exact dtype
    factors: dict[str, Factor]
    weights: Floats | None
    has_missing: bool  # among the numbers

    def __len__(self) -> int:
        return len(self.index)

    @cached_property
    def shares(self) -> Floats | None:
        """The row weights scaled to add up to 1, or None when all rows count alike."""
        return None if self.weights is None else self.weights / (self.weights.sum() or 1.0)

    @cached_property
    def packed(self) -> PackedLevels:
        factors = self.factors.values()
        return PackedLevels([f.codes for f in factors], [len(f.levels) for f in factors], len(self))

    def weighted(self, values: Floats) -> Floats:
        """Multiply each row of `values` by that row's share."""
        return values / len(self) if self.shares is None else values * self.shares[:, None]

    def select(self, names: Sequence[str]) -> "Table":
        position = {name: number for number, name in enumerate(self.numeric)}
        numeric = [name for name in names if name in position]
        return replace(
            self,
            names=list(names),
            numeric=numeric,
            numbers=self.numbers[_as_indexer(np.array([position[name] for name in numeric], int))],
            factors={name: self.factors[name] for name in names if name in self.factors},
        )

    def to_frame(self) -> pd.DataFrame:
        frame = pd.DataFrame(self.numbers.T, index=self.index, columns=self.numeric, copy=True)
        categories = {
            name: pd.Categorical.from_codes(factor.codes.astype(int) - 1, pd.Index(factor.levels))
            for name, factor in self.factors.items()
        }
        return pd.concat([frame, pd.DataFrame(categories, index=self.index)], axis=1)


def read_columns(frame: pd.DataFrame, kinds: Kinds, weights: Floats | None = None) -> Table:
    """Copy the columns named in `kinds` out of a frame. Wide frames need no loop over numbers."""
    names, wanted = frame.columns.tolist(), list(kinds)
    positions = np.arange(len(names))
    if wanted != names:
        position = dict(zip(names, positions.tolist(), strict=True))
        if absent := [name for name in wanted if name not in position]:
            raise InputError(f"The table lacks these variables: {quoted(absent, 50)}. Add them.")
        positions = np.array([position[name] for name in wanted], int)
        names = [name for name in names if name in kinds]
    dtype_classes = list(map(type, frame.dtypes.to_numpy()[positions]))
    is_numeric = np.fromiter(map(PLAIN_NUMBERS.__contains__, dtype_classes), bool, len(wanted))
    is_numeric &= np.fromiter(map(is_not, kinds.values(), repeat(Kind.CATEGORICAL)), bool)
    plain_classes = set(compress(dtype_classes, is_numeric.tolist()))
    factors, others = {}, {}
    for at in np.flatnonzero(~is_numeric).tolist():
        column = frame[wanted[at]]
        if (kinds[wanted[at]] or kind_of(column)) is Kind.CATEGORICAL:
            factors[wanted[at]] = read_factor(column)
        else:
            is_numeric[at], others[positions[at]] = True, column
    dtype = float if others else np.result_type(np.int8, *(cls() for cls in plain_classes))
    numbers, has_missing = _copy_numbers(frame, positions[is_numeric], others, dtype)
    numeric = list(compress(wanted, is_numeric.tolist()))
    return Table(frame.index.copy(), names, numeric, numbers, factors, weights, has_missing)


def _copy_numbers(
    frame: pd.DataFrame, positions: Integers, others: dict[int, pd.Series], dtype: Any
) -> tuple[NDArray[Any], bool]:
    """Return the numbers, and whether they have gaps. The `others` are not plain numpy columns."""
    numbers, has_missing = np.empty((len(positions), len(frame)), dtype), False
    # A few megabytes at a time, so that pandas' own temporary copies stay small.
    for run in blocks(len(positions), len(frame) // 8):
        block, sources = numbers[run], positions[run]
        is_plain = np.ones(len(block), bool)
        for row, position in enumerate(sources if others else []):
            if position in others:
                block[row], is_plain[row] = read_numbers(others[position]), False
        if is_plain.any():
            plain = frame.iloc[:, _as_indexer(sources[is_plain])]
            block[_as_indexer(np.flatnonzero(is_plain))] = plain.to_numpy().T
        has_missing = has_missing or bool(np.isnan(block.max(initial=0)))
    return numbers, has_missing


def _as_indexer(positions: Integers) -> slice | Integers:
    """Prefer a slice, which takes a view where an array would copy."""
    if len(positions) and (positions[1:] - positions[:-1] == 1).all():
        return slice(positions[0], positions[-1] + 1)
    return positions


def kind_of(column: pd.Series) -> Kind:
    """Tell numbers from categories by type. Booleans are categories."""
    if column.dtype != object:
        is_number = column.dtype.kind in "iuf" or column.dtype.type is Decimal
    elif (content := pd.api.types.infer_dtype(column)) in ("mixed", "mixed-integer"):
        is_number = all(_is_number(cell) for cell in column.dropna())
    else:
        is_number = content in NUMBER_CONTENTS
    return Kind.NUMERIC if is_number else Kind.CATEGORICAL


def _is_number(cell: object) -> bool:
    return isinstance(cell, Real | Decimal) and not isinstance(cell, bool)


def read_numbers(column: pd.Series) -> Floats:
    if kind_of(column) is Kind.NUMERIC:
        try:
            return column.to_numpy(dtype=float, na_value=np.nan)
        except OverflowError as error:
            raise InputError(f"Column {column.name!r} holds a huge number. Rescale it.") from error
    present = column.dropna().astype(object)
    if present.empty:
        return np.full(len(column), np.nan)
    unreadable = present[pd.to_numeric(present.map(str), errors="coerce").isna()]
    cell = (unreadable if len(unreadable) else present).iloc[0]
    raise InputError(
        f"Column {column.name!r} must be numeric, but holds {cell!r} as {column.dtype}. Convert "
        "it with pd.to_numeric, or fit it as a categorical variable (in X_quali)."
    )


def read_factor(column: pd.Series) -> Factor:
    codes, values, declared = _distinct_values(column)
    texts = values
    if set(map(type, values)) - {str}:
        if not declared:
            _check_level_values(column.name, values)
        texts = [level_text(value) for value in values]
    levels = sorted(set(texts))
    code_type = np.min_scalar_type(len(levels))
    if texts == levels:
        codes = np.add(codes, 1, dtype=code_type, casting="unsafe")
    else:
        code_of = {level: code for code, level in enumerate(levels, 1)}
        codes = np.array([*map(code_of.get, texts), 0], code_type).take(codes)
    return Factor(codes, levels, dict(zip(texts, values, strict=True)), declared)


def _distinct_values(column: pd.Series) -> tuple[Integers, list[Any], bool]:
    """Return pandas' codes (-1 for a gap), their values, and whether a dtype declared them."""
    cells = column.array
    if isinstance(cells, pd.Categorical):
        if len(cells.categories) > max(len(cells), 100):
            cells = cells.remove_unused_categories()
        return cells.codes, cells.categories.tolist(), True
    # pandas 2 warns about its own wrapper of numpy arrays, and makes a level of Arrow's null type.
    unwrap = type(cells) is pd.arrays.NumpyExtensionArray or str(column.dtype) == "null[pyarrow]"
    try:
        codes, values = pd.factorize(column.to_numpy() if unwrap else cells)
    except (TypeError, NotImplementedError):
        # Lists cannot be hashed: name one. Arrow's rarer types can, once they are objects.
        objects = column.dropna().astype(object)
        _check_level_values(column.name, objects.tolist())
        codes, values = pd.factorize(column.to_numpy(object))
    return codes, values.tolist(), str(column.dtype).startswith("dictionary")


def _check_level_values(name: object, values: list[Any]) -> None:
    for value in values:
        if not isinstance(value, LEVEL_TYPES) or value in (np.inf, -np.inf):
            raise InputError(
                f"Column {name!r} holds {type(value).__name__} values such as {value!r}, which "
                "are neither numbers nor levels. Convert it to numbers or text, or drop it."
            )


def level_text(value: Any) -> str:
    """Levels match by their text, so 1, 1.0 and "1" are one."""
    if isinstance(value, float | np.floating | Decimal) and float(value).is_integer():
        return str(int(value))
    return str(value)
