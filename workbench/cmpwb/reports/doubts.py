"""What a report doubts of its names: some may be no product, and some may be one product twice."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from cmpwb.reports.report import Report
from cmpwb.reports.tallies import Tally, tally
from cmpwb.reports.wins import commonest, gather, grouped
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json

# A name is much used if it is among this many with the most claims.
_MUCH_USED = 10


class Unconfirmed(NamedTuple):
    """A name that the corpus does not vouch for, with the wins and moves that it is a side of."""

    entity: str
    quotes: Sequence[Claim]

    def json(self) -> Json:
        games = {(q.review.identity, q.other(self.entity)) for q in self.quotes if not q.moved}
        moves = sum(quote.moved for quote in self.quotes)
        first = self.quotes[0]
        example = {"quote": first.quote, "source": first.review.source}
        return {"entity": self.entity, "games": len(games), "moves": moves, **example}


class Twins(NamedTuple):
    """`text` says that two names may be one product, and `command` makes them one."""

    names: tuple[str, str]
    changes_lead: bool
    text: str
    command: str


def unconfirmed(report: Report) -> list[Unconfirmed]:
    """The most used first. With products in focus, only the names that are set against those."""
    quotes = defaultdict(list)
    moves = gather(report.claims, "replaces", report.date_column)
    for claim in (*report.wins, *moves):
        if not report.focus or claim.winner in report.focus or claim.loser in report.focus:
            for name in (claim.first.entity, claim.second.entity):
                if name and not report.shows(name):
                    quotes[name].append(claim)
    return [Unconfirmed(*each) for each in commonest(quotes).items()]


def possible_twins(report: Report) -> list[Twins]:
    """Those on which a lead depends come first."""
    wins = report.wins_of
    if report.focus:
        wins = grouped(wins.get(report.focus[0], ()), lambda win: win.other(report.focus[0]))
    busiest = list(filter(report.shows, commonest(wins)))
    top = {*report.focus, *busiest[:_MUCH_USED]}
    found = []
    for names in report.kinds.twins:
        if top.isdisjoint(names):
            continue
        change = _changed_lead(report, names, top)
        if change or top.issuperset(names):
            text = f"{names[0]} and {names[1]} may be one product, and are counted apart.{change}"
            words = ["cmpwb", "entities", "merge", *names, "--corpus", report.corpus.name]
            found.append(Twins(names, bool(change), text, shlex.join(words)))
    return sorted(found, key=lambda twins: not twins.changes_lead)


def _changed_lead(report: Report, names: tuple[str, str], top: set[str]) -> str:
    """The busiest rivalry whose verdict would change if the two were one. Else empty."""
    for matchup in report.matchups:
        pair = {matchup.a, matchup.b}
        if top >= pair >= set(report.focus) and len(pair.intersection(names)) == 1:
            name, rival = sorted(pair, key=lambda each: each not in names)
            met = report.wins_of.get(rival, ())
            apart, joined = (
                _record(report, rival, [win for win in met if win.other(rival) in among], name)
                for among in ((name,), names)
            )
            if apart.verdict not in ("unsettled", joined.verdict):
                return (
                    f" A lead depends on it: against {rival}, {name} goes {apart.record}, and the "
                    f"two together go {joined.record}."
                )
    return ""


def _record(report: Report, rival: str, wins: Sequence[Claim], name: str) -> Tally:
    """The record of `name`, if it were every one of the rival's opponents in these wins."""
    renamed = [
        win._replace(second=win.second._replace(entity=name))
        if win.winner == rival
        else win._replace(first=win.first._replace(entity=name))
        for win in wins
    ]
    return tally(name, gather(renamed, "beats", None), report.home)
