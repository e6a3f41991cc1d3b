"""The graph of neighbours, in the form that scanpy keeps it."""

import numpy as np
import scipy.sparse
from numpy.typing import NDArray

#: With the cell itself, as scanpy counts them.
NEIGHBORS = 15
FAINT = 1e-3


def _memberships(distances: NDArray[np.float64]) -> NDArray[np.float64]:
    """UMAP's: 1 for the nearest other place, and falling so that a row's add up to log2 of their count."""
    nearest = np.where(distances > 0, distances, distances.max(axis=1, keepdims=True)).min(axis=1, keepdims=True)
    beyond = np.maximum(distances - nearest, 0) / np.maximum(distances.mean(axis=1, keepdims=True), 1e-300)
    width, step = np.full_like(nearest, np.log(0.3)), np.log(300)
    for _ in range(20):
        step /= 2
        sums = np.exp(-beyond / np.exp(width)).sum(axis=1, keepdims=True)
        width += np.where(sums > np.log2(distances.shape[1] + 1), -step, step)
    memberships: NDArray[np.float64] = np.exp(-beyond / np.exp(width))
    return memberships


def graphs(
    cells: int, used: list[int], others: NDArray[np.int64], distances: NDArray[np.float64]
) -> tuple[scipy.sparse.csr_matrix, scipy.sparse.csr_matrix]:
    """The distances and the connectivities, from the nearest `others` of the `used` cells."""
    counts = np.zeros(cells, np.int64)
    counts[used] = others.shape[1]

    def matrix(values: NDArray[np.float64]) -> scipy.sparse.csr_matrix:
        parts = values.ravel().astype(np.float32), others.ravel().copy(), np.concatenate([[0], counts.cumsum()])
        return scipy.sparse.csr_matrix(parts, shape=(cells, cells))

    directed = matrix(_memberships(distances) if distances.size else distances)
    if distances.size and len(used) < cells:
        # Diffusion fails on a cell with no edge, so those that were left out hang on the most isolated one.
        rest = np.flatnonzero(counts == 0)
        ends = rest, np.full_like(rest, used[distances.mean(axis=1).argmax()])
        directed += scipy.sparse.csr_matrix((np.full(len(rest), FAINT, np.float32), ends), directed.shape)
    connectivities = scipy.sparse.csr_matrix(directed + directed.T - directed.multiply(directed.T))
    return matrix(distances), connectivities
