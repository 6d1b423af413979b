"""Putting labels and corrections in place of the model's claims."""

from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.language.entities import name_key
from cmpwb_store.claims import OVERALL, Claim, Party, Review, Slot
from cmpwb_store.records import Span


class Ruling(NamedTuple):
    """What a person said of a claim in one sentence. `now` is None where it does not hold.

    A pair's label, which has that pair's `id`, speaks for every aspect of its two mentions.
    """

    sentence: Span
    about: Claim
    now: Claim | None
    id: str | None = None

    def moved_to(self, sentence: Span) -> "Ruling":
        by = sentence.start - self.sentence.start
        return Ruling(sentence, self.about.shifted(by), self.now and self.now.shifted(by), self.id)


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


def overruled(review: Review, slots: Sequence[Slot], rulings: Sequence[Ruling]) -> list[Slot]:
    """Every slot keeps its id. A claim that the model did not make gets a new one."""
    slots = list(slots)
    for ruling in rulings:
        places = _covered(slots, ruling)
        for place in places:
            slots[place] = slots[place]._replace(claim=None, labelled=True)
        if not places:
            name = ruling.id or f"{review.number}:{len(slots) + 1}"
            now = ruling.now and ruling.now._replace(probability=1.0)
            slots.append(Slot(name, review, ruling.about, now, True))
        elif ruling.now:
            best = max(places, key=lambda place: slots[place].original.probability)
            now = _updated(slots[best].original, ruling.about, ruling.now)
            slots[best] = slots[best]._replace(claim=now)
    return slots


def _covered(slots: Sequence[Slot], ruling: Ruling) -> list[int]:
    about = ruling.about
    alike = {
        place: claim
        for place, (_, _, claim, *_) in enumerate(slots)
        if (claim.relation == "replaces") == (about.relation == "replaces")
        and (claim.cue_span or claim.quote_span).overlaps(ruling.sentence)
        and any(
            same_side(c.first, about.first) and same_side(c.second, about.second)
            for c in (claim, claim.reversed())
        )
    }
    if ruling.id:
        return list(alike)
    cue = about.cue_span
    same = [place for place, c in alike.items() if c.aspect.casefold() == about.aspect.casefold()]
    return same or [
        place
        for place, claim in alike.items()
        if cue and claim.cue_span and cue.overlaps(claim.cue_span) and not slots[place].labelled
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
