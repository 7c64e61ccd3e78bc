"""R's labels for axes and levels, irregular as they are."""

from functools import lru_cache

import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding

SPACED, COMPACT, ROTATED = "dim {}", "dim{}", "dim{}.rot"


@lru_cache(maxsize=64)
def _axis_index(style: str, count: int) -> pd.Index:
    return pd.Index([style.format(axis) for axis in range(1, count + 1)])


def axis_labels(style: str, count: int) -> pd.Index:
    return _axis_index(style, count).copy()


def by_axis(values: Floats, index: pd.Index | list[str], style: str) -> pd.DataFrame:
    """Label an array that has a column for each axis. The array is not copied."""
    columns = axis_labels(style, values.shape[1])
    return pd.DataFrame(
        values, pd.Index(index) if isinstance(index, list) else index, columns, copy=False
    )


def level_labels(coding: Coding, rename: bool) -> list[str]:
    """Label levels `level`, or `variable=level` when asked to or when labels would repeat."""
    plain = [level for levels in coding.levels.values() for level in levels]
    if not rename and len({*plain, *coding.numeric}) == coding.n_columns:
        return plain
    return [f"{name}={level}" for name, levels in coding.levels.items() for level in levels]


def column_labels(coding: Coding, rename: bool) -> list[str]:
    return [*coding.numeric, *level_labels(coding, rename)]
