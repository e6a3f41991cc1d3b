"""An AnnData with what goes with its values, as the native code takes it."""

from dataclasses import dataclass

from sklearn.utils import check_array

from . import _native
from ._inputs import Cells, Data, Values, checks, text_of, values_of

#: An AnnData with fewer columns holds other measurements than genes.
MANY_GENES = 50


@dataclass(frozen=True)
class Annotated:
    values: Values
    #: Of the values' columns, if those are genes.
    names: list[str] | None
    ids: list[str]
    batches: list[tuple[str, list[str]]]
    #: Those that name the clusters, if the values do not.
    genes: tuple[list[str], Values] | None


def _genes(cells: Cells) -> tuple[list[str], Values] | None:
    """Markers are best told from values that are not scaled."""
    adata = cells.adata
    if adata.isbacked:
        return None
    own = cells if cells.names() is not None else Cells(adata, "X")
    is_poor = own.values() is None or 0 in own.values().shape or own.values().min() < 0
    own = Cells(adata, "raw") if is_poor and adata.raw is not None else own
    values = own.values()
    is_scaled = is_poor and len(own.names() or []) >= MANY_GENES
    if (own.rep == cells.rep and not is_scaled) or values is None or 0 in values.shape:
        return None
    return own.names() or [], values_of(check_array(values, **checks(values, allow_nan=True)))


def annotated(cells: Cells, checked: Data, batch: object, *, with_genes: bool) -> Annotated:
    """Of ``obs`` it takes the `batch`, and what could be one."""
    obs = cells.adata.obs
    batches = [
        (str(name), [text_of(cell) for cell in column.tolist()])
        for name, column in obs.items()
        if name == batch or _native.looks_like_batch(str(name))
    ]
    ids = [str(name) for name in obs.index]
    return Annotated(values_of(checked), cells.names(), ids, batches, _genes(cells) if with_genes else None)
