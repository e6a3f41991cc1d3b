"""Runs problems, keeps their figures in target/benchmarks, and draws quality against time."""

import argparse
import json
import os
from collections.abc import Callable
from functools import partial

import beyond
import calls
import cleaning
import clusters
import embedding
import maps
import naming
import peers
import reading
import scale
import single_cells
import speed
import topic_models
from harness import WORK, Figures, Tool
from matplotlib import pyplot, ticker

PROBLEMS: dict[str, Callable[[], list[Tool]]] = {
    "grid-10k": maps.grid_10k,
    "grid-70k": maps.grid_70k,
    "colors": maps.colors,
    "free-mnist": maps.free,
    "gas": peers.gas,
    "scores": peers.scores,
    "scale": scale.scale,
    "million": scale.million,
    "beyond-memory": beyond.tools,
    "preparing": scale.preparing,
    "large-maps": scale.large_maps,
    "threads": scale.threads,
    "parquet": reading.parquet,
    "sparse": reading.sparse,
    "many-cells": single_cells.many,
    "wide-sparse": single_cells.wide,
    "python": calls.beside_rust,
    "interrupts": calls.interrupts,
    "embed-photos": embedding.photos,
}
# These need the folder of labelled sets.
LABELLED: dict[str, Callable[[], list[Tool]]] = {
    f"clusters-{name}": partial(clusters.beside_peers, name) for name in clusters.PROBLEMS
} | {"histograms": clusters.histograms}
LABELLED |= {f"free-{name}": partial(maps.free, name) for name in ("banking77", "clinc150", "pbmc", "cifar10")}
LABELLED |= {f"new-rows-{name}": partial(maps.new_rows, name) for name in ("banking77", "clinc150", "mnist", "pbmc")}
LABELLED |= {f"names-{name}": partial(naming.names, name) for name in ("banking77", "clinc150", "tweets", "snippets")}
for kind, tools in [("doubts", cleaning.doubts), ("sampling", cleaning.sampling), ("keeping", cleaning.keeping)]:
    LABELLED |= {f"{kind}-{name}": partial(tools, name) for name in ("banking77", "clinc150", "mnist", "cifar10")}
LABELLED |= {f"speed-{name}": partial(speed.commands, name) for name in ("banking77", "clinc150", "digits-70k")}
LABELLED |= {"rules": naming.rules}
LABELLED |= {f"bertopic-{name}": partial(topic_models.bertopic, name) for name in ("banking77", "clinc150")}
LABELLED |= {"embed-questions": embedding.short_texts, "embed-passages": embedding.long_texts}
LABELLED |= {"embed-text-models": embedding.text_models}
LABELLED |= {f"raw-{name}": partial(embedding.topics, name) for name in ("banking77", "clinc150")}
LABELLED |= {f"raw-{name}": partial(embedding.without_flags, name) for name in embedding.RAW}
LABELLED |= {f"cells-{name}": partial(single_cells.labelled, name) for name in single_cells.BATCHES}
LABELLED |= {"embed-photo-models": embedding.photo_models}
PROBLEMS |= LABELLED
PANELS = [
    ("grid-10k", "dpq", "10,000 digits on a grid"),
    ("grid-70k", "dpq", "69,696 digits on a grid"),
    ("colors", "dpq", "1,024 colours on a grid"),
    ("free-mnist", "dpq", "10,000 digits, free layout"),
    ("free-banking77", "continuity", "10,000 support questions, free layout"),
    ("clusters-banking77", "ami", "Clusters of 10,000 support questions"),
]
OWN_MARKERS = {"gasmap fast": "o", "gasmap balanced": "s", "gasmap best": "^", "gasmap ELMVIS+": "v"}


def draw() -> None:
    """Every problem that has figures, from this run or an earlier one."""
    figure, panels = pyplot.subplots(2, 3, figsize=(15, 10.5), layout="constrained", gridspec_kw={"hspace": 0.08})
    figure.suptitle("Quality against time: higher and further left is better")
    for axes, (problem, measure, title) in zip(panels.flat, PANELS, strict=True):
        path = WORK / f"{problem}.json"
        tools: dict[str, Figures] = json.loads(path.read_text()) if path.exists() else {}
        peer_markers = iter("DPX*h")
        for name, figures in tools.items():
            color, marker = ("#1763b0", OWN_MARKERS[name]) if name in OWN_MARKERS else ("#e76300", next(peer_markers))
            axes.scatter(figures["seconds"], figures[measure], 70, color, marker=marker, label=name)
        axes.set(title=title, xscale="log", xlabel="seconds", ylabel=measure.upper() if len(measure) == 3 else measure)
        axes.xaxis.set(major_formatter=ticker.FormatStrFormatter("%g"), minor_formatter=ticker.NullFormatter())
        axes.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axes.grid(alpha=0.3)
        if tools:
            axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15), ncols=2, frameon=False)
    figure.savefig(WORK / "peers.png", dpi=120)


def main() -> None:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__)
    parser.add_argument("problems", nargs="*", metavar="PROBLEM", help=f"by default all of: {', '.join(PROBLEMS)}")
    parser.add_argument("--data", metavar="DIR", help="the labelled sets, which some problems need")
    options = parser.parse_args()
    names = options.problems or [name for name in PROBLEMS if options.data or name not in LABELLED]
    if options.data:
        os.environ["GASMAP_DATA"] = options.data
    elif needy := [name for name in names if name in LABELLED]:
        parser.error(f"{needy[0]} needs --data; docs/performance.md says what the folder holds")
    if unknown := [name for name in names if name not in PROBLEMS]:
        parser.error(f"no problem is named {unknown[0]}; the names are {', '.join(PROBLEMS)}")
    for problem in names:
        print(problem, flush=True)
        results = {}
        for tool in PROBLEMS[problem]():
            results[tool.name] = tool.measure()
            print(
                f"  {tool.name:34}", *(f"{key} {value:.4g} " for key, value in results[tool.name].items()), flush=True
            )
        (WORK / f"{problem}.json").write_text(json.dumps(results, indent=2))
    draw()
    print(f"wrote {WORK / 'peers.png'}")


if __name__ == "__main__":
    main()
