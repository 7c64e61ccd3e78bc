"""How far the trees of bootstrap samples agree with a tree. See "Stability" in the docs."""

import numpy as np

from pcamixdata.core.arrays import Floats, Integers


def adjusted_rand(first: Integers, second: Integers, p: int) -> Floats:
    """Compare two trees of p variables, cut into 2 to p - 1 clusters.

    Each is given by its `uniting_joins`. The index counts the pairs of variables that are
    together in one cut, in the other, and in both, so all cuts are counted at once.
    """
    in_first, in_second, in_both = (
        np.bincount(joins, minlength=p - 1).cumsum()[-2::-1].astype(float)
        for joins in (first, second, np.maximum(first, second))
    )
    by_chance = in_first * in_second / len(first)
    return (in_both - by_chance) / ((in_first + in_second) / 2 - by_chance)
