"""Corrections to fitted clusters, which need no new fit."""

import operator
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.metadata_routing import UNUSED

from . import _native
from ._pipeline import Pipelined
from ._results import NewRows

if TYPE_CHECKING:
    from typing_extensions import Self


def _numbers(name: str, given: Any) -> list[int]:
    values = np.ravel(list(given) if isinstance(given, Iterable) and not hasattr(given, "dtype") else given)
    if values.size and (values.dtype.kind not in "iu" or (values < 0).any()):
        odd = int(values.min()) if values.dtype.kind in "iu" else values.tolist()[0]
        raise ValueError(f"`{name}` must be whole numbers from 0, but has {odd!r}")
    return [int(own) for own in values]


def _rows(given: Any, rows: _native.Answered | None) -> list[int]:
    if np.asarray(given).dtype.kind != "b":
        return _numbers("rows", given)
    if rows is not None and np.shape(given) != (len(rows),):
        raise ValueError(f"a mask of `rows` must have {len(rows)} entries, but has the shape {np.shape(given)}")
    return [int(own) for own in np.flatnonzero(given)]


def _name(name: str | None) -> str | None:
    if name is not None and not (isinstance(name, str) and name.strip()):
        raise TypeError("`name` must be a text that is not empty")
    return name


def _target(to: int | str) -> int | str | None:
    return _name(to) if isinstance(to, str) else _numbers("to", operator.index(to))[0]


class Editing(Pipelined):
    # scikit-learn would take `split` for that of a cross-validator, and route metadata to it.
    __metadata_request__split: ClassVar = {"cluster": UNUSED}

    def _take(self, found: Mapping[str, NDArray[Any]]) -> None:
        raise NotImplementedError

    def _take_model(self) -> None:
        raise NotImplementedError

    def _edit(self, edit: Mapping[str, Any], new: NewRows | None = None) -> "Self":
        self._outline()
        with self._monitor() as monitor:
            model = self._model.edited(edit, self._rows_of(new), monitor)
            rows = model.answer_again(self._rows, monitor) if hasattr(self, "_rows") else None
        self._model = model
        if rows is None:
            # A pickle has the fitted rows' answers, which would now be wrong and cannot be given again.
            for name in ("labels_", "levels_", "probabilities_", "outlier_scores_", "junk_", "embedding_"):
                self.__dict__.pop(name, None)
            self._take_model()
            return self
        self._rows = rows
        self._take(rows.columns())
        if hasattr(self, "_about"):
            with self._monitor() as monitor:
                self._model, _ = self._model.describe(rows, self._about, None, monitor)
            self._take_model()
        return self

    def merge(self, clusters: Iterable[int], name: str | None = None) -> "Self":
        """Make one cluster of several. It keeps the number of the first, and the others' stay vacant.

        Like all edits, this changes the estimator's attributes and later answers, and a fit from it keeps it.

        Parameters
        ----------
        clusters : list of int
        name : str, optional
            By default one that you gave to a part, or else a found one.

        Returns
        -------
        self

        Examples
        --------
        >>> import gasmap
        >>> X = np.random.default_rng(0).normal(size=(300, 5)) + np.arange(300)[:, None] % 3 * 20
        >>> clusters = gasmap.Clusterer().fit(X).merge([0, 2], name="Refunds")
        >>> np.bincount(clusters.labels_).tolist(), clusters.names_[0]
        ([200, 100], 'Refunds')
        """
        numbers = list(dict.fromkeys(_numbers("clusters", clusters)))
        if len(numbers) < 2:
            raise ValueError("`clusters` must be two or more")
        return self._edit({"merge": numbers, "name": _name(name)})

    def split(self, cluster: int) -> "Self":
        """Cut a cluster into its parts at the next level that has several. They get new numbers.

        Parameters
        ----------
        cluster : int

        Returns
        -------
        self
        """
        return self._edit({"split": _numbers("cluster", operator.index(cluster))[0]})

    def move(self, rows: Any, to: int | str, *, new: NewRows | None = None) -> "Self":
        """Put rows, and their copies, in another cluster. Each draws along the later rows whose nearest it is.

        Parameters
        ----------
        rows : list of int, or a mask
            By position, from 0.
        to : int or str
            A cluster's number or name, or the name of a new one.
        new : NewRows, optional
            From `apply`, if the rows are among those and not among the fitted ones.

        Returns
        -------
        self
        """
        return self._edit({"rows": _rows(rows, self._rows_of(new)), "to": _target(to)}, new)

    def junk(self, clusters: int | Iterable[int] = (), *, rows: Any = (), new: NewRows | None = None) -> "Self":
        """Have clusters or rows, and later rows like them, count toward no cluster. Their label is then -1.

        Parameters
        ----------
        clusters : int or list of int
        rows : list of int, or a mask
            By position, from 0.
        new : NewRows, optional
            From `apply`, if the rows are among those.

        Returns
        -------
        self
        """
        return self._edit({"junk": _numbers("clusters", clusters), "rows": _rows(rows, self._rows_of(new))}, new)

    def adopt(self, new: NewRows, group: int, name: str | None = None) -> "Self":
        """Make a cluster of a group of novel rows.

        Parameters
        ----------
        new : NewRows
            From `apply`.
        group : int
            One of its `novel_groups`.
        name : str, optional
            By default the group's. The rows join a cluster that already has this name.

        Returns
        -------
        self
        """
        if not isinstance(new, NewRows):
            raise TypeError(f"`new` must be what `apply` returned, but is a {type(new).__name__}")
        number = _numbers("group", operator.index(group))[0]
        found = (own["name"] for own in new.groups if own["cluster"] == number and own["keywords"])
        return self._edit({"adopt": number, "to": _name(name) or next(found, None)}, new)

    def edit(self, path: str | os.PathLike[str], *, new: NewRows | None = None) -> "Self":
        """Make the edits of a file, such as the ``edits.csv`` that the report saves.

        Parameters
        ----------
        path : str or path
            Its ids are those of a frame's column of ids, or else the rows' positions.
        new : NewRows, optional
            From `apply`, if the edits were made on those rows.

        Returns
        -------
        self
        """
        return self._edit({"path": os.fspath(path)}, new)
