"""One data set in every form that its owner may save it in.

Run as a script, it writes the small samples in crates/data/tests/forms.
"""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import safetensors.numpy
import scipy.io
import scipy.sparse

TEXTS = ['a 5" disk, "new"', "café\nau lait", "=1+1", "plain", "東京"]


def data_set(rows, columns):
    """Metadata, and vectors that f16 holds exactly and that eight digits print exactly."""
    rng, index = np.random.default_rng(0), np.arange(rows)
    vectors = rng.integers(-40, 40, (rows, columns)) + 200 * np.eye(3, columns)[index % 3]
    frame = pd.DataFrame(
        {
            "id": 2**53 + 1 + index[::-1],
            "year": 2020 + index % 5,
            "text": [TEXTS[row % 5] for row in index],
            "price": np.where(index % 7 == 0, np.nan, index / 4),
            "paid": index % 2 == 0,
            "day": pd.Timestamp("2024-02-27") + pd.to_timedelta(index % 9, "D"),
            "label": [["ant", "bee", "cat"][row % 3] for row in index],
        }
    )
    return frame, (vectors / 64).astype("f4")


def save_workbook(frame, name, corner=(0, 0)):
    """With a merged title, and ids as text, since a cell keeps only 15 digits."""
    book = openpyxl.Workbook()
    sheet, (top, left) = book.active, corner
    sheet.title = "Tickets"
    sheet.cell(top + 1, left + 1, "Tickets of 2024")
    sheet.merge_cells(start_row=top + 1, end_row=top + 1, start_column=left + 1, end_column=left + 4)
    for row, cells in enumerate([frame.columns, *frame.astype({"id": str}).astype(object).values], top + 3):
        for column, value in enumerate(cells, left + 1):
            cell = sheet.cell(row, column, None if pd.isna(value) else value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
    book.create_sheet("Empty")
    book.save(name)


def save_tables(frame, vectors):
    """Saves each form in the working folder, and yields the arguments that read it."""
    lists, arrays = frame.assign(embedding=vectors.tolist()), frame.assign(embedding=list(vectors))
    printed = {
        "lists": lists,
        "arrays": arrays,
        "reprs": frame.assign(embedding=[repr(row) for row in vectors]),
        "scalars": frame.assign(embedding=[str(list(row)) for row in vectors]),
    }
    for name, table in printed.items():
        table.to_csv(f"{name}.csv", index=False)
        yield f"{name}.csv"
    lists.to_csv("indexed.tsv.gz", sep="\t", compression={"method": "gzip", "mtime": 0})
    yield "indexed.tsv.gz"

    dated = lists.assign(day=frame.day.dt.strftime("%Y-%m-%d"))
    dated.to_json("pandas.jsonl", orient="records", lines=True)
    dated.to_json("pandas.json", orient="records", indent=1)
    lines = "".join(json.dumps(row) + "\n" for row in dated.to_dict("records"))
    Path("python.jsonl.gz").write_bytes(gzip.compress(lines.encode(), mtime=0) + bytes(700))
    yield from ["pandas.jsonl", "pandas.json", "python.jsonl.gz"]

    table = pa.Table.from_pandas(arrays, preserve_index=False)
    arrays.to_parquet("pandas.parquet")
    arrays.astype({"label": "category", "year": "int16"}).set_index("id").to_parquet("indexed.parquet")
    yield from ["pandas.parquet", "indexed.parquet"]
    for kind, codec in [("f2", "zstd"), ("f4", "lz4"), ("f8", "gzip")]:
        fixed = pa.FixedSizeListArray.from_arrays(vectors.astype(kind).ravel(), vectors.shape[1])
        own = table.set_column(7, "embedding", fixed)
        pq.write_table(own, f"fixed-{kind}.parquet", compression=codec, row_group_size=len(frame) // 3 + 1)
        yield f"fixed-{kind}.parquet"
    for codec in ["lz4", "zstd", "uncompressed"]:
        pyarrow.feather.write_feather(table, f"{codec}.feather", compression=codec, chunksize=len(frame) // 2 + 1)
        yield f"{codec}.feather"
    with pa.ipc.new_stream("stream.arrow", table.schema) as stream:
        stream.write_table(table)
    yield "stream.arrow"

    polars = pl.from_arrow(table).with_columns(pl.col("day").cast(pl.Date), pl.col("label").cast(pl.Categorical))
    polars.write_parquet("polars.parquet")
    polars.write_ndjson("polars.jsonl")
    polars.with_columns(pl.col("embedding").list.to_array(vectors.shape[1])).write_ipc("polars.arrow")
    yield from ["polars.parquet", "polars.jsonl", "polars.arrow"]
    for name in ["duckdb.parquet", "duckdb.csv", "duckdb.jsonl"]:
        duckdb.sql(f"copy (select * replace (day::date as day) from 'pandas.parquet') to '{name}'")
        yield name

    save_workbook(lists.astype({"embedding": str}), "titled.xlsx")
    save_workbook(lists.astype({"embedding": str}), "indented.xlsx", (2, 1))
    yield from ["titled.xlsx", "indented.xlsx --sheet tickets"]

    np.save("vectors.npy", vectors)
    frame.to_csv("table.csv", index=False)
    frame.to_parquet("table.parquet")
    yield from ["vectors.npy --metadata table.csv", "vectors.npy --metadata table.parquet"]
    np.savez_compressed("vectors.npz", ids=frame.id.values, vectors=vectors, other=np.eye(2))
    safetensors.numpy.save_file({"id": frame.id.values.copy(), "vectors": vectors.astype("f2")}, "vectors.safetensors")
    pairs = zip(frame.id, vectors, strict=True)
    Path("word2vec.txt").write_text(
        f"{len(frame)} {vectors.shape[1]}\n" + "".join(f"{id} {' '.join(map(str, row))} \n" for id, row in pairs)
    )
    frame.sample(frac=1, random_state=0).to_csv("shuffled.csv", index=False)
    for name in ["vectors.npz --array vectors", "vectors.safetensors", "word2vec.txt"]:
        yield f"{name} --metadata shuffled.csv"
    for layout in ["csr", "csc", "coo"]:
        scipy.sparse.save_npz(f"{layout}.npz", scipy.sparse.coo_array(vectors).asformat(layout))
        yield f"{layout}.npz --metadata table.csv"
    scipy.io.mmwrite("entries.mtx", scipy.sparse.coo_array(vectors.astype(float)))
    scipy.io.mmwrite("listed.mtx", vectors.astype(float))
    yield from ["entries.mtx --metadata table.csv", "listed.mtx --metadata table.csv"]


def save_shards(frame, vectors):
    """Likewise for folders."""
    lists = frame.assign(embedding=vectors.tolist(), day=frame.day.dt.strftime("%Y-%m-%d"))
    for kind in ["parquet", "jsonl", "csv", "npy"]:
        Path(kind).mkdir()
        Path(kind, "_SUCCESS").touch()
        for number, rows in enumerate(np.array_split(np.arange(len(frame)), 12)):
            name, part = f"{kind}/part-{number}.{kind}", lists.iloc[rows, :: -1 if number % 2 else 1]
            match kind:
                case "parquet":
                    part.to_parquet(name, index=False)
                case "jsonl":
                    part.to_json(name, orient="records", lines=True)
                case "csv":
                    part.to_csv(name, index=False)
                case _:
                    np.save(name, vectors[rows])
        yield f"{kind} --metadata table.csv" if kind == "npy" else kind
    lists.iloc[:0].to_parquet("parquet/part-99.parquet")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in {line.split()[0] for line in save_tables(*data_set(6, 3))}:
            (folder / name).write_bytes(Path(name).read_bytes())
