"""Texts and photos to vectors, beside the models' own libraries. All times include loading the model."""

import csv
import json
import os
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from harness import WORK, Array, Figures, Tool, gasmap, timed
from labelled import embed, intents, questions
from PIL import Image
from sklearn.datasets import load_sample_images
from sklearn.neighbors import NearestNeighbors

import gasmap as package

TEXT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PHOTO_MODEL = "facebook/dinov2-small"
PHOTOS = 200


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


def models() -> list[Tool]:
    """How often a text's nearest other has its intent, among 2,000 of each set."""
    sets = {name: questions(folder(), name)[:2000] for name in ("banking77", "clinc150")}

    def tool(model: str) -> Tool:
        def run(_: int) -> Figures:
            figures = {"seconds": 0.0}
            for name, pairs in sets.items():
                texts, labels = np.array(pairs).T
                vectors, cost = timed(partial(package.embed, texts, model=f"sentence-transformers/{model}"))
                nearest = NearestNeighbors(n_neighbors=1, metric="cosine").fit(vectors).kneighbors()[1][:, 0]
                figures[name] = float(np.mean(labels[nearest] == labels))
                figures["seconds"] += cost["seconds"]
            return figures

        package.embed(["To download it."], model=f"sentence-transformers/{model}")
        return Tool(model, run)

    return [tool(model) for model in ("all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2", "all-mpnet-base-v2")]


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
        tool("gasmap --embed", "texts.csv --embed text", is_fresh=True),
        tool("gasmap --embed, again", "texts.csv --embed text", is_fresh=False),
    ]
