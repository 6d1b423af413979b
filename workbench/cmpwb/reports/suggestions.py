"""Names that reviews often compare, and that the product list lacks."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.catalogue.generations import split_generation
from cmpwb_store.claims import Claim


class Suggestion(NamedTuple):
    name: str
    sentences: int
    example: str


def suggest_entities(claims: Iterable[Claim], catalogue: Catalogue) -> list[Suggestion]:
    """From linked claims, the most frequent first. Products under review count as listed."""
    known = {*catalogue.listed, *catalogue.subjects.values()}
    quotes: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
    for claim in sorted(claims, key=lambda claim: -claim.probability):
        for name in (claim.first.entity, claim.second.entity):
            if name and split_generation(name)[0] not in known:
                quotes[name][claim.review.number, claim.quote_start] = claim.quote
    found = [Suggestion(name, len(at), next(iter(at.values()))) for name, at in quotes.items()]
    return sorted(found, key=lambda each: (-each.sentences, each.name))
