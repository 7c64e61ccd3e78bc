"""Ward's tree of weighted points, exact, in memory that grows only with their number.

Two clusters that are each other's cheapest partner will be joined whatever happens elsewhere,
because a join never makes a cluster cheaper to reach than both of its parts were. So each round
joins all such pairs at once, and only clusters that lost their partner look for another.
"""

import numpy as np

from pcamixdata.clustering.lloyd import squared_distances
from pcamixdata.core.arrays import Floats, Integers, blocks

NEIGHBOURS = 12  # enough to hold the cheapest partner of most clusters
MOST_INDEXED_AXES = 10  # with more, a k-d tree visits most of the points anyway
FEW_SEEKERS = 100  # fewer clusters do not repay the building of a k-d tree


def ward_linkage(points: Floats, weights: Floats) -> Floats:
    """Return scipy's linkage matrix, with the inertia that each join costs as its height."""
    count, random = len(points), np.random.default_rng(0)
    joins, made = np.empty((count - 1, 4)), 0
    # The clusters that remain, with each one's node in the tree, height and number of leaves.
    centres, weights = points.copy(), weights.copy()
    nodes, heights, leaves = np.arange(count), np.zeros(count), np.ones(count)
    partners, costs, seekers = np.empty(count, np.intp), np.empty(count), np.arange(count)
    while made < count - 1:
        partners[seekers], costs[seekers] = _cheapest_partners(centres, weights, seekers)
        a, b = _mutual_pairs(partners, costs, random)
        # Rounding must not put a join below its own parts.
        heights[a] = np.maximum(costs[a], np.maximum(heights[a], heights[b]))
        leaves[a] += leaves[b]
        weights[a] += weights[b]
        centres[a] += (centres[b] - centres[a]) * (weights[b] / weights[a])[:, None]
        new = np.arange(made, made := made + len(a))
        joins[new] = np.column_stack([nodes[a], nodes[b], heights[a], leaves[a]])
        nodes[a] = count + new

        has_changed, remains = np.zeros(len(nodes), bool), np.ones(len(nodes), bool)
        has_changed[a], has_changed[b], remains[b] = True, True, False
        seekers = np.flatnonzero(has_changed[partners][remains])
        partners = (remains.cumsum() - 1)[partners]
        centres, weights, nodes, heights, leaves, partners, costs = (
            values.compress(remains, axis=0)
            for values in (centres, weights, nodes, heights, leaves, partners, costs)
        )
    return _by_height(joins)


def cut(linkage: Floats, k: int) -> Integers:
    """Return each leaf's cluster, from 0, once the k - 1 highest joins are undone."""
    count = len(linkage) + 1
    roots = np.arange(2 * count - k)
    roots[linkage[: count - k, :2].astype(int)] = roots[count:, None]
    while not np.array_equal(higher := roots[roots], roots):
        roots = higher
    return np.unique(roots[:count], return_inverse=True)[1]


def _cheapest_partners(
    centres: Floats, weights: Floats, seekers: Integers
) -> tuple[Integers, Floats]:
    """Joining a and b costs their squared distance over 1 / w_a + 1 / w_b."""
    from scipy.spatial import KDTree

    inverses = 1 / weights
    partners, costs = np.empty(len(seekers), np.intp), np.empty(len(seekers))
    unsure = np.arange(len(seekers))
    if len(seekers) > FEW_SEEKERS and centres.shape[1] <= MOST_INDEXED_AXES:
        distances, near = map(np.asarray, KDTree(centres).query(centres[seekers], NEIGHBOURS))
        own = np.square(distances) / (inverses[seekers, None] + inverses[near])
        own[near == seekers[:, None]] = np.inf
        partners, costs = near[unsure, own.argmin(axis=1)], own.min(axis=1)
        # No cluster beyond those neighbours costs less than the lightest one would at their edge.
        bounds = np.square(distances[:, -1]) / (inverses[seekers] + inverses.max())
        unsure = np.flatnonzero(costs > bounds)
    for block in blocks(len(unsure), len(centres)):
        at, lines = unsure[block], np.arange(block.stop - block.start)
        own = squared_distances(centres[seekers[at]], centres)
        own /= inverses[seekers[at], None] + inverses
        own[lines, seekers[at]] = np.inf
        partners[at] = own.argmin(axis=1)
        costs[at] = own[lines, partners[at]]
    return partners, costs


def _mutual_pairs(
    partners: Integers, costs: Floats, random: np.random.Generator
) -> tuple[Integers, Integers]:
    """Return pairs in which neither has a cheaper partner, with no cluster in two of them.

    Ties make pairs overlap. Settled in the order of the rows, a grid would lose one pair a round.
    """
    a = random.permutation(np.flatnonzero(costs <= costs[partners]))
    b, ranks = partners[a], np.arange(len(a))
    first_pair = np.full(len(partners), len(a))
    np.minimum.at(first_pair, np.append(a, b), np.tile(ranks, 2))
    is_chosen = (first_pair[a] == ranks) & (first_pair[b] == ranks)
    return a[is_chosen], b[is_chosen]


def _by_height(joins: Floats) -> Floats:
    count, order = len(joins) + 1, np.argsort(joins[:, 2], kind="stable")
    new_nodes = np.append(np.arange(count), count + order.argsort())
    joins = joins[order]
    joins[:, :2] = np.sort(new_nodes[joins[:, :2].astype(int)], axis=1)
    return joins
