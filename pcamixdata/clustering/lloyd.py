"""Weighted k-means from given centres: Lloyd's steps, and Hartigan's single moves.

scipy's k-means takes no weights, and scikit-learn is an optional dependency.
"""

from typing import NamedTuple

import numpy as np

from pcamixdata.core.arrays import Floats, Integers, blocks, reciprocal

MOST_STEPS = 1000  # real clusters settle in tens of steps; a million rows of noise, in hundreds
MOST_MOVES = 300  # each costs a pass over the rows, and later ones gain next to nothing


class Partition(NamedTuple):
    inertia: float
    centres: Floats
    labels: Integers


def squared_distances(first: Floats, second: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return cdist(first, second, "sqeuclidean")


def nearest_centres(points: Floats, centres: Floats) -> tuple[Integers, Floats]:
    """Return each point's nearest centre, and how much further the next one is."""
    labels, margins = np.empty(len(points), np.intp), np.empty(len(points))
    for rows in blocks(len(points), len(centres)):
        distances = squared_distances(centres, points[rows])
        least = distances.min(axis=0)
        labels[rows] = own = (distances == least).argmax(axis=0)
        distances[own, np.arange(len(own))] = np.inf
        margins[rows] = np.sqrt(distances.min(axis=0)) - np.sqrt(least)
    return labels, margins


def from_labels(points: Floats, weights: Floats, labels: Integers, k: int) -> Partition:
    sums = _sums(points, weights, labels, k)
    return _scored(points, weights, sums[:, 1:] * reciprocal(sums[:, :1]), labels)


def settle(points: Floats, weights: Floats, centres: Floats) -> Partition:
    """Take Lloyd's steps until no point moves. Each point ends with its nearest centre.

    A point cannot change cluster until the centres have drifted by its margin, so a step looks
    again only at the points whose margin is used up. Late steps then cost next to nothing.
    """
    k, drift = len(centres), 0.0
    labels, safe_until = nearest_centres(points, centres)
    sums = _sums(points, weights, labels, k)
    sizes = np.bincount(labels, minlength=k)
    for _ in range(MOST_STEPS):
        earlier, centres = centres, sums[:, 1:] * reciprocal(sums[:, :1])
        for empty in np.flatnonzero(sizes == 0):
            centres[empty] = points[np.argmax(weights * _residuals(points, centres, labels))]
        drift += np.sort(np.linalg.norm(centres - earlier, axis=1))[-2:].sum()
        rows = np.flatnonzero(safe_until <= drift)
        found, margins = nearest_centres(points.take(rows, axis=0), centres)
        safe_until[rows] = drift + margins
        has_moved = found != labels[rows]
        if not has_moved.any():
            break
        rows, found = rows[has_moved], found[has_moved]
        for sign, clusters in [(-1, labels[rows]), (1, found)]:
            sums += sign * _sums(points[rows], weights[rows], clusters, k)
            sizes += sign * np.bincount(clusters, minlength=k)
        labels[rows] = found
    return _scored(points, weights, centres, labels)


def refine(points: Floats, weights: Floats, found: Partition) -> Partition:
    """Move one point at a time while that pays, which escapes many of Lloyd's dead ends."""
    centres, labels, rows = found.centres.copy(), found.labels.copy(), np.arange(len(points))
    totals = np.bincount(labels, weights, len(centres)).astype(float)
    distances = squared_distances(centres, points)
    for _ in range(MOST_MOVES):
        rest = totals[labels] - weights
        rest[rest < 1e-9 * weights] = 0  # a point alone in its cluster stays
        savings = distances[labels, rows] * totals[labels] * reciprocal(rest)
        gains = weights * (savings - distances / (1 + np.outer(reciprocal(totals), weights)))
        gains[labels, rows] = 0
        target, row = divmod(int(gains.argmax()), len(points))
        if gains[target, row] <= 1e-12 * found.inertia:
            break
        for cluster, change in [(labels[row], -weights[row]), (target, weights[row])]:
            totals[cluster] += change
            centres[cluster] += change / totals[cluster] * (points[row] - centres[cluster])
            distances[cluster] = squared_distances(centres[cluster, None], points)
        labels[row] = target
    return _scored(points, weights, centres, labels)


def _sums(points: Floats, weights: Floats, labels: Integers, k: int) -> Floats:
    """Return a row for each cluster: its weight, and then the weighted sum of its points."""
    columns = (np.bincount(labels, weights * column, k) for column in points.T)
    return np.column_stack([np.bincount(labels, weights, k), *columns])


def _residuals(points: Floats, centres: Floats, labels: Integers) -> Floats:
    differences = centres.take(labels, axis=0)
    differences -= points
    return np.einsum("ij,ij->i", differences, differences)


def _scored(points: Floats, weights: Floats, centres: Floats, labels: Integers) -> Partition:
    return Partition(float(weights @ _residuals(points, centres, labels)), centres, labels)
