"""Kills, full disks and rival writers. CMPWB_KILLS sets how often each command is killed."""

import gzip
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
from collections import Counter
from contextlib import closing
from itertools import chain
from pathlib import Path

import pytest

from cmpwb.pipeline import ingest
from cmpwb_store.intake import Intake

KILLS = int(os.environ.get("CMPWB_KILLS", "1"))
EXPERIMENT = 'splits = 4\n[systems.BoW]\nkernel = "bow"\n[systems.PT]\nkernel = "pt"\n'
MIGRATION = ("runs", "list")
EDITS = """
UPDATE documents SET version_of = id % 1000, source_id = substr(source_id, 1, 5),
    full_text = full_text || ' Still so.' WHERE id / 1000 = 1 AND source_id GLOB 'R1*' RETURNING id
"""
JOBS = {
    "ingest": ("ingest", "reviews.jsonl", "--corpus", "new", "--jobs", 1),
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


def write_reviews(path, size):
    texts = (f"Order {n} came. " + f"The X{n} beats the Z5." * (n % 25 == 0) for n in range(size))
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))


def start(cmpwb, job):
    """A job that is past its imports, where a kill could do no harm."""
    process = subprocess.Popen(
        cmpwb.command("--progress", "json", *job), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    if job == MIGRATION:
        # It reports no progress, but opening the store makes this file.
        while process.poll() is None and not Path(f"{cmpwb.store}-wal").exists():
            time.sleep(0.002)
    else:
        assert b"stage" in process.stderr.readline()
    return process


def kill_and_run_again(cmpwb, job):
    """Each run starts from the store as it is now. The result is what the kills left behind."""
    shutil.copy(cmpwb.store, "before.db")
    with start(cmpwb, job) as undisturbed:
        began = time.monotonic()
        undisturbed.stderr.read()
    duration = time.monotonic() - began
    assert undisturbed.returncode == 0
    before, expected = contents("before.db"), contents(cmpwb.store)
    assert before != expected
    rng, left = random.Random(str(job)), []
    while len(left) < KILLS:
        shutil.copy("before.db", cmpwb.store)
        with start(cmpwb, job) as process:
            time.sleep(rng.uniform(0, duration))
            process.kill()
        # Checking would repair the files, so it is done on a copy.
        for file in cmpwb.store.parent.glob(f"{cmpwb.store.name}*"):
            shutil.copy(file, file.name.replace(cmpwb.store.name, "killed.db"))
        found = contents("killed.db")
        if process.returncode == -signal.SIGKILL:
            left.append("nothing" if found == before else "all" if found == expected else "part")
        cmpwb(*job)
        assert contents(cmpwb.store) == expected
    print(job[0], Counter(left))
    return left


@pytest.mark.parametrize("name", JOBS)
def test_running_again_after_a_kill_gives_the_undisturbed_result(demo, tmp_path, name):
    write_reviews(tmp_path / "reviews.jsonl", 9000)
    (tmp_path / "small.toml").write_text(EXPERIMENT)
    kill_and_run_again(demo, JOBS[name])


def test_a_kill_while_reading_claims(cmpwb, tmp_path):
    write_reviews(tmp_path / "reviews.jsonl", 450)
    cmpwb(*JOBS["ingest"], "--no-parse")
    cmpwb("label", "1:1", "--reverse")
    kill_and_run_again(cmpwb, ("claims", "--corpus", "new", "--quiet", "--jobs", 1))


def test_a_kill_while_updating(cmpwb, tmp_path):
    def export(edited):
        with (tmp_path / "reviews.jsonl").open("w") as file:
            for n in range(4000 + 500 * edited):
                text = "Edited. " * (edited and n % 5 == 0) + f"The X{n} beats the Z5."
                row = {"id": f"r{n}", "text": text, "votes": edited and n % 2}
                print(json.dumps(row), file=file)

    job = (*JOBS["ingest"], "--no-parse")
    export(edited=0)
    cmpwb(*job)
    for sentence in (1, 2, 3996):
        cmpwb("label", sentence, "--unsaid", "Q3")
    cmpwb("label", "1:4-6:17-19", "--reject")
    export(edited=1)
    kill_and_run_again(cmpwb, (*job, "--update"))
    [corpus] = cmpwb.json("corpora", "list")
    assert (corpus["documents"], corpus["corrections"]) == (4500, 4)


def second_export(cmpwb, size, ids):
    """Stores a first export and writes the next, which has `size` rows of each kind."""

    def rows(kind, day=5, more="", **columns):
        for n in range(size):
            text = f"Lamp {n} of the {kind} lot is brighter than the one it replaced.{more}"
            cells = {"text": text, "author": f"{kind}{n}", "date": f"2024-03-{day:02}"}
            yield {"id": f"{columns.get('product', kind)}-{n}"} | cells | columns

    def write(votes, *kinds):
        with Path("reviews.jsonl").open("w") as file:
            for line, row in enumerate(chain(*kinds), 1):
                if ids == "none":
                    del row["id"]
                elif ids == "lines":
                    row["id"] = line
                print(json.dumps(row | {"votes": votes}), file=file)

    job = (*JOBS["ingest"], "--no-parse")
    write(0, rows("edited"), rows("stale", 5, " So far."), rows("same"))
    cmpwb(*job)
    cmpwb("label", 1, "--unsaid", "Q3")
    kept = rows("stale", 1), rows("same"), rows("same", product="Red")
    write(7, rows("edited", 9, " It hums now."), rows("new"), *kept)
    return job


def identities(path):
    """The number of reviews, of copies among them, and of texts that edits replaced."""
    with closing(sqlite3.connect(path)) as db:
        return db.execute(
            "SELECT count(*), count(*) - count(DISTINCT review_key),"
            " (SELECT count(*) FROM earlier_texts) FROM documents WHERE superseded_by ISNULL"
        ).fetchone()


def test_a_kill_while_telling_new_reviews_from_copies_and_edits(cmpwb):
    kill_and_run_again(cmpwb, second_export(cmpwb, 900, "named"))
    assert identities(cmpwb.store) == (4500, 900, 900)


@pytest.mark.parametrize("ids", ["named", "lines", "none"])
def test_an_ingest_that_stops_after_any_batch_ends_the_same(cmpwb, monkeypatch, ids):
    """A kill leaves some number of whole batches. Here every number is tried."""
    monkeypatch.setattr(ingest, "BATCH", 3)
    job, write = second_export(cmpwb, 4, ids), Intake.write
    shutil.copy(cmpwb.store, "before.db")
    cmpwb(*job)
    expected = contents(cmpwb.store)
    # Where a line's number is its id, rows that have moved are stored again.
    assert identities(cmpwb.store) == ((28, 8, 4) if ids == "lines" else (20, 4, 4))
    for last in range(3, 20, 3):

        def stopping(intake, places, last=last):
            if places.start >= last:
                raise InterruptedError
            write(intake, places)

        shutil.copy("before.db", cmpwb.store)
        with monkeypatch.context() as patch, pytest.raises(InterruptedError):
            patch.setattr(Intake, "write", stopping)
            cmpwb(*job)
        cmpwb(*job)
        assert contents(cmpwb.store) == expected, last


def enlarge(db):
    """Copies of a released store's documents make its migration long enough to hit."""
    changed = {
        "documents": {"id": "id + ?1", "digest": "randomblob(12)", "source_id": "source_id || ?1"},
        "sentences": {"id": "NULL", "document_id": "document_id + ?1"},
    }
    for table, key in (("documents", "id"), ("sentences", "document_id")):
        names = [name for _, name, *_ in db.execute(f"PRAGMA table_info({table})")]
        cells = ", ".join(changed[table].get(name, name) for name in names)
        sql = f"INSERT INTO {table} SELECT {cells} FROM {table} WHERE {key} < 1000"
        db.executemany(sql, [(copy,) for copy in range(1000, 100_000, 1000)])
    db.execute("INSERT INTO sentences_fts (sentences_fts) VALUES ('rebuild')")


@pytest.mark.parametrize("released", [1, 2])
def test_a_kill_while_migrating_leaves_one_format_or_the_other(cmpwb, released):
    packed = Path(__file__).parent / f"format-{released}" / "store.db.gz"
    cmpwb.store.write_bytes(gzip.decompress(packed.read_bytes()))
    with closing(sqlite3.connect(cmpwb.store)) as db, db:
        enlarge(db)
        # Format 2 kept an edit beside the text that it overtook.
        edits = released == 2 and len(db.execute(EDITS).fetchall())
    assert "part" not in kill_and_run_again(cmpwb, MIGRATION)
    assert identities(cmpwb.store)[2] == edits and (edits or released == 1)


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
