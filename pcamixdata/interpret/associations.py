"""Associations between every two variables of a mixed table."""

from dataclasses import replace
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import NO_VARIANCE, Floats, placement, reciprocal
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.sides import column_side
from pcamixdata.core.table import Table
from pcamixdata.errors import Fault, InputError, Option, check_choice
from pcamixdata.preparation.power import likeliest_lambda, transform
from pcamixdata.results.exploration import Correlations
from pcamixdata.tables.checks import check_size
from pcamixdata.tables.columns import read_columns
from pcamixdata.tables.frames import Kinds, TableLike
from pcamixdata.tables.intake import unwrap
from pcamixdata.tables.reader import code_table

Method: TypeAlias = Literal["pearson", "spearman", "yeojohnson"]
Use: TypeAlias = Literal["complete", "pairwise"]


def cormix(
    data: TableLike,
    method: Method = "pearson",
    *,
    use: Use = "complete",
    weight_row: TableLike = None,
) -> Correlations:
    """Measure how each two variables go together.

    Two numbers get a correlation, a number and a category the correlation ratio η, and two
    categories Cramér's V. Only a correlation has a sign.

    Parameters
    ----------
    data
        A mixed table, or a prepared one.
    method
        "spearman" first replaces the numbers by their ranks, and "yeojohnson" transforms them,
        for η too.
    use
        "complete" uses the rows that have no missing value. "pairwise" uses, for each pair, the
        rows that have both; it gives NaN where one of the two does not vary on those rows.
    weight_row
        A weight for each row, or the name of the column that holds them.

    Returns
    -------
    Correlations

    Examples
    --------
    >>> from pcamixdata import cormix, load_gironde
    >>> cormix(load_gironde().housing[["density", "owners", "houses"]]).matrix.round(2)
             density  owners  houses
    density     1.00   -0.51    0.41
    owners     -0.51    1.00    0.63
    houses      0.41    0.63    1.00
    """
    check_choice("method", method, get_args(Method))
    check_choice("use", use, get_args(Use))
    source, reader = unwrap(data, weight_row)
    frame, kinds, weights = reader.join(source, None)
    whole = read_columns(frame, kinds, weights, copy=False)
    matrix = code_table(whole, kinds) if use == "pairwise" else _code_complete_rows(whole, kinds)
    table, coding = matrix.table, matrix.coding
    check_size(coding.n_numeric * (3 if coding.missing else 1), coding.levels, len(table), False)
    if method != "pearson" and table.numeric:
        numbers = np.array([_changed(values, method, table.weights) for values in table.numbers])
        matrix = code_table(replace(table, numbers=numbers), kinds)
    values = _pairwise(matrix) if coding.missing else _on_all_rows(matrix)
    np.fill_diagonal(values, 1)
    found = pd.DataFrame(values.clip(-1, 1), coding.variables, coding.variables)
    n_dropped = len(whole) - len(table)
    return Correlations(found.loc[coding.names, coding.names], len(table), n_dropped, method, use)


def _code_complete_rows(whole: Table, kinds: Kinds) -> CodedMatrix:
    table = whole.take(rows) if len(rows := whole.complete_rows()) < len(whole) else whole
    try:
        return code_table(table, kinds)
    except InputError as error:
        if table is whole:
            raise
        counts = {name: int((~whole.is_present(name)).sum()) for name in whole.names}
        worst = max(counts, key=counts.__getitem__)
        cause = (
            f"{len(table):,} of {len(whole):,} rows are complete, and {worst!r} has the most "
            f"missing values ({counts[worst]:,}). On those rows: {error.worded(lambda _: '')}"
        )
        remedy = Option("Take each pair on its own rows, with {}.", "use", "pairwise")
        raise InputError(Fault(cause, remedy, (worst,))) from None


def _changed(values: Floats, method: Method, weights: Floats | None) -> Floats:
    if method == "yeojohnson":
        return transform(values, likeliest_lambda(values, weights=weights))
    # Tied values share their mean rank. scipy's rankdata takes no weights.
    _, places = np.unique(values, return_inverse=True)
    totals = np.bincount(places, weights)
    return np.where(values == values, (totals.cumsum() - totals / 2)[places], np.nan)


def _on_all_rows(matrix: CodedMatrix) -> Floats:
    side = column_side(matrix.cross_products())
    coding, numeric = side.coding, slice(side.coding.n_numeric)
    freedom = np.maximum(coding.widths - 1, 1)
    values = np.sqrt(side.squares() / np.minimum.outer(freedom, freedom))
    values[numeric, numeric] = side.select(coding.numeric).dense()
    return values


@np.errstate(invalid="ignore", divide="ignore")
def _pairwise(matrix: CodedMatrix) -> Floats:
    """Take the moments of each number x, of x² and of its presence, which serve every pair."""
    from scipy.sparse import coo_array

    table, coding, count = matrix.table, matrix.coding, matrix.coding.n_numeric
    x = matrix.standardized(slice(0, count), slice(None))
    columns = np.concatenate([x, x**2, table.numbers == table.numbers])
    names = [str(column) for column in range(len(columns))]
    as_they_are = replace(
        coding,
        numeric=names,
        centre=np.append(np.zeros(len(names)), coding.frequencies),
        scale=np.ones(len(names) + len(coding.frequencies)),
    )
    extended = replace(table, numeric=names, numbers=columns, has_missing=False)
    moments = CodedMatrix(extended, as_they_are).cross_products()
    value, square, present = (slice(1 + at * count, 1 + (at + 1) * count) for at in range(3))

    def centred(squares: Floats, sums: Floats, weight: Floats) -> Floats:
        variation = squares - sums**2 / weight
        return np.where(variation > NO_VARIANCE * weight, variation, np.nan)

    sums, both = moments.dense[value, present], moments.dense[present, present]
    variation = centred(moments.dense[square, present], sums, both)
    r = (moments.dense[value, value] - sums * sums.T / both) / np.sqrt(variation * variation.T)

    owners = np.repeat(np.arange(len(coding.levels)), coding.widths[count:])
    add = placement(owners, len(coding.levels))  # from levels to their variables
    sums, both = moments.sums[:, value], moments.sums[:, present]
    variation = centred(add @ moments.sums[:, square], add @ sums, add @ both)
    between = add @ (sums**2 * reciprocal(both)) - (add @ sums) ** 2 / (add @ both)
    eta = np.where(add @ (both > 0) > 1, np.sqrt(between.clip(0) / variation), np.nan)

    counts = coo_array(moments.pairs + moments.pairs.T)
    margins = (counts @ add.T).toarray()  # of each level, on the rows that have another variable
    first, second = counts.row, counts.col
    expected = margins[first, owners[second]] * margins[second, owners[first]]
    terms = coo_array((counts.data**2 * reciprocal(expected), (first, second)), counts.shape)
    phi2 = ((add @ terms @ add.T).toarray() - 1).clip(0)
    freedom = add @ (margins > 0) - 1
    freedom = np.minimum(freedom, freedom.T)
    return np.block([[r, eta.T], [eta, np.where(freedom > 0, np.sqrt(phi2 / freedom), np.nan)]])
