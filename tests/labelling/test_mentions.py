import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cmpwb_store.errors import CmpwbError

TEXT = "The X2 is sharper than my trusty little rig and the Z5."


def at(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


GIVEN = {
    "text": TEXT,
    "mentions": [at("X2"), at("rig"), at("Z5") | {"entity": "Zed 5"}],
    "pairs": [{"a": 0, "b": 1, "winner": "a"}, {"a": 0, "b": 2, "winner": "a", "aspect": "focus"}],
}


def labels(record):
    names = [m.get("start") and TEXT[m["start"] : m["end"]] for m in record["mentions"]]
    pairs = (pair for pair in record["pairs"] if "label" in pair)
    return {(names[p["a"]], names[p["b"]]): p.get("winner", p["label"]) for p in pairs}


def test_labels_follow_a_changed_mention_and_go_with_a_deleted_one(cmpwb, add, exported):
    add("c", GIVEN)
    cmpwb("label", "1:40-43:52-54", "--reject")
    cmpwb("label", 1, "--mention", "trusty little rig", "--entity", "Q3")
    cmpwb("label", 1, "--mention", "the Z5")
    cmpwb("label", 1, "--unsaid", "P6")
    [record] = exported("c")
    assert [m.get("entity") for m in record["mentions"]] == ["P6", None, "Q3", "Zed 5"]
    rig = "trusty little rig"
    assert labels(record) == {("X2", rig): "a", ("X2", "the Z5"): "a", (rig, "the Z5"): 0}
    assert cmpwb.json("train", "c", "--name", "m", "--kernel", "snk")["examples"] == 3
    assert len(cmpwb.lines("predict", "--corpus", "c", "--model", "m")[0]["pairs"]) == 6
    cmpwb("label", 1, "--mention", "rig", "--delete")
    assert labels(exported("c")[0]) == {("X2", "the Z5"): "a"}
    assert add("c", GIVEN)["added"] == 0


@pytest.mark.parametrize("record", [GIVEN, TEXT], ids=["given", "found"])
def test_undoing_any_run_of_changes_retraces_it(cmpwb, add, exported, record):
    add("c", record)
    rng, words, states = random.Random(1), TEXT.rstrip(".").split(), []
    for _ in range(30):
        states.append(state := exported("c"))
        start, mentions = rng.randrange(1, 10), state[0]["mentions"]
        changes = [(1, "--mention", " ".join(words[start : start + rng.randint(2, 3)]))]
        changes += [(1, "--unsaid", rng.choice("PQ"))]
        for mention in rng.sample(mentions, min(1, len(mentions))):
            place = "start" in mention and ("--mention", "{start}-{end}".format(**mention))
            changes += [(1, *(place or ("--unsaid", mention["entity"])), "--delete")]
        for pair in state[0]["pairs"][-2:]:
            changes += [(pair["id"], "--winner", rng.choice("ab"))]
        cmpwb("label", *rng.choice(changes))
    for state in reversed(states):
        cmpwb("label", "--undo")
        assert exported("c") == state


def test_fixed_mentions_outlive_a_product_list_and_an_update(cmpwb, add, exported):
    add("c", {"id": "r", "text": TEXT.rstrip(".")})
    pair = cmpwb.json("label", 1, "--mention", "little rig")["pairs"][0]
    cmpwb("label", pair, "--winner", "b")
    Path("list.txt").write_text("Z5\n")
    cmpwb("entities", "set", "list.txt", "--corpus", "c")
    add("c", {"id": "r", "text": f"Hello there. {TEXT}"}, options=["--update"])
    [record] = [record for record in exported("c") if record["text"] == TEXT]
    assert labels(record) == {("X2", "little rig"): "b"} and len(record["mentions"]) == 3
    cmpwb("label", "--undo")
    cmpwb("label", "--undo")
    assert [m["entity"] for r in exported("c") for m in r["mentions"]] == ["Z5"]


def test_a_parse_that_came_with_the_sentence_stays(cmpwb, add):
    add("c", GIVEN)
    cmpwb("export", "--corpus", "c", "--out", "c.conllu")
    cmpwb("ingest", "c.conllu", "--corpus", "d")
    cmpwb("label", 2, "--mention", "little rig")
    assert cmpwb.json("parse", "--corpus", "d") == {"parsed": 0}
    with closing(sqlite3.connect(cmpwb.store)) as db:
        sql = "SELECT parser FROM sentences JOIN parses USING (parse_key) WHERE id = 2"
        assert db.execute(sql).fetchall() == [("given",)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("zebra", "does not say"),
        ("", "does not say"),
        ("3-999", "does not say"),
        ("THE", "0-3, 48-51"),
    ],
)
def test_words_that_name_no_one_place_change_nothing(cmpwb, add, exported, words, message):
    add("c", GIVEN)
    before = exported("c")
    with pytest.raises(CmpwbError, match=message):
        cmpwb("label", 1, "--mention", words)
    assert exported("c") == before
