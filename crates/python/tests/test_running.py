"""Threads, signals, forks, progress and warnings."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import warnings

import numpy as np
import pytest

import gasmap

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and fork")
ENDLESS = {"n_steps": 2_000_000_000}


@pytest.fixture
def ctrl_c():
    """A job that a script starts in the background ignores the signal, and would fit for hours."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@posix
@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("estimator", [gasmap.Atlas(**ENDLESS), gasmap.GrowingNeuralGas(**ENDLESS)])
def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_it(X, estimator):
    # With the interpreter locked, the timer could never fire.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        estimator.fit(X)
    assert estimator.set_params(n_steps=9000).fit(X).predict(X).shape == (300,)


def everything(X):
    atlas = pickle.loads(pickle.dumps(gasmap.Atlas("free").fit(X)))
    gas = pickle.loads(pickle.dumps(gasmap.SparseCoder(n_steps=3000).fit(X).partial_fit(X)))
    machine = pickle.loads(pickle.dumps(gasmap.ELMRegressor().fit(X, X)))
    sums = [own.sum() for own in (atlas.transform(X), gas.transform(X), machine.predict(X))]
    return sums, gasmap.score(X, atlas.embedding_), atlas.rename({0: "a"}).report(X).html


@posix
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_it_works_on_after_a_fork(X):
    X = np.tile(X, (10, 1)) + np.random.default_rng(0).normal(size=(3000, 6))
    wanted = everything(X)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(everything, [X]).get(timeout=120) == wanted


def test_threads_change_nothing(X):
    first, *others = (gasmap.Atlas("free", n_jobs=count).fit_transform(X) for count in (1, 3, -1))
    assert all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize(
    ("verbose", "module", "is_terminal", "shows"),
    [
        (None, "io", False, False),
        (None, "io", True, True),
        (None, "ipykernel.iostream", False, True),
        (True, "io", False, True),
        (False, "io", True, False),
    ],
)
def test_progress_shows_where_someone_watches(X, monkeypatch, verbose, module, is_terminal, shows):
    written = []
    methods = {"write": written.append, "flush": bool, "isatty": lambda _: is_terminal, "__module__": module}
    monkeypatch.setattr("sys.stderr", type("Stream", (), methods)())
    monkeypatch.setattr("gasmap._monitor.PATIENCE", 0)
    show, calls = gasmap._monitor.Monitor.show, []

    def show_and_stop(*arguments):
        show(*arguments)
        calls.append(arguments)
        if len(calls) > 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("gasmap._monitor.Monitor.show", show_and_stop)
    with pytest.raises(KeyboardInterrupt):
        gasmap.GrowingNeuralGas(verbose=verbose, **ENDLESS).fit(X)
    text = "".join(written)
    assert ("gasmap: Training the gas [" in text and text.endswith(" \r")) if shows else text == ""


def test_a_warning_names_the_parameter_and_can_be_an_error(X):
    X[:, 0] *= 1e4
    with warnings.catch_warnings():
        warnings.simplefilter("error", gasmap.GasmapWarning)
        with pytest.raises(gasmap.GasmapWarning, match="set `scale` to range"):
            gasmap.Clusterer(kind="plain", **ENDLESS).fit(X)


def test_a_missing_gpu_is_an_error(monkeypatch):
    monkeypatch.setenv("WGPU_BACKEND", "gl")
    X = np.random.default_rng(0).normal(size=(50, 3))
    for call in [gasmap.Atlas(device="gpu").fit, gasmap.ELMVIS(device="gpu").fit, gasmap.Clusterer(device="gpu").fit]:
        with pytest.raises(RuntimeError, match="no GPU was found.*`device` to cpu"):
            call(X)
    with pytest.raises(ValueError, match="`device` must be one of 'cpu', 'gpu'"):
        gasmap.score(X, X, device="cuda")


@pytest.mark.skipif(not os.environ.get("GASMAP_GPU"), reason="needs an adapter")
@pytest.mark.filterwarnings("ignore:the GPU is a software adapter")
def test_a_gpu_gives_the_same_scores_and_a_map_as_good():
    X = np.random.default_rng(0).normal(size=(4200, 6))
    on_gpu, on_cpu = (gasmap.ELMVIS(device=device).fit(X) for device in ("gpu", "cpu"))
    assert on_gpu.objective_ != on_cpu.objective_ and on_gpu.objective_ > 0.97 * on_cpu.objective_
    assert gasmap.score(X, on_gpu.embedding_, device="gpu") == gasmap.score(X, on_gpu.embedding_)
