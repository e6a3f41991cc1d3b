"""Frames of Dask."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest

import gasmap


@pytest.fixture
def frame():
    kinds = np.arange(9000) // 3000
    kinds[5000:5020] = 3
    values = 14 * np.eye(5)[kinds] + np.random.default_rng(0).normal(size=(9000, 5))
    return pd.DataFrame(values, columns=list("abcde")).assign(kind=kinds)


def test_a_sample_keeps_a_rare_group_and_every_partition_is_placed(frame):
    rows = dd.from_pandas(frame, npartitions=5)
    rows = rows.map_partitions(lambda part: part[part.index >= 1800])
    given = gasmap.Atlas(n_units=20)
    model, labelled = gasmap.fit_partitions(given, rows, list("abcde"), n_samples=500)
    found = labelled.compute()
    assert not hasattr(given, "labels_") and 450 < len(model.labels_) < 600
    assert sorted(found.groupby(["cluster", "kind"]).size()) == [20, 1200, 2980, 3000]
    assert np.array_equal(found[["x", "y"]], model.transform(found[list("abcde")]))
    assert found.dtypes.equals(labelled.dtypes)


def test_what_it_cannot_take_is_named(frame):
    with pytest.raises(TypeError, match="must be a Dask DataFrame"):
        gasmap.fit_partitions(gasmap.Clusterer(), frame)
    with pytest.raises(ValueError, match=r"has the columns \['x'\] already"):
        gasmap.fit_partitions(gasmap.Atlas(), dd.from_pandas(frame.assign(x=1), npartitions=1))
