"""Results where scanpy looks for them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._atlas import Atlas
from ._inputs import Cells, is_anndata


def _categories(clusters: NDArray[np.int64]) -> Any:
    import pandas

    names = pandas.Index([str(number) for number in range(clusters.max() + 1)])
    return pandas.Categorical.from_codes(clusters.tolist(), names).remove_unused_categories()


def annotate(adata: Any, *, use_rep: str | None = None, key_added: str = "gasmap", **params: Any) -> Atlas:
    """Cluster and map cells, in place of scanpy's ``neighbors``, ``leiden`` and ``umap``.

    It sets ``obs["gasmap"]``, each level from ``obs["gasmap_1"]`` on, ``obsm["X_gasmap"]`` and ``uns["gasmap"]``.

    Parameters
    ----------
    adata : AnnData
    use_rep : str, optional
        A key of ``obsm``, or "X". By default "X_pca" if it is there.
    key_added : str
        In place of "gasmap".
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
    cells = Cells.of(adata, use_rep)
    atlas = Atlas(**params).fit(cells)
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
    }
    return atlas
