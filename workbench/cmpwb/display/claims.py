"""Claims in words."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from rich.text import Text

from cmpwb.display.text import inert, marked
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim

AUDIT_KEYS: dict[str, Literal["right", "wrong", "reversed"]] = {
    "y": "right",
    "n": "wrong",
    "s": "reversed",
}
AUDIT_HELP = "y right, n wrong, s swapped, u undo"
_STYLES = {"beats": "bold green", "ties": "bold yellow", "replaces": "bold blue"}


def quote_text(claim: Claim) -> Text:
    """The quote, with its two sides and its cue marked."""
    own = claim.shifted(-claim.quote_start)
    sides = (span for side in (own.first, own.second) if (span := side.span) and span.start >= 0)
    text = marked(claim.quote, sides, "underline cyan")
    if (cue := own.cue_span) and cue.start >= 0:
        text.stylize("bold", *cue)
    return text


def claim_lines(found: Iterable[Claim]) -> Iterator[Text]:
    """Each quote, then the claims that it carries."""
    for _, group in groupby(found, lambda each: (each.review, each.quote_span)):
        for place, claim in enumerate(group):
            if not place:
                yield quote_text(claim)
            notes = [f'"{claim.cue}"'] if claim.cue else []
            notes.append("labelled" if claim.labelled else f"p={claim.probability:.2f}")
            review = claim.review
            notes += [f"claim {claim.id}, review {review.source}"] if review.number else []
            yield Text.assemble(
                "  ",
                (inert(str(claim)), _STYLES[claim.relation]),
                (inert("  " + "  ".join(notes)), "dim"),
            )


def audit_lines(claim: Claim) -> Iterator[Text]:
    """A claim to judge. Its probability is left out, since it would sway the answer."""
    review = claim.review
    of = f" of {review.subject}" if review.subject else ""
    yield Text(inert(f"Review {review.source}{of}"), "dim")
    yield quote_text(claim)
    moved = f"The writer moved from {claim.second.name} to {claim.first.name}"
    yield Text(inert(f"{moved if claim.relation == 'replaces' else claim}?"), "bold yellow")


def audit_text(audit: Audit) -> str:
    if not audit.checked:
        return "No claim has been audited."
    low, high = audit.interval
    return (
        f"{audit.right:,} of {audit.checked:,} audited claims were right: a precision of "
        f"{audit.precision:.0%} (95% interval {low:.0%} to {high:.0%})."
    )
