"""No row gets another's id or metadata, and none is read twice."""

import datetime
import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest


def rows_of(desk, line):
    return pd.read_csv(io.StringIO(desk.rows(line)), dtype=str)


def values(rows=60):
    return pd.DataFrame(np.random.default_rng(0).random((rows, 2)), columns=["a", "b"])


def save_arrow(table, path, new=pa.ipc.new_stream):
    with new(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=7)


@pytest.mark.parametrize("form", ["parquet", "file", "stream"])
@pytest.mark.parametrize("index", [pd.RangeIndex(100, 160, name="id"), pd.RangeIndex(177, -1, -3)])
def test_a_range_index_of_another_length_gives_no_ids(desk, form, index):
    whole = pa.Table.from_pandas(values().set_index(index))
    for table, ids in [(whole, index), (whole.slice(20), range(40)), (pa.concat_tables([whole] * 2), range(120))]:
        if form == "parquet":
            pq.write_table(table, "t", row_group_size=25)
        else:
            save_arrow(table, "t", getattr(pa.ipc, f"new_{form}"))
        assert rows_of(desk, "cluster t").id.tolist() == list(map(str, ids)) == list(map(str, table.to_pandas().index))


def test_the_rows_of_partitions_join_only_by_id(desk):
    frame = values().assign(team=["red", "blue"] * 30, id=[f"r{row}" for row in range(60)])
    about = frame[["id"]].assign(note=[f"of r{row}" for row in range(60)])
    frame.drop(columns="id").to_parquet("bare", partition_cols=["team"])
    frame.to_parquet("keyed", partition_cols=["team"])
    about.to_csv("keyed.csv", index=False)
    about[["note"]].to_csv("notes.csv")
    about.assign(side=["l", "r"] * 30).drop(columns="id").to_parquet("notes", partition_cols=["side"])
    values().to_csv("plain.csv", index=False)
    for line in [
        "cluster bare --metadata notes.csv -o out",
        "cluster bare --labels notes.csv -o out",
        "cluster bare --ids keyed.csv -o out",
        "cluster keyed --metadata notes.csv -o out",
        "cluster plain.csv --metadata notes -o out",
        "score bare plain.csv",
    ]:
        assert "a partitioned folder have no order" in desk.error(line), line
    found = rows_of(desk, "cluster keyed --metadata keyed.csv")
    assert ("of " + found.id == found.note).all()
    desk.ok("map bare -o own --tables-only")
    desk.ok("score bare own/rows.csv")


def test_what_spark_and_hugging_face_leave_behind_is_no_shard(desk):
    table = pa.Table.from_pandas(values())
    for name in ["spark/_temporary/0/task", "spark/_team=red", "saved", "cached"]:
        Path(name).mkdir(parents=True)
    for name in ["_team=red/part-0", "_temporary/0/task/part-0", "_team=red/_started"]:
        pq.write_table(table, f"spark/{name}.parquet")
    for name in ["saved/data-0-of-1", "saved/data-0-of-2", "saved/cache-1f", "cached/set-train", "cached/cache-2e"]:
        save_arrow(table, f"{name}.arrow")
    Path("saved/state.json").write_text(json.dumps({"_data_files": [{"filename": "data-0-of-1.arrow"}]}, indent=2))
    for folder, left_out in [("spark", "_temporary/0"), ("saved", "data-0-of-2"), ("cached", "cache-2e")]:
        said = desk.ok(f"cluster {folder} -o out --tables-only")
        assert "60 rows" in said and left_out in said.split("passed over as no shards")[1]


def test_durations_in_a_workbook_keep_their_signs_and_fractions(desk):
    book, minutes = openpyxl.Workbook(), [-90, 90, -1500, 0.005] * 15
    book.active.append(["a", "b", "late"])
    for (a, b), own in zip(values().values, minutes, strict=True):
        book.active.append([a, b, datetime.timedelta(minutes=own)])
    book.save("t.xlsx")
    desk.ok("cluster t.xlsx -o out --tables-only --format parquet")
    found = pd.read_parquet("out/rows.parquet").late.tolist()
    assert found[:4] == ["-01:30:00", "01:30:00", "-25:00:00", "00:00:00.300"]


@pytest.mark.parametrize("form", ["csv", "xlsx", "parquet"])
def test_names_come_back_without_their_guard(desk, form):
    values().to_csv("t.csv", index=False)
    Path("names.csv").write_text("cluster,name\n0,- none\n1,'-5\n2,=a;-b\n")
    desk.ok("cluster t.csv --clusters 3 --names names.csv -o first --tables-only")
    edited = pd.read_csv("first/clusters.csv")
    assert edited.name.tolist() == ["'- none", "-5", "'=a;'-b"]
    getattr(edited, "to_excel" if form == "xlsx" else f"to_{form}")(f"edited.{form}", index=False)
    desk.ok(f"cluster t.csv --clusters 3 --names edited.{form} -o out --tables-only --format parquet")
    assert set(pd.read_parquet("out/rows.parquet").cluster_name) == {"- none", "-5", "=a;-b"}
