"""Leading eigenpairs of a symmetric matrix, and the rules that make its eigenvectors unique."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from pcamixdata.core.arrays import Floats
from pcamixdata.core.blas import one_blas_thread

SignRule: TypeAlias = Literal["sum", "largest"]

NOISE = 1e-12  # eigenvalues, or differences between them, below this share of the first
EQUAL_ENTRIES = 1e-8  # entries of a unit vector that differ by less are equal
SMALL_MATRIX = 350  # up to this side, LAPACK finds five eigenpairs as quickly as iterating does
THREADED_MATRIX = 90  # past this side, LAPACK would wake its threads, for no gain
LARGE_MATRIX = 4000  # past this side, finding every eigenvalue takes over five seconds
ROUGH = 1e-6  # the relative error of an eigenvalue that is only compared with another
MOST_TIES = 20  # in a large matrix, more equal eigenvalues than this are not sought one by one


@dataclass(frozen=True)
class Symmetric:
    """A matrix without negative eigenvalues, known by its products. It is built only if need be."""

    size: int
    times: Callable[[Floats], Floats]  # one vector
    dense: Callable[[], Floats]
    most_rank: int

    def should_iterate(self, count: int) -> bool:
        # Iterating pays for a few eigenpairs: a tenth of them, or a third of a large matrix's.
        return self.size > max(SMALL_MATRIX, count * (3 if self.size > LARGE_MATRIX else 10))


@dataclass(frozen=True)
class Eigenpairs:
    values: Floats  # descending and above noise: all of them, or at least one for each vector
    vectors: Floats  # as many as were asked for, and then those that tie with the last
    has_all_values: bool


def eigenpairs(matrix: Symmetric, count: int) -> Eigenpairs:
    """Find the first `count` eigenpairs, to machine precision."""
    if found := (_iterate if matrix.should_iterate(count) else _leading)(matrix, count):
        return found
    values, vectors = np.linalg.eigh(matrix.dense())
    values = _above_noise(values[::-1], matrix.most_rank)
    last = next((end for end in _tie_ends(values) if end >= count), len(values))
    return Eigenpairs(values, vectors[:, ::-1][:, :last], has_all_values=True)


def all_eigenvalues(matrix: Symmetric) -> Floats:
    return _above_noise(np.linalg.eigvalsh(matrix.dense())[::-1], matrix.most_rank)


def rough_eigenvalues(matrix: Symmetric, count: int) -> Floats:
    """Return `count` leading eigenvalues, zeros included, of a matrix that has no exact ties."""
    if matrix.should_iterate(count):
        return _lanczos(matrix.times, _start(matrix.size, 0), count, ROUGH)[0]
    values = all_eigenvalues(matrix)[:count]
    return np.pad(values, (0, count - len(values)))


def _above_noise(descending: Floats, most_rank: int) -> Floats:
    values = descending[:most_rank]
    return values[values > NOISE * descending[0]]


def _tie_ends(values: Floats) -> list[int]:
    """Return where each run of equal eigenvalues ends."""
    distinct = values[:-1] - values[1:] > NOISE * values[:1]
    return [*(np.flatnonzero(distinct) + 1).tolist(), len(values)]


def _leading(matrix: Symmetric, count: int) -> Eigenpairs | None:
    """Ask LAPACK for one more than `count`. Return None where all of them are needed after all."""
    from scipy.linalg.lapack import dsyevr

    if 3 * count > matrix.size:
        return None
    dense, size = matrix.dense(), matrix.size
    with one_blas_thread() if size > THREADED_MATRIX else nullcontext():
        ascending, vectors, found, _, failed = dsyevr(dense, range="I", il=size - count, iu=size)
    values = _above_noise(ascending[count::-1], matrix.most_rank)
    if failed or found != count + 1 or count not in _tie_ends(values):
        return None
    return Eigenpairs(values[:count], vectors[:, count:0:-1], has_all_values=False)


def _iterate(matrix: Symmetric, count: int) -> Eigenpairs | None:
    """Use Lanczos' method. Return None if there are ties, and building the matrix is quicker.

    From one start, Lanczos' method sees only one copy of a repeated eigenvalue. So a second start
    checks that nothing as large as the last eigenvalue is left outside the vectors found.
    """
    values, vectors = _lanczos(matrix.times, _start(matrix.size, 0), count, 0)
    values = _above_noise(values, matrix.most_rank)
    vectors = vectors[:, : len(values)]
    for attempt in range(1, count + MOST_TIES + 1):
        rest, start = _deflated(matrix, values, vectors), _start(matrix.size, attempt)
        least = values[count - 1] if len(values) >= count else 0.0
        if _lanczos(rest, start, 1, ROUGH)[0][0] < least * (1 - 10 * ROUGH):
            break
        if matrix.size <= LARGE_MATRIX:
            return None
        value, vector = _lanczos(rest, start, 1, 0)
        if value[0] < max(least - NOISE * values[0], NOISE * values[0]):
            break
        order = np.argsort(-np.append(values, value), kind="stable")
        values, vectors = np.append(values, value)[order], np.hstack([vectors, vector])[:, order]
    else:
        return _choose_in_large_tie(matrix, values[:count], vectors)
    return Eigenpairs(values, vectors, has_all_values=len(values) < count)


def _choose_in_large_tie(matrix: Symmetric, values: Floats, vectors: Floats) -> Eigenpairs:
    """Take the tied axes from the projections of fixed vectors, as not all can be listed."""
    from scipy.sparse.linalg import LinearOperator, cg

    above = int(np.count_nonzero(values > values[-1] + NOISE * values[0]))
    rest = _deflated(matrix, values[:above], vectors[:, :above])
    # This is zero on the tied eigenvectors, so what it cannot solve for is a vector's part there.
    untied = LinearOperator((matrix.size,) * 2, lambda v: values[-1] * v - rest(v), dtype=float)
    starts = [_start(matrix.size, seed) for seed in range(len(values) - above)]
    tied = [start - cg(untied, untied @ start, rtol=NOISE)[0] for start in starts]
    basis = np.linalg.qr(np.transpose(tied))[0]
    return Eigenpairs(values, np.hstack([vectors[:, :above], basis]), has_all_values=False)


def _start(size: int, seed: int) -> Floats:
    return np.random.default_rng(seed).normal(size=size)


def _deflated(matrix: Symmetric, values: Floats, vectors: Floats) -> Callable[[Floats], Floats]:
    return lambda vector: matrix.times(vector) - vectors @ (values * (vector @ vectors))


def _lanczos(
    times: Callable[[Floats], Floats], start: Floats, count: int, tolerance: float
) -> tuple[Floats, Floats]:
    from scipy.sparse.linalg import LinearOperator, eigsh

    size = len(start)
    # ARPACK's test of convergence is absolute for tiny eigenvalues, so they are scaled to about 1.
    unit = float(np.abs(times(start)).max() / np.abs(start).max())
    if not unit:
        return np.zeros(count), np.zeros((size, count))
    scaled: Any = LinearOperator((size, size), lambda vector: times(vector) / unit, dtype=float)
    basis = min(size, 2 * count + 30)
    values, vectors = eigsh(scaled, count, which="LA", v0=start, ncv=basis, tol=tolerance)
    return values[::-1] * unit, vectors[:, ::-1]


def unique_vectors(values: Floats, vectors: Floats, count: int, sign: SignRule) -> Floats:
    """Return the first `count` eigenvectors, in a form that rounding noise cannot change."""
    vectors, start = np.array(vectors), 0
    for end in _tie_ends(values):
        if start >= count:
            break
        if end - start > 1:
            wanted = min(end, count) - start
            vectors[:, start : start + wanted] = _fixed_basis(vectors[:, start:end], wanted)
        start = end
    vectors = vectors[:, :count]
    deciding = np.einsum("ij->j", vectors) if sign == "sum" else np.zeros(vectors.shape[1])
    for axis in np.flatnonzero(np.abs(deciding) <= EQUAL_ENTRIES):
        deciding[axis] = vectors[_first_largest(np.abs(vectors[:, axis])), axis]
    return vectors * np.sign(deciding)


def _first_largest(sizes: Floats) -> int:
    return int((sizes > sizes.max() - EQUAL_ENTRIES).argmax())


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
