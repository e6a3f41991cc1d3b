"""For data beyond one machine: fit on a sample, then label Parquet partitions on Dask.

Give it a folder of Parquet files with a column `embedding`, and a folder to write to.
"""

import sys

import dask.dataframe as dd
from dask.distributed import Client

import gasmap

if __name__ == "__main__":
    with Client(n_workers=2, dashboard_address=None):  # or the address of your scheduler
        # Without this backend, Dask would turn the vectors into strings.
        rows = dd.read_parquet(sys.argv[1], dtype_backend="pyarrow")
        model, labelled = gasmap.fit_partitions(gasmap.Clusterer(metric="cosine"), rows, "embedding")
        labelled.drop(columns="embedding").to_parquet(sys.argv[2])
