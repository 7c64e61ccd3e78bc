"""Tables made from the rows of another."""

from dataclasses import replace

import numpy as np

from pcamixdata.core.arrays import Integers
from pcamixdata.tables.columns import Table


def take_rows(table: Table, rows: Integers) -> Table:
    return replace(
        table,
        index=table.index.take(rows),
        numbers=table.numbers.take(rows, axis=1),
        factors={name: replace(f, codes=f.codes.take(rows)) for name, f in table.factors.items()},
        weights=None if table.weights is None else table.weights[rows],
    )


def complete_rows(table: Table) -> Table:
    complete = np.ones(len(table), bool)
    for values in table.numbers if table.has_missing else []:
        complete &= values == values
    for factor in table.factors.values():
        complete &= factor.codes > 0
    if complete.all():
        return table
    return replace(take_rows(table, np.flatnonzero(complete)), has_missing=False)


def shuffle_variables(table: Table, random: np.random.Generator) -> Table:
    """Shuffle each variable's rows on their own, which leaves them unrelated."""
    factors = {
        name: replace(factor, codes=factor.codes.take(random.permutation(len(table))))
        for name, factor in table.factors.items()
    }
    return replace(table, numbers=random.permuted(table.numbers, axis=1), factors=factors)
