"""Models that were saved here or by the command."""

import json
from os import PathLike

import numpy as np

from . import _native
from ._atlas import ELMVIS, Atlas
from ._clusterer import Clusterer


def load(path: str | PathLike[str]) -> Clusterer | Atlas | ELMVIS:
    """Open a model from this release or any earlier one.

    Parameters
    ----------
    path : str or path
        A ``model.safetensors``, or the command's folder that holds one.

    Returns
    -------
    Clusterer, Atlas or ELMVIS
        It answers for new rows and has the clusters' names, but nothing of the fitted rows, such as ``labels_``.
        If those were texts or photos, it takes such too, and ``embedder_`` names the model that embeds them.

    Examples
    --------
    >>> import tempfile
    >>> X = np.random.default_rng(0).normal(size=(200, 5))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     Clusterer(n_clusters=3).fit(X).save(f"{folder}/model.safetensors")
    ...     load(folder).n_clusters_
    3
    """
    model = _native.Model.load(path)
    outline = json.loads(model.outline())
    kind = ELMVIS if outline["params"] is None else Clusterer if outline["axes"] is None else Atlas
    estimator = kind(**outline["comparing"], **(outline["params"] or {}))
    estimator._model, estimator.n_features_in_ = model, len(outline["columns"])
    if outline["has_names"]:
        estimator.feature_names_in_ = np.array(outline["columns"], object)
    estimator._take_preparation()
    if isinstance(estimator, Clusterer):
        estimator._take_model()
    return estimator
