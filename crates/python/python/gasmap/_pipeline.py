"""The estimators that are the command's ``cluster`` and ``map``."""

import json
import os
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.validation import check_is_fitted

from . import _native
from ._cells import Annotated, annotated
from ._embedding import Embedder
from ._estimator import OF_ROWS, Estimator
from ._frames import Table, is_table, table_of
from ._inputs import About, Data, Values, about, index_of, seeded, values_of
from ._items import Photos, Texts, items_of
from ._report import Report
from ._results import NewRows

if TYPE_CHECKING:
    from typing_extensions import Self

#: New rows are answered so many values at a time, so that a memory map need not fit in memory.
PART_VALUES = 1 << 25


class Pipelined(Estimator):
    missing: str | None
    _finds_missing = True
    _kind: str
    _model: _native.Model
    #: For a pickle that has none.
    device: str | None = None
    kind: str | None = None
    batch: str | None = None
    columns: Sequence[str] | None = None
    missing_codes: Sequence[float] | None = None
    model: str | PathLike[str] | None = None
    #: The fitted rows, their index, and what `describe` was last told of them. None is pickled.
    _rows: _native.Answered
    _row_index: Any
    _about: About
    _has_genes = False

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = self.missing != "error" if self.missing else self.kind != "plain"
        return tags

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__().items()
        return {name: value for name, value in state if name not in OF_ROWS}

    def __deepcopy__(self, memo: dict[int, Any]) -> "Self":
        """The model and the rows never change, so a copy shares them, and can be edited."""
        twin, shared = type(self).__new__(type(self)), ("_model", *OF_ROWS)
        twin.__dict__.update({name: own if name in shared else deepcopy(own, memo) for name, own in vars(self).items()})
        return twin

    def __copy__(self) -> "Self":
        twin = type(self).__new__(type(self))
        twin.__dict__.update(vars(self))
        return twin

    def _outline(self) -> dict[str, Any]:
        check_is_fitted(self)
        outline: dict[str, Any] = json.loads(self._model.outline())
        return outline

    def _fitted_on(self, X: Data) -> tuple[Values | Annotated | Table | Texts | Photos, list[str] | None]:
        """With the names of an array's columns."""
        if items := items_of(X, self.kind):
            self._forget()
            return items, None
        if is_table(X):
            self._forget()
            self.n_features_in_ = X.shape[1]
            self.feature_names_in_ = np.array([str(name) for name in X.columns], object)
            return table_of(X), None
        if self.columns is not None:
            raise ValueError("`columns` needs a frame with named columns; of an array, pass only those")
        checked = self._checked(X, reset=True)
        if cells := self._cells(X):
            if isinstance(self.batch, str) and self.batch not in cells.adata.obs:
                raise ValueError(f"`obs` has no column {self.batch!r}, but only {list(cells.adata.obs)}")
            return annotated(cells, checked, self.batch, with_genes=True), None
        if self.batch is not None:
            raise ValueError("`batch` names a column, so `X` must be a frame or an AnnData that has it")
        values = values_of(checked)
        # scikit-learn keeps only names that are strings.
        names = getattr(self, "feature_names_in_", getattr(X, "columns", []))
        return values, [str(name) for name in names] if len(names) == self.n_features_in_ else None

    def _take_preparation(self) -> None:
        outline = self._outline()
        self.kind_: str = outline["comparing"]["kind"]
        self.preparation_: list[dict[str, Any]] = outline["preparation"]
        if outline["embedder"]:
            self.embedder_ = Embedder(outline["embedder"])
            self.embedder_.record = json.dumps(outline["embedding"])
            # It takes ready vectors too.
            self.n_features_in_ = len(outline["columns"])
            if hasattr(self, "feature_names_in_"):
                del self.feature_names_in_

    def _is_whole(self) -> bool:
        """Whether new rows must be answered together."""
        return self.batch is not None or getattr(self, "kind_", None) == "counts"

    def _raw(self, X: Data, *, with_genes: bool = False) -> Annotated | Table | Texts | Photos | None:
        """New rows that are more than an array of numbers."""
        check_is_fitted(self)
        if (with_genes or self._is_whole()) and (cells := self._cells(X)):
            return annotated(cells, self._checked(cells, reset=False), self.batch, with_genes=with_genes)
        if is_table(X, by_name=hasattr(self, "feature_names_in_")):
            return table_of(X)
        items = items_of(X, getattr(self, "kind_", None))
        if isinstance(items, Texts) and not self._outline()["embedder"]:
            raise ValueError("`X` holds texts, but the model was fitted on numbers; embed them as those were")
        return items

    def _fit(self, X: Data, start: _native.Model | None = None, **more: Any) -> dict[str, NDArray[Any]]:
        if isinstance(X, list | tuple) and not X:
            raise ValueError("`X` is empty; if it lists files, check their folder and pattern")
        (values, columns), params = self._fitted_on(X), seeded(self.get_params() | more)
        if self.columns is not None and not isinstance(self.columns, str):
            params["columns"] = [str(name) for name in self.columns]
        with self._monitor() as monitor:
            self._model, self._rows = _native.Model.fit(self._kind, values, columns, params, start, monitor)
        self._row_index = index_of(X)
        self._has_genes = isinstance(values, Annotated) and values.genes is not None
        self._take_preparation()
        return self._rows.columns()

    def _answer(self, X: Data, column: str) -> NDArray[Any]:
        if raw := self._raw(X):
            return self._applied(raw).columns()[column]
        X, params = self._checked(X, reset=False), {"missing": self.missing}
        rows, step = X.shape[0], X.shape[0] if self._is_whole() else max(1, PART_VALUES // X.shape[1])
        with self._monitor() as monitor:
            parts = [
                self._model.apply(
                    values_of(X[first : first + step] if rows > step else X), first, params, monitor
                ).columns()[column]
                for first in range(0, rows, step)
            ]
        return np.concatenate(parts)

    def _answered(self, X: Data | None) -> _native.Answered:
        """New rows, or the fitted ones."""
        check_is_fitted(self)
        if X is None and not hasattr(self, "_rows"):
            raise ValueError("a model that was loaded or pickled has no rows; pass some as `X`")
        if X is None:
            return self._rows
        return self._applied(self._raw(X, with_genes=True) or values_of(self._checked(X, reset=False)))

    def _fitted_rows(self) -> _native.Answered:
        check_is_fitted(self)
        if not hasattr(self, "_rows"):
            raise ValueError("a model that was loaded or pickled has no rows; fit it to some")
        return self._rows

    def _rows_of(self, new: NewRows | None) -> _native.Answered | None:
        """Those that were applied, or else the fitted ones if it has them."""
        if new is None:
            return getattr(self, "_rows", None)
        if not isinstance(new, NewRows) or not hasattr(new, "_rows"):
            raise TypeError("`new` must be what `apply` returned, and no copy of it")
        return new._rows

    def _applied(self, values: Values | Annotated | Table | Texts | Photos) -> _native.Answered:
        # The model knows its own revision, which a bare name may no longer mean.
        is_moved = self.model is not None and os.path.isdir(self.model)
        with self._monitor() as monitor:
            params = {"missing": self.missing, "model": self.model if is_moved else None}
            return self._model.apply(values, 0, params, monitor)

    def _known(self, rows: _native.Answered, X: Data | None, title: str, *given: Any) -> About:
        """Without the columns of metadata that the model or the rows have, or that only repeat its clusters."""
        index = self._row_index if X is None else index_of(X)
        known, outline = about(len(rows), index, title, *given), self._outline()
        fitted = set(outline["columns"] if outline["has_names"] else []) | set(rows.carried())
        levels = rows.columns().get("levels", np.empty((0, 0))).T

        def is_new(name: str, cells: Any) -> bool:
            spell = str if isinstance(cells, list) else float
            is_own = any(all(cell == spell(own) for cell, own in zip(cells, level, strict=True)) for level in levels)
            return not is_own and name not in fitted

        return replace(known, columns=[column for column in known.columns if is_new(*column)])

    def report(
        self,
        X: Data | None = None,
        *,
        texts: Any = None,
        metadata: Any = None,
        labels: Any = None,
        ids: Any = None,
        title: str = "gasmap",
    ) -> Report:
        """Make the interactive report, which shows in a notebook.

        Parameters
        ----------
        X : array-like, optional
            New rows, to be shown over the fitted ones with what is new among them. By default the fitted rows.
        texts : sequence of str, optional
            A text for each row.
        metadata : DataFrame or dict of columns, optional
            More columns, of texts, categories or numbers: by index if `X` has one too, and else in order.
        labels : sequence, optional
            Known classes, for colours and scores only.
        ids : sequence, optional
            By default the rows' numbers.
        title : str

        Returns
        -------
        Report
            Without `X`, `texts` and `metadata`, it has those that ``describe`` was last given.
        """
        rows = self._answered(X)
        known = self._known(rows, X, title, texts, metadata, labels, ids)
        if X is None and not known.columns and hasattr(self, "_about"):
            known.columns.extend(self._about.columns)
        with self._monitor() as monitor:
            return Report(self._model.page(rows, known, monitor))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model with its names, for `gasmap.load` and ``gasmap apply``.

        Parameters
        ----------
        path : str or path
            Such as ``"model.safetensors"``.
        """
        check_is_fitted(self)
        self._model.save(path)
