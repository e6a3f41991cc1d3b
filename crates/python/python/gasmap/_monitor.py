"""Threads, progress and warnings of one call."""

import inspect
import math
import numbers
import os
import sys
import time
import warnings

from joblib import effective_n_jobs

#: Unless it is asked for, progress shows only after so many seconds.
PATIENCE = 1.0
BAR_LENGTH = 20
MAX_THREADS = 1024


class GasmapWarning(UserWarning):
    """The result may not be what was meant."""


def _threads(n_jobs: int | None) -> int:
    if n_jobs is None:
        # joblib and Dask give each of their workers its share of the cores in this way.
        share = os.environ.get("OMP_NUM_THREADS", "")
        return min(int(share), MAX_THREADS) if share.isdecimal() else 0
    if not isinstance(n_jobs, numbers.Integral):
        raise TypeError(f"`n_jobs` must be a whole number or None, but is {n_jobs!r}")
    if n_jobs == 0 or n_jobs > MAX_THREADS:
        raise ValueError(f"`n_jobs` must be negative or from 1 to {MAX_THREADS}, but is {n_jobs}")
    return int(n_jobs if n_jobs > 0 else effective_n_jobs(n_jobs))


def _is_watched() -> bool:
    return type(sys.stderr).__module__.startswith("ipykernel") or getattr(sys.stderr, "isatty", bool)()


class Monitor:
    """The native code calls `show` ten times a second, and `warn`."""

    def __init__(self, n_jobs: int | None, verbose: bool | None) -> None:
        self.threads = _threads(n_jobs)
        self._patience = 0.0 if verbose else PATIENCE if verbose is None and _is_watched() else math.inf
        self._start = time.monotonic()
        self._line = ""

    def __enter__(self) -> "Monitor":
        return self

    def __exit__(self, *_: object) -> None:
        self._write("")

    def _write(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="" if line else "\r", file=sys.stderr, flush=True)
            self._line = line

    def show(self, stage: str, share: float) -> None:
        seconds = time.monotonic() - self._start
        if seconds >= self._patience:
            bar = "" if math.isnan(share) else f" [{'#' * round(BAR_LENGTH * share):{BAR_LENGTH}}] {share:.0%}"
            self._write(f"gasmap: {stage}{bar}, {seconds:.0f} s")

    def warn(self, text: str) -> None:
        self._write("")
        frame, level = inspect.currentframe(), 1
        while frame and frame.f_globals.get("__name__", "").partition(".")[0] in ("gasmap", "sklearn"):
            frame, level = frame.f_back, level + 1
        warnings.warn(text, GasmapWarning, stacklevel=level)
