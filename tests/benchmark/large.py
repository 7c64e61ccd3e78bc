"""Fifty million rows of Parquet, through chunks and through Dask."""

import time
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
from distributed import Client
from measuring import duration, header, row, traced
from shapes import SHAPES

from pcamixdata import PCAmix

FILES = 100


def timed(job):
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def run(folder):
    files = [Path(folder) / f"part{number}.parquet" for number in range(FILES)]
    for seed, file in enumerate(files):
        SHAPES["tall"].table(seed).to_parquet(file)
    size = sum(file.stat().st_size for file in files)
    _, reading = timed(lambda: sum(len(pd.read_parquet(file)) for file in files))
    streamed, in_chunks = timed(lambda: PCAmix(map(pd.read_parquet, files)))
    peak = traced(lambda: PCAmix(map(pd.read_parquet, files)))[1]
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        spread, on_dask = timed(lambda: PCAmix(dd.read_parquet(files)))
    difference = np.abs(spread.eig["Eigenvalue"] / streamed.eig["Eigenvalue"] - 1).max()
    header(f"{FILES * SHAPES['tall'].rows:,} rows, {size / 1e9:.1f} GB", "time", "")
    row("reading the files alone", duration(reading), "")
    row("`PCAmix` of chunks", duration(in_chunks), f"{peak:.0f} MB beside the chunk being read")
    row("`PCAmix` on two Dask workers", duration(on_dask), f"eigenvalues within {difference:.0e}")
