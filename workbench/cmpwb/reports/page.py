"""A report as one HTML page, with nothing to fetch. Its layout and its script are in templates/."""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from hashlib import sha256

from cmpwb.reports import charts, drawers, quotes, summary
from cmpwb.reports.brief import brief, footnote, main_rivals, product_brief
from cmpwb.reports.changes import changes
from cmpwb.reports.doubts import possible_twins, unconfirmed
from cmpwb.reports.periods import period_name
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.ranking import ENOUGH_GAMES, Rank
from cmpwb.reports.report import Report
from cmpwb.reports.tallies import chance, tally
from cmpwb.reports.wins import VAGUE_TOPICS

# How many of each the page shows. The workbook has them all.
_MOST = {
    "profiles": 60,
    "ranked": 250,
    "apart": 40,
    "charted": 14,
    "rivals": 8,
    "topics": 14,
    "flows": 6,
    "reasons": 3,
    "mentions": 6,
    "changes": 8,
    "matchups": 15,
    "table_products": 25,
    "table_topics": 12,
    "periods": 24,
    "groups": 30,
    "group_products": 8,
}


def page(report: Report) -> Iterator[str]:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    opening = brief(report)
    products = list(dict.fromkeys([*filter(None, [opening.product]), *most_discussed(report)]))
    profiles = [Profile(report, name) for name in report.focus or products[: _MOST["profiles"]]]
    tabled = [Profile(report, name) for name in _tabled(report, profiles, products)]
    topics = [
        t for t in report.topics if t not in VAGUE_TOPICS and any(t in p.topics for p in tabled)
    ]
    loader = PackageLoader("cmpwb.reports")
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"n": "{:,}".format, "percent": "{:.0%}".format, "chance": chance}
    environment.globals |= {
        "report": report,
        "most": _MOST,
        "enough": ENOUGH_GAMES,
        "noun": summary.noun(report),
        "adjusted": summary.is_adjusted(report),
        "drawers": drawers.Drawers(),
        "piles": drawers,
        "anchors": {profile.entity: f"p{n}" for n, profile in enumerate(profiles)},
        "summary": summary,
        "charts": charts,
        "quotes": quotes,
        "changes": changes,
        "main_rivals": main_rivals,
        "product_brief": product_brief,
        "tally": tally,
        "period_name": period_name,
    }
    script = loader.get_source(environment, "page.js")[0]
    return environment.get_template("page.html").generate(
        script=script,
        # The page's policy lets this script run, and no other.
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        brief=opening,
        footnote=footnote(report),
        twins=possible_twins(report),
        unconfirmed=unconfirmed(report),
        switches=summary.switching(report),
        profiles=profiles,
        products=len(products),
        tabled=tabled,
        topics=topics[: _MOST["table_topics"]],
        charted=_most_compared(report),
        meetings=[m for m in report.matchups if not report.kinds.same_line(m.a, m.b)],
        groups=sorted(report.groups.items(), key=lambda group: -len(group[1].wins)),
        movers=_movers(report, products),
    )


def _tabled(report: Report, profiles: Sequence[Profile], products: Sequence[str]) -> list[str]:
    """The rows of the topic table: the products in focus with their rivals, or the busiest."""
    if report.focus:
        rivals = [name for profile in profiles for name in list(profile.rivals)[: _MOST["rivals"]]]
        products = list(dict.fromkeys([*report.focus, *rivals]))
    return [name for name in products if name in report.wins_of][: _MOST["table_products"]]


def _most_compared(report: Report) -> list[Rank]:
    linked = (entry for entry in report.ranked if entry.league == 1 and not report.sole_subject)
    busiest = sorted(linked, key=lambda entry: (entry.entity not in report.focus, -entry.games))
    return sorted(busiest[: _MOST["charted"]], key=lambda entry: -entry.strength)


def _movers(report: Report, products: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The people gained from and lost to other products, for those with the most of both."""
    counts = {}
    for name in products:
        moves = report.moves_of.get(name, ())
        gains = [m.winner == name for m in moves if not report.kinds.same_line(m.winner, m.loser)]
        if gains or name in report.departures:
            counts[name] = sum(gains), len(Profile(report, name).left)
    return dict(sorted(counts.items(), key=lambda item: -sum(item[1]))[: _MOST["charted"]])
