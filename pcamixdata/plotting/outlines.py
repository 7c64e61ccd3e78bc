"""Shapes round a class of rows."""

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import Ellipse, Polygon

from pcamixdata.core.arrays import Floats
from pcamixdata.plotting.colouring import Class
from pcamixdata.plotting.plane import Plane

USUAL_COVERAGE = 0.95


def draw_ellipse(plane: Plane, xy: Floats, members: Class) -> None:
    """Draw the ellipse that would hold 95 % of a class, or the share asked for, were it normal."""
    weights, share = plane.result.fit.matrix.table.weights, plane.options.ellipses
    points = xy[members.rows]
    weights = np.ones(len(points)) if weights is None else weights[members.rows]
    if np.count_nonzero(weights) < 3:
        return
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights, bias=True))
    chi2 = -2 * np.log1p(-(USUAL_COVERAGE if share == 1 else share))
    width, height = 2 * np.sqrt(chi2 * variances.clip(0))
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    ellipse = Ellipse(tuple(np.average(points, 0, weights)), width, height, angle=angle, zorder=2)
    ellipse.set(edgecolor=members.colour, facecolor=to_rgba(members.colour, 0.06), linewidth=1.2)
    plane.ax.add_patch(ellipse)


def draw_hull(plane: Plane, xy: Floats, members: Class) -> None:
    from scipy.spatial import ConvexHull

    points = xy[members.rows]
    if len(points) > 2 and np.ptp(points, axis=0).any():
        # Joggling (QJ) lets points on one line have a hull.
        points = points[ConvexHull(points, qhull_options="QJ").vertices]
    outline = Polygon(points, zorder=0.5)
    outline.set(edgecolor=members.colour, facecolor=to_rgba(members.colour, 0.08))
    plane.ax.add_patch(outline)
