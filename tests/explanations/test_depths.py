"""Each depth sums to the score, for every kind of model, and says what a person would."""

import json
import math
import shutil
from pathlib import Path

import pytest

import cmpwb as library
from cmpwb.pipeline.samples import FOLDER
from cmpwb_store.errors import CmpwbError

TEXT = "The X2 is much sharper than the Z5 in dim light."
REVIEW = "I have had it a week. Much quieter than my old Civic, even on gravel."
FORMAT_1 = Path(__file__).parents[1] / "release" / "format-1" / "best.cmpwb"


def check_sums(result, *depths):
    for depth in depths:
        total = result["bias"] + math.fsum(entry["contribution"] for entry in result[depth])
        assert total == pytest.approx(result["score"], abs=1e-6), depth


def check_pair(result):
    check_sums(result, "words", "reasons", "views", "fragments")
    *placed, nowhere = result["words"]
    assert nowhere["start"] is None and nowhere["end"] is None
    edges = [edge for word in placed for edge in (word["start"], word["end"])]
    assert edges == sorted(edges) and all(0 <= edge <= len(result["text"]) for edge in edges)
    assert {entry["view"] for entry in result["fragments"]} <= {v["view"] for v in result["views"]}


def strongest(result, text, count):
    placed = [word for word in result["words"] if word["start"] is not None]
    placed.sort(key=lambda word: -word["contribution"])
    return {text[word["start"] : word["end"]] for word in placed[:count]}


@pytest.fixture(scope="module")
def labelled_store(tmp_path_factory, run_on):
    run = run_on(tmp_path_factory.mktemp("why") / "cmpwb.db")
    run("ingest", FOLDER / "cameras.jsonl", "--corpus", "cameras", "--limit", 40)
    run("predict", "--corpus", "cameras", "--quiet", "--jobs", 1)
    return run.store


@pytest.fixture
def labelled(cmpwb, labelled_store):
    shutil.copy(labelled_store, cmpwb.store)
    return cmpwb


@pytest.mark.parametrize("model", ["bundled", "skip-node", "format-1"])
def test_the_depths_sum_to_the_score_that_predict_gives(cmpwb, model):
    if model == "format-1":
        cmpwb("models", "import", FORMAT_1, "--name", model)
    for text, *more in (
        [TEXT],
        ["I bought the X2 and my wife's Z5 didn't arrive."],
        ["It isn't as loud as the Z5.", "--subject", "X2"],
        ["X2 Z5"],
    ):
        [record] = cmpwb.lines("predict", text, *more, "--model", model)
        if record["pairs"]:
            result = cmpwb.json("explain", text, *more, "--model", model)
            check_pair(result)
            assert result["score"] == pytest.approx(record["pairs"][0]["score"])
    result = cmpwb.json("explain", TEXT, "--model", model)
    assert strongest(result, TEXT, 2) == {"sharper", "than"}
    assert "than" in result["summary"] and any(
        "just before [Z5]" in r["reason"] for r in result["reasons"][:2]
    )


@pytest.mark.parametrize("text", [TEXT, "I keep the X2 and the Z5 in one bag."])
def test_the_readers_whole_term_goes_to_words(cmpwb, monkeypatch, text):
    result = cmpwb.json("explain", text)
    [term] = [view["contribution"] for view in result["views"] if view["view"] == "reader"]
    monkeypatch.setattr("cmpwb.explanations.why._reader_part", lambda *_: None)
    kernel = cmpwb.json("explain", text)["words"]
    added = [
        a["contribution"] - b["contribution"] for a, b in zip(result["words"], kernel, strict=True)
    ]
    assert abs(term) > 0.3 and sum(added) == pytest.approx(term) and added[-1] == 0


@pytest.mark.parametrize("options", [[], ["--kernel", "pt"], ["--kernel", "snk", "--view", "bag"]])
def test_a_trained_model_is_explained(labelled, options):
    labelled("train", "cameras", "--name", "m", *options)
    for row in labelled.lines("browse", "--corpus", "cameras", "--limit", 3):
        check_pair(labelled.json("explain", row["id"], "--model", "m"))
    assert "◀" in labelled("explain", TEXT, "--model", "m", "--depth", 3)


@pytest.mark.parametrize("verbs", [("caused", "holds"), ("caused", "holds", "follows")])
@pytest.mark.parametrize("options", [[], ["--kernel", "pt", "-C", 30]])
def test_a_class_is_explained_by_the_word_that_decides_it(cmpwb, tmp_path, verbs, options):
    nouns = ["rain", "lamp", "door", "wind", "road", "boat"]
    rows = [
        {
            "text": f"The {a} {verb} the {b}.",
            "mentions": [{"start": 4, "end": 8}, {"start": 14 + len(verb), "end": 18 + len(verb)}],
            "pairs": [{"a": 0, "b": 1, "class": verb.upper()}],
        }
        for verb in verbs
        for a, b in zip(nouns, nouns[::-1], strict=True)
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    cmpwb("ingest", "a.jsonl", "--corpus", "c")
    cmpwb("train", "c", "--name", "m", *options)
    listed = cmpwb.lines("browse", "--corpus", "c")[:: len(nouns)]
    for verb, row in zip(verbs, listed, strict=True):
        result = cmpwb.json("explain", row["id"], "--model", "m", "--nearest")
        check_pair(result)
        assert result["class"] == result["nearest"][0]["label"] == verb.upper()
        assert strongest(result, result["text"], 1) == {verb}
        assert f"For class {verb.upper()}" in cmpwb("explain", row["id"], "--model", "m")


def test_the_first_screen_reads_without_colour(cmpwb):
    lines = cmpwb("explain", TEXT).splitlines()
    assert lines[0].split() == "The [X2] is much sharper than the [Z5] in dim light.".split()
    assert lines[1][lines[0].index("sharper")] == lines[1][lines[0].index("than")] == "+"
    assert len(lines) <= 22 and not any("#a" in line or "[* " in line for line in lines)
    deeper = cmpwb("explain", TEXT, "--depth", 3)
    assert (
        deeper.index("Model:")
        < deeper.index("Views")
        < deeper.index("Fragments")
        < deeper.index("└─")
    )


def test_a_claim_is_explained_by_the_reader_and_opens_onto_its_sentence(labelled, tmp_path):
    (tmp_path / "r.jsonl").write_text(json.dumps({"text": REVIEW, "product": "Mazda 3"}))
    labelled("ingest", "r.jsonl", "--corpus", "r", "--subject-column", "product")
    [claim] = [c for c in labelled.lines("claims", "--corpus", "r") if c["relation"] == "beats"]
    result = labelled.json("explain", claim["id"])
    check_pair(result)
    own = result["claim"]
    check_sums(own, "words", "reasons")
    assert 1 / (1 + math.exp(-own["score"])) == pytest.approx(claim["probability"])
    assert "quieter" in strongest(own, claim["quote"], 2)
    assert result["structures"][0]["type"] == "greater"
    assert any("than" in shared["fragment"] for shared in result["nearest"][0]["shared"])
    typed = labelled.json(
        "explain", REVIEW, "--subject", "Mazda 3", "--claim", claim["id"].split(":")[1]
    )
    assert typed["claim"]["words"] == own["words"]
    labelled("label", claim["id"], "--reject")
    shown = labelled("explain", claim["id"], "--depth", 3)
    assert all(words in shown for words in ("without", "does not hold ✗", "Structure", "both have"))
    with pytest.raises(CmpwbError, match="no claim 9"):
        labelled("explain", REVIEW, "--claim", 9)


def test_nearest_pairs_carry_their_own_labels(labelled):
    rows = {r["id"]: r for r in labelled.lines("browse", "--corpus", "cameras", "--limit", 0)}
    own = next(iter(rows))
    first = labelled.json("explain", own, "--nearest")["nearest"][0]
    labelled("label", first["id"], *(["--reject"] if first["label"] else ["--winner", "b"]))
    rows[first["id"]]["pair"] |= {
        "label": 1 - first["label"],
        "winner": None if first["label"] else "b",
    }
    near = labelled.json("explain", own, "--nearest")["nearest"]
    assert len({name.split(":")[0] for name in (own, *(each["id"] for each in near))}) == 6
    for each in near:
        pair = rows[each["id"]]["pair"]
        assert (each["label"], each["winner"]) == (pair["label"], pair["winner"])


def test_an_unlabelled_tree_is_nobodys_neighbour(cmpwb, tmp_path):
    (tmp_path / "a.trees").write_text("+1 (a (b))\n-1 (d (c))\n+1 (a (b) (e))\n(a (b))\n")
    cmpwb("ingest", "a.trees", "--corpus", "t", "--format", "trees")
    cmpwb("train", "t", "--name", "m")
    result = cmpwb.json("explain", "1:tree", "--model", "m", "--nearest")
    check_pair(result)
    assert [each["id"] for each in result["nearest"]] == ["3:tree", "2:tree"]
    assert "the node" in cmpwb("explain", "2:tree", "--model", "m")


def test_python_gives_the_same_explanation_and_draws_it(labelled):
    text = "The X2 is much sharper than the Z5 <script>alert(1)</script> for $5."
    nlp = library.load(store=labelled.store)
    doc = nlp(text)
    why = nlp.explain(doc, doc.pairs[0])
    assert json.loads(json.dumps(why.json())) == labelled.json("explain", text, "--nearest")
    assert why.bias + sum(share for _, share in why.words) == pytest.approx(doc.pairs[0].score)
    for html in (why._repr_html_(), nlp.explain(doc, doc.claims[0])._repr_html_()):
        assert "<script" not in html and "<rt>+++</rt>" in html
        assert all(part in html for part in ("Views", "<mark>", "Nearest labelled pairs"))
    with pytest.raises(CmpwbError, match="none of this document's"):
        nlp.explain(nlp(TEXT), doc.claims[0])
