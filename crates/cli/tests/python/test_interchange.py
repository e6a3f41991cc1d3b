"""NumPy's arrays go in, and NumPy, SciPy and NetworkX open what comes out."""

import csv

import networkx
import numpy as np
import safetensors.numpy
import scipy.sparse

LABEL = "<a> & \"b\" 'é'"


def test_arrays_go_in_and_files_come_out(desk):
    folder = desk.folder

    def cluster(name, array):
        np.save(folder / "in.npy", array)
        desk.ok(f"cluster in.npy -o {name} --labels labels.txt --missing drop --tables-only")
        return list(csv.DictReader((folder / name / "rows.csv").read_text("utf-8").splitlines()))

    values = np.random.default_rng(0).integers(5, size=(200, 2, 3)) + np.arange(200)[:, None, None] % 2 * 40
    (folder / "labels.txt").write_text(f"{LABEL}\n" * 200, "utf-8")
    plain = cluster("plain", values)
    for kind in ["u1", ">i2", "<u4", ">i8", "f2", ">f4", "f8"]:
        assert cluster("other", np.asfortranarray(values.astype(kind))) == plain, kind
    assert cluster("a", values > 2) == cluster("b", (values > 2).astype(float))

    values = values.astype(float)
    values[7, 0, 0] = np.nan
    rows = cluster("out", values)
    codes = scipy.sparse.load_npz(folder / "out/codes.npz")
    graph = networkx.read_graphml(folder / "out/gas.graphml", node_type=int)
    model = safetensors.numpy.load_file(folder / "out/model.safetensors")
    assert codes.shape == (200, len(graph)) and codes[7].nnz == 0 and rows[7]["unit"] == ""
    assert sorted(map(sorted, graph.edges)) == model["edges.ends"].tolist()
    for index, row in enumerate(rows):
        if index == 7:
            continue
        unit, expected = int(row["unit"]), np.zeros(len(graph))
        expected[unit] = 1
        for other, edge in graph[unit].items():
            expected[other] = edge["strength"]
        assert np.allclose(codes[index].toarray(), expected, atol=1e-6)
        assert (graph.nodes[unit]["cluster"], graph.nodes[unit]["label"]) == (int(row["cluster"]), LABEL)
        assert model["units.clusters"][unit] == int(row["cluster"])
