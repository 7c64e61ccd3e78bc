"""Variables and axes among the rows that answered. See "Missing values" in docs/method.md."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pcamixdata.core.arrays import Floats, reciprocal
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding, learn_coding
from pcamixdata.core.moments import Moments
from pcamixdata.core.pcamix import Axes
from pcamixdata.core.table import MISSING_LEVEL

FEW_MISSING = 0.25  # under this share, it is quicker to subtract their rows from the whole


@dataclass(frozen=True)
class Answers:
    """Some variables as they were answered, before any imputation, against standardized scores U.

    The last four arrays have a row for each variable in `coding.missing`, and describe the rows
    where that variable is present.
    """

    coding: Coding
    loadings: Floats  # A = Z'D U
    shares: Floats  # P, their share of the total weight
    sizes: Floats  # the n of a test on them
    means: Floats  # of U; NaN where that is not known
    covariances: Floats  # of U

    def turned(self, T: Floats) -> "Answers":
        """Express them on the axes U T, where T may use only the first axes of U."""
        first = slice(len(T))
        return replace(
            self,
            loadings=self.loadings[:, first] @ T,
            means=self.means[:, first] @ T,
            covariances=T.T @ self.covariances[:, first, first] @ T,
        )


def answers_of_rows(matrix: CodedMatrix, loadings: Floats, U: Floats) -> Answers:
    table, coding = matrix.table.observed, matrix.coding
    if matrix.table.before_imputation is not None:
        coding = learn_coding(table, keep_unused=True)
        loadings = CodedMatrix(table, coding).transposed_times(U)
    count, ndim = len(coding.missing), U.shape[1]
    shares, sizes = np.zeros((2, count))
    means, covariances = np.zeros((count, ndim)), np.zeros((count, ndim, ndim))
    D = table.D

    def sums_over(rows: np.ndarray) -> list[Any]:
        own, scores = D[rows], U.take(rows, axis=0)
        return [own.sum(), own @ own, own @ scores, scores.T @ (own[:, None] * scores)]

    of_all = sums_over(np.arange(len(table)))
    for at, name in enumerate(coding.missing):
        is_present = table.is_present(name)
        absent = np.flatnonzero(~is_present)
        if D[absent].sum() < FEW_MISSING:
            sums = [a - b for a, b in zip(of_all, sums_over(absent), strict=True)]
        else:
            sums = sums_over(np.flatnonzero(is_present))
        P, squared_weights, first, second = sums
        are_counts = table.weight_type == "counts"
        shares[at], sizes[at] = P, P * coding.tally.weight if are_counts else P**2 / squared_weights
        means[at] = first / P
        covariances[at] = second / P - np.outer(means[at], means[at])
    return Answers(coding, loadings, shares, sizes, means, covariances)


def answers_of_moments(coding: Coding, loadings: Floats, presence: "Presence | None") -> Answers:
    """Do without the rows, by taking U to vary as much among those that answered as the others."""
    ndim = loadings.shape[1]
    shares = 1 - np.array([*coding.missing.values()], float) / coding.tally.rows
    sums = np.full((len(shares), ndim), np.nan)  # of D U, over the rows that answered
    for at, name in enumerate(coding.missing):
        if name in coding.levels:
            own = coding.columns([name])
            shares[at], sums[at] = coding.centre[own].sum(), coding.scale[own] @ loadings[own]
        elif presence and name in presence:
            shares[at], sums[at] = presence[name]
    means = sums / shares[:, None]
    between = np.nan_to_num(means) * np.sqrt(shares * reciprocal(1 - shares))[:, None]
    covariances = np.eye(ndim) - between[:, :, None] * between[:, None, :]
    return Answers(coding, loadings, shares, shares * coding.tally.sample_size, means, covariances)


# For each incomplete number: its share P, and the sum of D U over the rows where it is present.
Presence = dict[str, tuple[float, Floats]]


def presence_of_numbers(moments: Moments, axes: Axes) -> Presence:
    """Read the columns of presence, which merged moments have, against the axes."""
    merged, own = moments.coding, slice(1, moments.numbers.start)
    shares = moments.dense[0, own]
    by_number = moments.dense[moments.numbers, own] * merged.scale[: merged.n_numeric, None]
    by_level = moments.sums[:, own] - np.outer(merged.frequencies, shares)
    # The fit may have put the variables in another order.
    products = np.concatenate([by_number, by_level])[merged.columns(axes.coding.variables)]
    sums = (products * axes.coding.inverse_scale[:, None]).T @ axes.standardizing
    return dict(zip(moments.incomplete, zip(shares, sums, strict=True), strict=True))


def nonresponse_shares(axes: Axes) -> Floats:
    """Return the part of each axis's variance that comes from whether a question was answered.

    A categorical variable's columns, summed with the weights √f, are its centred indicator of
    presence. A level that stands for missing values counts in the same way.
    """
    coding, parts = axes.coding, np.zeros(axes.ndim)
    for at, (name, levels) in enumerate(coding.levels.items(), coding.n_numeric):
        own = slice(coding.starts[at], coding.starts[at] + len(levels))
        A, f = axes.loadings[own], coding.centre[own]
        if name in coding.missing:
            parts += axes.weights[at] * (np.sqrt(f) @ A) ** 2 / f.sum()
        if MISSING_LEVEL in levels:
            level = levels.index(MISSING_LEVEL)
            parts += axes.weights[at] * A[level] ** 2 / (1 - f[level])
    return (parts / axes.variances).clip(max=1)
