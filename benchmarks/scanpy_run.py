"""scanpy's tutorial, with Harmony if there are batches, in a process of its own so that its memory shows."""

import sys
import time
import warnings

import harmonypy
import numpy as np
import scanpy as sc
import scipy.sparse

# PyNNDescent gives sparse arrays, on which scanpy calls what only sparse matrices have.
scipy.sparse.csr_array.getnnz = scipy.sparse.csr_matrix.getnnz


def analyse(cells: sc.AnnData, batch: str | None, seed: int) -> None:
    sc.pp.filter_genes(cells, min_cells=3)
    sc.pp.normalize_total(cells)
    sc.pp.log1p(cells)
    sc.pp.highly_variable_genes(cells, n_top_genes=2000, batch_key=batch)
    sc.pp.pca(cells, random_state=seed)
    if batch:
        moved = harmonypy.run_harmony(cells.obsm["X_pca"], cells.obs, batch, random_state=seed, verbose=False)
        cells.obsm["X_pca"] = np.asarray(moved.Z_corr)
    sc.pp.neighbors(cells, random_state=seed)
    sc.tl.leiden(cells, flavor="igraph", n_iterations=2, random_state=seed)
    sc.tl.umap(cells, random_state=seed)


def main(path: str, batch: str, seed: str) -> None:
    warnings.simplefilter("ignore")
    # From 8,192 cells on the search is approximate, and both kinds must be compiled before the clock starts.
    first = sc.read_h5ad(path, backed="r")[:9000].to_memory()
    analyse(first, batch or None, 0)
    del first
    start = time.perf_counter()
    cells = sc.read_h5ad(path)
    analyse(cells, batch or None, int(seed))
    np.savez("scanpy.npz", seconds=time.perf_counter() - start, clusters=cells.obs["leiden"].to_numpy(int))


if __name__ == "__main__":
    main(*sys.argv[1:])
