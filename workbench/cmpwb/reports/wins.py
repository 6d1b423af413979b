"""The wins and moves that a corpus's claims support, and the games that the wins add up to."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from cmpwb.catalogue.topics import OTHER
from cmpwb_store.claims import OVERALL, Claimed, Relation
from cmpwb_store.records import Json

Key = TypeVar("Key")
# These say nothing of what a comparison is about.
VAGUE_TOPICS = frozenset({OVERALL, OTHER})
_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


class Win(NamedTuple):
    """One review favours `winner` on a topic or, if it `moved`, left `loser` for `winner`.

    `pair` is the claim's id and `source` the review's own. `probability` is None where a label
    stands for the model. `home` is 1 if the winner is the product under review, -1 if the loser
    is, and else 0. `cue_start` counts characters of the quote.
    """

    winner: str
    loser: str
    topic: str
    cue: str | None
    quote: str
    source: str
    pair: str
    probability: float | None
    meta: Json
    aspect: str
    cue_start: int | None
    home: int
    identity: bytes
    month: str | None
    moved: bool

    def other(self, product: str) -> str:
        return self.loser if product == self.winner else self.winner

    def json(self) -> Json:
        """`aspect` is what the head-to-head counts go by, so it holds the topic."""
        return {
            "winner": self.winner,
            "loser": self.loser,
            "aspect": self.topic,
            "opinion": self.cue,
            "quote": self.quote,
            "source": self.source,
            "pair": self.pair,
            "probability": self.probability,
            "meta": self.meta,
            "topic": self.topic,
            "typed_aspect": self.aspect,
        }


class Game(NamedTuple):
    """All that one review says of two products. In a `drawn` game their order means nothing."""

    winner: str
    loser: str
    home: int = 0
    drawn: bool = False


def gather(claims: Iterable[Claimed], relation: Relation, date_column: str | None) -> list[Win]:
    """One for each review, two named products and topic: a labelled claim, or else the likeliest.

    Copies of a review are one review.
    """
    best: dict[object, Claimed] = {}
    for each in claims:
        claim = each.claim
        first, second = claim.first.entity, claim.second.entity
        if claim.relation == relation and first and second and first != second:
            topic = claim.topic if relation == "beats" else None
            key = each.review.identity, frozenset((first, second)), topic
            held = best.setdefault(key, each)
            if (each.labelled, claim.probability) > (held.labelled, held.claim.probability):
                best[key] = each
    return [_win(each, date_column) for each in best.values()]


def _win(claimed: Claimed, date_column: str | None) -> Win:
    name, review, claim, labelled = claimed
    cue, quote = claim.cue_span, claim.quote_span
    inside = cue and quote.start <= cue.start and cue.end <= quote.end
    month = _MONTH.match(str(review.value(date_column))) if date_column else None
    return Win(
        winner=claim.first.name,
        loser=claim.second.name,
        topic=claim.topic,
        cue=claim.cue,
        quote=claim.quote,
        source=review.source,
        pair=name,
        probability=None if labelled else claim.probability,
        meta=review.meta,
        aspect=claim.aspect,
        cue_start=cue.start - quote.start if cue and inside else None,
        home=claim.first.subject - claim.second.subject,
        identity=review.identity,
        month=month[0] if month else None,
        moved=claim.relation == "replaces",
    )


def games_of(wins: Iterable[Win]) -> list[Game]:
    """The product that takes more topics wins. If they are level, an overall verdict decides."""
    games = []
    for said in grouped(wins, lambda win: (win.identity, frozenset(win[:2]))).values():
        a, b = said[0][:2]
        signs = [1 if win.winner == a else -1 for win in said]
        overall = sum(sign for sign, win in zip(signs, said, strict=True) if win.topic == OVERALL)
        margin = sum(signs) or overall
        home = next((sign * win.home for sign, win in zip(signs, said, strict=True) if win.home), 0)
        games.append(Game(b, a, -home) if margin < 0 else Game(a, b, home, drawn=not margin))
    return games


def grouped(wins: Iterable[Win], key: Callable[[Win], Key]) -> dict[Key, list[Win]]:
    groups = defaultdict(list)
    for win in wins:
        groups[key(win)].append(win)
    return dict(groups)


def by_product(wins: Iterable[Win]) -> dict[str, list[Win]]:
    """Each win is listed under both of its products."""
    groups = defaultdict(list)
    for win in wins:
        groups[win.winner].append(win)
        groups[win.loser].append(win)
    return dict(groups)
