from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from ._cells import Annotated
from ._frames import Table
from ._inputs import About, Values
from ._items import Photos, Texts
from ._monitor import Monitor

__all__ = [
    "VERSION",
    "Answered",
    "Gas",
    "Machine",
    "Model",
    "colors",
    "command",
    "embed",
    "looks_like_batch",
    "name_places",
    "score",
]

VERSION: str

@final
class Answered:
    def __len__(self) -> int: ...
    def carried(self) -> list[str]: ...
    @property
    def objective(self) -> float | None: ...
    def columns(self) -> dict[str, NDArray[Any]]: ...

@final
class Model:
    def __new__(cls, stored: bytes) -> Model: ...
    @staticmethod
    def load(path: str | PathLike[str]) -> Model: ...
    def save(self, path: str | PathLike[str]) -> None: ...
    @staticmethod
    def fit(
        kind: str,
        values: Values | Annotated | Table | Texts | Photos,
        columns: list[str] | None,
        params: Mapping[str, Any],
        start: Model | None,
        monitor: Monitor,
    ) -> tuple[Model, Answered]: ...
    def apply(
        self,
        values: Values | Annotated | Table | Texts | Photos,
        first_row: int,
        params: Mapping[str, Any],
        monitor: Monitor,
    ) -> Answered: ...
    def outline(self) -> str: ...
    def renamed(self, level: int | None, names: list[tuple[int, str]]) -> Model: ...
    def without(self, stop_words: list[str]) -> Model: ...
    def name_places(self, level: int, count: int) -> list[list[float] | None]: ...
    def describe(self, rows: Answered, about: About, namer: object, monitor: Monitor) -> tuple[Model, str]: ...
    def neighbors(
        self, rows: Answered, count: int, monitor: Monitor
    ) -> tuple[list[int], NDArray[np.int64], NDArray[np.float64]]: ...
    def page(self, rows: Answered, about: About, monitor: Monitor) -> str: ...

@final
class Gas:
    def __new__(cls, stored: str) -> Gas: ...
    @staticmethod
    def fit(values: Values, params: Mapping[str, Any], monitor: Monitor) -> Gas: ...
    @staticmethod
    def learn(earlier: Gas | None, values: Values, params: Mapping[str, Any], monitor: Monitor) -> Gas: ...
    def parts(self) -> dict[str, Any]: ...
    def nearest(self, values: Values, monitor: Monitor) -> tuple[NDArray[np.int64], NDArray[np.float32]]: ...
    def unit_codes(self, params: Mapping[str, Any]) -> tuple[int, list[tuple[list[int], list[float]]]]: ...

@final
class Machine:
    def __new__(cls, activation: str, linear_inputs: bool, matrices: Sequence[NDArray[np.float64]]) -> Machine: ...
    @staticmethod
    def regress(
        inputs: NDArray[np.float64], targets: Values, params: Mapping[str, Any], monitor: Monitor
    ) -> Machine: ...
    @staticmethod
    def classify(
        inputs: NDArray[np.float64], labels: list[int], params: Mapping[str, Any], monitor: Monitor
    ) -> Machine: ...
    def outputs(self, inputs: NDArray[np.float64], monitor: Monitor) -> NDArray[np.float32]: ...

def colors(count: int) -> list[tuple[int, int, int]]: ...
def command(words: list[str]) -> int: ...
def embed(
    items: list[str | None],
    are_photos: bool,
    model: str | None,
    like: str | None,
    cache: str | PathLike[str] | None,
    monitor: Monitor,
) -> NDArray[np.float32]: ...
def looks_like_batch(name: str) -> bool: ...
def name_places(
    places: NDArray[np.float64], clusters: list[int], names: list[str], known: list[list[float] | None]
) -> list[tuple[str, list[float]]]: ...
def score(
    values: Values | Annotated | Table | Texts | Photos,
    layout: NDArray[np.float64],
    labels: list[str] | None,
    params: Mapping[str, Any],
    monitor: Monitor,
) -> str: ...
