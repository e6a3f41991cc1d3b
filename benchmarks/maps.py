"""Maps beside those of other tools. Their times include PCA, but no imports, compiling or files."""

import os
from collections.abc import Callable
from pathlib import Path

import manifolds_rs
import numpy as np
import openTSNE
import pacmap
import pandas as pd
import umap
from harness import WORK, Array, Data, Figures, Tool, all_digits, digits, gasmap, timed
from labelled import single_sets
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn import decomposition, neighbors
from vc_flas import Grid, flas


def reduced(data: Data, components: int | None) -> Array:
    return np.asarray(decomposition.PCA(components).fit_transform(data.rows) if components else data.rows)


def cells(count: int) -> Array:
    return np.column_stack(np.divmod(np.arange(count), round(count**0.5))).astype(float)


def sample_size(data: Data) -> int:
    return 2000 if len(data.rows) <= 10_000 else 500


def own_map(name: str, data: Data, *flags: str) -> Tool:
    flags = flags if "--layout" in flags else (*flags, "--layout", "grid")

    def run(seed: int) -> Figures:
        cost = gasmap("map", data.file, "-o", "out", "--tables-only", "--seed", str(seed), *flags)
        return cost | data.score("out/rows.csv", sample_size(data))

    return Tool(f"gasmap {name}", run)


def own_maps(data: Data, qualities: str, *flags: str) -> list[Tool]:
    return [own_map(quality, data, "--quality", quality, *flags) for quality in qualities.split()]


def peer_map(name: str, data: Data, place: Callable[[int], Array]) -> Tool:
    def run(seed: int) -> Figures:
        places, cost = timed(lambda: place(seed))
        np.save(WORK / "layout.npy", np.asarray(places))
        return cost | data.score("layout.npy", sample_size(data))

    return Tool(name, run)


def flas_map(name: str, data: Data, components: int | None, decay: float = 0.93) -> Tool:
    def place(seed: int) -> Array:
        side = round(len(data.rows) ** 0.5)
        grid = Grid.from_grid_features(reduced(data, components).reshape(side, side, -1))
        order = flas(grid, radius_decay=decay, seed=seed).get_sorted_labels().ravel()
        return np.asarray(cells(len(order))[np.argsort(order)])

    return peer_map(name, data, place)


def tsne(rows: Array, seed: int) -> Array:
    return np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=seed).fit(rows))


def grid_10k() -> list[Tool]:
    data = digits()

    def assigned_tsne(seed: int) -> Array:
        places, grid = tsne(reduced(data, 50), seed), cells(10_000)
        places = 99 * (places - places.min(axis=0)) / np.ptp(places, axis=0)
        return np.asarray(grid[linear_sum_assignment(cdist(places, grid, "sqeuclidean"))[1]])

    return [
        *own_maps(data, "fast balanced best"),
        own_map("ELMVIS+", data, "--method", "elmvis"),
        flas_map("FLAS, PCA 50", data, 50),
        flas_map("FLAS-slow, PCA 50", data, 50, 0.99),
        flas_map("FLAS, all columns", data, None),
        peer_map("t-SNE + assignment", data, assigned_tsne),
    ]


def grid_70k() -> list[Tool]:
    data = all_digits(264 * 264)
    return [
        *own_maps(data, "fast balanced"),
        flas_map("FLAS, PCA 48", data, 48),
        flas_map("FLAS-slow, PCA 48", data, 48, 0.99),
    ]


def colors() -> list[Tool]:
    data = Data("colors", np.random.default_rng(0).integers(256, size=(1024, 3)).astype("f4"))
    return [
        *own_maps(data, "fast balanced best"),
        flas_map("FLAS", data, None),
        flas_map("FLAS-slow", data, None, 0.99),
    ]


def new_umap() -> umap.UMAP:
    """With its new optimiser, which also searches by rinnd. A seed would confine it to one thread."""
    return umap.UMAP(compatibility_layout=False)


def labelled_set(name: str) -> Data:
    chosen = next(own for own in single_sets(Path(os.environ["GASMAP_DATA"])) if own.name == name)
    return Data(name, chosen.rows, chosen.labels)


def free(name: str = "") -> list[Tool]:
    data = labelled_set(name) if name else digits()
    rows = data.rows
    # The first runs compile.
    new_umap().fit(rows)
    pacmap.PaCMAP().fit_transform(rows[:700])

    def quick_manifolds(seed: int) -> Array:
        return np.asarray(manifolds_rs.UMAP(ann="nndescent", n_epochs=200, seed=seed).fit_transform(rows))

    return [
        *own_maps(data, "fast balanced best", "--layout", "free"),
        peer_map("UMAP", data, lambda _: new_umap().fit_transform(rows)),
        peer_map("manifolds-rs UMAP", data, quick_manifolds),
        peer_map("PaCMAP", data, lambda seed: pacmap.PaCMAP(random_state=seed).fit_transform(rows)),
        peer_map("openTSNE", data, lambda seed: tsne(rows, seed)),
    ]


def new_rows(name: str) -> list[Tool]:
    """Each fifth row is placed on a map of the others, and judged by its 12 nearest of those."""
    data = labelled_set(name)
    assert data.labels is not None
    is_new = np.arange(len(data.rows)) % 5 == 0
    old, new = Data("old", data.rows[~is_new]), Data("new", data.rows[is_new])
    old_labels, new_labels = data.labels[~is_new], data.labels[is_new]

    def nearest(fitted: Array, asked: Array) -> Array:
        return np.asarray(neighbors.NearestNeighbors(n_neighbors=12).fit(fitted).kneighbors(asked)[1])

    truth = nearest(old.rows, new.rows)

    def judged(old_places: Array, new_places: Array) -> Figures:
        found = nearest(old_places, new_places)
        kept = (found[:, :, None] == truth[:, None, :]).any(axis=2)
        return {"q_nx": float(kept.mean()), "hit": float((old_labels[found] == new_labels[:, None]).mean())}

    def places(folder: str) -> Array:
        table = pd.read_csv(WORK / folder / "rows.csv")
        return np.column_stack([table["x"], table["y"]])

    def own(seed: int) -> Figures:
        gasmap("map", old.file, "-o", "out", "--tables-only", "--layout", "free", "--seed", str(seed))
        return gasmap("apply", "out", new.file, "-o", "applied") | judged(places("out"), places("applied"))

    def peer(_: int) -> Figures:
        fitted = new_umap().fit(old.rows)
        # The first call compiles, and prepares the search.
        fitted.transform(new.rows[:50])
        placed, cost = timed(lambda: fitted.transform(new.rows))
        return cost | judged(fitted.embedding_, placed)

    return [Tool("gasmap apply", own), Tool("UMAP transform", peer)]
