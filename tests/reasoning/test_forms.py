"""The forms that `predict` prints, through the bundled parser and structure model."""

import json
from fractions import Fraction

import pytest

import cmpwb as api
from cmpwb.language.parser import Unparsed, load_parser
from cmpwb.language.parser_folder import BUNDLED
from cmpwb.reasoning.notation import written_form
from cmpwb.reasoning.quantities import UNITS, quantity
from cmpwb.reasoning.structure_forms import structure_form
from cmpwb.reasoning.units import conversion
from cmpwb.structures.model import bundled_structure_model
from cmpwb.structures.screening import may_compare
from cmpwb_store.structure_labels import PLAIN

FORMS = {
    "Ann has more books than Bo.": (
        "μ_number({x : book(x) ∧ have(Ann, x)}) > μ_number({x : book(x) ∧ have(Bo, x)})"
    ),
    "The X2 has a better lens than the Z5.": "μ_quality(lens(X2)) > μ_quality(lens(Z5))",
    "Cy is the second tallest boy.": ("μ_number({x : boy(x) ∧ μ_height(x) > μ_height(Cy)}) = 1"),
    "Ann is taller than every boy.": "∀x ∈ {boy}, x ≠ Ann: μ_height(Ann) > μ_height(x)",
    "Ann is taller than Bo and Cy.": "μ_height(Ann) > μ_height(Bo) ∧ μ_height(Ann) > μ_height(Cy)",
    "The K9 is 20% slower than the R20.": "μ_speed(K9) = 0.8 × μ_speed(R20)",
    "The Hilton has lower rates than the Ritz.": "μ_price(rates(Hilton)) < μ_price(rates(Ritz))",
    "Not to mention the K9 is faster than the R20.": "μ_speed(K9) > μ_speed(R20)",
    "Everest is the highest mountain in Asia.": (
        "∀x ∈ {mountain in Asia}, x ≠ Everest: μ_height(Everest) > μ_height(x)"
    ),
    "Ann runs twice as fast as Bo.": "μ_speed(run(Ann)) = 2 × μ_speed(run(Bo))",
    "The K9 costs $50 less than the R20.": "μ_price(K9) = μ_price(R20) − $50",
    "Mary is too short for basketball.": "μ_height(Mary) < min{d : basketball}",
    "Alexa is not nearly as fast as Siri.": "μ_speed(Alexa) < μ_speed(Siri)",
    "The fare rose by $2.": "μ_price(fare) = μ_price(fare, past) + $2",
    "The table is longer than the sofa is wide.": "μ_length(table) > μ_width(sofa)",
    "The K9 costs more than expected.": "μ_price(K9) > max{d : expected}",
    "The K9 lasts as long as the R20.": "μ_duration(K9) ≥ μ_duration(R20)",
    "The best part is the lens.": "∀x ∈ {part}, x ≠ lens: μ_quality(lens) > μ_quality(x)",
    "It is faster than the R20, but I hate the case.": "μ_speed(it) > μ_speed(R20)",
    "It is not as fast as the R20 and the Z5.": (
        "¬(μ_speed(it) ≥ μ_speed(R20) ∨ μ_speed(it) ≥ μ_speed(Z5))"
    ),
    "The K9 seems faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "seems"]',
    "Is the K9 faster than the R20?": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "?"]',
    "The K9 is faster than the R20 if you clean it.": (
        'μ_speed(K9) > μ_speed(R20)  [incomplete: "if"]'
    ),
    "The K9 is 20-30% faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "20-30%"]',
    "The K9 is easier to use than the R20.": "μ_ease(K9, to use) > μ_ease(R20, to use)",
    "The women ate more than men did.": "μ_amount(eat(women)) > μ_amount(eat(men))",
    "Ann is twice taller than Bo.": "μ_height(Ann) = 2 × μ_height(Bo)",
    "The K9 is not as fast as some cars.": "∃x ∈ {car}: μ_speed(K9) < μ_speed(x)",
    "The K9 is superior to the R20.": "μ_quality(K9) > μ_quality(R20)",
    "The K9 might be faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "might"]',
    "I wish the K9 was faster than the R20.": 'μ_speed(K9) > μ_speed(R20)  [incomplete: "wish"]',
}


@pytest.mark.parametrize(("text", "form"), FORMS.items())
def test_form(text, form):
    [found] = [s for s in api.load()(text).structures if s.type not in PLAIN]
    assert found.logical_form == form
    assert found.form["complete"] == ("incomplete" not in form)


@pytest.mark.parametrize("text", [text for text in FORMS if "incomplete" not in FORMS[text]][:8])
def test_entails_gives_a_sentence_the_form_that_predict_does(text):
    [found] = api.load()(text).structures
    assert api.entails([], text).json()["hypothesis"]["formula"] == found.form["formula"]


def test_an_unsure_form_stands_only_if_it_accounts_for_every_word():
    def doubted(text):
        [parse] = load_parser(BUNDLED).parse([Unparsed(text)])
        [found] = bundled_structure_model().analyse(text, parse)
        return written_form(structure_form(text, parse, found, edited=False, sure=False))

    assert doubted("Ann is taller than Bo.") == "μ_height(Ann) > μ_height(Bo)"
    assert doubted("Cy left, and Ann is taller than Bo.") == (
        '?  [incomplete: "taller": the model is unsure which words play which part]'
    )


def test_if_not_raises_a_comparison_unless_it_starts_a_condition():
    def denials(text):
        return [s.negated for s in api.load()(text).structures if s.type not in PLAIN]

    assert denials("The K9 is as good if not better than the R20.") == [False, False]
    assert denials("If not faster than the R20, the K9 is useless.") == [True]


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
        ("tenfold", "times", "", "10", ""),
        ("$50k", "amount", "", "50000", "dollar"),
        ("£1.5m", "amount", "", "1500000", "£"),
        ("30k miles", "amount", "", "30000", "mile"),
        ("5m", "amount", "", "5", "meter"),
        ("40 square feet", "amount", "", "40", "foot**2"),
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


@pytest.mark.parametrize(
    "text", ["five twenty", "a", "3 books", "1/0", "9" * 5000, "0 times", "$", "4k"]
)
def test_not_a_quantity(text):
    assert quantity(text) is None


def test_every_unit_converts():
    assert all(conversion(unit).size > 0 for unit, _ in UNITS.values())
    assert conversion("foot").size == 12 * conversion("inch").size == Fraction("0.3048")
