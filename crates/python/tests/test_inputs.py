"""Every form of one data set gives the same answers, and a bad one an ordinary exception."""

import subprocess
import sys

import anndata
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
from sklearn.exceptions import NotFittedError

import gasmap


def mapped(X, path):
    np.save(path / "X.npy", X)
    return np.load(path / "X.npy", mmap_mode="r")


def unaligned(X, _):
    return np.frombuffer(b"." + X.tobytes(), X.dtype, offset=1).reshape(X.shape)


FORMS = {
    **{kind: lambda X, _, kind=kind: X.astype(kind) for kind in ["f2", "f8", ">f4", "u1", "i8", "g", "O"]},
    "Fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: np.repeat(X, 2, axis=1)[:, ::2],
    "backward": lambda X, _: X[::-1].copy()[::-1],
    "unaligned": unaligned,
    "memory map": mapped,
    "masked": lambda X, _: np.ma.masked_array(X),
    "lists": lambda X, _: X.tolist(),
    "CSR": lambda X, _: scipy.sparse.csr_array(X),
    "CSC of integers": lambda X, _: scipy.sparse.csc_matrix(X.astype(int)),
    "pandas": lambda X, _: pd.DataFrame(X).add_prefix("c").convert_dtypes(),
    "Polars": lambda X, _: pl.DataFrame(X),
    "pandas vectors": lambda X, _: pd.Series(list(X), index=np.arange(len(X))[::-1]),
    "pandas frame of vectors": lambda X, _: pd.DataFrame({"v": list(X)}),
    "Polars frame of vectors": lambda X, _: pl.DataFrame({"v": X}),
    "Polars lists": lambda X, _: pl.Series(X.tolist()),
    "Polars arrays": lambda X, _: pl.Series(X),
    "AnnData": lambda X, _: anndata.AnnData(scipy.sparse.csr_matrix(X)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same(X, form, tmp_path):
    X = (4 * X + 20).round()
    given, wanted = FORMS[form](X, tmp_path), gasmap.Atlas(layout="free").fit(X)
    atlas = gasmap.Atlas(layout="free").fit(given)
    assert np.array_equal(atlas.embedding_, wanted.embedding_)
    assert np.array_equal(atlas.predict(given), wanted.labels_)
    gases = [gasmap.GrowingNeuralGas(n_steps=3000).fit(own) for own in (X, given)]
    assert np.array_equal(*(gas.prototypes_ for gas in gases))


PEAK = """
import re, numpy as np, scipy.sparse, gasmap
peak = lambda: 1024 * int(re.findall(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[0])
X = np.random.default_rng(0).standard_normal((40_000, 1500), "f4")
before = peak()
{}
print((peak() - before) / X.nbytes)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    ("work", "copies"),
    [
        ("gasmap.GrowingNeuralGas(n_steps=2000).fit(X).predict(X)", 0.1),
        ("gasmap.Clusterer(pca=4, n_units=20, quality='fast', n_jobs=2).fit(X)", 1.6),
    ],
)
def test_an_array_is_copied_no_more_than_the_method_needs(work, copies):
    assert float(subprocess.check_output([sys.executable, "-c", PEAK.format(work)])) < copies


def test_new_rows_go_through_in_parts(X, monkeypatch):
    atlas = gasmap.Atlas(missing="error").fit(X)
    whole = atlas.transform(X + 0.1)
    monkeypatch.setattr("gasmap._pipeline.PART_VALUES", 6 * 70)
    assert np.array_equal(atlas.transform(scipy.sparse.csr_array(X + 0.1)), whole)
    X[250, 2] = np.nan
    with pytest.raises(ValueError, match="row 250, column 2"):
        atlas.predict(X)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_columns_are_found_by_name(X, frame):
    clusters = gasmap.Clusterer().fit(frame(dict(zip("abcdef", X.T, strict=True))))
    assert clusters.describe()[1]["name"] == "b 9.2–14.3"
    assert np.array_equal(clusters.predict(frame(dict(zip("fedcba", X.T[::-1], strict=True)))), clusters.labels_)
    with pytest.raises(ValueError, match='no column is named "f"'):
        clusters.predict(frame(dict(zip("abcdeg", X.T, strict=True))))


def test_dropped_rows_keep_their_places_in_the_answers(X, classes):
    given = np.ma.masked_array(X, np.arange(X.size).reshape(X.shape) == 6 * 7)
    with pytest.warns(gasmap.GasmapWarning, match="dropped 1 row") as caught:
        atlas = gasmap.Atlas(missing="drop").fit(given)
    assert caught[0].filename == __file__
    classes[7] = -1
    assert np.array_equal(atlas.labels_, classes)
    assert np.flatnonzero(np.isnan(atlas.embedding_[:, 0])).tolist() == [7]
    assert 7 not in atlas.describe()[0]["typical_rows"]
    with pytest.warns(gasmap.GasmapWarning):
        assert atlas.predict(given[7:8]).tolist() == [-1] and np.isnan(atlas.transform(given[7:8])).all()


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas])
@pytest.mark.parametrize("kind", ["datetime64[ns]", "timedelta64[ns]", "category", str])
def test_of_columns_that_are_no_numbers_only_durations_measure(X, convert, kind):
    odd = pd.Series(range(300)).astype(str if kind == "category" else kind).astype(kind)
    told = gasmap.Clusterer().fit(convert(pd.DataFrame({"a": X[:, 0], "odd": odd}))).preparation_
    assert [own["is_used"] for own in told] == [True, kind == "timedelta64[ns]"]


def test_an_anndata_is_read_as_at_the_fit(X, classes):
    cells = anndata.AnnData(pd.DataFrame(X, columns=list("abcdef")).rename(str), obsm={"X_pca": X, "X_other": -X})
    for rep in ["X_other", "X"]:
        atlas = gasmap.annotate(cells, use_rep=rep)
        assert np.array_equal(atlas.predict(cells), classes)
    assert atlas.describe(metadata=cells.obs)[1]["name"] == "b 9.2–14.3"
    with pytest.raises(ValueError, match="`var_names` are not those of the fit"):
        atlas.predict(cells[:, ::-1])


def test_columns_are_described_once_and_by_their_own_labels(X):
    frame = pd.DataFrame(X, columns=range(2010, 2016))
    keywords = gasmap.Clusterer().fit(frame).describe(metadata=frame)[1]["keywords"]
    assert keywords[0].startswith("high column 2011") and len(set(keywords)) == len(keywords)


def broken_sparse(X):
    matrix = scipy.sparse.csr_array(X)
    matrix.indices[5] = -3
    return matrix


BAD = [
    (lambda X: gasmap.Clusterer(metric="manhattan").fit(X), ValueError, "`metric` must be one of 'euclidean', 'cos"),
    (lambda X: gasmap.Clusterer(n_clusters=-1).fit(X), ValueError, "`n_clusters` must be a whole number"),
    (lambda X: gasmap.Clusterer(n_clusters=0).fit(X), ValueError, "`n_clusters` must be from 1 to"),
    (lambda X: gasmap.Clusterer(n_clusters=2.5).fit(X), TypeError, "but is 2.5"),
    (lambda X: gasmap.Clusterer(n_clusters=True).fit(X), TypeError, "but is True"),
    (lambda X: gasmap.Clusterer(2, level=1).fit(X), ValueError, "`level` cannot be used with `n_clusters`"),
    (lambda X: gasmap.Clusterer(n_jobs=0).fit(X), ValueError, "`n_jobs`"),
    (lambda X: gasmap.Clusterer().fit(broken_sparse(X)), ValueError, "indices"),
    (lambda X: gasmap.Clusterer().fit(X.astype(float) * 1e200), ValueError, "X: row 0, column 0"),
    (lambda X: gasmap.Clusterer().fit([["a", "b"]]), ValueError, "string"),
    (lambda X: gasmap.Clusterer().describe(), NotFittedError, "not fitted"),
    (lambda X: gasmap.Clusterer().fit(X).describe(["one"]), ValueError, "`texts` has 1 entries, but there are 300"),
    (lambda X: gasmap.Clusterer().fit(X).describe("one"), TypeError, "`texts` must have an entry for each row"),
    (lambda X: gasmap.Clusterer().fit(X).describe(metadata=[1]), TypeError, "`metadata` must be a frame"),
    (lambda X: gasmap.Clusterer().fit(X).describe(level=0), ValueError, "`level` must be from 1"),
    (lambda X: gasmap.Clusterer().fit(X).rename({3: "a"}), ValueError, "has no cluster 3"),
    (lambda X: gasmap.Atlas(n_components=5).fit(X), ValueError, "`n_components` must be from 2 to 3"),
    (lambda X: gasmap.Atlas("hex", n_components=3).fit(X), ValueError, "`n_components` needs `layout` free"),
    (lambda X: gasmap.Atlas((3, 3)).fit(X), ValueError, "300"),
    (lambda X: gasmap.Atlas((2**40, 2**40)).fit(X), ValueError, "`layout`"),
    (lambda X: gasmap.Atlas(np.zeros((0, 0), bool)).fit(X), ValueError, "mask|`layout`"),
    (lambda X: gasmap.Atlas(np.zeros((300, 0))).fit(X), ValueError, "`layout` must be in 1 to 3 dimensions"),
    (lambda X: gasmap.Atlas(np.full((300, 2), np.nan)).fit(X), ValueError, "finite"),
    (lambda X: gasmap.Atlas(3).fit(X), TypeError, "`layout` must be a name"),
    (lambda X: gasmap.Atlas().fit(X, pins={300: (0, 0)}), ValueError, "300"),
    (lambda X: gasmap.Atlas().fit(X, pins={0: (0,)}), ValueError, "`pins` must be"),
    (lambda X: gasmap.ELMVIS("free").fit(X), ValueError, "free cannot be used"),
    (lambda X: gasmap.GrowingNeuralGas(10**9).fit(X), ValueError, "`n_units` must be from 2"),
    (lambda X: gasmap.GrowingNeuralGas(n_bins=10**12).fit(X), ValueError, "`n_bins`"),
    (lambda X: gasmap.GrowingNeuralGas(metric=0.5).fit(X), ValueError, "exponent"),
    (lambda X: gasmap.ELMRegressor(0).fit(X, X[:, 0]), ValueError, "`n_neurons` must be from 1"),
    (lambda X: gasmap.score(X, X[:9, :2]), ValueError, "`layout` has 9 rows, but `X` has 300"),
    (lambda X: gasmap.score(X, X[:, :2], k=0), ValueError, "`k"),
    (lambda X: gasmap.score(X, X[:, :2], sample=0), ValueError, "`sample`"),
    (lambda X: gasmap.score(X, X[:, :2], measures=["hit"]), ValueError, "`labels`"),
    (lambda X: gasmap.load(__file__), ValueError, "cannot be used as a model"),
    (lambda X: gasmap.load("nowhere"), FileNotFoundError, "nowhere"),
]


@pytest.mark.parametrize(("call", "kind", "words"), BAD)
def test_bad_input_raises_an_ordinary_exception(X, call, kind, words):
    with pytest.raises(kind, match=words):
        call(X)


def test_a_failed_fit_leaves_no_earlier_model(X):
    clusters = gasmap.Clusterer().fit(X)
    with pytest.raises(ValueError, match="every row lacks values"):
        clusters.fit(np.full((9, 2), np.nan))
    with pytest.raises(NotFittedError):
        clusters.predict(X[:, :2])
