"""What all estimators have in common."""

from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from ._inputs import Data, checks, unwrapped
from ._monitor import Monitor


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
        for name in [name for name in vars(self) if name.endswith("_") or name in ("_model", "_rows", "_about")]:
            delattr(self, name)

    def _checked(self, X: Data, *, reset: bool) -> Data:
        if reset:
            self._forget()
        else:
            check_is_fitted(self)
        X = unwrapped(X)
        return validate_data(self, X, reset=reset, **checks(X, allow_nan=self._finds_missing))

    def _monitor(self) -> Monitor:
        return Monitor(self.n_jobs, self.verbose)
