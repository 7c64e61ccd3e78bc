"""Finding a row that adds up the others, by arithmetic alone."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pcamixdata.preparation.sources import Source, frames_of
from pcamixdata.preparation.summaries import NumberSummary
from pcamixdata.tables.columns import read_numbers

# Among fewer other rows, a sum such as 2 + 3 = 5 is too often an accident.
LEAST_TERMS = 3
# A row is a total if its sums would hold by accident less often than this. Two columns that add
# up to 15 each are just enough.
ACCIDENT = 1 / 200


@dataclass(frozen=True)
class Total:
    """A row that adds up the others."""

    label: object
    sums: dict[str, float]  # its cells in the columns where it is the largest


def find_total(source: Source, numbers: dict[str, NumberSummary]) -> Total | None:
    """Look for a total. The rows are read only if some column's largest cell is half its sum."""
    chances = {
        name: chance for name, column in numbers.items() if (chance := _chance(column)) is not None
    }
    if not chances or math.prod(chances.values()) > ACCIDENT:
        return None
    totals = []
    for frame in frames_of(source):
        holds_sum = np.array([read_numbers(frame[name]) == numbers[name].high for name in chances])
        for row in np.flatnonzero(holds_sum.any(axis=0)).tolist():
            added = [name for name, holds in zip(chances, holds_sum[:, row], strict=True) if holds]
            n_cells = int(frame.iloc[row][list(numbers)].count())
            # Any other choice of as many columns would have been as striking.
            log_choices = math.log(math.comb(n_cells, len(added)))
            if log_choices + sum(math.log(chances[name]) for name in added) < math.log(ACCIDENT):
                totals.append(
                    Total(frame.index[[row]].item(), {name: numbers[name].high for name in added})
                )
    # Two such rows are two large individuals.
    return totals[0] if len(totals) == 1 else None


def _chance(column: NumberSummary) -> float | None:
    """If the largest cell is the sum of the rest, how often it is so near that by accident."""
    if column.cells <= LEAST_TERMS or column.high <= 0:
        return None
    miss = abs(column.total - 2 * column.high)
    if not miss < column.high / 50:
        return None
    decimals = len(np.format_float_positional(column.high, 9, fractional=False).split(".")[1])
    last_digit = 1.0 if column.is_whole else 10.0 ** -max(decimals, 1)
    # Each term may have been rounded. This is 3.5 standard deviations of their summed errors.
    if miss > last_digit * math.sqrt(column.cells):
        return None
    return min(1.0, (2 * miss + last_digit) / column.high)


def is_total(numbers: pd.DataFrame, total: Total) -> np.ndarray:
    return np.all(
        [read_numbers(numbers[name]) == cell for name, cell in total.sums.items()], axis=0
    )
