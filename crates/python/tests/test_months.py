"""A support team's work over three months, and what helps it to clean its tickets."""

import copy
import pickle

import numpy as np
import pandas as pd
import pytest

import gasmap

TOPICS = ["refund", "chargeback", "password", "delivery", "invoice", "lottery", "voucher", "crypto", "stolen", "lost"]
USUAL = dict(zip(TOPICS, [170, 150, 130, 110, 90, 77, 60, 80, 100, 100], strict=True))


def tickets(month, **sizes):
    """The last two topics stand close together. The column `label` has the topic."""
    rng = np.random.default_rng(month)
    topics = rng.permutation(np.repeat(range(10), list((USUAL | sizes).values())))
    vectors = rng.normal(size=(len(topics), 24)) + 14 * np.eye(24)[np.minimum(topics, 8)]
    vectors[topics == 9, 12] += 6
    return pd.DataFrame(
        {
            "id": [f"t{month}-{row}" for row in range(len(topics))],
            "created": pd.Timestamp(2024, month, 1) + pd.to_timedelta(rng.integers(0, 28, len(topics)), unit="D"),
            "text": [f"About the {TOPICS[own]} for my order {rng.integers(10**6)}" for own in topics],
            "label": np.array(TOPICS)[topics],
            "vector": list(vectors),
        }
    )


JANUARY = tickets(1, crypto=0)


def cluster_of(topic, frame, labels):
    return int(pd.Series(labels[frame["label"] == topic]).mode()[0])


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()


@pytest.fixture
def atlas():
    return gasmap.Atlas(n_clusters=8).fit(JANUARY)


def test_corrections_last_through_three_months(atlas, tmp_path):
    february, march = tickets(2), tickets(3, invoice=400, voucher=0)
    own = {topic: cluster_of(topic, JANUARY, atlas.labels_) for topic in TOPICS if topic != "crypto"}
    parts, places = np.isin(atlas.predict(february), [own["refund"], own["chargeback"]]), atlas.embedding_
    atlas.describe()
    atlas.merge([own["refund"], own["chargeback"]], name="Money back").junk(own["lottery"]).split(own["stolen"])
    atlas.rename({own["password"]: "Logins"})
    assert np.array_equal(atlas.junk_, JANUARY["label"] == "lottery") and np.array_equal(atlas.junk_, atlas.labels_ < 0)
    assert np.array_equal(atlas.embedding_, places) and atlas.n_clusters_ == len(set(atlas.labels_) - {-1})
    assert "lost" in atlas.names_[cluster_of("lost", JANUARY, atlas.labels_)]
    assert atlas.describe()[own["refund"]]["size"] == 320

    new = atlas.apply(february)
    assert (new.labels[parts] == own["refund"]).mean() >= 0.97
    atlas.adopt(new, new.groups[0]["cluster"], name="Crypto").save(tmp_path / "model.safetensors")
    loaded = gasmap.load(tmp_path)
    crypto = loaded.names_.index("Crypto")
    assert overlap(loaded.predict(march) == crypto, march["label"] == "crypto") > 0.9

    everything = pd.concat([JANUARY, february, march], ignore_index=True)
    again = gasmap.Atlas(random_state=1).fit(everything, start=loaded)
    for name, topics in [("Money back", TOPICS[:2]), ("Logins", ["password"]), ("Crypto", ["crypto"])]:
        assert again.names_.index(name) == loaded.names_.index(name)
        assert overlap(again.labels_ == again.names_.index(name), everything["label"].isin(topics)) > 0.85
    assert overlap(again.junk_, everything["label"] == "lottery") > 0.85
    assert {change["change"] for change in again.changes_} == {"kept"}

    trends = pd.DataFrame(again.trends(period="month"))
    assert trends.equals(pd.DataFrame(again.trends(everything["created"].to_numpy(), period="month")))
    first = trends.loc[trends["z_score"].idxmax()]
    assert (first["cluster"], first["period"], first["size"], first["change"]) == (
        own["invoice"],
        "2024-03",
        400,
        "rose",
    )
    assert trends.groupby("period")["share"].sum().round(9).tolist() == [1, 1, 1]


def test_rows_move_by_position_by_mask_and_by_a_file(atlas, tmp_path):
    before, other = atlas.labels_, (atlas.labels_[0] + 1) % 8
    atlas.move([0], to=other).move(np.arange(len(before)) == 1, to="Odd").junk(rows=[2])
    (tmp_path / "edits.csv").write_text("action,cluster,id,name\nmove,,t1-3,Odd\n")
    atlas.edit(tmp_path / "edits.csv")
    odd = atlas.names_.index("Odd")
    assert atlas.labels_[:4].tolist() == [other, odd, -1, odd] and np.array_equal(atlas.labels_[4:], before[4:])
    assert np.array_equal(atlas.predict(JANUARY), atlas.labels_)
    assert "Odd" in atlas.report().html and len(atlas.plot().axes) == 1


def test_a_copy_and_a_model_without_rows_take_edits_of_whole_clusters(atlas):
    edited, twin = (own.merge([1, 2]).junk(3) for own in (pickle.loads(pickle.dumps(atlas)), copy.deepcopy(atlas)))
    wanted = np.select([atlas.labels_ == 2, atlas.labels_ == 3], [1, -1], atlas.labels_)
    assert np.array_equal(edited.predict(JANUARY), wanted) and np.array_equal(twin.labels_, wanted)
    assert not hasattr(edited, "labels_")
    with pytest.raises(ValueError, match="no rows to move"):
        edited.move([0], to=1)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda atlas: atlas.merge([1]), "two or more"),
        (lambda atlas: atlas.merge([1, 88]), "no cluster 88"),
        (lambda atlas: atlas.move([10**6], to=1), "no row 1000000"),
        (lambda atlas: atlas.move([-1], to=1), "whole numbers from 0"),
        (lambda atlas: atlas.move([True, False], to=1), "must have 987 entries"),
        (lambda atlas: atlas.junk(range(8)), "nothing but junk"),
        (lambda atlas: atlas.adopt(atlas.apply(JANUARY), 0), "no novel group 0"),
        (lambda atlas: atlas.trends(["soon"] * 987), "are no times"),
        (lambda atlas: atlas.trends(period="year"), "in one period"),
        (lambda atlas: atlas.doubt(["one"] * 987), "from 2 to"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(atlas, edit, message):
    before = atlas.labels_.copy()
    with pytest.raises(ValueError, match=message):
        edit(atlas)
    assert np.array_equal(atlas.labels_, before) and np.array_equal(atlas.predict(JANUARY), before)


def test_duplicates_doubts_and_the_order_of_labelling():
    frame = JANUARY.copy()
    frame.loc[5, "text"] = frame["text"][0].upper() + "!!"
    clusters = gasmap.Clusterer().fit(frame)
    assert np.flatnonzero(clusters.duplicate_groups_ == 0).tolist() == [0, 5]
    assert (clusters.duplicate_groups_ >= 0).sum() == 2
    assert frame["label"][clusters.sample(10)].nunique() == 9 and sorted(clusters.sample()) == list(range(987))

    labels = np.array([TOPICS.index(own) for own in frame["label"]], object)
    wrong = np.flatnonzero(labels == 0)[:10]
    labels[wrong], labels[-1] = 4, None
    doubts = clusters.doubt(labels)
    assert set(np.argsort(-doubts.label_doubt)[:10]) == set(wrong) and set(doubts.suggested_label[wrong]) == {0}
    assert np.isnan(doubts.label_doubt[-1])
    assert [doubts.confusions[0][key] for key in ("label", "other_label", "size")] == [4, 0, 10]


def test_an_adopted_topic_does_not_hide_the_next_new_one():
    """Both new topics lie off the principal axes, and so are projected to one place."""
    rng = np.random.default_rng(0)

    def rows(*topics):
        noise = rng.normal(size=(100 * len(topics), 300)) * np.where(np.arange(300) < 200, 1, 0.2)
        return noise + 20 * np.eye(300)[np.repeat(topics, 100)]

    clusters = gasmap.Clusterer(kind="plain").fit(rows(0, 1, 2, 3, 0, 1, 2, 3))
    clusters.adopt(clusters.apply(rows(0, 1, 250)), 0, name="First")
    new = clusters.apply(rows(250, 280))
    assert (new.labels[:100] == clusters.names_.index("First")).all()
    assert (new.novel_groups[:100] >= 0).mean() < 0.1 and (new.novel_groups[100:] >= 0).mean() > 0.9
