"""Running, timing and scoring, alike for every tool."""

import gzip
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Figures = dict[str, float]

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "benchmarks"
GASMAP = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "release" / "gasmap"
SEEDS = 3
# A tool that takes longer is run with one seed.
PATIENCE_SECONDS = 20.0

# A child starts with its parent's peak memory, so a small parent has to stand between.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass
class Tool:
    """A way to solve a problem: from a seed to its figures, of which one is "seconds"."""

    name: str
    run: Callable[[int], Figures]

    def measure(self) -> Figures:
        runs = [self.run(1)]
        if runs[0]["seconds"] < PATIENCE_SECONDS:
            runs += [self.run(seed) for seed in range(2, SEEDS + 1)]
        return {key: float(np.mean([run[key] for run in runs])) for key in runs[0]} | {"seeds": len(runs)}


def gasmap(*words: str) -> Figures:
    return process(str(GASMAP), *words, "--quiet")


def process(*words: str) -> Figures:
    """The time and peak memory of a whole command, reading and writing included."""
    command = [sys.executable, "-c", MEASURE, *words]
    seconds, peak = subprocess.run(command, cwd=WORK, check=True, stdout=subprocess.PIPE).stdout.split()
    return {"seconds": float(seconds), "megabytes": int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6}


def timed(work: Callable[[], Any]) -> tuple[Any, Figures]:
    start = time.perf_counter()
    result = work()
    return result, {"seconds": time.perf_counter() - start}


@dataclass
class Data:
    """Rows that are also on disk, for gasmap to read."""

    name: str
    rows: Array
    labels: Array | None = None

    def __post_init__(self) -> None:
        np.save(WORK / self.file, self.rows)

    @property
    def file(self) -> str:
        return f"{self.name}.npy"

    def score(self, layout: str, sample: int = 2000, all_ranks: bool = True) -> Figures:
        """Against all columns, for 12 neighbours, on the same sampled rows for every tool."""
        flags = ["--measures", "dpq,triplets" if all_ranks else "triplets"]
        if self.labels is not None:
            np.save(WORK / "labels.npy", self.labels)
            flags += ["--measures", "hit", "--labels", "labels.npy"]
        command = [str(GASMAP), "score", self.file, layout, "--json", "--quiet", "--sample", str(sample), *flags]
        scores = json.loads(subprocess.run(command, cwd=WORK, check=True, stdout=subprocess.PIPE).stdout)[0]
        wanted = ("trustworthiness", "continuity", "q_nx", "dpq", "triplets", "hit")
        return {key: scores[key] for key in wanted if key in scores}


def read_idx(folder: Path, name: str, header: int) -> Array:
    plain, packed = folder / name, folder / f"{name}.gz"
    return np.frombuffer(plain.read_bytes() if plain.exists() else gzip.decompress(packed.read_bytes()), "u1")[header:]


def digits(folder: Path = ROOT / "crates/data/mnist", parts: tuple[str, ...] = ("t10k",), count: int = 10_000) -> Data:
    """Each row has length 1, so that every tool compares by cosine."""
    pixels = np.concatenate([read_idx(folder, f"{part}-images-idx3-ubyte", 16) for part in parts])
    labels = np.concatenate([read_idx(folder, f"{part}-labels-idx1-ubyte", 8) for part in parts])
    rows = pixels.reshape(-1, 784)[:count].astype("f4")
    return Data(f"digits-{count}", rows / np.linalg.norm(rows, axis=1, keepdims=True), labels[:count])


def all_digits(count: int = 70_000) -> Data:
    folder = Path(os.environ.get("GASMAP_CACHE", Path.home() / ".cache/gasmap")) / "mnist"
    if not folder.is_dir():
        raise SystemExit(f"{folder} is missing; run `cargo xtask fetch mnist`, or set GASMAP_CACHE")
    return digits(folder, ("train", "t10k"), count)
