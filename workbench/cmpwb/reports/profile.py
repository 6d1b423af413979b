"""One product's profile: its rivals, topics, moves, generations and trend."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from cmpwb.reports.attention import Attention
from cmpwb.reports.periods import trend
from cmpwb.reports.report import Report
from cmpwb.reports.tallies import Tally, Verdict, tally
from cmpwb.reports.wins import VAGUE_TOPICS, commonest, grouped
from cmpwb_store.claims import Claim

# A topic's figures stand beside those of this many rivals.
_RIVALS_BESIDE = 3


class TopicAttention(NamedTuple):
    """How often a topic is mentioned, and with what stars.

    `own` is in the product's reviews, and `rivals` in those of its most compared rivals that have
    reviews. `others` is in all the reviews but its own.
    """

    topic: str
    own: Attention
    rivals: dict[str, Attention]
    others: Attention


class Profile:
    """Games against the product's own generations are kept out of its rivals and its topics."""

    def __init__(self, report: Report, entity: str) -> None:
        self.report, self.entity = report, entity
        self.wins = report.wins_of.get(entity, [])

    def is_own(self, other: str) -> bool:
        return self.report.kinds.same_line(self.entity, other)

    @cached_property
    def overall(self) -> Tally:
        return tally(self.entity, self.wins, self.report.home)

    @cached_property
    def _opponents(self) -> dict[str, Tally]:
        parts = grouped(self.wins, lambda win: win.other(self.entity))
        tallies = {name: tally(self.entity, wins, self.report.home) for name, wins in parts.items()}
        return dict(sorted(tallies.items(), key=lambda item: (-item[1].games, item[0])))

    @cached_property
    def rivals(self) -> dict[str, Tally]:
        """The most compared first."""
        shown = ((name, each) for name, each in self._opponents.items() if self.report.shows(name))
        return {name: each for name, each in shown if not self.is_own(name)}

    @cached_property
    def generations(self) -> dict[str, Tally]:
        return {name: each for name, each in self._opponents.items() if self.is_own(name)}

    @cached_property
    def topics(self) -> dict[str, Tally]:
        """The most discussed first."""
        wins = [win for win in self.wins if not self.is_own(win.other(self.entity))]
        return self.report.by_topic(self.entity, wins)

    @property
    def strengths(self) -> dict[str, Tally]:
        """The topics whose whole interval is above a half, the surest first."""
        return dict(sorted(self._settled("ahead"), key=lambda item: -item[1].low))

    @property
    def weaknesses(self) -> dict[str, Tally]:
        return dict(sorted(self._settled("behind"), key=lambda item: item[1].high))

    def _settled(self, verdict: Verdict) -> list[tuple[str, Tally]]:
        topics = self.topics.items()
        return [
            (t, each) for t, each in topics if each.verdict == verdict and t not in VAGUE_TOPICS
        ]

    @cached_property
    def came_from(self) -> dict[str, list[Claim]]:
        """What its owners had before, the commonest first."""
        return self._flows([move for move in self._moves if move.winner == self.entity])

    @cached_property
    def left_for(self) -> dict[str, list[Claim]]:
        return self._flows([move for move in self._moves if move.loser == self.entity])

    @property
    def departures(self) -> list[Claim]:
        """Moves from it to a place that the review does not name."""
        return self.report.departures.get(self.entity, [])

    @cached_property
    def left(self) -> list[Claim]:
        """Every move from it but to its own generations, named or not."""
        named = (m for name, ms in self.left_for.items() if not self.is_own(name) for m in ms)
        return [*named, *self.departures]

    @cached_property
    def attention(self) -> list[TopicAttention]:
        """The topic that costs it most stars is first, or without stars the most mentioned.

        Empty if it has no reviews of its own.
        """
        coverage = self.report.coverage
        if self.entity not in coverage.reviews:
            return []
        reviewed = [name for name in self.rivals if name in coverage.reviews][:_RIVALS_BESIDE]
        rivals = {name: coverage.attention(name) for name in reviewed}
        others = coverage.elsewhere(self.entity)
        return [
            TopicAttention(topic, own, {n: r[topic] for n, r in rivals.items()}, others[topic])
            for topic, own in coverage.attention(self.entity).items()
        ]

    @cached_property
    def trend(self) -> dict[int, Tally]:
        period = self.report.trend_period
        return trend(self.entity, self.wins, period, self.report.home) if period else {}

    @property
    def _moves(self) -> Sequence[Claim]:
        return self.report.moves_of.get(self.entity, ())

    def _flows(self, moves: list[Claim]) -> dict[str, list[Claim]]:
        return commonest(grouped(moves, lambda move: move.other(self.entity)))


def most_discussed(report: Report) -> list[str]:
    """Products by their games and moves together, without brands alone and earlier generations.

    Names that come up once or twice are often mistakes, and are left out unless all are so rare.
    """
    counts = {name: len(moves) for name, moves in report.moves_of.items()}
    for entry in report.ranking:
        counts[entry.entity] = counts.get(entry.entity, 0) + entry.games
    products = [name for name in counts if not report.kinds.note(name)]
    products = [name for name in products if counts[name] > 2] or products
    return sorted(products, key=lambda name: (-counts[name], name))
