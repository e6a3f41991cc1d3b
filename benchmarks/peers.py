"""The gas and the scores beside other tools. Their times include no imports or files."""

from collections.abc import Callable

import numpy as np
from harness import ROOT, WORK, Figures, Tool, digits, gasmap, read_idx, timed
from minigng import MiniGNG
from sklearn import decomposition, manifold
from zadu import zadu

GAS_STEPS = 200_000
GAS_CONFIG = f"""title = "Training"
data.digits.source = "mnist-10k"
gas.h = {{ input = "digits", steps = {GAS_STEPS} }}
table.gas = {{ of = "h", measures = "units" }}
"""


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
    layout = decomposition.PCA(2).fit_transform(data.rows)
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
