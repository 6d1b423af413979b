"""Claims in words."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from rich.text import Text

from store.claims import Claim, Claimed
from workbench.display.text import inert, marked

_STYLES = {"beats": "bold green", "ties": "bold yellow", "replaces": "bold blue"}


def quote_text(claim: Claim) -> Text:
    """The quote, with its two sides and its cue marked."""
    own = claim.shifted(-claim.quote_start)
    sides = (span for side in (own.first, own.second) if (span := side.span) and span.start >= 0)
    text = marked(claim.quote, sides, "underline cyan")
    if (cue := own.cue_span) and cue.start >= 0:
        text.stylize("bold", *cue)
    return text


def claim_lines(found: Iterable[Claimed]) -> Iterator[Text]:
    """Each quote, then the claims that it carries."""
    for _, group in groupby(found, lambda each: (each.review, each.claim.quote_span)):
        for place, (name, review, claim, labelled) in enumerate(group):
            if not place:
                yield quote_text(claim)
            notes = [f'"{claim.cue}"'] if claim.cue else []
            notes.append("labelled" if labelled else f"p={claim.probability:.2f}")
            notes += [f"claim {name}, review {review.source}"] if review.number else []
            yield Text.assemble(
                "  ",
                (inert(str(claim)), _STYLES[claim.relation]),
                (inert("  " + "  ".join(notes)), "dim"),
            )
