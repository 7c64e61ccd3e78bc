"""From the columns of a frame to an array of numbers and a code for each categorical cell."""

from decimal import Decimal
from enum import Enum
from itertools import compress, repeat
from numbers import Real
from operator import is_not
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pcamixdata.core.arrays import Floats, Integers, as_indexer, blocks
from pcamixdata.core.table import Factor, Table, WeightType
from pcamixdata.errors import Action, Fault, InputError, quoted
from pcamixdata.tables.frames import Kind, Kinds

PLAIN_NUMBERS = {type(np.dtype(code)) for code in "bhilqBHILQefd"}
NUMBER_CONTENTS = {"integer", "floating", "mixed-integer-float", "decimal"}
LEVEL_TYPES = (str, Real, Decimal, np.bool_, Enum, pd.Interval)


def read_columns(
    frame: pd.DataFrame,
    kinds: Kinds,
    weights: Floats | None = None,
    weight_type: WeightType = "sampling",
    copy: bool = True,
) -> Table:
    """Read the columns named in `kinds`. With `copy`, later edits of the frame cannot change them.

    Plain columns of numbers are handled together, as a wide frame has too many for a loop.
    """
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
    factors, others, faults = {}, {}, []
    for at in np.flatnonzero(~is_numeric).tolist():
        column = frame[wanted[at]]
        try:
            if (kinds[wanted[at]] or kind_of(column)) is Kind.CATEGORICAL:
                factors[wanted[at]] = read_factor(column)
            else:
                is_numeric[at], others[positions[at]] = True, read_numbers(column)
        except InputError as error:
            faults += error.faults
    if faults:
        raise InputError(*faults)
    if not copy and len(plain_classes) == 1 and not others:
        plain = frame.iloc[:, as_indexer(positions[is_numeric])]
        numbers = np.ascontiguousarray(plain.to_numpy().T)
        has_missing = _holds_nan(numbers)
    else:
        dtype = float if others else np.result_type(np.int8, *(cls() for cls in plain_classes))
        numbers, has_missing = _copy_numbers(frame, positions[is_numeric], others, dtype)
    numeric = list(compress(wanted, is_numeric.tolist()))
    return Table(names, numeric, numbers, factors, has_missing, weights, weight_type)


def _copy_numbers(
    frame: pd.DataFrame, positions: Integers, others: dict[int, Floats], dtype: Any
) -> tuple[NDArray[Any], bool]:
    """Return the numbers, and whether any is missing. The `others` are not plain numpy columns."""
    numbers, has_missing = np.empty((len(positions), len(frame)), dtype), False
    # A few megabytes at a time, so that pandas' own temporary copies stay small.
    for run in blocks(len(positions), len(frame) // 8):
        block, sources = numbers[run], positions[run]
        is_plain = np.ones(len(block), bool)
        for row, position in enumerate(sources if others else []):
            if position in others:
                block[row], is_plain[row] = others.pop(position), False
        if is_plain.any():
            plain = frame.iloc[:, as_indexer(sources[is_plain])]
            block[as_indexer(np.flatnonzero(is_plain))] = plain.to_numpy().T
        has_missing = has_missing or _holds_nan(block)
    return numbers, has_missing


def _holds_nan(values: NDArray[Any]) -> bool:
    return bool(np.isnan(values.max(initial=0)))


def to_frame(table: Table, index: pd.Index) -> pd.DataFrame:
    """Return the numbers and then the categories, whose levels are text."""
    frame = pd.DataFrame(table.numbers.T, index=index, columns=table.numeric, copy=True)
    categories = {
        name: pd.Categorical.from_codes(factor.codes.astype(int) - 1, pd.Index(factor.levels))
        for name, factor in table.factors.items()
    }
    return pd.concat([frame, pd.DataFrame(categories, index=index)], axis=1)


def as_given(factor: Factor) -> pd.Series:
    """Return the cells as the values, and in the order of levels, that the user's table had."""
    originals = pd.Index([factor.originals.get(level, level) for level in factor.levels])
    codes = np.subtract(factor.codes, 1, dtype=np.int32)
    cells = pd.Series(pd.Categorical.from_codes(codes, originals))
    if factor.declared:
        unlisted = [level for level in factor.levels if level not in factor.originals]
        return cells.cat.set_categories([*factor.originals.values(), *unlisted], factor.ordered)
    return cells.astype(originals.dtype if factor.codes.all() else object)


def _unusable(name: object, cause: str, remedy: Action | str) -> InputError:
    return InputError(Fault(f"Column {name!r} {cause}.", remedy, (str(name),)))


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
            raise _unusable(column.name, "holds a huge number", "Rescale it.") from error
    present = column.dropna().astype(object)
    if present.empty:
        return np.full(len(column), np.nan)
    unreadable = present[pd.to_numeric(present.map(str), errors="coerce").isna()]
    cell = (unreadable if len(unreadable) else present).iloc[0]
    raise _unusable(
        column.name,
        f"must be numeric, but holds {cell!r} as {column.dtype}",
        "Convert it to numbers, or fit it as a categorical variable.",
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
    originals = dict(zip(texts, values, strict=True))
    if not declared:
        originals = {level: originals[level] for level in levels}
    ordered = bool(getattr(column.dtype, "ordered", False))
    return Factor(codes, levels, originals, declared, ordered)


def _distinct_values(column: pd.Series) -> tuple[Integers, list[Any], bool]:
    """Return pandas' codes (-1 if missing), their values, and whether a dtype declared them."""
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
            kind = type(value).__name__
            cause = f"holds {kind} values such as {value!r}, which are neither numbers nor levels"
            raise _unusable(name, cause, Action.DROP)


def level_text(value: Any) -> str:
    """Levels match by their text, so 1, 1.0 and "1" are one."""
    if isinstance(value, float | np.floating | Decimal) and float(value).is_integer():
        return str(int(value))
    return str(value)
