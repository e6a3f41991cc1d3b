"""Files as pandas, Polars, pyarrow, DuckDB, openpyxl and SciPy write them."""

import csv
import datetime
import decimal
import io
import json
import uuid
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import PIL.Image
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import scipy.io
import scipy.sparse
from forms import data_set, save_shards, save_tables


def table(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_every_form_gives_the_same_rows(desk):
    frame, vectors = data_set(120, 20)
    forms = [*save_tables(frame, vectors), *save_shards(frame, vectors)]
    expected = desk.rows("map lists.csv --metric cosine")
    rows = table(expected)
    assert [row["id"] for row in rows] == list(map(str, frame.id))
    assert len({(row["cluster"], row["label"]) for row in rows}) == 3
    carried = ["label", "year", "text", "price", "paid", "day"]
    assert list(rows[1])[7:13] == carried
    assert [rows[1][name] for name in carried] == ["bee", "2021", "café\nau lait", "0.25", "false", "2024-02-28"]
    Path("out").rename("model")
    applied = desk.rows("apply model lists.csv")
    Path("out").rename("applied")
    assert [form for form in forms if desk.rows(f"apply model {form}") != applied] == []
    [of_words] = [form for form in forms if desk.rows(f"map {form} --metric cosine") != expected]
    # Only its clusters' names differ, since its ids are words.
    worded = table(desk.rows(f"map {of_words} --metric cosine"))
    assert of_words.startswith("word2vec") and all(row["cluster_name"].count(", ") == 2 for row in worded)
    assert [row | {"cluster_name": ""} for row in worded] == [row | {"cluster_name": ""} for row in rows]
    for name in ["pandas.parquet", "titled.xlsx", "zstd.feather", "stream.arrow", "polars.jsonl"]:
        assert desk.rows("map - --metric cosine", input=Path(name).read_bytes()) == expected, name


@pytest.mark.parametrize("flags", ["--metric cosine", "--scale standard", "--method elmvis"])
def test_the_few_digits_of_f32_give_what_its_bits_do(desk, flags):
    vectors = np.random.default_rng(0).normal(size=(300, 12)).astype("f4")
    np.save("bits.npy", vectors)
    pd.DataFrame(vectors).to_csv("digits.csv", index=False)
    assert desk.rows(f"map digits.csv {flags}") == desk.rows(f"map bits.npy {flags}")


def test_a_vector_that_numpy_cut_short_is_an_error(desk):
    pd.DataFrame({"year": 2020, "embedding": list(np.random.default_rng(0).random((30, 1536)))}).to_csv("t.csv")
    assert 'line 2: column "embedding" holds a vector that was cut short' in desk.error("cluster t.csv -o out")
    with np.printoptions(threshold=9999):
        pd.DataFrame({"year": 2020, "embedding": list(np.random.default_rng(0).random((30, 1536)))}).to_csv("t.csv")
    assert "30 rows, 1,536 columns" in desk.ok("cluster t.csv -o out --tables-only")


def test_parquet_keeps_the_types_of_carried_columns(desk):
    frame, vectors = data_set(60, 4)
    columns = {
        "id": pa.array(frame.id, pa.uint64()),
        "small": pa.array([None, *range(59)], pa.int8()),
        "single": pa.array(frame.price / 10, pa.float32()),
        "paid": pa.array(frame.paid),
        "day": pa.array(frame.day).cast(pa.date32()),
        "at": pa.array(frame.day).cast(pa.timestamp("us", "Europe/Oslo")),
        "hour": pa.array([datetime.time(9, 30)] * 60),
        "sum": pa.array([decimal.Decimal("12.50")] * 60),
        "zip": pa.array(["10115"] * 60),
        "text": pa.array(frame.text),
        "tags": pa.array([["a", "b"][: row % 3] for row in range(60)]),
        "key": pa.array([uuid.UUID(int=row).bytes for row in range(60)], pa.binary(16)),
        "label": pa.array(frame.label).dictionary_encode(),
    }
    nested = {"about": [{"page": 7, "bytes": b"\xff"}] * 60, "picture": [b"\x89PNG"] * 60}
    pq.write_table(pa.table({**columns, **nested, "embedding": list(vectors)}), "t.parquet", row_group_size=25)
    said = desk.ok("map t.parquet -o typed --tables-only --format parquet")
    assert 'raw bytes: "picture", "about.bytes"' in said
    written, plain = pq.read_table("typed/rows.parquet"), pd.read_csv(io.StringIO(desk.rows("map t.parquet")))
    for name, original in columns.items():
        assert (written[name].type, written[name].to_pylist()) == (original.type, original.to_pylist()), name
    assert written.column_names == list(plain) and set(written["about.page"].to_pylist()) == {7}
    assert plain.key[1] == str(uuid.UUID(int=1)) and plain["at"][0] == "2024-02-27 00:00:00+00:00"
    for name in ["cluster", "distance", "x", "membership"]:
        assert written[name].to_pylist() == pytest.approx(plain[name].tolist(), rel=1e-12), name
    assert (
        desk.run("score t.parquet typed/rows.parquet").stdout.split(b"\n")[1:]
        == (desk.run("score t.parquet out/rows.csv").stdout.split(b"\n")[1:])
    )
    assert "20 rows" in desk.ok("cluster t.parquet -o part --tables-only --within typed/rows.parquet:0")

    frame.assign(embedding=vectors.tolist()).to_csv("t.csv", index=False)
    desk.ok("cluster t.csv -o typed --tables-only --format parquet")
    types = pq.read_schema("typed/rows.parquet")
    assert [str(types.field(name).type) for name in frame] == "int64 int64 string double bool string string".split()


def test_the_folders_of_partitions_give_columns(desk):
    frame, vectors = data_set(60, 4)
    frame.assign(embedding=list(vectors), team=["a/b", "c d"] * 30).to_parquet("t", partition_cols=["year", "team"])
    found = pd.read_csv(io.StringIO(desk.rows("cluster t"))).set_index("id").loc[frame.id]
    assert (found.year.tolist(), found.team.tolist()) == (frame.year.tolist(), ["a/b", "c d"] * 30)


def test_a_sheet_is_chosen_or_named(desk):
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Nothing to see"])
    sheet = book.create_sheet("Data")
    for row in [["a", "b", "note"], *([row * row % 17, row % 5 / 2] for row in range(30)), [1, "oops"]]:
        sheet.append(row)
    book.save("t.xlsx")
    assert '"Notes"' in desk.error("cluster t.xlsx -o out") and "--sheet" in desk.error("cluster t.xlsx -o out")
    said = desk.error("cluster t.xlsx -o out --sheet Data --kind plain")
    assert 'line 32: in the sheet "Data", column "b" holds "oops"' in said
    assert 'the names are "Notes", "Data"' in desk.error("cluster t.xlsx -o out --sheet Other")


def test_mirrored_matrices_are_whole(desk):
    half = np.tril(np.random.default_rng(0).integers(9, size=(40, 40)), -1)
    for matrix in [half + half.T + np.eye(40), half - half.T]:
        np.save("t.npy", matrix)
        expected = desk.rows("cluster t.npy")
        for saved in [matrix, scipy.sparse.coo_array(matrix)]:
            scipy.io.mmwrite("t.mtx", saved)
            assert "symmetric" in Path("t.mtx").read_text() and desk.rows("cluster t.mtx") == expected


def frame_of(desk, line):
    return pd.read_csv(io.StringIO(desk.rows(line)), dtype=str)


def test_the_index_and_the_periods_of_pandas_are_no_values(desk):
    frame = pd.DataFrame(np.random.default_rng(0).random((40, 2)), columns=["a", "b"])
    frame["took"] = pd.to_timedelta(np.arange(40) + 1, unit="h")
    frame["month"] = pd.period_range("2020-01", periods=40, freq="M")
    for indexed, ids in [
        (frame.iloc[::-1], range(39, -1, -1)),
        (frame.set_index(pd.Index(np.arange(40) * 7 % 41, name="patient")), np.arange(40) * 7 % 41),
        (frame.set_index(pd.MultiIndex.from_product([range(8), range(5)])), range(40)),
    ]:
        indexed.to_parquet("t.parquet")
        assert 'values: "a", "b", "took"\n' in desk.ok("cluster t.parquet -o out --tables-only")
        found = frame_of(desk, "cluster t.parquet")
        assert found.id.tolist() == list(map(str, ids)) and "month" in found


def test_metadata_joins_by_the_column_that_holds_the_ids(desk):
    frame, vectors = data_set(30, 4)
    pd.DataFrame({"id": [f"d{row}" for row in range(30)], "v": list(vectors)}).to_parquet("t.parquet")
    shuffled = pd.DataFrame({"topic": frame.label, "doc": [f"d{row}" for row in range(30)]}).sample(frac=1)
    shuffled.to_csv("m.csv", index=False)
    shuffled.to_parquet("m.parquet")
    for flags in ["m.csv", "m.parquet", "m.csv --id-column doc"]:
        assert frame_of(desk, f"cluster t.parquet --metadata {flags}").topic.tolist() == frame.label.tolist()


def test_folders_and_lists_as_people_leave_them(desk):
    frame, vectors = data_set(30, 4)
    for folder in ["each", "spark", "floats"]:
        Path(folder).mkdir()
    for row, vector in enumerate(vectors):
        np.save(f"each/d{row}.npy", vector)
        PIL.Image.fromarray(np.tile(vector, (4, 1)) * 900).save(f"floats/{row}.tif")
    frame.to_parquet("each/about.parquet")
    found = frame_of(desk, "cluster each --metadata each/about.parquet --text-columns id")
    assert (found.id[11], found.label.tolist()) == ("d11", frame.label.tolist())
    assert frame_of(desk, "cluster floats --kind plain --clusters 3").groupby("cluster").size().tolist() == [10] * 3

    lists = frame.assign(v=vectors.tolist())
    for name, part in [("0.jsonl", lists[:0]), ("1.json", lists[:9]), ("2.jsonl", lists[9:])]:
        part.to_json(f"spark/{name}", orient="records", lines=True)
    assert len(frame_of(desk, "cluster spark")) == 30

    np.save("t.npy", vectors)
    names = [f"Smith{row}, J" for row in range(30)]
    Path("ids.txt").write_text("\n".join(names))
    Path("ids.json").write_text(json.dumps(names))
    Path("labels.txt").write_text("tench, Tinca\ncarp\n" * 15)
    for ids in ["ids.txt", "ids.json"]:
        found = frame_of(desk, f"cluster t.npy --ids {ids} --labels labels.txt")
        assert (found.id.tolist(), found.label[0]) == (names, "tench, Tinca")


def test_a_model_of_numbered_columns_takes_vectors_and_the_reverse(desk):
    vectors = data_set(30, 12)[1]
    pd.DataFrame(vectors).to_csv("plain.csv", index=False)
    pd.DataFrame(vectors).rename(columns=str).sort_index(axis=1).to_parquet("scrambled.parquet")
    pd.DataFrame({"v": list(vectors)}).to_parquet("lists.parquet")
    desk.ok("cluster plain.csv -o model --tables-only")
    assert desk.rows("apply model lists.parquet") == desk.rows("apply model plain.csv")
    desk.ok("cluster lists.parquet -o model --tables-only")
    assert "their numbers do not rise" in desk.ok("apply model scrambled.parquet -o out")


def test_notes_beside_a_sheet_and_its_average_are_no_data(desk):
    book = openpyxl.Workbook()
    for row in [["name", "a"], *([f"r{row}", row * row % 7] for row in range(21)), ["Average", 2]]:
        book.active.append(row)
    book.active["E4"], book.active["F4"] = "mean", 3.2
    book.save("t.xlsx")
    assert "21 rows, 1 column" in desk.ok("cluster t.xlsx -o out --tables-only")
