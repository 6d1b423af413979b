"""A report: the ranking, the head-to-head counts, topics and moves, and the quotes behind them."""

import difflib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from sys import intern
from typing import NamedTuple

from cmpwb.catalogue.generations import split_generation
from cmpwb.language.entities import EntityList
from cmpwb.reports.evidence import Evidence
from cmpwb.reports.filters import check_settled, in_order, kept_where, known_column, value_text
from cmpwb.reports.kinds import Kinds
from cmpwb.reports.periods import Period, fitting_period
from cmpwb.reports.ranking import UNKNOWN_HOME, Fit, Home, Rank, rank
from cmpwb.reports.tallies import Tally, tally
from cmpwb.reports.wins import Game, by_product, games_of, gather, grouped
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim
from cmpwb_store.corpora import meta_columns
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus
from cmpwb_store.reviews import counted_documents, document_numbers, load_reviews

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

    def shows(self, *names: str) -> bool:
        """Whether the corpus vouches for each of these names, or the user asked about it."""
        return all(name in self.focus or self.kinds.is_confirmed(name) for name in names)

    @cached_property
    def date_column(self) -> str | None:
        """None too where its days and months could be swapped."""
        column = self.corpus.columns.get(self.corpus.date_column or "")
        return None if column and column.doubt else self.corpus.date_column

    @cached_property
    def wins(self) -> list[Claim]:
        wins = gather(self.claims, "beats", self.date_column)
        return [win for win in wins if self.topic in (None, win.topic)]

    @cached_property
    def moves(self) -> list[Claim]:
        """Those between names that the report shows."""
        moves = gather(self.claims, "replaces", self.date_column)
        return [move for move in moves if self.shows(move.winner, move.loser)]

    @cached_property
    def games(self) -> list[Game]:
        return games_of(self.wins)

    @cached_property
    def claiming(self) -> int:
        """How many reviews make a claim of any kind."""
        return len({each.review.number for each in self.claims})

    @cached_property
    def _fit(self) -> Fit:
        return rank(self.games, self.prior)

    @property
    def ranking(self) -> list[Rank]:
        return self._fit.ranking

    @property
    def home(self) -> Home:
        return self._fit.home

    @cached_property
    def ranked(self) -> list[Rank]:
        """The products that have enough games for a place."""
        return [r for r in self.ranking if not r.few_games and not self.kinds.note(r.entity)]

    @cached_property
    def apart(self) -> list[Rank]:
        """The rest of the ranking, with the most games first."""
        rest = (r for r in self.ranking if r.few_games or self.kinds.note(r.entity))
        return sorted(rest, key=lambda entry: -entry.games)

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
            (
                claim.review.identity,
                claim.relation,
                claim.winner,
                claim.loser,
                claim.aspect,
            ): claim.topic
            for claim in self.claims
            if claim.relation != "replaces" and self.topic in (None, claim.topic)
        }
        return dict(sorted(Counter(said.values()).items(), key=lambda item: (-item[1], item[0])))

    @cached_property
    def topic_homes(self) -> dict[str, Home]:
        """Owners may favour their own product more on its looks than on its price."""
        if self.prior != UNKNOWN_HOME:
            return {}
        prior = Home(self.home.advantage, max(self.home.error, _TOPIC_SPREAD))
        parts = grouped(self.wins, lambda win: win.topic)
        return {topic: rank(games_of(wins), prior).home for topic, wins in parts.items()}

    def by_topic(self, product: str, wins: Sequence[Claim]) -> dict[str, Tally]:
        """The product's record in these wins, with the most discussed topic first."""
        parts = sorted(grouped(wins, lambda w: w.topic).items(), key=lambda p: (-len(p[1]), p[0]))
        homes = self.topic_homes
        return {topic: tally(product, part, homes.get(topic, self.home)) for topic, part in parts}

    @cached_property
    def flows(self) -> dict[tuple[str, str], list[Claim]]:
        """The moves by (from, to), the commonest first."""
        flows = grouped(self.moves, lambda move: (move.loser, move.winner))
        return dict(sorted(flows.items(), key=lambda flow: (-len(flow[1]), flow[0])))

    @cached_property
    def switches(self) -> list[tuple[str, str]]:
        """The flows that are not between generations of one product."""
        return [flow for flow in self.flows if not self.kinds.same_line(*flow)]

    @cached_property
    def trend_period(self) -> Period | None:
        return self.period or fitting_period(self.wins)

    @cached_property
    def groups(self) -> dict[str, "Report"]:
        """A group may be one product's reviews, so it takes its home advantage from the whole."""
        parts = defaultdict(list)
        for each in self.claims if self.by else ():
            parts[value_text(each.review, self.by or "")].append(each)
        whole = replace(self, by=None, prior=self.home)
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


def check_request(
    store: Store,
    corpus: Corpus,
    where: Sequence[str],
    by: str | None,
    period: Period | None,
    keep: Sequence[str] = (),
    *,
    only_listed: bool = False,
) -> str | None:
    """Refuse what no report could answer, which needs no claims. Gives the column `by` names."""
    if only_listed and not corpus.entities:
        raise CmpwbError(
            f"--only-listed needs a product list, and the corpus {corpus.name!r} has none. "
            "Give it one with `cmpwb entities set`."
        )
    kept_where(store, corpus, where)
    for name in keep:
        known_column(name, meta_columns(store, corpus))
    if period and not corpus.date_column:
        raise CmpwbError(
            f"--period needs dates, and the corpus {corpus.name!r} has no date column. "
            "Ingest its file again with --date-column."
        )
    if period and corpus.date_column:
        check_settled(corpus, corpus.date_column)
    if by:
        check_settled(corpus, by := known_column(by, meta_columns(store, corpus)))
    return by


def build_report(
    store: Store,
    corpus: Corpus,
    evidence: Evidence,
    *,
    where: Sequence[str] = (),
    by: str | None = None,
    topic: str | None = None,
    period: Period | None = None,
    keep: Sequence[str] = (),
) -> Report:
    by = check_request(store, corpus, where, by, period)
    numbers = document_numbers(store, corpus)
    among = set(evidence.read).intersection(numbers)
    unread, values = len(numbers) - len(among), dict[int, str]()
    if where or by:
        kept = kept_where(store, corpus, where)
        for start in range(0, len(numbers), 5000):
            reviews = load_reviews(store, numbers[start : start + 5000]).values()
            values |= {r.number: intern(value_text(r, by or "")) for r in reviews if kept(r)}
        among &= values.keys()
    counted = set(counted_documents(store, corpus, among))
    claims = [each for each in evidence.claims if each.review.number in counted]
    return Report(
        corpus,
        evidence.model,
        claims,
        len(counted),
        Kinds(evidence),
        evidence.audit,
        evidence.min_probability,
        where=where,
        topic=topic and _known_topic(topic, evidence.claims),
        period=period,
        by=by,
        sizes=Counter(value for number, value in values.items() if number in counted),
        unread=unread,
        keep=[known_column(name, meta_columns(store, corpus)) for name in keep],
    )


def _known_topic(typed: str, claims: Sequence[Claim]) -> str:
    """By its own name, or by an aspect in it."""
    said = [each for each in claims if each.relation != "replaces"]
    wanted = typed.strip().casefold()
    found = [claim.topic for claim in said if claim.topic.casefold() == wanted]
    if found := found or [claim.topic for claim in said if claim.aspect.casefold() == wanted]:
        return Counter(found).most_common(1)[0][0]
    topics = [topic for topic, _ in Counter(claim.topic for claim in said).most_common(30)]
    raise CmpwbError(f"There is no topic {typed!r}. The topics are: {', '.join(topics) or 'none'}.")
