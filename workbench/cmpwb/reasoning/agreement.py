"""The scales that one sentence leaves open, and the rest of the text settles.

"The pole is shorter" and "the pole is 2 m" may be about its height or its length.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.language import cues, lexicon
from cmpwb.reasoning import scales
from cmpwb.reasoning.scales import Pole
from cmpwb.reasoning.words import Words
from cmpwb_store.records import Parse, Structure
from cmpwb_store.structure_labels import SCALE_NAMES

_EITHER = {"short": {"length", "height", "distance"}, "long": {"length", "distance"}}
# Of a rent or a score, these say only that there is more or less of it.
_MAGNITUDES = ("high", "low", "great", "big", "large", "small", *cues.OPERATORS, *cues.QUANTIFIERS)
_ABSTRACT = "attribute quantity possession cognition relation state phenomenon time".split()
_HAPPENINGS = ("act", "event", "communication", "time")


class Analysed(NamedTuple):
    text: str
    parse: Parse
    structures: tuple[Structure, ...]


class _Use(NamedTuple):
    """A structure's scale, the `others` that its words allow, and its `things`' head words.

    `word` is its adjective, with the sentence's verbs: to be longer is not to take longer.
    """

    scale: str
    others: set[str]
    things: set[str]
    word: tuple[str, ...]
    direction: int | None


def with_agreed_scales(sentences: Sequence[Analysed]) -> list[Analysed]:
    """An open scale becomes the one on which its things are measured in so many words.

    If there is none, it becomes the first that they are given. And a word that is said of the same
    thing in the same way keeps its scale.
    """
    uses = [_use(Words(text, parse), each) for text, parse, found in sentences for each in found]
    for n, use in enumerate(uses):
        shared = [each for each in uses if each.things & use.things and each.scale in use.others]
        named = {each.scale for each in shared if not each.others}
        named = named or {each.scale for each in shared if each.word and each.others < use.others}
        same = [each for each in uses[:n] if each.word == use.word and each.things & use.things]
        if use.word and same:
            uses[n] = use._replace(scale=same[0].scale, direction=same[0].direction)
        elif n and use.things == {"it"} and use.scale == "amount":
            uses[n] = use._replace(scale=uses[n - 1].scale)
        elif shared and len(named) < 2:
            uses[n] = use._replace(scale=named.pop() if named else shared[0].scale)
    agreed = iter(uses)

    def settled(structure: Structure) -> Structure:
        use = next(agreed)
        return structure._replace(scale=use.scale or None, direction=use.direction)

    return [each._replace(structures=tuple(map(settled, each.structures))) for each in sentences]


def _use(w: Words, s: Structure) -> _Use:
    heads = [w.at(role.head) for role in s.roles if role.role in ("figure", "ground") and role.head]
    kind = w.kind(heads[0][-1]) if heads and heads[0] and w.tag(heads[0][-1]) == "NOUN" else ""
    scale, word, things = s.scale or "", _word(w, s), {w.noun(run) for run in heads}
    verbs = [w.verb(n) for n in w.all if w.tag(n) == "VERB"]
    unnamed = s.type in ("measurement_implicit", "change") and not s.role("scale")
    others, wanted = _EITHER.get(word, set()), scales.dimension(scale)
    if kind in _ABSTRACT and (unnamed or word in _MAGNITUDES) and cues.MEASURING.isdisjoint(verbs):
        others = {n for n in SCALE_NAMES[1:] if not wanted or scales.dimension(n) in (wanted, "")}
        things = {f"amount of {w.noun(heads[0])}"}
    elif kind in _HAPPENINGS and others:
        others = others | {"duration"}
    elif s.type == "measurement_implicit" and unnamed and wanted == "length":
        others = {name for name in SCALE_NAMES if scales.dimension(name) == "length"}
    adjective = (word, *verbs) if _is_adjective(word) else ()
    return _Use(scale, others if scale in others else set(), things, adjective, s.direction)


def _is_adjective(word: str) -> bool:
    small = word in cues.OPERATORS or word in cues.QUANTIFIERS
    return not small and bool(lexicon.word_class(word, "ADJ"))


def _word(w: Words, s: Structure) -> str:
    """The plain adjective that names its scale, if one does."""
    role, ground = s.role("scale"), s.role("ground")
    span = role and role.head
    if not span or (ground and ground.head and ground.head < span):
        span = s.predicate
    return lexicon.adjective_of(span.of(w.text))


def adjective_poles(sentences: Sequence[Analysed]) -> dict[str, Pole]:
    """Before a noun, an adjective has no structure. It gets the scale that it has elsewhere."""
    poles: dict[str, Pole] = {}
    for text, parse, structures in sentences:
        w = Words(text, parse)
        for node in w.all:
            if w.form(node - 1) in cues.BOOSTERS and w.tag(node) == "ADJ":
                poles.setdefault(w.lower[node], scales.own_pole(w.lower[node]))
        for each in structures:
            word = _word(w, each)
            if _is_adjective(word):
                own = each.scale in (None, "own") or each.type.startswith("measurement")
                pole = scales.own_pole(word) if own else Pole(each.scale or "", each.direction or 1)
                poles[word] = poles.get(word, pole) if own else pole
    for word, (scale, sign) in list(poles.items()):
        for opposite in lexicon.opposites(word):
            poles.setdefault(opposite, Pole(scale, -sign))
    return poles
