"""Multiple factor analysis: a PCAmix with weights by group. See "Groups" in docs/method.md."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats, reciprocal
from pcamixdata.core.pcamix import Axes, pcamix
from pcamixdata.core.sides import Side

Groups: TypeAlias = dict[str, list[str]]


@dataclass(frozen=True)
class Grouping:
    """What MFAmix knows beyond its global axes."""

    separate: dict[str, Axes]  # each group's own analysis, whose first eigenvalue is its μ
    ndim: int  # as asked for, before any cut to a rank
    Lg: Floats
    partial_covariances: Floats  # groups by axes by axes: of each group's part of U

    @property
    def groups(self) -> Groups:
        return {group: own.coding.names for group, own in self.separate.items()}


def analyse_alone(side: Side, ndim: int) -> Axes:
    return pcamix(side, np.ones(len(side.coding.variables)), ndim)


def mfamix(side: Side, groups: Groups, ndim: int) -> tuple[Axes, Grouping]:
    """Weight each variable by 1 / μ of its group, so that no group dominates the first axis."""
    coding = side.coding
    parts = {group: side.select(names) for group, names in groups.items()}
    separate = {group: analyse_alone(part, ndim) for group, part in parts.items()}
    # In a bootstrap sample, a whole group may be constant.
    mu = np.array([own.variances.max(initial=0) for own in separate.values()])
    weights = np.empty(len(coding.variables))
    for names, weight in zip(groups.values(), 1 / np.where(mu > 0, mu, 1), strict=True):
        weights[coding.positions(names)] = weight
    axes = pcamix(side, weights, ndim)
    Lg = side.group_squares(list(groups.values())) * reciprocal(np.outer(mu, mu))
    partial_covariances = []
    for group, names in groups.items():
        own_rows = axes.standardizing[coding.columns(names)]
        partial_covariances.append(own_rows.T @ parts[group].times(own_rows))
    return axes, Grouping(separate, ndim, Lg, np.array(partial_covariances))
