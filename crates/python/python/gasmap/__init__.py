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

from ._anndata import annotate
from ._atlas import ELMVIS, Atlas
from ._clusterer import Clusterer
from ._elm import ELMClassifier, ELMRegressor
from ._embedding import embed
from ._gas import GrowingNeuralGas, SparseCoder
from ._loading import load
from ._monitor import GasmapWarning
from ._native import VERSION
from ._partitions import fit_partitions
from ._report import Report
from ._results import Change, Cluster, Confusion, Doubts, NewRows, Trend
from ._scores import score

__version__ = VERSION
__all__ = [
    "ELMVIS",
    "Atlas",
    "Change",
    "Cluster",
    "Clusterer",
    "Confusion",
    "Doubts",
    "ELMClassifier",
    "ELMRegressor",
    "GasmapWarning",
    "GrowingNeuralGas",
    "NewRows",
    "Report",
    "SparseCoder",
    "Trend",
    "annotate",
    "embed",
    "fit_partitions",
    "load",
    "score",
]
