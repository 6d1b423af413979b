"""The views of a product on the Report page, each as rows that open onto quotes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from cmpwb.display.report import VERDICT_STYLES, mention_text, share_plot
from cmpwb.display.text import inert
from cmpwb.reports.brief import product_findings
from cmpwb.reports.periods import period_name
from cmpwb.reports.profile import Profile
from cmpwb.reports.tallies import Tally
from cmpwb_store.claims import Claim

# Each view, with the kinds of finding that are shown above it.
VIEWS = {
    "rivals": ("rival",),
    "topics": ("loses", "wins"),
    "moves": ("leave", "arrive"),
    "mentions": ("stars",),
    "trend": ("change",),
}


class Row(NamedTuple):
    """`title` heads its quotes. A row with no `tally` shows its `figures`, or counts its quotes."""

    label: str
    title: str
    quotes: Sequence[Claim]
    tally: Tally | None = None
    indented: bool = False
    figures: str = ""


def rows(profile: Profile, view: str) -> Iterator[Row]:
    report, name = profile.report, profile.entity
    if view == "rivals":
        for other, whole in (profile.rivals | profile.generations).items():
            title = f"{name} against {other}"
            yield Row(f"v {report.kinds.label(other)}", title, whole.quotes, whole)
            for topic, each in report.by_topic(name, whole.quotes).items():
                yield Row(topic, f"{title} on {topic}", each.quotes, each, indented=True)
    elif view == "topics":
        for topic, each in profile.topics.items():
            yield Row(topic, f"{name} on {topic}", each.quotes, each)
    elif view == "moves":
        flows = [(f"to {n}", f"From {name} to {n}", m) for n, m in profile.left_for.items()]
        if profile.departures:
            flows.append(("to somewhere unnamed", f"Leaving {name}", profile.departures))
        flows += [(f"from {n}", f"From {n} to {name}", m) for n, m in profile.came_from.items()]
        for label, title, moves in flows:
            yield Row(label, title, moves)
            for topic, wins in report.reasons(moves).items():
                yield Row(topic, f"{title}: {topic}", wins, indented=True)
    elif view == "mentions":
        for topic, own, _, others in profile.attention:
            said = profile.topics[topic].quotes if topic in profile.topics else ()
            beside = f", others {mention_text(others)}" if others.reviews else ""
            yield Row(topic, f"{name} on {topic}", said, figures=mention_text(own) + beside)
    elif period := report.trend_period:
        for number, each in profile.trend.items():
            when = period_name(number, period)
            yield Row(when, f"{name} in {when}", each.quotes, each)


def padded(words: str, width: int, style: str = "") -> Text:
    text = Text(inert(words), style)
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def row_line(row: Row, width: int) -> Text:
    room = min(30, max(7, width - 26))
    line = padded("  " * row.indented + row.label, room, "" if row.indented else "bold")
    if (each := row.tally) is None:
        return Text.assemble(line, f" {row.figures or len(row.quotes):>3}")
    plot = min(21, width - room - 27)
    return Text.assemble(
        line,
        f" {each.wins:>3}–{each.losses:<3} {each.share:>4.0%} ",
        share_plot(each, plot) if plot >= 7 else "",
        (f" {each.verdict}", VERDICT_STYLES[each.verdict]),
    )


def answer_text(profile: Profile, view: str) -> Text:
    """The findings without their quotes, which the panes below have."""
    lines = [
        Text.assemble(
            (inert(each.heading), "bold"),
            inert(f". {each.text}"),
            (inert(f" {each.sure.capitalize()}. {each.note}"), "dim"),
        )
        for each in product_findings(profile)
        if each.kind in VIEWS[view]
    ]
    return Text("\n").join(lines)
