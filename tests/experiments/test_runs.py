import csv
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cmpwb.evaluation.experiments import dataset, search, spaces
from cmpwb.evaluation.experiments.errors import pair_answers
from cmpwb.evaluation.metrics import overall_scores
from cmpwb.language.sentences import fingerprint
from cmpwb.pairs.recipe import best_recipe
from cmpwb.pipeline.workers import Workers
from cmpwb.structures.model import bundled_structure_model
from cmpwb.training.sentence_models import sentence_examples
from cmpwb_store import runs
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError

BOW = "=BoW_[b]&|"


def run_text(cmpwb, text, *options, corpus="cameras"):
    Path("own.toml").write_text(text)
    return cmpwb.json("experiment", "own.toml", "--corpus", corpus, *options)


def figure(run, table, row, column=2):
    return run["tables"][table]["rows"][row]["cells"][column]


def answers_of(cmpwb, number):
    with open_store(cmpwb.store) as store:
        return pair_answers(store, runs.get_run(store, number))


def test_a_run_is_stored_with_what_made_it(lab):
    run = lab.json("runs", "show", 1)
    assert run["settings"]["seeds"] == [0, 1, 2]
    assert run["data_hash"] and run["versions"]["scikit-learn"]
    assert [len(own) for own in run["chosen"].values()] == [3, 3, 3]
    assert figure(run, 0, 1)["value"] > 0.5
    assert [(r["id"], r["finished"]) for r in lab.json("runs", "list")] == [(1, True)]
    assert lab.json("info")["kernel_cache"]["rows"] > 0
    assert BOW in lab("runs", "show", 1)
    lab("runs", "delete", 1, "--yes")
    with pytest.raises(CmpwbError, match="no run 1"):
        lab("runs", "show", 1)


def test_the_numbers_are_the_same_afresh_on_any_number_of_cores(lab, small_file):
    before = lab.json("runs", "show", 1)
    for jobs in (1, 2):
        options = "--corpus", "cameras", "--fresh", "--jobs", jobs
        assert lab.json("experiment", small_file, *options) == before


def test_a_killed_run_resumes_to_the_same_numbers(lab, small_file):
    before = lab.json("runs", "show", 1)
    words = "experiment", small_file, "--corpus", "cameras"
    command = lab.command("--progress", "json", *words, "--fresh", "--jobs", 1)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        next(p for p in map(json.loads, process.stderr) if p["stage"] == "Running" and p["done"])
        process.kill()
    with pytest.raises(CmpwbError, match="has not finished"):
        lab("runs", "show", 1)
    assert lab.json("--progress", "json", *words) == before
    running = [
        p["done"] for p in map(json.loads, lab.stderr.splitlines()) if p["stage"] == "Running"
    ]
    assert running[1] > 0


def test_runs_share_the_work_of_a_system(lab, small_file, monkeypatch):
    monkeypatch.delattr(spaces.Spaces, "build")
    run = run_text(lab, 'only = ["sentences"]\n' + small_file.read_text())
    assert (run["id"], run["tables"]) == (2, lab.json("runs", "show", 1)["tables"][1:2])


def test_test_labels_change_neither_the_search_nor_the_answers(lab, small_file, monkeypatch):
    text = small_file.read_text().replace("splits = 3", "splits = 1")
    before = run_text(lab, text)
    honest, built = answers_of(lab, before["id"]), dataset.Dataset.__init__

    def corrupted(self, *arguments):
        built(self, *arguments)
        tested = np.isin(self.ids, honest.ids)
        self.labels[tested] ^= 1
        self.winners[tested] = 2

    monkeypatch.setattr(dataset.Dataset, "__init__", corrupted)
    after = run_text(lab, text, "--fresh")
    assert after["tables"] != before["tables"]
    assert after["chosen"] == before["chosen"]
    assert answers_of(lab, after["id"]).systems == honest.systems


def test_the_linear_solver_of_large_corpora_agrees_with_the_other(lab, small_file, monkeypatch):
    before = figure(lab.json("runs", "show", 1), 0, 1)["value"]
    monkeypatch.setattr(spaces, "_MOST_FOR_GRAM", 0)
    after = run_text(lab, small_file.read_text(), "--fresh")
    assert figure(after, 0, 1)["value"] == pytest.approx(before, abs=0.05)


def test_the_three_class_figure_is_that_of_evaluate(lab):
    answers = answers_of(lab, 1)
    sides = answers.gold["labels"], answers.gold["winners"], answers.systems["PT"]["winners"]
    known = [
        (str(gold), str(guess))
        for split, label, gold, guess in zip(answers.splits, *sides, strict=True)
        if split == 0 and (gold or not label)
    ]
    expected = overall_scores(*zip(*known, strict=True))["weighted_f1"]
    assert figure(lab.json("runs", "show", 1), 2, 2)["splits"][0] == pytest.approx(expected)


def test_the_default_system_is_the_product_and_never_sees_what_it_scores(lab, monkeypatch):
    structures, recipe = bundled_structure_model(), best_recipe()
    views = recipe.views
    with open_store(lab.store) as store:
        corpora = [get_corpus(store, "cameras")]
        data = dataset.load_dataset(store, corpora, views, whole=True, workers=Workers(jobs=1))
    made = [e for parsed in data.parsed for _, e in sentence_examples(*parsed, recipe, structures)]
    assert data.examples(views) == made

    own = set(data.groups.tolist())
    seen = [fingerprint(sentence.text) for sentence, _ in data.parsed[:7]]
    leaky = replace(structures, trained_on=np.array(seen, np.uint64))
    monkeypatch.setattr(dataset, "bundled_structure_model", lambda: leaky)
    trained, train = [], search.train_classifier

    def spy(recipe, examples):
        trained.append({example.group for example in examples})
        return train(recipe, examples)

    monkeypatch.setattr(search, "train_classifier", spy)
    text = 'folds = 2\n[systems.D]\nkernel = "default"\n[systems.B]\nkernel = "bow"'
    run = run_text(lab, text, "--also-train", "more", "--jobs", 1)
    answers = answers_of(lab, run["id"])
    assert run["unscored"] == 7 and set(answers.groups) == own - set(seen)
    assert len(trained) == 2
    for fold, groups in enumerate(trained):
        tested = {g for g, n in zip(answers.groups, answers.splits, strict=True) if n == fold}
        assert own - groups == tested and groups - own


def test_errors_add_up_to_the_figure(lab):
    answers = answers_of(lab, 1)
    pairs = list(zip(answers.gold["labels"], answers.systems["CSR"]["labels"], strict=True))
    for measure, wrong in (("precision", (0, 1)), ("recall", (1, 0))):
        errors = lab.json("runs", "errors", 1, "--system", "CSR", "--measure", measure)
        assert sum(error["times"] for error in errors) == pairs.count(wrong) > 0
        assert all(error["text"] for error in errors)
    with pytest.raises(CmpwbError, match=r"Name a system\. Choose from: CSR"):
        lab("runs", "errors", 1)


def test_two_runs_are_compared_down_to_their_pairs(lab, small_file):
    run_text(lab, small_file.read_text().replace("C = 3", "C = 0.01"))
    result = lab.json("runs", "compare", 1, 2)
    assert result["differences"] == [
        {"setting": "systems.PT.grid.C", "first": [3], "second": [0.01]}
    ]
    first, second = (answers_of(lab, number).systems["PT"]["labels"] for number in (1, 2))
    counts = [sum(d["times"] for d in system["disagreements"]) for system in result["systems"]]
    assert counts == [0, 0, np.not_equal(first, second).sum()] and counts[2]
    assert "disagreements" in lab("runs", "compare", 1, 2)

    run_text(lab, 'folds = 2\n[systems.X]\nkernel = "bow"')
    result = lab.json("runs", "compare", 1, 3, "--system", "PT", "--against", "X")
    assert not result["same_splits"] and result["cases"] == len(set(answers_of(lab, 1).ids))


def test_exports_keep_names_as_text(lab):
    for suffix in ("md", "csv", "tex"):
        lab("runs", "export", 1, "--out", f"out.{suffix}")
    value = figure(lab.json("runs", "show", 1), 0, 1)["value"]
    rows = list(csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert ["pairs", f"'{BOW}", "F1", str(value)] in [row[:4] for row in rows]
    assert r"| =BoW\_\[b\]\&\| |" in Path("out.md").read_text()
    assert r"=BoW\_{[}b{]}\&\textbar{} & " in Path("out.tex").read_text()
    assert f"{100 * value:.1f}" in Path("out.tex").read_text()
    for name, message in (("out.md", "exists"), ("out.pdf", "names no format")):
        with pytest.raises(CmpwbError, match=message):
            lab("experiment", "tables", "--corpus", "cameras", "--out", name)


def test_timing_is_plotted(lab):
    text = 'task = "timing"\nsentences = 20\n[systems.G]\nkernel = "snk-graph"\nsize = [1, 2, 3]'
    run = run_text(lab, text, "--out", "out.tex")
    assert [column["x"] for column in run["tables"][0]["columns"]] == [1, 2, 3]
    assert "400 pairs of 20 trees" in run["notes"][0]
    assert lab("runs", "show", run["id"]).count("●") == 4
    assert r"\addplot coordinates {(1," in Path("out.tex").read_text()


def test_structures_are_scored_and_their_errors_listed(lab):
    run = lab.json("experiment", "structures", "--corpus", "structures")
    row = next(row for row in run["tables"][1]["rows"] if row["name"] == "figure")
    gold, _, recall = (cell["value"] for cell in row["cells"][:3])
    missed = lab.json("runs", "errors", run["id"], "--level", "figure", "--measure", "recall")
    assert sum(error["times"] for error in missed) == round(gold * (1 - recall)) > 0
    assert recall > 0.3


def test_trees_of_several_classes(cmpwb):
    lines = [f"{c} |BT| (s ({c}) (w{n})) |ET|" for c in ("x", "y", "z") for n in range(15)]
    Path("t.txt").write_text("\n".join(lines))
    cmpwb("ingest", "t.txt", "--corpus", "t", "--format", "svmlight-tk")
    run = run_text(cmpwb, 'splits = 2\n[systems.PT]\nkernel = "pt"', corpus="t")
    assert figure(run, 0, 0)["value"] == 1
    with pytest.raises(CmpwbError, match="'CSR' needs text"):
        cmpwb("experiment", "table3", "--corpus", "t")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("table9 --corpus cameras", "neither a file nor a preset"),
        ("table3 --corpus structures", "no labelled pairs in structures"),
        ("structures --corpus cameras", "no labelled structures in cameras"),
        ("table3 --corpus cameras --also-train more", "Leave out also_train"),
    ],
)
def test_a_run_that_cannot_be_made_is_refused_and_not_stored(lab, words, message):
    with pytest.raises(CmpwbError, match=message):
        lab("experiment", *words.split())
    assert len(lab.json("runs", "list")) == 1
