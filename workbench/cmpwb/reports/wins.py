"""The claims that count as wins and moves, and the games that the wins add up to."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from cmpwb.catalogue.topics import OTHER
from cmpwb_store.claims import OVERALL, Claim, Relation, Review

Key = TypeVar("Key")
# These say nothing of what a comparison is about.
VAGUE_TOPICS = frozenset({OVERALL, OTHER})
# In a game, the name of every unnamed side, such as "my old phone" or "other hotels".
FIELD = ""
# Below this share of games and this many, other products' reviews cannot show a home advantage.
_OTHERS_SHARE, _OTHERS_GAMES = 0.1, 30
_MONTH = re.compile(r"\d{4}-(0[1-9]|1[0-2])")


class Game(NamedTuple):
    """All that one review says of two products. In a `drawn` game their order means nothing."""

    winner: str
    loser: str
    home: int = 0
    drawn: bool = False


def sides(claim: Claim) -> tuple[str, str]:
    """The winner and the loser, either of which may be the field."""
    return claim.first.entity or FIELD, claim.second.entity or FIELD


def reviewed(claim: Claim) -> str:
    """The side that is under review, or ""."""
    return {1: claim.winner, -1: claim.loser}.get(claim.home, "")


def gather(
    claims: Iterable[Claim], relation: Relation, date_column: str | None, *, field: bool = False
) -> list[Claim]:
    """One for each review, two named products and topic: a labelled claim, or else the likeliest.

    With `field`, the claims between one named product and the field. Copies of a review are one.
    """
    best: dict[object, Claim] = {}
    for claim in claims:
        first, second = sides(claim)
        if claim.relation == relation and first != second and (FIELD in (first, second)) == field:
            topic = claim.topic if relation == "beats" else None
            key = claim.review.identity, frozenset((first, second)), topic
            held = best.setdefault(key, claim)
            if (claim.labelled, claim.probability) > (held.labelled, held.probability):
                best[key] = claim
    return [_dated(claim, date_column) if date_column else claim for claim in best.values()]


def month_of(review: Review, date_column: str | None) -> str | None:
    month = _MONTH.match(str(review.value(date_column))) if date_column else None
    return month[0] if month else None


def _dated(claim: Claim, date_column: str) -> Claim:
    month = month_of(claim.review, date_column)
    return claim._replace(review=claim.review._replace(month=month)) if month else claim


def against_field(unnamed: Iterable[Claim], named: Iterable[Claim]) -> list[Claim]:
    """Without those whose review also names the product's opponent, which is often the same one."""
    met = {(win.review.identity, name) for win in named for name in sides(win)}
    return [w for w in unnamed if not any((w.review.identity, n) in met for n in sides(w))]


def sole_subject(games: Sequence[Game]) -> str | None:
    """The product in whose reviews nearly all of these games are, if there is one."""
    hosts = Counter(game.winner if game.home > 0 else game.loser for game in games if game.home)
    for name, count in hosts.most_common(1):
        few = min(_OTHERS_SHARE * hosts.total(), _OTHERS_GAMES)
        if hosts.total() - count < few and 2 * count > len(games):
            return name
    return None


def games_of(wins: Iterable[Claim]) -> list[Game]:
    """The product that takes more topics wins. If they are level, an overall verdict decides."""
    games = []
    for said in grouped(wins, lambda win: (win.review.identity, frozenset(sides(win)))).values():
        a, b = sides(said[0])
        signs = [1 if sides(win)[0] == a else -1 for win in said]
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


def commonest(groups: dict[Key, list[Claim]]) -> dict[Key, list[Claim]]:
    """The largest group first, and equal ones in the order of their keys."""
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])))


def by_product(wins: Iterable[Claim]) -> dict[str, list[Claim]]:
    """Each win is listed under each product that it names."""
    groups = defaultdict(list)
    for win in wins:
        for name in filter(None, sides(win)):
            groups[name].append(win)
    return dict(groups)
