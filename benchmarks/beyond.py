"""Inputs that are larger than the memory that the command may take."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from harness import GASMAP, WORK, Array, Figures, Tool, process
from sklearn.metrics import adjusted_rand_score

SHARD = 1_000_000
COLUMNS, CLOUDS, RARE = 64, 20, 60
MEMORY = 2_000_000_000


def shards(count: int) -> Path:
    """Flat clouds of eight dimensions with noise. The last rows of the first shard are a small group of their own."""
    folder = WORK / f"shards-{count}"
    shapes = np.random.default_rng(0)
    centers = 3 * shapes.standard_normal((CLOUDS + 1, COLUMNS), np.float32)
    axes = shapes.standard_normal((CLOUDS + 1, 8, COLUMNS), np.float32) / 2
    folder.mkdir(parents=True, exist_ok=True)
    for shard in range(count):
        path, pool = folder / f"{shard:02}.parquet", WORK / f"shard-{shard:02}.parquet"
        if not pool.exists():
            rng, truth = np.random.default_rng(shard + 1), truth_of(shard)
            rows = centers[truth] + rng.standard_normal((SHARD, COLUMNS), np.float32) / 5
            for cloud in np.unique(truth):
                own = truth == cloud
                rows[own] += rng.standard_normal((own.sum(), 8), np.float32) @ axes[cloud]
            table = pa.table({"vector": pa.FixedSizeListArray.from_arrays(rows.ravel(), COLUMNS)})
            pq.write_table(table, pool, row_group_size=100_000, use_dictionary=False, compression="none")
        if not path.exists():
            path.hardlink_to(pool)
    return folder


def truth_of(shard: int) -> Array:
    truth = np.arange(SHARD) % CLOUDS
    if shard == 0:
        truth[-RARE:] = CLOUDS
    return truth


def tools() -> list[Tool]:
    """`ari` is on the first shard, and `rare` the overlap of the small group with its cluster there."""

    def tool(count: int, command: str) -> Tool:
        def run(seed: int) -> Figures:
            flags = ["-o", "long", "--format", "parquet", "--seed", str(seed)]
            capped = ["prlimit", f"--as={MEMORY}", str(GASMAP)]
            cost = process(*capped, command, shards(count).name, *flags, "--quiet")
            first = next(pq.ParquetFile(WORK / "long/rows.parquet").iter_batches(SHARD, columns=["cluster"]))
            found, truth = first["cluster"].to_numpy(), truth_of(0)
            own, rare = found == pd.Series(found[-RARE:]).mode()[0], truth == CLOUDS
            shutil.rmtree(WORK / "long")
            overlap = float((own & rare).sum() / (own | rare).sum())
            return cost | {"ari": float(adjusted_rand_score(truth, found)), "rare": overlap}

        return Tool(f"{command}, {count} million rows", run)

    return [tool(10, "cluster"), tool(30, "cluster"), tool(10, "map")]
