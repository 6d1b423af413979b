"""A claim's log-odds, shared among the words of its quote."""

import math
import re
from dataclasses import replace
from itertools import accumulate, pairwise

from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.halving import Halving, may_go
from cmpwb.explanations.leaving_out import Without
from cmpwb.explanations.pair_reasons import phrases
from cmpwb.explanations.parts import Reason, Share
from cmpwb.explanations.wording import short
from cmpwb_store.claims import OVERALL, Claim
from cmpwb_store.records import Span

# Stored probabilities have four decimals.
_SUREST = 0.9999
# The text is read again without each of this many of the strongest phrases.
_TRIED = 8
_ALONE = 0.1
_WORD = re.compile(r"\w+(?:['’]\w+)*|\S")


def claim_words(claim: Claim) -> str:
    first, second = (f"[{short(p.text or p.name)}]" for p in (claim.first, claim.second))
    if claim.relation == "replaces":
        return f"the writer moved from {second} to {first}"
    return f"{first} {claim.relation} {second}" + f" on {claim.aspect}" * (claim.aspect != OVERALL)


def explain_claim(text: str, claim: Claim, logit: Without, of_pair: Explanation) -> Explanation:
    """`text` is the review. `bias` is the log-odds with only the two sides left of the quote."""
    probability = min(max(claim.probability, 1 - _SUREST), _SUREST)
    score = math.log(probability / (1 - probability))
    named = [side.span for side in (claim.first, claim.second) if side.span]
    found = (Span(*match.span()) for match in _WORD.finditer(text, *claim.quote_span))
    spans = [s for s in found if may_go(s.of(text)) and not any(map(s.overlaps, named))]
    halving = Halving(text, spans, logit)
    shares = halving.shares(halving.drop(0, len(spans)))

    def quoted(span: Span) -> Span:
        return Span(span.start - claim.quote_start, span.end - claim.quote_start)

    # A side or a comma between two words keeps them out of one phrase.
    steps = (1 + bool(text[a.end : b.start].strip()) for a, b in pairwise(spans))
    places = list(accumulate(steps, initial=0))
    reasons: list[Reason] = []
    for run in phrases(dict(zip(places, shares, strict=False))):
        start, stop = places.index(run[0]), places.index(run[-1]) + 1
        words = f'"{text[spans[start].start : spans[stop - 1].end]}"'
        share = sum(shares[start:stop])
        if len(reasons) < _TRIED and share:
            words += _without(score, halving.drop(start, stop), share)
        reasons.append(Reason(words, share, tuple(map(quoted, spans[start:stop]))))
    reasons.sort(key=lambda reason: -abs(reason.value))
    inside = (
        span for span in map(quoted, named) if span.start >= 0 and span.end <= len(claim.quote)
    )
    unsaid = (side.name for side in (claim.first, claim.second) if side.subject and not side.span)
    return replace(
        of_pair,
        of_pair=of_pair,
        summary="",
        text=claim.quote,
        sides=tuple(inside),
        answer=claim_words(claim),
        label=None,
        wrong=False,
        toward="this claim",
        score=score,
        probability=claim.probability,
        bias=score - math.fsum(shares),
        shares=list(map(Share, map(quoted, spans), shares)),
        findings=reasons,
        notes=(*(f"[{short(name)}] is under review." for name in unsaid), *_aspect_note(claim)),
    )


def _without(score: float, drop: float, share: float) -> str:
    """A share is an average over what else is left out, so it may differ from the `drop`."""
    if drop / share < _ALONE:
        return ", though leaving out this alone changes little" if abs(drop) < abs(share) else ""
    left = (1 + math.tanh((score - drop) / 2)) / 2
    return f": without this, {'under 1%' if left < 0.01 else f'{min(left, 0.99):.0%}'} sure"


def _aspect_note(claim: Claim) -> list[str]:
    """The reader scores the two products together, and only then looks for aspects."""
    if claim.aspect == OVERALL or not claim.cue:
        return []
    return [f'The score is for the two products. "{claim.cue}" is the verdict on {claim.aspect}.']
