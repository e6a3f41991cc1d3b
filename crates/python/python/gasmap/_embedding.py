"""Vectors for texts and photos, from a pretrained model on this machine."""

import os
from collections.abc import Iterable
from os import PathLike
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._items import are_photos, as_text, listed
from ._monitor import Monitor


class Embedder(str):
    """A model's name, which also knows how an estimator's texts were prepared for it."""

    record: str


def embed(
    items: Iterable[str | PathLike[str] | None],
    *,
    model: str | PathLike[str] | None = None,
    kind: Literal["text", "images"] | None = None,
    cache: str | PathLike[str] | None = None,
    n_jobs: int | None = None,
    verbose: bool | None = None,
) -> NDArray[np.float32]:
    """Turn texts or photos into vectors, each as the model alone sees it.

    The model is downloaded once, and the items never leave this machine. Compare the vectors with
    ``metric="cosine"``. To cluster texts, give them to an estimator instead, which also chooses the model by their
    languages, cleans them and reads all of a long one.

    Parameters
    ----------
    items : iterable of str or of paths
        Texts, or the files of photos.
    model : str or path, optional
        A folder, or ``owner/name`` or ``owner/name@revision`` on the Hugging Face hub. Default
        ``sentence-transformers/all-MiniLM-L6-v2`` for texts and ``facebook/dinov2-small`` for photos. An
        estimator's ``embedder_`` gives the very vectors that it was fitted on.
    kind : {"text", "images"}, optional
        By default images if the items are paths, or if most end like the names of pictures.
    cache : str or path, optional
        A folder that keeps each vector, so that a later call embeds only what is new or changed.
    n_jobs : int, optional
        Threads, which change no result. Default ``OMP_NUM_THREADS``, or else all cores.
    verbose : bool, optional
        Whether to show progress. By default long work does, in a terminal or a notebook.

    Returns
    -------
    ndarray of shape (n_items, n_features)
        A missing or empty text and an unreadable photo get a row of NaN and a `GasmapWarning`;
        ``missing="drop"`` lets an estimator pass over such rows.

    Examples
    --------
    >>> embed(["My card has not come.", "Where is my card?"]).shape  # doctest: +SKIP
    (2, 384)
    """
    if kind not in (None, "text", "images"):
        raise ValueError(f'`kind` must be "text" or "images", but is {kind!r}')
    found = listed(items, "items")
    has_photos = are_photos(found) if kind is None else kind == "images"
    given = [(os.fspath(item) if has_photos else as_text(item)) if item else None for item in found]
    name, record = None if model is None else os.fspath(model), model.record if isinstance(model, Embedder) else None
    with Monitor(n_jobs, verbose) as monitor:
        return _native.embed(given, has_photos, name, record, cache, monitor)
