"""What a report says, in plain sentences. The page, the workbook and the terminal share them."""

from calendar import month_abbr
from collections.abc import Iterable, Mapping, Sequence

from cmpwb.reader.component import MEASURED_PRECISION
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.reports.periods import period_name
from cmpwb.reports.profile import Profile
from cmpwb.reports.ranking import ENOUGH_GAMES
from cmpwb.reports.report import Matchup, Report
from cmpwb.reports.tallies import Tally, chance
from cmpwb.reports.wins import VAGUE_TOPICS
from cmpwb_store.claims import Claim

# A rival or a flow with fewer reviews than this is an anecdote.
_PATTERN = 3
# An unsettled topic is worth a mention if its fair share is this far to one side.
_LEAN = 0.6


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _joined(parts: Iterable[str]) -> str:
    *most, last = parts
    return f"{', '.join(most)} and {last}" if most else last


def scope(report: Report) -> str:
    """How many reviews stand behind the report."""
    where = f" where {' and '.join(report.where)}" if report.where else ""
    share = f" ({report.claiming / report.reviews:.0%})" if report.reviews else ""
    topic = f" on {report.topic}" if report.topic else ""
    return (
        f"Of {counted(report.reviews, 'review')} read{where}, {report.claiming:,}{share} made a "
        f"claim: a comparison, or a move from one product to another. Those that name both sides "
        f"give {counted(len(report.games), 'game')}{topic} and {counted(len(report.moves), 'move')}"
        ". A game is one review's verdict on two products."
    )


def standing(report: Report) -> str:
    """Who is ahead and behind, as far as the intervals say."""
    ranked = [entry for entry in report.ranked if entry.league == 1]
    if len(ranked) < 2:
        return (
            f"The reviews cannot give a ranking: that takes two {report.kinds.level}s with "
            f"{ENOUGH_GAMES} games each, linked by comparisons."
        )
    first, second = ranked[:2]
    if first.low > second.high:
        top = f"{first.entity} leads the {len(ranked):,} ranked {report.kinds.level}s."
    else:
        top = (
            f"{first.entity} comes first of {len(ranked):,} ranked {report.kinds.level}s, but its "
            f"interval overlaps that of {second.entity}, so first place is not settled."
        )
    above = [entry.entity for entry in ranked if entry.low > 0]
    below = [entry.entity for entry in reversed(ranked) if entry.high < 0]
    for side, names in (("above", above), ("below", below)):
        more = [f"{len(names) - 3:,} more"] if len(names) > 3 else []
        top += f" Clearly {side} average: {_joined(names[:3] + more)}." if names else ""
    return top if above or below else f"{top} None is clearly above or below average."


def fairness(report: Report) -> str:
    """What being the product under review is worth."""
    if not any(game.home for game in report.games):
        return "No game involves the product under review, so there is no home advantage."
    low, high = map(chance, report.home.interval)
    lean = "Reviewers favour" if low > 0.5 else "Reviewers are hard on"
    lean = "Reviewers may or may not favour" if low <= 0.5 <= high else lean
    return (
        f"{lean} the product that they are reviewing: against an equal rival it wins "
        f"{chance(report.home.advantage):.0%} of games (95% interval {low:.0%} to {high:.0%}). "
        "Every ranking and verdict here has this home advantage taken out."
    )


def reliability(report: Report) -> str:
    """How often the reader is wrong."""
    audit = report.audit
    if audit.checked:
        low, high = audit.interval
        words = (
            f"Software read these reviews. In an audit of {counted(audit.checked, 'random claim')} "
            f"from this corpus, {audit.right:,} were right: a precision of {audit.precision:.0%} "
            f"(95% interval {low:.0%} to {high:.0%})."
        )
    else:
        words = (
            "Software read these reviews, and nobody has audited its claims on this corpus. On "
            f"other reviews, about {1 - MEASURED_PRECISION:.0%} of the bundled reader's claims "
            "were wrong, judged against model-labelled answers."
        )
    if report.min_probability != MIN_PROBABILITY:
        words += (
            f" That is for claims with a probability of {MIN_PROBABILITY} or more, and this "
            f"report keeps those from {report.min_probability}."
        )
    return f"{words} Read the quotes behind a number before you act on it."


def _busiest(report: Report) -> dict[str, str]:
    """The rivalry, the topics and the move that reviewers write of most."""
    kinds, found = report.kinds, {}

    def rivals(a: str, b: str) -> bool:
        return not (kinds.note(a) or kinds.note(b) or kinds.same_line(a, b))

    duels = (m for m in report.matchups if rivals(m.a, m.b) and len(report.focus) < 2)
    if (top := next(duels, None)) and top.tally.games >= _PATTERN:
        found["Most compared"] = f"{top.a} and {top.b}. {duel(report, top)}"
    topics = [
        f"{t} ({n:,})" for t, n in report.topics.items() if t not in VAGUE_TOPICS and n >= _PATTERN
    ]
    if topics and not report.topic:
        found["Topics"] = f"The most claims are about {_joined(topics[:4])}."
    flows = [(*f, len(m)) for f, m in report.flows.items() if len(m) >= _PATTERN and rivals(*f)]
    if flows:
        told = (f"from {old} to {new} ({count:,})" for old, new, count in flows[:2])
        found["Switching"] = f"Between rivals, writers move most often {_joined(told)}."
    return found


def overview(report: Report) -> dict[str, str]:
    return {
        "Evidence": scope(report),
        "Ranking": standing(report),
        **_busiest(report),
        "Fairness": fairness(report),
        "Mistakes": reliability(report),
    }


def verdict(name: str, rival: str, tally: Tally) -> str:
    leader = {"ahead": name, "behind": rival}.get(tally.verdict)
    return f"{leader} leads" if leader else "neither has a clear lead"


def _against_par(name: str, rival: str, tally: Tally) -> str:
    return (
        f"Allowing for whose reviews those are, equal products would score "
        f"{tally.par_record}, so {verdict(name, rival, tally)}."
    )


def record(tally: Tally) -> str:
    """What a count of games is made of."""
    drawn = f", drew {tally.draws:,}" if tally.draws else ""
    own = f" In its own reviews: {tally.own[0]:,}–{tally.own[1]:,}." if any(tally.own) else ""
    return (
        f"Won {tally.wins:,}, lost {tally.losses:,}{drawn}.{own} An equal would go "
        f"{tally.par_record}. Fair share {tally.share:.0%} ({tally.low:.0%} to {tally.high:.0%})."
    )


def citation(win: Claim) -> str:
    """What a quote was taken to say, and where it is from."""
    said = f"{win.winner} over {win.loser}, {win.topic}"
    reviewed = {1: win.winner, -1: win.loser}.get(win.home)
    month = win.review.month
    month = month and f"{month_abbr[int(month[5:])]} {month[:4]}"
    parts = [f"Review {win.review.source}" + (f" of {reviewed}" if reviewed else ""), month]
    parts.append("labelled" if win.labelled else None)
    return " · ".join(filter(None, [None if win.moved else said, *parts]))


def duel(report: Report, matchup: Matchup) -> str:
    """Two products against each other."""
    a, b, whole = matchup
    if not whole.games:
        return f"No review prefers one of {a} and {b} to the other."
    words = (
        f"In {counted(whole.games, 'game')}, {a} won {whole.wins:,} and {b} won {whole.losses:,}. "
        f"{_against_par(a, b, whole)}"
    )
    topics = report.by_topic(a, whole.quotes)
    for name, side in ((a, "ahead"), (b, "behind")):
        led = [
            topic
            for topic, each in topics.items()
            if each.verdict == side and topic not in VAGUE_TOPICS
        ]
        words += f" {name} leads on {_joined(led)}." if led else ""
    return words


def main_rivals(profile: Profile) -> list[tuple[str, Tally]]:
    """The three most compared, if they are more than anecdotes. A brand alone is no product."""
    kinds = profile.report.kinds
    often = [
        (name, each)
        for name, each in profile.rivals.items()
        if each.games >= _PATTERN and not kinds.is_own_brand(profile.entity, name)
    ]
    return ([rival for rival in often if not kinds.note(rival[0])] or often)[:3]


def answers(profile: Profile) -> dict[str, str]:
    """The first questions about a product. Where the reviews cannot say, the answer says so."""
    return {
        "Main rival": _rival(profile),
        "Where it wins": _topics(profile, winning=True),
        "Where it loses": _topics(profile, winning=False),
        "Owners come from": _flows(profile, profile.came_from, "to it from"),
        "Owners leave for": _flows(profile, profile.left_for, "from it to"),
        "Own generations": _generations(profile),
        "Over time": _change(profile),
    }


def _rival(profile: Profile) -> str:
    label = profile.report.kinds.label
    if not (rivals := main_rivals(profile)):
        return f"The reviews cannot say: no rival is compared with it {_PATTERN} times."
    (name, first), *rest = rivals
    words = (
        f"{label(name)}, in {counted(first.games, 'game')}: won {first.wins:,}, lost "
        f"{first.losses:,}. {_against_par(profile.entity, name, first)}"
    )
    if rest:
        words += f" Next: {_joined(f'{label(n)} ({t.games:,} games)' for n, t in rest)}."
        # A sign test: two counts are told apart once they differ by twice the root of their sum.
        if (first.games - rest[0][1].games) ** 2 < 4 * (first.games + rest[0][1].games):
            words += " The first two are too close to be sure which is compared more."
    return words


def _topics(profile: Profile, *, winning: bool) -> str:
    """What the intervals say, then what reviewers bring up most, which is only a count."""
    side, noun = ("ahead", "wins") if winning else ("behind", "losses")
    clear = profile.strengths if winning else profile.weaknesses
    if clear:
        told = (
            f"{topic} ({each.record}, where an equal would go {each.par_record})"
            for topic, each in list(clear.items())[:4]
        )
        words = f"Clearly {side} on {_joined(told)}."
    else:
        words = f"The reviews cannot say for sure: it is clearly {side} on no topic."
    topics = {topic: each for topic, each in profile.topics.items() if topic not in VAGUE_TOPICS}
    margins = {
        topic: each.margin if winning else -each.margin
        for topic, each in topics.items()
        if topic not in clear and (each.share if winning else 1 - each.share) > _LEAN
    }
    leaning = sorted((t for t in margins if margins[t] > _PATTERN / 2), key=lambda t: -margins[t])
    if leaning:
        told = (f"{t} ({topics[t].record}, par {topics[t].par_record})" for t in leaning[:3])
        words += f" It may {'also ' * bool(clear)}be {side} on {_joined(told)}."
    counts = {topic: each.wins if winning else each.losses for topic, each in topics.items()}
    often = sorted((topic for topic in topics if counts[topic] > 1), key=lambda t: -counts[t])
    if often and often[0] not in (*clear, *leaning):
        told = (f"{t} ({counts[t]:,} of {topics[t].games:,} games)" for t in often[:3])
        words += f" By plain count, its {noun} are most often on {_joined(told)}."
    return words


def _flows(profile: Profile, flows: Mapping[str, Sequence[Claim]], way: str) -> str:
    label = profile.report.kinds.label
    own = sum(len(moves) for name, moves in flows.items() if profile.is_own(name))
    others = [(name, len(moves)) for name, moves in flows.items() if not profile.is_own(name)]
    total = own + sum(count for _, count in others)
    if not total:
        return f"The reviews cannot say: nobody writes of moving {way} a named product."
    named = [f"{label(name)} ({count:,})" for name, count in others[:4]]
    if own:
        place = sum(count > own for _, count in others[:4])
        named.insert(place, f"its own other generations ({own:,})")
    if max([own, *(count for _, count in others)]) < _PATTERN:
        return f"No pattern in its {counted(total, 'move')}, such as {_joined(named)}."
    return f"Most often {_joined(named)}, out of {counted(total, 'move')}."


def _generations(profile: Profile) -> str:
    if not profile.generations:
        return "No review compares it with another of its generations."
    return " ".join(
        f"Against {name}: {each.record}, par {each.par_record}; "
        f"{verdict(profile.entity, name, each)}."
        for name, each in list(profile.generations.items())[:3]
    )


def _change(profile: Profile) -> str:
    period = profile.report.trend_period
    if period is None or not profile.trend:
        return "The reviews cannot say: its games have no usable dates."
    if len(profile.trend) == 1:
        return f"Its dated games all fall in {period_name(next(iter(profile.trend)), period)}."
    busy = [item for item in profile.trend.items() if item[1].games >= _PATTERN]
    if len(busy) < 2:
        return "The reviews cannot say: too few games fall in each period."
    (start, then), (end, now) = busy[0], busy[-1]
    way = "It rose" if now.low > then.high else "It fell" if now.high < then.low else ""
    return (
        f"{way or 'No clear change'}: its fair share of games was {then.share:.0%} in "
        f"{period_name(start, period)} and {now.share:.0%} in {period_name(end, period)}."
    )
