"""Through the command line: ingest, export, and ingest again."""

import csv
import gzip
import json
from pathlib import Path

import pytest
from openpyxl import load_workbook

from cmpwb_store.errors import CmpwbError

THREE = "The X2 beats the Z5, and my old X2 too."
GOLD = [
    {
        "id": "r1",
        "text": THREE,
        "mentions": [{"start": 4, "end": 6}, {"start": 17, "end": 19}, {"start": 32, "end": 34}],
        "pairs": [
            {"a": 0, "b": 1, "label": 1, "winner": "a", "aspect": "zoom"},
            {"a": 1, "b": 2, "label": 0},
        ],
        "meta": {"shop": "@home"},
    },
    {
        "id": "r1",
        "text": "=1+1 <b>b</b> is\nworse than this one",
        "mentions": [{"entity": "X2", "implicit": True}, {"start": 28, "end": 36, "entity": "Z5"}],
        "pairs": [{"a": 0, "b": 1, "label": 1, "winner": "b"}],
    },
]
STRUCTURE = {"predicate": {"start": 7, "end": 12}, "type": "greater", "roles": []}


def ingest(cmpwb, path, corpus, *options):
    return cmpwb.json("ingest", path, "--corpus", corpus, "--no-parse", *options)


def write(name, records):
    Path(name).write_text("".join(json.dumps(record) + "\n" for record in records))
    return name


def exported(cmpwb, corpus):
    cmpwb("export", "--corpus", corpus, "--format", "jsonl", "--out", "gold.jsonl", "--force")
    records = [json.loads(line) for line in Path("gold.jsonl").read_text().splitlines()]
    for record in records:
        for pair in record["pairs"]:
            del pair["id"]
    return records


@pytest.mark.parametrize("form", ["jsonl", "conllu", "csv", "xlsx"])
def test_an_export_reads_back_as_the_same_gold(cmpwb, form):
    extra = {"structures": [STRUCTURE], "partial": True} if form in ("jsonl", "conllu") else {}
    ingest(cmpwb, write("in.jsonl", [GOLD[0] | extra, GOLD[1]]), "one")
    cmpwb("export", "--corpus", "one", "--format", form, "--out", f"out.{form}", "--jobs", 1)
    assert ingest(cmpwb, f"out.{form}", "two")["rejected"] == 0
    assert exported(cmpwb, "two") == exported(cmpwb, "one")


@pytest.mark.parametrize("form", ["trees", "svmlight-tk"])
def test_exported_trees_keep_their_labels(cmpwb, form):
    ingest(cmpwb, write("in.jsonl", GOLD), "one")
    cmpwb("export", "--corpus", "one", "--format", form, "--out", "out.dat", "--jobs", 1)
    ingest(cmpwb, "out.dat", "two")
    trees = exported(cmpwb, "two")
    assert [record["pairs"][0].get("label") for record in trees] == [1, None, 0, 1]
    ingest(cmpwb, write("trees.jsonl", trees), "three")
    assert exported(cmpwb, "three") == trees


def test_formulas_stay_text(cmpwb):
    ingest(cmpwb, write("in.jsonl", GOLD[1:]), "one")
    for form in ("csv", "xlsx"):
        cmpwb("export", "--corpus", "one", "--format", form, "--out", f"out.{form}")
    cell = load_workbook("out.xlsx").active["B2"]
    assert (cell.data_type, cell.value) == ("s", GOLD[1]["text"])
    assert ",\"'=1+1" in Path("out.csv").read_text()


def test_predictions_are_gold_only_when_trusted(cmpwb):
    ingest(cmpwb, write("in.jsonl", GOLD), "one")
    predicted = cmpwb.lines("predict", "--corpus", "one", "--jobs", 1)
    ingest(cmpwb, write("out.jsonl", predicted), "two")
    assert exported(cmpwb, "two") == exported(cmpwb, "one")
    ingest(cmpwb, "out.jsonl", "three", "--trust-predictions")
    for trusted, record in zip(exported(cmpwb, "three"), predicted, strict=True):
        assert [p["label"] for p in trusted["pairs"]] == [p["label"] for p in record["pairs"]]
        assert trusted["structures"] == record["structures"]


def test_odd_instances_are_rejected_or_predicted(cmpwb):
    def instance(text, *spans, **rest):
        return {"text": text, "mentions": [{"start": s, "end": e} for s, e in spans], **rest}

    good = [
        instance("New York beats Rome", (0, 3), (15, 19), tokens=["New York", "beats Rome"]),
        instance("X2 \u200b \x07 Z5", (0, 2), (7, 9), tokens=["X2", "\u200b", "\x07", "Z5"]),
        instance("<br> beats <i>", (1, 3), (11, 14)),
        instance("\u200bX2\x1b\n\nis\u2028better than\0Z5 ", (0, 4), (20, 24)),
        instance("<br>"),
        instance("? !", (0, 1), (2, 3)),
        {"text": "<br>", "mentions": [{"implicit": True}] * 2},
        {"text": "<b>"},
    ]
    bad = [instance("\u200b\x07"), instance("\u200b beats Z5", (0, 1), (8, 10))]
    result = ingest(cmpwb, write("in.jsonl", good + bad), "odd")
    assert (result["added"], result["rejected"]) == (len(good), len(bad))
    predicted = cmpwb.lines("predict", "--corpus", "odd", "--jobs", 1)
    assert [r["text"] for r in predicted] == [r["text"] for r in good[:-1]]
    cmpwb("export", "--corpus", "odd", "--format", "conllu", "--out", "odd.conllu")
    assert ingest(cmpwb, "odd.conllu", "again")["rejected"] == 0
    assert len(cmpwb.lines("predict", "--corpus", "again", "--jobs", 1)) == len(predicted)


def test_a_folder_goes_in_once_and_its_rejects_are_reported(cmpwb, saved):
    saved("a.txt", "The X2 is fine.\n")
    saved("more/b.csv.gz", gzip.compress(b"id,text\n1,Same id.\n1,Other text.\n2,\n"))
    saved("notes.pdf", "%PDF-")
    counts = [ingest(cmpwb, ".", "all") for _ in range(2)]
    assert [(c["added"], c["skipped"], c["rejected"]) for c in counts] == [(3, 0, 1), (0, 3, 1)]
    with Path("cmpwb-rejected-1.csv").open(encoding="utf-8-sig") as report:
        assert list(csv.reader(report))[1] == ["more/b.csv.gz", "4", "there is no text in 'text'"]


def test_standard_input(cmpwb):
    table = "id;review\n" + "1;Plain words.\n" * 1000 + "2;A café.\n"
    arguments = ("ingest", "-", "--corpus", "piped", "--no-parse")
    assert cmpwb.process(*arguments, input=table, encoding="cp1252").returncode == 0
    assert [record["text"] for record in exported(cmpwb, "piped")] == ["Plain words.", "A café."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("empty.csv", "", "is empty"),
        ("header.csv", "id,text\n", "is empty"),
        ("noise.txt", bytes(range(256)), "binary"),
        ("rows.jsonl", "{oops\n", "no usable row. Line 1: broken JSON"),
        ("cut.json", '[{"text": "Fine."},\n{"te', "line 2 is broken"),
        ("book.xlsx", "id,text\n", "not a readable XLSX"),
    ],
)
def test_a_bad_file_leaves_no_corpus(cmpwb, saved, name, content, message):
    ingest(cmpwb, write("in.jsonl", GOLD), "one")
    before = cmpwb.json("info")["corpora"]
    with pytest.raises(CmpwbError, match=f"{name}.*{message}"):
        ingest(cmpwb, saved(name, content), "bad")
    assert cmpwb.json("info")["corpora"] == before
