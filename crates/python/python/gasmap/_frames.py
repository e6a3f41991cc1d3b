"""Frames of pandas and Polars, column by column, for the reader that also reads files."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ._inputs import MAX_EXACT, Data, Floats, columns_of, text_of

#: A row of numbers for each row, or texts with whether they are categories.
Column: TypeAlias = Floats | tuple[list[str], bool]


@dataclass(frozen=True)
class Table:
    rows: int
    columns: list[tuple[str, Column]]


def _is_number(kind: Any) -> bool:
    return bool(kind.is_numeric()) if hasattr(kind, "is_numeric") else getattr(kind, "kind", "O") in "fiubc"


def is_table(data: Data, *, by_name: bool = True) -> bool:
    """Whether it is a frame that says more than an array would: by its types, or else by its names."""
    if not (hasattr(data, "dtypes") and hasattr(data, "columns")) or 0 in data.shape or hasattr(data, "sparse"):
        return False
    if all(_is_number(kind) for kind in data.dtypes):
        return by_name and all(isinstance(name, str) for name in data.columns)
    return bool(data.shape[1] > 1 or np.ndim(next(iter(columns_of(data)[0][1].head(1)))) == 0)


def _times(values: Any) -> list[str]:
    if values.dtype.kind == "m":
        return [
            "" if np.isnan(own) else f"{np.format_float_positional(own, trim='-')} s"
            for own in values / np.timedelta64(1, "s")
        ]
    is_there = ~np.isnat(values)
    has_times = (values.astype("M8[D]") != values)[is_there].any()
    texts = np.datetime_as_string(values, "s" if has_times else "D")
    return [text.replace("T", " ") if there else "" for text, there in zip(texts.tolist(), is_there, strict=True)]


def _column(name: str, cells: Any) -> Column:
    if str(cells.dtype).lower().startswith(("categor", "enum")):
        return [text_of(cell) for cell in cells.to_list()], True
    # NumPy has no time zones, and would give the hour in another.
    values = np.asarray(cells.to_list(), object) if getattr(cells.dtype, "time_zone", None) else np.asarray(cells)
    kind = values.dtype.kind
    if kind == "c":
        raise ValueError(f"column {name!r} of `X` holds complex numbers; give their parts a column each")
    if kind in "mM":
        return _times(values), False
    if kind == "O" and all(isinstance(cell, list | np.ndarray) and len(cell) == len(values[0]) > 1 for cell in values):
        stacked = np.stack(list(values))
        values = stacked if stacked.dtype.kind in "fiu" and stacked.ndim == 2 else values
    if values.dtype.kind in "fb" or values.dtype.kind in "iu" and (abs(values) <= MAX_EXACT).all():
        floats: Floats = np.require(values, np.float32 if values.dtype == np.float32 else np.float64, "A")
        return floats.reshape(len(cells), -1)
    return [text_of(cell.tolist() if isinstance(cell, np.ndarray) else cell) for cell in values], False


def table_of(frame: Data) -> Table:
    return Table(len(frame), [(name, _column(name, cells)) for name, cells in columns_of(frame)])
