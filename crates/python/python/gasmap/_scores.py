"""How far to trust a map from any tool."""

import json
from collections.abc import Sequence
from os import PathLike
from typing import Any, Literal

import numpy as np
from sklearn.utils import check_array

from . import _native
from ._cells import annotated
from ._frames import is_table, table_of
from ._inputs import Cells, Data, Seed, aligned, checks, index_of, is_anndata, seeded, texts_of, unwrapped, values_of
from ._items import items_of
from ._monitor import Monitor


def score(
    X: Data,
    layout: Data,
    *,
    k: int | None = None,
    measures: Sequence[str] | str | None = None,
    sample: int | Literal["all"] | None = None,
    labels: Any = None,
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
        What to do with NaN. Default "fill", or "error" for "plain".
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
    index, table = index_of(X), table_of(X) if is_table(X) else items_of(X, kind)
    layout, labels = aligned("layout", layout, index), aligned("labels", labels, index)
    if table is None:
        if columns is not None:
            raise ValueError("`columns` needs a frame with named columns; of an array, pass only those")
        cells = Cells.of(X, "X" if kind == "counts" else None) if is_anndata(X) else None
        X = unwrapped(cells or X)
        X = check_array(X, input_name="X", **checks(X, allow_nan=True))
        values = annotated(cells, X, batch, with_genes=False) if cells else values_of(X)
    places = np.require(check_array(layout, dtype=np.float64, ensure_all_finite=False), requirements="A")
    if len(places) != (rows := X.shape[0] if table is None else table.rows):
        raise ValueError(f"`layout` has {len(places)} rows, but `X` has {rows}")
    params = {"k": k, "measures": [measures] if isinstance(measures, str) else measures, "sample": sample}
    reading = {"kind": kind, "model": model, "columns": columns, "missing_codes": missing_codes, "device": device}
    comparing = seeded(
        {"batch": batch, "metric": metric, "scale": scale, "missing": missing, "random_state": random_state}
    )
    classes = None if labels is None else texts_of("labels", labels, len(places))
    with Monitor(n_jobs, verbose) as monitor:
        found = _native.score(table or values, places, classes, params | reading | comparing, monitor)
    scores: dict[str, Any] = json.loads(found)
    return scores
