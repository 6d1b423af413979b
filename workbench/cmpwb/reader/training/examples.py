"""Labelled reviews and labelled pairs as training examples, with each label put on its words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from cmpwb.reader.scheme import BEATS, COMPARED, RELATIONS, REPLACES, SAME, TIES
from cmpwb.reader.scoring import THIS
from cmpwb.reader.words import Words, shape, split_words, subject_words
from cmpwb_store.claims import Claim, Party
from cmpwb_store.records import Labels, Record, Span

# "~" is a difference that favours neither side.
_SIGNS = {">": BEATS, "=": TIES, "~": COMPARED}
_ARTICLES = frozenset("the a an my of and s for with in by old new".split())


class Token(NamedTuple):
    """A word with its labels. `product` indexes the example's products, where 0 is the subject.

    `cues` and `aspects` index its facts. An `unsure` word may be a name that nobody labelled.
    """

    form: str
    gap: int
    sentence: int
    product: int = 0
    opens: bool = False
    cues: tuple[int, ...] = ()
    aspects: tuple[int, ...] = ()
    unsure: bool = False
    listed: bool = False


class Fact(NamedTuple):
    first: int
    second: int
    relation: int


@dataclass(frozen=True)
class Example:
    """`named` says of each product whether it has a name.

    `answers` are the outputs that its labels speak of. A labelled review lists all its facts. A
    record of labelled pairs speaks only of those in `judged`, each (one, other, compared). A
    correction speaks only of its `facts` and of those that it `denied`.
    """

    id: str
    subject: str | None
    tokens: tuple[Token, ...]
    named: tuple[bool, ...]
    facts: tuple[Fact, ...]
    judged: tuple[tuple[int, int, bool], ...] | None = None
    answers: tuple[int, ...] = (BEATS, TIES, REPLACES)
    denied: tuple[Fact, ...] = ()


def review_example(record: Record, spellings: Mapping[str, Sequence[str]] | None = None) -> Example:
    """A claim whose side is not in the text is left out.

    Labels that come with each name's other `spellings` also list the neutral differences.
    """
    text, subject, labels = record.text, record.subject, record.labels or Labels()
    words = split_words(text)
    tokens = _plain_tokens(words)
    ends = [end for c in labels.claims for end in (c.one, c.other)]
    ends += [end for move in labels.moves for end in move]
    sides = [THIS, *dict.fromkeys(side for side in (*labels.others, *ends) if side != THIS)]
    cues = [_places(text, words, claim.cue) for claim in labels.claims]

    own = subject_words(subject)
    typed = [
        (side, name) for side in sides[1:] for name in (side, *(spellings or {}).get(side, ()))
    ]
    for side, name in sorted(typed, key=lambda each: (each[0][:1] == "?", -len(each[1]))):
        places = [p for p in _places(text, words, name.removeprefix("?")) if _free(tokens, p)]
        if side[:1] == "?":
            near = [p for c, ps in zip(labels.claims, cues, strict=True) if side in c for p in ps]
            places = sorted(places, key=lambda p: _distance(p, near))[:1]
        elif subject_words(side) <= own:
            # An earlier "Accord" in a review of the Accord: only the context tells which is meant.
            near = [p for c, ps in zip(labels.claims, cues, strict=True) if side in c for p in ps]
            places.sort(key=lambda p: _distance(p, near))
            for place in places[1:]:
                _mark(tokens, place, unsure=True)
            places = places[:1]
        for place in places:
            _mention(tokens, place, sides.index(side))
    if spellings is None:
        _short_forms(tokens, sides, own)

    where = {n: [p for k, p in mention_runs(tokens) if k == n] for n in range(1, len(sides))}
    facts: list[Fact] = []
    for claim, places in zip(labels.claims, cues, strict=True):
        one, other = sides.index(claim.one), sides.index(claim.other)
        if one == other or not all(where.get(side, True) for side in (one, other)):
            continue
        near = [*where.get(one, ()), *where.get(other, ())]
        for cue in sorted(places, key=lambda p: _distance(p, near))[:1]:
            near = [cue]
            for i in cue:
                tokens[i] = tokens[i]._replace(cues=(*tokens[i].cues, len(facts)))
        aspects = _places(text, words, claim.aspect)
        for i in min(aspects, key=lambda p: _distance(p, near), default=()):
            tokens[i] = tokens[i]._replace(aspects=(*tokens[i].aspects, len(facts)))
        facts.append(Fact(one, other, _SIGNS[claim.sign]))
    for source, target in labels.moves:
        one, other = sides.index(target), sides.index(source)
        if one != other and all(where.get(side, True) for side in (one, other)):
            facts.append(Fact(one, other, REPLACES))
    named = tuple(side[:1] != "?" for side in sides)
    answers = (BEATS, TIES, REPLACES, *(() if spellings is None else (COMPARED, SAME)))
    return Example(record.id, subject, tuple(tokens), named, tuple(facts), None, answers)


def pair_example(record: Record, answers: tuple[int, ...]) -> Example:
    """A sentence with labelled pairs. Names outside its mentions are not labelled either way.

    A pair that stands twice, with each winner, is a split verdict.
    """
    words = split_words(record.text, [])
    tokens = [t._replace(unsure=shape(t.form) > 0) for t in _plain_tokens(words)]
    products: list[int] = []
    for mention in record.mentions or ():
        place = words.within(mention.span) if mention.span else range(0)
        if record.subject and mention.entity == record.subject:
            products.append(0)
        elif place and _free(tokens, place):
            products.append(max([0, *products]) + 1)
            _mark(tokens, range(max(0, place[0] - 2), min(len(tokens), place[-1] + 3)), unsure=True)
            _mention(tokens, place, products[-1])
        else:
            products.append(-1)
    facts, judged = [], []
    for pair in record.pairs:
        one, other = products[pair.a], products[pair.b]
        if pair.label is not None and min(one, other) >= 0 and one != other:
            judged.append((one, other, bool(pair.label)))
            if pair.winner:
                facts.append(Fact(*((one, other) if pair.winner == "a" else (other, one)), BEATS))
    named = (True,) * (max([0, *products]) + 1)
    return Example(
        record.id, record.subject, tuple(tokens), named, tuple(facts), tuple(judged), answers
    )


def corrected_example(record: Record, about: Claim, now: Claim | None) -> Example:
    """One correction: the model said `about`, and what holds is `now`, if anything."""
    words = split_words(record.text)
    near = words.within(about.quote_span)
    tokens = [token._replace(unsure=True) for token in _plain_tokens(words)]
    products: dict[Party, int] = {}
    for side in (side for claim in (about, now) if claim for side in (claim.first, claim.second)):
        place = words.within(side.span) if side.span and not side.subject else range(0)
        if side not in products and place and _free(tokens, place):
            products[side] = len(products) + 1
            _mention(tokens, place, products[side])
            near = range(min(near.start, place.start), max(near.stop, place.stop))

    def fact(claim: Claim) -> Fact:
        one, other = (products.get(side, 0) for side in (claim.first, claim.second))
        return Fact(one, other, RELATIONS.index(claim.relation))

    facts = tuple(f for f in [now and fact(now)] if f and f.first != f.second)
    sentences = {tokens[i].sentence for i in near}
    kept = tuple(token for token in tokens if token.sentence in sentences)
    named = (True, *(side.entity is not None for side in products))
    denied = tuple({fact(about)} - set(facts))
    return Example(record.id, record.subject, kept, named, facts, (), denied=denied)


def mention_runs(tokens: Sequence[Token]) -> Iterator[tuple[int, range]]:
    """Each mention's product, and its words."""
    for first, token in enumerate(tokens):
        if token.opens:
            end = first + 1
            while end < len(tokens) and tokens[end].product and not tokens[end].opens:
                end += 1
            yield token.product, range(first, end)


def _plain_tokens(words: Words) -> list[Token]:
    return list(map(Token, words.forms, words.gaps.tolist(), words.sentences.tolist()))


def _places(text: str, words: Words, phrase: str) -> list[range]:
    """Where the phrase stands as whole words, in any case; failing that, inside longer ones."""
    if not phrase.strip():
        return []
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    found = list(re.finditer(rf"(?<![^\W_]){pattern}(?:s|es)?(?![^\W_])", text, re.I))
    if len(phrase) < 3:
        found = [match for match in found if match[0] == phrase]
    found = found or list(re.finditer(pattern, text, re.I))[:1]
    return [words.within(Span(*match.span())) for match in found]


def _short_forms(tokens: list[Token], sides: Sequence[str], own: frozenset[str]) -> None:
    """Labels list only "Toyota Camry", but a later "Camry" mentions it too."""
    owners: dict[str, set[int]] = {}
    for product, side in enumerate(sides[1:], 1):
        if side[:1] != "?":
            for word in subject_words(side) - _ARTICLES:
                owners.setdefault(word, set()).add(product)

    def owner(i: int) -> tuple[int, ...]:
        return () if tokens[i].product else tuple(sorted(owners.get(tokens[i].form.lower(), ())))

    for products, run in [(k, list(g)) for k, g in groupby(range(len(tokens)), owner) if k]:
        place, forms = range(run[0], run[-1] + 1), [tokens[i].form for i in run]
        if all(form.lower() in own for form in forms) or not any(map(shape, forms)):
            continue
        beside = tokens[max(0, run[0] - 1) : run[-1] + 2]
        vague = all(form.isdigit() or len(form) < 2 for form in forms)
        if len(products) > 1 or vague or any(token.form.lower() in own for token in beside):
            _mark(tokens, place, unsure=True)
        else:
            _mention(tokens, place, products[0])


def _free(tokens: Sequence[Token], place: range) -> bool:
    return not any(tokens[i].product for i in place)


def _mark(tokens: list[Token], place: range, *, unsure: bool) -> None:
    for i in place:
        if not tokens[i].product:
            tokens[i] = tokens[i]._replace(unsure=unsure)


def _mention(tokens: list[Token], place: range, product: int) -> None:
    for i in place:
        tokens[i] = tokens[i]._replace(product=product, opens=i == place[0], unsure=False)


def _distance(place: range, others: Sequence[range]) -> int:
    return min((max(o[0] - place[-1], place[0] - o[-1], 0) for o in others), default=0)
