"""The command, from its start to its last file, beside the reading of its input by pandas."""

import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
from measuring import best_times, duration, header, row
from shapes import SHAPES

from pcamixdata.files.datasets import gironde_path


def run(folder):
    long, out = Path(folder, "million.csv"), Path(folder, "results")
    table = SHAPES["tall, as text"].longer(2).table().round(4)
    pa.csv.write_csv(pa.table(table), long, pa.csv.WriteOptions(quoting_style="none"))
    del table

    def timed(*arguments):
        line = [sys.executable, *map(str, arguments)]
        (seconds,) = best_times(lambda: subprocess.run(line, check=True, capture_output=True))
        return duration(seconds)

    header("file", "`pcamixdata fit`", "`pcamixdata predict`", "`pandas.read_csv` alone")
    for name, file in {"housing": gironde_path("housing"), "a million rows": long}.items():
        row(
            name,
            timed("-m", "pcamixdata", "fit", file, "--out", out),
            timed("-m", "pcamixdata", "predict", out / "model.json", file, "--out", out / "new"),
            timed("-c", f"import pandas; pandas.read_csv({str(file)!r})"),
        )
