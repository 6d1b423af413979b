"""The forms that `predict` prints, through the bundled parser and structure model."""

import json
from fractions import Fraction

import pytest

import cmpwb as api
from cmpwb.reasoning.quantities import UNITS, quantity
from cmpwb.reasoning.units import conversion
from cmpwb.structures.screening import may_compare
from cmpwb_store.structure_labels import PLAIN

FORMS = {
    "Ann has more books than Bo.": (
        "μ_number({x : book(x) ∧ have(Ann, x)}) > μ_number({x : book(x) ∧ have(Bo, x)})"
    ),
    "The X2 has a better lens than the Z5.": "μ_quality(lens(X2)) > μ_quality(lens(Z5))",
    "Cy is the second tallest boy.": (
        "boy(Cy) ∧ μ_number({x : boy(x) ∧ μ_height(x) > μ_height(Cy)}) = 1"
    ),
    "Ann is taller than every boy.": "∀x ∈ {boy}, x ≠ Ann: μ_height(Ann) > μ_height(x)",
    "Ann is taller than Bo and Cy.": "μ_height(Ann) > μ_height(Bo) ∧ μ_height(Ann) > μ_height(Cy)",
    "The K9 is 20% slower than the R20.": "μ_speed(K9) ≤ 0.8 × μ_speed(R20)",
    "The Hilton has lower rates than the Ritz.": "μ_rates(Hilton) < μ_rates(Ritz)",
    "Not to mention the K9 is faster than the R20.": "μ_speed(K9) > μ_speed(R20)",
    "Everest is the highest mountain in Asia.": (
        "∀x ∈ {mountain in Asia}, x ≠ Everest: μ_height(Everest) > μ_height(x)"
    ),
    "Ann runs twice as fast as Bo.": "μ_speed(run(Ann)) ≥ 2 × μ_speed(run(Bo))",
    "The K9 costs $50 less than the R20.": "μ_price(K9) ≤ μ_price(R20) − $50",
    "Mary is too short for basketball.": "μ_height(Mary) < min{d : basketball}",
    "Alexa is not nearly as fast as Siri.": "μ_speed(Alexa) < μ_speed(Siri)",
    "The screen is sharper than the Z5.": (
        'μ_sharpness(screen) > μ_sharpness(?(Z5))  [incomplete: "Z5"]'
    ),
    "The K9 is easier to use than the R20.": "μ_ease(K9, to use) > μ_ease(R20, to use)",
    "The K9 is superior to the R20.": "μ_quality(K9) > μ_quality(R20)",
    "The K9 might be faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "might"]',
    "I wish the K9 was faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "wish"]',
}


@pytest.mark.parametrize(("text", "form"), FORMS.items())
def test_form(text, form):
    [found] = [s for s in api.load()(text).structures if s.type not in PLAIN]
    assert found.logical_form == form
    assert found.form["complete"] == ("incomplete" not in form)


def test_a_domain_is_not_compared_with_its_member():
    doc = api.load()("Everest is the highest mountain in Asia.")
    assert [pair.compared for pair in doc.pairs] == [False]


def test_a_measure_or_a_lone_as_makes_a_sentence_worth_parsing():
    texts = ["I am 6' tall.", "It is as bright.", "I use it as a phone."]
    assert list(map(may_compare, texts)) == [True, True, False]


def test_a_corpus_gets_the_structures_that_typed_text_gets(cmpwb, tmp_path):
    texts = [
        "The cable is 6 feet long.",
        "The tower is twelve floors high.",
        "The case was $40.",
        "It outperforms my old one.",
        "The screen isn't as bright.",
        "Mine is superior to yours.",
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": t}) + "\n" for t in texts))
    cmpwb("ingest", "a.jsonl", "--corpus", "c")
    stored = cmpwb.lines("predict", "--corpus", "c", "--jobs", "1")
    typed = [record["structures"] for record in cmpwb.lines("predict", *texts)]
    assert all(typed) and [record["structures"] for record in stored] == typed


@pytest.mark.parametrize(
    ("text", "kind", "bound", "value", "unit"),
    [
        ("at least two and a half inches", "amount", "≥", "5/2", "inch"),
        ("twenty-five", "amount", "", "25", ""),
        ("two thousand three hundred and five", "amount", "", "2305", ""),
        ("no more than $1,200.50", "amount", "≤", "2401/2", "dollar"),
        ("60 miles an hour", "amount", "", "60", "mile/hour"),
        ("-5 °C", "amount", "", "-5", "degC"),
        ("about a third", "share", "≈", "1/3", ""),
        ("20%", "share", "", "1/5", ""),
        ("2.5x", "times", "", "5/2", ""),
    ],
)
def test_quantity(text, kind, bound, value, unit):
    found = quantity(text)
    assert (found.kind, found.bound, found.value, found.unit) == (
        kind,
        bound,
        Fraction(value),
        unit,
    )


@pytest.mark.parametrize("text", ["five twenty", "a", "3 books", "1/0", "9" * 5000, "0 times", "$"])
def test_not_a_quantity(text):
    assert quantity(text) is None


def test_every_unit_converts():
    assert all(conversion(unit).size > 0 for unit, _ in UNITS.values())
    assert conversion("foot").size == 12 * conversion("inch").size == Fraction("0.3048")
