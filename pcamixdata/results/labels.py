"""Labels for axes and levels."""

from functools import lru_cache

import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding


@lru_cache(maxsize=64)
def _axis_index(count: int, rotated: bool) -> pd.Index:
    return pd.Index([f"dim{n}.rot" if rotated else f"dim {n}" for n in range(1, count + 1)])


def axis_labels(count: int, rotated: bool = False) -> pd.Index:
    """An axis has the same label in every table, since pandas aligns tables by their labels."""
    return _axis_index(count, rotated).copy()


def by_axis(values: Floats, index: pd.Index | list[str], rotated: bool = False) -> pd.DataFrame:
    """Label an array that has a column for each axis. The array is not copied."""
    rows = pd.Index(index) if isinstance(index, list) else index
    return pd.DataFrame(values, rows, axis_labels(values.shape[1], rotated), copy=False)


def level_labels(coding: Coding, rename: bool) -> list[str]:
    """Label levels `level`, or `variable=level` when asked to or when labels would repeat."""
    plain = coding.level_names
    if not rename and len({*plain, *coding.numeric}) == coding.n_columns:
        return plain
    return [f"{name}={level}" for name, levels in coding.levels.items() for level in levels]


def column_labels(coding: Coding, rename: bool) -> list[str]:
    return [*coding.numeric, *level_labels(coding, rename)]
