"""Levels of clusters, with their names."""

import json
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClusterMixin

from ._cleaning import Cleaning
from ._editing import Editing
from ._inputs import Data, Seed
from ._results import Change, Cluster, NewRows

if TYPE_CHECKING:
    from typing_extensions import Self


class Clusterer(ClusterMixin, Editing, Cleaning):
    """Nested levels of clusters, in which every row has its place. It stands in for HDBSCAN or Leiden.

    It needs no reduction first. `X` may be a NumPy array, a memory map, a SciPy sparse matrix, a frame of pandas or
    Polars with any strings, categories, dates and gaps, a column of vectors, an AnnData, or a list of texts or of
    the paths of photos.

    Parameters
    ----------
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
        Where the report's neighbours and scores are found. Default the CPU.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster. A first fit numbers them by falling size; edits and later fits leave numbers vacant.
    levels_ : ndarray of shape (n_samples, n_levels)
        Its cluster at each level, from the broadest.
    level_ : int
        The level of `labels_`, from 1.
    n_clusters_ : int
    kind_ : str
        What `X` was taken for.
    preparation_ : list of dict
        What was done to each column; ``pandas.DataFrame`` makes a table of it.
    names_ : list of str
        By number, each cluster's name, as `describe` or a fit on a frame, texts or counts found it, or your own.
    probabilities_ : ndarray of shape (n_samples,)
        From 0 to 1, how firmly the row belongs to its cluster.
    outlier_scores_ : ndarray of shape (n_samples,)
        About 1 for a usual row, and more for an odd one.
    junk_ : ndarray of shape (n_samples,)
        Whether the row's text is junk or no answer, or `junk` has marked it. Its cluster is then -1.
    duplicate_groups_ : ndarray of shape (n_samples,)
        For a row that is the same as another, or nearly, its group; else -1. They are found when first asked for.
    changes_ : list of Change
        After a fit with a `start`, which clusters are kept, new, gone, split or merged.
    embedder_ : str
        The model that embedded `X`, if that was texts or photos.

    Examples
    --------
    >>> from sklearn.datasets import make_blobs
    >>> X, y = make_blobs([300, 200, 100], n_features=10, random_state=0)
    >>> clusters = Clusterer().fit(X)
    >>> np.bincount(clusters.labels_).tolist()
    [300, 200, 100]
    >>> topics = ["late transfer", "stolen card", "exchange rate"]
    >>> texts = [f"It is about the {topics[own]}, as I said in mail {row}" for row, own in enumerate(y)]
    >>> [cluster["name"] for cluster in clusters.describe(texts=texts)]
    ['late transfer', 'stolen card', 'exchange rate']
    """

    _kind = "clusters"

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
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

    def _take(self, found: Mapping[str, NDArray[Any]]) -> None:
        self.labels_: NDArray[np.int64] = found["cluster"]
        self.levels_: NDArray[np.int64] = found["levels"]
        self.probabilities_: NDArray[np.float64] = found["membership"]
        self.outlier_scores_: NDArray[np.float64] = found["outlier_score"]
        self.junk_: NDArray[np.bool_] = found["junk"]
        self.changes_: list[Change] = json.loads(self._rows.changes())
        self._take_model()
        if self.kind_ in ("texts", "counts") or self._has_genes or hasattr(self, "feature_names_in_"):
            self.describe()

    def _take_model(self) -> None:
        self.level_: int = self._outline()["level"]
        self.names_: list[str] = self._names(None)
        self.n_clusters_: int = len(self._outline()["in_use"])

    def _index(self, level: int | None) -> int:
        """Of a level, from 0."""
        outline = self._outline()
        index, count = operator.index(outline["level"] if level is None else level) - 1, len(outline["names"])
        if not 0 <= index < count:
            raise ValueError(f"`level` must be from 1 to {count}, but is {level}")
        return index

    def _names(self, level: int | None) -> list[str]:
        return [name or f"cluster {own}" for own, name in enumerate(self._outline()["names"][self._index(level)])]

    def fit(self, X: Data, y: object = None) -> "Self":
        """Find the clusters.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        y : ignored

        Returns
        -------
        self
        """
        self._take(self._fit(X))
        return self

    def predict(self, X: Data) -> NDArray[np.int64]:
        """Give new rows their clusters.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)

        Returns
        -------
        ndarray of shape (n_samples,)
        """
        return self._answer(X, "cluster")

    def apply(self, X: Data, *, texts: Any = None, metadata: Any = None) -> NewRows:
        """Give new rows all their answers, and find and name the groups that are new among them.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
        texts : sequence of str, optional
            A text for each row.
        metadata : DataFrame or dict of columns, optional
            More columns, of texts, categories or numbers: by index if `X` has one too, and else in order.

        Returns
        -------
        NewRows

        Examples
        --------
        >>> X = np.random.default_rng(0).normal(size=(500, 5))
        >>> new = Clusterer().fit(X).apply(np.vstack([X[:50], X[:30] + 20]))
        >>> [group["size"] for group in new.groups]
        [30]
        """
        rows = self._answered(X)
        known = self._known(rows, X, "X", texts, metadata, None, None)
        with self._monitor() as monitor:
            _, described = self._model.describe(rows, known, None, monitor)
        found = rows.columns()
        return NewRows(
            found["cluster"],
            found["levels"],
            found["membership"],
            found["outlier_score"],
            found.get("position"),
            found["novel_group"],
            json.loads(described)["novel_groups"],
            rows,
        )

    def describe(
        self,
        texts: Any = None,
        *,
        metadata: Any = None,
        level: int | None = None,
        stop_words: Iterable[str] | None = None,
        namer: Callable[[list[str], list[str]], str] | None = None,
    ) -> list[Cluster]:
        """Name the clusters by their rows' texts, or else by their columns. The model keeps the names.

        Parameters
        ----------
        texts : sequence of str, optional
            A text for each row.
        metadata : DataFrame or dict of columns, optional
            More columns, of texts, categories or numbers: by index if `X` has one too, and else in order.
        level : int, optional
            The level to return. By default that of `labels_`.
        stop_words : list of str, optional
            Words that no found name may use, from now on.
        namer : callable, optional
            It gets a cluster's keywords and example texts, and returns its name, as from a language model. If it
            raises, the other clusters keep their found names.

        Returns
        -------
        list of Cluster
            By their numbers, so a vacant one has the size 0; ``pandas.DataFrame`` makes a table of it.
            Without `texts` and `metadata`, those of
            the last call serve.
        """
        index = self._index(level)
        if not hasattr(self, "_rows"):
            raise ValueError("a model that was loaded or pickled has no rows; its names are in `names_`")
        if namer is not None and not callable(namer):
            raise TypeError("`namer` must be a function of the keywords and the examples")
        if stop_words is not None:
            self._model = self._model.without(stop_words.split(",") if isinstance(stop_words, str) else [*stop_words])
        if texts is not None or metadata is not None or not hasattr(self, "_about"):
            self._about = self._known(self._rows, None, "X", texts, metadata, None, None)
        with self._monitor() as monitor:
            self._model, described = self._model.describe(self._rows, self._about, namer, monitor)
        self._take_model()
        clusters: list[Cluster] = json.loads(described)["levels"][index]
        return clusters

    def rename(self, names: Mapping[int, str], *, level: int | None = None) -> "Self":
        """Give clusters your own names, which `describe` then leaves alone.

        Parameters
        ----------
        names : dict
            From clusters' numbers to names.
        level : int, optional
            By default that of `labels_`.

        Returns
        -------
        self
        """
        index = self._index(level)
        if not isinstance(names, Mapping) or not all(isinstance(name, str) and name for name in names.values()):
            raise TypeError("`names` must be a dict from clusters' numbers to names, none of them empty")
        numbers = range(len(self._names(level)))
        if unknown := [own for own in names if own not in numbers]:
            raise ValueError(f"level {index + 1} has no cluster {unknown[0]!r}")
        self._model = self._model.renamed(index + 1, [(int(own), name) for own, name in names.items()])
        self._take_model()
        return self
