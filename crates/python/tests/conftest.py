"""These tests are for an installed wheel, and run away from the checkout."""

import os
import subprocess
import sysconfig
from pathlib import Path

import numpy as np
import pytest

COMMAND = Path(sysconfig.get_path("scripts")) / "gasmap"
TOPICS = ["stolen card", "exchange rate", "late transfer"]
# No test may come to depend on a download.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(COMMAND.parent / "no-models"))


@pytest.fixture
def classes():
    return np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [150, 100, 50]))


@pytest.fixture
def X(classes):
    """Three blobs of falling size, so that the clusters are the classes."""
    return (np.random.default_rng(1).normal(size=(300, 6)) + 12 * np.eye(6)[classes]).astype("f4")


@pytest.fixture
def texts(classes):
    return [f"What can you do about the {TOPICS[own]}? It is in my mail {row}" for row, own in enumerate(classes)]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: subprocess.run([COMMAND, *line.split()], check=True, capture_output=True, text=True).stdout
