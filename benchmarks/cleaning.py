"""Wrong labels, what to label first, and corrections through a new fit."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path

import labelled
import numpy as np
import pandas as pd
from cleanlab.rank import get_label_quality_scores
from harness import WORK, Array, Data, Figures, Tool, gasmap, timed
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import NearestNeighbors

CHANGED = 0.03
#: Rows to label for each class.
BUDGET = 84 / 77


@cache
def labelled_sets() -> dict[str, labelled.Labelled]:
    return {own.name: own for own in labelled.single_sets(Path(os.environ["GASMAP_DATA"]))}


def doubts(name: str) -> list[Tool]:
    """Some labels get another class at random. `found` is their share of as many of the most doubted."""
    data = labelled_sets()[name]
    file, count = Data(name, data.rows).file, round(CHANGED * len(data.rows))

    def tool(title: str, doubt: Callable[[Array, int], tuple[Array, Figures]]) -> Tool:
        def run(seed: int) -> Figures:
            rng, labels = np.random.default_rng(seed), data.labels.copy()
            changed = rng.choice(len(labels), count, replace=False)
            labels[changed] = (labels[changed] + rng.integers(1, data.classes, count)) % data.classes
            scores, figures = doubt(labels, seed)
            return figures | {"found": float(np.isin(np.argsort(-scores, kind="stable")[:count], changed).mean())}

        return Tool(title, run)

    def own(labels: Array, seed: int) -> tuple[Array, Figures]:
        np.save(WORK / "labels.npy", labels)
        figures = gasmap("cluster", file, "--labels", "labels.npy", "--seed", str(seed), "--tables-only", "-o", "out")
        return pd.read_csv(WORK / "out/rows.csv")["label_doubt"].to_numpy(), figures

    def vote(labels: Array) -> Array:
        nearest = NearestNeighbors(n_neighbors=10).fit(data.rows).kneighbors(return_distance=False)
        return np.asarray((labels[nearest] != labels[:, None]).mean(axis=1))

    def cleanlab(labels: Array, strength: float) -> Array:
        model = LogisticRegression(C=strength, max_iter=1000)
        chances = cross_val_predict(model, data.rows, labels, cv=5, method="predict_proba")
        return np.asarray(-get_label_quality_scores(labels, chances))

    return [
        tool("gasmap, with its clustering", own),
        tool("vote of 10 neighbours", lambda labels, _: timed(lambda: vote(labels))),
        tool("cleanlab, logistic regression", lambda labels, _: timed(lambda: cleanlab(labels, 1))),
        tool("cleanlab, the same with C = 10", lambda labels, _: timed(lambda: cleanlab(labels, 10))),
    ]


def sampling(name: str) -> list[Tool]:
    """How many classes the first rows cover."""
    data = labelled_sets()[name]
    file, count = Data(name, data.rows).file, round(BUDGET * data.classes)

    def covered(order: Array) -> Figures:
        return {"rows": count, "classes": data.classes, "covered": len(set(data.labels[order[:count]]))}

    def own(seed: int) -> Figures:
        figures = gasmap("cluster", file, "--seed", str(seed), "--tables-only", "-o", "out")
        return figures | covered(np.argsort(pd.read_csv(WORK / "out/rows.csv")["sample_rank"].to_numpy()))

    def at_random(seed: int) -> Figures:
        order, figures = timed(lambda: np.random.default_rng(seed).permutation(len(data.rows)))
        return figures | covered(order)

    return [Tool("gasmap, with its clustering", own), Tool("at random", at_random)]


def keeping(name: str) -> list[Tool]:
    """The two largest clusters of one half are merged. The other half is applied, and then fitted from that model."""
    data = labelled_sets()[name]
    for half in (0, 1):
        np.save(WORK / f"half-{half}.npy", data.rows[half::2])
    (WORK / "edits.csv").write_text("action,cluster,id,name\nmerge,0,,Both\nmerge,1,,Both\n")

    def clusters(folder: str, *words: str) -> tuple[Array, Figures]:
        figures = gasmap(*words, "--tables-only", "-o", folder)
        return pd.read_csv(WORK / folder / "rows.csv")["cluster"].to_numpy(), figures

    def run(seed: int) -> Figures:
        clusters("first", "map", "half-0.npy", "--seed", str(seed))
        _, figures = clusters("edited", "edit", "first", "half-0.npy", "--edits", "edits.csv")
        parts = clusters("applied", "apply", "first", "half-1.npy")[0] <= 1
        merged = clusters("applied", "apply", "edited", "half-1.npy")[0] == 0
        again = clusters("again", "map", "half-1.npy", "--from", "edited", "--seed", str(seed))[0] == 0
        changes = pd.read_csv(WORK / "again/changes.csv").query("change != 'gone'")
        earlier = pd.read_csv(WORK / "edited/clusters.csv")["cluster"]
        return figures | {
            "held": float(merged[parts].mean()),
            "overlap": float((again & parts).sum() / (again | parts).sum()),
            "numbers_kept": float(earlier.isin(changes["cluster"]).mean()),
        }

    return [Tool("gasmap edit", run)]
