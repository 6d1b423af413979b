"""The kinds of finding. Each is a sentence, a count that opens, a quote and how sure it is."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from cmpwb.reports.changes import changes
from cmpwb.reports.drawers import Drawer, games_drawer, mentions_drawer, moves_drawer
from cmpwb.reports.periods import period_number, trend
from cmpwb.reports.profile import Profile
from cmpwb.reports.quotes import (
    Choice,
    Said,
    choices,
    example_choices,
    names_topic,
    reason_choices,
    source,
)
from cmpwb.reports.ranking import ENOUGH_GAMES
from cmpwb.reports.report import Report
from cmpwb.reports.summary import counted, figure_text, is_adjusted, joined, measure_name, noun
from cmpwb.reports.tallies import Tally, tally
from cmpwb.reports.wins import VAGUE_TOPICS, sides
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json

Kind = Literal["rival", "loses", "wins", "leave", "arrive", "stars", "change", "tier"]
Sure = Literal["clear", "could be chance", "too few to be sure"]
FEW: Sure = "too few to be sure"
# Fewer reviews than this are an anecdote.
PATTERN = 3
# A reason for moving is read from two claims, either of which may be wrong, so it takes more.
_ENOUGH_REASONS = 5
# A topic costs stars if its reviews' mean is low by this many stars and standard errors.
_FEWER_STARS, _CLEARLY_LOW = 0.2, 3


class Finding(NamedTuple):
    """`sentence` is the words before its count, the count, and the rest.

    The count opens onto `drawer`. Its quote is the best of `choices`.
    `note` says more of how sure it is.
    """

    kind: Kind
    product: str
    heading: str
    sentence: tuple[str, str, str]
    drawer: Drawer
    choices: Sequence[Choice]
    sure: Sure
    note: str = ""
    topic: str | None = None

    @property
    def text(self) -> str:
        return "".join(self.sentence)

    @property
    def quotes(self) -> Sequence[Said]:
        return max(self.choices, key=lambda choice: choice.merit).quotes

    def json(self) -> Json:
        quote = self.quotes[-1]
        said = {"text": self.text, "quote": quote.quote, "source": source(quote)}
        about = {"kind": self.kind, "entity": self.product, "topic": self.topic}
        sure = {"count": self.drawer.size, "sure": self.sure, "note": self.note}
        return {**said, "heading": self.heading, **about, **sure}


def _verb(number: int, word: str) -> str:
    return f"{number:,} {word}{'s' * (number == 1)}"


def _sure(each: Tally) -> Sure:
    if each.verdict != "unsettled":
        return "clear"
    return "could be chance" if each.games >= ENOUGH_GAMES else FEW


def _differ(one: int, other: int) -> bool:
    """A sign test: two counts are told apart once they differ by twice the root of their sum."""
    return (one - other) ** 2 >= 4 * (one + other) > 0


def _is_tilted(report: Report, each: Tally) -> bool:
    """Whether the home advantage moves an equal's record away from an even one."""
    return is_adjusted(report) and abs(each.par - each.games / 2) >= max(1, each.games / 20)


def _at_home(report: Report, each: Tally) -> bool:
    """Whether more of a tilted record's games are in the product's reviews than in its rivals'."""
    return (each.par > each.games / 2) == (report.home.advantage > 0)


def _on(report: Report) -> str:
    return f" on {report.topic}" if report.topic else ""


def rivalry(report: Report, heading: str, rival: str, each: Tally, note: str = "") -> Finding:
    """Who is preferred, and on what."""
    name, label = each.product, report.kinds.label
    order = (name, each.wins), (rival, each.losses)
    (first, most), (second, least) = order if each.wins > each.losses else order[::-1]
    won = [win for win in each.quotes if win.winner == first]
    topics = Counter(win.topic for win in won if win.topic not in VAGUE_TOPICS).most_common(1)
    topic = topics[0][0] if topics and topics[0][1] >= PATTERN and not report.topic else None
    on = f" (most often on {topic})" if topic else ""
    split = f"; {each.draws:,} {'is' if each.draws == 1 else 'are'} split" if each.draws else ""
    rest = (
        f" that compare{'s' * (each.games == 1)} {name} with {label(rival)}{_on(report)}, "
        f"{_verb(most, 'prefer')} {first}{on} and {least:,} {second}{split}."
    )
    if _is_tilted(report, each):
        leader = each.leader(rival)
        lead = f"{leader} leads" if leader else "neither clearly leads"
        host = name if _at_home(report, each) else rival
        bias = "flatter" if report.home.advantage > 0 else "are hard on"
        note = f"Most are reviews of {host}, which {bias} it. Allowing for that, {lead}."
    return Finding(
        "rival",
        name,
        heading,
        ("Of ", counted(each.games, noun(report)), rest),
        games_drawer(report, f"{name} against {rival}", each),
        choices([win for win in won if topic in (None, win.topic)], each.quotes),
        _sure(each),
        note,
    )


def on_topic(
    report: Report,
    topics: Mapping[str, Tally],
    kind: Literal["wins", "loses"],
    called: str,
    rival: str | None = None,
) -> Finding | None:
    """The topic on which a product is furthest from its rivals, or from one `rival`."""
    sign, side = (1, "ahead") if kind == "wins" else (-1, "behind")

    def score(each: Tally) -> int:
        return each.wins if sign > 0 else each.losses

    found = [(t, each) for t, each in topics.items() if t not in VAGUE_TOPICS and score(each)]
    found = [(t, each) for t, each in found if sign * each.margin > 0]
    if not found:
        return None
    found.sort(key=lambda item: (item[1].verdict != side, -sign * item[1].margin))
    topic, each = found[0]
    name, n = each.product, score(each)
    wanted = [win for win in each.quotes if (win.winner == name) == (sign > 0)]
    shown = [win for win in wanted if report.shows(win.other(name))]
    [(other, times)] = Counter(win.other(name) for win in shown or wanted).most_common(1)
    favoured = name if sign > 0 else rival or "the rival"
    if sign < 0 and not rival and times >= PATTERN and shown:
        favoured += f", most often {report.kinds.label(other)}"
    rest = f" of {name} with {rival or 'a rival'} on {topic}, {_verb(n, 'favour')} {favoured}."
    notes = []
    if _is_tilted(report, each):
        usual = min(n - 1, round(each.par if sign > 0 else each.games - each.par))
        would = "win" if sign > 0 else "lose"
        whose = "its own" if _at_home(report, each) else "rivals'"
        notes.append(f"Most are in {whose} reviews, so an equal product would {would} {usual:,}.")
    if also := [t for t, x in found[1:] if x.verdict == side]:
        notes.append(f"Also {side} on {joined(also, 2)}.")
    title = f"{name} against {rival} on {topic}" if rival else f"{name} on {topic}"
    return Finding(
        kind,
        name,
        f"Where {called} {kind}: {topic}",
        ("Of ", counted(each.games, "comparison"), rest),
        games_drawer(report, title, each),
        choices(shown or wanted, each.quotes, lambda win: win.other(name) == other),
        _sure(each),
        " ".join(notes),
        topic,
    )


def moving(
    report: Report, name: str, moves: Sequence[Claim], kind: Literal["leave", "arrive"], called: str
) -> Finding | None:
    """Where those who leave a product go and why, or the same of those who come to it."""
    if not moves:
        return None
    leaving, reasons = kind == "leave", report.reasons(moves)
    title = f"Leaving {name}" if leaving else f"Coming to {name}"
    drawer = moves_drawer(report, title, moves)
    places = Counter(filter(None, (sides(move)[not leaving] for move in moves)))
    route = f"leaving {name}" if leaving else f"moving to {name}"
    for place, count in places.most_common(1):
        place = f"{'for' if leaving else 'from'} {report.kinds.label(place)}"
        route += f" {place}" if count == drawer.size else f" ({count:,} {place})" * (count > 1)
    count_text = counted(drawer.size, noun(report))
    tell = f" that tell{'s' * (drawer.size == 1)} of {route}, "
    heading = f"Why people leave {called}" if leaving else f"Why people come to {called}"
    most = max(map(len, reasons.values()), default=0)
    few = most < _ENOUGH_REASONS
    commonest = [win for wins in reasons.values() if len(wins) == most for win in wins]
    beside = [*report.moves_of.get(name, ()), *report.wins_of.get(name, ())]
    shown = list(reason_choices(moves, commonest, beside))
    shown = list(filter(names_topic, shown)) or ([] if few else shown)
    giving = f"{tell}{_verb(drawer.piles[0].size, 'give')} a reason"
    if not shown:
        rest = f"{giving}." if reasons else f"{tell}none makes a comparison that says why."
        heading += ": no clear reason" if reasons else ": not said"
        return Finding(kind, name, heading, ("Of ", count_text, rest), drawer, choices(moves), FEW)
    # Of reasons that are given equally often, that with the best quote is named first.
    best = max(shown, key=lambda choice: choice.merit).quotes[-1]
    topic = next(win.topic for win in commonest if win is best)
    shown = [choice for choice in shown if choice.quotes[-1] in reasons[topic]]
    others = [other for other in reasons if other != topic]
    if few:
        sentence = "Of ", count_text, f"{giving}{', such as' if others else ':'} {topic}."
        return Finding(kind, name, f"{heading}: no clear reason", sentence, drawer, shown, FEW)
    then = len(reasons[others[0]]) if others else 0
    rest = f"{tell}{most:,} prefer {'the new choice' if leaving else 'it'} on {topic}"
    heading += f": {topic}"
    if then > 1:
        rest += f" and {then:,} on {others[0]}"
    if then >= _ENOUGH_REASONS:
        heading += f"{', then' if then < most else ' and'} {others[0]}"
    sure: Sure = "clear" if _differ(most, then) else "could be chance"
    note = "The order is not settled." if then > 1 and sure != "clear" else ""
    sentence = "Of ", count_text, f"{rest}."
    return Finding(kind, name, heading, sentence, drawer, shown, sure, note, topic)


def star_cost(profile: Profile, called: str) -> Finding | None:
    """The topic whose reviews clearly pull a product's stars down most, compared or not."""
    report, name = profile.report, profile.entity
    for topic, own, _, others in profile.attention:
        low, rest, whole = own.stars, own.other_stars, own.everyone
        examples = report.coverage.examples(name, topic)
        if low is None or rest is None or not examples:
            continue
        if rest - low < _FEWER_STARS or own.mentions < PATTERN:
            continue
        variance = whole.squares / whole.rated - (whole.total / whole.rated) ** 2
        rated = own.mentioning.rated
        error = (variance * (1 / rated + 1 / (whole.rated - rated))) ** 0.5
        if rest - low < _CLEARLY_LOW * error:
            continue
        words = list(report.coverage.words[topic])
        by = "" if words == [topic] else f" (as {', '.join(words)})"
        sentence = (
            f"Of {counted(own.reviews, 'review')} of {name}, ",
            f"{own.mentions:,}",
            f" ({own.share:.0%}) mention {topic}{by}, and they give it {low:.1f} stars where the "
            f"rest give {rest:.1f}.",
        )
        return Finding(
            "stars",
            name,
            f"What costs {called} stars: {topic}",
            sentence,
            mentions_drawer(report, name, topic, own.mentions),
            list(example_choices(examples, topic)),
            "clear" if own.mentions >= ENOUGH_GAMES else FEW,
            f"Of other products' reviews, {others.share:.0%} mention it." if others.reviews else "",
            topic,
        )
    return None


def latest_change(profile: Profile) -> Finding | None:
    """The most surprising change since the period before, of those that have quotes."""
    report, name, period = profile.report, profile.entity, profile.report.period
    if not (period and (changed := changes(report, name))):
        return None
    now = period_number(max(report.coverage.months), period)
    for change in changed.changes:
        if change.measure == "games":
            each = trend(name, profile.wins, period, report.home)[now]
            drawer, unit = games_drawer(report, f"{name} in {changed.now}", each), "comparison"
            claims = [win for win in each.quotes if (win.winner == name) == (change.surprise > 0)]
        elif change.measure == "departures":
            dated = (move for move in profile.left if move.review.month)
            claims = [m for m in dated if period_number(m.review.month or "", period) == now]
            drawer = moves_drawer(report, f"Leaving {name} in {changed.now}", claims)
            unit = noun(report)
        else:
            continue
        if claims and change.surprise:
            way = "rose" if change.surprise > 0 else "fell"
            words = (
                f"For {name}, the {measure_name(report, change)} {way} from "
                f"{figure_text(change.before)} in {changed.before} to {figure_text(change.now)} "
                f"in {changed.now}, on "
            )
            clear = [measure_name(report, c) for c in changed.changes if c.clear and c != change]
            return Finding(
                "change",
                name,
                f"What changed since {changed.before}",
                (words, counted(drawer.size, unit), "."),
                drawer,
                choices(claims),
                "clear" if change.clear else "could be chance",
                f"Clearly changed: {joined(clear, 2)}." if clear else "",
            )
    return None


def top_tier(report: Report) -> Finding | None:
    """The top tier, by its most compared product that has a winning record."""
    tier = sorted(report.tiers[0], key=lambda entry: -entry.games) if report.tiers else []
    for name in (entry.entity for entry in tier if entry.wins > entry.losses):
        each = tally(name, report.wins_of[name], report.home)
        rest = f" of {name} with a named rival{_on(report)}, {_verb(each.wins, 'favour')} {name}."
        won = [win for win in each.quotes if win.winner == name]
        rivals = [w for w in won if report.shows(w.loser) and not report.kinds.note(w.loser)]
        return Finding(
            "tier",
            name,
            f"Top tier: {joined(dict.fromkeys([name, *(entry.entity for entry in tier)]), 2)}",
            ("Of ", counted(each.games, "comparison"), rest),
            games_drawer(report, f"{name} against all", each),
            choices(rivals or won, each.quotes),
            "clear",
            "The order within the tier is not settled." if tier[1:] else "",
        )
    return None
