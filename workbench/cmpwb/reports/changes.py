"""What changed for a product between a report's latest period and the one before it."""

import math
from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

from cmpwb.reports.attention import Attention, Stars
from cmpwb.reports.periods import Period, period_name, period_number, trend
from cmpwb.reports.profile import Profile
from cmpwb.reports.ranking import Z_95
from cmpwb.reports.report import Report
from cmpwb.reports.tallies import Tally
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json

Measure = Literal["games", "departures", "mentions", "stars"]
# A change is clear only with this many reviews in each period.
_ENOUGH = 10


class Figure(NamedTuple):
    """A share or a mean. A share is `count` out of `reviews`; a mean has no count."""

    value: float
    count: int | None  # type: ignore[assignment]  # It hides tuple.count.
    reviews: int


class Change(NamedTuple):
    """One measure in two periods.

    `games` is the fair share of games, whose count is the wins. `departures` is the share of
    all the reviews that leave it, `mentions` the share of its reviews that mention
    the `topic`, and `stars` their mean stars. With no topic, `stars` is of all its reviews.
    `surprise` is the difference in standard errors. If nothing has changed, one product in twenty
    has any change that is `clear`.
    """

    measure: Measure
    topic: str | None
    before: Figure
    now: Figure
    surprise: float
    clear: bool = False

    def json(self) -> Json:
        figures = {
            name: figure._asdict() | {"value": round(figure.value, 3)}
            for name, figure in (("before", self.before), ("now", self.now))
        }
        return {"measure": self.measure, "topic": self.topic, **figures, "clear": self.clear}


class Changes(NamedTuple):
    """`before` and `now` name the periods. The most surprising change is first."""

    entity: str | None
    before: str
    now: str
    changes: list[Change]

    def json(self) -> Json:
        return self._asdict() | {"changes": [change.json() for change in self.changes]}


def changes(report: Report, product: str | None) -> Changes | None:
    """Of all the reviews if `product` is None. None without `--period`, or without dates."""
    period = report.period
    if not period or not report.coverage.months:
        return None
    now = period_number(max(report.coverage.months), period)
    covered = [report.coverage.attention(product, (period, n)) for n in (now - 1, now)]
    found = list(_of_topics(*covered))
    reviews = [report.coverage.stars(product, (period, n)) for n in (now - 1, now)]
    found += _of_stars(None, *reviews)
    if product:
        profile = Profile(report, product)
        games = trend(product, profile.wins, period, report.home)
        if now in games and now - 1 in games:
            found.append(_of_games(games[now - 1], games[now]))
        left = [_leaving(profile.left, report, period, n) for n in (now - 1, now)]
        if all(each.reviews for each in left) and any(each.count for each in left):
            found.append(_of_shares("departures", None, *left))
    bar = NormalDist().inv_cdf(1 - 0.025 / max(len(found), 1))
    judged = [
        c._replace(clear=abs(c.surprise) > bar and min(c.before.reviews, c.now.reviews) >= _ENOUGH)
        for c in found
    ]
    judged.sort(key=lambda change: (not change.clear, -abs(change.surprise)))
    return Changes(product, period_name(now - 1, period), period_name(now, period), judged)


def _leaving(moves: Sequence[Claim], report: Report, period: Period, number: int) -> Figure:
    """Those who leave often say so in a review of another product, or in a post."""
    leavers = {
        move.review.identity
        for move in moves
        if move.review.month and period_number(move.review.month, period) == number
    }
    return _share(len(leavers), report.coverage.stars(None, (period, number)).reviews)


def _share(count: int, reviews: int) -> Figure:
    return Figure(count / reviews if reviews else 0.0, count, reviews)


def _of_topics(before: dict[str, Attention], now: dict[str, Attention]) -> Iterator[Change]:
    for topic, then in before.items():
        both = then, now[topic]
        if all(each.reviews for each in both) and any(each.mentions for each in both):
            yield _of_shares("mentions", topic, *(_share(e.mentions, e.reviews) for e in both))
            yield from _of_stars(topic, *(each.mentioning for each in both))


def _of_shares(measure: Measure, topic: str | None, before: Figure, now: Figure) -> Change:
    """By Fisher's exact test, since a topic may have only a few mentions."""
    from scipy.stats import hypergeom

    since, rose = now.count or 0, now.value > before.value
    urn = before.reviews + now.reviews, (before.count or 0) + since, now.reviews
    chance = float(hypergeom.sf(since - 1, *urn) if rose else hypergeom.cdf(since, *urn))
    size = -NormalDist().inv_cdf(min(max(chance, 1e-300), 0.5))
    return Change(measure, topic, before, now, size if rose else -size)


def _of_stars(topic: str | None, before: Stars, now: Stars) -> Iterator[Change]:
    """The variance is that of both periods together, which is safe where one is all five stars."""
    if before.mean is None or now.mean is None:
        return
    rated, total = before.rated + now.rated, before.total + now.total
    variance = (before.squares + now.squares - total**2 / rated) / (rated - 1)
    error = math.sqrt(max(variance, 1e-9) * (1 / before.rated + 1 / now.rated))
    figures = Figure(before.mean, None, before.rated), Figure(now.mean, None, now.rated)
    yield Change("stars", topic, *figures, (now.mean - before.mean) / error)


def _of_games(before: Tally, now: Tally) -> Change:
    error = math.hypot(*((each.high - each.low) / (2 * Z_95) for each in (before, now)))
    then, since = (Figure(each.share, each.wins, each.games) for each in (before, now))
    return Change("games", None, then, since, (now.share - before.share) / error)
