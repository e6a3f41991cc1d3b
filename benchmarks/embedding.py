"""Texts and photos to vectors, beside the models' own libraries. All times include loading the model."""

import csv
import gzip
import json
import os
import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from harness import WORK, Array, Figures, Tool, gasmap, timed
from labelled import embed, intents, questions
from PIL import Image
from sklearn.datasets import load_sample_images
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.neighbors import NearestNeighbors

import gasmap as package

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PHOTO_MODEL = "facebook/dinov2-small"
PHOTOS = 200
STAMPS = Path("/usr/share/tuxpaint/stamps")
GARMENTS = Path("/usr/share/datasets/fashion-mnist")
RAW = {"xsid": "texts/xsid.csv", "bbc": "texts/bbc.csv", "photos": "photos"}
RAW |= {name: f"cases/text-{name}.csv" for name in ("languages", "markup", "common-opening")}


def folder() -> Path:
    return Path(os.environ["GASMAP_DATA"])


def beside_first(ways: dict[str, Callable[[], Array]]) -> list[Tool]:
    """Each way's speed, and its least cosine with the first one's vectors."""

    def unit(vectors: Array) -> Array:
        return np.asarray(vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True))

    found: list[Array] = []

    def tool(name: str) -> Tool:
        def run(_: int) -> Figures:
            vectors, cost = timed(ways[name])
            found.append(unit(vectors))
            worst = float((found[0] * found[-1]).sum(axis=1).min())
            return cost | {"each_second": len(vectors) / cost["seconds"], "least_cosine_gap": 1 - worst}

        return Tool(name, run)

    return [tool(name) for name in ways]


def of_texts(texts: list[str]) -> list[Tool]:
    from sentence_transformers import SentenceTransformer

    ways: dict[str, Callable[[list[str]], Array]] = {
        "sentence-transformers": lambda texts: SentenceTransformer(TEXT_MODEL, device="cpu").encode(texts),
        "ONNX Runtime": lambda texts: embed(texts, tokens=256),
        "gasmap": lambda texts: package.embed(texts, verbose=False),
    }
    for way in ways.values():
        way(texts[:64])
    return beside_first({name: partial(way, texts) for name, way in ways.items()})


def short_texts() -> list[Tool]:
    return of_texts([text for text, _ in questions(folder(), "banking77")])


def long_texts() -> list[Tool]:
    """From 5 to 24 questions in a row, so that some are more than the model reads."""
    texts = [text for text, _ in questions(folder(), "banking77")]
    return of_texts([" ".join(texts[10 * row :][: 5 + row % 20]) for row in range(600)])


def model_tool(model: str, sets: dict[str, tuple[list[str], list[str]]]) -> Tool:
    """How often an item's nearest other has its label."""

    def run(_: int) -> Figures:
        figures = {"seconds": 0.0}
        for name, (items, labels) in sets.items():
            package.embed(items[:1], model=model)  # to download it
            vectors, cost = timed(partial(package.embed, items, model=model, verbose=False))
            nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(vectors).kneighbors()[1][:, 0]
            figures[name] = float(np.mean(np.array(labels)[nearest] == labels))
            figures["seconds"] += cost["seconds"]
        return figures

    return Tool(model.split("/")[1], run)


def text_models() -> list[Tool]:
    pairs = {name: questions(folder(), name)[:2000] for name in ("banking77", "clinc150")}
    sets = {name: ([text for text, _ in own], [label for _, label in own]) for name, own in pairs.items()}
    models = ("all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2", "all-mpnet-base-v2")
    return [model_tool(f"sentence-transformers/{model}", sets) for model in models]


def stamps() -> tuple[list[str], list[str]]:
    """Tux Paint's cut-out photos and drawings, by their second folder, if that has ten. Its symbols are left out."""
    paths = [path.relative_to(STAMPS) for path in sorted(STAMPS.glob("*/*/**/*.png")) if "mirror" not in path.stem]
    kinds = {path: "/".join(path.parts[:2]) for path in paths if path.parts[0] != "symbols"}
    sizes = Counter(kinds.values())
    kept = [path for path, kind in kinds.items() if sizes[kind] >= 10]
    return [str(STAMPS / path) for path in kept], [kinds[path] for path in kept]


def garments(count: int = 400) -> tuple[list[str], list[str]]:
    """The first of Fashion-MNIST's test set."""

    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((GARMENTS / f"t10k-{name}-ubyte.gz").read_bytes())[header:], np.uint8)

    (WORK / "garments").mkdir(exist_ok=True)
    paths = [str(WORK / "garments" / f"{number:03}.png") for number in range(count)]
    for path, pixels in zip(paths, read("images-idx3", 16).reshape(-1, 28, 28), strict=False):
        Image.fromarray(pixels).save(path)
    return paths, [str(label) for label in read("labels-idx1", 8)[:count]]


def photo_models() -> list[Tool]:
    if not (STAMPS.is_dir() and GARMENTS.is_dir()):
        raise SystemExit("embed-photo-models needs Debian's tuxpaint-stamps-default and dataset-fashion-mnist")
    sets = {"stamps": stamps(), "garments": garments()}
    return [model_tool(model, sets) for model in (PHOTO_MODEL, "facebook/dinov2-base", "google/vit-base-patch16-224")]


def cut_photos() -> list[Path]:
    """Parts of scikit-learn's two photos, as JPEG files of 640 pixels on their long side."""
    random, originals = np.random.default_rng(0), load_sample_images().images
    (WORK / "photos").mkdir(exist_ok=True)
    paths = [WORK / "photos" / f"{number:03}.jpg" for number in range(PHOTOS)]
    for number, path in enumerate(paths):
        height, width = random.integers(200, 427, 2)
        top, left = random.integers(0, [427 - height, 640 - width])
        part = Image.fromarray(originals[number % 2][top : top + height, left : left + width])
        part.resize((640 * width // max(width, height), 640 * height // max(width, height))).save(path, quality=90)
    return paths


def photos() -> list[Tool]:
    import torch
    from transformers import AutoImageProcessor, AutoModel

    def reference(paths: list[Path]) -> Array:
        prepare, model = AutoImageProcessor.from_pretrained(PHOTO_MODEL), AutoModel.from_pretrained(PHOTO_MODEL)
        batches = ([Image.open(path) for path in paths[first : first + 8]] for first in range(0, len(paths), 8))
        with torch.inference_mode():
            return np.concatenate([model(**prepare(batch, return_tensors="pt")).pooler_output for batch in batches])

    ways: dict[str, Callable[[list[Path]], Array]] = {
        "transformers": reference,
        "gasmap": lambda paths: package.embed(paths, verbose=False),
    }
    paths = cut_photos()
    for way in ways.values():
        way(paths[:2])
    return beside_first({name: partial(way, paths) for name, way in ways.items()})


def topics(name: str) -> list[Tool]:
    """The whole command on a CSV of texts, and on the vectors that the other problems use."""
    with (WORK / "texts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text", "label"], *questions(folder(), name)])
    np.save(WORK / "vectors.npy", intents(folder(), name).rows)

    def tool(title: str, words: str, is_fresh: bool) -> Tool:
        def run(seed: int) -> Figures:
            if is_fresh:
                shutil.rmtree(WORK / "topics", ignore_errors=True)
            cost = gasmap("map", *words.split(), "-o", "topics", "--layout", "free", "--seed", str(seed))
            summary = json.loads((WORK / "topics/summary.json").read_text())
            return cost | {"ami": summary["scores"]["ami"], "clusters": summary["counts"]["clusters"]}

        return Tool(title, run)

    return [
        tool("gasmap on ready vectors", "vectors.npy --metadata texts.csv --metric cosine", is_fresh=True),
        tool("gasmap on texts as written", "texts.csv --kind plain --embed text", is_fresh=True),
        tool("gasmap fast, on ready vectors", "vectors.npy --metadata texts.csv --quality fast", is_fresh=True),
        tool("gasmap fast", "texts.csv --quality fast", is_fresh=True),
        tool("gasmap", "texts.csv", is_fresh=True),
        tool("gasmap, again", "texts.csv", is_fresh=False),
    ]


def without_labels(name: str) -> tuple[Path, Array]:
    """An input that has no labels in it, and those."""
    path = folder().resolve() / RAW[name]
    if path.is_dir():
        return path, np.load(path.with_suffix(".labels.npy"))
    table = pd.read_csv(path, keep_default_na=False)
    labels = table.pop("label").to_numpy() if "label" in table else np.load(path.with_suffix(".labels.npy"))
    table.to_csv(WORK / "texts.csv", index=False)
    return WORK / "texts.csv", labels


def without_flags(name: str) -> list[Tool]:
    """The default, beside texts as they are written with the English model, or pixels. Junk counts as one cluster."""
    path, labels = without_labels(name)

    def tool(title: str, *flags: str) -> Tool:
        def run(seed: int) -> Figures:
            shutil.rmtree(WORK / "topics", ignore_errors=True)
            cost = gasmap("cluster", str(path), *flags, "-o", "topics", "--tables-only", "--seed", str(seed))
            found = pd.read_csv(WORK / "topics/rows.csv")["cluster"]
            return cost | {"ami": adjusted_mutual_info_score(labels, found.fillna(-1)), "clusters": found.nunique()}

        return Tool(title, run)

    return [
        tool("gasmap"),
        tool("gasmap --kind plain", "--kind", "plain", *[] if path.is_dir() else ["--embed", "text"]),
    ]
