"""Vectors for texts and photos, from a pretrained model on this machine."""

import os
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._monitor import Monitor

PICTURES = (".bmp", ".gif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")


def _is_missing(item: object) -> bool:
    return item is None or type(item).__name__ == "NAType" or (isinstance(item, float | np.floating) and np.isnan(item))


def _listed(items: Any) -> list[str | PathLike[str] | None]:
    is_table = isinstance(items, Mapping) or len(getattr(items, "shape", "1")) != 1
    if is_table or isinstance(items, str | bytes | PathLike | set) or not isinstance(items, Iterable):
        raise TypeError(f"`items` must be a list or one column of texts or paths, but is a {type(items).__name__}")
    listed = [None if _is_missing(item) else item for item in getattr(items, "to_pylist", lambda: items)()]
    for position, item in enumerate(listed):
        if not isinstance(item, str | PathLike | None):
            raise TypeError(f"`items` must hold strings or paths, but item {position} is a {type(item).__name__}")
    return listed


def _are_photos(items: list[str | PathLike[str] | None]) -> bool:
    if any(isinstance(item, PathLike) for item in items):
        return True
    names = [item for item in items if isinstance(item, str) and item]
    return 2 * sum(name.lower().endswith(PICTURES) for name in names) > len(names)


def embed(
    items: Iterable[str | PathLike[str] | None],
    *,
    model: str | PathLike[str] | None = None,
    kind: Literal["text", "images"] | None = None,
    cache: str | PathLike[str] | None = None,
    n_jobs: int | None = None,
    verbose: bool | None = None,
) -> NDArray[np.float32]:
    """Turn texts or photos into vectors, as the command's ``--embed`` does.

    The model is downloaded once, and the items never leave this machine. Compare the vectors with
    ``metric="cosine"``.

    Parameters
    ----------
    items : iterable of str or of paths
        Texts, or the files of photos.
    model : str or path, optional
        A folder, or ``owner/name`` or ``owner/name@revision`` on the Hugging Face hub. Default
        ``sentence-transformers/all-MiniLM-L6-v2`` for texts and ``facebook/dinov2-small`` for photos.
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
    listed = _listed(items)
    are_photos = _are_photos(listed) if kind is None else kind == "images"
    given = [os.fspath(item) if item else None for item in listed]
    if not are_photos:
        # Half of a surrogate pair, as a text that was cut may end with, is no UTF-8.
        given = [text and text.encode(errors="replace").decode() for text in given]
    with Monitor(n_jobs, verbose) as monitor:
        return _native.embed(given, are_photos, None if model is None else os.fspath(model), cache, monitor)
