"""A report as JSON."""

from collections.abc import Iterator, Mapping, Sequence

from cmpwb.reports.brief import brief
from cmpwb.reports.changes import changes
from cmpwb.reports.doubts import possible_twins, unconfirmed
from cmpwb.reports.periods import Period, period_name, trend
from cmpwb.reports.profile import Profile
from cmpwb.reports.ranking import NO_HOME, UNKNOWN_HOME
from cmpwb.reports.report import Matchup, Report
from cmpwb.reports.tallies import Tally
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json


def report_json(report: Report) -> Json:
    home = UNKNOWN_HOME if report.home == NO_HOME else report.home
    opening = brief(report)
    result: Json = {
        "corpus": report.corpus.name,
        "model": report.model,
        "level": report.kinds.level,
        "findings": [each.json() for each in opening.findings],
        "look_first": opening.advice or None,
        "reviews": report.reviews,
        "unread": report.unread,
        "reviews_with_claims": report.claiming,
        "comparisons": len(report.wins),
        "games": len(report.games),
        "field_games": len(report.field_games),
        "sole_subject": report.sole_subject,
        "home_advantage": round(home.advantage, 3) + 0.0,
        "home_advantage_interval": [round(bound, 3) for bound in home.interval],
        "audit": report.audit.json() if report.audit.checked else None,
        "ranking": [
            entry._asdict() | {"kind": report.kinds.kind(entry.entity)} for entry in report.ranking
        ],
        "head_to_head": [_matchup(report, matchup) for matchup in report.all_matchups],
        "topics": [{"topic": topic, "claims": count} for topic, count in report.topics.items()],
        "moves": [{"from": a, "to": b, **_flow(report, m)} for (a, b), m in report.flows.items()],
        "departures": [{"from": a, **_flow(report, m)} for a, m in report.departures.items()],
        "attention": [
            {"topic": topic, "words": report.coverage.words[topic], **each.json()}
            for topic, each in report.coverage.attention(None).items()
        ],
        "unconfirmed": [each.json() for each in unconfirmed(report)],
        "possible_twins": [each._asdict() for each in possible_twins(report)],
    }
    if report.period:
        result["trend"] = list(trend_rows(report, report.period))
        changed = changes(report, report.focus[0] if report.focus else None)
        result["change"] = changed and changed.json()
    if len(report.focus) == 1:
        profile = Profile(report, report.focus[0])
        result["profile"] = _profile(profile)
        result["quotes"] = [_quote(win) for win in profile.wins]
    elif report.focus:
        result["quotes"] = [_quote(win) for win in report.matchups[0].tally.quotes]
    if report.by:
        result["groups"] = [{"value": v, **report_json(g)} for v, g in report.groups.items()]
    return result


def trend_rows(report: Report, period: Period) -> Iterator[Json]:
    """By period, then by product."""
    rows = [
        (number, product, each)
        for product, wins in report.wins_of.items()
        for number, each in trend(product, wins, period, report.home).items()
    ]
    for number, product, each in sorted(rows, key=lambda row: row[:2]):
        yield {"period": period_name(number, period), "entity": product, **each.json()}


def _flow(report: Report, moves: Sequence[Claim]) -> Json:
    reasons = [{"topic": topic, "count": len(w)} for topic, w in report.reasons(moves).items()]
    return {"count": len(moves), "reasons": reasons}


def _matchup(report: Report, matchup: Matchup) -> Json:
    a, b, whole = matchup

    def counts(each: Tally) -> Json:
        return {"a_wins": each.wins, "b_wins": each.losses, "leader": each.leader(b)}

    topics = report.by_topic(a, whole.quotes)
    aspects = [{"aspect": topic, **counts(each)} for topic, each in topics.items()]
    return {"a": a, "b": b, **counts(whole), "draws": whole.draws, "aspects": aspects}


def _profile(profile: Profile) -> Json:
    def listed(key: str, tallies: Mapping[str, Tally]) -> list[Json]:
        return [{key: name, **each.json()} for name, each in tallies.items()]

    report = profile.report
    return {
        "entity": profile.entity,
        "strengths": listed("topic", profile.strengths),
        "weaknesses": listed("topic", profile.weaknesses),
        "rivals": listed("entity", profile.rivals),
        "topics": listed("topic", profile.topics),
        "generations": listed("entity", profile.generations),
        "came_from": [{"entity": n, **_flow(report, m)} for n, m in profile.came_from.items()],
        "left_for": [{"entity": n, **_flow(report, m)} for n, m in profile.left_for.items()],
        "departures": _flow(report, profile.departures),
        "attention": [
            {
                "topic": each.topic,
                **each.own.json(),
                "rivals": [{"entity": name, **r.json()} for name, r in each.rivals.items()],
                "others": each.others.json(),
            }
            for each in profile.attention
        ],
    }


def _quote(win: Claim) -> Json:
    """`aspect` is what the head-to-head counts go by, so it holds the topic."""
    return {
        "winner": win.winner,
        "loser": win.loser,
        "aspect": win.topic,
        "opinion": win.cue,
        "quote": win.quote,
        "source": win.review.source,
        "pair": win.id,
        "probability": None if win.labelled else win.probability,
        "meta": win.review.meta,
        "topic": win.topic,
        "typed_aspect": win.aspect,
    }
