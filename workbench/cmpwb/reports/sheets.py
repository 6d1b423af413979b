"""A report's tables as rows, each under a header, for a workbook or CSV."""

import re
from collections.abc import Iterator, Sequence

from cmpwb.reports.brief import Brief, brief, product_brief
from cmpwb.reports.changes import changes
from cmpwb.reports.doubts import possible_twins, unconfirmed
from cmpwb.reports.filters import cell_text
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.ranking import Rank
from cmpwb.reports.report import Report
from cmpwb.reports.report_json import trend_rows
from cmpwb.reports.summary import measure_name, overview, reasons_text
from cmpwb.reports.wins import reviewed
from cmpwb_store.claims import Claim
from cmpwb_store.columns import column_key
from cmpwb_store.signs import STARS

Rows = Iterator[Sequence[object]]
_PUBLIC = re.compile(rf"product(name|title)?|{STARS.pattern}")
_TALLY = ["wins", "losses", "draws", "par wins", "fair share", "low", "high", "verdict"]
_FINDING = ["sure", "note", "quote", "source"]


def sheets(report: Report) -> dict[str, Rows]:
    discussed = report.focus or most_discussed(report)
    everyone = report.focus or dict.fromkeys([*discussed, *filter(report.shows, report.wins_of)])
    profiles = [Profile(report, name) for name in everyone]
    return {
        "Ranking": _ranking(report),
        "Head to head": _head_to_head(report),
        "Quotes": quotes(report),
        "Summary": _summary(report),
        "Profiles": _profiles(profiles[: len(discussed)]),
        "Rivals": _rivals(profiles),
        "Topics": _topics(profiles),
        "Moves": _moves(report),
        "Move quotes": _move_quotes(report),
        "Trend": _trend(report),
        "Reasons": _reasons(report),
        "Mentions": _mentions(report),
        "Changes": _changes(report, discussed),
        "Unconfirmed": _unconfirmed(report),
    }


def _sections(report: Report) -> list[tuple[list[str], Report]]:
    if not report.by:
        return [([], report)]
    return [(["(all)"], report), *(([value], group) for value, group in report.groups.items())]


def _ranking(report: Report) -> Rows:
    fields = list(Rank._fields)
    fields.insert(fields.index("few_games") + 1, "kind")
    yield [*filter(None, [report.by]), "rank", *fields]
    for group, part in _sections(report):
        placed = set(part.ranked)
        for place, entry in enumerate(sorted(part.ranking, key=lambda r: r not in placed), 1):
            cells = entry._asdict() | {"kind": part.kinds.kind(entry.entity)}
            yield [*group, place, *(cells[field] for field in fields)]


def _head_to_head(report: Report) -> Rows:
    yield [*filter(None, [report.by]), "a", "b", "aspect", "a wins", "b wins", "leader"]
    for group, part in _sections(report):
        for a, b, whole in part.all_matchups:
            for topic, each in part.by_topic(a, whole.quotes).items():
                yield [*group, a, b, topic, each.wins, each.losses, each.leader(b)]


def _columns(report: Report, wins: Sequence[Claim]) -> list[str]:
    """These files are sent on, so they name no writer unless the user asks for that column."""
    asked = {report.corpus.date_column, report.by, *report.keep}
    reviews = [win.review for win in wins]

    def is_subject(column: str) -> bool:
        having = [review for review in reviews if review.subject and column in review.meta]
        return bool(having) and all(cell_text(r.meta, column) == r.subject for r in having)

    columns = dict.fromkeys(column for review in reviews for column in review.meta)
    return [c for c in columns if c in asked or _PUBLIC.fullmatch(column_key(c)) or is_subject(c)]


def _certainty(win: Claim) -> object:
    return "labelled" if win.labelled else round(win.probability, 3)


def quotes(report: Report) -> Rows:
    """`aspect` holds the topic, as it does in the head-to-head counts."""
    wins = [win for matchup in report.all_matchups for win in matchup.tally.quotes]
    wins = report.wins_of.get(report.focus[0], []) if len(report.focus) == 1 else wins
    columns = _columns(report, wins)
    said = ["winner", "loser", "aspect", "opinion", "quote", "source", "pair", "probability"]
    yield [*said, *columns, "typed aspect", "under review"]
    for win in wins:
        cells = (cell_text(win.review.meta, column) for column in columns)
        told = win.winner, win.loser, win.topic, win.cue, win.quote, win.review.source, win.id
        yield [*told, _certainty(win), *cells, win.aspect, reviewed(win)]


def _summary(report: Report) -> Rows:
    yield ["subject", "text", *_FINDING]
    yield from _findings(brief(report))
    said = overview(report).items()
    twins = (("Names", f"{each.text} {each.command}") for each in possible_twins(report))
    yield from ([*row, *[None] * len(_FINDING)] for row in (*said, *twins))


def _findings(opening: Brief) -> Rows:
    if opening.advice:
        yield ["Look first", opening.advice, *[None] * len(_FINDING)]
    for each in opening.findings:
        fields = each.json()
        yield [each.heading, each.text, *(fields[name] for name in _FINDING)]


def _profiles(profiles: Sequence[Profile]) -> Rows:
    yield ["product", "question", "text", *_FINDING]
    for profile in profiles:
        yield from ([profile.entity, *row] for row in _findings(product_brief(profile)))


def _rivals(profiles: Sequence[Profile]) -> Rows:
    yield ["product", "against", "own generation", *_TALLY]
    for profile in profiles:
        for name, each in (profile.rivals | profile.generations).items():
            yield [profile.entity, name, name in profile.generations, *each.json().values()]


def _topics(profiles: Sequence[Profile]) -> Rows:
    yield ["product", "topic", *_TALLY]
    for profile in profiles:
        for topic, each in profile.topics.items():
            yield [profile.entity, topic, *each.json().values()]


def _flows(report: Report) -> list[tuple[str, str, list[Claim]]]:
    unnamed = [(old, "(unnamed)", moves) for old, moves in report.departures.items()]
    return [*((*flow, moves) for flow, moves in report.flows.items()), *unnamed]


def _moves(report: Report) -> Rows:
    yield ["from", "to", "count", "reasons"]
    for old, new, moves in _flows(report):
        yield [old, new, len(moves), reasons_text(report, moves) or None]


def _move_quotes(report: Report) -> Rows:
    flows = _flows(report)
    columns = _columns(report, [move for *_, moves in flows for move in moves])
    yield ["from", "to", "quote", "source", "pair", "probability", *columns]
    for *flow, moves in flows:
        for move in moves:
            cells = (cell_text(move.review.meta, column) for column in columns)
            yield [*flow, move.quote, move.review.source, move.id, _certainty(move), *cells]


def _reasons(report: Report) -> Rows:
    yield ["from", "to", "topic", "quote", "source", "pair"]
    for *flow, moves in _flows(report):
        for topic, wins in report.reasons(moves).items():
            yield from ([*flow, topic, win.quote, win.review.source, win.id] for win in wins)


def _mentions(report: Report) -> Rows:
    yield ["product", "topic", "reviews", "mentions", "share", "stars", "other stars"]
    for name in (None, *filter(None, report.coverage.reviews)):
        for topic, each in report.coverage.attention(name).items():
            if each.mentions:
                yield [name or "(all)", topic, *each.json().values()]


def _changes(report: Report, products: Sequence[str]) -> Rows:
    yield ["product", "measure", "period before", "before", "period now", "now", "clear"]
    for name in (None, *products):
        if found := changes(report, name):
            for each in found.changes:
                before, now = round(each.before.value, 3), round(each.now.value, 3)
                said = name or "(all)", measure_name(report, each)
                yield [*said, found.before, before, found.now, now, each.clear]


def _unconfirmed(report: Report) -> Rows:
    yield ["name", "games", "moves", "quote", "source"]
    yield from (list(each.json().values()) for each in unconfirmed(report))


def _trend(report: Report) -> Rows:
    yield ["period", "product", *_TALLY]
    if report.trend_period:
        yield from (list(row.values()) for row in trend_rows(report, report.trend_period))
