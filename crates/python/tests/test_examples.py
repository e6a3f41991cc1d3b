"""The examples, against the real packages. Those with heavy ones run under `.ci/release`."""

import os
import re
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

heavy = pytest.mark.skipif(not os.environ.get("GASMAP_HEAVY"), reason="GASMAP_HEAVY is not set")


@pytest.fixture
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path(__file__).parents[1] / "examples"
    return lambda name, *words: subprocess.check_output([sys.executable, folder / name, *words], text=True)


def test_a_pipeline_under_a_grid_search(example):
    assert "atlas__metric" in example("search.py")


def test_partitions_on_a_local_cluster(example, X, classes):
    rows = pd.DataFrame({"row": range(300), "embedding": list(X)})
    Path("in").mkdir()
    for name, part in enumerate([rows[:100], rows[100:]]):
        part.to_parquet(f"in/{name}.parquet", index=False)
    example("partitions.py", "in", "out")
    found = pd.read_parquet("out", columns=["row", "cluster"]).sort_values("row")
    assert np.array_equal(found["cluster"], classes)


@heavy
def test_bertopic(example, X, texts):
    np.save("X.npy", X)
    pd.DataFrame({"text": texts}).to_csv("texts.csv")
    lines = example("topics.py", "texts.csv", "X.npy").splitlines()[1:]
    assert [word in line for word, line in zip(["stolen", "exchange", "late"], lines, strict=True)] == [True] * 3


@heavy
def test_scanpy(example):
    assert "CD79A" in example("cells.py") and Path("cells.png").exists()


# `.ci/release` adds the docs of the last release, whose examples must keep working.
ROOTS = sorted({"", os.environ.get("GASMAP_RELEASED", "")})


@pytest.mark.parametrize("page", [Path(root, page) for root in ROOTS for page in ["README.md", "docs/python.md"]])
def test_the_docs_run(page, X, texts, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    root = next(folder for folder in Path(__file__).parents if (folder / page).exists())
    given = {"embeddings": X, "texts": texts, "new_embeddings": X[:50], "new_texts": texts[:50]}
    given["frame"] = pd.DataFrame({"text": texts})
    exec("".join(re.findall("```python\n(.*?)```", (root / page).read_text("utf-8"), re.DOTALL)), given)
    assert given["atlas"].names_[1] == "exchange rate" and list(tmp_path.glob("*.html"))


def test_the_guide_to_tables_gives_names_and_a_rule_that_runs(tmp_path, monkeypatch):
    root = next(folder for folder in Path(__file__).parents if (folder / "docs/guides").exists())
    monkeypatch.chdir(root)
    given = {}
    exec(re.findall("```python\n(.*?)```", (root / "docs/guides/tables.md").read_text("utf-8"), re.DOTALL)[0], given)
    assert all("monthly spend $" in name for name in given["atlas"].names_)
    assert (given["chosen"]["segment"] == 0).mean() > 0.9
    with pytest.raises(ValueError, match="`X` is empty"):
        given["gasmap"].Atlas().fit(sorted(tmp_path.glob("*.jpg")))
