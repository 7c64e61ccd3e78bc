"""Eigenpairs of a symmetric matrix, and the rules that make its eigenvectors unique."""

import numpy as np

from pcamixdata.core.arrays import Floats

NOISE = 1e-12  # eigenvalues below this share of the first are rounding noise
TIE = 1e-8  # entries of a unit vector that differ by less are equal
SMALL_MATRIX = 300


def eigenpairs(matrix: Floats, count: int, most_rank: int) -> tuple[Floats, Floats]:
    """Return all eigenvalues above noise, and the vectors of the first `count` and of their ties.

    The matrix is overwritten.
    """
    if len(matrix) > SMALL_MATRIX:
        return _few_vectors(matrix, count, most_rank)
    values, vectors = np.linalg.eigh(matrix)
    values = _above_noise(values, most_rank)
    return values, vectors[:, ::-1][:, : _through_ties(values, count)]


def _few_vectors(matrix: Floats, count: int, most_rank: int) -> tuple[Floats, Floats]:
    """Reduce the matrix to tridiagonal form once, for all its eigenvalues and only some vectors.

    LAPACK's drivers give either every vector, or only the eigenvalues of the vectors asked for.
    """
    from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal, lapack

    size = len(matrix)
    work = int(lapack.dsytrd_lwork(size, lower=1)[0])
    by_columns = matrix if matrix.flags.f_contiguous else matrix.T
    reflectors, diagonal, off, tau, _ = lapack.dsytrd(
        by_columns, lower=1, lwork=work, overwrite_a=1
    )
    values = _above_noise(eigvalsh_tridiagonal(diagonal, off, lapack_driver="sterf"), most_rank)
    count = _through_ties(values, count)
    if not count:
        return values, np.empty((size, 0))
    if 10 * count < size:
        vectors = eigh_tridiagonal(
            diagonal, off, select="i", select_range=(size - count, size - 1)
        )[1]
    else:
        vectors = eigh_tridiagonal(diagonal, off)[1][:, size - count :]
    # The reflectors start one row down. Viewing them from there avoids a copy of the matrix.
    below = reflectors.ravel("F")[1 : 1 + size * (size - 1)].reshape((size, size - 1), order="F")
    vectors[1:] = lapack.dormqr("L", "N", below, tau, vectors[1:], 64 * (count + 65))[0]
    return values, vectors[:, ::-1]


def _above_noise(ascending: Floats, most_rank: int) -> Floats:
    values = ascending[::-1][:most_rank]
    return values[values > NOISE * values[0]]


def _tie_ends(values: Floats) -> list[int]:
    """Return where each run of equal eigenvalues ends."""
    distinct = values[:-1] - values[1:] > NOISE * values[0]
    return [*(np.flatnonzero(distinct) + 1).tolist(), len(values)]


def _through_ties(values: Floats, count: int) -> int:
    return count and next((end for end in _tie_ends(values) if end >= count), len(values))


def settle(values: Floats, vectors: Floats, count: int, sign: str) -> Floats:
    """Return the first `count` vectors, in a form that rounding noise cannot change."""
    vectors, start = np.array(vectors), 0
    for end in _tie_ends(values):
        if start >= count:
            break
        if end - start > 1:
            wanted = min(end, count) - start
            vectors[:, start : start + wanted] = _fixed_basis(vectors[:, start:end], wanted)
        start = end
    vectors = vectors[:, :count]
    leaning = vectors[_first_largest(np.abs(vectors)), np.arange(vectors.shape[1])]
    if sign == "sum":
        sums = vectors.sum(axis=0)
        leaning = np.where(np.abs(sums) > TIE, sums, leaning)
    return vectors * np.sign(leaning)


def _first_largest(sizes: Floats) -> np.ndarray:
    return (sizes > sizes.max(axis=0) - TIE).argmax(axis=0)


def _fixed_basis(space: Floats, count: int) -> Floats:
    """Choose among tied axes: each in turn points at the column best represented in the rest."""
    basis = np.empty((len(space), count))
    remaining = np.einsum("ij,ij->i", space, space)
    for axis in range(count):
        column = _first_largest(remaining)
        vector = space @ space[column] - basis[:, :axis] @ basis[column, :axis]
        basis[:, axis] = vector / np.linalg.norm(vector)
        remaining -= basis[:, axis] ** 2
    return basis
