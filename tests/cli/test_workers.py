"""One process, several, and a Dask cluster must fill the store alike."""

import os
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest
from distributed import LocalCluster

from cmpwb.pipeline.samples import FOLDER
from cmpwb.pipeline.workers import _processes

INGEST = (
    "ingest",
    FOLDER / "cameras.jsonl",
    FOLDER / "phones.jsonl",
    "--corpus",
    "c",
    "--no-parse",
)


def contents(path):
    with closing(sqlite3.connect(path)) as db:
        tables = ("parses", "predictions", "predicted_structures", "pair_trees")
        return {table: sorted(db.execute(f"SELECT * FROM {table}")) for table in tables}


@pytest.fixture(scope="module")
def alone(run_on, tmp_path_factory):
    run = run_on(tmp_path_factory.mktemp("alone") / "cmpwb.db")
    run(*INGEST)
    run("predict", "--corpus", "c", "--quiet", "--jobs", 1)
    return contents(run.store)


def test_two_processes_stop_cleanly_and_resume(cmpwb, alone):
    cmpwb(*INGEST)
    command = cmpwb.command("--progress", "json", "parse", "--corpus", "c", "--jobs", 2)
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as job:
        assert '"done": 0' in job.stderr.readline()
        assert "Parsing" in job.stderr.readline()
        os.killpg(job.pid, signal.SIGINT)
        said = job.stderr.read()
    assert job.returncode == 130
    assert "again to resume" in said and "Traceback" not in said
    assert 0 < len(contents(cmpwb.store)["parses"]) < len(alone["parses"])
    cmpwb("predict", "--corpus", "c", "--quiet", "--jobs", 2)
    assert contents(cmpwb.store) == alone


def test_a_dask_cluster_that_loses_a_worker(cmpwb, alone):
    cmpwb(*INGEST)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "memory_limit": None}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        killed = []

        def kill_a_busy_worker():
            for _ in range(600):
                time.sleep(0.1)
                busy = [
                    w.address for w in cluster.scheduler.workers.values() if len(w.processing) > 1
                ]
                if busy:
                    killed.extend(
                        n.pid for n in cluster.workers.values() if n.worker_address == busy[0]
                    )
                    return os.kill(killed[0], signal.SIGKILL)
            return None

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        cmpwb("predict", "--corpus", "c", "--quiet", "--scheduler", cluster.scheduler_address)
        killer.join()
    assert killed
    assert contents(cmpwb.store) == alone


def test_windows_gets_no_more_workers_than_it_allows(monkeypatch):
    # Python's own pool looks at the platform too, and refuses 62.
    monkeypatch.setattr("sys.platform", "win32")
    with _processes(64, None) as (_, width):
        assert width == 61
