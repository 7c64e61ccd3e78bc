"""PCAmix as a scikit-learn transformer. This needs the `sklearn` extra."""

from collections.abc import Iterable
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from pcamixdata.core.arrays import Floats
from pcamixdata.errors import ConstantColumnsError, InputError, check_count, quoted, require_extra
from pcamixdata.interpret.reconstruction import reconstruct
from pcamixdata.methods.pcamix import PCAmix
from pcamixdata.methods.pcarot import PCArot
from pcamixdata.methods.prediction import predict
from pcamixdata.results.analysis import Result
from pcamixdata.results.labels import axis_labels
from pcamixdata.tables.frames import TableLike, as_frame

require_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_array, check_is_fitted, validate_data  # noqa: E402


class PCAmixTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn a mixed table, gaps and all, into its scores on the first principal axes.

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

    Attributes
    ----------
    result_
        The full result of `PCAmix` or `PCArot`. It holds a copy of the training rows.
    constants_
        The columns that did not vary in the training rows, with their values. They cannot
        affect an axis, so they are left out of `result_`.
    n_components_, n_features_in_, feature_names_in_
        As usual in scikit-learn.
    """

    def __init__(
        self,
        n_components: int = 5,
        rotate: bool = False,
        categorical: Iterable[str | int] | None = None,
        unknown: Literal["warn", "ignore", "error"] = "ignore",
        sign: Literal["sum", "largest"] = "sum",
    ) -> None:
        self.n_components = n_components
        self.rotate = rotate
        self.categorical = categorical
        self.unknown = unknown
        self.sign = sign

    def fit(self, X: TableLike, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the axes. `sample_weight` has a weight for each row, in order; `y` is ignored."""
        frame = self._as_frame(X, reset=True)
        options: dict[str, Any] = {
            "ndim": check_count("n_components", self.n_components),
            "weight_row": None if sample_weight is None else np.asarray(sample_weight),
            "sign": self.sign,
        }
        if declared := self._declared(frame):
            frame = frame.astype(dict.fromkeys(declared, "category"))
        self.constants_: dict[str, Any] = {}
        result: Result
        try:
            result = PCAmix(frame, **options)
        except ConstantColumnsError as error:
            if len(error.columns) == frame.shape[1]:
                raise
            counted = frame if sample_weight is None else frame[options["weight_row"] > 0]
            for name in error.columns:
                self.constants_[name] = next(iter(counted[name].dropna()), np.nan)
            result = PCAmix(frame.drop(columns=error.columns), **options)
        self.result_ = PCArot(result, result.ndim) if self.rotate and result.ndim > 1 else result
        self.n_components_ = result.ndim
        return self

    def fit_transform(self, X: TableLike, y: Any = None, sample_weight: Any = None) -> Floats:
        """Find the axes and return the scores, reading the table once."""
        fit = self.fit(X, y, sample_weight).result_.fit
        return fit.matrix.times(fit.axes.directions)

    def transform(self, X: TableLike) -> Floats:
        """Return the scores of some rows."""
        check_is_fitted(self)
        scores = predict(self.result_, self._as_frame(X, reset=False), unknown=self.unknown)
        return scores.to_numpy(copy=True)

    def inverse_transform(self, X: TableLike) -> pd.DataFrame | np.ndarray:
        """Rebuild a table from scores, as `reconstruct` does. A fit on an array gives an array."""
        check_is_fitted(self)
        table = reconstruct(self.result_, X)
        constants = pd.DataFrame(self.constants_, table.index)
        table = pd.concat([table, constants], axis=1)[self._names()]
        return table if hasattr(self, "feature_names_in_") else table.to_numpy()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return `predict`'s names for the axes: dim1, dim2, ... or dim1.rot, dim2.rot, ..."""
        self._names(input_features)
        return axis_labels(self.n_components_, self.result_.is_rotated).to_numpy(object)

    def _names(self, expected: Any = None) -> list[str]:
        """Return the columns' names, or x0, x1, ..., after checking them against any expected."""
        return list(OneToOneFeatureMixin.get_feature_names_out(self, expected))

    def _as_frame(self, X: TableLike, reset: bool) -> pd.DataFrame:
        if not (isinstance(X, pd.DataFrame) or hasattr(X, "to_pandas")):
            # numpy would turn a list's numbers into text if any of its cells were text.
            cells = np.array(X, object) if isinstance(X, list) else X
            X = check_array(
                cells, dtype=None, ensure_all_finite=False, ensure_min_samples=1 + reset
            )
            if X.dtype == object and not all(map(pd.api.types.is_scalar, X.flat)):
                raise TypeError("Each cell of the X argument must be a string or a number.")
        validate_data(self, X, reset=reset, skip_check_array=True)
        return as_frame(X).set_axis(self._names(), axis=1)

    def _declared(self, frame: pd.DataFrame) -> list[str]:
        given = [] if self.categorical is None else self.categorical
        wanted = [given] if isinstance(given, str | int) else list(given)
        known = dict(enumerate(frame.columns)) | dict(
            zip(frame.columns, frame.columns, strict=True)
        )
        if any(isinstance(key, bool | np.bool_) or key not in known for key in wanted):
            raise InputError(
                f"categorical must list names or positions among {quoted(frame.columns)}; "
                f"got {quoted(wanted)}."
            )
        return [known[key] for key in wanted]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
