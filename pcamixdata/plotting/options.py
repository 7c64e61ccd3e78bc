"""The arguments of `plot`, and the checks that do not need a figure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.errors import InputError, check_choice, check_count, is_pair, quoted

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
        if not isinstance(self.coloring_var, bool | np.bool_ | None):
            check_choice(
                "coloring_var, if not a flag,", self.coloring_var, ("type", "groups", "not")
            )
        for name in ("xlim", "ylim"):
            if (limits := getattr(self, name)) is not None and not is_pair(limits):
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
    is_one = isinstance(wanted, tuple) and len(wanted) == names.nlevels > 1
    wanted = list(wanted) if pd.api.types.is_list_like(wanted) and not is_one else [wanted]
    if len(wanted) == len(names) and pd.api.types.infer_dtype(wanted) == "boolean":
        return np.flatnonzero(wanted)
    # Names match by their text, so a file's row "7" is 7, and "2020-01-31" is a date.
    keys: list[Any] = [name_text(name) for name in wanted]
    if names.dtype.kind in "iu":
        keys = [int(key) if re.fullmatch(r"-?\d{1,18}", key) else key for key in keys]
    elif names.inferred_type != "string":
        names = pd.Index([name_text(name) for name in names])
    positions = np.flatnonzero(names.isin(keys))
    found = set(names[positions])
    if absent := [key for key in keys if key not in found]:
        raise InputError(
            f"{argument} names {quoted(absent)}, which this plot does not have. "
            f"It has names such as {quoted(names[:5].tolist())}."
        )
    return positions


def name_text(name: object) -> str:
    if isinstance(name, tuple):
        return ", ".join(map(name_text, name))
    return str(name).removesuffix(" 00:00:00") if isinstance(name, pd.Timestamp) else str(name)
