"""Single cells, in the files that anndata and Cell Ranger write, by the command and in Python."""

import gzip
import json
import os
import subprocess
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from conftest import COMMAND
from sklearn.metrics import adjusted_mutual_info_score

import gasmap

GENES = 600
QUICK = "-o out --tables-only"


def generated(kinds, donors, seed=0):
    """Type k has the genes from 20 k to 20 k + 19 raised. A donor changes every gene, and the depth."""
    usual = np.random.default_rng(100).normal(-0.5, 0.8, GENES)
    of_donors = np.random.default_rng(101).normal(0, 0.6, (4, GENES))
    rng = np.random.default_rng(seed)
    raised = np.arange(GENES) // 20 == kinds[:, None]
    depths = rng.lognormal(0.3 * donors, 0.4)[:, None]
    counts = rng.poisson(depths * np.exp(usual + 2.5 * raised + of_donors[donors])).astype("f4")
    obs = pd.DataFrame({"donor": pd.Categorical([f"d{own}" for own in donors])})
    obs.index = [f"cell-{row}" for row in range(len(kinds))]
    var = pd.DataFrame(index=[f"T{gene // 20}G{gene % 20}" for gene in range(GENES)])
    return anndata.AnnData(scipy.sparse.csr_matrix(counts), obs, var)


@pytest.fixture
def cells(classes):
    return generated(classes, np.zeros(300, int))


@pytest.fixture
def kinds():
    """Three types in each of three donors, and a fourth in the last alone."""
    return np.array([0, 1, 2] * 180 + [3] * 60)


@pytest.fixture
def mixed(kinds):
    return generated(kinds, np.minimum(np.arange(600) // 180, 2))


def attempt(line):
    return subprocess.run([COMMAND, *line.split()], capture_output=True, text=True, timeout=20)


def results():
    return pd.read_csv("out/rows.csv")[["cluster", "distance"]]


def agree(one, other):
    return adjusted_mutual_info_score(one, other) > 0.98


def logarithms(counts):
    totals = counts.sum(axis=1, keepdims=True)
    return np.log1p(counts / totals * np.median(totals))


def write_ranger(cells):
    Path("10x").mkdir()
    with gzip.open("10x/matrix.mtx.gz", "wb") as file:
        scipy.io.mmwrite(file, cells.X.T.astype(int))
    features = pd.DataFrame({"id": [f"ENSG{own:011}" for own in range(GENES)], "name": cells.var_names})
    features.assign(kind="Gene Expression").to_csv("10x/features.tsv.gz", sep="\t", header=False, index=False)
    cells.obs[[]].to_csv("10x/barcodes.tsv.gz", header=False)
    with h5py.File("10x.h5", "w") as file:
        parts = {"data": cells.X.data.astype("i4"), "indices": cells.X.indices, "indptr": cells.X.indptr}
        parts |= {"shape": np.array(cells.shape[::-1], "i4"), "barcodes": cells.obs_names.to_numpy("S")}
        parts |= {f"features/{name}": features[name].to_numpy("S") for name in features}
        parts["features/feature_type"] = np.full(GENES, b"Gene Expression")
        for name, values in parts.items():
            file.create_dataset(f"matrix/{name}", data=values, compression="gzip", shuffle=True)


def test_every_form_of_the_counts_gives_the_same_result(cells, classes, command):
    counts = cells.X
    write_ranger(cells)
    cells.to_df().astype(int).to_csv("cells.csv")
    cells.to_df().astype(int).T.to_csv("genes.csv", index_label="gene")
    lines = ["10x", "10x/matrix.mtx.gz", "10x.h5", "cells.csv", "genes.csv"]
    for name, values, packing in [
        ("csr", counts, None),
        ("csc", counts.tocsc().astype("i8"), "gzip"),
        ("dense", counts.toarray().astype("u2"), "lzf"),
    ]:
        anndata.AnnData(values, cells.obs, cells.var).write_h5ad(f"{name}.h5ad", compression=packing)
        lines.append(f"{name}.h5ad")
    cells.raw, cells.layers["counts"], cells.X = cells.copy(), counts, counts * 0
    cells.write_h5ad("layers.h5ad")
    found = []
    for line in [*lines, "layers.h5ad --array counts", "layers.h5ad --array raw"]:
        command(f"cluster {line} {QUICK}")
        found.append(pd.read_csv("out/rows.csv"))
        assert json.loads(Path("out/summary.json").read_text())["kind"] == "counts", line
        assert list(found[-1]["id"]) == list(cells.obs_names) and list(found[-1]["cluster"]) == list(classes), line
        assert found[-1][["distance", "cluster_name"]].equals(found[0][["distance", "cluster_name"]]), line


def test_obs_is_carried_with_its_gaps(cells, command):
    cells.obs["stage"] = pd.Categorical(["early", None, "späte"] * 100)
    cells.obs["reads"] = pd.array([7, 8, None] * 100, "Int64")
    cells.obs["passed"] = pd.array([True, None, False] * 100, "boolean")
    cells.write_h5ad("cells.h5ad")
    command(f"cluster cells.h5ad {QUICK}")
    rows = pd.read_csv("out/rows.csv", dtype=str, keep_default_na=False)[["stage", "reads", "passed"]]
    assert rows[:3].to_numpy().tolist() == [["early", "7", "true"], ["", "8", ""], ["späte", "", "false"]]


def test_normalised_values_are_not_normalised_again(cells, command):
    cells.write_h5ad("raw.h5ad")
    command(f"cluster raw.h5ad {QUICK}")
    expected = pd.read_csv("out/markers.csv")[:20]
    cells.X = logarithms(cells.X.toarray())
    cells.write_h5ad("logs.h5ad")
    assert "normalised already" in attempt(f"cluster logs.h5ad {QUICK}").stderr
    pd.testing.assert_frame_equal(pd.read_csv("out/markers.csv")[:20], expected, rtol=1e-3)


def test_nearly_empty_cells_are_left_out_and_counted(cells, command):
    counts = cells.X.toarray()
    counts[[3, 7], 5:] = 0
    cells.X = counts
    cells.write_h5ad("cells.h5ad")
    assert "left out 2 nearly empty cells" in attempt(f"cluster cells.h5ad {QUICK}").stderr
    assert list(np.flatnonzero(results()["cluster"].isna())) == [3, 7]


@pytest.mark.parametrize("array", ["X", "X_pca"])
def test_clusters_are_named_by_their_markers(cells, X, classes, command, array):
    cells.obsm["X_pca"] = X
    cells.write_h5ad("cells.h5ad")
    command(f"map cells.h5ad -o out --array {array}")
    for cluster, name in enumerate(pd.read_csv("out/clusters.csv")["name"]):
        assert all(gene.startswith(f"T{cluster}G") for gene in name.split(", ")), name
    level = json.loads(Path("out/summary.json").read_text())["level"]
    first = pd.read_csv("out/markers.csv").query(f"level == {level} and cluster == 1").iloc[0]
    gene = logarithms(cells.X.toarray())[:, cells.var_names.get_loc(first["column"])]
    here, there = gene[classes == 1], gene[classes != 1]
    plain = [np.log2(np.expm1(here.mean()) / np.expm1(there.mean())), np.mean(here > 0), np.mean(there > 0)]
    assert np.allclose(first[["log2_fold_change", "share", "share_elsewhere"]].to_numpy(float), plain, 1e-3)
    assert Path("out/markers.png").exists() and first["column"] in Path("out/report.html").read_text("utf-8")


def test_batches_are_removed_or_pointed_out(mixed, kinds, command):
    mixed.write_h5ad("cells.h5ad")
    said = attempt(f"cluster cells.h5ad {QUICK}").stderr
    assert 'follow column "donor"' in said and "--batch" in said
    assert "follow column" not in attempt(f"cluster cells.h5ad {QUICK} --batch donor").stderr
    assert agree(results()["cluster"], kinds)
    assert list(gasmap.Clusterer(batch="donor").fit(mixed).labels_) == list(results()["cluster"])
    assert 'no column "doner", but "donor"' in attempt(f"cluster cells.h5ad {QUICK} --batch doner").stderr


def test_a_new_batch_with_other_genes_gets_the_fitted_clusters(mixed, kinds, command):
    mixed.write_h5ad("cells.h5ad")
    command("map cells.h5ad -o fit --batch donor --tables-only")
    expected = pd.read_csv("fit/rows.csv")["cluster"][:150]
    new = generated(kinds[:150], np.full(150, 3), seed=1)[:, np.random.default_rng(0).permutation(GENES)[:500]]
    new.write_h5ad("new.h5ad")
    assert "it lacks 100 of the 600 genes" in attempt(f"apply fit new.h5ad {QUICK}").stderr
    assert list(results()["cluster"]) == list(expected)
    with pytest.warns(gasmap.GasmapWarning, match="lacks 100"):
        assert list(gasmap.load("fit/model.safetensors").predict(new)) == list(expected)
    new[:, :200].write_h5ad("few.h5ad")
    assert attempt(f"apply fit few.h5ad {QUICK}").returncode == 1
    for line in ["map cells.h5ad --from fit --batch donor", "cluster cells.h5ad --resume fit"]:
        command(f"{line} {QUICK}")
        assert agree(results()["cluster"], kinds), line


def test_scaled_genes_are_matched_by_name_and_give_markers(cells, classes, command):
    values = logarithms(cells.X.toarray())
    cells.X = (values - values.mean(axis=0)) / values.std(axis=0)
    cells.write_h5ad("cells.h5ad")
    cells[:, ::-1].write_h5ad("reversed.h5ad")
    command("cluster cells.h5ad -o fit --tables-only")
    command(f"apply fit reversed.h5ad {QUICK}")
    assert list(results()["cluster"]) == list(classes)
    names = list(pd.read_csv("fit/clusters.csv")["name"])
    assert all(gene.startswith("T1G") and " " not in gene for gene in names[1].split(", "))
    assert gasmap.Clusterer().fit(cells).names_ == names


def test_two_related_types_in_different_batches_stay_apart(command):
    kinds, donors = np.array([0, 1, 2] * 60 + [3] * 40 + [0, 1, 2] * 60 + [4] * 40), np.arange(440) // 220
    cells = generated(kinds, donors)
    counts = cells.X.toarray()
    counts[kinds > 2, 200:230] += np.random.default_rng(1).poisson(12, (80, 30))
    cells.X = counts
    cells.write_h5ad("cells.h5ad")
    command(f"cluster cells.h5ad {QUICK} --batch donor")
    assert agree(results()["cluster"], kinds)


def test_batches_of_a_table_are_removed_too(X, classes):
    plates = np.arange(300) % 2
    frame = pd.DataFrame(X + 30 * plates[:, None], columns=list("abcdef")).assign(plate=plates)
    model = gasmap.Clusterer(batch="plate").fit(frame)
    assert list(model.labels_) == list(classes) == list(model.predict(frame))


def test_a_damaged_file_is_refused_or_read(cells, command):
    cells[:40, :120].write_h5ad("cells.h5ad", compression="gzip")
    whole, rng = np.fromfile("cells.h5ad", "u1"), np.random.default_rng(0)
    for number in range(120):
        damaged = whole[: rng.integers(len(whole))] if number % 6 == 0 else whole.copy()
        damaged[rng.choice(np.flatnonzero(damaged), 3)] = rng.integers(256, size=3)
        damaged.tofile("damaged.h5ad")
        done = attempt(f"cluster damaged.h5ad {QUICK}")
        assert done.returncode == 0 or (done.returncode == 1 and "damaged.h5ad" in done.stderr), done.stderr
        assert "panicked" not in done.stderr


def test_annotate_adds_its_results_and_changes_nothing_else(mixed, kinds):
    before = mixed.copy()
    gasmap.annotate(mixed, batch_key="donor")
    assert agree(mixed.obs["gasmap"], kinds) and mixed.uns["gasmap"]["names"][3].startswith("T3G")
    assert (mixed.X != before.X).nnz == 0 and mixed.var.equals(before.var) and mixed.obs[["donor"]].equals(before.obs)
    distances, connectivities = (mixed.obsp[key] for key in ("distances", "connectivities"))
    assert set(distances.getnnz(axis=1)) == {14} and (connectivities != connectivities.T).nnz == 0
    ends = distances.nonzero()
    assert np.mean(kinds[ends[0]] == kinds[ends[1]]) > 0.99


@pytest.mark.skipif(not os.environ.get("GASMAP_HEAVY"), reason="GASMAP_HEAVY is not set")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("empty", [0, 2])
def test_scanpy_goes_on_from_the_graph(mixed, kinds, empty):
    import scanpy as sc

    mixed.X[:empty] = 0
    gasmap.annotate(mixed, batch_key="donor")
    sc.tl.leiden(mixed, 0.2, flavor="igraph")
    sc.tl.paga(mixed, "gasmap")
    sc.tl.diffmap(mixed)
    assert agree(mixed.obs["leiden"][empty:], kinds[empty:]) and np.isfinite(mixed.obsm["X_diffmap"]).all()
