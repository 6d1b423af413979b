import pytest

from cmpwb.structures.editing import with_role, without_role
from cmpwb.structures.rules import rule_structures
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Role, Span


@pytest.fixture
def sentence(by_hand):
    text, parse = by_hand(
        "Ann/PROPN/3/nsubj is=be/AUX/3/cop taller/ADJ:JJR/0/root than/ADP/7/case "
        "her/PRON/7/nmod:poss old/ADJ/7/amod coach/NOUN/3/obl"
    )
    return text, parse, *rule_structures(text, parse)


def test_a_word_changes_role_and_the_rest_follows(sentence):
    text, parse, _ = sentence
    swapped = with_role(*sentence, "figure", parse[6].span)
    assert swapped.logical_form == "μ_height(her old coach) > μ_height(?)"
    swapped = with_role(text, parse, swapped, "ground", parse[0].span)
    assert swapped.logical_form == "μ_height(her old coach) > μ_height(Ann)"


def test_there_is_always_a_figure(sentence):
    edits = [
        without_role(*sentence, "figure"),
        with_role(*sentence, "figure", None),
        with_role(*sentence, "ground", Span(0, 3)),
    ]
    assert {edit.role("figure") for edit in edits} == {Role("figure", None)}


def test_removing_a_role_keeps_the_given_negation(sentence):
    text, parse, structure = sentence
    edited = without_role(text, parse, structure._replace(negated=True), "ground")
    assert edited.logical_form == "μ_height(Ann) ≤ μ_height(?)"


@pytest.mark.parametrize(
    ("role", "head", "message"),
    [
        ("domain", Span(0, 3), "takes no domain"),
        ("ground", None, "needs a word"),
        ("figure", Span(90, 95), "needs a word"),
        ("ground", Span(7, 13), "its own argument"),
    ],
)
def test_what_the_scheme_forbids_is_refused(sentence, role, head, message):
    with pytest.raises(CmpwbError, match=message):
        with_role(*sentence, role, head)
