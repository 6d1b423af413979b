"""Whatever words and structures a sentence has, it is read or refused."""

from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from cmpwb.reasoning import forms as f
from cmpwb.reasoning.agreement import Analysed
from cmpwb.reasoning.notation import written, written_form
from cmpwb.reasoning.structure_forms import structure_form
from cmpwb.reasoning.texts import meanings
from cmpwb.structures.scheme import ALLOWED_ROLES
from cmpwb_store.records import Role, Span, Structure, Word
from cmpwb_store.structure_labels import ARGUMENT_TYPES, PREDICATE_TYPES

WORDS = (
    "more as best taller than not no every one of the a an 3 half $ % - , . ? and or nor if it 's "
    "is was has there in to Ann books points very former compared doubled mine last year that"
).split()
TAGS = "ADJ ADV NOUN PROPN PRON VERB AUX ADP DET NUM PUNCT".split()
SCALES = (None, "own", "number", "amount", "time", "height", "rank", "price")


def sentence(random):
    forms = random.choices(WORDS, k=random.randint(1, 12))
    text, parse, start = " ".join(forms), [], 0
    for form in forms:
        tags = (random.choice(TAGS), random.choice(["_", "VBN", "NNS"]), "_")
        parse.append(Word(start, start + len(form), form, form, *tags, len(parse) - 1, "dep"))
        start += len(form) + 1
    structures = []
    for _ in range(random.randint(0, 2)):
        cuts = [0, *(n for n in range(1, len(parse)) if random.random() < 0.6), len(parse)]
        pieces = [parse[a:b] for a, b in pairwise(cuts)]
        random.shuffle(pieces)
        predicate, *spans = [(p[-1].span, Span(p[0].start, p[-1].end)) for p in pieces]
        kind = random.choice(PREDICATE_TYPES)
        roles = [
            Role(name, spans[-1][0], random.choice(ARGUMENT_TYPES), spans.pop()[1])
            for name in ALLOWED_ROLES[kind]
            if spans and random.random() < 0.6
        ]
        counterpart = spans.pop()[1] if spans and random.random() < 0.5 else None
        about = tuple(span for _, span in spans if random.random() < 0.5)
        measured = (random.choice(SCALES), random.choice([1, -1]), counterpart, about)
        denied = random.random() < 0.2
        structures.append(Structure(predicate[0], kind, (*roles,), denied, None, None, *measured))
    return Analysed(text, tuple(parse), tuple(structures))


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.randoms(use_true_random=True))
def test_every_form_can_be_written_and_has_no_free_variable(random):
    sentences = [sentence(random), sentence(random)]
    for text, parse, structures in sentences:
        for structure in structures:
            form = structure_form(text, parse, structure, edited=False)
            assert written_form(form) and not f.free_variables(form.formula)
    for meaning in meanings(sentences):
        if not isinstance(meaning, f.Gap):
            assert written(meaning.formula) and not f.free_variables(meaning.formula)
