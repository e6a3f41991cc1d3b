"""Whole commands beside the fastest peers, and beside their own tables."""

import os
import warnings
from pathlib import Path

import clusters
import labelled
from harness import Data, Figures, Tool, all_digits, gasmap, timed


def rows_of(name: str) -> labelled.Labelled:
    if name != "digits-70k":
        return labelled.intents(Path(os.environ["GASMAP_DATA"]), name)
    digits = all_digits()
    assert digits.labels is not None
    return labelled.Labelled(name, digits.rows, digits.labels.astype(int))


def commands(name: str) -> list[Tool]:
    """Clusters beside those of warm EVoC and Leiden, and a free map with all its files beside its tables alone."""
    warnings.simplefilter("ignore")
    data = rows_of(name)
    file = Data(name, data.rows).file

    def own(seed: int) -> Figures:
        levels, cost = clusters.own_levels(file, seed)
        return cost | {"ami": clusters.ami(data, levels[0])}

    def peer(title: str, method: clusters.Method) -> Tool:
        def run(seed: int) -> Figures:
            partitions, cost = timed(lambda: method(data, seed))
            return cost | {"ami": clusters.ami(data, partitions[0])}

        # The first run compiles.
        method(labelled.Labelled(name, data.rows[:10_000], data.labels[:10_000]), 0)
        return Tool(title, run)

    def mapped(title: str, *flags: str) -> Tool:
        return Tool(title, lambda seed: gasmap("map", file, "-o", "out", "--seed", str(seed), *flags))

    # Leiden's exact search is no match for EVoC beyond that.
    leiden = [peer("Leiden", clusters.by_leiden)] if len(data.rows) <= 10_000 else []
    return [
        Tool("gasmap cluster --tables-only", own),
        peer("EVoC", clusters.by_evoc),
        *leiden,
        mapped("gasmap map --tables-only", "--tables-only"),
        mapped("gasmap map"),
    ]
