"""A report as terminal tables and bars."""

from collections.abc import Iterator

from rich.table import Table
from rich.text import Text

from workbench.display.text import bar, inert, table
from workbench.reports.ranking import Rank
from workbench.reports.report import Matchup, Report


def interval_plot(entry: Rank, reach: float, width: int = 21) -> str:
    """The strength as a dot within its interval, on an axis from -reach to reach."""
    low, dot, high = (
        round((value / reach + 1) / 2 * (width - 1))
        for value in (entry.low, entry.strength, entry.high)
    )
    cells = ["─" if low <= x <= high else "┊" if x == width // 2 else " " for x in range(width)]
    cells[dot] = "●"
    return "".join(cells)


def ranking_table(report: Report, top: int, prefix: str = "") -> Table:
    shown = report.ranking[:top]
    reach = max(max(-entry.low, entry.high) for entry in shown)
    rows: list[list[str | Text]] = [
        [
            str(place),
            report.place_name(entry),
            f"{entry.wins:,}",
            f"{entry.losses:,}",
            f"{entry.strength:+.2f} ±{entry.high - entry.strength:.2f}",
            Text(
                interval_plot(entry, reach), "green" if entry.strength >= 0 else "red", no_wrap=True
            ),
        ]
        for place, entry in enumerate(shown, 1)
    ]
    cut = f" (top {top} of {len(report.ranking):,})" if len(report.ranking) > top else ""
    title = f"{prefix}Ranking from {len(report.wins):,} comparisons{cut}"
    result = table(title, ["#", "product", "wins", "losses", "strength", "95% interval"], rows)
    result.caption, result.caption_justify = report.caveat or None, "left"
    return result


def matchup_table(report: Report, top: int) -> Table:
    def aspects(matchup: Matchup) -> str:
        leading = list(matchup.by_aspect().items())[:3]
        return ", ".join(f"{aspect} {part.a_wins}–{part.b_wins}" for aspect, part in leading)

    rows = ([m.a, m.b, f"{m.a_wins:,}–{m.b_wins:,}", aspects(m)] for m in report.matchups[:top])
    return table("Head to head", ["product", "against", "wins", "most on"], rows)


def aspect_table(matchup: Matchup, prefix: str = "") -> Table:
    parts = matchup.by_aspect()
    largest = max((max(part.a_wins, part.b_wins) for part in parts.values()), default=0)
    rows: list[list[str | Text]] = [
        [
            aspect,
            Text(f"{part.a_wins:>3,} {bar(part.a_wins, largest, 12)}", "green"),
            Text(f"{part.b_wins:>3,} {bar(part.b_wins, largest, 12)}", "yellow"),
        ]
        for aspect, part in parts.items()
    ]
    title = f"{prefix}{matchup.a} {matchup.a_wins:,}–{matchup.b_wins:,} {matchup.b}"
    return table(title, ["aspect", matchup.a, matchup.b], rows)


def quote_lines(matchup: Matchup) -> Iterator[Text]:
    for aspect, part in matchup.by_aspect().items():
        yield Text(inert(aspect), "bold")
        for win in part.wins:
            sure = "labelled" if win.probability is None else f"p={win.probability:.2f}"
            yield Text.assemble(
                (inert(f"  {win.winner}: "), "green" if win.winner == matchup.a else "yellow"),
                inert(win.quote),
                (inert(f"  review {win.source}, pair {win.pair}, {sure}"), "dim"),
            )
