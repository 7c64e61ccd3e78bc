"""k-means of variables. See "k-means" in docs/variables.md."""

from typing import NamedTuple

import numpy as np

from pcamixdata.clustering.variables.blocks import first_axis
from pcamixdata.clustering.variables.partition import names_of, score_of
from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.blas import one_blas_thread
from pcamixdata.core.sides import DenseSide, Side

LEAST_GAIN = 1e-9  # a variable does not move for less, which could be rounding


class Outcome(NamedTuple):
    cluster: Integers
    homogeneity: float  # Σ H
    has_converged: bool


def draw_start(side: Side, k: int, random: np.random.Generator) -> Integers:
    """Draw k variables as centres, and put each other one with the centre that it is most like."""
    coding = side.coding
    centres = random.choice(len(coding.variables), k, replace=False)
    squares = np.empty((k, len(coding.variables)))
    for c, centre in enumerate(centres):
        picks = np.eye(coding.n_columns, coding.widths[centre], -coding.starts[centre])
        squares[c] = coding.per_variable(np.square(side.times(picks)).sum(axis=1))
    cluster = squares.argmax(axis=0)
    cluster[centres] = np.arange(k)
    return cluster


@one_blas_thread()
def relocate(side: Side, cluster: Integers, most_rounds: int) -> Outcome:
    """Move each variable to the score that it has the highest squared loading on, in rounds."""
    k, variables = cluster.max() + 1, np.arange(len(cluster))
    H, squared = np.empty(k), np.empty((len(cluster), k))
    changed = np.arange(k)
    for done in range(most_rounds + 1):
        H[changed], squared[:, changed] = _squared_loadings(side, cluster, changed)
        own = squared[variables, cluster]
        moved = np.where(squared.max(axis=1) > own + LEAST_GAIN, squared.argmax(axis=1), cluster)
        # A cluster that would end empty keeps its best variable.
        while not (sizes := np.bincount(moved, minlength=k)).all():
            empty = sizes.argmin()
            moved[np.where(cluster == empty, own, -1).argmax()] = empty
        changed = np.union1d(cluster[moved != cluster], moved[moved != cluster])
        if not len(changed) or done == most_rounds:
            break
        cluster = moved
    return Outcome(cluster, float(H.sum()), has_converged=not len(changed))


def _squared_loadings(side: Side, cluster: Integers, wanted: Integers) -> tuple[Floats, Floats]:
    """Return some clusters' H, and the squared loadings of every variable on their scores."""
    coding, owners = side.coding, np.repeat(cluster, side.coding.widths)
    H, directions = np.empty(len(wanted)), np.zeros((coding.n_columns, len(wanted)))
    for at, c in enumerate(wanted):
        members, columns = np.flatnonzero(cluster == c), np.flatnonzero(owners == c)
        # A lone categorical variable has tied axes, and only `score_of` has a rule for those.
        if isinstance(side, DenseSide) and len(members) > 1:
            H[at], _, directions[columns, at] = first_axis(side.matrix, columns)
        else:
            H[at], directions[columns, at] = score_of(side.select(names_of(coding, members)))
    return H, coding.per_variable(side.times(directions) ** 2) / H
