"""Whole commands on large inputs, and the gain from a second thread."""

import json

import numpy as np
import pandas as pd
from harness import WORK, Data, Figures, Tool, gasmap


def clouds(rows: int, columns: int) -> Data:
    """Twenty flat clouds of eight dimensions each, with noise in all columns."""
    rng = np.random.default_rng(0)
    members = rng.integers(20, size=rows)
    values = 0.3 * rng.standard_normal((rows, columns), dtype=np.float32)
    for cloud in range(20):
        inside = members == cloud
        spread = rng.normal(size=(inside.sum(), 8)) @ rng.normal(0, 0.6, (8, columns))
        values[inside] += rng.normal(0, 3, columns) + spread
    return Data(f"clouds-{rows}x{columns}", values)


def whole_map(rows: int, columns: int) -> Tool:
    file = clouds(rows, columns).file

    def run(seed: int) -> Figures:
        cost = gasmap("map", file, "-o", "out", "--layout", "grid", "--seed", str(seed))
        scores = json.loads((WORK / "out/summary.json").read_text())["scores"]
        return cost | {key: scores[key] for key in ("trustworthiness", "continuity")}

    return Tool(f"map, {rows:,} by {columns:,}", run)


def scale() -> list[Tool]:
    names = ",".join(f"c{column}" for column in range(64))
    np.savetxt(WORK / "large.csv", clouds(165_000, 64).rows, "%.6f", ",", header=names, comments="")
    # With no training and no pictures, reading is most of the work.
    least = ["-o", "out", "--tables-only", "--units", "2", "--steps", "1", "--pca", "0"]
    reading = Tool("cluster, 100 MB of CSV, 2 units", lambda _: gasmap("cluster", "large.csv", *least))
    return [whole_map(100_000, 64), whole_map(1_000_000, 64), whole_map(2000, 20_000), reading]


def million() -> list[Tool]:
    """Clusters alone, on one thread and on two."""
    file = clouds(1_000_000, 64).file

    def on_threads(count: int) -> Tool:
        command = ["cluster", file, "-o", "out", "--tables-only", "--threads", str(count)]
        return Tool(f"cluster, 1,000,000 by 64, --threads {count}", lambda _: gasmap(*command))

    return [on_threads(1), on_threads(2)]


def preparing() -> list[Tool]:
    """A million raw rows beside the same rows as bare numbers, prepared beforehand."""
    rows, rng = clouds(1_000_000, 12).rows.astype(float), np.random.default_rng(0)
    raw = pd.DataFrame({f"size {chr(97 + own)}": (rows[:, own] * 10.0 ** (own % 4)).round(3) for own in range(6)})
    raw["spend"], raw["visits"] = np.exp(rows[:, 6] / 3).round(2), np.exp(rows[:, 7] / 3).round()
    raw["plan"], raw["region"] = (pd.qcut(rows[:, own], 4, list("abcd")) for own in (8, 9))
    scaled = raw.assign(spend=np.log1p(raw["spend"]), visits=np.log1p(raw["visits"])).select_dtypes("number")
    ready = ((scaled - scaled.mean()) / scaled.std()).round(4).join(pd.get_dummies(raw[["plan", "region"]], dtype=int))
    raw.loc[rng.random(len(raw)) < 0.05, "size a"] = np.nan
    raw.loc[rng.random(len(raw)) < 0.02, "spend"] = -999
    days = np.datetime64("2020-01-01") + rng.integers(1500, size=len(raw))
    carried = {"account_no": 1_000_000 + rng.permutation(len(raw)), "joined": days}
    raw.assign(**carried).to_csv(WORK / "raw.csv", index=False)
    ready.assign(**carried).to_csv(WORK / "ready.csv", index=False)
    wide = clouds(1_000_000, 64).file
    runs = {
        "raw table": ["raw.csv"],
        "prepared table, plain": ["ready.csv", "--kind", "plain", "--text-columns", "account_no"],
        "64 columns": [wide],
        "64 columns, plain": [wide, "--kind", "plain"],
    }

    def tool(name: str) -> Tool:
        return Tool(name, lambda _: gasmap("cluster", *runs[name], "-o", "out", "--tables-only"))

    return [tool(name) for name in runs]


def large_maps() -> list[Tool]:
    """Maps with their tables, scored on 500 rows. Ten million rows take 10 GB of memory."""

    def large_map(data: Data, *flags: str) -> Tool:
        def run(seed: int) -> Figures:
            cost = gasmap("map", data.file, "-o", "out", "--tables-only", "--seed", str(seed), *flags)
            return cost | data.score("out/rows.csv", 500, all_ranks=False)

        return Tool(f"{len(data.rows):,} rows {' '.join(flags)}", run)

    data, fast = clouds(1_000_000, 64), ("--layout", "free", "--quality", "fast")
    of_million = [large_map(data, "--layout", layout) for layout in ("grid", "free")]
    return [*of_million, large_map(data, *fast), large_map(clouds(10_000_000, 64), *fast)]


def threads() -> list[Tool]:
    """Whole commands, of which reading uses one thread."""
    file = clouds(40_000, 64).file
    np.save(WORK / "scattered.npy", np.random.default_rng(0).random((10_000, 2)))
    commands = {
        "cluster": ["cluster", file, "-o", "out", "--tables-only"],
        "map": ["map", file, "-o", "out", "--layout", "grid", "--tables-only"],
        "ELMVIS+ map": ["map", file, "--method", "elmvis", "-o", "out", "--tables-only"],
        "score": ["score", "mnist-10k", "scattered.npy"],
    }

    def on_threads(name: str, count: int) -> Tool:
        return Tool(f"{name}, --threads {count}", lambda _: gasmap(*commands[name], "--threads", str(count)))

    return [on_threads(name, count) for name in commands for count in (1, 2)]
