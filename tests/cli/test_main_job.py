"""Ingest, train, predict, evaluate and explain, through the command line."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest

from cmpwb.pipeline.samples import FOLDER
from cmpwb_kernels import KernelError, Tree, make_kernel
from cmpwb_kernels.kernel import NAMES
from cmpwb_store.errors import CmpwbError

TEXT = "The X2 is much sharper than the Z5."


def pair_ids(cmpwb, corpus, *options):
    return [
        p["id"] for r in cmpwb.lines("predict", "--corpus", corpus, *options) for p in r["pairs"]
    ]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))


def test_the_first_run_needs_no_store(cmpwb, tmp_path):
    [record] = cmpwb.lines("predict", TEXT)
    [pair], [structure] = record["pairs"], record["structures"]
    assert (pair["label"], pair["winner"], pair["aspect"]) == (1, "a", "sharpness")
    assert "sharper" in pair["opinion"]
    assert pair["score"] > 0 and 0.5 < pair["probability"] < 1
    assert {r["role"]: TEXT[r["start"] : r["end"]] for r in structure["roles"]} == {
        "figure": "X2",
        "plus": "much",
        "ground": "Z5",
    }
    assert "X2 beats Z5" in cmpwb("predict", TEXT)
    assert "bias" in cmpwb("explain", TEXT)
    assert list(tmp_path.iterdir()) == []


def test_plain_positives_are_shown_only_when_asked_for(cmpwb):
    assert "positive" not in cmpwb("predict", "The screen is bright.")
    assert "positive" in cmpwb("predict", "The screen is bright.", "--all")


def test_only_needed_sentences_are_parsed_and_only_once(cmpwb, tmp_path):
    write_lines(
        tmp_path / "a.jsonl", [{"id": "r", "text": f"I like it. {TEXT} The zed met the why."}]
    )
    first = cmpwb.json("ingest", "a.jsonl", "--corpus", "c")
    assert (first["added"], first["corpus"]["sentences"], first["corpus"]["parsed"]) == (1, 3, 0)
    assert cmpwb.json("parse", "--corpus", "c") == {"parsed": 1}
    assert cmpwb.json("ingest", "a.jsonl", "--corpus", "c")["skipped"] == 1
    [before] = pair_ids(cmpwb, "c")
    (tmp_path / "names.txt").write_text("x2\nz5\nzed\nwhy\n")
    assert cmpwb.json("entities", "set", "names.txt", "--corpus", "c")["pairs"] == 2
    assert cmpwb.json("parse", "--corpus", "c") == {"parsed": 1}
    assert pair_ids(cmpwb, "c")[0] == before
    assert [r["document"] for r in cmpwb.lines("predict", "--corpus", "c")] == ["r"] * 3


def test_mentions_out_of_order_keep_their_places(cmpwb, tmp_path):
    mentions = [{"start": 32, "end": 34}, {"start": 4, "end": 6}]
    write_lines(tmp_path / "a.jsonl", [{"text": TEXT, "mentions": mentions}])
    cmpwb("ingest", "a.jsonl", "--corpus", "c")
    [record] = cmpwb.lines("predict", "--corpus", "c")
    assert (record["mentions"], record["pairs"][0]["winner"]) == (mentions, "b")


@pytest.mark.parametrize("kernel", [None, *NAMES, "pt+0.5*bow"])
def test_every_kernel_trains_predicts_and_explains(demo, kernel):
    demo("train", "sample-cameras", "--name", "m", *(["--kernel", kernel] if kernel else []))
    record = demo.lines("predict", "--corpus", "sample-cameras", "--model", "m")[2]
    pair = record["pairs"][0]
    explained = demo.json("explain", pair["id"], "--model", "m")
    total = explained["bias"] + math.fsum(f["contribution"] for f in explained["fragments"])
    assert total == pytest.approx(explained["score"]) == pytest.approx(pair["score"])
    assert (pair["probability"] > 0.5) == (pair["score"] > 0) == pair["label"]
    assert "score" in demo("explain", pair["id"], "--model", "m")


def test_shared_fragments_sum_to_the_kernel(demo):
    one, other = pair_ids(demo, "sample-phones")[10:30:15]
    result = demo.json("explain", one, "--with", other, "--size", 2, "--distance", 3)
    kernel = make_kernel("snk", size=2, distance=3, normalize=False)
    assert result["kernel"] == pytest.approx(
        kernel.gram(list(map(Tree.parse, result["trees"])))[0, 1]
    )
    assert sum(shared["weight"] for shared in result["shared"]) == pytest.approx(result["kernel"])
    assert "└─" in demo("explain", one, "--with", other)
    nearest = demo.json("explain", one, "--nearest")["nearest"]
    assert len(nearest) == 5 and one not in [entry["id"] for entry in nearest]


def test_evaluate_counts_what_predict_prints_and_warns_of_overlap(demo):
    scores = demo.json("evaluate", "--corpus", "sample-headphones", "--model", "demo")
    assert "Warning" not in demo.stderr
    records = demo.lines("predict", "--corpus", "sample-headphones", "--model", "demo")
    answers = [(p["gold"]["label"], p["label"]) for record in records for p in record["pairs"]]
    hits = answers.count((1, 1))
    assert scores["pairs"]["f1"] == pytest.approx(2 * hits / sum(map(sum, answers)))
    assert scores["pairs"]["f1"] > 0.8
    demo("evaluate", "--corpus", "sample-cameras", "--model", "demo")
    assert "trained on 220" in demo.stderr


def test_structures_train_predict_and_evaluate(cmpwb, tmp_path):
    cmpwb("ingest", FOLDER / "structures.jsonl", "--corpus", "s", "--limit", 150)
    cmpwb("train", "s", "--name", "m", "--task", "structures")
    [record] = cmpwb.lines("predict", TEXT, "--model", "m")
    assert record["structures"][0]["type"] == "greater"
    assert "structures" in cmpwb.json("evaluate", "--corpus", "s", "--model", "m")
    with pytest.raises(CmpwbError, match="structures, not pairs"):
        cmpwb("explain", TEXT, "--model", "m")


def test_trees_of_several_classes(cmpwb, tmp_path):
    lines = [f"{name} (s ({name.lower()} (w{n})) (x))\n" for n in range(8) for name in "ABC"]
    (tmp_path / "a.trees").write_text("".join(lines))
    cmpwb("ingest", "a.trees", "--corpus", "t")
    cmpwb("train", "t", "--name", "m", "--kernel", "pt", "-C", 30)
    assert cmpwb.json("evaluate", "--corpus", "t", "--model", "m")["pairs"]["accuracy"] == 1
    assert len(cmpwb("predict", "--corpus", "t", "--model", "m", "--scores").split()) == 24
    assert cmpwb.json("explain", "2:tree", "--model", "m")["class"] == "B"
    assert cmpwb.json("explain", "1:tree", "--with", "2:tree")["trees"][0] == "(s (a (w0)) (x))"
    cmpwb("gram", "--corpus", "t", "--out", "g.npy", "--kernel", "sst")
    expected = make_kernel("sst").gram([Tree.parse(line[2:]) for line in lines])
    np.testing.assert_allclose(np.load("g.npy"), expected)
    cmpwb("gram", "--corpus", "t", "--out", "g.txt")
    assert (tmp_path / "g.txt").read_text().startswith("1 0:1 1:1 2:0.")
    with pytest.raises(CmpwbError, match="reads text, but this is trees"):
        cmpwb("predict", "--corpus", "t")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "--corpus", "nope"], "no corpus 'nope'.*sample-cameras"),
        (["predict", TEXT, "--model", "nope"], "no model 'nope'.*demo"),
        (["predict", " "], "no words"),
        (["explain", "9999:1-2:3-4"], "no pair"),
        (["explain", "9" * 30], "no pair"),
        (["explain", TEXT, "--with", TEXT, "--view", "given-1"], "no view"),
        (["train", "sample-reviews", "--name", "m"], "no labelled pairs"),
        (["train", "sample-cameras", "--name", "m", "--kernel", "rbf"], "no kernel 'rbf'"),
        (["train", "sample-cameras", "--name", "m", "--kernel", "snk", "--size", 0], "size must"),
        (["train", "sample-cameras", "--name", "m", "-C", 0], "C must"),
        (["train", "sample-cameras", "--name", "demo", "--kernel", "bow"], "exists.*--force"),
        (["evaluate", "--corpus", "sample-reviews"], "no gold labels"),
        (["corpora", "delete", "sample-phones"], "--yes"),
    ],
)
def test_a_mistake_gets_a_message_and_changes_nothing(demo, arguments, message):
    before = demo.json("info")
    with pytest.raises((CmpwbError, KernelError), match=message):
        demo(*arguments)
    assert demo.json("info") == before


def test_one_class_cannot_be_trained_on(cmpwb, tmp_path):
    (tmp_path / "a.trees").write_text("+1 (a (b))\n+1 (a (c))\n")
    cmpwb("ingest", "a.trees", "--corpus", "t")
    failed = cmpwb.process("train", "t", "--name", "m")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.startswith("Error: All 2 labelled pairs are of one class")


def test_users_text_cannot_act_on_the_terminal(cmpwb):
    shown = cmpwb("predict", "The X2 [/bold] is \x1b[2J sharper [sic] than the Z5.")
    assert "[/bold]" in shown and "[sic]" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "numpy"),
        (["info"], "numba"),
        (["train", "sample-cameras", "--name", "m", "--kernel", "snk"], "torch"),
        (["report", "--corpus", "sample-reviews"], "torch"),
    ],
)
def test_heavy_libraries_load_only_when_needed(demo, arguments, unwanted):
    command = [sys.executable, "-X", "importtime", *demo.command(*arguments)[1:]]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert unwanted not in {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_a_pipe_is_answered_as_it_comes_and_may_be_closed(cmpwb):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(cmpwb.command("predict", "-", "--json"), text=True, **pipes) as process:
        for number in ("a", "b"):
            print(json.dumps({"id": number, "text": TEXT}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == number
        process.stdout.close()
        print(json.dumps({"text": TEXT}), file=process.stdin, flush=True)
        process.stdin.close()
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_correcting_one_structure_makes_no_other_gold(cmpwb, tmp_path):
    (tmp_path / "a.txt").write_text("The X2 is sharper than the Z5 but too heavy for hiking.")
    cmpwb("ingest", "a.txt", "--corpus", "c")
    cmpwb("label", 1, "--predicate", "sharper", "--role", "ground=hiking")
    cmpwb("export", "--corpus", "c", "--out", "gold.jsonl")
    record = json.loads((tmp_path / "gold.jsonl").read_text())
    assert ([s["type"] for s in record["structures"]], record["partial"]) == (["greater"], True)
    assert "excessive" in cmpwb("show", 1)


def test_an_export_keeps_the_product_under_review(demo):
    demo("export", "--corpus", "sample-reviews", "--out", "again.jsonl")
    demo("ingest", "again.jsonl", "--corpus", "again")
    first, again = (
        [p["score"] for r in demo.lines("predict", "--corpus", name) for p in r["pairs"]]
        for name in ("sample-reviews", "again")
    )
    assert again == pytest.approx(first)
