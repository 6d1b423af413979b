import json
import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cmpwb.structures.assembly import assemble
from cmpwb.structures.constructions import Wording
from cmpwb.structures.decoder import decode
from cmpwb.structures.model import bundled_structure_model, choices
from cmpwb.structures.rules import rule_structures
from cmpwb.structures.scheme import ALLOWED_ROLES
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Span, Word
from cmpwb_store.structure_labels import PLAIN, PREDICATE_TYPES

FORMS = "more as too enough best taller than not at least about 3 $ - a bit it which to ( ) beats"
TAGS = "ADJ ADV NOUN PROPN PRON VERB AUX ADP DET NUM PUNCT"
RELATIONS = "nsubj obj obl amod advmod conj cop case flat nummod xcomp acl:relcl ccomp det punct"


@st.composite
def sentences(draw, most=12):
    """Any tree over words that set off the most code."""
    random = draw(st.randoms(use_true_random=True))
    forms = random.choices(FORMS.split(), k=random.randint(1, most))
    order = random.sample(range(len(forms)), len(forms))
    heads = {node: random.choice(order[:n] or [-1]) for n, node in enumerate(order)}
    words, start = [], 0
    for node, form in enumerate(forms):
        tags = (random.choice(TAGS.split()), random.choice(["_", "JJR", "VBN", "TO"]), "_")
        relation = "root" if heads[node] < 0 else random.choice(RELATIONS.split())
        words.append(Word(start, start + len(form), form, form, *tags, heads[node], relation))
        start += len(form) + 1
    return " ".join(forms), tuple(words)


def check(structure):
    names = [role.role for role in structure.roles]
    assert names.count("figure") == 1
    assert set(names) <= set(ALLOWED_ROLES[structure.type])
    assert structure.logical_form
    said = [role for role in structure.roles if role.head]
    for role in said:
        for span in (role.head, *role.conjuncts):
            assert role.phrase.start <= span.start < span.end <= role.phrase.end
    spans = sorted([structure.predicate, *(role.phrase for role in said)])
    assert all(first.end <= second.start for first, second in pairwise(spans))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(sentences(), st.sampled_from(PREDICATE_TYPES))
def test_any_parse_gives_well_formed_structures(sentence, kind):
    (text, parse), model = sentence, bundled_structure_model()
    wording, node = Wording(parse), len(text) % len(parse)
    candidates, scores = model.score_candidates(wording, node, kind)
    forced = assemble(text, wording, node, kind, choices(candidates, decode(scores, kind)))
    for structure in (forced, *model.analyse(text, parse), *rule_structures(text, parse)):
        check(structure)


@settings(max_examples=3, deadline=None, derandomize=True)
@given(sentences(250))
def test_long_parses_are_analysed_repeatably(sentence):
    model = bundled_structure_model()
    assert model.analyse(*sentence) == model.analyse(*sentence)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Ann is 3 inches taller than Bo.", "μ_height(Ann) = μ_height(Bo) + 3 inches"),
        ("The kettle is not as fast as the stove.", "μ_speed(kettle) < μ_speed(stove)"),
        ("Compared to Perl, Ruby is slower.", "μ_speed(Ruby) < μ_speed(Perl)"),
        (
            "Sony outperforms Canon and Nikon.",
            "μ_quality(Sony) > μ_quality(Canon) ∧ μ_quality(Sony) > μ_quality(Nikon)",
        ),
        ("Much faster than my old one.", "μ_speed(?) ≥ μ_speed(my old one) + much"),
        ("Compared to C++, C# is slower.", "μ_speed(C#) < μ_speed(C++)"),
        ("I bought one too, as well as a case.", None),
    ],
)
def test_ordinary_sentences(parse_text, text, form):
    structures = bundled_structure_model().analyse(text, *parse_text(text))
    assert [s.logical_form for s in structures if s.type not in PLAIN] == ([form] if form else [])


def test_inspection_explains_the_answer_given(parse_text):
    """The words are shuffled, since nothing is overruled where the model is sure."""
    model, overruled, random = bundled_structure_model(), 0, Random(0)
    words = "the new kettle is much faster than my old stove but costs 5 dollars more".split()
    texts = [" ".join(random.sample(words, len(words))) for _ in range(12)]
    for text, parse in zip(texts, parse_text(*texts), strict=True):
        for structure in model.analyse(text, parse):
            inspection = model.inspect(text, parse, structure.predicate)
            assert inspection.structure == structure
            assert inspection.margin >= 0
            assert inspection.runner_up.roles != structure.roles
            shown = json.loads(json.dumps(inspection.json()))
            assert sum(shown["candidates"][0]["roles"].values()) == pytest.approx(1, abs=0.01)
            overruled += bool(shown["overruled"])
    assert overruled
    with pytest.raises(CmpwbError, match="no word at"):
        model.inspect(text, parse, Span(5000, 5001))


def test_loading_the_model_imports_nothing_heavy():
    code = (
        "import sys; from cmpwb.structures.model import bundled_structure_model as load; "
        "load(); assert not {'sklearn', 'ortools', 'torch', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
