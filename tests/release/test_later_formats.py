"""Stores and models from format 2 on open whole. scripts/build_format_fixtures.py made them."""

import gzip
import json
import shlex
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

FOLDERS = sorted(Path(__file__).parent.glob("format-[2-9]"))
ANSWERS = {folder: json.loads((folder / "answers.json").read_text()) for folder in FOLDERS}
# A prediction's come from whichever reader is bundled.
FROM_THE_READER = {"winner", "aspect", "opinion"}
# A logical form is built by today's rules, and so are the `words` that say a fragment.
FROM_THE_RULES = {"logical_form", "form", "words"}
# These models are in files only. Their arithmetic is in eight bits, which processors round
# differently.
NETWORKS, ROUNDING = ("claims", "refereed", "tagger"), 0.1


def model_of(command):
    return command.partition("--model ")[2].partition(" ")[0]


def asked(wanted):
    cases = [(folder, line) for folder in FOLDERS for line in ANSWERS[folder] if wanted(line)]
    names = [f"{folder.name} {line}" for folder, line in cases]
    return pytest.mark.parametrize(("folder", "command"), cases, ids=names)


every_format = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


def shaped(now, then, within=1e-9):
    """`now` without the fields that later releases have added, to be compared with `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        free = FROM_THE_READER if "score" in then else FROM_THE_RULES
        kept = (k for k in then if k in now or k in FROM_THE_RULES)
        return {k: then[k] if k in free else shaped(now[k], then[k], within) for k in kept}
    if isinstance(then, list) and isinstance(now, list):
        return [*(shaped(a, b, within) for a, b in zip(now, then, strict=False)), *now[len(then) :]]
    return pytest.approx(now, abs=within) if isinstance(now, float) else now


def answer(cmpwb, command):
    said = cmpwb(*shlex.split(command)).splitlines()
    return said if "conllu" in command else list(map(json.loads, said))


def select(cmpwb, sql):
    with closing(sqlite3.connect(cmpwb.store)) as db:
        return db.execute(sql).fetchall()


@pytest.fixture
def released(cmpwb, folder):
    cmpwb.store.write_bytes(gzip.decompress((folder / "store.db.gz").read_bytes()))
    if (folder / "sources").is_dir():
        shutil.copytree(folder / "sources", "sources")
    return cmpwb


@asked(lambda command: model_of(command) not in NETWORKS)
def test_the_store_gives_the_same_answers(released, folder, command):
    then = ANSWERS[folder][command]
    assert then and shaped(answer(released, command), then) == then


@asked(lambda command: command.startswith("predict"))
def test_a_model_file_gives_the_same_scores_afresh(released, folder, command):
    name, then = model_of(command), ANSWERS[folder][command]
    if name not in NETWORKS:
        released("models", "delete", name, "--yes")
    released("models", "import", folder / f"{name}.cmpwb")
    assert shaped(answer(released, command), then, ROUNDING if name in NETWORKS else 1e-9) == then


@asked(lambda command: command.startswith("claims"))
def test_a_reader_gives_the_same_likeliest_claim(cmpwb, folder, command):
    cmpwb("models", "import", folder / f"{model_of(command)}.cmpwb")
    now, then = (
        max(claims, key=lambda claim: claim["probability"])
        for claims in (answer(cmpwb, command), ANSWERS[folder][command])
    )
    assert now["probability"] == pytest.approx(then["probability"], abs=ROUNDING)
    assert all(now[field] == then[field] for field in ("relation", "first", "second"))


@asked(lambda command: command.startswith("claims"))
def test_a_reader_serves_the_other_commands(released, folder, command):
    name = model_of(command)
    released("models", "import", folder / f"{name}.cmpwb")
    [record] = released.lines("predict", "The X2 is sharper than the Z5.", "--model", name)
    assert 0 < record["pairs"][0]["probability"] < 1
    assert released.json("report", "--corpus", "reviews", "--model", name)["reviews"] > 10


@every_format
def test_every_model_file_is_asked(folder):
    assert {path.stem for path in folder.glob("*.cmpwb")} == set(map(model_of, ANSWERS[folder])) - {
        ""
    }


@every_format
def test_corrections_and_edits_still_hold_and_can_be_undone(released, folder):
    def claims():
        return [c for c in released.lines("claims", "--corpus", "reviews") if c["labelled"]]

    assert [(c["source"], c["topic"]) for c in claims() if c["aspect"] == "colours"] == [
        ("R1001", "Picture")
    ]
    assert "Veltrix K6" in released("entities", "show", "Veltrix K9", "--corpus", "reviews")
    for _ in select(released, "SELECT id FROM corrections"):
        released("label", "--undo")
    [sentence] = [line.split()[1] for line in ANSWERS[folder] if line.startswith("label")]
    first = released.json("label", sentence)
    assert (first["mentions"][1]["start"], first["pairs"][0]["winner"]) == (43, "b")
    assert not claims()
