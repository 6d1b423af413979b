"""Whatever is wrong with a Dask cluster, the user gets a message."""

import operator
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from cmpwb.pipeline import cluster as module
from cmpwb.pipeline.workers import Workers
from cmpwb_store.errors import CmpwbError

ROOT = Path(__file__).parents[2]


@pytest.fixture
def cluster():
    options = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=0, threads_per_worker=1, processes=False, **options) as running:
        yield running


def divided(cluster, batches):
    workers = Workers(scheduler=cluster.scheduler_address)
    for _, result in workers.run(operator.truediv, 12, batches, count=9, worth_spawning=1):
        yield result


def test_no_workers_at_the_start_or_later(cluster, monkeypatch, caplog):
    with monkeypatch.context() as hurried:
        hurried.setattr(module, "PATIENCE_SECONDS", 0.2)
        with pytest.raises(CmpwbError, match=r"has no workers. Start one with `dask worker"):
            list(divided(cluster, [1]))
    assert "has no workers. Waiting" in caplog.text

    def batches():
        yield 1
        monkeypatch.setattr(module, "PATIENCE_SECONDS", 0.2)
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        yield 2

    cluster.scale(1)
    with pytest.raises(CmpwbError, match="has no workers"):
        list(divided(cluster, batches()))


def test_a_workers_error_comes_after_the_finished_batches(cluster):
    cluster.scale(1)
    results = divided(cluster, [3, 4, 0])
    assert (next(results), next(results)) == (4, 3)
    with pytest.raises(CmpwbError, match="failed with ZeroDivisionError: division by zero"):
        next(results)


def test_a_worker_with_other_code_is_refused_even_if_it_joins_late(cluster, tmp_path):
    shutil.copytree(ROOT / "store" / "cmpwb_store", tmp_path / "cmpwb_store")
    with (tmp_path / "cmpwb_store" / "records.py").open("a") as source:
        source.write("CHANGED = True\n")
    path = os.pathsep.join(map(str, (tmp_path, ROOT, ROOT / "kernels")))
    address, started = cluster.scheduler_address, []
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def batches():
        environment = os.environ | {"PYTHONPATH": path}
        started.append(subprocess.Popen([*command, *local], cwd=tmp_path, env=environment))
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        cluster.scale(0)
        cluster.sync(cluster._correct_state)
        yield 1

    cluster.scale(1)
    try:
        with pytest.raises(CmpwbError, match="that joined has a different cmpwb"):
            list(divided(cluster, batches()))
        with pytest.raises(CmpwbError, match=r"worker tcp://127.0.0.1:\d+ has a different cmpwb"):
            list(divided(cluster, [1]))
    finally:
        for worker in started:
            worker.kill()
            worker.wait()
