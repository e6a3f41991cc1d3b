"""BERTopic as it comes, and with gasmap, each in a new process."""

import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import labelled
import numpy as np
from clusters import ami
from harness import WORK, Figures, Tool, timed
from naming import words

RUN = """
import json, sys, time, numpy
from bertopic import BERTopic
from bertopic.dimensionality import BaseDimensionalityReduction
texts, rows, seed = json.load(open("texts.json")), numpy.load(sys.argv[1]), int(sys.argv[2])
start = time.perf_counter()
{}
topics, _ = model.fit_transform(texts, rows)
seconds = time.perf_counter() - start
keywords = {{topic: " ".join(word for word, _ in own) for topic, own in model.get_topics().items() if topic >= 0}}
print(json.dumps([seconds, topics, keywords]))
"""
WAYS = {
    # The first run has nothing that numba compiled before, as in a new environment.
    "UMAP and HDBSCAN, first run": "model = BERTopic()",
    "UMAP and HDBSCAN, later runs": "model = BERTopic()",
    "Clusterer alone": """import gasmap
clusterer = gasmap.Clusterer(metric="cosine", random_state=seed)
model = BERTopic(umap_model=BaseDimensionalityReduction(), hdbscan_model=clusterer)""",
    "Atlas and Clusterer": """import gasmap
atlas = gasmap.Atlas(n_components=3, metric="cosine", random_state=seed)
model = BERTopic(umap_model=atlas, hdbscan_model=gasmap.Clusterer(random_state=seed))""",
}


def bertopic(name: str) -> list[Tool]:
    folder = Path(os.environ["GASMAP_DATA"])
    data, pairs = labelled.intents(folder, name), labelled.questions(folder, name)
    (WORK / "texts.json").write_text(json.dumps([text for text, _ in pairs]))

    def run(way: str, seed: int) -> Figures:
        if way.endswith("first run"):
            shutil.rmtree(WORK / "numba", ignore_errors=True)
        environment = os.environ | {"NUMBA_CACHE_DIR": str(WORK / "numba")}
        command = [sys.executable, "-c", RUN.format(WAYS[way]), f"{name}-embedded.npy", str(seed)]
        printed, figures = timed(lambda: subprocess.check_output(command, cwd=WORK, env=environment))
        seconds, topics, keywords = json.loads(printed)

        def names_intent(topic: str) -> bool:
            intents = Counter(intent for (_, intent), own in zip(pairs, topics, strict=True) if own == int(topic))
            return bool(words(keywords[topic]) & words(intents.most_common(1)[0][0]))

        return figures | {
            "after_import": seconds,
            "topics": len(keywords),
            "outliers": float(np.mean(np.array(topics) < 0)),
            "ami": ami(data, np.array(topics)),
            "keywords": float(np.mean([names_intent(topic) for topic in keywords])),
        }

    return [Tool(way, partial(run, way)) for way in WAYS]
