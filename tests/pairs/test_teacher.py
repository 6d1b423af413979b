"""`train --teacher`: pairs with no label take a model's."""

import json

import pytest

from cmpwb_store.errors import CmpwbError

THINGS = [("Korvo", "Altis"), ("Brixo", "Halden"), ("Fenn", "Dalo"), ("Tarn", "Brio")]
COMPARED = ["The {} is much better than the {}.", "My {} runs faster than the {}."]
APART = ["I bought the {} and the {} on Monday.", "The {} and the {} come in blue."]


def record(wording, names, **pair):
    text = wording.format(*names)
    mentions = [{"start": (at := text.index(name)), "end": at + len(name)} for name in names]
    return {"text": text, "mentions": mentions, "pairs": [{"a": 0, "b": 1, **pair}] * bool(pair)}


def ingest(cmpwb, tmp_path, corpus, records):
    path = tmp_path / f"{corpus}.jsonl"
    path.write_text("".join(json.dumps(each) + "\n" for each in records))
    cmpwb("ingest", path, "--corpus", corpus)


def answer(cmpwb, model, wording):
    [line] = cmpwb.lines("predict", wording.format("Vesk", "Orla"), "--model", model)
    return line["pairs"][0]


def test_a_student_learns_from_its_teacher_but_gold_labels_come_first(cmpwb, tmp_path):
    plain = [record(wording, names) for wording in (COMPARED[0], *APART) for names in THINGS]
    against = [record(COMPARED[1], names, label=0) for names in THINGS]
    ingest(cmpwb, tmp_path, "c", plain + against)
    card = cmpwb.json("train", "c", "--teacher", "bundled", "--name", "student")
    assert (card["examples"], card["taught"], card["teacher"]) == (16, 12, "bundled")
    assert [answer(cmpwb, "student", each)["label"] for each in COMPARED + APART] == [1, 0, 0, 0]
    with pytest.raises(CmpwbError, match="All 4 labelled pairs are of one class"):
        cmpwb("train", "c", "--name", "untaught")


def test_a_teacher_of_classes_teaches_classes(cmpwb, tmp_path):
    wordings = {"beats": COMPARED[0], "joins": APART[0]}
    classed = [record(w, names, **{"class": c}) for c, w in wordings.items() for names in THINGS]
    ingest(cmpwb, tmp_path, "classed", classed)
    ingest(
        cmpwb, tmp_path, "plain", [record(w, n[::-1]) for w in wordings.values() for n in THINGS]
    )
    cmpwb("train", "classed", "--name", "teacher")
    cmpwb("train", "plain", "--teacher", "teacher", "--name", "student")
    assert {c: answer(cmpwb, "student", w)["class"] for c, w in wordings.items()} == {
        name: name for name in wordings
    }
    with pytest.raises(CmpwbError, match="trained on classes"):
        cmpwb("train", "classed", "--teacher", "bundled", "--name", "other")


def test_a_lone_sentence_takes_a_claims_sides_typed_and_stored(cmpwb, tmp_path):
    texts = ["I would pick a kayak over a canoe any day.", "We went home early."]
    ingest(cmpwb, tmp_path, "c", [{"text": text} for text in texts])
    for lines in (cmpwb.lines("predict", *texts), cmpwb.lines("predict", "--corpus", "c")):
        [line] = [each for each in lines if each.get("pairs")]
        assert [texts[0][m["start"] : m["end"]] for m in line["mentions"]] == ["kayak", "canoe"]
        assert (line["pairs"][0]["label"], line["pairs"][0]["winner"]) == (1, "a")
