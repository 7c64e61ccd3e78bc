"""The exact test of a 2 by 2 table, for many tables at once.

scipy's hypergeometric law takes whole numbers only, whereas weighted counts are not whole, and its
tails underflow for the very traits that matter most.
"""

import numpy as np

from pcamixdata.core.arrays import Floats, reciprocal

TERMS = 16  # of a tail, summed at a time
NEGLIGIBLE = 1e-14  # a term's share of its tail
# Past this variance of the count, which takes 16 million rows, a tail has thousands of terms and
# the likelihood ratio gives the same deviate to three decimals.
MOST_VARIANCE = 1e6


def exact_deviates(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Return the signed normal deviate of the two-sided mid-p of each table [[a, b], [c, d]].

    No row or column of a table may be empty.
    """
    from scipy.special import ndtri_exp, xlogy

    cells = np.array([a, b, c, d])
    rows, columns = np.array([a + b, a + b, c + d, c + d]), np.array([a + c, b + d] * 2)
    expected = rows * (columns / cells.sum(axis=0))
    signs = np.where(a > expected[0], 1, -1)
    deviates = np.sqrt(2 * xlogy(cells, cells / expected).sum(axis=0).clip(0))
    is_summed = reciprocal(expected).sum(axis=0) > 1 / MOST_VARIANCE
    # Exchanging the columns turns a lower tail into an upper one.
    upper = np.where(signs < 0, cells[[1, 0, 3, 2]], cells)[:, is_summed]
    deviates[is_summed] = np.abs(ndtri_exp(_log_upper_tail(*upper)))
    return signs * deviates


def _log_upper_tail(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """Return log(P(X > a) + P(X = a) / 2). Each term follows from the one before by a ratio."""
    sums, last = np.full(len(a), 0.5), np.ones(len(a))  # in units of P(X = a)
    unfinished, steps = np.arange(len(a)), np.arange(TERMS)[:, None]
    while len(unfinished):
        falling = (b[unfinished] - steps).clip(0) * (c[unfinished] - steps).clip(0)
        rising = (a[unfinished] + steps + 1) * (d[unfinished] + steps + 1)
        terms = last[unfinished] * np.cumprod(falling / rising, axis=0)
        sums[unfinished] += terms.sum(axis=0)
        last[unfinished] = terms[-1]
        unfinished, steps = unfinished[terms[-1] > NEGLIGIBLE * sums[unfinished]], steps + TERMS
    return _log_ways(a, c) + _log_ways(b, d) - _log_ways(a + b, c + d) + np.log(sums)


def _log_ways(chosen: Floats, others: Floats) -> Floats:
    """Return the logarithm of a binomial coefficient."""
    from scipy.special import betaln

    return -np.log1p(chosen + others) - betaln(chosen + 1, others + 1)
