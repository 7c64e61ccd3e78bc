"""The search for a good k-means partition, from many starts that are run side by side.

Centres here have the shape (starts, k, axes). One matrix product serves all the starts, so that a
small table does not spend its time on Python's calls.
"""

import numpy as np

from pcamixdata.clustering.lloyd import Partition, refine, settle
from pcamixdata.core.arrays import Floats, Integers, blocks

FRESH_STARTS = 50
ROUNDS, MOVED_STARTS = 10, 5  # each round tries this many ways to move one centre of the best start
TRIALS = 3  # of k-means++, for each centre
REFINED = 15  # the best starts, which go on to Hartigan's moves
SAMPLED_ROWS = 5000
MOST_STEPS = 100  # a start that is still moving by then is ranked as it stands
SETTLED = 1e-5  # a step that gains less than this share of the inertia no longer changes the ranks


def best_partition(points: Floats, weights: Floats, k: int, seed: int) -> Partition:
    """Cluster centred points. On a long table the starts use a sample, and the best goes on."""
    random, size = np.random.default_rng(seed), max(SAMPLED_ROWS, 100 * k)
    if len(points) <= size:
        best = _best_start(points, weights, k, random)
    else:
        rows, sample_weights = draw_sample(points, weights, size, random)
        best = _best_start(points[rows], sample_weights, k, random)
    return settle(points, weights, best.centres)


def draw_sample(
    points: Floats, weights: Floats, size: int, random: np.random.Generator
) -> tuple[Integers, Floats]:
    """Far points are drawn more often and weigh less, so a small distant cluster is not missed."""
    spread = weights * np.einsum("ij,ij->i", points, points)
    chances = (weights / weights.sum() + spread / spread.sum()) / 2
    rows = random.choice(len(points), size, p=chances)
    return rows, weights[rows] / chances[rows]


def _best_start(points: Floats, weights: Floats, k: int, random: np.random.Generator) -> Partition:
    search = _Search(points, weights, random)
    first = random.choice(len(points), (FRESH_STARTS, 1), p=weights / weights.sum())
    found = search.run(points[first], k)
    for turn in range(ROUNDS if k > 1 else 0):
        moved = np.arange(turn * MOVED_STARTS, (turn + 1) * MOVED_STARTS) % k
        best = found[min(found)]
        found |= search.run(np.array([np.delete(best, at, axis=0) for at in moved]), k)
    settled = (settle(points, weights, found[inertia]) for inertia in sorted(found)[:REFINED])
    distinct = {partition.inertia: partition for partition in settled}.values()
    return min((refine(points, weights, own) for own in distinct), key=lambda own: own.inertia)


class _Search:
    def __init__(self, points: Floats, weights: Floats, random: np.random.Generator) -> None:
        self.points, self.weights, self.random = points, weights, random
        # |c - x|² is the product of (-2 c, |c|², 1) and (x, 1, |x|²).
        self.extended = np.vstack([points.T, np.ones(len(points)), np.square(points).sum(axis=1)])
        self.weighted = (self.extended[:-1] * weights).T.copy()

    def run(self, starts: Floats, k: int) -> dict[float, Floats]:
        """Complete and settle each start. Those that end alike come back once, by their inertia."""
        found: dict[float, Floats] = {}
        for batch in blocks(len(starts), k * len(self.points)):
            inertias, centres = self._settle(self._spread_out(starts[batch], k))
            found |= dict(zip(inertias.astype(np.float32).tolist(), centres, strict=True))
        return found

    def _distances(self, centres: Floats) -> Floats:
        flat = centres.reshape(-1, centres.shape[2])
        factors = np.column_stack([-2 * flat, np.square(flat).sum(axis=1), np.ones(len(flat))])
        return (factors @ self.extended).reshape(*centres.shape[:2], -1)

    def _spread_out(self, centres: Floats, k: int) -> Floats:
        """Add centres up to k, each the best of a few points drawn far from the earlier centres."""
        distances, starts = self._distances(centres).min(axis=1), np.arange(len(centres))
        while centres.shape[1] < k:
            cumulative = (self.weights * distances.clip(0)).cumsum(axis=1)
            draws = self.random.random((len(centres), TRIALS)) * cumulative[:, -1:]
            trials = self.points[np.array([*map(np.searchsorted, cumulative, draws)])]
            outcomes = np.minimum(self._distances(trials), distances[:, None])
            best = (outcomes @ self.weights).argmin(axis=1)
            centres = np.concatenate([centres, trials[starts, best, None]], axis=1)
            distances = outcomes[starts, best]
        return centres

    def _settle(self, centres: Floats) -> tuple[Floats, Floats]:
        inertias, moving = np.full(len(centres), np.inf), np.arange(len(centres))
        for _ in range(MOST_STEPS):
            own = centres[moving]
            distances = self._distances(own)
            least = distances.min(axis=1, keepdims=True)
            members = (distances == least).reshape(-1, len(self.points))
            sums = (members.astype(float) @ self.weighted).reshape(*own.shape[:2], -1)
            totals = sums[..., -1:]
            centres[moving] = np.divide(sums[..., :-1], totals, out=own, where=totals > 0)
            earlier, now = inertias[moving], least[:, 0] @ self.weights
            inertias[moving] = now
            moving = moving[earlier - now > SETTLED * np.abs(now)]
            if not len(moving):
                break
        return inertias, centres
