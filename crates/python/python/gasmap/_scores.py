"""How far to trust a map from any tool."""

import json
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from sklearn.utils import check_array

from . import _native
from ._inputs import Data, Seed, aligned, checks, index_of, seeded, texts_of, unwrapped, values_of
from ._monitor import Monitor


def score(
    X: Data,
    layout: Data,
    *,
    k: int | None = None,
    measures: Sequence[str] | str | None = None,
    sample: int | Literal["all"] | None = None,
    labels: Any = None,
    metric: str | None = None,
    scale: str | None = None,
    missing: str | None = None,
    random_state: Seed = None,
    device: str | None = None,
    n_jobs: int | None = None,
    verbose: bool | None = None,
) -> dict[str, Any]:
    """Score how well a layout keeps the data's neighbourhoods.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
    layout : array-like of shape (n_samples, n_components)
    k : int, optional
        The size of a neighbourhood. Default 12, or less for few rows.
    measures : list of str or "all", optional
        To add to trustworthiness, continuity, mrre_false, mrre_missing, q_nx and lcmc: any of r_nx, precision,
        recall, hit, r_nx_auc, dpq, triplets and distance_correlation.
    sample : int or "all", optional
        The rows to score, each against all. By default all up to 10,000 rows.
    labels : sequence, optional
        Known classes, which hit needs.
    metric : {"euclidean", "cosine"}, optional
        How far apart rows are. Default euclidean.
    scale : {"none", "center", "standard"}, optional
        What is done to each column first. Default nothing.
    missing : {"error", "drop", "mean"}, optional
        What to do with NaN. Default an error.
    random_state : int, RandomState or Generator, optional
        Default 0, so that every run gives the same.
    device : {"cpu", "gpu"}, optional
        Where the ranks are counted, which changes no score. Default the CPU.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Returns
    -------
    dict
        The measures, ``k``, ``scored_rows``, and ``standard_errors`` if they are estimates.

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(300, 2))
    >>> scores = score(X, 5 * X)
    >>> scores["trustworthiness"], scores["k"]
    (1.0, 12)
    """
    index, X = index_of(X), unwrapped(X)
    layout, labels = aligned("layout", layout, index), aligned("labels", labels, index)
    X = check_array(X, input_name="X", **checks(X, allow_nan=True))
    places = np.require(check_array(layout, dtype=np.float64, ensure_all_finite=False), requirements="A")
    if len(places) != X.shape[0]:
        raise ValueError(f"`layout` has {len(places)} rows, but `X` has {X.shape[0]}")
    params = {"k": k, "measures": [measures] if isinstance(measures, str) else measures, "sample": sample}
    params["device"] = device
    comparing = seeded({"metric": metric, "scale": scale, "missing": missing, "random_state": random_state})
    classes = None if labels is None else texts_of("labels", labels, len(places))
    with Monitor(n_jobs, verbose) as monitor:
        scores: dict[str, Any] = json.loads(_native.score(values_of(X), places, classes, params | comparing, monitor))
    return scores
