"""Shortening and citing a quote, and choosing the one that best bears out a finding."""

import re
from calendar import month_abbr
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from cmpwb.catalogue.topics import content_words
from cmpwb.reports.attention import Example
from cmpwb.reports.wins import VAGUE_TOPICS, grouped, reviewed, sides
from cmpwb_store.claims import Claim

Said = Claim | Example
# The characters that a quote may take in a drawer, and under a finding.
LONGEST, BRIEF = 320, 150
# A finding's quote is one of this many that the reader is surest of.
_WEIGHED = 100
# What a quote loses in merit if its review also says the opposite.
_MIXED = 0.2
_WORD = re.compile(r"[^\W_]+")


class Choice(NamedTuple):
    """Quotes from one review that could stand under a finding. The last is the main one."""

    merit: float
    quotes: Sequence[Said]


def sureness(claim: Claim) -> float:
    return 1.0 if claim.labelled else claim.probability


def excerpt(said: Said, longest: int = LONGEST) -> tuple[str, str, str]:
    """The quote before its cue, the cue, and the rest. A long one is cut around the cue."""
    start = end = 0
    if isinstance(said, Claim):
        middle = max(0, said.anchor - said.quote_start)
        start, end = said.cue_in_quote or (middle, middle)
    before, cue, after = said.quote[:start], said.quote[start:end], said.quote[end:]
    room = max(0, longest - len(cue))
    if len(before) > (lead := max(room // 2, room - len(after))):
        before = "… " + before[len(before) - lead :].split(" ", 1)[-1]
    if len(after) > (tail := max(room // 2, room - len(before))):
        after = after[:tail].rsplit(" ", 1)[0] + " …"
    return before, cue, after


def room(shown: Sequence[Said]) -> int:
    """The characters for each of a finding's quotes."""
    return BRIEF if len(shown) == 1 else BRIEF * 2 // 3


def source(said: Said) -> str:
    return said.review.source if isinstance(said, Claim) else said.source


def citation(said: Said, noun: str) -> str:
    """Where a quote is from, as in "review 12 of Tarn, Mar 2024"."""
    if isinstance(said, Example):
        stars = "" if said.stars is None else f", {said.stars:g} star{'s' * (said.stars != 1)}"
        return f"{noun} {said.source}{stars}"
    product, month = reviewed(said), said.review.month
    when = f", {month_abbr[int(month[5:])]} {month[:4]}" if month else ""
    return f"{noun} {said.review.source}{f' of {product}' if product else ''}{when}"


def gloss(said: Said) -> str:
    """Why a quote stands under a topic whose name it lacks. Else empty."""
    if not isinstance(said, Claim) or said.topic in VAGUE_TOPICS:
        return ""
    words = f"{said.quote} {said.aspect}".casefold()
    plain = any(word in words for word in content_words(said.topic))
    return "" if plain else f"; “{said.aspect}” counts as {said.topic}"


def readings(entry: Sequence[Said]) -> list[tuple[Said, str]]:
    """Each of a review's quotes once, with all that it was taken to say."""
    found: dict[str, tuple[Said, list[str]]] = {}
    for said in entry:
        whole = max(
            (other for other in entry if said.quote in other.quote), key=lambda o: len(o.quote)
        )
        _, taken = found.setdefault(whole.quote, (whole, []))
        if isinstance(said, Claim):
            words = f"{said.winner} over {said.loser}, {said.topic}"
            words = f"from {said.loser} to {said.winner}" if said.moved else words
            taken.append(words + " (labelled)" * said.labelled)
    return [(said, "; ".join(taken)) for said, taken in found.values()]


def merit(claim: Claim, longest: int = BRIEF) -> float:
    """How well a quote speaks for its claim to someone who sees nothing else of the review.

    The reader is sure of it, it is short, and it names the two sides and the topic.
    """
    words = set(_WORD.findall("".join(excerpt(claim, longest)).casefold()))
    score = sureness(claim) - 0.2 * ("?" in claim.quote)
    score -= min(0.3, max(0, len(claim.quote) - 0.8 * longest) / 600)
    for side in (claim.first, claim.second):
        parts = _WORD.findall((side.entity or "").casefold())
        named = sum(part in words for part in parts) / max(1, len(parts))
        # The citation names the product under review, so its quote need not.
        score -= 0.04 * (not named) if side.subject else 0.25 * (not named) + 0.08 * (1 - named)
    if claim.topic not in VAGUE_TOPICS:
        score += 0.45 * (_topicality(claim, longest) - 1)
    return score


def _topicality(claim: Claim, longest: int) -> float:
    """1 if the topic is named in the cue, less if further off or by its aspect, and else 0."""
    before, cue, after = excerpt(claim, longest)
    shown = f"{before}{cue}{after}".casefold()

    def nearness(name: str) -> float:
        stems = {word[:6] for word in content_words(name)}
        places = (found.start() for found in _WORD.finditer(shown) if found[0][:6] in stems)
        gaps = (max(0, len(before) - at, at - len(before + cue)) for at in places)
        return max((1 - min(gap, 50) / 70 for gap in gaps), default=0)

    return max(nearness(claim.topic), 0.4 * nearness(claim.aspect))


def names_topic(choice: Choice) -> bool:
    """Whether as much of its main quote as is shown has a word of the topic or the aspect."""
    said = choice.quotes[-1]
    return isinstance(said, Claim) and _topicality(said, room(choice.quotes)) > 0


def choices(
    wanted: Iterable[Claim], beside: Iterable[Claim] = (), apt: Callable[[Claim], bool] = bool
) -> list[Choice]:
    """Those that are `apt` gain. `beside` is where to look for a review saying the opposite."""
    opposed = _opposed(beside)
    surest = sorted(wanted, key=lambda w: (not apt(w), -sureness(w), w.quote))[:_WEIGHED]
    return [
        Choice(merit(w) + 0.1 * apt(w) - _MIXED * ((w.review.identity, sides(w)) in opposed), [w])
        for w in surest
    ]


def reason_choices(
    moves: Sequence[Claim], reasons: Sequence[Claim], beside: Iterable[Claim]
) -> Iterator[Choice]:
    """A review's move and its reason, or the reason alone if its quote holds both."""
    told, opposed = grouped(moves, lambda move: move.review.identity), _opposed(beside)
    for reason in sorted(reasons, key=lambda w: (-sureness(w), w.quote))[:_WEIGHED]:
        move = max(told[reason.review.identity], key=merit)
        shown = both = [move, reason]
        score = -_MIXED * any((c.review.identity, sides(c)) in opposed for c in both)
        if move.quote in reason.quote or reason.quote in move.quote:
            shown = [reason]
            score += 0.05 if move.quote in reason.quote and len(reason.quote) <= BRIEF else -0.05
        yield Choice(score + sum(merit(claim, room(shown)) for claim in both) / 2, shown)


def _opposed(claims: Iterable[Claim]) -> set[tuple[bytes, tuple[str, str]]]:
    return {(claim.review.identity, sides(claim)[::-1]) for claim in claims}


def example_choices(examples: Iterable[Example], topic: str) -> Iterator[Choice]:
    """The best is a whole sentence of middling length, with the topic's own name."""
    for each in examples:
        named = topic.casefold() in each.quote.casefold()
        yield Choice(named - abs(len(each.quote) - BRIEF / 2) / BRIEF, [each])
