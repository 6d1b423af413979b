"""The four views of a product on the Report page, each as rows that open onto quotes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.text import Text

from cmpwb.display.report import VERDICT_STYLES, share_plot
from cmpwb.display.text import inert
from cmpwb.reports.periods import period_name
from cmpwb.reports.profile import Profile
from cmpwb.reports.summary import answers
from cmpwb.reports.tallies import Tally
from cmpwb_store.claims import Claim

# Each view, with the answers that are shown above it.
VIEWS = {
    "rivals": ("Main rival", "Own generations"),
    "topics": ("Where it wins", "Where it loses"),
    "moves": ("Owners come from", "Owners leave for"),
    "trend": ("Over time",),
}


class Row(NamedTuple):
    """`title` heads its quotes. A row of moves has no `tally`."""

    label: str
    title: str
    quotes: Sequence[Claim]
    tally: Tally | None = None
    indented: bool = False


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
        yield from (
            Row(f"from {n}", f"From {n} to {name}", m) for n, m in profile.came_from.items()
        )
        yield from (Row(f"to {n}", f"From {name} to {n}", m) for n, m in profile.left_for.items())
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
        return Text.assemble(line, f" {len(row.quotes):>3}")
    plot = min(21, width - room - 27)
    return Text.assemble(
        line,
        f" {each.wins:>3}–{each.losses:<3} {each.share:>4.0%} ",
        share_plot(each, plot) if plot >= 7 else "",
        (f" {each.verdict}", VERDICT_STYLES[each.verdict]),
    )


def answer_text(profile: Profile, view: str) -> Text:
    said = answers(profile)
    return Text("\n").join(Text.assemble((f"{q}: ", "bold"), inert(said[q])) for q in VIEWS[view])
