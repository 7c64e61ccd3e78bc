"""Weighted k-means: k-means++ starts, Lloyd's steps, then Hartigan's single moves.

scipy's k-means takes no weights, so only its nearest-centre search is used.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from pcamixdata.core.arrays import Floats, Integers, reciprocal
from pcamixdata.errors import InputError

RESTARTS = 100
TRIALS = 3
REFINED = 15
SAMPLED_ROWS = 5000
MOST_STEPS = 300
SETTLED = 1e-4  # the share of rows that may still be moving: none, under 10,000 rows


class Partition(NamedTuple):
    inertia: float
    centres: Floats
    labels: Integers


def partition(points: Floats, weights: Floats, k: int, seed: int) -> Partition:
    """Cluster centred points. On a long table the restarts use a sample, and the best goes on."""
    random = np.random.default_rng(seed)
    if len(points) > max(SAMPLED_ROWS, 100 * k):
        # Far rows are drawn more often and weigh less, so a small distant cluster is not missed.
        spread = weights * np.einsum("ij,ij->i", points, points)
        chances = (weights / weights.sum() + spread / spread.sum()) / 2
        rows = random.choice(len(points), max(SAMPLED_ROWS, 100 * k), p=chances)
        with suppress(InputError):  # the sample has too few distinct rows
            best = _best_start(points[rows], weights[rows] / chances[rows], k, random)
            return _settle(points, weights, best.centres)
    return _best_start(points, weights, k, random)


def _best_start(points: Floats, weights: Floats, k: int, random: np.random.Generator) -> Partition:
    """Half of the starts are fresh. The others move one centre of the best partition so far."""
    settled: dict[float, Partition] = {}
    for start in range(RESTARTS):
        kept = points[:0]
        if 2 * start >= RESTARTS:
            kept = np.delete(settled[min(settled)].centres, start % k, axis=0)
        found = _settle(points, weights, _spread_out(points, weights, kept, k, random))
        settled[found.inertia] = found
    refined = (_refine(points, weights, settled[inertia]) for inertia in sorted(settled)[:REFINED])
    return min(refined, key=lambda found: found.inertia)


def _spread_out(
    points: Floats, weights: Floats, centres: Floats, k: int, random: np.random.Generator
) -> Floats:
    """Add centres up to k, each the best of a few rows drawn far from the earlier centres."""
    from scipy.spatial.distance import cdist

    distances = cdist(centres, points, "sqeuclidean").min(axis=0, initial=np.inf)
    while len(centres) < k:
        chances = weights * distances * (distances > 1e-24) if len(centres) else weights
        cumulative = chances.cumsum()
        if not cumulative[-1]:
            raise InputError(
                f"{k} clusters are more than the {len(centres)} distinct rows on these axes. "
                "Ask for fewer."
            )
        draws = random.random(TRIALS if len(centres) else 1) * cumulative[-1]
        trials = points[cumulative.searchsorted(draws, "right")]
        outcomes = np.minimum(distances, cdist(trials, points, "sqeuclidean"))
        best = (outcomes @ weights).argmin()
        centres, distances = np.vstack([centres, trials[best]]), outcomes[best]
    return centres


def _settle(points: Floats, weights: Floats, centres: Floats) -> Partition:
    from scipy.cluster.vq import vq
    from scipy.sparse import csc_array

    labels = np.full(len(points), -1)
    for _ in range(MOST_STEPS):
        earlier, (labels, distances) = labels, vq(points, centres, check_finite=False)
        totals = _totals(labels, weights, centres)
        for empty in np.flatnonzero(totals == 0):
            farthest = np.argmax(weights * distances)
            labels[farthest], distances[farthest] = empty, 0
            totals = _totals(labels, weights, centres)
        marks = csc_array((weights, labels, np.arange(len(labels) + 1)), (len(totals), len(labels)))
        centres = marks @ points * reciprocal(totals)[:, None]
        if np.count_nonzero(labels != earlier) <= SETTLED * len(points):
            break
    return _scored(points, weights, centres, labels)


def _refine(points: Floats, weights: Floats, found: Partition) -> Partition:
    """Move one row at a time while that pays, which escapes many of Lloyd's dead ends."""
    from scipy.spatial.distance import cdist

    centres, labels, rows = found.centres.copy(), found.labels.copy(), np.arange(len(points))
    totals = _totals(labels, weights, centres)
    distances = cdist(centres, points, "sqeuclidean")
    for _ in range(MOST_STEPS):
        rest = totals[labels] - weights
        rest[rest < 1e-9 * weights] = 0  # a row alone in its cluster stays
        savings = distances[labels, rows] * totals[labels] * reciprocal(rest)
        gains = weights * (savings - distances / (1 + np.outer(reciprocal(totals), weights)))
        gains[labels, rows] = 0
        target, row = divmod(int(gains.argmax()), len(points))
        if gains[target, row] <= 1e-12 * found.inertia:
            break
        for cluster, change in [(labels[row], -weights[row]), (target, weights[row])]:
            totals[cluster] += change
            centres[cluster] += change / totals[cluster] * (points[row] - centres[cluster])
            distances[cluster] = cdist(centres[cluster, None], points, "sqeuclidean")
        labels[row] = target
    return _scored(points, weights, centres, labels)


def _scored(points: Floats, weights: Floats, centres: Floats, labels: Integers) -> Partition:
    residuals = centres.take(labels, axis=0)
    residuals -= points
    return Partition(float(weights @ np.einsum("ij,ij->i", residuals, residuals)), centres, labels)


def _totals(labels: Integers, weights: Floats, centres: Floats) -> Floats:
    return np.bincount(labels, weights, len(centres)).astype(float)
