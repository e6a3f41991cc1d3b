import json
import multiprocessing
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import gasmap

HERE = Path(__file__).parent
# A copy of these tests has the tiny models beside it.
MODELS = HERE / "reference" if (HERE / "reference").exists() else HERE / "../../embed/tests/reference"
EXPECTED = json.loads((MODELS / "vectors.json").read_text())
TEXTS = EXPECTED["texts"][:3]


def of_texts(items=TEXTS, **options):
    return gasmap.embed(items, model=MODELS / "mpnet", **options)


@pytest.mark.parametrize("form", [list, tuple, iter, np.array, pd.Series, pa.array])
def test_any_column_of_texts_gets_the_reference_vectors(form):
    vectors = of_texts(form(TEXTS))
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, EXPECTED["vectors"]["mpnet"][:3], atol=1e-4)


@pytest.mark.parametrize("form", [Path, str])
def test_paths_are_photos(form):
    paths = [form(path) for path in [*sorted((MODELS / "photos").iterdir()), HERE / "gone.JPG"]]
    with pytest.warns(gasmap.GasmapWarning, match="1 picture that cannot be read, by position from 0: .4, .*gone.JPG"):
        vectors = gasmap.embed(paths, model=MODELS / "vit")
    np.testing.assert_allclose(vectors[:4], EXPECTED["vectors"]["vit"], atol=1e-4)
    assert np.isnan(vectors[4]).all()
    assert np.isfinite(of_texts(paths, kind="text")).all()


def test_missing_texts_keep_their_rows():
    with pytest.warns(gasmap.GasmapWarning, match="4 rows without a text"):
        vectors = of_texts([None, TEXTS[0], np.nan, pd.NA, " ", "cut \ud83d"])
    assert np.isnan(vectors[:, 0]).tolist() == [True, False, True, True, True, False]
    assert of_texts([]).shape == (0, 16)


@pytest.mark.parametrize("items", ["one text", Path("photos"), pd.DataFrame({"text": TEXTS}), [1, 2], {"a": "b"}, 3])
def test_what_is_no_list_of_texts_is_refused(items):
    with pytest.raises(TypeError, match="`items` must"):
        of_texts(items)


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_embed():
    own = of_texts()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        np.testing.assert_array_equal(pool.apply_async(of_texts).get(60), own)


def test_the_command_and_the_function_share_vectors_and_models(tmp_path):
    texts = [f"{a} {b} {c}" for a in ("card", "fee", "my") for b in ("new", "long", "a") for c in range(5)]
    pd.DataFrame({"text": texts}).to_parquet(tmp_path / "t.parquet")
    words = ["cluster", "t.parquet", "--embed", "text", "--model", MODELS / "mpnet", "-o", "out", "-q"]
    subprocess.run([sys.executable, "-m", "gasmap", *words], cwd=tmp_path, check=True)
    model, cache = gasmap.load(tmp_path / "out"), (tmp_path / "out/embeddings.cache").read_bytes()
    vectors = gasmap.embed(texts, model=model.embedder_, cache=tmp_path / "out")
    assert (tmp_path / "out/embeddings.cache").read_bytes() == cache
    np.testing.assert_array_equal(vectors, np.load(tmp_path / "out/embeddings.npy"))
    np.testing.assert_array_equal(model.predict(vectors), pd.read_csv(tmp_path / "out/rows.csv")["cluster"])


def questions():
    words = ["card", "fee", "where", "my", "new", "text", "long"]
    return [f"Dear team, thanks. <b>{words[n % 7]} {words[n // 7]}</b> {'a ' * (n % 5 * 9)}" for n in range(49)]


@pytest.mark.parametrize(
    "form", [list, iter, np.array, pd.Series, pa.array, lambda texts: pd.DataFrame({"text": texts})]
)
def test_an_estimator_takes_texts_and_remembers_how(form, tmp_path):
    texts = questions()
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "t.csv", index=False)
    words = ["map", "t.csv", "--model", MODELS / "mpnet", "-o", "out", "-q", "--tables-only"]
    subprocess.run([sys.executable, "-m", "gasmap", *words], cwd=tmp_path, check=True)
    rows = pd.read_csv(tmp_path / "out/rows.csv")
    atlas = gasmap.Atlas(model=MODELS / "mpnet").fit(form(texts))
    assert atlas.kind_ == "texts"
    assert [atlas.names_[own] for own in atlas.labels_] == list(rows["cluster_name"])
    for model in atlas, pickle.loads(pickle.dumps(atlas)), gasmap.load(tmp_path / "out"):
        np.testing.assert_array_equal(model.predict(form(texts[:5])), rows["cluster"][:5])
        vectors = gasmap.embed(texts, model=model.embedder_)
        np.testing.assert_array_equal(vectors, np.load(tmp_path / "out/embeddings.npy"))
        np.testing.assert_array_equal(model.predict(vectors), rows["cluster"])


def test_junk_and_missing_texts_get_no_cluster():
    texts = ["asdf", None, *questions()]
    with pytest.warns(gasmap.GasmapWarning, match="junk or no answer|without a text"):
        clusters = gasmap.Clusterer(model=MODELS / "mpnet").fit(texts)
        assert clusters.predict(["n/a"]).tolist() == [-1]
    assert (np.flatnonzero(clusters.junk_).tolist(), np.flatnonzero(clusters.labels_ < 0).tolist()) == ([0], [0, 1])
    with pytest.raises(ValueError, match="fitted on numbers"):
        gasmap.Clusterer().fit(np.eye(9)).predict(texts)


@pytest.mark.parametrize("form", [Path, str])
def test_an_estimator_takes_the_paths_of_photos_or_of_documents(form, tmp_path):
    paths = [form(path) for path in sorted((MODELS / "photos").iterdir())] * 3
    atlas = gasmap.Atlas(n_clusters=4, model=MODELS / "vit").fit(paths)
    assert (atlas.kind_, len(set(atlas.labels_))) == ("photos", 4)
    np.testing.assert_array_equal(atlas.predict(paths[::-1]), atlas.labels_[::-1])
    assert not hasattr(gasmap.Clusterer(kind="plain").fit(paths), "embedder_")

    files = [tmp_path / f"{number}.txt" for number in range(49)]
    for file, text in zip(files, questions(), strict=True):
        file.write_text(text)
    fits = [gasmap.Clusterer(model=MODELS / "mpnet").fit(own) for own in (map(form, files), questions())]
    np.testing.assert_array_equal(fits[0].outlier_scores_, fits[1].outlier_scores_)
