"""Frames with their strings, categories, dates and gaps give the command's answers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest

import gasmap


@pytest.fixture
def frame(X, classes):
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "account_no": 500_000 + rng.permutation(300),
            "age": pd.array((40 + 2 * X[:, 0]).round(), "Int64"),
            "income": [f"${own:,.0f}" for own in 30_000 + 900 * X[:, 1]],
            "score": X[:, 2].astype(float).round(2),
            "plan": pd.Categorical(np.array(["basic", "team", "firm"])[classes]),
            "region": rng.choice(["north", "south", None], 300, p=[0.5, 0.45, 0.05]),
            "active": rng.random(300) < 0.5,
            "joined": pd.Timestamp("2019-01-01") + pd.to_timedelta(365 * classes + rng.integers(300, size=300), "D"),
        }
    )
    frame.loc[::25, "age"] = pd.NA
    frame.loc[3::40, "score"] = -999
    return frame


FORMS = {
    "pandas": lambda frame: frame,
    "pandas from CSV": lambda _: pd.read_csv("t.csv"),
    "pandas of strings": lambda _: pd.read_csv("t.csv", dtype=str),
    "pandas of nullable types": lambda frame: frame.convert_dtypes(),
    "Polars": lambda _: pl.read_csv("t.csv", try_parse_dates=True, schema_overrides={"plan": pl.Categorical}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_frame_and_its_file_give_the_same_and_share_models(frame, classes, form, command):
    frame.to_csv("t.csv", index=False)
    command("map t.csv -o out --tables-only")
    rows, given = pd.read_csv("out/rows.csv"), FORMS[form](frame)
    atlas = gasmap.Atlas().fit(given)
    assert np.array_equal(atlas.labels_, rows["cluster"]) and np.array_equal(atlas.labels_, classes)
    assert np.allclose(atlas.embedding_, rows[["x", "y"]], atol=1e-4)
    assert np.array_equal(gasmap.load("out").predict(given[list(given.columns)[::-1]]), classes)
    atlas.save("model.safetensors")
    command("apply model.safetensors t.csv -o applied --tables-only")
    assert np.array_equal(pd.read_csv("applied/rows.csv")["cluster"], classes)


def test_the_preparation_is_told_and_can_be_overridden(frame):
    clusters = gasmap.Clusterer().fit(frame)
    told = pd.DataFrame(clusters.preparation_).set_index("column")
    assert clusters.kind_ == "table" and list(told.index[~told["is_used"]]) == ["account_no", "joined"]
    assert (told.loc["age", "filled"], told.loc["score", "codes"]) == (12, [-999])
    assert "joined=2021" in clusters.describe(metadata=frame)[2]["telling_columns"]
    chosen = gasmap.Clusterer(columns=["joined", "score"], missing_codes=[]).fit(frame).preparation_
    assert chosen[0]["steps"] == ["used as age, weekday"] and chosen[1]["codes"] == []
    with pytest.raises(ValueError, match='column "age" .*has a missing value'):
        gasmap.Clusterer(kind="plain").fit(frame)


def test_new_rows_are_spoken_of_by_their_own_columns(frame):
    atlas = gasmap.Atlas().fit(frame)
    assert gasmap.score(frame, atlas.embedding_)["trustworthiness"] > 0.9
    with pytest.raises(ValueError, match='no column is named "plan"'):
        atlas.predict(frame.drop(columns="plan"))
    with pytest.warns(gasmap.GasmapWarning, match='column "age" lies outside its fitted values'):
        atlas.predict(frame.assign(age=12 * frame["age"]))


def test_a_column_of_vectors_is_the_values_beside_other_columns(X, classes, texts):
    frame = pd.DataFrame({"text": texts, "vector": list(X), "year": 2000 + classes})
    clusters = gasmap.Clusterer().fit(frame)
    assert np.array_equal(clusters.outlier_scores_, gasmap.Clusterer().fit(X).outlier_scores_)
    assert np.array_equal(clusters.predict(frame), classes) and clusters.describe()[0]["name"] == "stolen card"
