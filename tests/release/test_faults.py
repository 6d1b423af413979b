"""Kills, full disks and rival writers. CMPWB_KILLS sets how often each command is killed."""

import json
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

KILLS = int(os.environ.get("CMPWB_KILLS", "1"))
EXPERIMENT = 'splits = 4\n[systems.BoW]\nkernel = "bow"\n[systems.PT]\nkernel = "pt"\n'
JOBS = {
    "ingest": ("ingest", "reviews.jsonl", "--corpus", "new", "--jobs", 1),
    "claims": ("claims", "--corpus", "sample-cameras", "--quiet", "--jobs", 1),
    "train": ("train", "sample-cameras", "--name", "new", "--kernel", "pt", "--jobs", 1),
    "predict": ("predict", "--corpus", "sample-phones", "--model", "demo", "--quiet", "--jobs", 1),
    "experiment": ("experiment", "small.toml", "--corpus", "sample-cameras", "--jobs", 1),
}


def contents(path):
    """Every row, after SQLite's own checks. Caches and timings may differ between runs."""
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert db.execute("PRAGMA foreign_key_check").fetchall() == []
        names = [
            name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        ]
        kept = [
            name for name in names if not name.startswith(("kernel_", "sentences_fts_", "_sqlite"))
        ]
        return {name: sorted(map(repr, db.execute(f"SELECT * FROM {name}"))) for name in kept}


def write_reviews(path, count):
    texts = (f"Order {n} came. " + f"The X{n} beats the Z5." * (n % 25 == 0) for n in range(count))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def start(cmpwb, job):
    """A job that is past its imports, where a kill could do no harm."""
    process = subprocess.Popen(
        cmpwb.command("--progress", "json", *job), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert b"stage" in process.stderr.readline()
    return process


@pytest.mark.parametrize("name", JOBS)
def test_running_again_after_a_kill_gives_the_undisturbed_result(demo, demo_store, tmp_path, name):
    write_reviews(tmp_path / "reviews.jsonl", 9000)
    (tmp_path / "small.toml").write_text(EXPERIMENT)
    with start(demo, JOBS[name]) as undisturbed:
        began = time.monotonic()
        undisturbed.stderr.read()
    duration = time.monotonic() - began
    assert undisturbed.returncode == 0
    expected, rng, kills = contents(demo.store), random.Random(name), 0
    while kills < KILLS:
        shutil.copy(demo_store, demo.store)
        with start(demo, JOBS[name]) as process:
            time.sleep(rng.uniform(0, duration))
            process.kill()
        kills += process.returncode == -signal.SIGKILL
        contents(demo.store)
        demo(*JOBS[name])
        assert contents(demo.store) == expected


def test_a_full_disk_loses_nothing(cmpwb, run_on, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    write_reviews(tmp_path / "reviews.jsonl", 9000)
    job = (*JOBS["ingest"], "--no-parse")
    failed = cmpwb.process(*job, preexec_fn=small_disk)
    assert failed.returncode == 1
    assert "free space" in failed.stderr and "Traceback" not in failed.stderr
    assert 0 < len(contents(cmpwb.store)["documents"]) < 9000
    clean = run_on(tmp_path / "clean.db")
    for run in (cmpwb, clean):
        run(*job)
    assert contents(cmpwb.store) == contents(clean.store)


def test_two_writers_at_once(cmpwb, tmp_path):
    write_reviews(tmp_path / "reviews.jsonl", 9000)
    commands = [
        cmpwb.command("ingest", "reviews.jsonl", "--corpus", c, "--no-parse") for c in "aab"
    ]
    writers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    contents(cmpwb.store)
    counts = [(c["documents"], c["sentences"], c["pairs"]) for c in cmpwb.json("info")["corpora"]]
    assert counts == [(9000, 9360, 360)] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs setpriv")
def test_a_read_only_folder_can_be_read_but_not_written(demo, tmp_path):
    write_reviews(tmp_path / "reviews.jsonl", 9)
    # Root ignores permissions unless it gives up the right to.
    plain = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    before = demo.store.read_bytes()
    tmp_path.chmod(0o555)
    try:
        read, write = (
            subprocess.run(plain + demo.command(*job), capture_output=True, text=True, check=False)
            for job in (("report", "--corpus", "sample-reviews"), JOBS["ingest"])
        )
    finally:
        tmp_path.chmod(0o755)
    assert (read.returncode, write.returncode) == (0, 1)
    assert "Ranking" in read.stdout and "read-only" in write.stderr
    assert demo.store.read_bytes() == before
