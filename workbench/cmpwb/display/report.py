"""A report as terminal tables and bars."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from cmpwb.display.text import inert, table
from cmpwb.reports import summary
from cmpwb.reports.attention import Attention
from cmpwb.reports.brief import Brief, brief, footnote
from cmpwb.reports.changes import changes
from cmpwb.reports.doubts import possible_twins, unconfirmed
from cmpwb.reports.findings import Finding
from cmpwb.reports.periods import period_name, trend
from cmpwb.reports.profile import Profile, most_discussed
from cmpwb.reports.quotes import citation, excerpt, gloss, room
from cmpwb.reports.ranking import ENOUGH_GAMES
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


def finding_text(report: Report, each: Finding) -> Text:
    """Its heading and sentence, with its quote below."""
    said = " ".join(f"“{''.join(excerpt(q, room(each.quotes)))}”" for q in each.quotes)
    return Text.assemble(
        (inert(each.heading), "bold"),
        f"\n{inert(each.text)}",
        (f" {each.sure.capitalize()}.", "green" if each.sure == "clear" else "yellow"),
        (inert(f" {each.note}") + "\n", "dim"),
        (inert(said), "italic"),
        (inert(f" {citation(each.quotes[-1], summary.noun(report))}"), "dim"),
        (inert(gloss(each.quotes[-1])), "dim"),
    )


def brief_parts(report: Report, opening: Brief) -> Iterator[RenderableType]:
    yield Text(inert(opening.title), "bold blue")
    if opening.advice:
        yield Text(inert(opening.advice), "bold")
    for each in opening.findings:
        yield from ("", finding_text(report, each))
    yield from ("", Text(inert(f"{opening.gaps} {footnote(report)}".strip()), "dim"))
    for twins in possible_twins(report):
        yield Text.assemble((inert(twins.text), "yellow"), inert(f"\n  {twins.command}"))
    yield ""


def ranking_tables(report: Report, top: int, prefix: str = "") -> Iterator[Table]:
    """Each tier, then the products that are shown apart. A long one keeps its most compared."""
    parts, apart = summary.tiered(report), summary.unranked(report)
    if apart and not (prefix and parts):
        title = f"Not ranked: under {ENOUGH_GAMES} games, a brand alone or an earlier generation"
        parts.append((title, apart))
    reach = max((max(-e.low, e.high) for _, entries in parts for e in entries), default=1)
    header = [report.kinds.level, "won–lost", "v unnamed", "strength", "95% interval"]
    for title, entries in parts:
        busiest = set(sorted(entries, key=lambda entry: -entry.games - entry.field_games)[:top])
        rows: list[_Row] = [
            [
                Text.assemble(
                    inert(report.place_name(entry)),
                    (f"\n{why}", "dim") if (why := summary.against_record(report, entry)) else "",
                ),
                f"{entry.wins:,}–{entry.losses:,}",
                f"{entry.field_wins:,}–{entry.field_losses:,}",
                f"{entry.strength:+.2f} ±{entry.high - entry.strength:.2f}",
                interval_plot(entry.strength, entry.low, entry.high, reach),
            ]
            for entry in entries
            if entry in busiest
        ]
        cut = f" ({top} of {len(entries):,})" if len(entries) > top else ""
        yield table(prefix + title + cut, header, rows)


def matchup_table(report: Report, top: int) -> Table:
    def row(matchup: Matchup) -> _Row:
        a, b, whole = matchup
        leading = list(report.by_topic(a, whole.quotes).items())[:3]
        leader = whole.leader(b) or ""
        if why := summary.against_count(whole):
            leader = f"{leader or 'neither'}: {why}"
        return [a, b, whole.record, leader, ", ".join(f"{t} {each.record}" for t, each in leading)]

    header = [report.kinds.level, "against", "games", "clear lead", "most on"]
    return table("Head to head", header, map(row, report.matchups[:top]))


def tally_table(
    report: Report, title: str, first: str, tallies: Iterable[tuple[str, Tally]]
) -> Table:
    adjusted = summary.is_adjusted(report)
    rows: list[_Row] = [
        [
            name,
            f"{each.wins:,}",
            f"{each.losses:,}",
            *[each.par_record] * adjusted,
            f"{each.share:.0%}",
            share_plot(each),
            Text.assemble(
                (each.verdict, VERDICT_STYLES[each.verdict]),
                (f": {why}", "dim") if (why := summary.against_count(each)) else "",
            ),
        ]
        for name, each in tallies
    ]
    share = ["par", "fair share"] if adjusted else ["share"]
    return table(title, [first, "won", "lost", *share, "95% interval", "verdict"], rows)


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
    title += ", allowing for whose reviews they are" * summary.is_adjusted(report)
    return table(title, [report.kinds.level, *topics], rows) if topics else None


def flow_table(
    report: Report, title: str, flows: Sequence[tuple[str, str | None, Sequence[Claim]]]
) -> Table:
    rows = (
        [old, new or "(unnamed)", f"{len(moves):,}", summary.reasons_text(report, moves, 3)]
        for old, new, moves in flows
    )
    return table(title, ["from", "to", f"{summary.noun(report)}s", "reasons"], rows)


def mention_text(each: Attention) -> str:
    return f"{each.share:.0%}" + ("" if each.stars is None else f" {each.stars:.1f}★")


def mention_table(profile: Profile, top: int) -> Iterator[Table]:
    if found := [each for each in profile.attention if each.own.mentions][:top]:
        others = ["all others"] if found[0].others.reviews else []
        rows = (
            [e.topic, *map(mention_text, [e.own, *e.rivals.values(), *[e.others] * len(others)])]
            for e in found
        )
        header = ["topic", profile.entity, *found[0].rivals, *others]
        yield table("The share of reviews that mention a topic, and their stars", header, rows)


def change_table(report: Report, product: str | None, top: int) -> Iterator[Table]:
    if (found := changes(report, product)) and found.changes:
        rows = (
            [
                summary.measure_name(report, each),
                *map(summary.figure_text, (each.before, each.now)),
                "clear" if each.clear else "could be chance",
            ]
            for each in found.changes[:top]
        )
        yield table("What changed", ["measure", found.before, found.now, "verdict"], rows)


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
    for title, first, tallies in (
        ("Rivals", "against", profile.rivals),
        ("Its own generations", "against", profile.generations),
        ("Topics, against its rivals", "topic", profile.topics),
    ):
        if tallies:
            yield tally_table(report, title, first, list(tallies.items())[:top])
    unnamed = [(name, None, profile.departures)] if profile.departures else []
    left = [(name, new, moves) for new, moves in profile.left_for.items()][:top]
    came = [(old, name, moves) for old, moves in profile.came_from.items()][:top]
    if left or unnamed:
        yield flow_table(report, "People left it", [*left, *unnamed])
    if came:
        yield flow_table(report, "People came to it", came)
    yield from mention_table(profile, top)
    yield from change_table(report, name, top)
    if len(profile.trend) > 1:
        share = "Fair share" if summary.is_adjusted(report) else "Share"
        yield Text(f"{share} of games by {report.trend_period}, with its 95% interval", "bold")
        yield trend_plot(profile, min(width, 80), 12)
    if report.period and profile.trend:
        yield trend_table(report, [name])


def quote_line(win: Claim) -> Text:
    """The quote, with its cue marked."""
    text = Text(inert(win.quote))
    if cue := win.cue_in_quote:
        text.stylize("bold", *cue)
    return text


def quote_lines(report: Report, product: str, wins: Sequence[Claim]) -> Iterator[Text]:
    """Under their topics. Those that favour the product are green."""
    parts = grouped(wins, lambda win: "moves" if win.moved else win.topic)
    for topic, part in sorted(parts.items(), key=lambda item: -len(item[1])):
        yield Text(inert(topic), "bold")
        for win in part:
            sure = "labelled" if win.labelled else f"p={win.probability:.2f}"
            lead = f"  {'to ' * win.moved}{win.winner}: "
            source = f"  {summary.noun(report)} {win.review.source}, claim {win.id}, {sure}"
            style = "green" if win.winner == product else "yellow"
            yield Text.assemble((inert(lead), style), quote_line(win), (inert(source), "dim"))


def report_parts(report: Report, top: int, width: int) -> Iterator[RenderableType]:
    """All that `cmpwb report` prints."""
    largest = set(sorted(report.groups, key=lambda v: -len(report.groups[v].wins))[:_MOST_GROUPS])
    groups = {f"{report.by} = {v}: ": group for v, group in report.groups.items() if v in largest}
    yield from brief_parts(report, brief(report))
    if len(report.focus) == 2:
        yield from _duel_parts(report)
    elif report.focus:
        name = report.focus[0]
        yield from profile_parts(Profile(report, name), top, width)
        records = ((value, Profile(group, name).overall) for value, group in report.groups.items())
        if played := [(value, each) for value, each in records if each.games]:
            yield tally_table(report, f"By {report.by}", report.by or "", played)
        if report.topic:
            yield from quote_lines(report, name, report.wins_of.get(name, ()))
    else:
        yield from (answer_lines(summary.overview(report)), "")
        for prefix, part in {"": report, **groups}.items():
            yield from ranking_tables(part, top, prefix)
            yield from filter(None, [part.caveat])
        if len(groups) < len(report.groups):
            cut = f"the {len(groups)} largest of {len(report.groups):,} groups"
            yield Text(f"Those are {cut}. --json and a workbook have them all.\n", "dim")
        if report.wins:
            yield matchup_table(report, top)
        if topics := topic_table(report, top, width):
            yield topics
        if flows := summary.switching(report)[:top]:
            yield flow_table(report, "Switching", flows)
        yield from change_table(report, None, top)
        if report.period:
            yield trend_table(report, most_discussed(report)[: max(1, min(top, width // 16))])
    if doubted := unconfirmed(report):
        count = summary.counted(len(doubted), "unconfirmed name")
        yield Text(f"Left out as perhaps no product: {count}. --json lists them.", "dim")


def _duel_parts(report: Report) -> Iterator[RenderableType]:
    a, b = report.focus
    groups = {f"{report.by} = {value}: ": group for value, group in report.groups.items()}
    for prefix, part in {"": report, **groups}.items():
        if (whole := part.matchups[0].tally).games:
            topics = part.by_topic(a, whole.quotes).items()
            yield tally_table(report, f"{prefix}{a} {whole.record} {b}", "topic", topics)
    wins = report.matchups[0].tally.quotes
    if period := report.period:
        periods = trend(a, wins, period, report.home).items()
        yield tally_table(
            report, f"By {period}", period, ((period_name(n, period), t) for n, t in periods)
        )
    yield from quote_lines(
        report, a, [*wins, *report.flows.get((a, b), ()), *report.flows.get((b, a), ())]
    )
