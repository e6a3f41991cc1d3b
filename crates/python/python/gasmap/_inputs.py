"""What users bring, as the native code takes it."""

import numbers
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

from ._monitor import GasmapWarning

#: An array, a sparse matrix, a frame or an AnnData.
Data: TypeAlias = Any
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None
Floats: TypeAlias = NDArray[np.floating[Any]]
Values: TypeAlias = Floats | tuple[int, NDArray[np.uintp], NDArray[np.uint32], NDArray[np.float32]]

#: Larger whole numbers would lose digits as floats.
MAX_EXACT = 2**53
#: How the names of such types begin in pandas and Polars.
NO_QUANTITIES = ("date", "time", "duration", "period", "categor", "enum", "str")


def is_anndata(data: Data) -> bool:
    return hasattr(data, "obsm") and hasattr(data, "obs")


@dataclass(frozen=True)
class Cells:
    """An AnnData, and which of its arrays are the values: "X", "raw", or a key of ``obsm`` or ``layers``."""

    adata: Any
    rep: str

    @classmethod
    def of(cls, adata: Any, rep: str | None = None) -> "Cells":
        rep = rep or ("X_pca" if "X_pca" in adata.obsm else "X")
        known = ["X", *adata.obsm, *adata.layers, *["raw"] * (adata.raw is not None)]
        if rep not in known:
            raise ValueError(f"the AnnData has no {rep!r}, but only {known}")
        return cls(adata, rep)

    def names(self) -> list[str] | None:
        """Of the columns, if those are genes."""
        if self.rep != "X" and self.rep in self.adata.obsm:
            return None
        is_raw = self.rep == "raw" and "raw" not in self.adata.layers
        return [str(name) for name in (self.adata.raw if is_raw else self.adata).var_names]

    def values(self) -> Data:
        arrays = {**self.adata.layers, **self.adata.obsm} if self.rep != "X" else {"X": self.adata.X}
        values = arrays[self.rep] if self.rep in arrays else self.adata.raw.X
        return values.to_memory() if hasattr(values, "to_memory") else values


def columns_of(frame: Any) -> list[tuple[str, Any]]:
    named = frame.items() if hasattr(frame, "items") else ((own.name, own) for own in frame.get_columns())
    return [(str(name), cells) for name, cells in named]


def _of_frame(frame: Any) -> Data:
    """NumPy would turn dates and codes into numbers, and name no column that it cannot."""
    for name, cells in columns_of(frame) if len(frame) > 0 else []:
        first, kind = next(iter(cells.head(1))), str(cells.dtype)
        if frame.shape[1] == 1 and np.ndim(first) == 1:
            return unwrapped(cells)
        if kind.lower().startswith(NO_QUANTITIES) or isinstance(first, str) or np.ndim(first) > 0:
            raise ValueError(f"column {name!r} of `X` holds no single numbers, but {kind}; encode it or leave it out")
    return frame


def unwrapped(data: Data) -> Data:
    """The values of an AnnData, or of a column whose cells are vectors."""
    if isinstance(data, Cells) or is_anndata(data):
        return (data if isinstance(data, Cells) else Cells.of(data)).values()
    if hasattr(data, "dtypes") and hasattr(data, "columns"):
        return _of_frame(data)
    if hasattr(data, "to_numpy") and len(getattr(data, "shape", ())) == 1:
        cells = data.to_numpy()
        return np.stack(list(cells)) if cells.dtype == object and len(cells) and np.ndim(cells[0]) == 1 else cells
    if isinstance(data, np.ma.MaskedArray):
        return np.ma.filled(data.astype(float), np.nan)
    return data


def checks(data: Data, *, allow_nan: bool) -> dict[str, Any]:
    """For scikit-learn's validation, which then converts only what is no array of floats."""
    kind = getattr(data, "dtype", None)
    is_narrow = isinstance(kind, np.dtype) and np.can_cast(kind, np.float32)
    kinds = [np.float32] if is_narrow else [np.float64, np.float32]
    return {"accept_sparse": "csr", "dtype": kinds, "ensure_all_finite": not allow_nan}


def values_of(checked: Data) -> Values:
    if not scipy.sparse.issparse(checked):
        values: Floats = np.require(checked, requirements="A")
        return values
    # SciPy may keep room after the last entry.
    indices, entries = (part[: checked.indptr[-1]] for part in (checked.indices, checked.data))
    indices = np.ascontiguousarray(indices.view(np.uint32) if indices.dtype == np.int32 else indices, np.uint32)
    return checked.shape[1], checked.indptr.astype(np.uintp), indices, np.ascontiguousarray(entries, np.float32)


def seeded(params: Mapping[str, Any]) -> dict[str, Any]:
    """With a number in the place of a random generator."""
    seed = params.get("random_state")
    if isinstance(seed, np.random.RandomState | np.random.Generator):
        seed = int.from_bytes(seed.bytes(4), "little")
    return {**params, "random_state": seed}


def text_of(cell: Any) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool | np.bool_):
        return str(cell).lower()
    if isinstance(cell, bytes):
        return cell.decode()
    return "" if cell is None or str(cell) in ("nan", "NaT", "<NA>") else str(cell)


def texts_of(name: str, cells: Any, rows: int) -> list[str]:
    if isinstance(cells, str | bytes | Mapping) or not hasattr(cells, "__len__") or hasattr(cells, "columns"):
        raise TypeError(f"`{name}` must have an entry for each row, but is a {type(cells).__name__}")
    if len(cells) != rows:
        raise ValueError(f"`{name}` has {len(cells)} entries, but there are {rows} rows")
    return [text_of(cell) for cell in cells]


def _column(name: str, cells: Any, rows: int) -> Floats | list[str]:
    is_categorical = str(getattr(cells, "dtype", "")).startswith(("category", "Categorical", "Enum"))
    is_list = isinstance(cells, list | tuple)
    if is_list and all(cell is None or isinstance(cell, numbers.Real) and not isinstance(cell, bool) for cell in cells):
        cells = np.array([np.nan if cell is None else cell for cell in cells])
    values = np.asarray(cells) if hasattr(cells, "dtype") and not is_categorical else np.empty(0, object)
    is_quantity = values.dtype.kind == "f" or values.dtype.kind in "iu" and bool((abs(values) <= MAX_EXACT).all())
    if is_quantity and values.shape == (rows,):
        return np.require(values, np.float32 if values.dtype == np.float32 else np.float64, "A")
    return texts_of(f"metadata[{name!r}]", cells, rows)


@dataclass(frozen=True)
class About:
    """What else is known of some rows."""

    title: str
    ids: list[str] | None
    labels: list[str] | None
    columns: list[tuple[str, Floats | list[str]]]


def index_of(data: Data) -> Any:
    """The labels of the rows of a pandas object or an AnnData, and else None."""
    data = data.adata if isinstance(data, Cells) else data
    index = data.obs_names if is_anndata(data) else getattr(data, "index", None)
    return index if hasattr(index, "get_indexer") else None


def aligned(name: str, given: Any, index: Any) -> Any:
    """In the order of `index`, where both have labels that say which row is which."""
    if isinstance(given, Mapping) and name == "metadata":
        return {key: aligned(f"metadata[{key!r}]", cells, index) for key, cells in given.items()}
    own = index_of(given)
    if index is None or own is None or own.equals(index):
        return given
    # pandas gives such labels to any rows, so they may mean nothing.
    only_counts = any(list(labels) == list(range(len(labels))) for labels in (own, index))
    is_known = index.isin(own)
    if is_known.all() and own.is_unique and not (only_counts and len(own) == len(index) and not index.is_unique):
        if only_counts and len(own) == len(index):
            text = f"`{name}` is matched to `X` by its index, whose order differs; to go by position, reset both"
            warnings.warn(text, GasmapWarning, stacklevel=2)
        return given.iloc[own.get_indexer(index)]
    if only_counts or not is_known.any():
        return given
    fault = "repeats labels" if is_known.all() else f"lacks {index[~is_known].tolist()[0]!r}"
    raise ValueError(f"the index of `{name}` is not that of `X`, and {fault}; to go by position, reset its index")


def about(rows: int, index: Any, title: str, texts: Any, metadata: Any, labels: Any, ids: Any) -> About:
    named = {"texts": texts, "metadata": metadata, "labels": labels, "ids": ids}
    texts, metadata, labels, ids = (aligned(name, given, index) for name, given in named.items())
    columns: list[tuple[str, Floats | list[str]]] = [] if texts is None else [("text", texts_of("texts", texts, rows))]
    if metadata is not None:
        if not hasattr(metadata, "items") and not hasattr(metadata, "get_columns") or hasattr(metadata, "dtype"):
            raise TypeError(f"`metadata` must be a frame or a dict of columns, but is a {type(metadata).__name__}")
        given = [(name, _column(name, cells, rows)) for name, cells in columns_of(metadata)]
        # The texts are often one of the frame's own columns.
        repeats = any(isinstance(cells, list) and cells == own for _, own in columns for _, cells in given)
        columns = given if repeats else columns + given
    ids, labels = (
        None if own is None else texts_of(name, own, rows) for name, own in [("ids", ids), ("labels", labels)]
    )
    return About(title, ids, labels, columns)
