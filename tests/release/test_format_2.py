"""The store and models of format 2 open whole. scripts/build_format_fixtures.py made them."""

import gzip
import json
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

RELEASED = Path(__file__).parent / "format-2"
ANSWERS = json.loads((RELEASED / "answers.json").read_text())
[READ] = [command for command in ANSWERS if command.startswith("claims")]
# The other tables hold what is made again when it is missing.
KEPT = "corpora documents sentences parses mentions pairs models corrections audits runs run_steps"
# A prediction's come from whichever reader is bundled.
FROM_THE_READER = {"winner", "aspect", "opinion"}
# A logical form is built by today's rules.
FROM_THE_RULES = {"logical_form", "form"}


def shaped(now, then):
    """`now` without the fields that later releases have added, to be compared with `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        free = FROM_THE_READER if "score" in then else FROM_THE_RULES
        kept = (k for k in then if k in now or k in FROM_THE_RULES)
        return {k: then[k] if k in free else shaped(now[k], then[k]) for k in kept}
    if isinstance(then, list) and isinstance(now, list):
        return [*map(shaped, now, then), *now[len(then) :]]
    return pytest.approx(now, abs=1e-9) if isinstance(now, float) else now


def answer(cmpwb, command):
    return [json.loads(line) for line in cmpwb(*shlex.split(command)).splitlines()]


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((RELEASED / "store.db.gz").read_bytes()))
    return cmpwb


def test_opening_the_store_keeps_every_row(released):
    def rows(table, columns="*"):
        with closing(sqlite3.connect(released.store)) as db:
            found = db.execute(f"SELECT {columns} FROM {table}")
            return ", ".join(f'"{column[0]}"' for column in found.description), set(found)

    before = {table: rows(table) for table in KEPT.split()}
    released("info")
    for table, (columns, held) in before.items():
        assert held and rows(table, columns)[1] == held, table


@pytest.mark.parametrize("command", [command for command in ANSWERS if command != READ])
def test_the_store_gives_the_same_answers(released, command):
    assert (
        ANSWERS[command] and shaped(answer(released, command), ANSWERS[command]) == ANSWERS[command]
    )


@pytest.mark.parametrize("name", ["pairs", "structures", "classes", "trees"])
def test_a_model_file_gives_the_same_scores_afresh(released, name):
    released("models", "delete", name, "--yes")
    released("models", "import", RELEASED / f"{name}.cmpwb")
    command = f"predict --corpus {name} --model {name} --json"
    assert shaped(answer(released, command), ANSWERS[command]) == ANSWERS[command]


def test_the_reader_gives_the_same_likeliest_claim(cmpwb):
    cmpwb("models", "import", RELEASED / "claims.cmpwb")
    now, then = (
        max(claims, key=lambda claim: claim["probability"])
        for claims in (answer(cmpwb, READ), ANSWERS[READ])
    )
    # Its encoder's arithmetic is in eight bits, which processors round differently.
    assert now["probability"] == pytest.approx(then["probability"], abs=0.1)
    assert all(now[field] == then[field] for field in ("relation", "first", "second"))


def test_corrections_and_edits_still_hold_and_can_be_undone(released):
    def claims():
        return [c for c in released.lines("claims", "--corpus", "reviews") if c["labelled"]]

    assert [(c["source"], c["topic"]) for c in claims() if c["aspect"] == "colours"] == [
        ("R1001", "Picture")
    ]
    assert "Veltrix K6" in released("entities", "show", "Veltrix K9", "--corpus", "reviews")
    for _ in range(sum(corpus["corrections"] for corpus in released.json("corpora", "list")) + 1):
        released("label", "--undo")
    first = released.json("label", 1)
    assert (first["mentions"][1]["start"], first["pairs"][0]["winner"]) == (43, "b")
    assert not claims()
