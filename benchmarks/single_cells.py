"""Single cells, from raw counts to clusters and a map, beside scanpy with Harmony."""

import os
import sys
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import scipy.sparse
from harness import WORK, Array, Figures, Tool, gasmap, process, timed
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics import adjusted_mutual_info_score

BATCHES = {"bladder": "", "lines5": "batch", "rna-mix": "batch"}


def beside_scanpy(path: Path, labels: Array, batch: str) -> list[Tool]:
    batches = anndata.read_h5ad(path, backed="r").obs[batch].to_numpy() if batch else np.zeros(len(labels))

    def judge(clusters: Array) -> Figures:
        """A cluster is unmixed if one batch has 95% of it, but under 80% of the cells of its commonest type."""
        unmixed = 0
        for own in (clusters == cluster for cluster in set(clusters) - {-1}):
            most, kind = (pd.Series(column[own]).mode()[0] for column in (batches, labels))
            unmixed += (batches[own] == most).mean() >= 0.95 and (batches[labels == kind] == most).mean() < 0.8
        ami = adjusted_mutual_info_score(labels, clusters)
        return {"ami": ami, "clusters": len(set(clusters) - {-1}), "unmixed": unmixed}

    def own(*flags: str) -> Tool:
        def run(seed: int) -> Figures:
            given = ["--seed", str(seed), *flags, *(["--batch", batch] if batch else [])]
            cost = gasmap("map", str(path), "-o", "out", *given)
            return cost | judge(pd.read_csv(WORK / "out/rows.csv")["cluster"].fillna(-1).to_numpy(int))

        return Tool(" ".join(["gasmap map", *flags]), run)

    def peer(seed: int) -> Figures:
        cost = process(sys.executable, str(Path(__file__).with_name("scanpy_run.py")), str(path), batch, str(seed))
        found = np.load(WORK / "scanpy.npz")
        return cost | {"seconds": float(found["seconds"])} | judge(found["clusters"])

    return [own(), own("--tables-only"), Tool("scanpy" + " with Harmony" * bool(batch), peer)]


def labelled(name: str) -> list[Tool]:
    path = Path(os.environ["GASMAP_DATA"]).resolve() / "cells" / f"{name}.h5ad"
    return beside_scanpy(path, np.load(path.with_suffix(".labels.npy")), BATCHES[name])


def generated(cells: int, genes: int) -> tuple[anndata.AnnData, Array]:
    """Twenty types of 22% to 0.3% of the cells, in four batches. The sixth type is in the first batch alone."""
    rng = np.random.default_rng(0)
    shares = 0.8 ** np.arange(20)
    kinds, batches = rng.choice(20, cells, p=shares / shares.sum()), rng.integers(4, size=cells)
    batches[kinds == 5] = 0
    usual = rng.normal(0, 1.8, genes)
    of_kinds = rng.normal(0, 1.2, (20, genes)) * (rng.random((20, genes)) < 0.05)
    of_batches = rng.normal(0, 0.4, (4, genes))
    depths = rng.lognormal(np.log(2500), 0.4, cells) * np.array([1, 0.6, 1.5, 1])[batches]
    parts = []
    for rows in np.array_split(np.arange(cells), cells // 1000):
        rates = np.exp((usual + of_kinds[:, None] + of_batches).astype("f4"))
        rates /= rates.sum(axis=2, keepdims=True)
        # Each cell draws its molecules, which takes time with the counts and not with the genes.
        bounds = rates.cumsum(axis=2)
        drawn = [bounds[kinds[row], batches[row]].searchsorted(rng.random(int(depths[row]), "f4")) for row in rows]
        starts = np.cumsum([0, *map(len, drawn)])
        entries = np.ones(starts[-1], "f4"), np.concatenate(drawn).clip(max=genes - 1), starts
        parts.append(scipy.sparse.csr_matrix(entries, shape=(len(rows), genes)))
        parts[-1].sum_duplicates()
    obs = pd.DataFrame({"donor": pd.Categorical.from_codes(batches, list("ABCD"))}, [f"c{own}" for own in range(cells)])
    var = pd.DataFrame(index=[f"G{own}" for own in range(genes)])
    return anndata.AnnData(scipy.sparse.vstack(parts, "csr"), obs, var), kinds


def many() -> list[Tool]:
    cells, kinds = generated(100_000, 20_000)
    cells.write_h5ad(WORK / "many.h5ad")
    return beside_scanpy(WORK / "many.h5ad", kinds, "donor")


def wide() -> list[Tool]:
    """2,000 rows of 30 entries, however many the columns are."""

    def tools(columns: int) -> list[Tool]:
        rows = scipy.sparse.random_array((2000, columns), density=30 / columns, format="csr", dtype="f4", rng=0)
        file = f"wide-{columns}.npz"
        scipy.sparse.save_npz(WORK / file, rows)
        return [
            Tool(f"cluster, {columns:,} columns", lambda _: gasmap("cluster", file, "-o", "out", "--tables-only")),
            Tool(f"TruncatedSVD, {columns:,} columns", lambda _: timed(lambda: TruncatedSVD(50).fit(rows))[1]),
        ]

    return [*tools(9000), *tools(90_000)]
