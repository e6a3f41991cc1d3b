"""Clusters beside other tools', by adjusted mutual information with labels that no tool sees."""

import csv
import os
import subprocess
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import evoc
import numpy as np
import scanpy
import umap
from harness import ROOT, WORK, Array, Data, Figures, Tool, gasmap, timed
from labelled import Labelled, collection, raw_tables, single_sets
from sklearn import cluster, decomposition, metrics, neighbors

# From a set and a seed to its partitions, the default one first.
Method = Callable[[Labelled, int], list[Array]]

PROBLEMS = ["banking77", "clinc150", "mnist", "pbmc", "cifar10", "tweets", "snippets", "text-few", "table-places"]
PROBLEMS += ["shapes", "tables", "raw-tables"]


@cache
def problems() -> dict[str, list[Labelled]]:
    folder = Path(os.environ["GASMAP_DATA"])
    sets = {found.name: [found] for found in single_sets(folder)}
    many = {name: collection(folder / name, standardise=name == "tables") for name in ("shapes", "tables")}
    return sets | many | {"raw-tables": raw_tables(folder / "raw-tables")}


def ami(data: Labelled, found: Array) -> float:
    """A row that a tool calls noise gets the cluster of its nearest clustered row."""
    found, noise = found.copy(), found < 0
    if noise.any() and not noise.all():
        nearest = neighbors.NearestNeighbors(n_neighbors=1).fit(data.rows[~noise]).kneighbors(data.rows[noise])[1]
        found[noise] = found[~noise][nearest[:, 0]]
    scored = data.labels >= 0
    return float(metrics.adjusted_mutual_info_score(data.labels[scored], found[scored]))


def judge(data: Labelled, partitions: list[Array]) -> Figures:
    scores = [ami(data, found) for found in partitions]
    return {"ami": scores[0], "best": max(scores), "clusters": len(np.unique(partitions[0][partitions[0] >= 0]))}


def over(sets: list[Labelled], name: str, run: Callable[[Labelled, int], Figures]) -> Tool:
    def means(seed: int) -> Figures:
        runs = [run(data, seed) for data in sets]
        # The defaults were chosen on every other set of a collection.
        halves = {"ami_choosing": runs[::2], "ami_confirming": runs[1::2]} if len(sets) > 1 else {}
        of_halves = {key: float(np.mean([figures["ami"] for figures in half])) for key, half in halves.items()}
        return {key: float(np.mean([figures[key] for figures in runs])) for key in runs[0]} | of_halves

    return Tool(name, means)


def file_of(data: Labelled, rows: Array) -> str:
    if data.raw is None:
        return Data("rows", data.rows[rows]).file
    header, *lines = data.raw.read_text().splitlines()
    (WORK / "raw.csv").write_text("\n".join([header, *(lines[row] for row in rows), ""]))
    return "raw.csv"


def own_levels(file_name: str, seed: int, *flags: str) -> tuple[list[Array], Figures]:
    """A row that is left out is noise."""
    cost = gasmap("cluster", file_name, "-o", "out", "--tables-only", "--seed", str(seed), *flags)
    with (WORK / "out/rows.csv").open() as file:
        table = list(csv.DictReader(file))
    names = [name for name in table[0] if name.startswith("cluster") and name != "cluster_name"]
    return [np.array([int(row[name] or -1) for row in table]) for name in names], cost


def own(data: Labelled, seed: int) -> Figures:
    whole = file_of(data, np.arange(len(data.rows)))
    levels, cost = own_levels(whole, seed)
    told = own_levels(whole, seed, "--clusters", str(data.classes))[0][0]
    order = np.random.default_rng(seed).permutation(len(data.rows))
    other = own_levels(file_of(data, order), seed + 100)[0][0]
    repeated = metrics.adjusted_rand_score(levels[0][order], other)
    fewer = own_levels(file_of(data, order[len(order) // 5 :]), seed)[0][0]
    counts = [found.max() + 1 for found in (levels[0], fewer)]
    more = {"told": ami(data, told), "ari_to_other_seed_and_order": repeated}
    return cost | judge(data, levels) | more | {"count_moves_by_a_third": float(abs(counts[1] / counts[0] - 1) > 1 / 3)}


def by_evoc(data: Labelled, seed: int) -> list[Array]:
    # A seed would slow it down.
    method = evoc.EVoC()
    return [method.fit_predict(data.rows), *method.cluster_layers_]


def projected(rows: Array, seed: int, beyond: int) -> Array:
    pca = decomposition.PCA(min(50, len(rows) - 1), random_state=seed)
    return pca.fit_transform(rows) if rows.shape[1] > beyond else rows


def by_leiden(data: Labelled, seed: int) -> list[Array]:
    cells = scanpy.AnnData(projected(data.rows, seed, beyond=50))
    # The exact search is as quick at this size, and this scanpy fails with the latest pynndescent.
    scanpy.pp.neighbors(cells, n_neighbors=15, use_rep="X", transformer="sklearn", random_state=seed)
    scanpy.tl.leiden(cells, flavor="igraph", n_iterations=2, random_state=seed)
    return [cells.obs["leiden"].cat.codes.to_numpy()]


def by_umap(data: Labelled, seed: int) -> list[Array]:
    metric = "euclidean" if data.name == "pbmc" else "cosine"
    places = umap.UMAP(n_components=5, min_dist=0.0, metric=metric).fit_transform(data.rows)
    return [cluster.HDBSCAN(10, copy=True).fit_predict(places)]


def by_hdbscan(data: Labelled, seed: int) -> list[Array]:
    return [cluster.HDBSCAN(10, copy=True).fit_predict(projected(data.rows, seed, beyond=200))]


def by_k_means(data: Labelled, seed: int) -> list[Array]:
    return [cluster.KMeans(data.classes, n_init=3, random_state=seed).fit_predict(data.rows)]


def beside_peers(problem: str) -> list[Tool]:
    warnings.simplefilter("ignore")
    sets = problems()[problem]
    methods: dict[str, Method] = (
        {"EVoC": by_evoc, "UMAP with HDBSCAN": by_umap} if len(sets) == 1 and min(sets[0].rows.shape) >= 50 else {}
    )
    methods |= {"Leiden": by_leiden, "HDBSCAN": by_hdbscan, "k-means, told": by_k_means}

    def peer(name: str, method: Method) -> Tool:
        def run(data: Labelled, seed: int) -> Figures:
            partitions, cost = timed(lambda: method(data, seed))
            return cost | judge(data, partitions)

        # The first run compiles.
        if method in (by_evoc, by_umap, by_leiden):
            method(sets[0], 0)
        return over(sets, name, run)

    return [over(sets, "gasmap balanced", own), *(peer(name, method) for name, method in methods.items())]


def histograms() -> list[Tool]:
    """What the edges' histograms would add to the clusters. Noise is dropped, since every row is scored."""

    def trial(name: str) -> Callable[[Labelled, int], Figures]:
        def run(data: Labelled, seed: int) -> Figures:
            header = ",".join([*(f"c{column}" for column in range(data.rows.shape[1])), "label"])
            table = np.column_stack([data.rows, data.labels])[data.labels >= 0]
            np.savetxt(WORK / "trial.csv", table, "%.8g", ",", header=header, comments="")
            command = ["cargo", "bench", "--quiet", "--bench", "histograms", "--", str(WORK / "trial.csv")]
            found, cost = timed(lambda: subprocess.check_output([*command, name, str(seed)], cwd=ROOT))
            return cost | {"ami": float(found)}

        return run

    trials = ("none", "filter", "gap")
    return [over(sets, f"{problem}, {name}", trial(name)) for problem, sets in problems().items() for name in trials]
