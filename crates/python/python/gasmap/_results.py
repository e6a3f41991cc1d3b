"""What the estimators say of clusters and rows."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native


class Cluster(TypedDict):
    """What sets a cluster apart.

    `coverage` is the share of its rows that a found name holds for. A table's `rule` is for ``DataFrame.eval``.
    `telling_columns` has each one's difference in standard deviations.
    """

    cluster: int
    name: str
    coverage: float | None
    rule: str | None
    rule_precision: float | None
    rule_recall: float | None
    size: int
    standing: Literal["apart", "touching", "continuum"] | None
    keywords: list[str]
    examples: list[str]
    typical_rows: list[int]
    telling_columns: dict[str, float]


@dataclass(frozen=True)
class NewRows:
    """All that a model says of some new rows.

    Attributes
    ----------
    labels, levels, probabilities, outlier_scores : ndarray
        As a fitted `Clusterer` has them.
    embedding : ndarray or None
        Their places, if the model has a map.
    novel_groups : ndarray of shape (n_samples,)
        For a row that is unlike any fitted one, its group among such rows; else -1.
    groups : list of Cluster
        The novel groups of three or more rows, with their names.
    """

    labels: NDArray[np.int64]
    levels: NDArray[np.int64]
    probabilities: NDArray[np.float64]
    outlier_scores: NDArray[np.float64]
    embedding: NDArray[np.float64] | None
    novel_groups: NDArray[np.int64]
    groups: list[Cluster] = field(repr=False)
    _rows: _native.Answered = field(repr=False, compare=False)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_rows"}


class Change(TypedDict):
    """What has become of a cluster since the fit that this one started from. One that is gone has its old number."""

    cluster: int
    change: Literal["kept", "new", "gone", "split", "merged"]
    earlier_clusters: list[int]
    earlier_names: list[str]


class Trend(TypedDict):
    """A cluster in one period.

    `z_score` sets its share against that in the earlier periods. `change` is set where that is beyond chance.
    """

    cluster: int
    period: str
    size: int
    share: float
    z_score: float | None
    change: Literal["rose", "fell"] | None
    name: str


class Confusion(TypedDict):
    """Two labels whose rows look like each other. `share` is of all rows with either."""

    label: Any
    other_label: Any
    size: int
    to_other: int
    from_other: int
    share: float


@dataclass(frozen=True)
class Doubts:
    """What the other rows say of each row's label.

    Attributes
    ----------
    label_doubt : ndarray of shape (n_samples,)
        From 0 to 1, the chance that it is wrong; NaN for a row without one.
    suggested_label : ndarray of shape (n_samples,)
        The label that they would give it, which is mostly its own.
    confusions : list of Confusion
        The pairs of labels that are most often confused.
    """

    label_doubt: NDArray[np.float64]
    suggested_label: NDArray[Any]
    confusions: list[Confusion] = field(repr=False)
