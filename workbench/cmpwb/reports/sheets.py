"""A report's tables as rows, each under a header, for a workbook or CSV."""

import re
from collections.abc import Iterator, Sequence

from cmpwb.formats.exports.header import column_key
from cmpwb.reports.filters import cell_text
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.ranking import Rank
from cmpwb.reports.report import Report
from cmpwb.reports.report_json import trend_rows
from cmpwb.reports.summary import answers, duel, overview
from cmpwb_store.claims import Claim
from cmpwb_store.signs import STARS

Rows = Iterator[Sequence[object]]
_PUBLIC = re.compile(rf"product(name|title)?|{STARS.pattern}")
_TALLY = ["wins", "losses", "draws", "par wins", "fair share", "low", "high", "verdict"]


def sheets(report: Report) -> dict[str, Rows]:
    discussed = report.focus or most_discussed(report)
    everyone = report.focus or dict.fromkeys([*discussed, *report.wins_of])
    profiles = [Profile(report, name) for name in everyone]
    return {
        "Ranking": _ranking(report),
        "Head to head": _head_to_head(report),
        "Quotes": quotes(report),
        "Summary": _summary(report),
        "Profiles": _answers(profiles[: len(discussed)]),
        "Rivals": _rivals(profiles),
        "Topics": _topics(profiles),
        "Moves": _moves(report),
        "Move quotes": _move_quotes(report),
        "Trend": _trend(report),
    }


def _sections(report: Report) -> list[tuple[list[str], Report]]:
    if not report.by:
        return [([], report)]
    return [(["(all)"], report), *(([value], group) for value, group in report.groups.items())]


def _ranking(report: Report) -> Rows:
    yield [*filter(None, [report.by]), "rank", *Rank._fields, "kind"]
    for group, part in _sections(report):
        placed = set(part.ranked)
        for place, entry in enumerate(sorted(part.ranking, key=lambda r: r not in placed), 1):
            yield [*group, place, *entry, part.kinds.note(entry.entity) or part.kinds.level]


def _head_to_head(report: Report) -> Rows:
    yield [*filter(None, [report.by]), "a", "b", "aspect", "a wins", "b wins", "leader"]
    for group, part in _sections(report):
        for a, b, whole in part.matchups:
            for topic, each in part.by_topic(a, whole.quotes).items():
                leader = {"ahead": a, "behind": b}.get(each.verdict)
                yield [*group, a, b, topic, each.wins, each.losses, leader]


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
    wins = [win for matchup in report.matchups for win in matchup.tally.quotes]
    wins = report.wins_of.get(report.focus[0], []) if len(report.focus) == 1 else wins
    columns = _columns(report, wins)
    said = ["winner", "loser", "aspect", "opinion", "quote", "source", "pair", "probability"]
    yield [*said, *columns, "typed aspect", "under review"]
    for win in wins:
        cells = (cell_text(win.review.meta, column) for column in columns)
        reviewed = {1: win.winner, -1: win.loser}.get(win.home, "")
        told = win.winner, win.loser, win.topic, win.cue, win.quote, win.review.source, win.id
        yield [*told, _certainty(win), *cells, win.aspect, reviewed]


def _summary(report: Report) -> Rows:
    yield ["subject", "text"]
    if len(report.focus) == 2:
        yield ["Head to head", duel(report, report.matchups[0])]
    yield from ([subject, text] for subject, text in overview(report).items())


def _answers(profiles: Sequence[Profile]) -> Rows:
    yield ["product", "question", "text"]
    for profile in profiles:
        yield from ([profile.entity, *answer] for answer in answers(profile).items())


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


def _moves(report: Report) -> Rows:
    yield ["from", "to", "count"]
    yield from ([*flow, len(moves)] for flow, moves in report.flows.items())


def _move_quotes(report: Report) -> Rows:
    columns = _columns(report, report.moves)
    yield ["from", "to", "quote", "source", "pair", "probability", *columns]
    for flow, moves in report.flows.items():
        for move in moves:
            cells = (cell_text(move.review.meta, column) for column in columns)
            yield [*flow, move.quote, move.review.source, move.id, _certainty(move), *cells]


def _trend(report: Report) -> Rows:
    yield ["period", "product", *_TALLY]
    if report.trend_period:
        yield from (list(row.values()) for row in trend_rows(report, report.trend_period))
