"""The claims that count as wins and moves, and the games that the wins add up to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from cmpwb.catalogue.topics import OTHER
from cmpwb_store.claims import OVERALL, Claim, Relation

Key = TypeVar("Key")
# These say nothing of what a comparison is about.
VAGUE_TOPICS = frozenset({OVERALL, OTHER})
_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


class Game(NamedTuple):
    """All that one review says of two products. In a `drawn` game their order means nothing."""

    winner: str
    loser: str
    home: int = 0
    drawn: bool = False


def gather(claims: Iterable[Claim], relation: Relation, date_column: str | None) -> list[Claim]:
    """One for each review, two named products and topic: a labelled claim, or else the likeliest.

    Copies of a review are one review.
    """
    best: dict[object, Claim] = {}
    for claim in claims:
        first, second = claim.first.entity, claim.second.entity
        if claim.relation == relation and first and second and first != second:
            topic = claim.topic if relation == "beats" else None
            key = claim.review.identity, frozenset((first, second)), topic
            held = best.setdefault(key, claim)
            if (claim.labelled, claim.probability) > (held.labelled, held.probability):
                best[key] = claim
    return [_dated(claim, date_column) if date_column else claim for claim in best.values()]


def _dated(claim: Claim, date_column: str) -> Claim:
    month = _MONTH.match(str(claim.review.value(date_column)))
    return claim._replace(review=claim.review._replace(month=month[0])) if month else claim


def games_of(wins: Iterable[Claim]) -> list[Game]:
    """The product that takes more topics wins. If they are level, an overall verdict decides."""
    games = []
    for said in grouped(
        wins, lambda win: (win.review.identity, frozenset((win.winner, win.loser)))
    ).values():
        a, b = said[0].winner, said[0].loser
        signs = [1 if win.winner == a else -1 for win in said]
        overall = sum(sign for sign, win in zip(signs, said, strict=True) if win.topic == OVERALL)
        margin = sum(signs) or overall
        home = next((sign * win.home for sign, win in zip(signs, said, strict=True) if win.home), 0)
        games.append(Game(b, a, -home) if margin < 0 else Game(a, b, home, drawn=not margin))
    return games


def grouped(wins: Iterable[Claim], key: Callable[[Claim], Key]) -> dict[Key, list[Claim]]:
    groups = defaultdict(list)
    for win in wins:
        groups[key(win)].append(win)
    return dict(groups)


def by_product(wins: Iterable[Claim]) -> dict[str, list[Claim]]:
    """Each win is listed under both of its products."""
    groups = defaultdict(list)
    for win in wins:
        groups[win.winner].append(win)
        groups[win.loser].append(win)
    return dict(groups)
