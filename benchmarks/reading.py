"""Reading large files, beside the libraries that wrote them."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import scipy.sparse
from harness import GASMAP, WORK, Figures, Tool, gasmap

ROWS, AXES = 1_000_000, 384
READ_TABLE = """
import sys, time, pyarrow.parquet, pyarrow.dataset
start = time.perf_counter()
table = pyarrow.parquet.read_table(sys.argv[1])
print(time.perf_counter() - start, flush=True)
input()
"""


def peak_megabytes(process: int) -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())[0]) * 1024 / 1e6


def until_read(file: str) -> Figures:
    """From the command's start until it says what it has read."""
    start = time.perf_counter()
    with subprocess.Popen([GASMAP, "cluster", file, "-o", "out"], cwd=WORK, stderr=subprocess.PIPE) as command:
        assert command.stderr and command.stderr.readline().startswith(b"Read ")
        figures = {"seconds": time.perf_counter() - start, "megabytes": peak_megabytes(command.pid)}
        command.kill()
    return figures


def read_table(file: str) -> Figures:
    """The call alone, without Python's start."""
    pipes = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", READ_TABLE, WORK / file], stdin=pipes, stdout=pipes) as python:
        assert python.stdout
        figures = {"seconds": float(python.stdout.readline()), "megabytes": peak_megabytes(python.pid)}
        python.kill()
    return figures


def parquet() -> list[Tool]:
    """A million rows of an id, a short text and a list of 384 floats, which are 1,536 MB."""
    values = np.random.default_rng(0).standard_normal(ROWS * AXES, dtype=np.float32)
    lists = pyarrow.ListArray.from_arrays(np.arange(ROWS + 1, dtype=np.int32) * AXES, values)
    texts = [f"the text of row {row}, which is short" for row in range(ROWS)]
    table = pyarrow.table({"id": 3 * np.arange(ROWS), "text": texts, "embedding": lists})
    pyarrow.parquet.write_table(table, WORK / "snappy-1-group.parquet")
    pyarrow.parquet.write_table(table, WORK / "zstd-20-groups.parquet", ROWS // 20, compression="zstd")

    def tools(file: str) -> list[Tool]:
        return [
            Tool(f"gasmap, {file}", lambda _: until_read(file)),
            Tool(f"pyarrow, {file}", lambda _: read_table(file)),
        ]

    return tools("snappy-1-group.parquet") + tools("zstd-20-groups.parquet")


def sparse() -> list[Tool]:
    """Counts of 20 topics in 100,000 rows by 30,000 columns at 5%, which are 1,200 MB as CSR."""
    rng = np.random.default_rng(0)
    rates = (rng.random((20, 30_000), dtype=np.float32) ** 4 / 4)[np.arange(1000) % 20]
    blocks = [scipy.sparse.csr_array(rng.random(rates.shape, dtype=np.float32) < rates) for _ in range(100)]
    counts = scipy.sparse.vstack(blocks, format="csr").astype(np.float32)
    counts.data = rng.geometric(0.5, counts.nnz).astype(np.float32)
    scipy.sparse.save_npz(WORK / "counts.npz", counts, compressed=False)
    np.save(WORK / "topics.npy", np.arange(100_000) % 20)

    def run(seed: int) -> Figures:
        flags = ["--layout", "grid", "--labels", "topics.npy", "--seed", str(seed)]
        cost = gasmap("map", "counts.npz", "-o", "out", *flags)
        return cost | {"ami": json.loads((WORK / "out/summary.json").read_text())["scores"]["ami"]}

    return [Tool("map, with its scores and report", run)]
