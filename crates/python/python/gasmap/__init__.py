"""Named clusters, a map and honest scores for embeddings, cells and tables.

`Clusterer` stands in for HDBSCAN, and `Atlas` for UMAP and HDBSCAN together. A parameter that is None has the
default of the ``gasmap`` command, which gives the same answers.

Examples
--------
>>> import gasmap
>>> from sklearn.datasets import make_blobs
>>> X, _ = make_blobs(600, n_features=20, centers=4, random_state=0)
>>> atlas = gasmap.Atlas(layout="free").fit(X)
>>> atlas.n_clusters_, atlas.embedding_.shape
(4, (600, 2))
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

if TYPE_CHECKING:
    from ._anndata import annotate
    from ._atlas import ELMVIS, Atlas
    from ._clusterer import Cluster, Clusterer, NewRows
    from ._elm import ELMClassifier, ELMRegressor
    from ._embedding import embed
    from ._gas import GrowingNeuralGas, SparseCoder
    from ._loading import load
    from ._monitor import GasmapWarning
    from ._report import Report
    from ._scores import score
else:
    # The command is in this package too, and would wait a second for scikit-learn.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gasmap' has no attribute {name!r}")
        modules = ["anndata", "atlas", "clusterer", "elm", "embedding", "gas", "loading", "monitor", "report", "scores"]
        for module in modules:
            public = vars(import_module(f"._{module}", __name__)).items()
            globals().update({key: value for key, value in public if key in __all__})
        return globals()[name]

    def __dir__() -> list[str]:
        return [*globals(), *__all__]


__version__ = VERSION
__all__ = [
    "ELMVIS",
    "Atlas",
    "Cluster",
    "Clusterer",
    "ELMClassifier",
    "ELMRegressor",
    "GasmapWarning",
    "GrowingNeuralGas",
    "NewRows",
    "Report",
    "SparseCoder",
    "annotate",
    "embed",
    "load",
    "score",
]
