"""Rows that lie in partitions on a Dask cluster."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from sklearn.base import clone

from ._atlas import Atlas
from ._clusterer import Clusterer

Fitted = TypeVar("Fitted", bound=Clusterer)

AXES = ("x", "y", "z")
# So many drawn rows make room for one rare one.
FOR_EACH_RARE = 9


def _unlike(part: Any, columns: Any, trial: Clusterer, most: int) -> Any:
    """Return the rows that are most unlike the drawn ones, with how far out they are as their index."""
    rows = part[columns]
    if len(rows) == 0:
        return rows.set_axis(np.empty(0))
    scores = trial._answer(rows, "outlier_score")
    far = np.flatnonzero(scores > max(2, np.nanquantile(trial.outlier_scores_, 0.999)))
    far = far[np.argsort(-scores[far], kind="stable")[:most]]
    return rows.iloc[far].set_axis(scores[far])


def _labelled(part: Any, columns: Any, model: Clusterer) -> Any:
    if len(part) == 0:
        clusters, places = np.empty(0, np.int64), np.empty((0, len(AXES)))
    else:
        found = model._answered(part[columns]).columns()
        clusters, places = found["cluster"], found.get("position", np.empty((len(part), 0)))
    axes = AXES[: model.embedding_.shape[1]] if isinstance(model, Atlas) else ()
    return part.assign(cluster=clusters, **{axis: places[:, own] for own, axis in enumerate(axes)})


def fit_partitions(
    estimator: Fitted, rows: Any, columns: Hashable | Sequence[Hashable] | None = None, *, n_samples: int = 90_000
) -> tuple[Fitted, Any]:
    """Fit on a sample of a Dask frame, and label all its partitions on the workers.

    The sample is drawn evenly. The workers then look for rows of groups that it has missed, which are added.
    Install gasmap on each of them.

    Parameters
    ----------
    estimator : Clusterer or Atlas
        A clone of it is fitted.
    rows : dask.dataframe.DataFrame
        Read Parquet with ``dtype_backend="pyarrow"``, or Dask turns vectors into strings.
    columns : str or list of str, optional
        One column of vectors or texts, or several columns of a table. By default all.
    n_samples : int, default=90000
        About so many rows are drawn.

    Returns
    -------
    model : Clusterer or Atlas
        Its `labels_` and the sizes that it describes are those of the sample.
    labelled : dask.dataframe.DataFrame
        `rows` with the column `cluster`, and for an `Atlas` with `x` and `y`. It is computed when you ask for it.
    """
    import dask
    import pandas as pd

    if not hasattr(rows, "map_partitions"):
        raise TypeError(f"`rows` must be a Dask DataFrame, not {type(rows).__name__}; call `fit` on what memory holds")
    written = ["cluster", *AXES[: getattr(estimator, "n_components", None) or 2]]
    if taken := [name for name in written[: None if isinstance(estimator, Atlas) else 1] if name in rows.columns]:
        raise ValueError(f"`rows` has the columns {taken} already; rename them")
    columns = list(rows.columns) if columns is None else columns
    share = min(1, n_samples / max(len(rows), 1))
    sample = rows[columns].sample(frac=share, random_state=estimator.random_state or 0).compute()
    model: Fitted = clone(estimator).fit(sample.reset_index(drop=True))
    if share < 1:
        most, trial = n_samples // FOR_EACH_RARE, dask.delayed(model)
        found = dask.compute(*[dask.delayed(_unlike)(part, columns, trial, most) for part in rows.to_delayed()])
        rare = pd.concat(found).sort_index(ascending=False, kind="stable").iloc[:most]
        if len(rare) > 0:
            model = clone(estimator).fit(pd.concat([sample, rare], ignore_index=True))
    empty = _labelled(rows._meta, columns, model)
    return model, rows.map_partitions(_labelled, columns, dask.delayed(model), meta=empty)
