"""Pairs with any class, from a file to a model and back."""

import csv
import json
import math
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console
from sklearn.metrics import confusion_matrix, f1_score

import cmpwb as library
from cmpwb.display.confusion import confusion_tables
from cmpwb.evaluation.metrics import overall_scores
from cmpwb.formats.research.pair_classes import in_order
from cmpwb.language.noun_kinds import singular
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Mention, Pair, Span

FRAMES = {
    "Cause(e1,e2)": "The {} caused the {}.",
    "Cause(e2,e1)": "The {} was caused by the {}.",
    "kept in": "The {} is inside the {}.",
    "Other": "I saw the {} and the {}.",
}
NOUNS = ("fire", "noise", "storm", "box")


def records(frames=FRAMES, nouns=NOUNS):
    for (name, frame), (a, b) in product(frames.items(), product(nouns, nouns)):
        if a != b:
            text = frame.format(a, b)
            mentions = [{"start": text.index(w), "end": text.index(w) + len(w)} for w in (a, b)]
            yield {"text": text, "mentions": mentions, "pairs": [{"a": 0, "b": 1, "class": name}]}


def ingest(run, name, rows, *options):
    path = run.store.with_name(f"{name}.jsonl")
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return run.json("ingest", path, "--corpus", name, "--jobs", 1, *options)


def exported(run, corpus):
    """Each pair as the words of a, the words of b, and its class."""
    path = run.store.with_name("out.jsonl")
    run("export", "--corpus", corpus, "--format", "jsonl", "--out", path, "--force")
    return [
        (
            *(r["text"][m["start"] : m["end"]] for m in (r["mentions"][p[s]] for s in "ab")),
            p["class"],
        )
        for r in map(json.loads, path.read_text().splitlines())
        for p in r["pairs"]
        if "class" in p
    ]


@pytest.fixture(scope="module")
def trained(tmp_path_factory, run_on):
    run = run_on(tmp_path_factory.mktemp("classes") / "cmpwb.db")
    assert ingest(run, "train", records())["corpus"]["labelled"] == 48
    ingest(run, "test", records(nouns=("flood", "leak")))
    assert run.json("train", "train", "--name", "m", "--jobs", 1)["classes"] == sorted(FRAMES)
    return run


def test_a_model_of_classes_is_scored_on_each(trained):
    pairs = trained.json("evaluate", "--corpus", "test", "--model", "m")["pairs"]
    assert pairs["macro_f1"] == pairs["directed"]["f1"] == 1
    assert pairs["confusion"] == {name: {name: 2} for name in FRAMES}
    assert "predicted →" in trained("evaluate", "--corpus", "test", "--model", "m")
    assert "flood → leak: kept in" in trained("predict", "--corpus", "test", "--model", "m")


def check_explanations(run, corpus, model):
    for record in run.lines("predict", "--corpus", corpus, "--model", model):
        (pair,) = record["pairs"]
        why = run.json("explain", pair["id"], "--model", model)
        assert why["class"] == pair["class"] == pair["gold"]["class"]
        assert not pair["label"] and pair["winner"] is None
        total = math.fsum([why["bias"], *(each["contribution"] for each in why["fragments"])])
        assert total == pytest.approx(pair["score"], abs=1e-5) == why["score"]


def test_fragments_sum_to_the_score_of_the_predicted_class(trained):
    check_explanations(trained, "test", "m")


@pytest.mark.parametrize("options", [(), ("--kernel", "pt")])
def test_two_numbered_classes_are_not_labels_of_comparison(trained, options):
    ingest(trained, "two", records({0: FRAMES["Other"], 1: FRAMES["kept in"]}, NOUNS[:3]))
    trained("train", "two", "--name", "two", "--force", *options)
    check_explanations(trained, "two", "two")


def test_a_model_and_a_corpus_of_different_kinds_are_refused(trained):
    with pytest.raises(CmpwbError, match="have classes, but the model 'bundled' learned labels"):
        trained("evaluate", "--corpus", "test")
    labelled = next(records(nouns=("cup", "mug"))) | {"pairs": [{"a": 0, "b": 1, "label": 1}]}
    ingest(trained, "labels", [labelled])
    with pytest.raises(CmpwbError, match="the model 'm' learned classes"):
        trained("evaluate", "--corpus", "labels", "--model", "m")
    assert trained.json("train", "train", "labels", "--name", "mixed")["examples"] == 48
    assert "left out 1 pair with only a label" in trained.stderr


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "conllu"])
def test_classes_survive_an_export(trained, form):
    path = trained.store.with_name(f"back.{form}")
    trained("export", "--corpus", "test", "--format", form, "--out", path)
    trained("ingest", path, "--corpus", form, "--no-parse")
    assert exported(trained, form) == exported(trained, "test")


def test_a_line_of_trees_has_the_class_as_one_word(trained):
    path = trained.store.with_name("test.trees")
    trained("export", "--corpus", "test", "--format", "trees", "--out", path)
    classes = {line.split()[0] for line in path.read_text().splitlines()}
    assert classes == {name.replace(" ", "_") for name in FRAMES}


def test_predicted_classes_are_gold_only_when_trusted(trained):
    bare = [row | {"pairs": []} for row in records(nouns=("rain", "crash"))]
    ingest(trained, "bare", bare)
    answers = trained.lines("predict", "--corpus", "bare", "--model", "m")
    assert ingest(trained, "doubted", answers)["corpus"]["labelled"] == 0
    ingest(trained, "trusted", answers, "--trust-predictions")
    assert [row[2] for row in exported(trained, "trusted")] == [n for n in FRAMES for _ in "ab"]


def test_python_gives_the_class(trained):
    nlp = library.load(entities=["flood", "leak"], model="m", store=trained.store)
    assert [p.category for p in nlp("The leak was caused by the flood.").pairs] == ["Cause(e2,e1)"]


def test_views_are_chosen_by_name(trained):
    card = trained.json("train", "train", "--name", "few", "--views", "zones, path-words")
    assert [(k["view"], k["name"]) for k in card["kernels"]] == [
        ("zones", "bow"),
        ("path-words", "snk-lookahead"),
    ]
    with pytest.raises(CmpwbError, match="no view 'zone'"):
        trained("train", "train", "--name", "none", "--views", "zone")


def write_table(path, heading, values):
    with path.open("w", newline="") as file:
        rows = [
            [f"A leak came of the storm {n}.", "storm", "leak", v] for n, v in enumerate(values)
        ]
        csv.writer(file).writerows([["text", "a", "b", heading], *rows])


def test_a_class_column_is_read_from_a_to_b(cmpwb, tmp_path):
    write_table(tmp_path / "t.csv", "label", ["causes", "Other", "1", ""])
    cmpwb("ingest", "t.csv", "--corpus", "c", "--class-column", "label", "--no-parse")
    assert exported(cmpwb, "c") == [("storm", "leak", name) for name in ("causes", "Other", "1")]


@pytest.mark.parametrize(
    ("values", "warning"),
    [
        (["Other", "Cause"], "'other' (read as b wins), 'cause' (rejected)"),
        (["1", "0", "-1"], "'-1' (read as not compared)"),
        (["0", "1", "2"], "'2' (rejected)"),
        (["BETTER", "worse", "None", "better", "storm", "leak"], None),
        (["1", "1.0", "0"], None),
    ],
)
def test_a_label_column_says_when_it_looks_like_classes(cmpwb, tmp_path, values, warning):
    write_table(tmp_path / "t.csv", "class", values)
    cmpwb("ingest", "t.csv", "--corpus", "c", "--no-parse")
    assert cmpwb.stderr.count("--class-column 'class'") == bool(warning)
    assert (warning or "") in cmpwb.stderr


def test_records_that_differ_only_in_class_are_both_kept(cmpwb):
    row = next(records()) | {"id": "same"}
    classes = ["x", "y", None, ["z"], "z" * 101]
    rows = [row | {"pairs": [{"a": 0, "b": 1, "class": name}]} for name in classes]
    result = ingest(cmpwb, "c", rows, "--no-parse")
    assert (result["added"], result["rejected"]) == (3, 2)


@given(st.permutations(range(5)), st.sets(st.tuples(st.integers(0, 4), st.integers(0, 4))))
def test_putting_pairs_in_order_keeps_their_direction(order, links):
    mentions = [Mention(Span(n, n + 1)) for n in range(5)]
    pairs = [Pair(order[a], order[b], 1, "a", category=f"{a}{b}") for a, b in links if a < b]
    moved, ordered = in_order(mentions, pairs)
    assert sorted(moved) == mentions and all(pair.a < pair.b for pair in ordered)
    assert [(moved[p.a], moved[p.b], *p[2:]) for p in ordered] == [
        (mentions[p.a], mentions[p.b], *p[2:]) for p in pairs
    ]


@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd")), min_size=1))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_figures_agree_with_scikit_learn(answers):
    gold, predicted = zip(*answers, strict=True)
    scores = overall_scores(gold, predicted)
    macro = f1_score(gold, predicted, labels=sorted(set(gold)), average="macro")
    assert scores["macro_f1"] == pytest.approx(macro)
    table = [[scores["confusion"].get(g, {}).get(p, 0) for p in "abcd"] for g in "abcd"]
    assert table == confusion_matrix(gold, predicted, labels=list("abcd")).tolist()


def test_the_directed_measure_pools_directions_and_leaves_out_other():
    gold = ["A(e1,e2)", "A(e2,e1)", "A(e2,e1)", "B(e1,e2)", "Other", "Other"]
    said = ["A(e1,e2)", "A(e1,e2)", "Other", "B(e1,e2)", "B(e2,e1)", "Other"]
    # A has 1 hit of 2 claimed and 3 gold, and B has 1 of 2 and 1.
    assert overall_scores(gold, said)["directed"]["f1"] == pytest.approx((2 / 5 + 2 / 3) / 2)


def test_a_wide_confusion_table_is_cut_into_parts_that_fit():
    names = [f"[bold]class {n:02}" for n in range(40)]
    confusion = {name: {name: 100 + n} for n, name in enumerate(names)}
    console = Console(width=200)
    with console.capture() as captured:
        console.print(*confusion_tables(confusion, 80))
    lines = captured.get().splitlines()
    assert max(len(line.rstrip()) for line in lines) <= 80
    for name, row in confusion.items():
        assert sum(name in line and str(row[name]) in line for line in lines) == 1


def test_a_class_is_learned_from_a_to_b_wherever_they_stand(cmpwb):
    def rows(nouns):
        """Each sentence twice, so that only the order of the mentions tells the classes apart."""
        for row in records({"causes": FRAMES["Cause(e1,e2)"]}, nouns):
            yield row
            yield row | {"pairs": [{"a": 1, "b": 0, "class": "comes of"}]}

    ingest(cmpwb, "train", rows(NOUNS[:3]))
    ingest(cmpwb, "test", rows(("flood", "leak")))
    assert exported(cmpwb, "test")[:2] == [
        ("flood", "leak", "causes"),
        ("leak", "flood", "comes of"),
    ]
    cmpwb("train", "train", "--name", "m")
    assert cmpwb.json("evaluate", "--corpus", "test", "--model", "m")["pairs"]["accuracy"] == 1


def test_the_kinds_of_a_noun_are_those_of_its_singular(written):
    viewer = written(
        "Old/ADJ/2/amod boxes/NOUN/3/nsubj hold/VERB/0/root qzx/NOUN/3/obj", ["Old boxes", "qzx"]
    )
    assert str(viewer.view("nouns").tree) == "(#nouns (a=box) (b=qzx))"
    labels = viewer.view("kinds").tree.labels
    assert labels[1:3] == ("a=box", "a=container") and labels[-2:] == (
        "a=entity",
        "a=noun.artifact",
    )
    plurals = {"mice": "mouse", "flies": "fly", "species": "species", "glass": "glass"}
    assert {word: singular(word) for word in plurals} == plurals


@pytest.mark.parametrize("typed", ["Causes", "causes.", "ｃauses"])
def test_a_class_that_is_spelled_in_two_ways_is_named(cmpwb, tmp_path, caplog, typed):
    rows = (f"The storm caused flood {n}.,storm,flood,{c}" for n, c in enumerate(("causes", typed)))
    (tmp_path / "r.csv").write_text("\n".join(("sentence,a,b,relation", *rows)), encoding="utf-8")
    cmpwb("ingest", "r.csv", "--corpus", "c", "--class-column", "relation")
    cmpwb("train", "c", "--name", "m")
    assert "are learned as two classes" in caplog.text and repr(typed) in caplog.text
