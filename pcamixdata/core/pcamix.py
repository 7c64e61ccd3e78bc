"""PCAmix: the principal axes of a coded table. See "Axes" in docs/method.md.

With (λ, v) the eigenpairs of diag(√w) C diag(√w), the scores are F = Z diag(√w) v, the standardized
scores U = F / √λ, and the loadings A = Z'D U = v √λ / √w. Every table of a result follows.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding
from pcamixdata.core.eigen import LARGE_MATRIX, NOISE, SignRule, all_eigenvalues, unique_vectors
from pcamixdata.core.sides import Side


@dataclass(frozen=True)
class Spectrum:
    """The eigenvalues λ. Those past the kept axes are found only when they are asked for."""

    known: Floats
    inertia: float  # the sum of all of them, which is Σ w times the variance of each column
    pending: tuple[Side, Floats] | None = None  # C and √w, if there are more to find

    @cached_property
    def values(self) -> Floats:
        """All eigenvalues up to the rank or, for a very large table, the leading ones."""
        if self.pending is None:
            return self.known
        side, roots = self.pending
        if min(side.coding.n_columns, side.coding.tally.rows) > LARGE_MATRIX:
            return self.known
        rest = all_eigenvalues(side.weighted(roots))[len(self.known) :]
        return np.concatenate([self.known, np.minimum(rest, self.known[-1])])

    @property
    def is_complete(self) -> bool:
        return bool(self.values.sum() > self.inertia * (1 - 1e-8))


@dataclass(frozen=True)
class Axes:
    """Principal or rotated axes. The scores F are Z @ directions."""

    coding: Coding
    weights: Floats  # w, for each variable
    sign: SignRule
    spectrum: Spectrum  # of the principal axes
    variances: Floats  # of F on each kept axis: λ, unless they are rotated
    loadings: Floats  # A
    directions: Floats

    @property
    def ndim(self) -> int:
        return len(self.variances)

    @property
    def column_weights(self) -> Floats:
        return self.coding.per_column(self.weights)

    @property
    def standardizing(self) -> Floats:
        """The standardized scores U are Z @ standardizing."""
        return self.directions / np.sqrt(self.variances)

    @property
    def percentages(self) -> Floats:
        """Each kept axis's share of the total inertia."""
        return 100 * self.variances / self.spectrum.inertia

    def flipped(self, signs: Floats) -> "Axes":
        return replace(self, loadings=self.loadings * signs, directions=self.directions * signs)


def pcamix(side: Side, weights: Floats, ndim: int, sign: SignRule = "sum") -> Axes:
    """Find the first `ndim` axes, given a weight w for each variable."""
    coding = side.coding
    w = coding.per_column(weights)
    root_w = np.sqrt(w)
    found = side.eigenpairs(root_w, ndim)
    v = unique_vectors(found.values, found.vectors, ndim, sign)
    eigenvalues = found.values[: v.shape[1]]
    pending = None if found.has_all_values else (side, root_w)
    return Axes(
        coding,
        weights,
        sign,
        Spectrum(found.values, float(w @ coding.variances), pending),
        variances=eigenvalues,
        loadings=v * np.sqrt(eigenvalues) / root_w[:, None],
        directions=v * root_w[:, None],
    )


def corrected_percentages(axes: Axes) -> tuple[Floats, Floats]:
    """Return Benzécri's and Greenacre's percentages, for p categorical variables of weight 1.

    Both count only an eigenvalue's excess over 1, which unrelated variables would give anyway.
    Benzécri divides its square by the sum of those. Greenacre divides by the mean inertia of the
    tables of two different variables, which is the sum of squares of C outside its diagonal blocks.
    """
    coding, values, p = axes.coding, axes.spectrum.values, len(axes.weights)
    excess = values[values > 1 + NOISE * values[0]] - 1
    # A variable's own block has the eigenvalue 1 for each level but one, then its missing share.
    # Imputation lowers the former, which are then taken at their mean.
    missing = 1 - coding.per_variable(coding.frequencies)
    answered = coding.per_variable(coding.variances) - missing
    own_blocks = (answered**2 / np.maximum(coding.widths - 1, 1) + missing**2).sum()
    between = (values**2).sum() - own_blocks
    return 100 * excess**2 / (excess**2).sum(), 100 * excess**2 / between * p / (p - 1)
