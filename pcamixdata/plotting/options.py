"""The arguments of `plot`, and the checks that do not need a figure."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.errors import InputError, check_choice, check_count, quoted

Names: TypeAlias = str | Iterable[Any]
Limits: TypeAlias = tuple[float, float] | None

LEGEND_PLACES = {
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "left": "center left",
    "center": "center",
    "right": "center right",
    "bottomleft": "lower left",
    "bottom": "lower center",
    "bottomright": "lower right",
}
NAMED_BY_DEFAULT = 30


@dataclass(frozen=True)
class Options:
    """See `plot` for what each one means."""

    axes: Any
    label: bool | int | Names
    coloring_ind: Any
    col_ind: Any
    coloring_var: bool | str | None
    lim_cos2_plot: float
    lim_contrib_plot: float
    posleg: str | None
    xlim: Limits
    ylim: Limits
    cex: float
    leg: bool
    main: str | None
    cex_leg: float
    highlight: Names | None
    ellipses: bool | float
    partial: Names | None
    col_groups: Any
    nb_partial_axes: int
    col_groups_sup: Any
    posleg_sup: str | None
    nb_paxes_sup: int

    def __post_init__(self) -> None:
        if isinstance(self.axes, str):
            raise InputError(f"axes must be numbers. To choose a plot, write choice={self.axes!r}.")
        for name, most in [("lim_cos2_plot", 1), ("lim_contrib_plot", 100), ("ellipses", 1)]:
            _check_between(name, getattr(self, name), 0, most)
        for name in ("cex", "cex_leg"):
            _check_between(name, getattr(self, name), 0.1, 10)
        for name in ("nb_partial_axes", "nb_paxes_sup"):
            check_count(name, getattr(self, name), least=0)
        for name in ("posleg", "posleg_sup"):
            if (place := getattr(self, name)) is not None:
                check_choice(name, place, [*LEGEND_PLACES, "best", *LEGEND_PLACES.values()])
        for name in ("xlim", "ylim"):
            if (limits := getattr(self, name)) is not None and np.shape(limits) != (2,):
                raise InputError(f"{name} must be a pair, such as (-3, 3); got {limits!r}.")

    def plane(self, ndim: int) -> list[int]:
        """Return the two axes to draw, from 0. A fit with one axis is drawn along it alone."""
        axes = np.ravel(self.axes).tolist()
        if ndim == 1 and axes in ([1], [1, 2]):
            return [0]
        if len(axes) != 2 or axes[0] == axes[1]:
            raise InputError(f"axes must be two different axes from 1 to {ndim}; got {self.axes}.")
        return [check_count("Each of axes", axis, 1, ndim) - 1 for axis in axes]

    def to_label(self, names: pd.Index, sizes: Floats, most: int) -> tuple[Integers, bool]:
        """Choose items to name, largest first, and say whether all of them must be named.

        By default they all are, unless there are more than `most`.
        """
        if isinstance(self.label, bool | np.bool_):
            count = len(names) if len(names) <= most else NAMED_BY_DEFAULT
            return _largest(sizes, count if self.label else 0), len(names) <= most
        if isinstance(self.label, Integral | float):
            return _largest(sizes, check_count("label", self.label, least=0)), True
        return find("label", self.label, names), True


def _check_between(argument: str, value: Any, least: float, most: float) -> None:
    if not (isinstance(value, Real | np.bool_) and least <= value <= most):  # type: ignore[operator]
        raise InputError(f"{argument} must be a number from {least} to {most}; got {value!r}.")


def _largest(sizes: Floats, count: int) -> Integers:
    if count >= len(sizes):
        return np.argsort(-sizes, kind="stable")
    chosen = np.sort(np.argpartition(-sizes, count)[:count])
    return chosen[np.argsort(-sizes[chosen], kind="stable")]


def find(argument: str, wanted: Any, names: pd.Index) -> Integers:
    """Return the positions of the names that an argument lists."""
    if wanted is None:
        return np.empty(0, int)
    wanted = list(wanted) if pd.api.types.is_list_like(wanted) else [wanted]
    names = names.to_flat_index()
    if names.inferred_type == "string":  # a file's row numbers are text
        wanted = [str(name) for name in wanted]
    positions = np.flatnonzero(names.isin(wanted))
    found = set(names[positions])
    if absent := [name for name in wanted if name not in found]:
        raise InputError(
            f"{argument} names {quoted(absent)}, which this plot does not have. "
            f"It has names such as {quoted(names[:5].tolist())}."
        )
    return positions
