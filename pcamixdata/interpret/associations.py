"""Associations between every two variables of a mixed table."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from pcamixdata.core.coding import Coding
from pcamixdata.core.moments import measure, to_correlations
from pcamixdata.core.sampling import complete_rows
from pcamixdata.errors import InputError, check_choice
from pcamixdata.preparation.power import likeliest_lambda, transform
from pcamixdata.results.exploration import Correlations
from pcamixdata.tables.checks import check_size
from pcamixdata.tables.columns import Table
from pcamixdata.tables.frames import Kinds, TableLike
from pcamixdata.tables.intake import Reader, code_table

METHODS = ("pearson", "spearman", "yeojohnson")


def cormix(
    data: TableLike, method: Literal["pearson", "spearman", "yeojohnson"] = "pearson"
) -> Correlations:
    """Measure how each two variables go together, on the rows that have no gap.

    Two numbers get a correlation, a number and a category the correlation ratio η, and two
    categories Cramér's V. Only a correlation has a sign.

    Parameters
    ----------
    data
        A mixed table.
    method
        "spearman" first replaces the numbers by their ranks, and "yeojohnson" transforms them,
        for η too.

    Returns
    -------
    Correlations
    """
    check_choice("method", method, METHODS)
    whole, kinds = Reader().read(data, None)
    table, coding = _code_complete_rows(whole, kinds)
    check_size(coding.n_numeric, coding.levels, np.inf)
    if method != "pearson" and table.numeric:
        change = _ranks if method == "spearman" else lambda x: transform(x, likeliest_lambda(x))
        numbers = np.array([change(values) for values in table.numbers])
        table, coding = code_table(replace(table, numbers=numbers), kinds)
    correlations = to_correlations(measure(table, coding))[1]
    # Summed over levels, squared correlations give η² against a number and φ² against a category.
    squares = coding.per_variable(coding.per_variable(correlations**2).T)
    freedom = np.maximum(coding.widths - 1, 1)
    matrix = np.sqrt(squares / np.minimum.outer(freedom, freedom))
    numeric = slice(coding.n_numeric)
    matrix[numeric, numeric] = correlations[numeric, numeric]
    np.fill_diagonal(matrix, 1)
    frame = pd.DataFrame(matrix.clip(-1, 1), coding.variables, coding.variables)
    return Correlations(
        frame.loc[coding.names, coding.names], len(table), len(whole) - len(table), method
    )


def _code_complete_rows(whole: Table, kinds: Kinds) -> tuple[Table, Coding]:
    table = complete_rows(whole)
    try:
        return code_table(table, kinds)
    except InputError as error:
        if len(table) == len(whole):
            raise
        gaps = whole.to_frame().isna().sum()
        raise InputError(
            f"{len(table):,} of {len(whole):,} rows are complete, and {gaps.idxmax()!r} has the "
            f"most gaps ({gaps.max():,}); dropping it may help. On those rows: {error}"
        ) from None


def _ranks(values: np.ndarray) -> np.ndarray:
    """Average the ranks of ties. np.unique sorts faster than scipy's stable rankdata."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[places]
