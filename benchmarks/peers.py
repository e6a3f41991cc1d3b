"""gasmap beside other tools. Their times include PCA, but no imports, compiling or files."""

import os
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openTSNE
import umap
from harness import ROOT, WORK, Array, Data, Figures, Tool, digits, gasmap, read_idx, timed
from minigng import MiniGNG
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn import decomposition, manifold
from vc_flas import Grid, flas
from zadu import zadu

GAS_STEPS = 200_000
GAS_CONFIG = f"""title = "Training"
data.digits.source = "mnist-10k"
gas.h = {{ input = "digits", steps = {GAS_STEPS} }}
table.gas = {{ of = "h", measures = "units" }}
"""


def reduced(data: Data, components: int | None) -> Array:
    return np.asarray(decomposition.PCA(components).fit_transform(data.rows) if components else data.rows)


def cells(count: int) -> Array:
    return np.column_stack(np.divmod(np.arange(count), round(count**0.5))).astype(float)


def sample_size(data: Data) -> int:
    return 2000 if len(data.rows) <= 10_000 else 500


def own_map(name: str, data: Data, *flags: str) -> Tool:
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


def tsne(data: Data, seed: int) -> Array:
    return np.asarray(openTSNE.TSNE(n_jobs=-1, random_state=seed).fit(reduced(data, 50)))


def grid_10k() -> list[Tool]:
    data = digits()

    def assigned_tsne(seed: int) -> Array:
        places, grid = tsne(data, seed), cells(10_000)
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
    folder = Path(os.environ.get("GASMAP_CACHE", Path.home() / ".cache/gasmap")) / "mnist"
    if not folder.is_dir():
        print(f"{folder} is missing; run `cargo xtask fetch mnist`, or set GASMAP_CACHE")
        return []
    data = digits(folder, ("train", "t10k"), 264 * 264)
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


def free() -> list[Tool]:
    data = digits()

    def umap_map(name: str, legacy: bool) -> Tool:
        # The first run compiles. A seed would confine UMAP to one thread.
        umap.UMAP(n_epochs=11, compatibility_layout=legacy).fit(data.rows[:4200])
        return peer_map(name, data, lambda _: umap.UMAP(compatibility_layout=legacy).fit_transform(data.rows))

    return [
        *own_maps(data, "fast balanced best", "--layout", "free"),
        umap_map("UMAP", legacy=True),
        umap_map("UMAP, new optimiser", legacy=False),
        peer_map("openTSNE, PCA 50", data, lambda seed: tsne(data, seed)),
    ]


def gas() -> list[Tool]:
    """A gas of 50 units with the first paper's parameters. minigng's rate is from a third of the steps."""
    (WORK / "gas.toml").write_text(GAS_CONFIG)
    pixels = read_idx(ROOT / "crates/data/mnist", "t10k-images-idx3-ubyte", 16).reshape(-1, 784) / np.float32(255)

    def with_rate(cost: Figures, steps: int) -> Figures:
        return cost | {"steps_per_second": steps / cost["seconds"]}

    def peer(_: int) -> Figures:
        method = MiniGNG(7, sigma=1000, max_units=50, eps_b=0.05, eps_n=0.0005, max_edge_age=300, d=0.9995)
        return with_rate(timed(lambda: method.fit(pixels))[1], 70_000)

    return [
        Tool("gasmap", lambda _: with_rate(gasmap("run", "gas.toml", "-o", "gas"), GAS_STEPS)),
        Tool("minigng", peer),
    ]


def scores() -> list[Tool]:
    """Exact scores of one layout. gasmap and ZADU give continuity and both MRREs too."""
    data = digits()
    layout = reduced(data, 2)
    np.save(WORK / "layout.npy", layout)

    def own(_: int) -> Figures:
        cost = gasmap("score", data.file, "layout.npy")
        return cost | {"trustworthiness": data.score("layout.npy", 10_000)["trustworthiness"]}

    def peer(name: str, measure: Callable[[], float]) -> Tool:
        def run(_: int) -> Figures:
            value, cost = timed(measure)
            return cost | {"trustworthiness": value}

        return Tool(name, run)

    wanted = [{"id": name, "params": {"k": 12}} for name in ("tnc", "mrre")]
    return [
        Tool("gasmap", own),
        peer("scikit-learn", lambda: manifold.trustworthiness(data.rows, layout, n_neighbors=12)),
        peer("ZADU", lambda: zadu.ZADU(wanted, data.rows).measure(layout)[0]["trustworthiness"]),
    ]
