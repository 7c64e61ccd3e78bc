"""The axes of an analysis, from which every table of a result follows."""

from dataclasses import dataclass, replace

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.coding import Coding
from pcamixdata.core.eigen import settle
from pcamixdata.core.sides import Side

SIGN_RULES = ("sum", "largest")


@dataclass(frozen=True)
class Solution:
    """Principal or rotated axes. The scores are Z @ directions."""

    coding: Coding
    weights: Floats  # one for each variable
    sign: str
    eigenvalues: Floats  # all of them, up to the rank
    variances: Floats  # of the scores on each kept axis
    loadings: Floats  # A
    directions: Floats

    @classmethod
    def principal(
        cls, coding: Coding, weights: Floats, sign: str, eigenvalues: Floats, vectors: Floats
    ) -> "Solution":
        roots = np.sqrt(coding.per_column(weights))[:, None]
        variances = eigenvalues[: vectors.shape[1]]
        loadings = vectors * np.sqrt(variances) / roots
        return cls(coding, weights, sign, eigenvalues, variances, loadings, vectors * roots)

    @property
    def ndim(self) -> int:
        return len(self.variances)

    @property
    def column_weights(self) -> Floats:
        return self.coding.per_column(self.weights)

    @property
    def vectors(self) -> Floats:
        """The unit eigenvectors, when the axes are not rotated."""
        return self.directions / np.sqrt(self.column_weights)[:, None]

    def rotated(self, rotation: Floats) -> "Solution":
        kept = slice(len(rotation))
        loadings = self.loadings[:, kept] @ rotation
        variances = self.column_weights @ loadings**2
        standardizing = self.directions[:, kept] / np.sqrt(self.variances[kept])
        directions = standardizing @ rotation * np.sqrt(variances)
        return replace(self, variances=variances, loadings=loadings, directions=directions)


def decompose(side: Side, weights: Floats, ndim: int, sign: str = "sum") -> Solution:
    roots = np.sqrt(side.coding.per_column(weights))
    eigenvalues, vectors = side.eigenpairs(roots, ndim)
    vectors = settle(eigenvalues, vectors, ndim, sign)
    return Solution.principal(side.coding, weights, sign, eigenvalues, vectors)
