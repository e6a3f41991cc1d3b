"""The growing neural gas of Kerdels and Peters (2016), and its sparse codes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import scipy.sparse
from numpy.typing import NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _native
from ._estimator import Estimator
from ._inputs import Data, Seed, seeded, values_of

if TYPE_CHECKING:
    from typing_extensions import Self


class GrowingNeuralGas(Estimator):
    """Prototypes that cover the data, and edges whose histograms tell true neighbourhoods from gaps.

    Parameters
    ----------
    n_units : int, optional
        The gas stops growing at so many. Default 50.
    n_steps : int, optional
        The rows that `fit` draws and learns. Default 200,000.
    winner_rate, neighbor_rate : float, optional
        The share of the way to a row that its nearest unit and that unit's neighbours move. Default 0.05 and 0.0005.
    max_edge_age : int, optional
        Default 300.
    insert_every : int, optional
        Steps between the insertions of units. Default 1,000.
    insertion_error_factor, error_decay : float, optional
        What an insertion leaves of two units' errors, and what each step takes of all. Default 0.5 and 0.0005.
    utility_factor : float, optional
        Lets the gas remove useless units, so that it follows drifting data; try 3. Off by default.
    metric : "euclidean", "cosine" or float, optional
        A number is Minkowski's exponent. Default euclidean.
    n_bins : int, optional
        Of each edge's histogram. Default 16.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    prototypes_ : ndarray of shape (n_units, n_features)
    edges_ : ndarray of shape (n_edges, 2)
        The units at each edge's ends.
    histograms_ : ndarray of shape (n_edges, n_bins)
        Where rows fell along each edge, from its first unit to its second.
    strengths_ : ndarray of shape (n_edges,)
        From 0 for an edge across a gap to 1.
    n_steps_ : int
        The steps so far.

    Examples
    --------
    >>> angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 30_000)
    >>> gas = GrowingNeuralGas(n_units=12)
    >>> for batch in np.split(np.column_stack([np.cos(angles), np.sin(angles)]), 30):
    ...     gas = gas.partial_fit(batch)
    >>> gas.prototypes_.shape, len(gas.edges_)
    ((12, 2), 12)
    """

    _model: _native.Gas

    def __init__(
        self,
        n_units: int | None = None,
        *,
        n_steps: int | None = None,
        winner_rate: float | None = None,
        neighbor_rate: float | None = None,
        max_edge_age: int | None = None,
        insert_every: int | None = None,
        insertion_error_factor: float | None = None,
        error_decay: float | None = None,
        utility_factor: float | None = None,
        metric: str | float | None = None,
        n_bins: int | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.n_units = n_units
        self.n_steps = n_steps
        self.winner_rate = winner_rate
        self.neighbor_rate = neighbor_rate
        self.max_edge_age = max_edge_age
        self.insert_every = insert_every
        self.insertion_error_factor = insertion_error_factor
        self.error_decay = error_decay
        self.utility_factor = utility_factor
        self.metric = metric
        self.n_bins = n_bins
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _take(self, gas: _native.Gas) -> None:
        self._model, parts = gas, gas.parts()
        self.prototypes_: NDArray[np.float32] = parts["prototypes"]
        self.edges_: NDArray[np.int64] = parts["edges"]
        self.histograms_: NDArray[np.int64] = parts["histograms"]
        self.strengths_: NDArray[np.float64] = parts["strengths"]
        self.n_steps_: int = parts["steps"]

    def _nearest(self, X: Data) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        values = values_of(self._checked(X, reset=False))
        with self._monitor() as monitor:
            return self._model.nearest(values, monitor)

    def fit(self, X: Data, y: object = None) -> "Self":
        """Train a new gas on `n_steps` rows, drawn with replacement.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        self
        """
        values = values_of(self._checked(X, reset=True))
        with self._monitor() as monitor:
            self._take(_native.Gas.fit(values, seeded(self.get_params()), monitor))
        return self

    def partial_fit(self, X: Data, y: object = None) -> "Self":
        """Learn each row once, in order. The gas keeps the parameters that it was started with.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        self
        """
        earlier = getattr(self, "_model", None)
        values = values_of(self._checked(X, reset=earlier is None))
        with self._monitor() as monitor:
            self._take(_native.Gas.learn(earlier, values, seeded(self.get_params()), monitor))
        return self

    def predict(self, X: Data) -> NDArray[np.int64]:
        """Find each row's nearest unit.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self._nearest(X)[0]

    def score(self, X: Data, y: object = None) -> float:
        """The mean distance from a row to its nearest unit, negated so that higher is better.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        float
        """
        return -float(self._nearest(X)[1].mean(dtype=np.float64))


class SparseCoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, GrowingNeuralGas):
    """A `GrowingNeuralGas` that turns rows into sparse codes. A pipeline of several is the paper's hierarchy.

    Parameters
    ----------
    n_units : int, optional
        The gas stops growing at so many. Default 50.
    n_steps : int, optional
        The rows that `fit` draws and learns. Default 200,000.
    winner_rate, neighbor_rate : float, optional
        The share of the way to a row that its nearest unit and that unit's neighbours move. Default 0.05 and 0.0005.
    max_edge_age : int, optional
        Default 300.
    insert_every : int, optional
        Steps between the insertions of units. Default 1,000.
    insertion_error_factor, error_decay : float, optional
        What an insertion leaves of two units' errors, and what each step takes of all. Default 0.5 and 0.0005.
    utility_factor : float, optional
        Lets the gas remove useless units, so that it follows drifting data; try 3. Off by default.
    metric : "euclidean", "cosine" or float, optional
        A number is Minkowski's exponent. Default euclidean.
    n_bins : int, optional
        Of each edge's histogram. Default 16.
    output : {"relaxed", "one_hot", "prototype"}, optional
        A relaxed code is 1 at the row's unit, and the edge's strength at each of its neighbours. Default relaxed.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    unit_codes_ : sparse matrix with a row for each unit
        The code of every row that it is nearest to. The attributes of the gas are there too.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> codes = SparseCoder(n_units=30, n_steps=40_000).fit_transform(load_digits().data)
    >>> codes.shape, float(codes.max())
    ((1797, 30), 1.0)
    """

    def __init__(
        self,
        n_units: int | None = None,
        *,
        n_steps: int | None = None,
        winner_rate: float | None = None,
        neighbor_rate: float | None = None,
        max_edge_age: int | None = None,
        insert_every: int | None = None,
        insertion_error_factor: float | None = None,
        error_decay: float | None = None,
        utility_factor: float | None = None,
        metric: str | float | None = None,
        n_bins: int | None = None,
        output: str | None = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.n_units = n_units
        self.n_steps = n_steps
        self.winner_rate = winner_rate
        self.neighbor_rate = neighbor_rate
        self.max_edge_age = max_edge_age
        self.insert_every = insert_every
        self.insertion_error_factor = insertion_error_factor
        self.error_decay = error_decay
        self.utility_factor = utility_factor
        self.metric = metric
        self.n_bins = n_bins
        self.output = output
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    @property
    def _n_features_out(self) -> int:
        return int(self.unit_codes_.shape[1])

    def _take(self, gas: _native.Gas) -> None:
        width, codes = gas.unit_codes({"output": self.output})
        columns, values = (np.concatenate(part) for part in zip(*codes, strict=True))
        starts = np.cumsum([0, *(len(own) for own, _ in codes)])
        self.unit_codes_ = scipy.sparse.csr_matrix((values, columns, starts), (len(codes), width), np.float32)
        super()._take(gas)

    def transform(self, X: Data) -> Any:
        """Give each row its code.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        CSR matrix with a row for each of `X`
        """
        units = self.predict(X)
        return self.unit_codes_[units]
