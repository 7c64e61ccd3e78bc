"""`prepare` beside the fit that follows it, and Yeo-Johnson's λ beside scipy's."""

import numpy as np
import pandas as pd
from measuring import best_times, duration, header, row
from scipy import stats

from pcamixdata import PCAmix, predict, prepare, yeojohnson


def clean_table(rng, n_rows, n_numbers, n_texts):
    numbers = pd.DataFrame(rng.normal(size=(n_rows, n_numbers))).add_prefix("x")
    levels = pd.Series([f"level {letter}" for letter in "abcdefgh"])
    texts = {f"c{j}": levels.array.take(rng.integers(8, size=n_rows)) for j in range(n_texts)}
    return numbers.assign(**texts)


def run(folder):
    rng = np.random.default_rng(0)
    header("clean table", "prepare", "fit of the raw table", "fit of the prepared one")
    for n_rows, n_numbers, n_texts in [(500, 20, 10), (1_000_000, 20, 10), (200, 20_000, 0)]:
        table = clean_table(rng, n_rows, n_numbers, n_texts)
        prepared = prepare(table)
        jobs = [(prepare, table), (PCAmix, table), (PCAmix, prepared)]
        times = best_times(*(lambda job=job: job[0](job[1]) for job in jobs), budget=0.5)
        row(f"{n_rows:,} rows, {n_numbers:,} numbers, {n_texts} texts", *map(duration, times))

    table = clean_table(rng, 500, 20, 10)
    plain, replaying, one = PCAmix(table), PCAmix(prepare(table, pool=0.1)), table[:1]
    times = best_times(lambda: predict(plain, one), lambda: predict(replaying, one), budget=0.5)
    header("predict", "without a preparation", "with one")
    row("one row", *map(duration, times))

    header("Yeo-Johnson", "pcamixdata", "scipy")
    for n_rows in (500, 1_000_000):
        values = rng.lognormal(size=n_rows)
        jobs = (lambda x=values: yeojohnson({"x": x})), (lambda x=values: stats.yeojohnson(x))
        row(f"{n_rows:,} values", *map(duration, best_times(*jobs, budget=0.5)))
