"""The sizes past which variables are not clustered."""

from pcamixdata.core.coding import Coding
from pcamixdata.errors import Fault, InputError

MOST_VARIABLES = 5000  # in a tree, which keeps three numbers for each pair: 600 MB
MOST_COLUMNS = 10_000  # of a block of C that is kept whole: 800 MB
# With more, a variable explains much of any other by chance, and every eigenvalue is slow.
MOST_LEVELS = 1000


def check_variables(names: list[str]) -> list[str]:
    """Refuse too many variables for a tree, before any row is read."""
    if len(names) > MOST_VARIABLES:
        raise InputError(
            f"A tree takes at most {MOST_VARIABLES:,} variables, and the table has "
            f"{len(names):,}. Use kmeansvar, which has no such limit, or drop variables."
        )
    return names


def check_pairs(coding: Coding, job: str, remedy: str) -> None:
    """Refuse too many columns for a job that compares all pairs of them."""
    if coding.n_columns > MOST_COLUMNS:
        raise InputError(
            f"{job} takes at most {MOST_COLUMNS:,} numbers and levels, and there are "
            f"{coding.n_columns:,}. {remedy}"
        )


def check_levels(coding: Coding) -> None:
    remedy = (
        f"Variables are compared with at most {MOST_LEVELS:,} levels each. "
        "Merge the rare levels, or drop the column."
    )
    faults = [
        Fault(f"Column {name!r} has {len(levels):,} levels.", remedy, (name,))
        for name, levels in coding.levels.items()
        if len(levels) > MOST_LEVELS
    ]
    if faults:
        raise InputError(*faults)
