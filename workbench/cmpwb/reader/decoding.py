"""From the networks' answers to a review's names and claims."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from cmpwb.language.entities import EntityList, name_key
from cmpwb.language.sentences import split_sentences
from cmpwb.reader import scheme
from cmpwb.reader.aspects import implied_aspect
from cmpwb.reader.reader import Reader, Window
from cmpwb.reader.sides import Side, find_sides, products, subject_party
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.reader.words import Array, Words, split_words, subject_words
from cmpwb_store.claims import OVERALL, Claim, Party, Reading, Relation
from cmpwb_store.records import Mention, Record, Span

# Claims less likely than this are not kept at all.
FLOOR = 0.05
_ASPECT = -1.0
_QUOTE_CHARS = 500
_POINTING = re.compile(r"\b(?:this|these|it|its|they|mine|ours|both|also|too)\b", re.IGNORECASE)


class Wording(NamedTuple):
    cue: Span | None
    aspect: Span | None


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
    sides: list[Side] = []
    found: list[_Found] = []
    for window in reader.windows(words, listed_words(words, listed), subject) if sentences else ():
        near = _near(listed, words, window)
        here = find_sides(text, words, window, near, own)
        sides += here
        found += _judge(reader, words, window, here, subject) if here else ()
    renamed = products([side.party for side in sides], known)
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


def _judge(
    reader: Reader, words: Words, window: Window, sides: list[Side], subject: str | None
) -> Iterator[_Found]:
    rows = np.array([(0, 0), *(side[:2] for side in sides)])
    pairs = scheme.candidate_pairs(rows)
    features, roles = reader.judge(window.states, window.sentences, rows, pairs)
    logits = reader.relations(features, pairs)[:, : len(scheme.RELATIONS)]
    evidence = _evidence(logits, roles, pairs, sides, subject)
    probabilities = 0.5 + np.tanh((evidence * reader.heads.calibration).sum(axis=2) / 2) / 2
    parties = [None, *(side.party for side in sides)]
    for row, relation in np.argwhere(probabilities >= FLOOR).tolist():
        one, other = pairs[row]
        if relation != scheme.TIES or one < other:
            moved = relation == scheme.REPLACES
            yield _Found(
                relation,
                float(probabilities[row, relation]),
                parties[one],
                parties[other],
                [Wording(None, None)] if moved else wordings(words, window, roles[row]),
                evidence[row, relation],
            )


def _evidence(
    logits: Array, roles: Array, pairs: Array, sides: list[Side], subject: str | None
) -> Array:
    """What calibration weighs, as (pairs, relations, EVIDENCE)."""
    own = subject_words(subject)
    doubt = np.log([1, *(min(side.confidence, 1) for side in sides)])
    # "Accord" in a review of the Honda Accord is more often the subject than an earlier Accord.
    names = (subject_words(side.party.text) for side in sides)
    alike = np.array([False, *(bool(own) and (name <= own or own <= name) for name in names)])
    of_pair: list[Any] = [
        doubt[pairs].sum(axis=1),
        -np.logaddexp(0, -roles[:, 1:, 0].max(axis=1)),
        alike[pairs].any(axis=1),
        pairs.min(axis=1) > 0,
        np.ones(len(pairs)),
    ]
    against = np.logaddexp(0, logits[np.lexsort(pairs.T)])
    return np.stack(np.broadcast_arrays(logits, against, *(x[:, None] for x in of_pair)), axis=2)


def wordings(words: Words, window: Window, roles: Array) -> list[Wording]:
    """One for each aspect, with its nearest cue, and one for each cue in a sentence with none."""
    cue_logits, aspect_logits = roles[:, 0], roles[:, 1]
    cues = _marked(words, window, cue_logits, min(-0.3, cue_logits[1:].max() - 1))
    cues = [run for run in cues if cue_logits[run].max() >= min(0.0, cue_logits[1:].max())]
    aspects = _marked(words, window, aspect_logits, _ASPECT)
    # Beside a likely aspect, a doubtful one is more often wrong than right.
    least = min(0.0, max((aspect_logits[run].max() for run in aspects), default=0.0))
    aspects = [run for run in aspects if aspect_logits[run].max() >= least]

    def span(run: list[int] | None) -> Span | None:
        return words.span(window.words[run[0]], window.words[run[-1]]) if run else None

    def away(one: list[int], other: list[int]) -> tuple[int, int]:
        sentences = abs(window.sentences[one[0]] - window.sentences[other[0]])
        return sentences, max(one[0] - other[-1], other[0] - one[-1])

    found = [(min(cues, key=lambda cue: away(cue, a), default=None), a) for a in aspects]
    said = {(window.sentences[cue[0]], None) for cue, _ in found if cue}
    bare: list[tuple[list[int] | None, Any]] = []
    for cue in sorted(cues, key=lambda run: -cue_logits[run].max()):
        sentence, implied = (
            window.sentences[cue[0]],
            implied_aspect(" ".join(_forms(words, window, cue))),
        )
        used = any(cue == other for other, _ in found)
        if not used and (implied != OVERALL or (sentence, None) not in said):
            said.add((sentence, None))
            bare.append((cue, None))
    return [Wording(span(cue), span(a)) for cue, a in (*found, *bare)] or [Wording(None, None)]


def _forms(words: Words, window: Window, run: list[int]) -> list[str]:
    return [words.forms[place] for place in window.words[run]]


def _marked(words: Words, window: Window, logits: Array, least: float) -> list[list[int]]:
    """Runs of neighbouring words from this logit up, which neither start nor end mid-word."""
    runs: list[list[int]] = []
    for row in (np.flatnonzero(logits[1:] >= least) + 1).tolist():
        if runs and runs[-1][-1] == row - 1 and window.sentences[row] == window.sentences[row - 1]:
            runs[-1].append(row)
        else:
            runs.append([row])
    for run in runs:
        while run and not (form := _forms(words, window, run[-1:])[0]).isalnum() and form != "%":
            run.pop()
        while run and not (form := _forms(words, window, run[:1])[0]).isalnum() and form != "$":
            run.pop(0)
    return [run for run in runs if run]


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
        if left := [w for w in each.wordings if not any(_same_words(w, u) for u in used)]:
            best[key] = each._replace(wordings=left)
    return list(best.values())


def _same_words(one: Wording, other: Wording) -> bool:
    return one.cue.overlaps(other.cue) if one.cue and other.cue else one.cue == other.cue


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
