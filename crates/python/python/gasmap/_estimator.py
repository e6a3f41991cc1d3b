"""What all estimators have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ._inputs import Cells, Data, checks, is_anndata, unwrapped
from ._monitor import Monitor

STATE = ("_model", "_rep", "_rows", "_row_index", "_about")


class Estimator(BaseEstimator):
    n_jobs: int | None
    verbose: bool | None
    #: Whether the native code looks for NaN itself, and knows what to do with it.
    _finds_missing = False
    #: What it holds once it is fitted.
    _model: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def _forget(self) -> None:
        """A fit that fails must not leave the earlier model under the new columns."""
        for name in [name for name in vars(self) if name.endswith("_") or name in STATE]:
            delattr(self, name)

    def _checked(self, X: Data, *, reset: bool) -> Data:
        if reset:
            self._forget()
        else:
            check_is_fitted(self)
        if is_anndata(X):
            X = Cells.of(X, getattr(self, "_rep", "X" if hasattr(self, "feature_names_in_") else None))
        if isinstance(X, Cells) and reset:
            self._rep = X.rep
        values = unwrapped(X)
        options = checks(values, allow_nan=self._finds_missing)
        if not isinstance(X, Cells) or X.rep != "X" or not (reset or hasattr(self, "feature_names_in_")):
            return validate_data(self, values, reset=reset, **options)
        names = np.array(X.adata.var_names, object)
        if reset:
            self.n_features_in_, self.feature_names_in_ = len(names), names
        elif not np.array_equal(names, self.feature_names_in_):
            raise ValueError("`var_names` are not those of the fit; select `adata[:, model.feature_names_in_]`")
        return check_array(values, input_name="X", **options)

    def _monitor(self) -> Monitor:
        return Monitor(self.n_jobs, self.verbose)
