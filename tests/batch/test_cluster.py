"""`legato batch --cluster`, against a real Dask scheduler and worker processes on loopback."""

import json
import socket
import subprocess
import sys

import pytest

distributed = pytest.importorskip("distributed")


@pytest.fixture
def start_dask(corpus, tmp_path_factory):
    """Starts `dask scheduler` or `dask worker` in a folder that is not the command's."""
    folder = tmp_path_factory.mktemp("dask")

    def start(role, *options):
        command = [sys.executable, "-m", "dask", role, *options, "--host", "127.0.0.1", "--no-dashboard"]
        command += ["--dashboard-address", "127.0.0.1:0"]
        corpus.started.append(subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL))
        return corpus.started[-1]

    return start


@pytest.fixture
def scheduler(corpus, start_dask, monkeypatch):
    """It gives up on a dead worker's tasks at once, so that Legato's own second try is what saves them."""
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    file = corpus.folder / "scheduler.json"
    process = start_dask("scheduler", "--port", "0", "--scheduler-file", file)
    corpus.wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
    return process, json.loads(file.read_text())["address"]


def test_results_equal_the_local_ones_though_a_worker_is_killed(corpus, crowd, scheduler, start_dask):
    _, address = scheduler
    doomed = start_dask("worker", address, "--nthreads", "1", "--no-nanny")
    command = corpus.start("--cluster", address)
    corpus.wait_until(corpus.versions)
    doomed.kill()
    doomed.wait()
    assert len(corpus.versions()) < 16
    start_dask("worker", address, "--nthreads", "2", "--no-nanny")
    _, messages = command.communicate()
    assert command.returncode == 0, messages
    assert corpus.files() == crowd

    def loadings():
        from legato.batch.worker import _assessor

        return _assessor.cache_info().misses

    with distributed.Client(address, set_as_default=False) as client:
        assert list(client.run(loadings).values()) == [1]


def test_a_lost_scheduler_ends_the_run_in_one_line(corpus, scheduler):
    process, address = scheduler
    corpus.of("a", "b")
    command = corpus.start("--cluster", address)
    assert "no workers yet" in command.stderr.readline()
    process.kill()
    [message] = command.stderr.read().splitlines()
    assert command.wait() == 1
    assert "the scheduler was lost" in message


def test_an_address_where_no_scheduler_listens_gets_one_line(corpus, monkeypatch):
    monkeypatch.setattr("legato.batch.cluster.CONNECT_SECONDS", 0.3)
    corpus.of("a")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        result = corpus.run("--cluster", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert (result.exit_code, corpus.out.exists()) == (1, False)
    assert ["no Dask scheduler answers" in line for line in result.stderr.splitlines()] == [True]
