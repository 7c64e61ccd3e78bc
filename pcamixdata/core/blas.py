"""Keeping the threads of BLAS out of each other's way.

numpy and scipy each have their own copy of BLAS. After a call, a copy's threads spin for a while,
and slow the other copy to a half or a third of its speed. Lanczos' method runs on scipy's, so the
large products that come before it and during it use that one too.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from pcamixdata.core.arrays import Floats

WIDE_BLOCK = 350  # a narrower product is over before the threads matter

_limiting = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Use one thread meanwhile, where many small products would only wait for each other."""
    # If two callers overlapped, the later one would restore the limit for good.
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1, user_api="blas"):
            yield
    finally:
        _limiting.release()


@cache
def _libraries() -> Any:
    import scipy.linalg  # noqa: F401  (scipy's own BLAS must be loaded to be found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def symmetric_times(matrix: Floats, vector: Floats) -> Floats:
    from scipy.linalg.blas import dsymv

    return dsymv(1.0, matrix.T, vector)


class Gram:
    """A running sum of products B B'."""

    def __init__(self, size: int) -> None:
        self._sum = np.zeros((size, size))

    def add(self, block: Floats) -> None:
        if len(block) <= WIDE_BLOCK:
            self._sum += block @ block.T
        else:
            from scipy.linalg.blas import dsyrk

            dsyrk(1.0, block.T, 1.0, self._sum.T, trans=1, overwrite_c=1)

    def total(self) -> Floats:
        if len(self._sum) > WIDE_BLOCK:  # only the lower triangle was filled
            for row in range(len(self._sum)):
                self._sum[row, row:] = self._sum[row:, row]
        return self._sum
