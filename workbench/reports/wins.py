"""The wins that a corpus's claims support, each with its quote."""

from collections.abc import Sequence
from typing import NamedTuple

from store.claims import Claimed, Party
from store.records import Json
from workbench.catalogue.mentions import MentionFinder
from workbench.text.entities import Entities, roll_up


class Win(NamedTuple):
    """`source` is the review's own id. `probability` is None where a label stands for the model."""

    winner: str
    loser: str
    aspect: str
    opinion: str | None
    quote: str
    source: str
    pair: str
    probability: float | None
    meta: Json


def gather_wins(claims: Sequence[Claimed], entities: Entities | None) -> list[Win]:
    """Merge different spellings of a product, and count a repeated review once."""
    finder = MentionFinder(entities, {c.review.subject for c in claims if c.review.subject})
    beats = [
        c for c in claims if c.claim.relation == "beats" and all(p.entity for p in c.claim[2:4])
    ]

    def listed(side: Party) -> str:
        return finder.resolve(side.name) or side.name

    names = (listed(side) for each in beats for side in (each.claim.first, each.claim.second))
    rolled = roll_up(name for name in names if name not in (entities or ()))
    wins: dict[object, Win] = {}
    for name, review, claim, labelled in beats:
        winner, loser = (rolled.get(listed(p), listed(p)) for p in (claim.first, claim.second))
        key = review.identity, winner, loser, claim.topic
        if winner != loser and (labelled or key not in wins):
            probability = None if labelled else claim.probability
            said = claim.topic, claim.cue, claim.quote, review.source
            wins[key] = Win(winner, loser, *said, name, probability, review.meta)
    return list(wins.values())
