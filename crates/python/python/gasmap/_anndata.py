"""Results where scanpy looks for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._atlas import Atlas
from ._graph import NEIGHBORS, graphs
from ._inputs import Cells, is_anndata


def _categories(clusters: NDArray[np.int64]) -> Any:
    import pandas

    # scanpy's paga crashes on a cell with no category.
    names = pandas.Index([*(str(number) for number in range(clusters.max() + 1)), "left out"])
    return pandas.Categorical.from_codes((clusters % len(names)).tolist(), names).remove_unused_categories()


def annotate(
    adata: Any, *, batch_key: str | None = None, use_rep: str | None = None, key_added: str = "gasmap", **params: Any
) -> Atlas:
    """Cluster and map cells, in place of scanpy's ``neighbors``, ``leiden`` and ``umap``.

    It sets ``obs["gasmap"]``, each level from ``obs["gasmap_1"]`` on, ``obsm["X_gasmap"]`` and ``uns["gasmap"]``,
    which has the clusters' names. It writes the graph as ``neighbors`` does, and changes nothing else.

    Parameters
    ----------
    adata : AnnData
        With raw counts, normalised ones, or principal components.
    batch_key : str, optional
        The column of ``obs`` with the batches, such as donors, whose differences are removed.
    use_rep : str, optional
        "X", "raw", or a key of ``obsm`` or ``layers``. By default "X_pca" if it is there, and else "X".
    key_added : str
        In place of "gasmap". The graph is then scanpy's ``neighbors_key`` of that name.
    **params
        Those of `Atlas`, such as ``level=2``.

    Returns
    -------
    Atlas
        The fitted model, which reads another AnnData by the same `use_rep`.

    Examples
    --------
    >>> from anndata import AnnData
    >>> from sklearn.datasets import make_blobs
    >>> adata = AnnData(make_blobs(300, n_features=30, centers=3, random_state=0)[0])
    >>> atlas = annotate(adata)
    >>> list(adata.obs["gasmap"].cat.categories), adata.obsm["X_gasmap"].shape
    (['0', '1', '2'], (300, 2))
    """
    if not is_anndata(adata):
        raise TypeError(f"`adata` must be an AnnData, but is a {type(adata).__name__}")
    if batch_key is not None:
        params["batch"] = batch_key
    cells = Cells.of(adata, use_rep or ("X" if params.get("kind") == "counts" else None))
    atlas = Atlas(**params).fit(cells)
    with atlas._monitor() as monitor:
        used, others, distances = atlas._model.neighbors(atlas._rows, NEIGHBORS - 1, monitor)
    # An earlier run's levels and colours would not fit the new ones.
    earlier = range(1, adata.uns.get(key_added, {}).get("n_levels", 0) + 1)
    for key in [key_added, *(f"{key_added}_{level}" for level in earlier)]:
        adata.obs = adata.obs.drop(columns=key, errors="ignore")
        adata.uns.pop(f"{key}_colors", None)
    adata.obs[key_added] = _categories(atlas.labels_)
    for level, clusters in enumerate(atlas.levels_.T, 1):
        adata.obs[f"{key_added}_{level}"] = _categories(clusters)
    adata.obsm[f"X_{key_added}"] = atlas.embedding_.copy()
    plain = {name: value for name, value in params.items() if isinstance(value, str | int | float)}
    adata.uns[key_added] = {
        "params": {"use_rep": cells.rep, **plain},
        "level": atlas.level_,
        "n_levels": atlas.levels_.shape[1],
        "names": list(atlas.names_),
    }
    prefix = "" if key_added == "gasmap" else f"{key_added}_"
    keys = {f"{name}_key": prefix + name for name in ("distances", "connectivities")}
    for key, graph in zip(keys.values(), graphs(adata.n_obs, used, others, distances), strict=True):
        adata.obsp[key] = graph
    search = {"n_neighbors": others.shape[1] + 1, "method": "umap", "metric": "euclidean", "random_state": 0}
    if prefix:
        adata.uns[key_added].update(keys, params=search | adata.uns[key_added]["params"])
    else:
        adata.uns["neighbors"] = {**keys, "params": search | {"use_rep": cells.rep if cells.names() is None else "X"}}
    return atlas
