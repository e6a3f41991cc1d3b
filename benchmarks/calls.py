"""What a call costs from Python beside Rust, and how soon Ctrl-C ends it."""

import os
import signal
import subprocess
import threading
import time
from functools import partial

import numpy as np
from harness import ROOT, WORK, Array, Data, Figures, Tool, digits, timed
from scale import clouds

import gasmap

REPEATS = 7


def from_rust(data: Data) -> Figures:
    command = ["cargo", "bench", "--quiet", "--bench", "calls", "--", str(WORK / data.file)]
    lines = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    return {name: float(seconds) for name, seconds in map(str.split, lines)}


def from_python(rows: Array) -> Figures:
    atlas = gasmap.Atlas("free", metric="cosine")
    calls = {
        "cluster": lambda: gasmap.Clusterer(metric="cosine").fit(rows),
        "map": lambda: atlas.fit(rows),
        "apply": lambda: atlas.transform(rows),
        "score": lambda: gasmap.score(rows, atlas.embedding_, metric="cosine"),
    }
    return {name: timed(call)[1]["seconds"] for name, call in calls.items()}


def beside_rust() -> list[Tool]:
    """The two take turns, and the medians count."""

    def tools(data: Data) -> list[Tool]:
        def median(runs: tuple[Figures, ...], _: int) -> Figures:
            figures = {name: float(np.median([run[name] for run in runs])) for name in runs[0]}
            return figures | {"seconds": sum(figures.values())}

        both = zip(*((from_rust(data), from_python(data.rows)) for _ in range(REPEATS)), strict=True)
        return [
            Tool(f"{side}, {data.name}", partial(median, runs))
            for side, runs in zip(("Rust", "Python"), both, strict=True)
        ]

    return tools(digits()) + tools(clouds(50_000, 64))


def interrupts() -> list[Tool]:
    """The longest wait after a Ctrl-C at each of several moments of a map."""
    rows = clouds(300_000, 64).rows

    def wait(layout: str, moment: float) -> float:
        timer, start = threading.Timer(moment, os.kill, (os.getpid(), signal.SIGINT)), time.perf_counter()
        try:
            timer.start()
            gasmap.Atlas(layout).fit(rows)
            timer.cancel()
        except KeyboardInterrupt:
            return time.perf_counter() - start - moment
        return 0.0

    def longest(layout: str, seed: int) -> Figures:
        return {"seconds": max(wait(layout, moment) for moment in np.arange(0.3 * seed, 10, 2))}

    return [Tool(f"300,000 rows, {layout}", partial(longest, layout)) for layout in ("grid", "free")]
