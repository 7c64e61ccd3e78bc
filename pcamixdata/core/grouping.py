"""Multiple factor analysis: each group's own axes, and the weights that follow from them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.decomposition import Solution, decompose
from pcamixdata.core.sides import Side

Groups: TypeAlias = dict[str, list[str]]


@dataclass(frozen=True)
class Grouping:
    """What MFAmix knows beyond its global axes."""

    separate: dict[str, Solution]
    ndim: int  # as asked for, before any cut to a rank
    links: Floats  # Lg
    partial_variances: Floats  # of each group's part of the scores, on each axis


def analyse_separately(parts: dict[str, Side], ndim: int) -> dict[str, Solution]:
    return {
        group: decompose(part, np.ones(len(part.coding.variables)), ndim)
        for group, part in parts.items()
    }


def decompose_groups(side: Side, groups: Groups, ndim: int) -> tuple[Solution, Grouping]:
    coding = side.coding
    parts = {group: side.select(names) for group, names in groups.items()}
    separate = analyse_separately(parts, ndim)
    inverse_first = 1 / np.array([own.eigenvalues[0] for own in separate.values()])
    weights = np.empty(len(coding.variables))
    for names, weight in zip(groups.values(), inverse_first, strict=True):
        weights[coding.positions(names)] = weight
    solution = decompose(side, weights, ndim)
    links = side.overlaps(list(groups.values())) * np.outer(inverse_first, inverse_first)
    partial_variances = [
        parts[group].variances(solution.directions[coding.columns(names)])
        for group, names in groups.items()
    ]
    return solution, Grouping(separate, ndim, links, np.array(partial_variances))
