"""Large and hostile files under a cap on memory."""

import gzip
import io
import json
import struct
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
import scipy.sparse

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux keeps to the cap")


def npy_header(shape, kind="<f4"):
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": kind, "fortran_order": False, "shape": shape})
    return header.getvalue()


def save_bombs():
    """Yields each file's name, and words of its refusal."""
    zeros = gzip.compress(bytes(1 << 24))
    with zipfile.ZipFile("a.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("x.npy", npy_header((40_000_000, 100_000)) + bytes(1 << 24))
    yield "a.npz", "does not fit in memory"
    scipy.sparse.save_npz("b.npz", scipy.sparse.eye_array(3, format="csr"))
    with zipfile.ZipFile("b.npz") as old, zipfile.ZipFile("c.npz", "w") as new:
        for name in old.namelist():
            new.writestr(name, npy_header((10**12,)) if name == "data.npy" else old.read(name))
    yield "c.npz", "1000000000000 entries"
    Path("a.mtx").write_text("%%MatrixMarket matrix coordinate real general\n1000 1000 999999999999\n1 1 1\n")
    yield "a.mtx", "does not fit in memory"
    Path("a.safetensors").write_bytes(struct.pack("<Q", 1 << 31) + b"{" * 99)
    yield "a.safetensors", "header is over"
    Path("a.jsonl").write_text('{"a":' * 500_000 + "1" + "}" * 500_000)
    yield "a.jsonl", "nested over 32 deep"
    Path("a.json").write_text("[" * 500_000 + "]" * 500_000)
    yield "a.json", "nested over 32 deep"
    Path("b.jsonl").write_text("".join(json.dumps({"a": 1, f"k{row}": 2}) + "\n" for row in range(20_000)))
    yield "b.jsonl", "different keys"
    Path("c.jsonl.gz").write_bytes(gzip.compress(b'{"a": "aaaaaaaa') + gzip.compress(b"a" * (1 << 24)) * 200)
    yield "c.jsonl.gz", "does not fit in memory"
    Path("a.parquet.gz").write_bytes(gzip.compress(b"PAR1\x15") + zeros * 200)
    yield "a.parquet.gz", "does not fit in memory"

    flat = pa.table({"v": pa.FixedSizeListArray.from_arrays(np.zeros(1 << 22, "f4"), 1 << 12)})
    with pq.ParquetWriter("b.parquet", flat.schema, compression="zstd") as writer:
        for _ in range(24):
            writer.write_table(flat)
    yield "b.parquet", "does not fit in memory"
    long = pa.table({"a": [1.0], "text": ["a" * 400_000_000]})
    pq.write_table(long, "c.parquet", compression="zstd", write_statistics=False, use_dictionary=False)
    yield "c.parquet", "does not fit in memory"
    pyarrow.feather.write_feather(long, "a.arrow", compression="zstd")
    yield "a.arrow", "does not fit in memory"
    repeated = pa.DictionaryArray.from_arrays(np.zeros(100_000, "i4"), ["a" * 10_000_000])
    repeated = pa.table({"a": np.ones(100_000), "text": repeated})
    pq.write_table(repeated, "d.parquet", compression="zstd", store_schema=False, dictionary_pagesize_limit=1 << 30)
    yield "d.parquet", "does not fit in memory"
    pyarrow.feather.write_feather(pa.table({"a": pa.nulls(10**8)}), "b.arrow", chunksize=10**8)
    yield "b.arrow", "more than 50000000 rows"

    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active.append([1, 2])
    book.active["XFD1048576"] = 1
    book.save("a.xlsx")
    yield "a.xlsx", "a.xlsx, line"
    with zipfile.ZipFile("a.xlsx") as old, zipfile.ZipFile("b.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            new.writestr(name, old.read(name) + b" " * (300_000_000 if "sheet1" in name else 0))
    yield "b.xlsx", "does not fit in memory"


def test_small_files_that_unpack_to_much_are_refused(desk):
    for name, words in save_bombs():
        assert Path(name).stat().st_size < 5_000_000, name
        assert words in desk.error(f"map {name} -o out --layout grid", megabytes=300), name
        # A sample may serve in its place, or be refused too.
        assert desk.run(f"cluster {name} -o out --tables-only", megabytes=300).returncode in (0, 1), name


def test_a_sparse_matrix_is_mapped_in_less_than_its_dense_size(desk):
    rng, topics = np.random.default_rng(0), np.arange(3000) % 4
    columns = np.hstack(
        [rng.integers(60, size=(3000, 30)) + 60 * topics[:, None], rng.integers(30_000, size=(3000, 9))]
    )
    rows = np.repeat(np.arange(3000), columns.shape[1])
    matrix = scipy.sparse.csr_array((np.ones(columns.size, "f4"), (rows, columns.ravel())), (3000, 30_000))
    scipy.sparse.save_npz("t.npz", matrix)
    np.save("topics.npy", topics)
    desk.ok("map t.npz -o sparse --metric cosine --labels topics.npy --quality fast", megabytes=330)
    assert json.loads(Path("sparse/summary.json").read_text())["scores"]["ami"] > 0.99
    assert "would make it dense" in desk.error("map t.npz -o out --metric cosine --scale center", megabytes=330)
    np.save("t.npy", matrix.toarray())
    dense = desk.rows("map t.npy --metric cosine --labels topics.npy --quality fast")
    assert dense == Path("sparse/rows.csv").read_text()


def test_cluster_and_apply_take_shards_that_are_larger_than_memory(desk):
    rng, centers = np.random.default_rng(0), 8 * np.eye(4, 400, dtype="f4")

    def rows(kinds):
        return centers[kinds] + rng.standard_normal((len(kinds), 400), "f4") * (np.arange(400) < 12)

    np.save("known.npy", rows(np.arange(900) % 3))
    desk.ok("cluster known.npy -o model --tables-only --pca 8")
    # Each tenth row is of a new kind, and 400,000 rows of 400 are 640 MB.
    kinds = np.where(np.arange(20_000) % 10 == 0, 3, np.arange(20_000) % 3)
    vectors = pa.FixedSizeListArray.from_arrays(rows(kinds).ravel(), 400)
    Path("shards").mkdir()
    pq.write_table(pa.table({"v": vectors, "year": 2000 + kinds}), "shards/0.parquet")
    for shard in range(1, 20):
        Path(f"shards/{shard}.parquet").symlink_to("0.parquet")
    pd.DataFrame({"id": np.arange(400_000) * 2, "label": np.tile(kinds, 20)}).to_parquet("table.parquet")

    assert "does not fit in memory" in desk.error("map shards -o out --layout grid", megabytes=450)
    desk.ok("cluster shards -o whole --format parquet --pca 8 --tables-only", megabytes=450)
    found = pd.read_parquet("whole/rows.parquet")
    assert sorted(found.groupby(["cluster", "year"]).size()) == sorted(20 * np.bincount(kinds))
    assert sorted(pd.read_csv("whole/clusters.csv")["size"]) == sorted(20 * np.bincount(kinds))
    said = desk.ok("apply model shards -o out --metadata table.parquet --format parquet", megabytes=450)
    assert said.count("warning: there is no report") == 1 and not Path("out/report.html").exists()
    found, summary = pd.read_parquet("out/rows.parquet"), json.loads(Path("out/summary.json").read_text())
    assert (found.id == np.arange(400_000) * 2).all() and (found.year == 2000 + found.label).all()
    alone = pd.read_csv(io.StringIO(desk.rows("apply model shards/0.parquet")))
    assert (found.cluster == np.tile(alone.cluster, 20)).all()
    assert found.novel_group[found.label == 3].value_counts().iloc[0] > 39_000
    assert (summary["counts"]["rows"], summary["counts"]["novel_rows"]) == (400_000, found.novel.sum())

    np.save("gaps.npy", np.vstack([rows(np.zeros(80_000, int)), np.full((1, 400), np.nan)]).astype("f2"))
    last = desk.rows("apply model gaps.npy --missing drop").splitlines()[-1]
    assert last.startswith("80000,,") and scipy.sparse.load_npz("out/codes.npz").shape[0] == 80_001
    said = desk.error("apply model gaps.npy -o failed --missing error")
    assert "row 80000, column 0" in said and not Path("failed").exists()
