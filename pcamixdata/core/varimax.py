"""Kiers' varimax rotation for mixed data, by successive turns of pairs of axes."""

import cmath
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pcamixdata.core.arrays import Floats, Integers


@dataclass(frozen=True)
class Rotation:
    matrix: Floats
    angle: float | None  # known only for two axes
    sweeps: int
    converged: bool


def varimax(loadings: Floats, starts: Integers, most_sweeps: int, tolerance: float) -> Rotation:
    """Rotate loadings whose rows belong to variables that begin at the rows `starts`."""
    height, width = loadings.shape
    # The identity rides along under the loadings, and ends as the product of all the turns.
    axes = np.hstack([loadings.T, np.eye(width)])
    # As complex numbers, a pair of axes turns by one multiplication.
    pair = np.empty(height + width, complex)
    for sweep in range(1, most_sweeps + 1):
        largest = 0.0
        for first, second in combinations(range(width), 2):
            pair.real, pair.imag = axes[first], axes[second]
            angle = _best_angle(pair[:height], starts)
            pair *= cmath.exp(-1j * angle)
            axes[first], axes[second] = pair.real, pair.imag
            largest = max(largest, abs(angle))
        if width == 2 or largest < tolerance:
            return Rotation(axes[:, height:].T.copy(), angle if width == 2 else None, sweep, True)
    return Rotation(axes[:, height:].T.copy(), None, most_sweeps, False)


def _best_angle(pair: np.ndarray, starts: Integers) -> float:
    squares = np.add.reduceat(pair * pair, starts)  # u + it for each variable
    criterion = complex(len(starts) * (squares @ squares) - squares.sum() ** 2)  # b + ia
    noise = 1e-13 * np.vdot(pair, pair).real ** 2
    # Noise must not choose between the equally good angles of 45 and -45 degrees.
    a = criterion.imag if abs(criterion.imag) > noise else 0.0
    b = criterion.real if abs(criterion.real) > noise else 0.0
    return cmath.phase(complex(b, a)) / 4
