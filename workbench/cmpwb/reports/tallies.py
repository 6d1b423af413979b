"""A product's record in some games, and whether it amounts to a lead."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from cmpwb.reports.ranking import PRIOR_PRECISION, Z_95, Home
from cmpwb.reports.wins import games_of
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json

Verdict = Literal["ahead", "behind", "unsettled"]
# Under a large home advantage, two upsets can clear the interval. So can two misread claims.
_LEAST_MARGIN = 2.5


class Tally(NamedTuple):
    """`share` is how often the product would win with no home advantage on either side.

    `low` and `high` bound its 95% interval. `own` is the wins and losses in its own reviews.
    `par` is the games that an equal of its opponents would win in the same reviews.
    """

    product: str
    wins: int
    losses: int
    draws: int
    own: tuple[int, int]
    par: float
    share: float
    low: float
    high: float
    quotes: Sequence[Claim]

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def verdict(self) -> Verdict:
        if abs(self.margin) < _LEAST_MARGIN:
            return "unsettled"
        return "ahead" if self.low > 0.5 else "behind" if self.high < 0.5 else "unsettled"

    def leader(self, rival: str) -> str | None:
        """The product or its `rival`, if either is clearly ahead."""
        return {"ahead": self.product, "behind": rival}.get(self.verdict)

    @property
    def margin(self) -> float:
        """How many games it is above par."""
        return self.wins + self.draws / 2 - self.par

    @property
    def record(self) -> str:
        return f"{self.wins:,}–{self.losses:,}"

    @property
    def par_record(self) -> str:
        """The record to expect of an equal, with as many draws."""
        decided = self.wins + self.losses
        wins = max(0, min(decided, round(self.par - self.draws / 2)))
        return f"{wins:,}–{decided - wins:,}"

    def json(self) -> Json:
        counts = {"wins": self.wins, "losses": self.losses, "draws": self.draws}
        shares = {name: round(getattr(self, name), 3) for name in ("par", "share", "low", "high")}
        return {**counts, **shares, "verdict": self.verdict}


def chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def tally(product: str, wins: Sequence[Claim], home: Home) -> Tally:
    """Every one of `wins` has the product as its winner or its loser."""
    results: Counter[tuple[int, float]] = Counter()
    scores: Counter[float] = Counter()
    for game in games_of(wins):
        first = game.winner == product
        score = 0.5 if game.drawn else float(first)
        results[game.home if first else -game.home, score] += 1
        scores[score] += 1
    gap, error = _gap(tuple(sorted(results.items())), home)
    share, low, high = (chance(gap + k * Z_95 * error) for k in (0, -1, 1))
    own = results[1, 1], results[1, 0]
    par = sum(count * chance(side * home.advantage) for (side, _), count in results.items())
    return Tally(product, scores[1], scores[0], scores[0.5], own, par, share, low, high, wins)


@lru_cache(maxsize=10_000)
def _gap(results: tuple[tuple[tuple[int, float], int], ...], home: Home) -> tuple[float, float]:
    """The log-odds of a win on neutral ground, and their error, from ((home, score), count)."""
    # The prior is that of the difference between two strengths.
    gap, prior = 0.0, PRIOR_PRECISION / 2
    for _ in range(100):
        slope, precision, shared = -prior * gap, prior, 0.0
        for (side, score), count in results:
            expected = chance(gap + side * home.advantage)
            slope += count * (score - expected)
            precision += count * expected * (1 - expected)
            shared += side * count * expected * (1 - expected)
        gap += max(-1.0, min(1.0, slope / precision))
        if abs(slope / precision) < 1e-6:
            break
    # Doubt about the home advantage matters as far as the games are all on one side's ground.
    return gap, math.sqrt(1 / precision + (shared / precision * home.error) ** 2)
