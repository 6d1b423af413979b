"""The brief that opens a report: up to five findings, and what to look at first."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from cmpwb.reports import findings as find
from cmpwb.reports.findings import FEW, PATTERN, Finding
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.report import Report
from cmpwb.reports.summary import counted, error_rate, joined, noun
from cmpwb.reports.tallies import Tally

_LEAST, _MOST = 3, 5
# What a quote loses in merit if another finding has it.
_REPEATED = 0.25
# A report on no product in particular looks for weaknesses among this many.
_SEARCHED = 10
# A corpus is about one product if it alone is a side in this share of the games.
_DOMINANT = 2 / 3
_WEIGHTS = {"clear": 5, "could be chance": 2, FEW: 1}
_TROUBLES = {
    "loses": "where {} is furthest behind",
    "leave": "the commonest reason for leaving",
    "stars": "what costs most stars",
}


class Brief(NamedTuple):
    """`product` is what it is about, if that is one. `gaps` says what has no finding."""

    title: str
    product: str | None
    findings: list[Finding]
    gaps: str = ""

    @property
    def advice(self) -> str:
        """The trouble that the findings bear out best. Empty if they show none."""
        troubles = [each for each in self.findings if each.kind in _TROUBLES and each.topic]
        weights = Counter[tuple[str, str | None]]()
        for each in troubles:
            weights[each.product, each.topic] += _WEIGHTS[each.sure]
        for (name, topic), _ in weights.most_common(1):
            behind = [each for each in troubles if (each.product, each.topic) == (name, topic)]
            why = joined(_TROUBLES[each.kind].format(name) for each in behind)
            what = topic if self.product else f"{topic} for {name}"
            clear = any(each.sure == "clear" for each in behind)
            doubt = "" if clear else ", though the evidence is thin"
            return f"Look first at {what}: {why}{doubt}."
        return ""


def brief(report: Report) -> Brief:
    if len(report.focus) == 2:
        return _of_two(report)
    if name := next(iter(report.focus), None) or _dominant(report):
        return product_brief(Profile(report, name))
    return _of_field(report)


def footnote(report: Report) -> str:
    """What a reader of the first screen alone must know."""
    words = (
        f"From {counted(report.reviews, noun(report))}, read by software that gets about "
        f"{error_rate(report):.0%} of comparisons wrong."
    )
    if name := report.sole_subject:
        words += f" They are reviews of {name}, so its record may only reflect who writes."
    return words


def main_rivals(profile: Profile) -> list[tuple[str, Tally]]:
    """The most compared first. A brand alone or an old generation is a last resort."""
    kinds = profile.report.kinds
    rivals = [r for r in profile.rivals.items() if not kinds.is_own_brand(profile.entity, r[0])]
    return [r for r in rivals if not kinds.note(r[0]) and r[1].games >= PATTERN] or rivals


def product_findings(profile: Profile) -> list[Finding]:
    """Every kind that the reviews bear on, in the order in which a brief takes them."""
    report, name, rival = profile.report, profile.entity, None
    if rivals := main_rivals(profile):
        (first, each), *rest = rivals
        heading = f"{'Main' if each.games >= PATTERN else 'Most compared'} rival"
        note = "".join(
            f"{report.kinds.label(n)} comes next, with {t.games:,}." for n, t in rest[:1]
        )
        rival = find.rivalry(report, f"{heading}: {report.kinds.label(first)}", first, each, note)
    arrivals = (m for old, ms in profile.came_from.items() if not profile.is_own(old) for m in ms)
    troubles = [
        find.on_topic(report, profile.topics, "loses", "it"),
        find.moving(report, name, profile.left, "leave", "it"),
        find.latest_change(profile),
        find.star_cost(profile, "it"),
    ]
    found = [
        rival,
        *troubles,
        find.on_topic(report, profile.topics, "wins", "it"),
        find.moving(report, name, list(arrivals), "arrive", "it"),
    ]
    return [each for each in found if each]


def product_brief(profile: Profile) -> Brief:
    report, name, found = profile.report, profile.entity, product_findings(profile)
    kinds = {each.kind for each in found}
    gaps = {
        "rival": f"No {noun(report)} compares it with a named rival.",
        "loses": "No topic shows it behind its rivals." if "rival" in kinds else "",
        "leave": f"No {noun(report)} tells of leaving it.",
    }
    missing = " ".join(text for kind, text in gaps.items() if text and kind not in kinds)
    # The other kinds fill the room that is left: the surest, and no doubtful praise of a trouble.
    found.sort(key=lambda each: 0 if each.kind in (*gaps, "change") else 6 - _WEIGHTS[each.sure])
    troubles = {each.topic for each in found if each.kind in _TROUBLES}
    found = found[:_LEAST] + [
        each
        for each in found[_LEAST:]
        if each.kind in (*gaps, "change")
        or each.sure == "clear"
        or (each.sure != FEW and each.topic not in troubles)
    ]
    return Brief(_titled(report, f"{name} against its rivals"), name, _ordered(found), missing)


def _titled(report: Report, title: str) -> str:
    return f"{title} on {report.topic}" if report.topic else title


def _ordered(found: Iterable[Finding | None]) -> list[Finding]:
    """The first five, with those that rest on too few reviews last.

    They share a quote only for want of a good one. That with the fewest to choose from goes first.
    """
    kept, used = [each for each in found if each][:_MOST], set[str]()
    for at, each in sorted(enumerate(kept), key=lambda item: len(item[1].choices)):
        best = max(each.choices, key=lambda c: c.merit - _REPEATED * (c.quotes[-1].quote in used))
        kept[at] = each._replace(choices=[best])
        used.add(best.quotes[-1].quote)
    return sorted(kept, key=lambda each: each.sure == FEW)


def _dominant(report: Report) -> str | None:
    most = [e.entity for e in report.ranking if e.games > _DOMINANT * len(report.games) > 0]
    return report.sole_subject or (most[0] if len(most) == 1 and report.shows(*most) else None)


def _of_two(report: Report) -> Brief:
    a, b, whole = report.matchups[0]
    found = [find.rivalry(report, "Head to head", b, whole) if whole.games else None]
    for name, other in ((a, b), (b, a)):
        topics = report.by_topic(name, whole.quotes)
        found.append(find.on_topic(report, topics, "loses", name, other))
    for name, other in ((a, b), (b, a)):
        found.append(find.moving(report, name, report.flows.get((name, other), ()), "leave", name))
    gaps = "" if whole.games else f"No {noun(report)} prefers one of {a} and {b} to the other."
    return Brief(_titled(report, f"{a} against {b}"), None, _ordered(found), gaps)


def _of_field(report: Report) -> Brief:
    kinds, found = report.kinds, list[Finding | None]()
    duels = [m for m in report.matchups if not kinds.same_line(m.a, m.b)]
    placed = [m for m in duels if not (kinds.note(m.a) or kinds.note(m.b))]
    for a, b, whole in (placed or duels)[:1]:
        found.append(find.rivalry(report, f"Main rivals: {a} and {b}", b, whole))
    reviewed = (name for name, _ in Counter(report.coverage.reviews).most_common() if name)
    names = list(dict.fromkeys([*most_discussed(report), *reviewed]))
    profiles = [Profile(report, name) for name in names[:_SEARCHED]]
    weak = (find.on_topic(report, each.topics, "loses", each.entity) for each in profiles)
    losses = sorted(filter(None, weak), key=lambda each: each.sure != "clear")
    found += losses[:2]
    for left in sorted(profiles, key=lambda profile: -len(profile.left))[:1]:
        found.append(find.moving(report, left.entity, left.left, "leave", left.entity))
    found.append(find.latest_change(profiles[0]) if profiles else None)
    found += [find.top_tier(report), *(find.star_cost(p, p.entity) for p in profiles[:1])]
    gaps = "" if duels else f"No {noun(report)} compares two named rivals."
    return Brief(_titled(report, "Who beats whom"), None, _ordered(found), gaps)
