"""Extreme learning machines."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _native
from ._estimator import Estimator
from ._inputs import Data, Seed, seeded, unwrapped, values_of

if TYPE_CHECKING:
    from typing_extensions import Self


class Machine(Estimator):
    _model: _native.Machine

    def __init__(
        self,
        n_neurons: int | None = None,
        *,
        activation: str | None = None,
        linear_inputs: bool | None = None,
        ridge: float | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.n_neurons = n_neurons
        self.activation = activation
        self.linear_inputs = linear_inputs
        self.ridge = ridge
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        return tags

    def _examples(self, X: Data, y: Data, **options: bool) -> tuple[NDArray[np.float64], NDArray[Any]]:
        self._forget()
        X, y = validate_data(self, unwrapped(X), y, dtype=np.float64, order="C", **options)
        return np.require(X, requirements="A"), y

    def _outputs(self, X: Data) -> NDArray[np.float64]:
        check_is_fitted(self)
        X = validate_data(self, unwrapped(X), reset=False, dtype=np.float64, order="C")
        with self._monitor() as monitor:
            return self._model.outputs(np.require(X, requirements="A"), monitor).astype(np.float64)


class ELMRegressor(MultiOutputMixin, RegressorMixin, Machine):
    """Least squares on a layer of random neurons. It standardises its inputs, and holds targets in 32 bits.

    Parameters
    ----------
    n_neurons : int, optional
        Default 20.
    activation : {"sigmoid", "tanh", "rbf", "linear"}, optional
        Default sigmoid.
    linear_inputs : bool, optional
        Whether the first neurons pass on the inputs, one each. Default False.
    ridge : float, optional
        The penalty on the squared output weights. Default 0.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Examples
    --------
    >>> x = np.linspace(0, 5, 200)
    >>> ELMRegressor().fit(x[:, None], np.sin(x)).predict([[np.pi / 2]]).round(2).tolist()
    [1.0]
    """

    def fit(self, X: Data, y: Data) -> "Self":
        """Draw the neurons, and fit their weights.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,) or (n_samples, n_targets)

        Returns
        -------
        self
        """
        X, y = self._examples(X, y, multi_output=True, y_numeric=True)
        self._is_flat = y.ndim == 1
        targets = values_of(y.astype(np.float64).reshape(len(X), -1))
        with self._monitor() as monitor:
            self._model = _native.Machine.regress(X, targets, seeded(self.get_params()), monitor)
        return self

    def predict(self, X: Data) -> NDArray[np.float64]:
        """Predict the targets.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,) or (n_samples, n_targets)
        """
        outputs = self._outputs(X)
        return outputs[:, 0] if self._is_flat else outputs


class ELMClassifier(ClassifierMixin, Machine):
    """An `ELMRegressor` with an output for each class, of which the largest wins.

    Parameters
    ----------
    n_neurons : int, optional
        Default 20.
    activation : {"sigmoid", "tanh", "rbf", "linear"}, optional
        Default sigmoid.
    linear_inputs : bool, optional
        Whether the first neurons pass on the inputs, one each. Default False.
    ridge : float, optional
        The penalty on the squared output weights. Default 0.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, y = load_digits(return_X_y=True)
    >>> ELMClassifier(n_neurons=400).fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    def fit(self, X: Data, y: Data) -> "Self":
        """Draw the neurons, and fit their weights.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : array-like of shape (n_samples,)

        Returns
        -------
        self
        """
        X, y = self._examples(X, y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        with self._monitor() as monitor:
            self._model = _native.Machine.classify(X, labels.tolist(), seeded(self.get_params()), monitor)
        return self

    def decision_function(self, X: Data) -> NDArray[np.float64]:
        """Give each class's output; of two classes, the second less the first.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_classes) or (n_samples,)
        """
        outputs = self._outputs(X)
        return outputs[:, 1] - outputs[:, 0] if outputs.shape[1] == 2 else outputs

    def predict(self, X: Data) -> NDArray[Any]:
        """Predict the classes.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        best = self._outputs(X).argmax(axis=1)
        return np.asarray(self.classes_[best])
