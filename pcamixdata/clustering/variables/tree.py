"""The tree of variables. See "The tree" in docs/variables.md."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pcamixdata.clustering.variables.blocks import FirstAxis, first_axis
from pcamixdata.core.arrays import Floats, Integers
from pcamixdata.core.blas import one_blas_thread
from pcamixdata.core.sides import DenseSide

DECIMALS = 11  # costs that agree this far are tied, so that rounding does not choose between them
REFINEMENTS = 3  # of a bound; a fourth rules out few more pairs


@dataclass(frozen=True)
class Tree:
    """Nodes 0 to p - 1 are the variables, and node p + i is made by join i."""

    joins: list[tuple[int, int]]  # the two nodes of each, the left one first
    heights: Floats

    @property
    def n_variables(self) -> int:
        return len(self.joins) + 1

    @cached_property
    def _walk(self) -> tuple[Integers, Integers]:
        """The variables from left to right, and the join that unites each with the next."""
        p = self.n_variables
        order: list[int] = []
        between: list[int] = []
        waiting = [(2 * p - 2, -1)]
        while waiting:
            node, before = waiting.pop()
            if node < p:
                order.append(node)
                between.append(before)
            else:
                left, right = self.joins[node - p]
                waiting += [(right, node - p), (left, before)]
        return np.array(order), np.array(between[1:])

    @property
    def order(self) -> Integers:
        return self._walk[0]

    def members(self, node: int) -> Integers:
        """Return the variables under a join's node, in ascending order."""
        order, between = self._walk
        join = node - self.n_variables
        cluster = np.append(0, np.cumsum(between > join))
        return np.sort(order[cluster == cluster[np.argmax(between == join)]])

    def cut(self, k: int) -> Integers:
        """Undo the last k - 1 joins. Clusters are numbered from 0, by their first variable."""
        order, between = self._walk
        cluster = np.empty_like(order)
        cluster[order] = np.append(0, np.cumsum(between >= self.n_variables - k))
        return numbered_by_first(cluster)

    def uniting_joins(self) -> Integers:
        """Return the join that first puts each pair of variables in one cluster."""
        order, between = self._walk
        p, place = self.n_variables, np.argsort(order)
        # That is the last of the joins which lie between the two, from left to right.
        later = np.maximum.accumulate(np.triu(np.tile(np.append(0, between), (p, 1)), 1), axis=1)
        return (later + later.T)[place][:, place][~np.tri(p, dtype=bool)]


def numbered_by_first(cluster: Integers) -> Integers:
    """Renumber the clusters 0 to k - 1 in the order of their first variables."""
    firsts = np.unique(cluster, return_index=True)[1]
    return np.argsort(np.argsort(firsts))[cluster]


@one_blas_thread()
def grow_tree(side: DenseSide) -> Tree:
    """Join the pair of clusters with the least H(a) + H(b) - H(a + b), until one is left."""
    forest = _Forest(side)
    joins, heights = [], []
    for node in range(len(forest.H), 2 * len(forest.H) - 1):
        a, b = forest.cheapest_pair()
        joins.append((min(forest.nodes[a], forest.nodes[b]), max(forest.nodes[a], forest.nodes[b])))
        heights.append(forest.costs[a, b])
        forest.join(a, b, node)
    return Tree(joins, np.maximum(heights, 0))


def _least_cost(H_a: Floats | float, H_b: Floats, F: Floats) -> Floats:
    """Bound a join's cost from below, given the sum of squares F of the block between the two."""
    return (H_a + H_b) / 2 - np.sqrt((H_a - H_b) ** 2 / 4 + F)


class _Forest:
    """The clusters so far. Each has a place in these arrays, which it took from one of its parts.

    A pair's cost is kept in the row of the newer cluster. It starts as a lower bound, and is
    computed only when it is the least of all. So a row's entries can only rise.
    """

    def __init__(self, side: DenseSide) -> None:
        coding, p = side.coding, len(side.coding.variables)
        self.C = side.matrix
        self.nodes = list(range(p))
        self.columns = [
            np.arange(s, s + w) for s, w in zip(coding.starts, coding.widths, strict=True)
        ]
        self.owners = np.repeat(np.arange(p), coding.widths)  # each column's cluster
        self.H = np.array([first_axis(self.C, columns).H for columns in self.columns])
        self.second = self.H.copy()  # as if tied, so a lone variable needs no vector
        self.vector = np.zeros(len(self.C))  # each cluster's v, on its own columns
        self.F = side.squares()
        self.along = np.zeros((p, p))  # at (a, b), the part of F that is |C_ba v_a|²
        self.gone = np.zeros(p)  # infinite at a place that is no longer in use
        self.costs = _least_cost(self.H[:, None], self.H, self.F).round(DECIMALS)
        self.costs[np.tri(p, dtype=bool)] = np.inf
        self.row_least = self.costs.min(axis=1)  # never above a row's least entry
        self.computed: list[dict[int, FirstAxis]] = [{} for _ in range(p)]  # by the other's node

    def cheapest_pair(self) -> tuple[int, int]:
        while True:
            a = int(self.row_least.argmin())
            b = int(self.costs[a].argmin())
            if self.costs[a, b] > self.row_least[a]:
                self.row_least[a] = self.costs[a, b]
            elif self.nodes[b] in self.computed[a]:
                return a, b
            else:
                union = first_axis(self.C, np.concatenate([self.columns[a], self.columns[b]]))
                self.computed[a][self.nodes[b]] = union
                self.costs[a, b] = round(self.H.item(a) + self.H.item(b) - union.H, DECIMALS)

    def join(self, a: int, b: int, node: int) -> None:
        """Put the union in the place of a."""
        self.H[a], self.second[a], vector = self.computed[a][self.nodes[b]]
        self.nodes[a], self.computed[a], self.computed[b] = node, {}, {}
        self.columns[a] = columns = np.concatenate([self.columns[a], self.columns[b]])
        self.owners[columns], self.vector[columns] = a, vector
        self.F[a] += self.F[b]
        self.F[:, a] = self.F[a]
        self.along[:, a] += self.along[:, b]
        self.gone[b] = self.row_least[b] = self.costs[:, b] = np.inf
        self.costs[a] = self._bounds(a, vector @ self.C[columns]) + self.gone
        self.costs[:, a] = np.inf
        self.row_least[a] = self.costs[a].min()

    def _bounds(self, a: int, Cv: Floats) -> Floats:
        """Bound the cost of joining the new cluster a to each other one, given C v_a.

        What ties b to the lesser axes of a can raise H only by a share t_a of what a tie to its
        first axis can. That share follows from a bound on H(a + b), and gives a better one.
        """
        H, p = self.H, len(self.H)
        self.along[a] = np.bincount(self.owners, Cv * Cv, p)
        both = np.bincount(self.owners, Cv * self.vector, p) ** 2
        only_a, only_b = self.along[a] - both, self.along[:, a] - both
        neither = self.F[a] - self.along[a] - only_b
        least = _least_cost(H[a], H, self.F[a])
        for _ in range(REFINEMENTS):
            most = H + (H[a] + 10.0**-DECIMALS) - least  # kept above both H
            t_a, t_b = (most - H[a]) / (most - self.second[a]), (most - H) / (most - self.second)
            F = both + only_a * t_b + (only_b + neither * t_b) * t_a
            least = _least_cost(H[a], H, np.abs(F))
        return least
