"""Python and the command give the same answers, and open each other's models."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import TOPICS

import gasmap

STORED = Path(__file__).with_name("version-1")


def table(path):
    return pd.read_csv(path, float_precision="round_trip")


@pytest.mark.parametrize(
    ("estimator", "line"),
    [
        (gasmap.Clusterer(5, scale="standard", n_units=30), "cluster --clusters 5 --scale standard --units 30"),
        (gasmap.Atlas(), "map"),
        (gasmap.Atlas("free", metric="cosine", random_state=3), "map --layout free --metric cosine --seed 3"),
        (gasmap.Atlas((30, 11), quality="fast", level=1), "map --grid 30x11 --quality fast --level 1"),
        (gasmap.ELMVIS("hex", n_neurons=9), "map --method elmvis --layout hex --neurons 9"),
    ],
)
def test_the_command_fits_the_same_model(X, command, estimator, line):
    np.save("X.npy", X)
    command(f"{line} X.npy -o out --tables-only")
    rows, _ = table("out/rows.csv"), estimator.fit(X)
    if "x" in rows:
        assert np.array_equal(rows[["x", "y"]], estimator.embedding_)
    if "cluster" in rows:
        assert np.array_equal(rows.filter(regex=r"cluster_\d"), estimator.levels_)
        assert np.array_equal(rows["cluster"], estimator.labels_)
        assert np.allclose(rows["outlier_score"], estimator.outlier_scores_)
        assert np.allclose(rows["membership"], estimator.probabilities_, atol=1e-3)
        estimator.describe()
    estimator.save("own.safetensors")
    assert Path("own.safetensors").read_bytes() == Path("out/model.safetensors").read_bytes()
    assert type(gasmap.load("out")) is type(estimator)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("as_vectors", [False, True])
def test_a_model_of_the_command_answers_as_the_command_does(X, texts, command, as_vectors):
    values = pd.DataFrame({"embedding": X.tolist()}) if as_vectors else pd.DataFrame(X, columns=list("abcdef"))
    values.assign(text=texts).to_csv("t.csv", index=False)
    command("map t.csv -o out --layout free --tables-only")
    command("apply out t.csv -o new --tables-only")
    atlas, rows = gasmap.load("out"), table("new/rows.csv")
    new = atlas.apply(X if as_vectors else values)
    assert [name.split(", ")[-1] for name in atlas.names_] == TOPICS
    assert np.array_equal(new.labels, rows["cluster"]) and np.array_equal(new.embedding, rows[["x", "y"]])


def test_names_reach_the_command(X, texts, command):
    clusters = gasmap.Clusterer().fit(X).rename({np.int64(2): "mine"})
    assert [own["name"] for own in clusters.describe(texts)] == [*TOPICS[:2], "mine"]
    clusters.save("model.safetensors")
    np.save("X.npy", X)
    command("apply model.safetensors X.npy -o new --tables-only")
    assert list(table("new/rows.csv")["cluster_name"]) == [clusters.names_[own] for own in clusters.labels_]


def test_scores_are_the_commands(X, classes, command):
    for name, array in [("X", X), ("layout", X[:, :2]), ("labels", classes)]:
        np.save(name, array)
    [wanted] = json.loads(command("score X.npy layout.npy --labels labels.npy --measures all -k 7 --sample 90 --json"))
    assert {"layout": "layout.npy"} | gasmap.score(
        X, X[:, :2], labels=classes, measures="all", k=7, sample=90
    ) == wanted


def test_a_pickled_gas_learns_on_as_it_would_have(X):
    gas = gasmap.SparseCoder(insert_every=20).partial_fit(X[:100])
    copy = pickle.loads(pickle.dumps(gas))
    for rows in np.split(X[100:], 4):
        copy.partial_fit(rows)
    assert np.array_equal(gas.partial_fit(X[100:]).histograms_, copy.histograms_)
    assert copy.n_steps_ == 300 and (gas.transform(X) != copy.transform(X)).nnz == 0


def test_codes_follow_their_formula(X):
    coder = gasmap.SparseCoder(12, n_steps=20_000).fit(X)
    codes = np.eye(12)
    for (a, b), strength in zip(coder.edges_, coder.strengths_, strict=True):
        codes[a, b] = codes[b, a] = strength
    nearest = np.linalg.norm(X[:, None] - coder.prototypes_, axis=2).argmin(axis=1)
    assert np.allclose(coder.transform(X).toarray(), codes[nearest])


def test_a_pickle_keeps_the_answers_but_not_the_rows(X, texts):
    atlas = gasmap.Atlas().fit(X)
    atlas.describe(texts)
    copy = pickle.loads(pickle.dumps(atlas))
    assert copy.names_ == TOPICS and np.array_equal(copy.embedding_, atlas.embedding_)
    with pytest.raises(ValueError, match="pass some as `X`"):
        copy.report()
    assert "exchange rate" in copy.report(X).html


def test_stored_pickles_answer_as_they_did():
    """The file is never regenerated: users hold others like it."""
    X, cases = pickle.loads((STORED / "estimators.pickle").read_bytes())
    assert len(cases) == 7
    for estimator, method, wanted in cases:
        found = getattr(estimator, method)(X)
        assert np.allclose(found.toarray() if hasattr(found, "toarray") else found, wanted, atol=1e-5), estimator


def test_a_map_can_start_from_another_and_have_pins(X):
    first = gasmap.Atlas("free").fit(X)
    moved = [gasmap.Atlas("free", random_state=5).fit(X[::-1], start=own).embedding_[::-1] for own in (first, None)]
    held, loose = (np.abs(places - first.embedding_).mean() for places in moved)
    assert held < loose / 3
    assert gasmap.Atlas().fit_transform(X, pins={7: (3, 4)})[7].tolist() == [3, 4]
