"""For data beyond one machine: fit on a sample, then label Parquet partitions on Dask.

Give it a folder of Parquet files with a column `embedding`, and a folder to write to.
"""

import sys

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.distributed import Client

import gasmap

SAMPLE_ROWS = 100_000


def labelled(part: pd.DataFrame, model: gasmap.Clusterer) -> pd.DataFrame:
    clusters = model.predict(part["embedding"]) if len(part) > 0 else np.empty(0, np.int64)
    return part.drop(columns="embedding").assign(cluster=clusters)


if __name__ == "__main__":
    with Client(n_workers=2, dashboard_address=None) as client:  # or the address of your scheduler
        # Without this backend, Dask would turn the vectors into strings.
        rows = dd.read_parquet(sys.argv[1], dtype_backend="pyarrow")
        sample = rows["embedding"].sample(frac=min(1, SAMPLE_ROWS / len(rows)), random_state=0).compute()
        model = gasmap.Clusterer(metric="cosine").fit(sample)
        shared = client.scatter(model, broadcast=True)
        rows.map_partitions(labelled, shared, meta=labelled(rows._meta, model)).to_parquet(sys.argv[2])
