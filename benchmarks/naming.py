"""Whether the words for a cluster name its most common intent, which the run is never given."""

import csv
import os
import re
from collections import Counter
from pathlib import Path

import labelled
import numpy as np
from harness import WORK, Figures, Tool, gasmap, timed
from sklearn.feature_extraction.text import CountVectorizer

# These words of an intent's name would be found by accident.
EMPTY = {"a", "about", "after", "are", "by", "can", "do", "for", "from", "have", "how", "i", "in", "into", "is", "my"}
EMPTY |= {"not", "of", "on", "or", "the", "to", "up", "via", "what", "where", "who", "why", "you", "your"}
KEYWORDS = 8


def words(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", text.lower())) - EMPTY


def table(name: str) -> list[dict[str, str]]:
    with (WORK / "named" / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def names(name: str) -> list[Tool]:
    folder = Path(os.environ["GASMAP_DATA"])
    labelled.intents(folder, name)
    pairs = labelled.questions(folder, name)
    with (WORK / f"{name}-texts.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text"], *([text] for text, _ in pairs)])

    def fit(seed: int) -> tuple[list[list[list[str]]], Figures]:
        flags = ["--metadata", f"{name}-texts.csv", "--metric", "cosine", "--seed", str(seed), "--tables-only"]
        figures = gasmap("cluster", f"{name}-embedded.npy", *flags, "-o", "named")
        own = [row["cluster"] for row in table("rows.csv")]
        numbers = [cluster["cluster"] for cluster in table("clusters.csv")]
        return [[pair for pair, at in zip(pairs, own, strict=True) if at == number] for number in numbers], figures

    def judge(groups: list[list[list[str]]], found: dict[str, list[str]]) -> Figures:
        intents = [words(Counter(intent for _, intent in group).most_common(1)[0][0]) for group in groups]
        return {
            kind: float(np.mean([bool(words(text) & intent) for text, intent in zip(texts, intents, strict=True)]))
            for kind, texts in found.items()
        }

    def own(seed: int) -> Figures:
        groups, figures = fit(seed)
        found = {kind: [cluster[kind] for cluster in table("clusters.csv")] for kind in ("keywords", "name")}
        return figures | {"clusters": len(groups)} | judge(groups, found)

    def class_tf_idf(groups: list[list[list[str]]]) -> list[list[str]]:
        """Grootendorst's formula, as BERTopic uses it, without English stop words."""
        counter = CountVectorizer(stop_words="english")
        counts = counter.fit_transform(" ".join(text for text, _ in group) for group in groups).toarray()
        scores = counts / counts.sum(axis=1, keepdims=True) * np.log1p(counts.sum(axis=1).mean() / counts.sum(axis=0))
        return [list(counter.get_feature_names_out()[np.argsort(-row)[:KEYWORDS]]) for row in scores]

    def plain(seed: int) -> Figures:
        groups, _ = fit(seed)
        top, figures = timed(lambda: class_tf_idf(groups))
        found = {"keywords": [" ".join(row) for row in top], "name": [" ".join(row[:4]) for row in top]}
        return figures | judge(groups, found)

    return [Tool("gasmap, with its clustering", own), Tool("plain c-TF-IDF of those clusters", plain)]
