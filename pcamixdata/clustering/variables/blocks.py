"""What a block of C says about its variables: their first axis, and how alike they are."""

from typing import NamedTuple

import numpy as np

from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.sides import Side

SMALL_BLOCK = 220  # up to this side, LAPACK is quicker than Lanczos' method
# Lanczos' method stops at this relative residual. The eigenvalue's error is about its square.
RESIDUAL = 1e-10
LANCZOS_BASIS = 12  # few, since a real cluster's first eigenvalue stands far above its second


class FirstAxis(NamedTuple):
    H: float  # the first eigenvalue: the homogeneity
    second: float  # no other eigenvalue exceeds this
    vector: Floats  # of unit length, with either sign


def first_axis(C: Floats, columns: Integers) -> FirstAxis:
    """Find the first eigenpair of a diagonal block of C.

    This is called thousands of times, so it skips the care that `core.eigen` takes over ties.
    """
    size, block = len(columns), C.take(columns[:, None] * len(C) + columns)
    if size == 1:
        return FirstAxis(block.item(), 0.0, np.ones(1))
    if size <= SMALL_BLOCK:
        from scipy.linalg.lapack import dsyevr

        values, vectors, found, *_ = dsyevr(block, range="I", il=size - 1, iu=size)
        if found != 2:  # LAPACK can fail to pick two out of many equal eigenvalues
            values, vectors = (part[..., -2:] for part in np.linalg.eigh(block))
        return FirstAxis(values.item(1), values.item(0), vectors[:, 1])
    from scipy.sparse.linalg import eigsh

    if not (squares := np.vdot(block, block)):  # in a bootstrap sample, nothing may vary
        return FirstAxis(0.0, 0.0, np.zeros(size))
    start = np.random.default_rng(0).normal(size=size)
    (H,), vectors = eigsh(block, 1, which="LA", v0=start, ncv=LANCZOS_BASIS, tol=RESIDUAL)
    # The squares of the eigenvalues add up to those of the entries.
    return FirstAxis(H, min(H, np.sqrt(max(squares - H**2, 0))), vectors[:, 0])


def similarities(side: Side) -> Floats:
    """Return the largest squared singular value of the block of each pair of variables."""
    coding, found = side.coding, side.squares()  # already right where a block has one row
    C, widths = side.dense(), coding.widths
    alike = [np.flatnonzero(widths == width) for width in np.unique(widths[widths > 1])]
    for others in alike:
        columns = coding.starts[others, None] + np.arange(widths[others[0]])
        for own in range(coding.n_numeric, others[-1]):
            later = others > own
            rows = C[coding.starts[own] : coding.starts[own] + widths[own]]
            largest = np.linalg.norm(rows[:, columns[later]], ord=2, axis=(0, 2))
            found[own, others[later]] = found[others[later], own] = largest**2
    np.fill_diagonal(found, 1)
    return found.clip(max=1)
