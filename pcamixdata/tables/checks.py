"""What makes a table unfit for analysis, beyond the types of its cells."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import compress

import numpy as np

from pcamixdata.core.coding import Coding
from pcamixdata.core.packing import MOST_DENSE_LEVELS
from pcamixdata.core.sides import uses_rows
from pcamixdata.core.table import Table
from pcamixdata.errors import Action, ConstantColumnsError, Fault, InputError, quoted
from pcamixdata.tables.frames import Kind, Kinds
from pcamixdata.tables.suspects import suspect

MOST_CELLS = 400_000_000  # of the cross-products that a fit keeps: 3.2 GB, or 20,000 squared
MOST_LEVELS = 1_000_000  # of one variable; more distinct texts than this are no categories
LARGEST_NUMBER = 1e305  # just short of overflow, so that two chunks' means can be subtracted
ROW_NUMBERS = "Unnamed: 0"


def check_size(
    n_numeric: int, levels: Mapping[str, Collection[str]], n_rows: int, has_rows: bool = True
) -> None:
    """Refuse a table whose cross-products would not fit in memory, before they are made."""
    counts = np.array([len(own) for own in levels.values()], float)
    columns = n_numeric + int(counts.sum())
    if columns <= MOST_DENSE_LEVELS:
        return
    if has_rows and uses_rows(n_numeric, columns, n_rows):
        cells = float(n_rows) ** 2
    else:
        # Two variables have no more pairs of levels than rows. With its index, each takes 12 bytes.
        sizes, repeats = np.unique(counts, return_counts=True)
        pairs = repeats @ np.minimum(np.outer(sizes, sizes), n_rows) @ repeats
        pairs = (pairs - repeats @ np.minimum(sizes**2, n_rows)) / 2
        cells = n_numeric * columns + 1.5 * pairs
    if cells > MOST_CELLS:
        largest = sorted(levels, key=lambda name: -len(levels[name]))[:5]
        listed = "".join(f", {name!r} has {len(levels[name]):,} levels" for name in largest)
        raise InputError(
            f"The table makes {columns:,} columns ({n_numeric:,} are numeric{listed}). Their "
            f"cross-products would take {8e-9 * cells:,.1f} GB, and the limit is "
            f"{8e-9 * MOST_CELLS:.1f} GB. Drop variables, or merge rare levels."
        )


def check_table(coding: Coding, faults: Sequence[Fault]) -> None:
    """Raise one error with the faults found so far, and with the variables that do not vary."""
    tally = coding.tally
    if tally.counted < 2:
        found = {0: "no rows", 1: "one row"}[tally.counted]
        weighted = " with a weight above zero" if tally.rows > tally.counted else ""
        raise InputError(f"The table has {found}{weighted}. At least two rows are needed.")
    known = {name for fault in faults for name in fault.columns}
    constant = [*compress(coding.numeric, (coding.scale[: coding.n_numeric] == 0).tolist())]
    constant += [name for name, levels in coding.levels.items() if len(levels) < 2]
    if constant := [name for name in constant if name not in known]:
        own = [
            Fault(f"Column {n!r} {_why_constant(coding, n)}.", Action.DROP, (n,)) for n in constant
        ]
        raise ConstantColumnsError(*own, *faults, columns=constant)
    if faults:
        raise InputError(*faults)
    if not coding.variables:
        raise InputError("The table has no columns to analyse.")


def _why_constant(coding: Coding, name: str) -> str:
    if coding.missing.get(name) == coding.tally.rows or coding.levels.get(name) == []:
        return "is all missing"
    if name in coding.levels:
        return f"has one level, {coding.levels[name][0]!r}"
    return f"is constant at {coding.centre[coding.positions([name])[0]]:.12g}"


def undeclared(table: Table) -> list[str]:
    return [name for name, factor in table.factors.items() if not factor.declared]


def suspect_columns(coding: Coding, undeclared: Iterable[str], kinds: Kinds) -> list[Fault]:
    """Find the columns that hold row numbers, identifiers, or measurements as text."""
    faults, rows = [], coding.tally.counted
    if coding.numeric[:1] == [ROW_NUMBERS]:
        cause = f"Column {ROW_NUMBERS!r} is what pandas makes of a file's row numbers."
        remedy = "Read the file with index_col=0, or rename the column if it is a variable."
        faults.append(Fault(cause, remedy, (ROW_NUMBERS,)))
    for name in undeclared:
        cells, as_quali = rows - coding.missing.get(name, 0), kinds.get(name) is Kind.CATEGORICAL
        if fault := suspect(name, coding.levels.get(name, []), cells, rows, as_quali):
            faults.append(fault)
    return faults


def overflowing_columns(table: Table, coding: Coding) -> list[Fault]:
    count = coding.n_numeric
    with np.errstate(over="ignore"):
        sizes = np.abs(coding.centre[:count]) + coding.scale[:count]
    return _infinite(table, ~(sizes < LARGEST_NUMBER))


def check_finite(table: Table, is_faulty: np.ndarray) -> None:
    """Refuse the numeric variables marked in `is_faulty`."""
    if faults := _infinite(table, is_faulty):
        raise InputError(*faults)


def _infinite(table: Table, is_faulty: np.ndarray) -> list[Fault]:
    faults = []
    for row in np.flatnonzero(is_faulty):
        name, values = table.numeric[row], table.numbers[row]
        largest = values[np.nanargmax(np.abs(values))]
        cause = f"Infinite or overflowing values in {quoted([name])}, such as {largest}."
        faults.append(Fault(cause, "Replace them with missing values, or rescale.", (name,)))
    return faults
