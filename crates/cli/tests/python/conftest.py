"""The command, run beside the Python libraries that its users have. Build it first with `cargo build --release`."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

GASMAP = Path(__file__).parents[4] / "target/release/gasmap"
# No test may come to depend on a download.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(GASMAP.parent / "no-models"))


class Desk:
    """A folder to work in."""

    def __init__(self, folder):
        self.folder = folder

    def run(self, line, megabytes=None, **more):
        def cap():
            if megabytes:
                resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20,) * 2)

        command = [GASMAP, *line.split(), "--threads", "2"]
        return subprocess.run(command, cwd=self.folder, capture_output=True, preexec_fn=cap, timeout=300, **more)

    def ok(self, line, **more):
        """What it says on standard error."""
        done = self.run(line, **more)
        assert done.returncode == 0, (line, done.stderr.decode())
        return done.stderr.decode()

    def error(self, line, **more):
        done = self.run(f"{line} --quiet", **more)
        assert done.returncode == 1 and b"panicked" not in done.stderr, (line, done.returncode, done.stderr.decode())
        return done.stderr.decode()

    def rows(self, line, **more):
        """The rows.csv of a command."""
        self.ok(f"{line} -o out --tables-only", **more)
        return (self.folder / "out/rows.csv").read_text("utf-8")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Desk(tmp_path)
