"""What all estimators have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_array
from sklearn.utils.validation import check_is_fitted, validate_data

from ._inputs import Cells, Data, checks, is_anndata, unwrapped
from ._monitor import Monitor

OF_ROWS = ("_rows", "_row_index", "_about", "_has_genes", "_cleaned")
STATE = ("_model", "_rep", *OF_ROWS)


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
        X = self._cells(X) or X
        if isinstance(X, Cells) and reset:
            self._rep = X.rep
        values = unwrapped(X)
        options = checks(values, allow_nan=self._finds_missing)
        names = X.names() if isinstance(X, Cells) else None
        if names is None or not (reset or hasattr(self, "feature_names_in_")):
            return validate_data(self, values, reset=reset, **options)
        if reset:
            self.n_features_in_, self.feature_names_in_ = len(names), np.array(names, object)
        elif getattr(self, "kind_", None) != "counts" and names != list(self.feature_names_in_):
            raise ValueError("`var_names` are not those of the fit; select `adata[:, model.feature_names_in_]`")
        return check_array(values, input_name="X", **options)

    def _cells(self, X: Data) -> Cells | None:
        """An AnnData is read as the fitted one was."""
        if not is_anndata(X):
            return X if isinstance(X, Cells) else None
        wants_genes = hasattr(self, "feature_names_in_") or getattr(self, "kind", None) == "counts"
        return Cells.of(X, getattr(self, "_rep", "X" if wants_genes else None))

    def _monitor(self) -> Monitor:
        return Monitor(self.n_jobs, self.verbose)
