"""Maps."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._clusterer import Clusterer
from ._inputs import Data, Seed
from ._pipeline import Pipelined

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from typing_extensions import Self

Layout: TypeAlias = str | Sequence[int] | NDArray[Any] | None


class Mapper(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Pipelined):
    layout: Layout
    embedding_: NDArray[np.float64]

    @property
    def _n_features_out(self) -> int:
        return int(self._outline()["axes"])

    def _layout(self) -> Layout:
        if self.layout is None or isinstance(self.layout, str) or np.ndim(self.layout) != 2:
            return self.layout
        given = np.asarray(self.layout)
        return given if given.dtype == bool else given.astype(np.float64)

    def fit_transform(self, X: Data, y: object = None, **params: Any) -> NDArray[np.float64]:
        """Make the map, and return `embedding_`.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored
        **params
            Those of ``fit``.

        Returns
        -------
        ndarray of shape (n_samples, n_components)
        """
        self.fit(X, y, **params)
        return self.embedding_.copy()

    def transform(self, X: Data) -> NDArray[np.float64]:
        """Place new rows. On fixed points they share those of fitted rows.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples, n_components)
        """
        return self._answer(X, "position")


class Atlas(Mapper, Clusterer):
    """A `Clusterer` that also makes a map. It stands in for UMAP or t-SNE.

    On every layout but the free one, each row has a point of its own.

    Parameters
    ----------
    layout : str, (width, height), mask or points, optional
        Where rows may lie: "grid", "hex", "disc", "line", "uniform", "gaussian", "free"; a grid of a given size;
        a grid in the shape of a 2-D boolean array; or an array with at least a point for each row.
        Default "free", or a grid where rows are pinned.
    n_components : {1, 2, 3}, optional
        The map's axes. Given alone, it chooses a free layout, or for 1 a line.
    n_clusters : int, optional
        By default the data decides.
    level : int, optional
        Which level gives `labels_`, from 1 for the broadest. By default the most useful one.
    kind : {"table", "vectors", "counts", "texts", "photos", "plain"}, optional
        What to take `X` for; "plain" uses the numbers or pixels as they are. By default its content tells.
    batch : str, optional
        The column of a frame or of ``obs`` with the batches, such as donors, whose differences are removed.
    model : str or path, optional
        The model that embeds texts or photos, as in `embed`. By default the texts' languages decide.
    columns : list of str, optional
        The columns of a frame to cluster on; dates give age, weekday and hour. By default its numbers and categories.
    missing_codes : list of float, optional
        The numbers that stand for a missing value. By default codes such as -999 are found.
    metric : {"euclidean", "cosine"}, optional
        How far apart rows are. By default cosine for embeddings, and else euclidean.
    scale : {"none", "center", "standard", "range"}, optional
        What is done to each column first. By default "range" where the columns are unlike, and else nothing.
    missing : {"fill", "error", "drop", "mean"}, optional
        What to do with NaN. A dropped row gets the cluster -1 and no place. Default "fill"; "error" for "plain".
    quality : {"fast", "balanced", "best"}, optional
        How much time to spend. Default balanced.
    n_units, n_steps, insert_every : int, optional
        The gas's most units, its training steps, and those between insertions. By default from `quality`.
    pca : int, optional
        Principal components for wider data; 0 keeps all columns. By default from `quality`.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    device : {"cpu", "gpu"}, optional
        Where a large layout's neighbours, and the report's neighbours and scores, are found. Default the CPU.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
        Each row's place. The attributes of a `Clusterer` are there too.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> X = load_wine().data
    >>> cells = Atlas(layout=(20, 10)).fit_transform(X)
    >>> len(np.unique(cells, axis=0)) == len(X)
    True
    >>> Atlas(n_components=3).fit(X[:150]).transform(X[150:]).shape
    (28, 3)
    """

    _kind = "map"

    def __init__(
        self,
        layout: Layout = None,
        *,
        n_components: int | None = None,
        n_clusters: int | None = None,
        level: int | None = None,
        kind: str | None = None,
        batch: str | None = None,
        model: str | PathLike[str] | None = None,
        columns: Sequence[str] | None = None,
        missing_codes: Sequence[float] | None = None,
        metric: str | None = None,
        scale: str | None = None,
        missing: str | None = None,
        quality: str | None = None,
        n_units: int | None = None,
        n_steps: int | None = None,
        insert_every: int | None = None,
        pca: int | None = None,
        random_state: Seed = None,
        device: str | None = None,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.layout = layout
        self.n_components = n_components
        self.n_clusters = n_clusters
        self.level = level
        self.kind = kind
        self.batch = batch
        self.model = model
        self.columns = columns
        self.missing_codes = missing_codes
        self.metric = metric
        self.scale = scale
        self.missing = missing
        self.quality = quality
        self.n_units = n_units
        self.n_steps = n_steps
        self.insert_every = insert_every
        self.pca = pca
        self.random_state = random_state
        self.device = device
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self,
        X: Data,
        y: object = None,
        *,
        start: "Atlas | None" = None,
        pins: Mapping[int, Sequence[float]] | None = None,
    ) -> "Self":
        """Find the clusters, and make the map.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored
        start : Atlas, optional
            An earlier one, whose map, numbers, own names and edits this fit keeps. `changes_` says what is new.
        pins : dict, optional
            From rows' numbers to places. Each of these rows gets the nearest fixed point.

        Returns
        -------
        self
        """
        if start is not None:
            if not isinstance(start, Atlas):
                raise TypeError(f"`start` must be a fitted Atlas, but is a {type(start).__name__}")
            check_is_fitted(start)
        if pins is not None and not isinstance(pins, Mapping):
            raise TypeError(f"`pins` must be a dict from rows to places, but is a {type(pins).__name__}")
        earlier = None if start is None else start._model
        found = self._fit(X, earlier, layout=self._layout(), pins=list((pins or {}).items()))
        self.embedding_ = found["position"]
        self._take(found)
        return self

    def plot(self, ax: "Axes | None" = None, *, level: int | None = None, names: bool = True) -> "Figure":
        """Draw the map with Matplotlib, coloured by cluster. Call ``describe`` first to have names.

        Parameters
        ----------
        ax : Axes, optional
            By default those of a new figure.
        level : int, optional
            By default that of `labels_`.
        names : bool
            Whether to write them, as far as there is room.

        Returns
        -------
        Figure
        """
        index = self._index(level)
        if not hasattr(self, "embedding_"):
            raise ValueError("a model that was loaded has no rows to plot; `transform` some, or fit again")
        from ._plot import draw

        is_placed, own = self.labels_ >= 0, self._names(level)
        known = self._model.name_places(index + 1, len(own)) if names else None
        return draw(self.embedding_[is_placed], self.levels_[is_placed, index], own, known, ax)


class ELMVIS(Mapper):
    """ELMVIS+ (Akusok et al. 2016): rows swap fixed points while an extreme learning machine reconstructs them better.

    Parameters
    ----------
    layout : str, (width, height), mask or points, optional
        Where rows may lie: "grid", "hex", "disc", "line", "uniform", "gaussian"; a grid of a given size; a grid in
        the shape of a 2-D boolean array; or an array with at least a point for each row. Default a grid.
    n_neurons : int, optional
        Default 20.
    search : {"batched", "greedy"}, optional
        Greedy is the paper's. Default batched.
    kind : {"table", "vectors", "counts", "texts", "photos", "plain"}, optional
        What to take `X` for; "plain" uses the numbers or pixels as they are. By default its content tells.
    batch : str, optional
        The column of a frame or of ``obs`` with the batches, such as donors, whose differences are removed.
    model : str or path, optional
        The model that embeds texts or photos, as in `embed`. By default the texts' languages decide.
    columns : list of str, optional
        The columns of a frame to cluster on; dates give age, weekday and hour. By default its numbers and categories.
    missing_codes : list of float, optional
        The numbers that stand for a missing value. By default codes such as -999 are found.
    metric : {"euclidean", "cosine"}, optional
        How far apart rows are. Default cosine.
    scale : {"none", "center", "standard", "range"}, optional
        What is done to each column first. By default "range" where the columns are unlike, and else nothing.
    missing : {"fill", "error", "drop", "mean"}, optional
        What to do with NaN. A dropped row gets the cluster -1 and no place. Default "fill"; "error" for "plain".
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    device : {"cpu", "gpu"}, optional
        Where the batched search runs. Default the CPU.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    embedding_ : ndarray of shape (n_samples, n_components)
        Each row's point.
    objective_ : float
        S, the mean product of a row and its reconstruction.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> elmvis = ELMVIS().fit(load_digits().data)
    >>> elmvis.embedding_.shape, elmvis.objective_ > 0.8
    ((1797, 2), True)
    """

    _kind = "elmvis"

    def __init__(
        self,
        layout: Layout = None,
        *,
        n_neurons: int | None = None,
        search: str | None = None,
        kind: str | None = None,
        batch: str | None = None,
        model: str | PathLike[str] | None = None,
        columns: Sequence[str] | None = None,
        missing_codes: Sequence[float] | None = None,
        metric: str | None = None,
        scale: str | None = None,
        missing: str | None = None,
        random_state: Seed = None,
        device: str | None = None,
        n_jobs: int | None = None,
        verbose: bool | None = None,
    ) -> None:
        self.layout = layout
        self.n_neurons = n_neurons
        self.search = search
        self.kind = kind
        self.batch = batch
        self.model = model
        self.columns = columns
        self.missing_codes = missing_codes
        self.metric = metric
        self.scale = scale
        self.missing = missing
        self.random_state = random_state
        self.device = device
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(self, X: Data, y: object = None) -> "Self":
        """Give each row a point.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        self
        """
        self.embedding_ = self._fit(X, layout=self._layout())["position"]
        self.objective_ = self._rows.objective
        return self
