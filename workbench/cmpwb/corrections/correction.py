"""A correction, and putting corrections in place of the model's claims."""

from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.language.entities import name_key
from cmpwb_store.claims import OVERALL, Claim, Party, Review
from cmpwb_store.records import Span


class Correction(NamedTuple):
    """What a person said of a claim in one sentence. `now` is None where it does not hold.

    A pair's label, which has a `pair_id`, speaks for every aspect of its two mentions.
    """

    sentence: Span
    about: Claim
    now: Claim | None
    pair_id: str | None = None

    def moved_to(self, sentence: Span) -> "Correction":
        by = sentence.start - self.sentence.start
        return Correction(
            sentence, self.about.shifted(by), self.now and self.now.shifted(by), self.pair_id
        )


def same_side(one: Party, other: Party) -> bool:
    """By their words, so that it holds when a list or a reader draws a name's edges otherwise."""
    if one.span and other.span and one.span.overlaps(other.span):
        return True
    # A side that goes unsaid is the subject, even if the corpus learns of subjects only later.
    if all(p.subject or not (p.text or p.entity) for p in (one, other)):
        return True
    if one.subject or other.subject:
        return bool(one.entity) and name_key(one.name) == name_key(other.name)
    ours, theirs = ([set(name_key(n)) for n in (p.entity, p.text) if n] for p in (one, other))
    return any(a and b and (a <= b or b <= a) for a in ours for b in theirs)


def corrected(
    review: Review, claims: Sequence[Claim], corrections: Sequence[Correction]
) -> list[Claim]:
    """Each keeps its id, even if it is rejected. One that the model did not make gets a new one."""
    claims, read = list(claims), [claim.as_read for claim in claims]

    def put(place: int, name: str, now: Claim | None) -> None:
        claims[place] = (now or read[place])._replace(
            id=name, review=review, labelled=True, rejected=not now, original=read[place]
        )

    for correction in corrections:
        about, now = correction.about, correction.now
        places = _covered(claims, correction)
        for place in places:
            put(place, claims[place].id, None)
        if not places:
            claims.append(about)
            read.append(about)
            name = correction.pair_id or f"{review.number}:{len(claims)}"
            put(-1, name, now and now._replace(probability=1.0))
        elif now:
            best = max(places, key=lambda place: read[place].probability)
            put(best, claims[best].id, _updated(read[best], about, now))
    return claims


def _covered(claims: Sequence[Claim], correction: Correction) -> list[int]:
    about = correction.about
    alike = {
        place: claim
        for place, claim in enumerate(each.original or each for each in claims)
        if claim.moved == about.moved
        and (claim.cue_span or claim.quote_span).overlaps(correction.sentence)
        and any(
            same_side(c.first, about.first) and same_side(c.second, about.second)
            for c in (claim, claim.reversed())
        )
    }
    if correction.pair_id:
        return list(alike)
    cue = about.cue_span
    same = [place for place, c in alike.items() if c.aspect.casefold() == about.aspect.casefold()]
    return same or [
        place
        for place, claim in alike.items()
        if cue and claim.cue_span and cue.overlaps(claim.cue_span) and not claims[place].labelled
    ]


def _updated(claim: Claim, about: Claim, now: Claim) -> Claim:
    """Today's claim, with what the person changed. Its names and offsets are the current ones."""

    def side(said: Party) -> Party:
        kept = said in (about.first, about.second)
        return next((p for p in (claim.first, claim.second) if kept and same_side(p, said)), said)

    first, second = side(now.first), side(now.second)
    if first == second:
        first, second = now.first, now.second
    claim = claim._replace(relation=now.relation, probability=1.0, first=first, second=second)
    said = now.aspect != about.aspect or now.aspect != OVERALL
    return claim._replace(aspect=now.aspect, topic=now.topic) if said else claim
