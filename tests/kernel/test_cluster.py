import json
import logging
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from deminer import BackendUnavailable, compare, simulate
from deminer._apps.cli import _running
from deminer._kernel import version
from tests import bots
from tests.kernel.batches import answers

pytestmark = [
    pytest.mark.native,  # Clusters are slow to start, and alike on both back ends.
    pytest.mark.filterwarnings("ignore"),  # Dask leaves sockets to the garbage collector.
]

RULES = {"level": "6x6/7", "strategy": "fast", "seed": 8, "index": 50, "record": True}
GAMES = 20_000


@pytest.fixture(scope="module")
def expected():
    return simulate(games=GAMES, **RULES).won.tolist()


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    options |= {"scheduler_kwargs": {"dashboard": False}, "silence_logs": logging.CRITICAL}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_a_pool_of_threads(expected):
    with ThreadPoolExecutor(3) as pool:
        assert simulate(games=GAMES, executor=pool, **RULES).won.tolist() == expected


def test_a_pool_of_processes_plays_a_users_bot_and_works_every_batch():
    rules = RULES | {"games": 30, "strategy": bots.careful}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert simulate(executor=pool, **rules).won.tolist() == simulate(**rules).won.tolist()
        assert answers(executor=pool) == answers()
        with pytest.raises(LookupError, match="no idea"):
            simulate("5x4/5", 9, strategy=bots.unreliable, seed=1, executor=pool)


def test_a_worker_on_the_other_back_end_is_refused(monkeypatch):
    monkeypatch.setenv("DEMINER_BACKEND", "python")
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(BackendUnavailable, match=r"\(python\)"),
    ):
        simulate(games=2, executor=pool, **RULES)


def test_every_batch_call_on_a_cluster(client):
    assert answers(executor=client) == answers()


def test_the_command_on_a_cluster(client, command, expected):
    words = ["6x6/7", "--strategy", "fast", "--seed", 8, "--index", 50, "--games", GAMES, "--json"]
    status, out, _ = command("simulate", *words, "--scheduler", client.scheduler.address)
    assert (status, json.loads(out)["wins"]) == (0, sum(expected))


def test_a_worker_of_another_version_is_refused(client, command, monkeypatch):
    monkeypatch.setattr(version, "__version__", "99.0")
    status, out, err = command("simulate", "--games", 9, "--scheduler", client.scheduler.address)
    assert (status, out) == (2, "")
    assert "started with 99.0" in err


def test_a_worker_that_is_killed_midway_changes_nothing(client, expected, tmp_path):
    def fatal(position, marker=str(tmp_path / "killed")):
        calls.append(None)
        if len(calls) == 5:
            try:
                os.mkdir(marker)  # noqa: PTH102
            except FileExistsError:
                pass
            else:
                os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return bots.careful(position)

    calls, rules = [], RULES | {"games": 60}
    there = simulate(**rules | {"strategy": fatal}, executor=client)
    assert (tmp_path / "killed").exists()
    assert there.won.tolist() == simulate(**rules | {"strategy": bots.careful}).won.tolist()
    assert simulate(games=GAMES, executor=client, **RULES).won.tolist() == expected


def test_a_bots_own_failure_is_not_the_clusters(client):
    def forgetful(position):
        raise FileNotFoundError("no weights")

    with pytest.raises(FileNotFoundError, match="no weights"):
        simulate("5x4/5", 9, strategy=forgetful, seed=1, executor=client)


@pytest.fixture
def mortal(tmp_path):
    """A client, and the process that is its scheduler. Its one worker is a thread of ours."""
    from distributed import Client, Worker

    async def start_worker():
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "dashboard": False}
        return await Worker(client.scheduler.address, nthreads=1, **options)

    file = str(tmp_path / "scheduler.json")
    words = "-m dask scheduler --host 127.0.0.1 --port 0 --dashboard-address 127.0.0.1:0"
    words = [sys.executable, *words.split(), "--no-dashboard", "--scheduler-file", file]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as scheduler:
        try:
            with Client(scheduler_file=file, set_as_default=False) as client:
                worker = client.sync(start_worker)
                yield client, scheduler, worker
                client.sync(worker.close, timeout=0.1)
        finally:
            scheduler.kill()


def test_a_scheduler_that_dies_as_a_result_is_fetched(mortal, monkeypatch):
    client, scheduler, _ = mortal

    async def gather(futures, real=client.gather, **options):
        await futures[0].exception()
        scheduler.kill()
        return await real(futures, **options)

    monkeypatch.setattr(client, "gather", gather)
    with pytest.raises(BackendUnavailable, match="connection to the Dask scheduler is lost"):
        simulate(games=GAMES, executor=client, **RULES)
    with pytest.raises(BackendUnavailable, match="connection to the Dask scheduler is lost"):
        compare({"fast": None, "strong": None}, "6x6/7", 9, executor=client)


def test_a_cluster_that_loses_its_last_worker(mortal, monkeypatch):
    client, _, worker = mortal

    async def gather(futures, real=client.gather, **options):
        await worker.close()
        return await real(futures, **options)

    monkeypatch.setattr(client, "gather", gather)
    monkeypatch.setattr("deminer._kernel.dask_run.PATIENCE", 3)
    with pytest.raises(BackendUnavailable, match="lost all its workers"):
        simulate(games=GAMES, executor=client, **RULES)


@pytest.mark.parametrize(
    "address", ["127.0.0.1:{port}", "127.0.0.1:port", "smoke://127.0.0.1:{port}", ""]
)
def test_a_scheduler_that_is_not_there(command, monkeypatch, address):
    monkeypatch.setattr(_running, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = address.format(port=unanswered.getsockname()[1])
        status, out, err = command("simulate", "--scheduler", address)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "scheduler" in err
