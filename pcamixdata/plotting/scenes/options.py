"""The arguments of `plot`, and the checks that they need in any plot."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.errors import InputError, check_choice, check_count, is_pair
from pcamixdata.plotting.scenes.names import find
from pcamixdata.plotting.scenes.scene import FONT_SIZE, Key, Legend

Choice: TypeAlias = Literal[
    "ind", "levels", "cor", "sqload", "groups", "axes", "biplot", "eig", "contrib", "cos2",
    "traits", "tree", "index",
]  # fmt: skip
ColourRule: TypeAlias = Literal["type", "groups", "variable", "cos2", "contrib", "not"]
Place: TypeAlias = Literal[
    "topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright",
    "upper left", "upper center", "upper right", "center left", "center right",
    "lower left", "lower center", "lower right", "best",
]  # fmt: skip
Names: TypeAlias = str | Iterable[Any]
Limits: TypeAlias = tuple[float, float] | None

R_PLACES = {
    "topleft": "upper left",
    "top": "upper center",
    "topright": "upper right",
    "left": "center left",
    "right": "center right",
    "bottomleft": "lower left",
    "bottom": "lower center",
    "bottomright": "lower right",
}
NAMED_IN_A_CROWD = 30


@dataclass(frozen=True)
class Options:
    """See `plot` for what each one means."""

    axes: Any = (1, 2)
    label: bool | int | Names = True
    coloring_ind: Any = None
    col_ind: Any = None
    coloring_var: bool | ColourRule | None = False
    lim_cos2_plot: float = 0
    lim_contrib_plot: float = 0
    posleg: Place | None = None
    xlim: Limits = None
    ylim: Limits = None
    cex: float = 1
    leg: bool = True
    main: str | None = None
    cex_leg: float = 1
    interactive: bool = False
    highlight: Names | None = None
    ellipses: bool | float | Literal["confidence"] = False
    ind_sup: Any = None
    join_ordered: bool = True
    parallel: Any = False
    partial: Names | None = None
    col_groups: Any = None
    nb_partial_axes: int = 3
    col_groups_sup: Any = None
    posleg_sup: Place | None = None
    nb_paxes_sup: int = 3
    most_rows: int | None = None

    def __post_init__(self) -> None:
        if isinstance(self.axes, str):
            raise InputError(f"axes must be numbers. To choose a plot, write choice={self.axes!r}.")
        for name, most in [("lim_cos2_plot", 1), ("lim_contrib_plot", 100)]:
            _check_between(name, getattr(self, name), 0, most)
        if not (isinstance(self.ellipses, str) and self.ellipses == "confidence"):
            _check_between("ellipses, if not 'confidence',", self.ellipses, 0, 1)
        for name in ("cex", "cex_leg"):
            _check_between(name, getattr(self, name), 0.1, 10)
        for name in ("nb_partial_axes", "nb_paxes_sup"):
            check_count(name, getattr(self, name), least=0)
        if self.most_rows is not None:
            check_count("most_rows", self.most_rows)
        for name in ("posleg", "posleg_sup"):
            if (place := getattr(self, name)) is not None:
                check_choice(name, place, get_args(Place))
        if not isinstance(self.coloring_var, bool | np.bool_ | None):
            check_choice("coloring_var, if not a flag,", self.coloring_var, get_args(ColourRule))
        for name in ("xlim", "ylim"):
            limits = getattr(self, name)
            if limits is not None and not (is_pair(limits) and len(set(limits)) == 2):
                raise InputError(f"{name} must be a pair, such as (-3, 3); got {limits!r}.")

    def given(self) -> list[str]:
        """List the options that are not at their defaults. None never asks for anything."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return [
            field.name
            for field, value in values
            if value is not None and not _is_same(value, field.default)
        ]

    def plane(self, ndim: int) -> list[int]:
        """Return the two axes to draw, from 0. A fit with one axis is drawn along it alone."""
        axes = np.ravel(self.axes).tolist()
        if ndim == 1 and axes in ([1], [1, 2]):
            return [0]
        if len(axes) != 2 or axes[0] == axes[1]:
            raise InputError(f"axes must be two different axes from 1 to {ndim}; got {self.axes}.")
        return [check_count("Each of axes", axis, 1, ndim) - 1 for axis in axes]

    @property
    def labels_by_default(self) -> bool:
        return isinstance(self.label, bool | np.bool_) and bool(self.label)

    def to_label(self, names: pd.Index, importance: Floats, most: int) -> Integers:
        """Choose the items to name. By default they all are, unless there are more than `most`."""
        if self.labels_by_default:
            return largest(importance, len(names) if len(names) <= most else NAMED_IN_A_CROWD)
        if isinstance(self.label, Integral | float | np.bool_):
            return largest(importance, check_count("label", self.label or 0, least=0))
        return find("label", self.label, names)

    def legends(self, keys: dict[str, Key], title: str | None = None) -> list[Legend]:
        """Make the legend and, if it was given a place, another for what is supplementary."""
        apart = {
            name: key for name, key in keys.items() if key.is_supplementary and self.posleg_sup
        }
        rest = {name: key for name, key in keys.items() if name not in apart}
        parts = [(apart, None, self.posleg_sup), (rest, title, self.posleg)]
        return [
            Legend(own, heading, place and R_PLACES.get(place, place), FONT_SIZE * self.cex_leg)
            for own, heading, place in parts
            if own and self.leg
        ]


def largest(values: Floats, count: int) -> Integers:
    """Return the positions of the largest values, largest first."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    chosen = np.sort(np.argpartition(-values, count)[:count])
    return chosen[np.argsort(-values[chosen], kind="stable")]


def _is_same(value: Any, default: Any) -> bool:
    if isinstance(default, tuple):
        return np.array_equal(value, default)
    return isinstance(value, Real | np.bool_) and bool(value == default)


def _check_between(argument: str, value: Any, least: float, most: float) -> None:
    if not (isinstance(value, Real | np.bool_) and least <= value <= most):  # type: ignore[operator]
        raise InputError(f"{argument} must be a number from {least} to {most}; got {value!r}.")
