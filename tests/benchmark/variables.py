"""Clusters of variables, beside the times of ClustOfVar 1.2 on one thread of a like machine."""

import numpy as np
import pandas as pd
from measuring import best_times, duration, header, row

from pcamixdata import hclustvar, kmeansvar, load_gironde, stability

N_FACTORS = 4
LEVELS = list("abcd")


def factor_table(n_rows, n_numbers, n_categorical, strength=1.0):
    """Each variable is a mixture of four factors plus noise; some are cut into quartiles."""
    rng, p = np.random.default_rng(0), n_numbers + n_categorical
    signal = rng.normal(size=(n_rows, N_FACTORS)) @ rng.normal(size=(N_FACTORS, p))
    values = (strength * signal + rng.normal(size=(n_rows, p))).T
    columns = [*values[:n_numbers], *(pd.qcut(x, 4, labels=LEVELS) for x in values[n_numbers:])]
    return pd.DataFrame({f"v{j}": column for j, column in enumerate(columns)})


def run(folder):
    gironde, table = load_gironde(), factor_table(2000, 70, 30)
    tree = hclustvar(pd.concat([gironde[theme] for theme in gironde], axis=1))
    shape = "2,000 rows, 70 numbers, 30 with 4 levels"
    header("call", "table", "pcamixdata", "ClustOfVar", "times faster", "target")
    for call, name, job, in_r, target in [
        ("hclustvar", shape, lambda: hclustvar(table), 6.3, 200),
        ("kmeansvar, 6 clusters", shape, lambda: kmeansvar(table, init=6), 56, 500),
        ("stability, B = 100", "all of gironde", lambda: stability(tree), 24, 50),
    ]:
        (ours,) = best_times(job)
        row(call, name, duration(ours), duration(in_r), f"{in_r / ours:.0f}", target)

    header("2,000 rows, 700 numbers, 300 with 4 levels", "hclustvar", "kmeansvar, 6 clusters")
    for name, strength in [("four factors", 1.0), ("noise alone", 0.0)]:
        large = factor_table(2000, 700, 300, strength)
        jobs = (lambda x=large: hclustvar(x)), (lambda x=large: kmeansvar(x, init=6))
        row(name, *map(duration, best_times(*jobs, budget=1)))
