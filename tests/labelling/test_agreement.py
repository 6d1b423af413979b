import random

import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from cmpwb.evaluation.agreement import NONE, figures
from cmpwb_store.errors import CmpwbError

TEXT = "The X2 is much sharper than the Z5 and the best one."


def at(words):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words)}


def structure(word, kind, **roles):
    listed = [{"role": role, **at(head)} for role, head in roles.items()]
    return {"predicate": at(word), "type": kind, "roles": listed}


def counts(result):
    return {name: (own["agreed"], own["items"]) for name, own in result["levels"].items()}


def differences(result):
    return [(d["level"], d["about"], d["first"], d["second"]) for d in result["disagreements"]]


def test_the_figures_are_scikit_learns():
    rng, names = random.Random(0), [NONE, "x", "y"]
    for _ in range(20):
        ours = rng.choices(names, k=30)
        theirs = [name if rng.random() < 0.6 else rng.choice(names) for name in ours]
        found = figures(list(zip(ours, theirs, strict=True)))
        assert found["kappa"] == pytest.approx(cohen_kappa_score(ours, theirs))
        assert found["f1"] == pytest.approx(
            f1_score(ours, theirs, labels=names[1:], average="micro")
        )
    assert figures([(NONE, NONE)]) == {"items": 1, "agreed": 1, "kappa": None, "f1": None}


def test_pairs_and_structures_are_matched_by_their_words(cmpwb, add):
    first = {
        "text": TEXT,
        "mentions": [at("X2"), at("Z5"), at("one")],
        "pairs": [
            {"a": 0, "b": 1, "winner": "a"},
            {"a": 0, "b": 2, "label": 1},
            {"a": 1, "b": 2, "label": 0},
        ],
        "structures": [
            structure("sharper", "greater", figure="X2", ground="Z5", plus="much"),
            structure("best", "superlative", figure="one"),
        ],
    }
    second = {
        "text": TEXT,
        "mentions": [at("best one"), at("the Z5"), at("The X2")],
        "pairs": [{"a": 1, "b": 2, "winner": "b"}, {"a": 0, "b": 2, "label": 0}],
        "structures": [structure("sharper", "less", figure="X2", ground="the Z5")],
    }
    add("one", first)
    add("two", "Something else.", second)
    result = cmpwb.json("agree", "one", "two")
    assert counts(result) == {
        "pairs": (1, 2),
        "winners": (1, 1),
        "predicates": (0, 2),
        "roles": (2, 3),
    }
    assert differences(result) == [
        ("pairs", "a: X2, b: one", "compared", NONE),
        ("predicates", '"sharper"', "greater", "less"),
        ("predicates", '"best"', "superlative", NONE),
        ("roles", '"much" of "sharper"', "plus", NONE),
    ]
    assert cmpwb.json("agree", "two", "one")["levels"] == result["levels"]
    assert '"much" of "sharper"' in cmpwb("agree", "one", "two")
    add("partly", second | {"partial": True})
    assert counts(cmpwb.json("agree", "one", "partly"))["predicates"] == (0, 1)

    with pytest.raises(CmpwbError, match="Nothing is labelled in both"):
        cmpwb("agree", "one")
    cmpwb("label", "1:4-6:32-34", "--winner", "b")
    assert differences(cmpwb.json("agree", "one")) == [
        ("winners", "a: X2, b: Z5", "a wins", "b wins")
    ]


def test_claims_of_a_file_and_of_corrections_in_another_store(cmpwb, add, exported, run_on):
    text = "Much quieter than my old Honda Civic. I traded in a Camry. The Golf is fun."
    review = {"id": "r", "product": "Mazda 3", "text": text}
    claim = ["THIS", ">", "Honda Civic", "quieter than", ""]
    add("c", review | {"others": ["Golf"], "claims": [claim], "moves": [["Camry", "THIS"]]})
    add("plain", review, options=["--subject-column", "product"])
    theirs = run_on(cmpwb.store.with_name("theirs.db"))
    theirs("ingest", "in.jsonl", "--corpus", "c", "--subject-column", "product")
    adding = ("label", "--add", "r", "--corpus", "c")
    theirs(*adding, "--first", "this", "--second", "Civic", "--aspect", "noise")
    theirs(*adding, "--first", "Golf", "--second", "this")
    result = cmpwb.json("agree", "c", "--other-store", theirs.store)
    assert counts(result) == {"claims": (2, 3), "moves": (2, 3)}
    assert differences(result) == [
        ("claims", "a: THIS, b: Golf", NONE, "b wins"),
        ("moves", "a: THIS, b: Camry", "b to a", NONE),
    ]

    # Corrections reach the export, on top of the file's labels, and come back as labels.
    assert exported("plain", "reviews") == []
    claims = cmpwb.lines("claims", "--corpus", "c")
    [found] = [c for c in claims if "quieter" in c["quote"] and c["relation"] == "beats"]
    cmpwb("label", found["id"], "--reverse")
    [record] = exported("c", "reviews")
    assert [row[:3] for row in record["claims"]] == [["Honda Civic", ">", "THIS"]]
    assert record["moves"] == [["Camry", "THIS"]]
    add("again", record)
    assert exported("again", "reviews") == [record]
