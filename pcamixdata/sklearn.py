"""PCAmix as a scikit-learn transformer. This needs the `sklearn` extra."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.core.eigen import SignRule
from pcamixdata.core.table import WeightType
from pcamixdata.errors import InputError, check_count, quoted, require_extra
from pcamixdata.interpret.reconstruction import reconstruct
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.preparation.choices import MissingRule, Ordinal
from pcamixdata.preparation.prepare import prepare
from pcamixdata.results.analysis import Result
from pcamixdata.results.labels import axis_labels
from pcamixdata.tables.frames import TableLike, as_frame
from pcamixdata.tables.prepared import UnknownRule

require_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402


class PCAmixTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn a mixed table, missing values and all, into its scores on the first principal axes.

    The training rows go through `prepare` first, and other rows are prepared in the same way.

    Parameters
    ----------
    n_components
        The number of axes. It is cut to the rank.
    rotate
        Rotate the axes by varimax.
    categorical
        Names or positions of columns to take as categories, whatever their types.
    unknown
        What to do about a level that the fit never saw, as in `predict`.
    sign
        The sign rule, as in `PCAmix`.
    keep
        Names or positions of columns that `prepare` must not touch.
    missing, ncp, ordinal, pool, yeojohnson
        The choices of `prepare`, which are learned from the training rows alone.
    weight_type
        What `sample_weight` holds, as in `PCAmix`.

    Attributes
    ----------
    result_
        The full result of `PCAmix` or `PCArot`. It holds a copy of the training rows.
    changes_
        What `prepare` did to the training rows.
    constants_
        The columns that did not vary in the training rows, with their values. They cannot
        affect an axis, so they are left out of `result_`.
    n_components_, n_features_in_, feature_names_in_
        As usual in scikit-learn.

    Examples
    --------
    >>> from pcamixdata import load_gironde
    >>> PCAmixTransformer(2).fit_transform(load_gironde().housing)[:2].round(2)
    array([[ 2.36,  0.02],
           [-0.88,  0.12]])
    """

    def __init__(
        self,
        n_components: int = 5,
        rotate: bool = False,
        categorical: Iterable[str | int] | None = None,
        unknown: UnknownRule = "ignore",
        sign: SignRule = "sum",
        *,
        keep: Iterable[str | int] | None = None,
        missing: MissingRule = "keep",
        ncp: int = 2,
        ordinal: Ordinal | None = None,
        pool: float | None = None,
        yeojohnson: bool = False,
        weight_type: WeightType = "sampling",
    ) -> None:
        self.n_components = n_components
        self.rotate = rotate
        self.categorical = categorical
        self.unknown = unknown
        self.sign = sign
        self.keep = keep
        self.missing = missing
        self.ncp = ncp
        self.ordinal = ordinal
        self.pool = pool
        self.yeojohnson = yeojohnson
        self.weight_type = weight_type

    def fit(self, X: TableLike, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the axes. `sample_weight` has a weight for each row, in order; `y` is ignored."""
        self.__dict__.pop("result_", None)  # a fit that fails must not leave the last one in place
        ndim = check_count("n_components", self.n_components)
        frame = self._as_frame(X, reset=True)
        weights = None if sample_weight is None else np.asarray(sample_weight)
        categorical = _named(frame, "categorical", self.categorical)
        prepared = prepare(
            frame,
            categorical=categorical,
            keep=_named(frame, "keep", self.keep),
            missing=self.missing,
            ncp=self.ncp,
            ordinal=_named_ordinal(frame, self.ordinal),
            pool=self.pool,
            yeojohnson=self.yeojohnson,
            weight_row=weights,
            weight_type=self.weight_type,
        )
        result = PCAmix(prepared, ndim=ndim, sign=self.sign)
        left_out = frame.drop(columns=result.fit.coding.names)
        self.constants_ = _constants(left_out if weights is None else left_out[weights > 0])
        self.changes_ = prepared.changes
        self.n_components_ = result.ndim
        # prepare gives every category that dtype, which inverse_transform undoes.
        changed = {*categorical, *self.changes_["column"]}
        self._dtypes = frame.dtypes[[n for n in result.fit.coding.levels if n not in changed]]
        self.result_: Result = (
            PCArot(result, result.ndim) if self.rotate and result.ndim > 1 else result
        )
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    def fit_transform(self, X: TableLike, y: Any = None, sample_weight: Any = None) -> Floats:
        """Find the axes and return the scores, reading the table once."""
        fit = self.fit(X, y, sample_weight).result_.fit
        if "" in self.changes_["column"].array:  # a row of totals was not fitted
            return self.transform(X)
        return fit.matrix.times(fit.axes.directions)

    def transform(self, X: TableLike) -> Floats:
        """Return the scores of some rows."""
        check_is_fitted(self)
        scores = predict(self.result_, self._as_frame(X, reset=False), unknown=self.unknown)
        return scores.to_numpy(copy=True)

    def inverse_transform(self, X: TableLike) -> pd.DataFrame | np.ndarray:
        """Rebuild a table from scores, as `reconstruct` does. A fit on an array gives an array."""
        check_is_fitted(self)
        table = reconstruct(self.result_, X).astype(self._dtypes)
        constants = pd.DataFrame(self.constants_, table.index)
        table = pd.concat([table, constants], axis=1).reindex(columns=self._names())
        return table if hasattr(self, "feature_names_in_") else table.to_numpy()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return `predict`'s names for the axes: dim 1, dim 2, ... or dim1.rot, dim2.rot, ..."""
        check_is_fitted(self)
        self._names(input_features)
        return axis_labels(self.n_components_, self.result_.is_rotated).to_numpy(object)

    def _names(self, expected: Any = None) -> list[str]:
        """Return the columns' names, or x0, x1, ..., after checking them against any expected."""
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(self.n_features_in_)])
        if expected is not None:
            names = OneToOneFeatureMixin.get_feature_names_out(self, expected)
        return list(names)

    def _as_frame(self, X: TableLike, reset: bool) -> pd.DataFrame:
        if hasattr(X, "to_pandas"):
            X = X.to_pandas()  # an Arrow table may count pandas' index among its columns
        elif not isinstance(X, pd.DataFrame):
            # numpy would turn a list's numbers into text if any of its cells were text.
            cells = np.array(X, object) if isinstance(X, list) else X
            X = check_array(
                cells, dtype=None, ensure_all_finite=False, ensure_min_samples=1 + reset
            )
            if X.dtype == object and not all(map(pd.api.types.is_scalar, X.flat)):
                raise TypeError("Each cell of the X argument must be a string or a number.")
        validate_data(self, X, reset=reset, skip_check_array=True)
        return as_frame(X).set_axis(self._names(), axis=1)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _named(frame: pd.DataFrame, argument: str, given: Any) -> list[str]:
    """Return the names of columns that are given by name or by position."""
    wanted = [given] if isinstance(given, str | int) else [] if given is None else list(given)
    known = dict(enumerate(frame.columns)) | dict(zip(frame.columns, frame.columns, strict=True))
    if any(isinstance(key, bool | np.bool_) or key not in known for key in wanted):
        raise InputError(
            f"{argument} must list names or positions among {quoted(frame.columns)}; "
            f"got {quoted(wanted)}."
        )
    return [known[key] for key in wanted]


def _named_ordinal(frame: pd.DataFrame, given: Ordinal | None) -> Ordinal:
    if isinstance(given, bool):
        return given
    names = _named(frame, "ordinal", given)
    return dict(zip(names, given.values(), strict=True)) if isinstance(given, Mapping) else names


def _constants(frame: pd.DataFrame) -> dict[str, Any]:
    """Return the value of each column that has one at most."""
    present = {name: frame[name].dropna() for name in frame.columns}
    return {
        name: next(iter(cells), np.nan)
        for name, cells in present.items()
        if cells.astype(str).nunique() < 2
    }
