"""Whether names are true and tell a topic that the run is never given, and how well rules pick segments."""

import csv
import json
import os
import re
from collections import Counter
from pathlib import Path

import labelled
import numpy as np
import pandas as pd
from harness import WORK, Figures, Tool, gasmap, timed
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score

# These words of an intent's name would be found by accident.
EMPTY = {"a", "about", "after", "are", "by", "can", "do", "for", "from", "have", "how", "i", "in", "into", "is", "my"}
EMPTY |= {"not", "of", "on", "or", "the", "to", "up", "via", "what", "where", "who", "why", "you", "your"}
KEYWORDS = 8


def words(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", text.lower())) - EMPTY


def table(name: str) -> list[dict[str, str]]:
    with (WORK / "named" / name).open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def bearing(texts: list[str]) -> Figures:
    """A text bears a name if it has all words of one of its parts, as they are spelt there. All levels count."""
    own, rows = [words(text) for text in texts], pd.read_csv(WORK / "named/rows.csv")
    sizes, shares = [], []
    for cluster in (line for line in table("levels.csv") if line["name"] != "all rows"):
        parts = [words(part) for part in cluster["name"].split(", ") if words(part)]
        members = np.flatnonzero(rows[f"cluster_{cluster['level']}"] == int(cluster["cluster"]))
        sizes.append(len(members))
        shares.append(np.mean([any(part <= own[row] for part in parts) for row in members]))
    return {
        "borne": np.average(shares, weights=sizes),
        "under_third": np.average(np.less(shares, 1 / 3), weights=sizes),
    }


def rules() -> list[Tool]:
    """Each rule is run by pandas on the file. The clusters are clear where they stand apart or touch."""
    paths = sorted(Path(os.environ["GASMAP_DATA"]).resolve().glob("raw-tables/*.csv"))

    def run(seed: int) -> Figures:
        scores: dict[str, list[float]] = {"f1_clear": [], "f1_others": [], "conditions": [], "seconds": []}
        for path in paths:
            cost = gasmap("cluster", str(path), "-o", "named", "--tables-only", "--seed", str(seed))
            frame, rows = pd.read_csv(path), pd.read_csv(WORK / "named/rows.csv")
            found = [line for line in table("clusters.csv") if line.get("rule")]
            own = [f1_score(rows["cluster"] == int(line["cluster"]), frame.eval(line["rule"])) for line in found]
            is_clear = json.loads((WORK / "named/summary.json").read_text())["standing"] in ("apart", "touching")
            scores["f1_clear" if is_clear else "f1_others"].append(sum(own) / len(table("clusters.csv")))
            scores["conditions"] += [line["rule"].count(" and ") + 1 for line in found]
            scores["seconds"].append(cost["seconds"])
        return {key: float(np.mean(own)) for key, own in scores.items()} | {"clear": len(scores["f1_clear"])}

    return [Tool("gasmap", run)]


def names(name: str) -> list[Tool]:
    folder = Path(os.environ["GASMAP_DATA"])
    if name in ("banking77", "clinc150"):
        labelled.intents(folder, name)
        pairs = labelled.questions(folder, name)
    else:
        labelled.short_texts(folder / f"texts/{name}.csv")
        # Their labels are numbers, which no word can name.
        pairs = [[text, ""] for text in pd.read_csv(folder / f"texts/{name}.csv", keep_default_na=False)["text"]]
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
        return figures | {"clusters": len(groups)} | judge(groups, found) | bearing([text for text, _ in pairs])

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
