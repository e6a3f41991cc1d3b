import json
import multiprocessing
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
