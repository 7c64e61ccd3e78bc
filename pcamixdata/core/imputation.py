"""Regularized iterative FAMD: fill the table, analyse it, and fill it again. See docs/missing.md.

Audigier, Husson and Josse, "A principal components method to impute mixed data" (arXiv:1301.4797).
Their rounds move each missing cell one step. These solve for it, which has the same fixed point.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pcamixdata.core.arrays import SMALLEST_DIVISOR, Floats, Integers, reciprocal
from pcamixdata.core.coding import Coding, learn_coding
from pcamixdata.core.eigen import NOISE, SMALL_MATRIX, Symmetric, rough_eigenvalues
from pcamixdata.core.incomplete import Estimate, Filled, Incomplete
from pcamixdata.core.table import Table

MOST_DENSE_COLUMNS = 300  # with more, refining a few eigenvectors is quicker than building C
SPARE_VECTORS = 5  # refined beside those that are needed, which then converge in fewer rounds
LONGEST_LEAP = 16  # in steps; longer leaps gain little, and could reach another fixed point


class VanishedLevel(ArithmeticError):
    """The filled indicators of a level add up to less than zero. Its argument is the column."""


class Analysis(NamedTuple):
    """The coding and the leading axes of a filled table."""

    centre: Floats
    scale: Floats
    inertia: float
    values: Floats
    vectors: Floats


class Round(NamedTuple):
    estimate: Estimate
    analysis: Analysis  # from which the estimate was made
    change: float  # its squared distance from the estimate that filled the table


@dataclass(frozen=True)
class Imputation:
    """The iteration on one table. `ridge` multiplies the noise, and is 0 for the EM method."""

    X: Incomplete
    ridge: float

    @classmethod
    def of(cls, table: Table, ridge: float) -> "Imputation":
        """Code the table as it is when each missing cell holds its column's mean."""
        coding = learn_coding(table, keep_unused=True)
        count = coding.n_numeric
        present = coding.per_column(coding.per_variable(coding.centre))[count:]
        frequencies = coding.frequencies * reciprocal(present)
        coding = replace(
            coding,
            centre=np.concatenate([coding.centre[:count], frequencies]),
            scale=np.concatenate([coding.scale[:count], np.sqrt(frequencies)]),
        )
        return cls(Incomplete(table, coding), ridge)

    @property
    def coding(self) -> Coding:
        return self.X.coding

    @property
    def n(self) -> float:
        """The number of rows, with each counted as many times as a weight of counts says."""
        tally = self.coding.tally
        return max(tally.counted, tally.weight if tally.weight_type == "counts" else 0)

    @property
    def most_axes(self) -> int:
        return max(0, min(len(self.coding.variables) - 1, int(self.n) - 2))

    def rounds(self, k: int, start: Analysis | None = None) -> Iterator[Round]:
        """Improve an estimate with k axes, without end. An earlier analysis gives a head start.

        The first round comes from that analysis, or from the means, and so it cannot fail.
        """
        if start is None:
            width = self.coding.n_columns
            means = Estimate(np.zeros(width), np.ones(width), np.zeros((width, 0)))
            start = self._analyse(means, k, None)
        yield (last := Round(self._shrink(start, k), start, np.inf))
        while True:
            recent = []
            for _ in range(3):
                yield (last := self._improve(last.estimate, last.analysis))
                recent.append(last.estimate)
            with suppress(VanishedLevel):  # the leap went too far
                yield (last := self._improve(_extrapolate(*recent), last.analysis))

    def _improve(self, estimate: Estimate, earlier: Analysis) -> Round:
        k = estimate.loadings.shape[1]
        analysis = self._analyse(estimate, k, earlier.vectors)
        improved = _turned_to(self._shrink(analysis, k), estimate)
        return Round(improved, analysis, _distance(improved, estimate))

    def _shrink(self, analysis: Analysis, k: int) -> Estimate:
        """Keep of each axis the share D of its variance that is not noise."""
        coding, n, values = self.coding, self.n, analysis.values[:k]
        q = coding.n_columns - len(coding.levels)
        rest = max(analysis.inertia - values.sum(), 0)
        noise = n * q / min(q, n - 1) * rest / ((n - 1 - k) * (q - k))
        noise = max(min(noise * self.ridge, analysis.values[k]), NOISE * analysis.values[0])
        D = (values - noise).clip(0) * reciprocal(values)
        return Estimate(analysis.centre, analysis.scale, analysis.vectors[:, :k] * np.sqrt(D))

    def _analyse(self, estimate: Estimate, k: int, guess: Floats | None) -> Analysis:
        filled = Filled(self.X, estimate)
        centre, scale, inertia = self._recode(filled)
        inverse, width = reciprocal(scale)[:, None], len(scale)
        if width <= MOST_DENSE_COLUMNS:
            C = (filled.cross_products() - centre[:, None] * centre) * (inverse * inverse.T)
            values, vectors = np.linalg.eigh(C)
            return Analysis(centre, scale, inertia, values[::-1], vectors[:, ::-1])

        def times(vectors: Floats) -> Floats:
            W = inverse * vectors
            return inverse * (filled.cross_products_times(W) - np.outer(centre, centre @ W))

        count = k + 1 + SPARE_VECTORS
        if guess is None:
            guess = _refine(times, np.zeros((width, 0)), count)[1]
        return Analysis(centre, scale, inertia, *_refine(times, guess, count))

    def _recode(self, filled: Filled) -> tuple[Floats, Floats, float]:
        """Return the centre and the scale that turn the filled X into Z, and the inertia of Z."""
        coding, count = self.coding, self.coding.n_numeric
        B, S = filled.estimate.B, coding.per_column(filled.term_moments)
        BS = (B[:, None, :] @ S)[:, 0]
        # The present cells of X have the mean 0, and a mean square that never changes.
        centre, present = BS[:, 0], 1 - S[:, 0, 0]
        squares = present * (1 - coding.centre)
        squares[:count] = 1
        variances = (squares + (BS * B).sum(axis=1) - centre**2) * (coding.scale > 0)
        # A level's scale is the root of its frequency, here as a multiple of the first one.
        squared_scale = 1 + centre * coding.inverse_scale
        squared_scale[:count] = variances[:count]
        if (squared_scale[count:] <= 0).any():
            raise VanishedLevel(count + int(squared_scale[count:].argmin()))
        for own in self._columns_by_width:
            # A variable's covariances are P (I - √f √f') from its present cells, whose share is P,
            # plus B S B' from the filled ones, less the product of the means.
            root_f, mean, P = coding.scale[own, None], centre[own, None], present[own, None]
            left = np.concatenate([-P * root_f, BS[own], -mean], axis=2)
            right = np.concatenate([root_f, B[own], mean], axis=2)
            inverse = squared_scale[own, None] ** -0.5
            diagonals = (P * (root_f > 0) * inverse**2)[..., 0]
            first = _first_eigenvalues(diagonals, left * inverse, right * inverse)
            squared_scale[own] *= first[:, None]
        return centre, np.sqrt(squared_scale.clip(0)), float(variances @ reciprocal(squared_scale))

    @cached_property
    def _columns_by_width(self) -> list[Integers]:
        """For each number of levels, the columns of the categorical variables that have it."""
        count = self.coding.n_numeric
        starts, widths = self.coding.starts[count:], self.coding.widths[count:]
        return [starts[widths == width, None] + np.arange(width) for width in np.unique(widths)]


def _first_eigenvalues(diagonals: Floats, left: Floats, right: Floats) -> Floats:
    """Return the first eigenvalue of each diag(diagonal) + left right'."""
    width = diagonals.shape[1]
    if width <= SMALL_MATRIX:
        matrices = diagonals[..., None] * np.eye(width) + left @ right.swapaxes(1, 2)
        return np.linalg.eigvalsh(matrices)[:, -1]

    def first(diagonal: Floats, a: Floats, b: Floats) -> Floats:
        times, dense = lambda v: diagonal * v + a @ (v @ b), lambda: np.diag(diagonal) + a @ b.T
        return rough_eigenvalues(Symmetric(width, times, dense, width), 1)

    return np.concatenate(list(map(first, diagonals, left, right)))


def _refine(times: Callable[[Floats], Floats], V: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the best `count` eigenpairs of C within the span of V, C V and C² V."""
    random = np.random.default_rng(0).normal(size=(len(V), count - V.shape[1]))
    basis = np.linalg.qr(np.hstack([V, random]))[0]
    products = [times(basis)]
    while len(products) < 3 and basis.shape[1] < len(basis):
        further = np.linalg.qr(np.hstack([basis, products[-1]]))[0][:, basis.shape[1] :]
        basis = np.hstack([basis, further])
        products.append(times(further))
    values, vectors = np.linalg.eigh(basis.T @ np.hstack(products))
    return values[::-1][:count], basis @ vectors[:, ::-1][:, :count]


def _turned_to(estimate: Estimate, other: Estimate) -> Estimate:
    """Rotate the loadings to be nearest to the other's. Only L L' matters to the filled cells."""
    left, _, right = np.linalg.svd(estimate.loadings.T @ other.loadings)
    return Estimate(estimate.centre, estimate.scale, estimate.loadings @ (left @ right))


def _extrapolate(*estimates: Estimate) -> Estimate:
    """Leap to where three successive estimates are heading, by Varadhan and Roland's SQUAREM.

    Where many cells are missing, or there are too many axes, it saves most of the rounds.
    """
    a, b, c = (np.column_stack([estimate.scale, estimate.B]) for estimate in estimates)
    step, bend = b - a, c - 2 * b + a
    length = np.linalg.norm(step) / max(float(np.linalg.norm(bend)), SMALLEST_DIVISOR)
    length = min(length, LONGEST_LEAP)
    while length > 1:
        leap = a + 2 * length * step + length**2 * bend
        scale, loadings = leap[:, 0], leap[:, 2:] * reciprocal(leap[:, :1])
        if scale.min() >= 0 and np.linalg.eigvalsh(loadings.T @ loadings).max(initial=0) < 1:
            return Estimate(leap[:, 1], scale, loadings)
        length /= 2
    return estimates[-1]


def _distance(a: Estimate, b: Estimate) -> float:
    coding = (a.centre - b.centre) ** 2 + (a.scale - b.scale) ** 2
    return float(coding.sum() / len(coding) + np.square(a.loadings - b.loadings).sum())
