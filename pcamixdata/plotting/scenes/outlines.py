"""Shapes round a set of points."""

import numpy as np

from pcamixdata.core.arrays import Floats

_ANGLES = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
USUAL_COVERAGE = 0.95


def normal_ellipse(points: Floats, weights: Floats | None, coverage: float) -> Floats:
    """The ellipse that would hold this share of the points, were they normal."""
    return _ellipse(points, weights, -2 * np.log1p(-coverage))  # a quantile of χ²(2)


def confidence_ellipse(points: Floats, weights: Floats | None, n: float) -> Floats:
    """Hotelling's 95 % region for the mean of a sample of size n, which must be above 2.

    With S the covariance (divisor n), the region is d' S⁻¹ d ≤ 2 F / (n - 2), for F a quantile of
    F(2, n - 2). That quantile has a closed form.
    """
    return _ellipse(points, weights, (1 - USUAL_COVERAGE) ** (-2 / (n - 2)) - 1)


def hull(points: Floats) -> Floats:
    from scipy.spatial import ConvexHull

    if len(points) > 2 and np.ptp(points, axis=0).any():
        # Joggling (QJ) lets points on one line have a hull.
        points = points[ConvexHull(points, qhull_options="QJ").vertices]
    return np.vstack([points, points[:1]])


def _ellipse(points: Floats, weights: Floats | None, squared_radius: float) -> Floats:
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights, bias=True))
    half_axes = np.sqrt(squared_radius * variances.clip(0))
    return np.average(points, 0, weights) + CIRCLE * half_axes @ directions.T
