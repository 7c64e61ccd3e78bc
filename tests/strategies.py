"""Random mixed tables, for Hypothesis."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

# To search harder, raise max_examples and drop derandomize.
seeded = settings(
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)

GAPPED_NUMBERS = ["float64", "float32", "Float64", "Int16", "int32[pyarrow]", "double[pyarrow]"]
GAPPED_NUMBERS += [object]
WHOLE_NUMBERS = [*GAPPED_NUMBERS, "float16", "int64", "int8", "uint8", "uint64"]
TEXTS = [object, "string[python]", "string[pyarrow]", "category"]


@dataclass(frozen=True)
class Sample:
    """A table that can be analysed."""

    plain: pd.DataFrame  # floats and text
    typed: pd.DataFrame  # the same values, in assorted dtypes
    weights: np.ndarray | None


def mixed_table(rng, rows, numbers, level_counts, gaps=0.0):
    """Whole numbers as floats, and levels of falling frequency. The first two rows differ."""

    def with_gaps(values):
        return values.mask((rng.random(rows) < gaps) & (np.arange(rows) > 1))

    columns = {}
    for at in range(numbers):
        values = rng.integers(0, 40, rows)
        values[1] = values[0] + rng.integers(1, 9)
        columns[f"x{at}"] = with_gaps(pd.Series(values, dtype=float))
    for at, count in enumerate(level_counts):
        codes = (count * rng.random(rows) ** 2).astype(int)
        codes[:2] = 0, 1
        columns[f"c{at}"] = with_gaps(pd.Series([f"L{code}" for code in codes], dtype=object))
    return pd.DataFrame(columns)


@st.composite
def samples(draw, gaps=(0, 0.1, 0.6), weighted=True):
    """Long or wide tables with gaps, rare levels, collinear columns and row weights."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows = draw(st.integers(2, 28))
    numbers = draw(st.integers(0, 6))
    level_counts = draw(st.lists(st.integers(2, 7), min_size=int(not numbers), max_size=4))
    plain = mixed_table(rng, rows, numbers, level_counts, draw(st.sampled_from(gaps)))
    if draw(st.booleans()):
        plain["twin"] = plain[draw(st.sampled_from(plain.columns.tolist()))]
    plain = plain[draw(st.permutations(plain.columns.tolist()))]
    weights = None
    if weighted and draw(st.booleans()):
        weights = rng.choice(draw(st.sampled_from([[0.0, 1, 3], [0.01, 0.7, 20]])), rows)
        weights[:2] += 1
    dtypes = {name: draw(st.sampled_from(_dtypes_for(column))) for name, column in plain.items()}
    order = rng.permutation(rows)
    plain = plain.iloc[order]
    return Sample(plain, plain.astype(dtypes), None if weights is None else weights[order])


def _dtypes_for(column):
    if column.dtype == object:
        return TEXTS
    return GAPPED_NUMBERS if column.hasnans else WHOLE_NUMBERS


ODD_CELLS = [None, pd.NA, pd.NaT, np.nan, True, 1, 1.5, "1", "?", "", "1,5", "a", b"a", 1j, (1,)]
ODD_CELLS += [[1], {"a": 1}, date(2020, 1, 1), Decimal("0.1"), Decimal("inf"), 10**400, np.inf]
CELLS_AND_DTYPES = [
    (st.floats(), float),
    (st.floats(allow_infinity=False), "Float64"),
    (st.floats(width=32), "float32"),
    (st.floats(-9, 9) | st.none(), float),
    (st.sampled_from([0, 5e-324, 1e-300, 1e-160, 1, 1e160, -1e307, None]), float),
    (st.integers(-(2**63), 2**63 - 1), "int64"),
    (st.integers(0, 3) | st.none(), "Int8"),
    (st.booleans() | st.none(), "boolean"),
    (st.sampled_from(["a", "b", "c", "x0", None]), "category"),
    (st.text("a1,. ", max_size=3) | st.none(), "string"),
    (st.sampled_from(ODD_CELLS), object),
    (st.sampled_from(["2020-01-01", "2021-01-01", None]), "datetime64[ns]"),
]


@st.composite
def any_tables(draw):
    """Tables that may or may not be fit for analysis."""
    rows = draw(st.sampled_from([4, 6, 3, 2, 1, 0]))
    kinds = draw(st.lists(st.sampled_from(CELLS_AND_DTYPES), min_size=1, max_size=3))
    columns = {
        f"x{at}": pd.Series(draw(st.lists(cells, min_size=rows, max_size=rows)), dtype=dtype)
        for at, (cells, dtype) in enumerate(kinds)
    }
    return pd.DataFrame(columns)
