"""What a report says of its own evidence and method, in sentences that every output shares."""

from collections.abc import Iterable, Sequence

from cmpwb.reader.component import MEASURED_PRECISION
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.reports.changes import Change, Figure
from cmpwb.reports.ranking import ENOUGH_GAMES, NO_HOME, Rank
from cmpwb.reports.report import Report
from cmpwb.reports.tallies import Tally, chance, tally
from cmpwb_store.claims import Claim
from cmpwb_store.columns import column_key
from cmpwb_store.signs import STARS

# A smaller audit says less than the error rate that was measured on other text.
_ENOUGH_AUDITED = 30


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def joined(parts: Iterable[str], most: int = 4) -> str:
    names = list(parts)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else names[0]


def noun(report: Report) -> str:
    """What its documents are called: reviews have a product under review, or stars."""
    if report.kinds.has_subjects:
        return "review"
    columns = {column_key(name) for name in report.corpus.columns} - {"score"}
    return "review" if any(STARS.fullmatch(c) or "review" in c for c in columns) else "post"


def is_adjusted(report: Report) -> bool:
    """Whether verdicts allow for a home advantage, or are the plain counts."""
    return report.kinds.has_subjects and report.home != NO_HOME


def scope(report: Report) -> str:
    """How many reviews stand behind the report."""
    where = f" where {' and '.join(report.where)}" if report.where else ""
    share = f" ({report.claiming / report.reviews:.0%})" if report.reviews else ""
    topic = f" on {report.topic}" if report.topic else ""
    listed = " Only the products on your list are counted." if report.only_listed else ""
    return (
        f"Of {counted(report.reviews, noun(report))} read{where}, {report.claiming:,}{share} made "
        f"a claim: a comparison, or a move from one product to another. A game is one "
        f"{noun(report)}'s verdict on two sides. There are {counted(len(report.games), 'game')}"
        f"{topic} between named {report.kinds.level}s, {len(report.field_games):,} with one side "
        f"unnamed, and {counted(len(report.moves), 'move')} between named ones.{listed}"
    )


def tiered(report: Report) -> list[tuple[str, list[Rank]]]:
    """The ranked products under their headings. Their order within one is only the alphabet's."""
    parts = [(f"Tier {number}", tier) for number, tier in enumerate(report.tiers, 1)]
    sole = [entry for entry in report.ranked if entry.entity == report.sole_subject]
    rest = [entry for entry in report.ranked if not entry.tier and entry not in sole]
    parts.append(("In no clear tier" if parts else "Too close to order", rest))
    parts.append(("Under review, so in no tier", sole))
    return [
        (title, sorted(part, key=lambda e: e.entity.casefold())) for title, part in parts if part
    ]


def unranked(report: Report) -> list[Rank]:
    """Without the unconfirmed names, which are shown on their own."""
    return [entry for entry in report.apart if report.shows(entry.entity)]


def switching(report: Report) -> list[tuple[str, str | None, list[Claim]]]:
    """(from, to, moves), the commonest first. `to` is None for a place that is not named.

    Moves between generations of one product are left out.
    """
    flows, same_line = report.flows.items(), report.kinds.same_line
    named = [(old, new, moves) for (old, new), moves in flows if not same_line(old, new)]
    unnamed = [(old, None, moves) for old, moves in report.departures.items()]
    return sorted([*named, *unnamed], key=lambda flow: -len(flow[2]))


def reasons_text(report: Report, moves: Sequence[Claim], most: int | None = None) -> str:
    reasons = list(report.reasons(moves).items())[:most]
    return ", ".join(f"{topic} ({len(wins):,})" for topic, wins in reasons)


def standing(report: Report) -> str:
    """As much of an order as the games support."""
    level = report.kinds.level
    ranked = [entry for entry in report.ranked if entry.entity != report.sole_subject]
    others = " other" if report.sole_subject else ""
    if len(ranked) < 2:
        return (
            f"There is no ranking: that takes two{others} {level}s with {ENOUGH_GAMES} games each."
        )
    if not report.tiers:
        return f"The {len(ranked):,}{others} {level}s with enough games are too close to order."

    def names(tier: Sequence[Rank]) -> str:
        return joined(entry.entity for entry in sorted(tier, key=lambda entry: -entry.games))

    unplaced = len(ranked) - sum(map(len, report.tiers))
    return (
        f"The games support {len(report.tiers)} tiers. The top has {names(report.tiers[0])}. "
        f"The bottom has {names(report.tiers[-1])}."
        + (f" {unplaced:,} of the {len(ranked):,} {level}s cannot be placed." if unplaced else "")
    )


def fairness(report: Report) -> str:
    """What being the product under review is worth. Empty where no game is in its own review."""
    if name := report.sole_subject:
        whole = tally(name, report.wins_of.get(name, ()), report.home)
        return (
            f"Nearly all the comparisons are in reviews of {name}. Against named rivals it won "
            f"{whole.wins:,} and lost {whole.losses:,}. That record cannot be told apart from who "
            "chooses to write, so nothing is adjusted for it, and it has no tier."
        )
    if not any(game.home for game in report.games):
        return ""
    low, high = map(chance, report.home.interval)
    lean = "Reviewers favour" if low > 0.5 else "Reviewers are hard on"
    lean = "Reviewers may or may not favour" if low <= 0.5 <= high else lean
    return (
        f"{lean} the product that they are reviewing: against an equal rival it wins "
        f"{chance(report.home.advantage):.0%} of games (95% interval {low:.0%} to {high:.0%}). "
        "Every tier and verdict here has this home advantage taken out."
    )


def error_rate(report: Report) -> float:
    audit = report.audit
    return 1 - (audit.precision if audit.checked >= _ENOUGH_AUDITED else MEASURED_PRECISION)


def reliability(report: Report) -> str:
    """How often the reader is wrong."""
    audit, words = report.audit, f"Software read these {noun(report)}s."
    if audit.checked < _ENOUGH_AUDITED:
        words += (
            f" On other text, about {error_rate(report):.0%} of the bundled reader's claims were "
            "wrong, judged against model-labelled answers."
        )
        if report.min_probability != MIN_PROBABILITY:
            words += (
                f" That is for claims with a probability of {MIN_PROBABILITY} or more, and this "
                f"report keeps those from {report.min_probability}."
            )
    if not audit.checked:
        return f"{words} Nobody has audited its claims on this corpus."
    low, high = audit.interval
    words += (
        f" An audit of {counted(audit.checked, 'random claim')} from this corpus found "
        f"{audit.right:,} right"
    )
    if audit.checked < _ENOUGH_AUDITED:
        return f"{words}; it takes {_ENOUGH_AUDITED} to give a rate of its own."
    return f"{words}: a precision of {audit.precision:.0%} (95% interval {low:.0%} to {high:.0%})."


def overview(report: Report) -> dict[str, str]:
    said = {
        "Evidence": scope(report),
        "Ranking": standing(report),
        "Fairness": fairness(report),
        "Mistakes": reliability(report),
    }
    return {subject: text for subject, text in said.items() if text}


def against_count(each: Tally) -> str:
    """Why a verdict is not what the plain count suggests. Empty if it is."""
    lead = each.wins - each.losses
    if each.verdict == "unsettled":
        plain = tally(each.product, each.quotes, NO_HOME).verdict == "unsettled"
    else:
        plain = lead > 0 if each.verdict == "ahead" else lead < 0
    if plain:
        return ""
    own = sum(each.own)
    if 2 * own > each.wins + each.losses:
        return f"{own:,} are its own reviews, where an equal would go {each.par_record} in all"
    return f"mostly in rivals' reviews, where an equal would go {each.par_record} in all"


def against_record(report: Report, entry: Rank) -> str:
    """Why a losing record is in the top tier, or a winning one in the bottom. Else empty."""
    lead = entry.wins + entry.field_wins - entry.losses - entry.field_losses
    if not ((entry.tier == 1 and lead < 0) or (entry.tier == len(report.tiers) and lead > 0)):
        return ""
    why = "whose reviews they are, " if is_adjusted(report) else ""
    return f"{'high' if lead < 0 else 'low'} for its record, given {why}whom it met and its brand"


def record(report: Report, each: Tally) -> str:
    """What a count of games comes to."""
    share = f"{each.share:.0%} (95% interval {each.low:.0%} to {each.high:.0%})"
    if not is_adjusted(report):
        return f"The likely share for {each.product} is {share}."
    own = f"In its own reviews, {each.product} goes {each.own[0]:,}–{each.own[1]:,}. "
    return f"{own * any(each.own)}An equal would go {each.par_record} in all. Fair share {share}."


def measure_name(report: Report, change: Change) -> str:
    many = f"{noun(report)}s"
    return {
        "games": "share of comparisons won" + ", adjusted" * is_adjusted(report),
        "departures": f"share of {many} that tell of leaving",
        "mentions": f"share of {many} that mention {change.topic}",
        "stars": "mean stars" + (f" of {many} that mention {change.topic}" if change.topic else ""),
    }[change.measure]


def figure_text(figure: Figure) -> str:
    if figure.count is None:
        return f"{figure.value:.1f}"
    return f"{figure.value:.1%}" if 0 < figure.value < 0.1 else f"{figure.value:.0%}"
