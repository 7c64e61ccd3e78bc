"""Parallel analysis: which axes stand out from those of unrelated variables."""

from dataclasses import dataclass, replace
from numbers import Real

import numpy as np
import pandas as pd

from pcamixdata.core.answers import nonresponse_shares
from pcamixdata.core.arrays import Floats, Integers, Sparse
from pcamixdata.core.blas import one_blas_thread
from pcamixdata.core.coded import CodedMatrix
from pcamixdata.core.coding import Coding
from pcamixdata.core.eigen import ROUGH, Symmetric, eigenpairs, rough_eigenvalues
from pcamixdata.core.fit import Fit, remeasure
from pcamixdata.core.sides import Side
from pcamixdata.core.table import MISSING_LEVEL, Table
from pcamixdata.errors import InputError, check_count
from pcamixdata.results.analysis import Result, check_result
from pcamixdata.results.labels import axis_labels
from pcamixdata.results.notes import MOSTLY
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.progress import with_progress

FEWEST_DRAWS, MOST_DRAWS = 20, 200  # 20 is the least that has a 95th percentile
DRAWN_CELLS = 20_000_000  # of Z, in all draws together, where that allows more than the fewest
# With this many rows, and this many for each column, noise shrinks as the root of the rows.
SAMPLED_ROWS, ROWS_PER_COLUMN = 50_000, 200
FIRST_AXES = 12  # are compared; if all of them pass, then twice as many


@dataclass(frozen=True, repr=False, eq=False)
class ParallelAnalysis(Slots):
    """The result of `parallel_analysis`."""

    _result: Result
    _table: pd.DataFrame
    _axes: list[int]

    @slot
    def result(self) -> Result:
        """The analysis whose axes were compared, before any rotation."""
        return self._result

    @slot
    def table(self) -> pd.DataFrame:
        """The leading eigenvalues and their thresholds. An axis of non-response has none."""
        return self._table

    @slot
    def axes(self) -> list[int]:
        """The axes that stand out from noise, counted from 1."""
        return self._axes

    @slot
    def ndim(self) -> int:
        """The number of axes to keep, so that all those that stand out are among them."""
        return max(self._axes, default=0)

    def sections(self) -> list[Section]:
        found = ", ".join(map(str, self._axes)) or "none"
        heading = f"Parallel analysis. The axes that stand out from noise: {found}"
        return [heading, self._table.head(self.ndim + 3).round(4), self.directory(self.keys())]


@one_blas_thread()
def parallel_analysis(res: Result, percentile: float = 95, *, seed: int = 0) -> ParallelAnalysis:
    """Compare the eigenvalues with those of tables in which each variable is shuffled.

    Missing values stay where they are, and who answered is left out of the comparison. So an axis
    of non-response neither counts as structure nor hides the axes behind it.

    Parameters
    ----------
    res
        A result of `PCAmix`, `PCArot` or `MFAmix` that has its rows.
    percentile
        An axis stands out if it, and each one before it, is above this percentile of the shuffled
        tables. There are 200 of those, or as few as 20 for a large table.
    seed
        Seeds the shuffles.

    Returns
    -------
    ParallelAnalysis

    Examples
    --------
    >>> from pcamixdata import PCAmix, load_gironde, parallel_analysis
    >>> parallel_analysis(PCAmix(load_gironde().employment)).axes
    [1, 2, 3, 4]
    """
    res = check_result(res).unrotated
    if not (isinstance(percentile, Real) and 1 < percentile <= 100):
        raise InputError(f"percentile must be above 1 and at most 100; got {percentile!r}.")
    fit, seed = res.fit, check_count("seed", seed, least=0)
    table = _without_missing_levels(fit.matrix.table.observed)
    side, count = remeasure(table), FIRST_AXES
    while True:
        answered = eigenpairs(_answers_only(side, fit), count).values[:count]
        if not len(answered):
            raise InputError("No variable has two different answers. There is nothing to shuffle.")
        noise = _noise_eigenvalues(fit, CodedMatrix(table, side.coding), len(answered), seed)
        # This kind of percentile is passed by noise at just the stated rate, however few the draws.
        thresholds = np.percentile(noise, percentile, axis=0, method="weibull")
        passed = int(np.cumprod(answered > thresholds * (1 + ROUGH)).sum())
        if passed < count:
            break
        count *= 2
    eigenvalues, places = _places_among_axes(fit, side.coding, answered)
    found = pd.DataFrame({"Eigenvalue": eigenvalues}, axis_labels(len(eigenvalues)))
    # Missing or filled cells set an eigenvalue apart from that of the answers. Its threshold moves
    # in the same ratio, so that the table and the scree plot show the comparison that was made.
    thresholds = (thresholds / answered)[: len(places)] * eigenvalues[places]
    found["Threshold"] = pd.Series(thresholds, found.index[places])
    return ParallelAnalysis(res, found, (places[:passed] + 1).tolist())


def _answers_only(side: Side, fit: Fit) -> Symmetric:
    """Return the matrix of PCAmix, with each missing level moved to the centre of its variable."""
    roots = np.sqrt(side.coding.per_column(fit.principal.weights))
    return side.weighted(roots, without=_presence_directions(side.coding))


def _presence_directions(coding: Coding) -> Sparse | None:
    """Return a unit vector along √f for each categorical variable that has missing values."""
    from scipy.sparse import csr_array

    names = [name for name in coding.missing if name in coding.levels]
    if not names:
        return None
    columns = coding.columns(names)
    owners = np.repeat(np.arange(len(names)), coding.widths[coding.positions(names)])
    totals = np.bincount(owners, coding.centre[columns])[owners]
    entries = np.sqrt(coding.centre[columns] / np.where(totals > 0, totals, 1))
    return csr_array((entries, (columns, owners)), (coding.n_columns, len(names)))


def _without_missing_levels(table: Table) -> Table:
    """Turn the level that stands for missing values back into missing values."""
    changes = {}
    for name, factor in table.factors.items():
        if MISSING_LEVEL in factor.levels:
            at, codes = factor.levels.index(MISSING_LEVEL), list(range(1, len(factor.levels)))
            changes[name] = np.delete(factor.levels, at).tolist(), [*codes[:at], 0, *codes[at:]]
    return table.relevelled(changes) if changes else table


def _places_among_axes(fit: Fit, coding: Coding, answered: Floats) -> tuple[Floats, Integers]:
    """Return the fit's leading eigenvalues, and the places of those that are not non-response."""
    skipped = sum(name in coding.levels for name in coding.missing)
    if not skipped and fit.matrix.table.before_imputation is None:
        return answered, np.arange(len(answered))
    axes = fit.refit(ndim=len(answered) + min(skipped, FIRST_AXES)).principal
    places = np.flatnonzero(nonresponse_shares(axes) <= MOSTLY)[: len(answered)]
    return axes.variances[: places.max(initial=0) + 1], places


def _noise_eigenvalues(fit: Fit, matrix: CodedMatrix, count: int, seed: int) -> Floats:
    """Return the leading eigenvalues of each shuffled table."""
    table, coding, random = matrix.table, matrix.coding, np.random.default_rng(seed)
    sample, share = _sample(table, max(SAMPLED_ROWS, ROWS_PER_COLUMN * coding.n_columns), random)
    draws = np.clip(DRAWN_CELLS // (len(sample) * coding.n_columns), FEWEST_DRAWS, MOST_DRAWS)
    answered = {name: np.flatnonzero(sample.is_present(name)) for name in coding.missing}
    found = [
        rough_eigenvalues(_answers_only(remeasure(_shuffled(sample, answered, random)), fit), count)
        for _ in with_progress(range(draws), "Shuffling", "tables")
    ]
    # Without any noise, each variable would give its weight once for each degree of freedom.
    exact = np.sort(np.repeat(fit.principal.weights, np.maximum(coding.widths - 1, 1)))[::-1]
    return exact[:count] + np.sqrt(share) * (np.array(found) - exact[:count])


def _sample(table: Table, most_rows: int, random: np.random.Generator) -> tuple[Table, float]:
    """Return rows to shuffle, and their share of the observations that the table stands for."""
    if table.weights is not None and table.weight_type == "counts":
        total = table.weights.sum()
        size = int(np.clip(round(total), 2, most_rows))
        # Evenly spaced along the counts, so that if they are all taken, each row is just repeated.
        places = (np.arange(size) + random.random()) * (total / size)
        rows = table.weights.cumsum().searchsorted(places, "right").clip(max=len(table) - 1)
        return table.take(rows).reweighted(None), size / total
    counted = np.arange(len(table)) if table.weights is None else np.flatnonzero(table.weights)
    if len(counted) <= most_rows:
        return table.take(counted), 1.0
    rows = np.sort(random.choice(counted, most_rows, replace=False))
    return table.take(rows), most_rows / len(counted)


def _shuffled(table: Table, answered: dict[str, np.ndarray], random: np.random.Generator) -> Table:
    """Shuffle each variable among the rows that have it, which leaves the variables unrelated."""

    def shuffle(name: str) -> np.ndarray:
        values = table.values(name)
        if name not in answered:
            return values.take(random.permutation(len(values)))
        shuffled = values.copy()
        shuffled[answered[name]] = values.take(random.permutation(answered[name]))
        return shuffled

    if table.has_missing:
        numbers = np.array([shuffle(name) for name in table.numeric])
    else:
        numbers = random.permuted(table.numbers, axis=1)
    factors = {name: replace(own, codes=shuffle(name)) for name, own in table.factors.items()}
    return replace(table, numbers=numbers, factors=factors)
