"""A report as terminal tables and bars."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from cmpwb.display.text import bar, inert, table
from cmpwb.reports import summary
from cmpwb.reports.periods import period_name, trend
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.ranking import ENOUGH_GAMES, Rank
from cmpwb.reports.report import Matchup, Report
from cmpwb.reports.tallies import Tally
from cmpwb.reports.wins import VAGUE_TOPICS, grouped
from cmpwb_store.claims import Claim

VERDICT_STYLES = {"ahead": "green", "behind": "red", "unsettled": "dim"}
_MOST_GROUPS = 100
_Row = list[str | Text]


def interval_plot(value: float, low: float, high: float, reach: float, width: int = 21) -> Text:
    """A dot within its interval, on an axis from -reach to reach. It is dim if it includes 0."""
    start, dot, end = (round((x / reach + 1) / 2 * (width - 1)) for x in (low, value, high))
    cells = ["─" if start <= x <= end else "┊" if x == width // 2 else " " for x in range(width)]
    cells[dot] = "●"
    return Text("".join(cells), "green" if low > 0 else "red" if high < 0 else "dim", no_wrap=True)


def share_plot(each: Tally, width: int = 15) -> Text:
    plot = interval_plot(each.share - 0.5, each.low - 0.5, each.high - 0.5, 0.5, width)
    plot.style = VERDICT_STYLES[each.verdict]
    return plot


def answer_lines(answers: Mapping[str, str]) -> Table:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(no_wrap=True)
    for question, answer in answers.items():
        grid.add_row(Text(question, "bold"), Text(inert(answer)))
    return grid


def ranking_tables(report: Report, top: int, prefix: str = "") -> Iterator[Table]:
    """The ranked products, then those that are shown apart."""

    def tabled(title: str, entries: Sequence[Rank], *, placed: bool) -> Table:
        shown = entries[:top]
        reach = max(max(-entry.low, entry.high) for entry in shown)
        rows: list[_Row] = [
            [
                str(place) if placed else "",
                report.place_name(entry),
                f"{entry.wins:,}",
                f"{entry.losses:,}",
                f"{entry.strength:+.2f} ±{entry.high - entry.strength:.2f}",
                interval_plot(entry.strength, entry.low, entry.high, reach),
            ]
            for place, entry in enumerate(shown, 1)
        ]
        cut = f" ({top} of {len(entries):,})" if len(entries) > top else ""
        header = ["#", report.kinds.level, "wins", "losses", "strength", "95% interval"]
        return table(prefix + title + cut, header, rows)

    if report.ranked:
        title = f"Ranking from {summary.counted(len(report.games), 'game')}"
        result = tabled(title, report.ranked, placed=True)
        result.caption, result.caption_justify = report.caveat or None, "left"
        yield result
    if report.apart and not (prefix and report.ranked):
        title = f"Not ranked: under {ENOUGH_GAMES} games, a brand alone or an earlier generation"
        yield tabled(title, report.apart, placed=False)


def matchup_table(report: Report, top: int) -> Table:
    def row(matchup: Matchup) -> _Row:
        a, b, whole = matchup
        leading = list(report.by_topic(a, whole.quotes).items())[:3]
        leader = {"ahead": a, "behind": b}.get(whole.verdict, "")
        return [a, b, whole.record, leader, ", ".join(f"{t} {each.record}" for t, each in leading)]

    header = [report.kinds.level, "against", "games", "clear lead", "most on"]
    return table("Head to head", header, map(row, report.matchups[:top]))


def tally_table(title: str, first: str, tallies: Iterable[tuple[str, Tally]]) -> Table:
    rows: list[_Row] = [
        [
            name,
            f"{each.wins:,}",
            f"{each.losses:,}",
            each.par_record,
            f"{each.share:.0%}",
            share_plot(each),
            Text(each.verdict, VERDICT_STYLES[each.verdict]),
        ]
        for name, each in tallies
    ]
    header = [first, "won", "lost", "par", "fair share", "95% interval", "verdict"]
    return table(title, header, rows)


def topic_table(report: Report, top: int, width: int) -> Table | None:
    """Products by topics, with as many topics as fit in `width` columns."""
    profiles = [Profile(report, name) for name in most_discussed(report)[:top]]
    topics = [
        t for t in report.topics if t not in VAGUE_TOPICS and any(t in p.topics for p in profiles)
    ]
    topics = topics[: max(1, (width - 24) // 13)]

    def cell(each: Tally | None) -> Text:
        mark = {"ahead": " ▲", "behind": " ▼"}.get(each.verdict, "") if each else ""
        return Text(each.record + mark, VERDICT_STYLES[each.verdict]) if each else Text()

    rows: list[_Row] = [[p.entity, *(cell(p.topics.get(t)) for t in topics)] for p in profiles]
    title = "Topics, won–lost against rivals (▲ ahead, ▼ behind)"
    return table(title, [report.kinds.level, *topics], rows) if topics else None


def flow_table(title: str, flows: Sequence[tuple[str, str, int]]) -> Table:
    largest = max(count for _, _, count in flows)
    rows: list[_Row] = [[a, b, f"{n:,}", Text(bar(n, largest, 16), "blue")] for a, b, n in flows]
    return table(title, ["from", "to", "moves", ""], rows)


def trend_table(report: Report, products: Sequence[str]) -> Table:
    period = report.trend_period or "year"
    trends = [Profile(report, name).trend for name in products]
    rows = (
        [period_name(number, period), *(t[number].record if number in t else "" for t in trends)]
        for number in sorted({number for each in trends for number in each})
    )
    return table(f"Games won–lost by {period}", [period, *products], rows)


def trend_plot(profile: Profile, width: int, height: int) -> Text:
    """Its fair share of games in each period, between the bounds of the 95% interval."""
    import plotext

    period, numbers = profile.report.trend_period or "year", list(profile.trend)
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(width, height)
    for field, colour in (("low", "magenta"), ("high", "magenta"), ("share", "cyan")):
        values = [getattr(each, field) for each in profile.trend.values()]
        marker = plotext.marker("hd" if field == "share" else "braille", plotext.pixel(colour))
        figure.draw(figure.signal(numbers, values, marker=marker).lines())
    ticks = numbers[:: -(-len(numbers) // max(1, width // 12))]
    figure.ruler("x").ticks(ticks, [period_name(number, period) for number in ticks])
    figure.ruler("y").lim(0, 1)
    figure.ruler("y").ticks([0, 0.5, 1], ["0%", "50%", "100%"])
    return Text.from_ansi(figure.build().string().rstrip("\n"), no_wrap=True)


def profile_parts(profile: Profile, top: int, width: int) -> Iterator[RenderableType]:
    report, name = profile.report, profile.entity
    yield from (Text(inert(name), "bold blue"), answer_lines(summary.answers(profile)), "")
    for title, first, tallies in (
        ("Rivals", "against", profile.rivals),
        ("Its own generations", "against", profile.generations),
        ("Topics, against its rivals", "topic", profile.topics),
    ):
        if tallies:
            yield tally_table(title, first, list(tallies.items())[:top])
    for title, flows in (
        ("Its owners came from", [(n, name, len(m)) for n, m in profile.came_from.items()]),
        ("Its owners left for", [(name, n, len(m)) for n, m in profile.left_for.items()]),
    ):
        if flows:
            yield flow_table(title, flows[:top])
    if len(profile.trend) > 1:
        yield Text(f"Fair share of games by {report.trend_period}, with its 95% interval", "bold")
        yield trend_plot(profile, min(width, 80), 12)
    if report.period and profile.trend:
        yield trend_table(report, [name])


def quote_line(win: Claim) -> Text:
    """The quote, with its cue marked."""
    text = Text(inert(win.quote))
    if cue := win.cue_in_quote:
        text.stylize("bold", *cue)
    return text


def quote_lines(product: str, wins: Sequence[Claim]) -> Iterator[Text]:
    """Under their topics. Those that favour the product are green."""
    parts = grouped(wins, lambda win: "moves" if win.moved else win.topic)
    for topic, part in sorted(parts.items(), key=lambda item: -len(item[1])):
        yield Text(inert(topic), "bold")
        for win in part:
            sure = "labelled" if win.labelled else f"p={win.probability:.2f}"
            lead = f"  {'to ' * win.moved}{win.winner}: "
            yield Text.assemble(
                (inert(lead), "green" if win.winner == product else "yellow"),
                quote_line(win),
                (inert(f"  review {win.review.source}, claim {win.id}, {sure}"), "dim"),
            )


def report_parts(report: Report, top: int, width: int) -> Iterator[RenderableType]:
    """All that `cmpwb report` prints."""
    largest = set(sorted(report.groups, key=lambda v: -len(report.groups[v].wins))[:_MOST_GROUPS])
    groups = {f"{report.by} = {v}: ": group for v, group in report.groups.items() if v in largest}
    if len(report.focus) == 2:
        yield from _duel_parts(report)
    elif report.focus:
        name = report.focus[0]
        yield from profile_parts(Profile(report, name), top, width)
        records = ((value, Profile(group, name).overall) for value, group in report.groups.items())
        if played := [(value, each) for value, each in records if each.games]:
            yield tally_table(f"By {report.by}", report.by or "", played)
        if report.topic:
            yield from quote_lines(name, report.wins_of.get(name, ()))
    else:
        yield from (answer_lines(summary.overview(report)), "")
        for prefix, part in {"": report, **groups}.items():
            yield from ranking_tables(part, top, prefix)
        if len(groups) < len(report.groups):
            cut = f"the {len(groups)} largest of {len(report.groups):,} groups"
            yield Text(f"Those are {cut}. --json and a workbook have them all.\n", "dim")
        if report.wins:
            yield matchup_table(report, top)
        if topics := topic_table(report, top, width):
            yield topics
        if flows := [(*flow, len(report.flows[flow])) for flow in report.switches[:top]]:
            yield flow_table("Switching between rivals", flows)
        if report.period:
            yield trend_table(report, most_discussed(report)[: max(1, min(top, width // 16))])


def _duel_parts(report: Report) -> Iterator[RenderableType]:
    a, b = report.focus
    groups = {f"{report.by} = {value}: ": group for value, group in report.groups.items()}
    yield from (Text(inert(summary.duel(report, report.matchups[0]))), "")
    for prefix, part in {"": report, **groups}.items():
        if (whole := part.matchups[0].tally).games:
            topics = part.by_topic(a, whole.quotes).items()
            yield tally_table(f"{prefix}{a} {whole.record} {b}", "topic", topics)
    wins = report.matchups[0].tally.quotes
    if period := report.period:
        periods = trend(a, wins, period, report.home).items()
        yield tally_table(f"By {period}", period, ((period_name(n, period), t) for n, t in periods))
    yield from quote_lines(a, [*wins, *report.flows.get((a, b), ()), *report.flows.get((b, a), ())])
