"""Two models side by side, from the command line and from Python."""

import json
import random
from collections import Counter

import pytest
from scipy.stats import binomtest

import cmpwb as library
from cmpwb.evaluation.traits import common_traits, pair_traits
from cmpwb.pipeline.samples import FOLDER
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Mention, Pair, Sentence, Span


def test_the_differences_are_those_of_the_two_models_predictions(cmpwb):
    cmpwb("ingest", FOLDER / "cameras.jsonl", "--corpus", "c", "--limit", 30, "--jobs", 1)
    cmpwb("train", "c", "--name", "weak", "--kernel", "bow", "--view", "nouns", "--jobs", 1)
    options = ("--corpus", "c", "--model", "skip-node", "--jobs", 1)
    result = cmpwb.json("evaluate", *options, "--against", "weak")
    assert "weak was trained on 30" in cmpwb.stderr
    found, against = result.pop("differences"), result.pop("against")
    assert result == cmpwb.json("evaluate", *options)
    assert against == cmpwb.json("evaluate", "--corpus", "c", "--model", "weak", "--jobs", 1)
    ours, theirs = (
        [r for r in cmpwb.lines("browse", "--corpus", "c", "--limit", 0, "--model", m) if r["pair"]]
        for m in ("skip-node", "weak")
    )
    differing = {
        one["id"]: one["pair"]["label"] == one["prediction"]["label"]
        for one, other in zip(ours, theirs, strict=True)
        if one["prediction"]["label"] != other["prediction"]["label"]
    }
    assert differing and {each["id"] for each in found["pairs"]} == set(differing)
    kinds = [name for group in found["groups"] if not group["trait"] for name in group["ids"]]
    assert sorted(kinds) == sorted(differing) and found["scored"] == len(ours)
    right = sum(differing.values())
    assert found["significance"]["right"] == [right, len(differing) - right]
    assert found["significance"]["f1"] == pytest.approx(
        [r["pairs"]["f1"] for r in (result, against)]
    )
    printed = cmpwb("evaluate", *options, "--against", "weak")
    assert f"differ on {len(differing)} of {len(ours)} pairs" in printed
    assert f"cmpwb explain {found['pairs'][0]['id']} --model skip-node" in printed
    with pytest.raises(CmpwbError, match="Both models are"):
        cmpwb("evaluate", *options, "--against", "skip-node")


@pytest.mark.parametrize("classes", [("+1", "-1"), ("yes", "no", "odd")])
def test_it_names_what_they_differ_on_and_needs_no_labels(cmpwb, tmp_path, classes):
    def corpus(name, *lines):
        (tmp_path / f"{name}.trees").write_text("\n".join(lines))
        cmpwb("ingest", f"{name}.trees", "--corpus", name, "--format", "trees")

    yes, no, *odd = classes
    others = [f"{name} (s (z))" for name in odd]
    for name, answer in (("keen", yes), ("shy", no)):
        corpus(name, *[f"{yes} (s (than))", f"{no} (s (and))", f"{answer} (s (like))", *others] * 6)
        cmpwb("train", name, "--name", name)
    trees = [f"(s ({word}) (w{n}))" for n, word in enumerate(["than", "and", "and", "like"] * 10)]
    corpus("bare", *trees)
    found = cmpwb.json("evaluate", "--corpus", "bare", "--model", "keen", "--against", "shy")
    kind, trait = found["differences"]["groups"]
    assert (kind["answers"], len(kind["ids"])) == ([yes, no], 10)
    assert (trait["trait"], trait["usual"], trait["ids"]) == ("the node like", 0, kind["ids"])
    assert found["differences"]["significance"] is None and "pairs" not in found
    assert "not known" in cmpwb(
        "evaluate", "--corpus", "bare", "--model", "keen", "--against", "shy"
    )

    corpus("gold", *(f"{no if 'and' in t or 'w3)' in t else yes} {t}" for t in trees))
    result = library.open(cmpwb.store).evaluate("gold", model="keen", against="shy")
    assert json.loads(json.dumps(result)) == result
    tested = result["differences"]["significance"]
    assert tested["right"] == [9, 1]
    assert tested["right_p"] == pytest.approx(binomtest(9, 10).pvalue, abs=0.005)
    assert tested["f1"] == pytest.approx([r["pairs"]["f1"] for r in (result, result["against"])])
    with pytest.raises(CmpwbError, match="side by side"):
        cmpwb("evaluate", "--corpus", "gold", "--model", "keen", "--against", "bundled")


def test_traits_say_where_words_stand():
    text = "Isn't the X2, not the Q3, like the Z5?"
    mentions = tuple(Mention(Span(at := text.index(n), at + 2)) for n in ("X2", "Q3", "Z5"))
    traits = pair_traits(Sentence(id="", text=text, mentions=mentions), Pair(1, 2), ())
    assert {t for t in traits if "between" in t} == {
        f'"{w}" is between the two' for w in ("like", "the")
    }
    assert {'the sentence has "n\'t"', "the sentence asks a question"} < traits
    assert 'the sentence has "z5"' not in traits


def test_chance_and_one_long_sentence_give_few_traits():
    rng = random.Random(3)

    def traits():
        return {f'"w{n}"' for n in range(1, 300) if rng.random() < 1 / n}

    usual = Counter(trait for _ in range(2000) for trait in traits())
    draws = [[(n, traits()) for n in range(60)] for _ in range(20)]
    assert sum(len(list(common_traits(pairs, usual, 2000))) for pairs in draws) <= 4
    listed = [*draws[0], *[(99, {"list"})] * 40]
    assert "list" not in dict(common_traits(listed, usual, 2000))
