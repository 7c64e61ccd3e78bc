"""`HCPC` beside R's stated time, `kmeans` beside scikit-learn's, and the description."""

import numpy as np
import pandas as pd
from measuring import best_times, duration, header, row, traced
from sklearn.cluster import KMeans

from pcamixdata import HCPC, PCAmix, catdes, kmeans, predict

# FactoMineR 2.7 on R 4.2.2, with one thread of OpenBLAS.
R_ROWS, R_SECONDS, R_MEMORY = 10_000, 18, "4.2 GB"


def four_factors(rng, n_rows):
    """20 numbers, and 10 variables of 5 levels."""
    values = rng.normal(size=(30, 4)) @ rng.normal(size=(4, n_rows))
    values += rng.normal(size=values.shape)
    levels = {
        f"c{j}": pd.Categorical.from_codes(np.digitize(own, [-1.5, -0.5, 0.5, 1.5]), list("abcde"))
        for j, own in enumerate(values[20:])
    }
    return pd.DataFrame(values[:20].T).add_prefix("x").assign(**levels)


def run(folder):
    rng = np.random.default_rng(0)
    tables = {n: four_factors(rng, n) for n in (500, R_ROWS, 20_000, 1_000_000)}
    fits = {n: PCAmix(table) for n, table in tables.items()}

    header("rows, on five axes", "`HCPC`", "its memory", "R", "`catdes`", "`predict`")
    for n, table in tables.items():
        clusters, megabytes = traced(lambda res=fits[n]: HCPC(res))
        jobs = [(HCPC, fits[n]), (catdes, table, clusters.cluster), (predict, clusters, table)]
        tree, *others = best_times(*(lambda job=job: job[0](*job[1:]) for job in jobs), budget=0.4)
        in_R = f"{R_SECONDS} s ({R_SECONDS / tree:.0f} x), {R_MEMORY}" if n == R_ROWS else ""
        row(f"{n:,}", duration(tree), f"{megabytes:.0f} MB", in_R, *map(duration, others))

    header("rows, in four clusters", "`kmeans`", "`KMeans` with 100 starts", "ratio of inertias")
    for n in (500, R_ROWS):
        res, theirs = fits[n], KMeans(4, n_init=100, random_state=0)
        jobs = (lambda res=res: kmeans(res, 4)), (lambda res=res, own=theirs: own.fit(res.scores))
        times = best_times(*jobs, budget=0.4)
        row(f"{n:,}", *map(duration, times), f"{kmeans(res, 4).inertia / theirs.inertia_:.4f}")
