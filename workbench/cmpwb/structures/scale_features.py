"""What a structure's words suggest about its scale: the grading word, and what it is said of."""

from collections.abc import Iterator, Sequence

from cmpwb.language import lexicon
from cmpwb.structures.assembly import Choice
from cmpwb.structures.constructions import Wording
from cmpwb_store.structure_labels import SCALE_NAMES

POLES = tuple((scale, direction) for scale in SCALE_NAMES for direction in (1, -1))
_NEAR = 6


def scale_word(predicate: int, chosen: Sequence[Choice]) -> int:
    return next((c.head for c in chosen if c.role == "scale" and c.head is not None), predicate)


def scale_features(wording: Wording, predicate: int, chosen: Sequence[Choice]) -> list[str]:
    node = scale_word(predicate, chosen)
    base = lexicon.adjective_of(wording.lemmas[node])
    way = f"{lexicon.opposites(base)[:1] == (base,)} {round(lexicon.polarity(base) * 3)}"
    setting = [*_setting(wording, predicate, chosen)]
    near = range(max(node - _NEAR, 0), min(node + _NEAR + 1, len(wording.words)))
    return [
        f"word {base}",
        f"form {wording.lower[node]}",
        f"stem {base[:4]}",
        f"class {lexicon.word_class(base, 'ADJ') or lexicon.word_class(base, wording.tags[node])}",
        f"attribute {lexicon.attribute(base)} {way}",
        f"way {way}",
        f"tag {wording.words[node].xpos}",
        f"next {base} {wording.form(node + 1)}",
        f"predicate {wording.lemmas[predicate]} {base}",
        *setting,
        *(f"{base} {fact}" for fact in setting),
        *dict.fromkeys(f"near {wording.lemmas[n]}" for n in near if wording.tags[n] != "PROPN"),
    ]


def _setting(wording: Wording, predicate: int, chosen: Sequence[Choice]) -> Iterator[str]:
    verbs = [n for n in wording.ancestors(predicate)[:4] if wording.tags[n] == "VERB"]
    yield f"verb {wording.lemmas[verbs[0]] if verbs else None}"
    for role, head, argument in chosen:
        if head is not None:
            kind = "unit" if argument == "amount_value" else "scale" if role == "scale" else "thing"
            lemma = "0" if wording.is_number(head) else wording.lemmas[head]
            yield f"{kind} {wording.form(head - 1) if lemma == '0' else ''}{lemma}"
            if role == "figure":
                yield f"figure {wording.words[head].xpos} {lexicon.word_class(lemma, 'NOUN')}"
