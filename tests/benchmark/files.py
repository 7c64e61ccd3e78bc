"""Reading and writing CSV files, against pandas."""

import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
from measuring import best_times, duration, header, row

from pcamixdata import read_table, write_csv


def survey(rows, numbers, answers):
    rng = np.random.default_rng(0)
    columns = {f"x{at}": rng.normal(50, 20, rows).round(3) for at in range(numbers)}
    levels = pa.array(["never", "sometimes", "very often"])
    return pa.table(
        columns | {f"c{at}": levels.take(rng.integers(3, size=rows)) for at in range(answers)}
    )


def as_csv(table, quoting="none"):
    sink = pa.BufferOutputStream()
    pa.csv.write_csv(table, sink, pa.csv.WriteOptions(quoting_style=quoting))
    return sink.getvalue().to_pybytes()


def forms(table):
    plain = as_csv(table)
    yield "plain", plain, {}
    yield "with a footnote", plain + b"\nSource: made up\n", {}
    commas = plain.translate(bytes.maketrans(b",.", b";,"))
    yield "decimal commas", commas, {"sep": ";", "decimal": ","}
    yield "all in quotes", as_csv(table[:580_000], "all_valid"), {}
    yield "4,500 columns", as_csv(survey(3000, 4000, 500)), {}


def run(folder):
    table, path = survey(730_000, 12, 6), Path(folder, "survey.csv")
    header("CSV file", "MB", "`read_table`", "`read_csv`", "ratio")
    for name, content, options in forms(table):
        path.write_bytes(content)
        jobs = partial(read_table, path), partial(pd.read_csv, path, **options)
        with warnings.catch_warnings(action="ignore"):  # read_csv's, about the footnote
            ours, theirs = best_times(*jobs, budget=0.7)
        row(name, len(content) // 10**6, duration(ours), duration(theirs), f"{ours / theirs:.2f}")
    scores = pd.DataFrame(np.random.default_rng(0).normal(size=(200_000, 5)))
    header("scores written", "`write_csv`", "`to_csv`")
    times = best_times(partial(write_csv, scores, path), partial(scores.to_csv, path), budget=0.5)
    row("200,000 by 5", *map(duration, times))
