"""Choosing the number of axes for imputation, by cross-validation."""

from dataclasses import dataclass
from numbers import Real

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.cross_validation import HiddenCells, split_counts
from pcamixdata.core.imputation import Imputation
from pcamixdata.core.table import WeightType
from pcamixdata.errors import InputError, check_count
from pcamixdata.preparation.imputation import Method, Settings, read_whole
from pcamixdata.results.printing import Section
from pcamixdata.results.slots import Slots, slot
from pcamixdata.tables.frames import TableLike
from pcamixdata.tables.progress import with_progress


@dataclass(frozen=True, repr=False, eq=False)
class NcpEstimate(Slots):
    """The result of `estim_ncpFAMD`."""

    _axes: range
    _criterion: Floats
    _most_axes: int

    @slot
    def ncp(self) -> int:
        """The number of axes with the least error, to give to `imputeFAMD`."""
        return self._axes[int(self._criterion.argmin())]

    @slot
    def criterion(self) -> pd.Series:
        """The squared error on the hidden cells for each ncp. The means give about 1."""
        return pd.Series(self._criterion, pd.Index(self._axes, name="ncp"), name="criterion")

    def sections(self) -> list[Section]:
        verdict = f"Axes for imputation: {self.ncp}"
        if self.ncp == self._axes[-1] < self._most_axes:
            verdict += ". No more were tried, so a higher ncp_max may do better."
        return [verdict, self.criterion.round(4).to_frame(), self.directory(self.keys())]


def estim_ncpFAMD(
    X: TableLike,
    ncp_min: int = 0,
    ncp_max: int = 5,
    nbsim: int = 100,
    pNA: float = 0.05,
    *,
    method: Method = "regularized",
    seed: int = 0,
    weight_row: TableLike = None,
    weight_type: WeightType = "sampling",
) -> NcpEstimate:
    """Find the number of axes with which `imputeFAMD` best recovers cells that are hidden from it.

    The error is measured on standardized variables, so their units do not matter. In R they do.

    Parameters
    ----------
    X
        A table in memory, or a result of `prepare` or `yeojohnson`.
    ncp_min, ncp_max
        The fewest and the most axes to try. Both are cut as `imputeFAMD` cuts `ncp`.
    nbsim
        How many times to hide cells. On a large table, a few times are enough.
    pNA
        The share of the present cells to hide each time.
    method
        As for `imputeFAMD`.
    seed
        The same seed hides the same cells.
    weight_row, weight_type
        As for `imputeFAMD`. The errors are weighted too.

    Returns
    -------
    NcpEstimate

    Examples
    --------
    >>> from pcamixdata import estim_ncpFAMD, load_decathlon
    >>> estimate = estim_ncpFAMD(load_decathlon().iloc[:, :10])
    >>> estimate.ncp
    4
    >>> estimate.criterion.round(2).tolist()
    [1.03, 0.88, 0.85, 0.84, 0.82, 0.89]
    """
    settings, ncp_min = Settings(method), check_count("ncp_min", ncp_min, 0)
    ncp_max, nbsim = check_count("ncp_max", ncp_max, ncp_min), check_count("nbsim", nbsim)
    rng = np.random.default_rng(check_count("seed", seed, 0))
    if not isinstance(pNA, Real) or not 0 < pNA < 1:
        raise InputError(f"pNA must be a share between 0 and 1, such as 0.05; got {pNA!r}.")
    whole = Imputation.of(split_counts(read_whole(X, weight_row, weight_type)[1]), settings.ridge)
    axes = range(min(ncp_min, whole.most_axes), min(ncp_max, whole.most_axes) + 1)
    errors, variance = np.zeros(len(axes)), 0.0
    for _ in with_progress(range(nbsim), "Cross-validating", "simulations"):
        hidden = HiddenCells(whole, pNA, rng)
        errors += list(hidden.errors(axes))
        variance += hidden.variance
    if not variance:
        raise InputError("No cell could be hidden in so small a table. Raise nbsim, or change pNA.")
    return NcpEstimate(axes, errors / variance, whole.most_axes)
