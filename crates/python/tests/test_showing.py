"""Descriptions, reports, plots and AnnData."""

import html
import json
import re

import anndata
import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
from conftest import TOPICS

import gasmap

matplotlib.use("agg")


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame])
def test_metadata_describes_the_clusters(X, classes, frame):
    columns = {
        "city": [["Oslo", "Lima", None][own] for own in classes],
        "age": [None if row == 5 else 30.0 + 40 * (own == 2) + row % 3 for row, own in enumerate(classes)],
        "is_new": [bool(own == 1) for own in classes],
        "account": [2**60 + row for row in range(300)],
    }
    found = gasmap.Clusterer().fit(X).describe(metadata=frame(columns))
    assert "city: Oslo (100%)" in found[0]["keywords"] and "is_new: true (100%)" in found[1]["keywords"]
    assert found[2]["telling_columns"]["age"] > 2
    assert not any("account" in own["telling_columns"] for own in found)


def test_an_index_says_which_row_is_which(X, classes, texts):
    frame = pd.DataFrame(X, index=[f"r{row}" for row in range(300)])
    about = pd.DataFrame({"city": np.array(["Oslo", "Lima", "Pune"])[classes], "text": texts}, index=frame.index)
    shuffled, model = about.sample(frac=1, random_state=0), gasmap.Clusterer().fit(frame)
    assert model.describe(metadata=shuffled[["city"]]) == model.describe(metadata=about[["city"]])
    assert model.describe(metadata={"city": shuffled.city}) == model.describe(metadata=about[["city"]])
    assert [own["name"] for own in model.describe(shuffled.text)] == TOPICS
    assert model.describe(about.text.reset_index(drop=True)) == model.describe(texts)
    places = pd.DataFrame(X[:, :2], index=frame.index)
    expected = gasmap.score(X, X[:, :2], labels=classes, measures="hit")
    assert gasmap.score(frame, places[::-1], labels=shuffled.city, measures="hit") == expected
    with pytest.raises(ValueError, match="index of `metadata` is not that of `X`, and lacks 'r7'"):
        model.describe(metadata=about.rename({"r7": "other"}))
    counted = gasmap.Clusterer().fit(frame.reset_index(drop=True))
    with pytest.warns(gasmap.GasmapWarning, match="by its index"):
        assert [own["name"] for own in counted.describe(pd.Series(texts)[::-1])] == TOPICS


def test_categories_that_are_numbers_stay_categories(X, classes):
    found = gasmap.Clusterer().fit(X).describe(metadata=pd.DataFrame({"batch": pd.Categorical(classes + 5)}))
    assert "batch: 6 (100%)" in found[1]["keywords"]


def test_new_groups_are_named(X, texts):
    atlas = gasmap.Atlas().fit(X)
    more = [f"What can you do about the crypto wallet? It is in my mail {row}" for row in range(20)]
    new = atlas.apply(np.vstack([X, X[atlas.labels_ == 0][:20] - 30]), texts=texts + more)
    assert [(group["name"], group["size"]) for group in new.groups] == [("crypto wallet", 20)]
    assert new.novel_groups.tolist() == [-1] * 300 + [0] * 20


def test_a_report_has_what_describe_was_given(X, texts, classes, tmp_path):
    atlas = gasmap.Atlas().fit(X)
    atlas.describe(texts, metadata=pd.DataFrame({"question": texts, "weight": X[:, 0]}))
    atlas.report(labels=classes, title="Grüße").save(tmp_path / "report.html")
    data = json.loads(
        re.findall('type="application/json">(.*?)</script>', (tmp_path / "report.html").read_text("utf-8"))[0]
    )
    assert [own["name"] for own in data["levels"][data["level"]]["clusters"]] == TOPICS
    assert [own["name"] for own in data["rows"]["columns"]][:3] == ["label", "question", "weight"]
    assert data["title"] == "Grüße" and data["clusterScores"][0]["figure"] == "1.0000"


def test_a_selection_comes_back_from_the_widget(X):
    report = gasmap.Atlas().fit(X).report()
    assert "application/vnd.jupyter.widget-view+json" in report._repr_mimebundle_()[0]
    assert report.selection.tolist() == []
    report.widget.set_state({"rows": memoryview(np.array([4, 299], "<u4").tobytes())})
    assert report.selection.tolist() == [4, 299]


def test_without_anywidget_a_report_is_a_frame(X, monkeypatch):
    monkeypatch.setattr("gasmap._report.find_spec", lambda _: None)
    report = gasmap.Clusterer().fit(X).report()
    [page] = re.findall('srcdoc="([^"]*)"></iframe>$', report._repr_mimebundle_()["text/html"])
    assert html.unescape(page) == report.html


@pytest.mark.parametrize("layout", ["grid", "free", "hex"])
def test_a_plot_has_each_name_at_its_cluster(X, texts, layout):
    atlas = gasmap.Atlas(layout).fit(X).rename({2: r"$5 \or $6"})
    atlas.describe(texts)
    figure = atlas.plot()
    figure.canvas.draw()
    assert [text.get_text() for text in figure.axes[0].texts] == atlas.names_
    nearest = [np.linalg.norm(atlas.embedding_ - text.xy, axis=1).argmin() for text in figure.axes[0].texts]
    assert atlas.labels_[nearest].tolist() == [0, 1, 2]


def test_annotate_stores_what_scanpy_expects(X, classes, tmp_path):
    cells = anndata.AnnData(np.zeros((300, 4)), obsm={"X_pca": X})
    cells.uns.update(gasmap={"n_levels": 9}, gasmap_colors=["red"])
    cells.obs["gasmap_9"] = 1
    atlas = gasmap.annotate(cells, layout="free")
    assert list(cells.obs["gasmap"]) == [str(own) for own in classes] and cells.obs["gasmap"].dtype == "category"
    assert list(cells.obs) == ["gasmap", *(f"gasmap_{level + 1}" for level in range(atlas.levels_.shape[1]))]
    assert np.array_equal(cells.obsm["X_gasmap"], atlas.embedding_)
    assert list(cells.uns) == ["gasmap", "neighbors"]
    cells.write_h5ad(tmp_path / "cells.h5ad")
    assert anndata.read_h5ad(tmp_path / "cells.h5ad").uns["gasmap"]["params"] == {"use_rep": "X_pca", "layout": "free"}


def test_a_namer_words_the_names_and_stop_words_are_barred(X, texts):
    atlas = gasmap.Atlas().fit(X).rename({2: "Mine"})
    assert atlas.describe(texts, stop_words=["cards"])[0]["name"] == "stolen"
    atlas.describe(namer=lambda keywords, examples: f"{keywords[0].title()} in {len(examples)} mails")
    assert atlas.names_ == ["Stolen in 3 mails", "Exchange Rate in 3 mails", "Mine"]
    assert "Stolen in 3 mails" in atlas.report().html
    other = gasmap.Clusterer().fit(X)
    with pytest.warns(gasmap.GasmapWarning, match="ZeroDivisionError"):
        assert [own["name"] for own in other.describe(texts, namer=lambda *_: 1 / 0)] == TOPICS


def test_pandas_finds_the_rows_that_a_rule_is_scored_on(X, classes):
    frame = pd.DataFrame(X[:, :3].round(1).astype(float) - 20, columns=["body mass (g)", "class", "a#"])
    frame["class"] = frame["class"].mask(np.arange(300) % 9 == 0, -999)
    frame["kind"] = np.where(np.arange(300) % 11 == 0, None, np.array(['a "b"', "it's", None])[classes])
    frame.loc[::4, "kind"] = frame["kind"][::4].str.upper()
    for columns in (list(frame), ["class"], ["kind", "a#"]):
        model = gasmap.Clusterer(3, columns=columns).fit(frame[columns])
        for cluster in model.describe():
            picked, own = frame.eval(cluster["rule"])[model.labels_ >= 0], model.labels_[model.labels_ >= 0]
            shares = np.mean(own[picked] == cluster["cluster"]), picked[own == cluster["cluster"]].mean()
            assert shares == pytest.approx((cluster["rule_precision"], cluster["rule_recall"])), cluster["rule"]
            assert cluster["coverage"] >= 0.6
