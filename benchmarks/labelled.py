"""The labelled sets that clusters are judged on. docs/performance.md names their sources."""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import pandas as pd
import scanpy
from harness import WORK, Array, digits
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

TEXT_MODEL = "Xenova/all-MiniLM-L6-v2"
TEXTS = 10_000


@dataclass
class Labelled:
    """A label of -1 marks noise, which is clustered but not scored."""

    name: str
    rows: Array
    labels: Array
    #: The file that gasmap gets, where the peers get `rows` that were prepared for them.
    raw: Path | None = None

    @property
    def classes(self) -> int:
        return len(np.unique(self.labels[self.labels >= 0]))


def embed(texts: list[str], tokens: int = 96) -> Array:
    """The mean over at most so many tokens, at length 1."""
    tokenizer = Tokenizer.from_file(hf_hub_download(TEXT_MODEL, "tokenizer.json"))
    tokenizer.enable_truncation(tokens)
    tokenizer.enable_padding()
    model = onnxruntime.InferenceSession(hf_hub_download(TEXT_MODEL, "onnx/model.onnx"))
    vectors = np.zeros((len(texts), 384), "f4")
    for batch in np.array_split(np.argsort([len(text) for text in texts]), max(1, len(texts) // 64)):
        coded = tokenizer.encode_batch([texts[row] for row in batch])
        ids, mask = np.array([text.ids for text in coded]), np.array([text.attention_mask for text in coded])
        states = model.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[batch] = (states * mask[..., None]).sum(axis=1)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


def questions(folder: Path, name: str) -> list[list[str]]:
    """Texts of banking77 or clinc150, each with its intent."""
    if name == "banking77":
        with (folder / "texts/banking77-train.csv").open(newline="", encoding="utf-8") as file:
            pairs = list(csv.reader(file))[1:]
    else:
        pairs = json.loads((folder / "texts/clinc150.json").read_text(encoding="utf-8"))["train"]
    return [pairs[row] for row in np.random.default_rng(0).permutation(len(pairs))[:TEXTS]]


def intents(folder: Path, name: str) -> Labelled:
    chosen, kept = questions(folder, name), WORK / f"{name}-embedded.npy"
    if not kept.exists():
        np.save(kept, embed([text for text, _ in chosen]))
    return Labelled(name, np.load(kept), np.unique([intent for _, intent in chosen], return_inverse=True)[1])


def short_texts(path: Path) -> Labelled:
    """A table with a column `text`, and either a column `label` or a file of labels."""
    table, kept = pd.read_csv(path, keep_default_na=False), WORK / f"{path.stem}-embedded.npy"
    if not kept.exists():
        np.save(kept, embed(list(table["text"])))
    labels = pd.factorize(table["label"])[0] if "label" in table else labels_of(path)
    return Labelled(path.stem, np.load(kept), labels)


def labels_of(path: Path) -> Array:
    return np.asarray(np.load(path.with_suffix(".labels.npy")), dtype=int)


def single_sets(folder: Path) -> list[Labelled]:
    pixels, cells = digits(), scanpy.datasets.pbmc68k_reduced()
    photos, places = folder / "vectors/cifar10.npy", folder / "cases/table-places.csv"
    assert pixels.labels is not None
    return [
        intents(folder, "banking77"),
        intents(folder, "clinc150"),
        Labelled("mnist", pixels.rows, pixels.labels.astype(int)),
        Labelled("pbmc", np.ascontiguousarray(cells.obsm["X_pca"]), cells.obs["bulk_labels"].cat.codes.to_numpy()),
        Labelled("cifar10", np.load(photos).astype("f4"), labels_of(photos)),
        *(short_texts(folder / name) for name in ("texts/tweets.csv", "texts/snippets.csv", "cases/text-few.csv")),
        Labelled("table-places", pd.read_csv(places).to_numpy(), labels_of(places)),
    ]


def standardised(rows: Array) -> Array:
    return np.asarray((rows - rows.mean(axis=0)) / np.where(np.ptp(rows, axis=0) > 0, rows.std(axis=0), 1))


def raw_tables(folder: Path) -> list[Labelled]:
    """As an expert prepares them: numbers standardised with gaps at the mean, and a column for each category."""
    sets = []
    for path in sorted(folder.glob("*.csv")):
        table = pd.read_csv(path).dropna(axis="columns", how="all")
        numbers = table.select_dtypes("number")
        parts = [standardised(numbers.fillna(numbers.mean()).to_numpy(float))]
        parts += [pd.get_dummies(table[name], dummy_na=True).to_numpy() for name in table if name not in numbers]
        sets.append(Labelled(path.stem, np.hstack(parts).astype("f4"), labels_of(path), path))
    return sets


def collection(folder: Path, standardise: bool) -> list[Labelled]:
    """Each NAME.npy with its NAME.labels.npy."""
    sets = []
    for labels in sorted(folder.glob("*.labels.npy")):
        name = labels.name.removesuffix(".labels.npy")
        rows = np.load(folder / f"{name}.npy").astype(float)
        rows = standardised(rows) if standardise else rows
        sets.append(Labelled(name, rows.astype("f4"), np.load(labels).astype(int)))
    return sets
