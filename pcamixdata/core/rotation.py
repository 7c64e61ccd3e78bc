"""Kiers' varimax rotation for mixed data. See "Rotation" in docs/method.md."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.pcamix import Axes

TOLERANCE = 5e-4  # R stops once a sweep turns no pair of axes by this many radians
MOST_SWEEPS = 100  # R's default
FLAT = 1e-13  # a and b below this share of their largest possible size are rounding noise


@dataclass(frozen=True)
class Rotation:
    T: Floats  # orthogonal: from the first principal axes (rows) to the rotated ones (columns)
    theta: float | None  # the angle, known only for two axes
    sweeps: int
    converged: bool
    most_sweeps: int = MOST_SWEEPS
    tolerance: float = TOLERANCE

    def apply(self, principal: Axes) -> Axes:
        """The loadings become A T, and the scores U T, times the root of each axis's variance."""
        first = slice(len(self.T))
        loadings = principal.loadings[:, first] @ self.T
        variances = principal.column_weights @ loadings**2
        directions = principal.standardizing[:, first] @ self.T * np.sqrt(variances)
        return replace(principal, variances=variances, loadings=loadings, directions=directions)


def varimax(principal: Axes, dim: int, most_sweeps: int, tolerance: float) -> Rotation:
    """Turn one pair of the first `dim` axes at a time, until a whole sweep hardly moves."""
    n_columns, starts = principal.coding.n_columns, principal.coding.starts
    # A row for each axis: its column of A, then its column of T, so that both turn together.
    axes = np.hstack([principal.loadings[:, :dim].T, np.eye(dim)])
    sweeps, theta, converged = 0, 0.0, False
    while sweeps < most_sweeps and not converged:
        sweeps, largest = sweeps + 1, 0.0
        for first, second in combinations(range(dim), 2):
            pair = axes[first : second + 1 : second - first]
            theta = _best_angle(pair[0, :n_columns], pair[1, :n_columns], starts)
            cos, sin = math.cos(theta), math.sin(theta)
            pair[:] = np.array([[cos, sin], [-sin, cos]]) @ pair
            largest = max(largest, abs(theta))
        converged = dim == 2 or largest < tolerance
    T = axes[:, n_columns:].T.copy()
    return Rotation(T, theta if dim == 2 else None, sweeps, converged, most_sweeps, tolerance)


def _best_angle(a1: Floats, a2: Floats, starts: np.ndarray) -> float:
    """Return the θ that most spreads the squared loadings of two columns of A."""
    p = len(starts)
    u_and_t = np.add.reduceat([a1 * a1 - a2 * a2, 2 * a1 * a2], starts, axis=1)
    sum_u, sum_t = u_and_t.sum(axis=1).tolist()
    (sum_uu, sum_ut), (_, sum_tt) = (u_and_t @ u_and_t.T).tolist()
    a = 2 * p * sum_ut - 2 * sum_u * sum_t
    b = p * (sum_uu - sum_tt) - sum_u**2 + sum_t**2
    # Noise must not choose between the equally good angles of 45 and -45 degrees.
    noise = FLAT * (a1 @ a1 + a2 @ a2) ** 2
    return math.atan2(a if abs(a) > noise else 0.0, b if abs(b) > noise else 0.0) / 4
