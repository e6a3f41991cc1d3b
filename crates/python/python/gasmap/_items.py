"""Lists of texts and of photos."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

PICTURES = (".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp")
DOCUMENTS = (".htm", ".html", ".md", ".txt")

Item: TypeAlias = str | PathLike[str] | None


@dataclass(frozen=True)
class Texts:
    texts: list[str]

    @property
    def rows(self) -> int:
        return len(self.texts)


@dataclass(frozen=True)
class Photos:
    paths: list[str | None]

    @property
    def rows(self) -> int:
        return len(self.paths)


def _is_missing(item: object) -> bool:
    return item is None or type(item).__name__ == "NAType" or (isinstance(item, float | np.floating) and np.isnan(item))


def _is_column(items: Any) -> bool:
    is_table = isinstance(items, Mapping) or len(getattr(items, "shape", "1")) != 1
    return not is_table and not isinstance(items, str | bytes | PathLike | set) and isinstance(items, Iterable)


def listed(items: Any, name: str) -> list[Item]:
    if not _is_column(items):
        raise TypeError(f"`{name}` must be a list or one column of texts or paths, but is a {type(items).__name__}")
    found = [None if _is_missing(item) else item for item in getattr(items, "to_pylist", lambda: items)()]
    for position, item in enumerate(found):
        if not isinstance(item, str | PathLike | None):
            raise TypeError(f"`{name}` must hold strings or paths, but item {position} is a {type(item).__name__}")
    return found


def are_photos(items: list[Item]) -> bool:
    if any(isinstance(item, PathLike) for item in items):
        return True
    names = [item for item in items if isinstance(item, str) and item]
    return 2 * sum(name.lower().endswith(PICTURES) for name in names) > len(names)


def as_text(item: Item) -> str:
    # Half of a surrogate pair, as a text that was cut may end with, is no UTF-8.
    return os.fspath(item or "").encode(errors="replace").decode()


def _document(path: Item) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig") if path else ""
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}: this is not UTF-8 text; save it so, or read it and pass the text") from error


def items_of(data: Any, kind: str | None) -> Texts | Photos | None:
    """None for what is no list or column of strings or paths."""
    if not _is_column(data) or getattr(getattr(data, "dtype", None), "kind", "O") in "fiubc":
        return None
    # An iterator can be read only once.
    cells = data if hasattr(data, "__len__") and not hasattr(data, "to_pylist") else None
    cells = list(getattr(data, "to_pylist", lambda: data)()) if cells is None else cells
    if not isinstance(next((cell for cell in cells if not _is_missing(cell)), None), str | PathLike):
        return None
    items = listed(cells, "X")
    names = [os.fspath(item) for item in items if item]
    if names and all(name.lower().endswith(DOCUMENTS) for name in names) and os.path.isfile(names[0]):
        return Texts([_document(item) for item in items])
    if kind == "photos" or kind != "texts" and are_photos(items):
        return Photos([os.fspath(item) if item else None for item in items])
    return Texts([as_text(item) for item in items])
