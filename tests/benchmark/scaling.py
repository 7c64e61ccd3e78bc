"""How the fit's time changes with missing values, with length, and with many levels."""

from functools import partial

from fits import ours
from measuring import best_times, duration, header, row, traced
from shapes import SHAPES, Shape

from pcamixdata import PCAmix, cormix

MANY_LEVELS = {
    "one of 50,000, and four small": Shape(1_000_000, 10, [50_000, 8, 8, 8, 20]),
    "two of 25,000": Shape(1_000_000, 5, [25_000] * 2),
    "five of 10,000": Shape(1_000_000, 5, [10_000] * 5),
}


def in_chunks(table):
    return PCAmix(table[start : start + 100_000] for start in range(0, len(table), 100_000))


def run(folder):
    header("shape", "with 5 % of cells missing", "with ten times the rows")
    for name, shape in SHAPES.items():
        tables = [shape.table(), shape.table(missing=0.05), shape.longer(10).table()]
        plain, *others = best_times(*(partial(ours, table) for table in tables), budget=1)
        row(name, *(f"{other / plain:.1f} x" for other in others))

    header("a million rows, 50,000 levels", "in memory", "in ten chunks", "`cormix`")
    for name, shape in MANY_LEVELS.items():
        jobs = [partial(call, shape.table()) for call in (ours, in_chunks, cormix)]
        costs = zip(best_times(*jobs, budget=1), map(traced, jobs), strict=True)
        row(name, *(f"{duration(time)}, {peak:.0f} MB" for time, (_, peak) in costs))
