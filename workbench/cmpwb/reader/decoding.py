"""From the networks' answers to a review's names and claims."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from cmpwb.language.entities import EntityList, name_key
from cmpwb.language.sentences import split_sentences
from cmpwb.reader import scheme
from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.reader import Reader, Window
from cmpwb.reader.sides import find_sides, products, subject_party
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.reader.weighing import Weighed, consult_referee, same_product, weigh
from cmpwb.reader.wording import Wording, own_share, wordings
from cmpwb.reader.words import Array, Words, split_words
from cmpwb_store.claims import Claim, Party, Reading, Relation
from cmpwb_store.records import Mention, Record, Span

# Claims less likely than this are not kept at all.
FLOOR = 0.05
_QUOTE_CHARS = 500
_POINTING = re.compile(r"\b(?:this|these|it|its|they|mine|ours|both|also|too)\b", re.IGNORECASE)


class _Found(NamedTuple):
    """A side of None is the subject. `evidence` is what its probability was made from."""

    relation: int
    probability: float
    first: Party | None
    second: Party | None
    wordings: list[Wording]
    evidence: Array


def read_review(reader: Reader, record: Record, known: EntityList | None) -> Reading:
    """The mentions that a record brings count as listed."""
    return read_with_evidence(reader, record, known)[0]


def read_with_evidence(
    reader: Reader, record: Record, known: EntityList | None
) -> tuple[Reading, dict[Claim, Array]]:
    text, subject = record.text, record.subject
    if record.trees:
        return Reading(), {}
    sentences = list(split_sentences(text))
    words = split_words(text, sentences)
    listed = list(record.mentions or (known.find(text) if known else ()))
    own = subject and ((known and known.subject(subject)) or subject)
    windows = [
        weigh(reader, window, here, subject)
        for window in (
            reader.windows(words, listed_words(words, listed), subject) if sentences else ()
        )
        if (here := find_sides(text, words, window, _near(listed, words, window), own))
    ]
    sides = [side for weighed in windows for side in weighed.sides]
    renamed = products([side.party for side in sides], same_product(windows), known)
    found: list[_Found] = []
    for weighed in windows:
        consult_referee(reader, words, weighed, subject, lambda p: renamed.get(p, p).entity)
        found += _likely(words, weighed, renamed)
    names = {renamed[s.party] for s in sides if s.party.entity and s.confidence > 0.5}
    claims: dict[Claim, Array] = {}
    taken = {i for side in sides if side.party.span for i in words.within(side.party.span)}
    for each in _best(found, renamed):
        for cue, aspect in each.wordings:
            ends = [p and renamed.get(p, p) for p in (each.first, each.second)]
            quote = _quote(sentences, [cue, aspect, *(p.span for p in ends if p)])
            free = [i for i in words.within(quote) if i not in taken]
            unsaid = (
                subject_party(text, words, subject, own, free) if subject and own else Party(None)
            )
            words_of_cue = cue and cue.of(text)
            about = aspect.of(text) if aspect else implied_aspect(words_of_cue)
            claim = Claim(
                cast(Relation, scheme.RELATIONS[each.relation]),
                round(each.probability, 4),
                ends[0] or unsaid,
                ends[1] or unsaid,
                about,
                about.lower(),
                words_of_cue,
                quote.of(text),
                quote.start,
                cue and cue.start,
            )
            claims[claim] = each.evidence
    kept = _distinct(claim for claim in claims if not _about_another(claim, claims))
    return Reading(tuple(sorted(names, key=lambda p: p[3:])), tuple(kept)), claims


def listed_words(words: Words, listed: Sequence[Mention]) -> Array:
    marks = np.zeros(len(words.forms), bool)
    for mention in listed:
        if mention.span:
            marks[words.within(mention.span)] = True
    return marks


def _near(listed: Sequence[Mention], words: Words, window: Window) -> list[Mention]:
    whole = words.span(window.words[1], window.words[-1])
    return [mention for mention in listed if mention.span and mention.span.overlaps(whole)]


def _likely(words: Words, weighed: Weighed, renamed: dict[Party, Party]) -> Iterator[_Found]:
    probabilities, roles = weighed.probabilities, weighed.roles

    def names(row: int) -> tuple[object, ...]:
        return tuple(p and (renamed.get(p, p).entity or p) for p in weighed.parties(row))

    wins = np.flatnonzero(probabilities[:, scheme.BEATS] >= MIN_PROBABILITY)
    won = {names(row): row for row in wins[probabilities[wins, scheme.BEATS].argsort()].tolist()}
    for row, relation in np.argwhere(probabilities >= FLOOR).tolist():
        (one, other), marks = weighed.parties(row), roles[row]
        if relation == scheme.TIES and weighed.pairs[row, 0] > weighed.pairs[row, 1]:
            one, other = other, one
        if relation == scheme.BEATS and names(row) in won and names(row)[::-1] in won:
            marks = own_share(marks, roles[won[names(row)[::-1]]])
        moved = relation == scheme.REPLACES
        yield _Found(
            relation,
            float(probabilities[row, relation]),
            one,
            other,
            [Wording(None, None)] if moved else wordings(words, weighed.window, marks),
            weighed.evidence[row, relation],
        )


def _best(found: list[_Found], renamed: dict[Party, Party]) -> list[_Found]:
    """One probability for what holds between two products: that of their likeliest mentions."""

    def product(party: Party | None) -> object:
        return party and (name_key(renamed[party].entity or "") if party.entity else party.span)

    best: dict[tuple[object, ...], _Found] = {}
    for each in sorted(found, key=lambda each: -each.probability):
        one, other = product(each.first), product(each.second)
        if one == other:
            continue
        key = (each.relation, one, other)
        if each.relation == scheme.TIES and (each.relation, other, one) in best:
            key = (each.relation, other, one)
        if key in best:
            # In a long review the two may meet again, in another window.
            if each.probability > 0.5:
                best[key].wordings.extend(w for w in each.wordings if w.aspect)
            continue
        # The same words cannot say two things of the same two products.
        rivals = [(scheme.REPLACES, other, one)]
        if each.relation != scheme.REPLACES:
            rivals = [(r, *k) for r in (scheme.BEATS, scheme.TIES) for k in (key[1:], key[:0:-1])]
        used = [w for rival in rivals if rival in best for w in best[rival].wordings]
        if left := [w for w in each.wordings if not any(map(w.says_the_same, used))]:
            best[key] = each._replace(wordings=left)
    return list(best.values())


def _quote(sentences: Sequence[Span], spans: Sequence[Span | None]) -> Span:
    """The sentence of the first span, widened to those of the others while it stays short."""
    quote: Span | None = None
    for span in filter(None, spans):
        first, last = (
            sentences[max(0, bisect_right(sentences, (edge, edge + 10**9)) - 1)]
            for edge in (span.start, span.end - 1)
        )
        wider = Span(min(first.start, span.start), max(last.end, span.end))
        if quote:
            wider = Span(min(quote.start, wider.start), max(quote.end, wider.end))
        quote = wider if not quote or wider.end - wider.start <= _QUOTE_CHARS else quote
    return quote or sentences[0]


def _about_another(claim: Claim, claims: Iterable[Claim]) -> bool:
    """The subject cannot be the unsaid side of words that name both of their sides."""
    unsaid = [side.subject and not side.text for side in (claim.first, claim.second)]
    if not claim.cue or not any(unsaid) or _POINTING.search(claim.quote):
        return False
    place = unsaid.index(True)
    for other in claims:
        if other.cue_start == claim.cue_start and other.relation == claim.relation:
            sides = other.first, other.second
            if (
                other.probability >= MIN_PROBABILITY
                and other.quote == claim.quote
                and sides[place].entity
                and not sides[place].subject
                and sides[1 - place] == (claim.first, claim.second)[1 - place]
            ):
                return True
    return False


def _distinct(claims: Iterable[Claim]) -> list[Claim]:
    """In the order of the text, with the likely claims first, so that their ids start from 1."""
    kept: dict[object, Claim] = {}
    for claim in claims:
        key = (claim.relation, claim.first.name, claim.second.name, claim.topic)
        kept.setdefault(key, claim)
    return sorted(
        kept.values(),
        key=lambda c: (c.probability < MIN_PROBABILITY, c.quote_start, c.cue_start or 0, str(c)),
    )
