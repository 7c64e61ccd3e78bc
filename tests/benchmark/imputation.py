"""`imputeFAMD` and `estim_ncpFAMD` beside R's missMDA, and on large and wide tables."""

import sys
import time
from pathlib import Path

import numpy as np
from measuring import best_times, duration, header, row, traced

from pcamixdata import PCAmix, estim_ncpFAMD, imputeFAMD

sys.path.append(str(Path(__file__).parents[1]))
from incomplete import planted

# missMDA 1.21 on R 4.2.2 with OpenBLAS, on one thread of the same kind of machine.
R_IMPUTE_SECONDS, R_ESTIMATE_SECONDS = 1.7, 35
LARGE_SHAPES = {
    "100,000 rows, 20 numbers, 10 x 5 levels": (100_000, 20, [5] * 10),
    "1,000,000 rows, 20 numbers, 10 x 5 levels": (1_000_000, 20, [5] * 10),
    "200 rows, 20,000 numbers": (200, 20_000, []),
    "20,000 rows, 20 numbers, 1 x 1,000 levels": (20_000, 20, [1000]),
}


def timed(job, *arguments):
    start = time.perf_counter()
    return job(*arguments), duration(time.perf_counter() - start)


def complete(table):
    filled = imputeFAMD(table, ncp=4)
    return filled, filled.completeObs


def run(folder):
    rng = np.random.default_rng(0)
    long, short = planted(rng, 10_000, 20, [5] * 10, axes=4), planted(rng, 500, 10, [3] * 6, axes=4)
    ours = best_times(lambda: complete(long), lambda: estim_ncpFAMD(short))
    header("10 % missing", "pcamixdata", "R", "times faster")
    calls = [
        "`imputeFAMD`: 10,000 rows, 20 numbers, 10 x 5 levels",
        "`estim_ncpFAMD`: 500 rows, 10 numbers, 6 x 3 levels",
    ]
    for call, own, R in zip(calls, ours, (R_IMPUTE_SECONDS, R_ESTIMATE_SECONDS), strict=True):
        row(call, duration(own), duration(R), f"{R / own:.0f}")

    header("10 % missing", "`imputeFAMD`", "its fit", "table", "most memory for imputation")
    for name, shape in LARGE_SHAPES.items():
        table = planted(rng, *shape, axes=4)
        (filled, _), imputing = timed(complete, table)
        size, peak = table.memory_usage().sum() / 1e6, traced(lambda t=table: complete(t))[1]
        row(name, imputing, timed(PCAmix, filled)[1], f"{size:.0f} MB", f"{peak:.0f} MB")
