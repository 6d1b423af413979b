"""Logical forms, phrases, bounds and negation, from parses and roles given by hand."""

from types import SimpleNamespace

import pytest

from cmpwb.pairs.format1.cues import _negated
from cmpwb.structures.assembly import Choice, assemble
from cmpwb.structures.constructions import Wording
from cmpwb.structures.rules import rule_structures

ANN_IS = "Ann/PROPN/{0}/nsubj is=be/AUX/{0}/cop"


@pytest.mark.parametrize(
    ("notation", "form"),
    [
        (
            f"{ANN_IS.format(5)} 3/NUM/4/nummod inches=inch/NOUN/5/obl taller/ADJ:JJR/0/root "
            "than/ADP/7/case Bo/PROPN/5/obl",
            "μ_height(Ann) = μ_height(Bo) + 3 inches",
        ),
        (
            f"{ANN_IS.format(3)} taller/ADJ:JJR/0/root than/ADP/6/case 5/NUM/6/nummod "
            "feet=foot/NOUN/3/obl",
            "μ_height(Ann) > 5 feet",
        ),
        (
            f"{ANN_IS.format(5)} not/PART/5/advmod as/ADV/5/advmod fast/ADJ/0/root as/ADP/7/case "
            "Bo/PROPN/5/obl",
            "μ_speed(Ann) < μ_speed(Bo)",
        ),
        (
            f"{ANN_IS.format(4)} no/ADV/4/advmod smaller/ADJ:JJR/0/root than/ADP/6/case "
            "Bo/PROPN/4/obl",
            "μ_size(Ann) ≥ μ_size(Bo)",
        ),
        (
            f"{ANN_IS.format(5)} much/ADV/4/advmod less/ADV/5/advmod intelligent/ADJ/0/root",
            "μ_intelligence(Ann) ≤ μ_intelligence(?) − much",
        ),
        (
            f"{ANN_IS.format(6)} about/ADV/4/advmod twice/ADV/6/advmod as/ADV/6/advmod "
            "heavy/ADJ/0/root as/ADP/8/case Bo/PROPN/6/obl",
            "μ_weight(Ann) ≈ 2 × μ_weight(Bo)",
        ),
        (
            "The/DET/2/det women/NOUN/3/nsubj ate=eat/VERB/0/root more/ADJ:JJR/3/obj "
            "than/SCONJ/7/mark men/NOUN/7/nsubj did=do/AUX/4/advcl",
            "μ_amount(eat(women)) > μ_amount(eat(men))",
        ),
        (
            f"{ANN_IS.format(4)} the/DET/4/det tallest/ADJ:JJS/0/root in/ADP/7/case "
            "her/PRON/7/nmod:poss class/NOUN/4/obl",
            "∀x ∈ {in her class}, x ≠ Ann: μ_height(Ann) > μ_height(x)",
        ),
        (
            f"{ANN_IS.format(4)} too/ADV/4/advmod tall/ADJ/0/root to/PART/6/mark fit/VERB/4/advcl",
            "μ_height(Ann) > max{d : fit}",
        ),
        (
            f"{ANN_IS.format(3)} tall/ADJ/0/root enough/ADV/3/advmod",
            "μ_height(Ann) ≥ min{d : acceptable}",
        ),
        (f"{ANN_IS.format(3)} tall/ADJ/0/root", "μ_height(Ann) ≥ pos_height"),
        (
            f"{ANN_IS.format(7)} at/ADP/4/case least/ADJ:JJS/5/nmod 5/NUM/6/nummod "
            "feet=foot/NOUN/7/obl tall/ADJ/0/root",
            "μ_height(Ann) ≥ 5 feet",
        ),
        (f"{ANN_IS.format(4)} 5/NUM/4/nummod feet=foot/NOUN/0/root", "μ_length(Ann) = 5 feet"),
    ],
)
def test_logical_form(by_hand, notation, form):
    [structure] = rule_structures(*by_hand(notation))
    assert structure.logical_form == form


def test_a_subcomparative_has_two_scales(by_hand):
    text, parse = by_hand(
        f"{ANN_IS.format(3)} taller/ADJ:JJR/0/root than/SCONJ/8/mark the/DET/6/det "
        "bed/NOUN/8/nsubj is=be/AUX/8/cop long/ADJ/3/advcl"
    )
    choices = [
        Choice("figure", 0, "individual"),
        Choice("ground", 5, "individual"),
        Choice("scale", 7, "scale_implicit"),
    ]
    structure = assemble(text, Wording(parse), 2, "greater", choices)
    assert structure.logical_form == "μ_height(Ann) > μ_length(bed)"


def test_phrases_hold_their_conjuncts_and_leave_out_other_arguments(by_hand):
    text, parse = by_hand(
        "Big/ADJ/2/amod dogs/NOUN/5/nsubj and/CCONJ/4/cc cats/NOUN/2/conj need/VERB/0/root "
        "better/ADJ:JJR/7/amod dry/ADJ/8/amod food/NOUN/5/obj than/ADP/10/case mice/NOUN/8/nmod "
        "or/CCONJ/12/cc rats/NOUN/10/conj ./PUNCT/5/punct"
    )
    choices = [Choice("figure", 7, "individual"), Choice("ground", 9, "individual")]
    figure, ground = assemble(text, Wording(parse), 5, "greater", choices).roles
    assert (figure.phrase.of(text), ground.phrase.of(text)) == ("dry food", "mice or rats")
    assert [span.of(text) for span in ground.conjuncts] == ["rats"]


@pytest.mark.parametrize(
    ("notation", "negated"),
    [
        ("I/PRON/4/nsubj do/AUX/4/aux not/PART/4/advmod {verb}/VERB/0/root", True),
        ("I/PRON/4/nsubj do/AUX/4/aux really/ADV/4/advmod {verb}/VERB/0/root", False),
    ],
)
def test_negation_passes_through_verbs_of_opinion_only(by_hand, notation, negated):
    clause = " it/PRON/7/nsubj is=be/AUX/7/cop better/ADJ:JJR/4/ccomp"
    for verb, expected in (("think", negated), ("deny", False)):
        [structure] = rule_structures(*by_hand(notation.format(verb=verb) + clause))
        assert structure.negated == expected


def test_format_1_models_still_see_if_not_as_a_denial(by_hand):
    text, parse = by_hand(
        "It/PRON/3/nsubj is=be/AUX/3/cop good/ADJ/0/root if/SCONJ/6/mark not/PART/6/advmod "
        "better/ADJ:JJR/3/advcl than/ADP/8/case Bo/PROPN/6/obl"
    )
    [better] = [s for s in rule_structures(text, parse) if s.type == "greater"]
    assert not better.negated and _negated(SimpleNamespace(parse=parse), better)


def test_a_denial_that_the_structure_lacks_leaves_the_form_unsaid(by_hand):
    text, parse = by_hand(
        "never/ADV/2/advmod sell/VERB/0/root them/PRON/2/obj goods/NOUN/2/obj better/ADJ:JJR/4/acl"
    )
    structure = assemble(text, Wording(parse), 4, "greater", [Choice("figure", 3, "individual")])
    assert structure.logical_form == (
        '?  [incomplete: "never sell them goods better": it is unclear what is denied]'
    )
