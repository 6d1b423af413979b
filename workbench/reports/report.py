"""A report: the ranking, the head-to-head counts, and the quotes behind them."""

import difflib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from store.claims import Claimed
from store.corpora import meta_columns
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Json
from workbench.reports.filters import cell_text, kept_where, known_column
from workbench.reports.ranking import Rank, rank
from workbench.reports.wins import Win, gather_wins
from workbench.text.entities import EntityList


class Matchup(NamedTuple):
    """The wins between two products, on one aspect or on all."""

    a: str
    b: str
    wins: list[Win]

    @property
    def a_wins(self) -> int:
        return sum(win.winner == self.a for win in self.wins)

    @property
    def b_wins(self) -> int:
        return len(self.wins) - self.a_wins

    def by_aspect(self) -> dict[str, "Matchup"]:
        """The most discussed aspect first."""
        aspects = defaultdict(list)
        for win in self.wins:
            aspects[win.aspect].append(win)
        order = sorted(aspects, key=lambda aspect: (-len(aspects[aspect]), aspect))
        return {aspect: self._replace(wins=aspects[aspect]) for aspect in order}

    def json(self) -> Json:
        aspects = [
            {"aspect": aspect, "a_wins": part.a_wins, "b_wins": part.b_wins}
            for aspect, part in self.by_aspect().items()
        ]
        counts = {"a_wins": self.a_wins, "b_wins": self.b_wins}
        return {"a": self.a, "b": self.b, **counts, "aspects": aspects}


@dataclass(frozen=True)
class Report:
    """`by` is the column that `groups` splits on. `focus` is the two products asked about."""

    corpus: Corpus
    model: str
    wins: list[Win]
    where: Sequence[str] = ()
    by: str | None = None
    focus: tuple[str, str] | None = None

    @cached_property
    def ranking(self) -> list[Rank]:
        return rank((win.winner, win.loser) for win in self.wins)

    def place_name(self, entry: Rank) -> str:
        """The product, with its league if there are several."""
        return f"{entry.entity} (league {entry.league})" if self.caveat else entry.entity

    @cached_property
    def caveat(self) -> str:
        leagues = max((entry.league for entry in self.ranking), default=1)
        apart = f"No comparison links these {leagues:,} leagues, so read each on its own."
        return apart if leagues > 1 else ""

    @cached_property
    def matchups(self) -> list[Matchup]:
        """The most compared first, each with its higher-ranked product as `a`."""
        place = {entry.entity: i for i, entry in enumerate(self.ranking)}
        meetings = defaultdict(list)
        for win in self.wins:
            meetings[tuple(sorted(win[:2], key=place.__getitem__))].append(win)
        if self.focus:
            return [Matchup(*self.focus, meetings[self.focus] + meetings[self.focus[::-1]])]
        matchups = [Matchup(a, b, wins) for (a, b), wins in meetings.items()]
        return sorted(matchups, key=lambda m: (-len(m.wins), place[m.a], place[m.b]))

    @cached_property
    def groups(self) -> dict[str, "Report"]:
        groups = defaultdict(list)
        for win in self.wins if self.by else ():
            groups[cell_text(win.meta, self.by or "")].append(win)
        return {value: replace(self, wins=groups[value], by=None) for value in sorted(groups)}

    def between(self, a: str, b: str) -> "Report":
        """Narrow the head-to-head to two products, given by any name or alias."""
        names = {entry.entity: () for entry in self.ranking} | (self.corpus.entities or {})
        known = EntityList(names)
        focus = []
        for name in (a, b):
            found = name if name in names else known.lookup(name)
            if found is None:
                close = difflib.get_close_matches(name, names, 5, 0.4) or list(names)[:5]
                hint = f" Try one of: {', '.join(close)}." if close else ""
                raise CmpwbError(f"No comparison in {self.corpus.name!r} names {name!r}.{hint}")
            focus.append(found)
        if focus[0] == focus[1]:
            raise CmpwbError(f"{a!r} and {b!r} are the same product. Name two.")
        return replace(self, focus=(focus[0], focus[1]))

    def json(self) -> Json:
        result: Json = {
            "corpus": self.corpus.name,
            "model": self.model,
            "comparisons": len(self.wins),
            "ranking": [entry._asdict() for entry in self.ranking],
            "head_to_head": [matchup.json() for matchup in self.matchups],
        }
        if self.focus:
            result["quotes"] = [win._asdict() for win in self.matchups[0].wins]
        if self.by:
            result["groups"] = [{"value": v, **group.json()} for v, group in self.groups.items()]
        return result


def build_report(
    store: Store,
    corpus: Corpus,
    model: str,
    claims: Sequence[Claimed],
    *,
    where: Sequence[str] = (),
    by: str | None = None,
) -> Report:
    kept = kept_where(store, corpus, where)
    by = by and known_column(by, meta_columns(store, corpus))
    wins = gather_wins([each for each in claims if kept(each.review)], corpus.entities)
    return Report(corpus, model, wins, where, by)
