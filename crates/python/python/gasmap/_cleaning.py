"""What the fitted rows tell beside their clusters: trends, duplicates, doubtful labels and what to label first."""

import json
import operator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._inputs import aligned, text_of, texts_of
from ._pipeline import Pipelined
from ._results import Confusion, Doubts, NewRows, Trend


class Cleaning(Pipelined):
    names_: list[str]
    #: The rows and what was known of them, and what was found for those.
    _cleaned: tuple[object, object, dict[str, Any]]

    def _clean(self, labels: list[str] | None = None) -> dict[str, Any]:
        rows, about = self._fitted_rows(), getattr(self, "_about", None)
        kept = self._cleaned if hasattr(self, "_cleaned") else None
        if labels is None and kept and kept[0] is rows and kept[1] is about:
            return kept[2]
        known = about or self._known(rows, None, "X", None, None, None, None)
        with self._monitor() as monitor:
            found: dict[str, Any] = json.loads(self._model.cleaning(rows, replace(known, labels=labels), monitor))
        self._cleaned = rows, about, found
        return found

    def __getattr__(self, name: str) -> NDArray[np.int64]:
        # A property would be run by whatever lists the attributes.
        if name != "duplicate_groups_" or "_rows" not in vars(self):
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}", name=name, obj=self)
        found, groups = self._clean(), np.full(len(self._rows), -1, np.int64)
        groups[found["rows"]] = found["duplicate_groups"]
        return groups

    def sample(self, n: int | None = None) -> NDArray[np.int64]:
        """Choose rows to label, in an order in which any first few cover the data.

        Parameters
        ----------
        n : int, optional
            By default all that were used. Duplicates and junk come last.

        Returns
        -------
        ndarray of shape (n,)
            Their positions, from 0.

        Examples
        --------
        >>> import gasmap
        >>> X = np.random.default_rng(0).normal(size=(300, 5)) + np.arange(300)[:, None] % 3 * 20
        >>> sorted((gasmap.Clusterer().fit(X).sample(3) % 3).tolist())
        [0, 1, 2]
        """
        if n is not None and operator.index(n) < 0:
            raise ValueError(f"`n` must be 0 or more, but is {n}")
        found = self._clean()
        return np.array(found["rows"], np.int64)[np.argsort(found["sample_ranks"])[:n]]

    def doubt(self, labels: Any) -> Doubts:
        """Find the labels that are likely to be wrong. They change no cluster and no place.

        Parameters
        ----------
        labels : sequence
            A class for each fitted row, or None or NaN where it is unknown.

        Returns
        -------
        Doubts
        """
        count, labels = len(self._fitted_rows()), aligned("labels", labels, self._row_index)
        found = self._clean(texts_of("labels", labels, count))
        if not found["doubts"]:
            raise ValueError(
                "`labels` must have from 2 to 5,000 classes with two rows each on average, and at most a million rows"
            )
        given = {text_of(label): label for label in labels}
        doubts, suggested = np.full(count, np.nan), np.full(count, None, object)
        for row, own in zip(found["rows"], found["doubts"], strict=True):
            if own:
                doubts[row], suggested[row] = own[0], given[own[1]]
        confusions = [
            Confusion(
                label=given[one], other_label=given[other], size=to + back, to_other=to, from_other=back, share=share
            )
            for (one, other), (to, back), share in found["confusions"]
        ]
        return Doubts(doubts, suggested, confusions)

    def trends(self, dates: Any = None, *, period: str | None = None, new: NewRows | None = None) -> list[Trend]:
        """Give each cluster's share by period, and say what rose or fell beyond chance.

        Parameters
        ----------
        dates : sequence or str, optional
            A date, year or Unix time for each row, or the name of the frame's column that has them. By default its
            only column of dates.
        period : {"day", "week", "month", "quarter", "year"}, optional
            By default the shortest of which there are at most 36.
        new : NewRows, optional
            From `apply`, to follow those rows and not the fitted ones.

        Returns
        -------
        list of Trend
            One for each cluster and period; ``pandas.DataFrame`` makes a table of it.
        """
        rows = self._rows_of(new) or self._fitted_rows()
        column, cells = (dates, None) if dates is None or isinstance(dates, str) else (None, dates)
        if cells is not None:
            cells = texts_of("dates", aligned("dates", cells, self._row_index if new is None else None), len(rows))
        lines: list[Trend] | None = json.loads(rows.trends(cells, column, period, self._outline()["level"] - 1))
        if lines is None:
            raise ValueError("the rows have no single column of dates; give `dates`")
        if not lines:
            raise ValueError("all rows are in one period; give a shorter `period`")
        for line in lines:
            line["name"] = self.names_[line["cluster"]]
        return lines
