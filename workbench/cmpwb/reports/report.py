"""A report: the ranking, the head-to-head counts, topics and moves, and the quotes behind them."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from cmpwb.catalogue.generations import split_generation
from cmpwb.language.entities import EntityList
from cmpwb.reports.attention import Coverage
from cmpwb.reports.filters import in_order, usable_dates, value_text
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.periods import Period, fitting_period
from cmpwb.reports.ranking import NO_HOME, UNKNOWN_HOME, Fit, Home, Rank, rank
from cmpwb.reports.reasons import Reasons
from cmpwb.reports.tallies import Tally, tally
from cmpwb.reports.tiers import tiers
from cmpwb.reports.wins import (
    Game,
    against_field,
    by_product,
    commonest,
    games_of,
    gather,
    grouped,
    sole_subject,
)
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus

# How far one topic's home advantage is expected to lie from that of all topics, in log-odds.
_TOPIC_SPREAD = 0.5


class Matchup(NamedTuple):
    """The games between two products, from the side of `a`."""

    a: str
    b: str
    tally: Tally


@dataclass(frozen=True)
class Report:
    """`claims` and `reviews` are those that pass `where`. `by` is the column that `groups` splits
    on, and `sizes` counts the reviews of each value. `focus` is the products asked about.
    `unread` reviews came too late to be counted. `keep` are more columns for files to hold.
    `coverage` says which topics the reviews mention, whether or not they compare anything.
    """

    corpus: Corpus
    model: str
    claims: Sequence[Claim]
    reviews: int
    kinds: Kinds
    audit: Audit
    min_probability: float
    where: Sequence[str] = ()
    topic: str | None = None
    period: Period | None = None
    by: str | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    focus: tuple[str, ...] = ()
    prior: Home = UNKNOWN_HOME
    unread: int = 0
    keep: Sequence[str] = ()
    only_listed: bool = False
    coverage: Coverage = field(default_factory=Coverage)

    def shows(self, *names: str) -> bool:
        """Whether the corpus vouches for each of these names, or the user asked about it."""
        return all(name in self.focus or self.kinds.is_confirmed(name) for name in names)

    @cached_property
    def date_column(self) -> str | None:
        return usable_dates(self.corpus)

    @cached_property
    def wins(self) -> list[Claim]:
        return [win for win in self._named_wins if self.topic in (None, win.topic)]

    @cached_property
    def field_wins(self) -> list[Claim]:
        """Those with one unnamed side, which may be the winner. Only the ranking counts them."""
        wins = [win for win in self._unnamed_wins if self.topic in (None, win.topic)]
        return against_field(wins, self.wins)

    @cached_property
    def _named_wins(self) -> list[Claim]:
        return gather(self.claims, "beats", self.date_column)

    @cached_property
    def _unnamed_wins(self) -> list[Claim]:
        return gather(self.claims, "beats", self.date_column, field=True)

    @cached_property
    def moves(self) -> list[Claim]:
        """Those between names that the report shows."""
        moves = gather(self.claims, "replaces", self.date_column)
        return [move for move in moves if self.shows(move.winner, move.loser)]

    @cached_property
    def departures(self) -> dict[str, list[Claim]]:
        """By the product that was left, the moves whose review names no place that they went to."""
        named = {(move.review.identity, move.loser) for move in self.moves}
        moves = [
            move
            for move in gather(self.claims, "replaces", self.date_column, field=True)
            if move.second.entity and (move.review.identity, move.loser) not in named
        ]
        return commonest({n: left for n, left in by_product(moves).items() if self.shows(n)})

    @cached_property
    def reasons(self) -> Reasons:
        """`reasons(moves)` gives the quotes behind any moves or departures, by topic."""
        return Reasons([*self._named_wins, *self._unnamed_wins])

    @cached_property
    def games(self) -> list[Game]:
        """Between named products."""
        return games_of(self.wins)

    @cached_property
    def field_games(self) -> list[Game]:
        return games_of(self.field_wins)

    @cached_property
    def sole_subject(self) -> str | None:
        """The product whose own reviews hold nearly all the games, if there is one.

        Its strength then cannot be told apart from who chooses to write. So no home advantage is
        taken out, and every record and verdict is the plain count.
        """
        if self.prior not in (UNKNOWN_HOME, NO_HOME):
            return None
        return sole_subject(games_of(self._named_wins) or games_of(self._unnamed_wins))

    @cached_property
    def claiming(self) -> int:
        """How many reviews make a claim of any kind."""
        return len({each.review.number for each in self.claims})

    @cached_property
    def _fit(self) -> Fit:
        prior = NO_HOME if self.sole_subject else self.prior
        return rank([*self.games, *self.field_games], prior, self.kinds.brand)

    @cached_property
    def ranking(self) -> list[Rank]:
        """Strongest first. Only the largest league has tiers, and a sole subject is in none."""
        entries = self._fit.ranking
        fair = (e for e in entries if e.league == 1 and e.entity != self.sole_subject)
        found = tiers([entry for entry in fair if self._has_place(entry)])
        return [e._replace(tier=found[e.entity]) if e.entity in found else e for e in entries]

    @cached_property
    def tiers(self) -> list[list[Rank]]:
        """The strongest first. Within one, the order means little.

        A ranked product that is in none has too few games to place, or stands between two. There
        are no tiers where no two products can be told apart.
        """
        numbers = sorted({entry.tier for entry in self.ranked if entry.tier})
        return [[entry for entry in self.ranked if entry.tier == number] for number in numbers]

    def _has_place(self, entry: Rank) -> bool:
        return not entry.few_games and not self.kinds.note(entry.entity)

    @property
    def home(self) -> Home:
        return NO_HOME if self.sole_subject or self.prior == NO_HOME else self._fit.home

    @cached_property
    def ranked(self) -> list[Rank]:
        """The products that have enough games for a place."""
        return [entry for entry in self.ranking if self._has_place(entry)]

    @cached_property
    def apart(self) -> list[Rank]:
        """The rest of the ranking, with the most games first."""
        rest = (entry for entry in self.ranking if not self._has_place(entry))
        return sorted(rest, key=lambda entry: -entry.games - entry.field_games)

    def place_name(self, entry: Rank) -> str:
        """The product, with its league if that is not the largest."""
        name = self.kinds.label(entry.entity)
        return name if entry.league == 1 else f"{name} (league {entry.league})"

    @cached_property
    def caveat(self) -> str:
        leagues = len({entry.league for entry in self.ranked or self.ranking})
        apart = f"No comparison links these {leagues:,} leagues, so read each on its own."
        return apart if leagues > 1 else ""

    @cached_property
    def wins_of(self) -> dict[str, list[Claim]]:
        return by_product(self.wins)

    @cached_property
    def field_wins_of(self) -> dict[str, list[Claim]]:
        return by_product(self.field_wins)

    @cached_property
    def moves_of(self) -> dict[str, list[Claim]]:
        return by_product(self.moves)

    @cached_property
    def matchups(self) -> list[Matchup]:
        """Those between names that the report shows."""
        return [each for each in self.all_matchups if self.shows(each.a, each.b)]

    @cached_property
    def all_matchups(self) -> list[Matchup]:
        """The most compared first, each with its higher-ranked product as `a`."""
        if len(self.focus) == 2:
            a, b = self.focus
            wins = [win for win in self.wins_of.get(a, ()) if win.other(a) == b]
            return [Matchup(a, b, tally(a, wins, self.home))]
        place = {entry.entity: i for i, entry in enumerate(self.ranking)}
        meetings = grouped(
            self.wins, lambda win: tuple(sorted((win.winner, win.loser), key=place.__getitem__))
        )
        matchups = [Matchup(a, b, tally(a, wins, self.home)) for (a, b), wins in meetings.items()]
        return sorted(matchups, key=lambda m: (-m.tally.games, place[m.a], place[m.b]))

    @cached_property
    def topics(self) -> dict[str, int]:
        """How many claims each has, ties and unnamed products included. The commonest first."""
        said = {
            (c.review.identity, c.relation, c.winner, c.loser, c.aspect): c.topic
            for c in self.claims
            if not c.moved and self.topic in (None, c.topic)
        }
        return dict(sorted(Counter(said.values()).items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def topic_homes(self) -> dict[str, Home]:
        """Owners may favour their own product more on its looks than on its price."""
        if self.prior != UNKNOWN_HOME or self.sole_subject:
            return {}
        prior = Home(self.home.advantage, max(self.home.error, _TOPIC_SPREAD))
        parts = grouped(self.wins, lambda win: win.topic)
        return {topic: rank(games_of(wins), prior).home for topic, wins in parts.items()}

    def by_topic(self, product: str, wins: Sequence[Claim]) -> dict[str, Tally]:
        """The product's record in these wins, with the most discussed topic first."""
        return {
            topic: tally(product, part, self.topic_homes.get(topic, self.home))
            for topic, part in commonest(grouped(wins, lambda win: win.topic)).items()
        }

    @cached_property
    def flows(self) -> dict[tuple[str, str], list[Claim]]:
        """The moves by (from, to), the commonest first."""
        return commonest(grouped(self.moves, lambda move: (move.loser, move.winner)))

    @cached_property
    def trend_period(self) -> Period | None:
        return self.period or fitting_period(self.wins)

    @cached_property
    def groups(self) -> dict[str, "Report"]:
        """A group may be one product's reviews, so it takes its home advantage from the whole."""
        parts = defaultdict(list)
        for each in self.claims if self.by else ():
            parts[value_text(each.review, self.by or "")].append(each)
        whole = replace(self, by=None, prior=self.home, coverage=Coverage())
        groups = {
            v: replace(whole, claims=parts[v], reviews=self.sizes[v]) for v in in_order(parts)
        }
        return {value: group for value, group in groups.items() if group.wins}

    def about(self, typed: Sequence[str]) -> "Report":
        """Put one product or two in focus, given by any name or alias."""
        focus = tuple(map(self._find, typed))
        if len(set(focus)) < len(focus):
            raise CmpwbError(f"{typed[0]!r} and {typed[1]!r} are the same product. Name two.")
        return replace(self, focus=focus)

    def keeping_to_list(self) -> "Report":
        """Without the claims that name a product that is neither on the list nor in focus."""
        kept = {*self.kinds.listed, *self.focus}
        claims = [
            claim
            for claim in self.claims
            if all(
                name is None or name in kept or split_generation(name)[0] in kept
                for name in (claim.first.entity, claim.second.entity)
            )
        ]
        return replace(self, claims=claims, only_listed=True)

    def _find(self, typed: str) -> str:
        sides = (side for each in self.claims for side in (each.first, each.second))
        names = [name for name, _ in Counter(s.entity for s in sides).most_common() if name]
        if typed in names:
            return typed
        if found := self.kinds.resolve(typed) or EntityList(dict.fromkeys(names, ())).lookup(typed):
            return found
        close = difflib.get_close_matches(typed, names, 5, 0.4) or names[:5]
        hint = f" Try one of: {', '.join(close)}." if close else ""
        raise CmpwbError(f"No comparison in {self.corpus.name!r} names {typed!r}.{hint}")
