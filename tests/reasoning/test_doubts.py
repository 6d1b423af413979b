"""Where the words do not bear a role out, a form says `?` or marks it, and does not guess."""

from fractions import Fraction

import pytest

import cmpwb as api
from cmpwb.reasoning.quantities import quantity
from cmpwb_store.structure_labels import MEASUREMENTS, PLAIN

BEST = "∀x ∈ {{{0}}}, x ≠ {1}: μ_quality({1}) > μ_quality(x)"
RIGHT = {
    "The K9 is $5k cheaper than the R20.": "μ_price(K9) ≤ μ_price(R20) − $5k",
    "The K9 costs more than expected.": "μ_price(K9) > max{d : expected}",
    "The K9 lasts as long as the R20.": "μ_duration(last(K9)) ≥ μ_duration(last(R20))",
    "The K9 is better than the 3 series.": "μ_quality(K9) > μ_quality(3 series)",
    "The best part is the lens.": BEST.format("part", "lens"),
    "The K9 has the best battery life I have ever seen.": BEST.format(
        "battery life that I have ever seen", "battery life(K9)"
    ),
    "Ann runs the fastest.": "∀x, run(x), x ≠ Ann: μ_speed(run(Ann)) > μ_speed(run(x))",
}
# Each sentence's formula, and words that its mark must name.
MARKED = {
    "The room was small, to say the least.": ("?", "to say the least"),
    "We were more than happy with the room.": ("?", "more than happy"),
    "It works for the most part.": ("?", "the most part"),
    "The K9 costs less than $50k.": ("μ_price(K9) < $50k", "costs"),
    "The K9 is 20-30% faster than the R20.": ("μ_speed(K9) > μ_speed(R20)", "20-30%"),
    "I waited no more than 30 minutes.": ("μ_duration(?) ≤ 30 minutes", "I waited"),
    "The K9 seems faster than the R20.": ("μ_speed(K9) > μ_speed(R20)", "seems"),
    "I use maps more than music.": ("μ_?(?) > μ_?(?(music))", "I use maps"),
    "The game is harder than the R20.": ("μ_hardness(game) > μ_hardness(?(R20))", "harder"),
    "The room was bigger than I expected with two beds.": (
        "μ_size(room) > max{d : I expected}",
        "with two beds",
    ),
    "The best thing is that it floats.": (BEST.format("thing", "?"), "it floats"),
    "This is the best phone I have owned and my third.": (
        BEST.format("phone that I have owned", "This"),
        "and my third",
    ),
    "I like the K9 the best.": ("∀x, x ≠ ?: μ_quality(?) > μ_quality(x)", "I like the K9"),
    "The K9 and the R20 are the best.": (
        "∀x, x ≠ K9 and the R20: μ_quality(K9 and the R20) > μ_quality(x)",
        "K9 and the R20",
    ),
    "They serve some of the best soup I have ever had.": (
        "μ_number({x : soup(x) ∧ that(x, I have ever had) ∧ μ_quality(x) > μ_quality(?)})"
        " ≤ neg_number",
        "They serve some of",
    ),
    "The K9 is the best looking phone.": ("∀x, x ≠ K9: μ_?(K9) > μ_?(x)", "best looking"),
    "It is the most fuel efficient car.": ("∀x, x ≠ It: μ_?(It) > μ_?(x)", "most fuel efficient"),
    "There are not many more ways to win than this.": ("?", "not many more"),
}


def comparisons(text):
    return [s for s in api.load()(text).structures if s.type not in (*PLAIN, *MEASUREMENTS)]


@pytest.mark.parametrize(("text", "form"), RIGHT.items())
def test_a_form_that_the_words_bear_out_is_complete(text, form):
    [found] = comparisons(text)
    assert (found.logical_form, found.form["complete"]) == (form, True)


@pytest.mark.parametrize(("text", "expected"), MARKED.items())
def test_what_is_in_doubt_is_unsaid_or_marked(text, expected):
    [found] = comparisons(text)
    formula, _, mark = found.logical_form.partition("  [incomplete: ")
    assert formula == expected[0] and expected[1] in mark
    assert not found.form["complete"]


def test_if_not_raises_a_comparison_unless_it_starts_a_condition():
    equal, raised = comparisons("The K9 is as good if not better than the R20.")
    assert not equal.negated and not raised.negated
    assert raised.logical_form.startswith("μ_quality(K9) > μ_quality(R20)  [incomplete:")
    assert '"if not"' in raised.logical_form
    [condition] = comparisons("If not faster than the R20, the K9 is useless.")
    assert condition.negated


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$50k", 50_000, "dollar"),
        ("£1.5m", 1_500_000, "£"),
        ("30k miles", 30_000, "mile"),
        ("5m", 5, "meter"),
    ],
)
def test_a_letter_may_multiply_an_amount(text, value, unit):
    found = quantity(text)
    assert (found.value, found.unit) == (Fraction(value), unit)


def test_a_bare_k_is_not_an_amount():
    assert quantity("4k") is None


def test_entails_does_not_read_part_of_an_amount():
    premises = ["The K9 costs $50k."]
    assert api.entails(premises, "The K9 costs less than $100.").answer != "yes"
