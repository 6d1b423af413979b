"""A report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterator
from html import escape

from workbench.reports.report import Matchup, Report

_STYLE = """
:root { color-scheme: light dark; --a: #2563a8; --b: #c2570c; --line: #8884 }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100% }
th, td { padding: .3rem .6rem; border-bottom: 1px solid var(--line); text-align: left }
.n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.chart { width: 40% } svg { width: 100%; height: 16px; display: block; overflow: visible }
.note, cite { opacity: .7; font-size: .88rem; font-style: normal }
details { border-bottom: 1px solid var(--line) } details details { margin-left: 1.5rem }
summary { display: grid; grid-template-columns: 1rem 1fr 6rem 30%; gap: .6rem; align-items: center;
  padding: .4rem 0; cursor: pointer }
summary::before { content: "▸" } details[open] > summary::before { content: "▾" }
blockquote { margin: .5rem 0 .8rem 1.6rem; padding-left: .8rem; border-left: 3px solid var(--a) }
blockquote.b { border-color: var(--b) } cite { display: block }
"""


def page(report: Report) -> Iterator[str]:
    title = escape(f"Who beats whom in {report.corpus.name}")
    where = f" Only reviews where {escape(' and '.join(report.where))}." if report.where else ""
    yield (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">"
        f"<title>{title}</title><style>{_STYLE}</style><h1>{title}</h1>"
        f'<p class="note">{len(report.wins):,} comparisons with a winner, found by cmpwb with the '
        f"model “{escape(report.model)}”. A repeated review counts once.{where}</p>\n"
        '<h2>Ranking</h2><p class="note">Bradley-Terry strength, with its 95% interval. Where two '
        "intervals overlap much, the order is not settled.</p>"
    )
    yield from _ranking(report)
    for value, group in report.groups.items():
        yield f"<h3>{escape(report.by or '')}: {escape(value or '(empty)')}</h3>"
        yield from _ranking(group)
    yield '<h2>Head to head</h2><p class="note">Open a row for its aspects, then their quotes.</p>'
    largest = max((max(m.a_wins, m.b_wins) for m in report.matchups), default=1) or 1
    for position, matchup in enumerate(report.matchups):
        name = f"<b>{escape(matchup.a)}</b> against <b>{escape(matchup.b)}</b>"
        yield f"<details{'' if position else ' open'}>{_summary(name, matchup, largest)}"
        for aspect, part in matchup.by_aspect().items():
            yield f"<details>{_summary(escape(aspect), part, largest)}"
            for win in part.wins:
                sure = "labelled" if win.probability is None else f"{win.probability:.0%} sure"
                yield (
                    f'<blockquote class="{"a" if win.winner == matchup.a else "b"}">'
                    f"{escape(win.quote)}<cite>{escape(win.winner)} wins · review "
                    f"{escape(win.source)} · {sure}</cite></blockquote>\n"
                )
            yield "</details>"
        yield "</details>\n"
    yield "</html>\n"


def _ranking(report: Report) -> Iterator[str]:
    reach = max((max(-entry.low, entry.high) for entry in report.ranking), default=1)

    def x(value: float) -> str:
        return f"{50 + 48 * value / reach:.1f}%"

    yield (
        '<table><tr><th class="n">#<th>Product<th class="n">Wins<th class="n">Losses'
        '<th class="n">Strength<th class="chart">95% interval'
    )
    for place, entry in enumerate(report.ranking, 1):
        colour = "var(--a)" if entry.strength >= 0 else "var(--b)"
        yield (
            f'<tr><td class="n">{place}<td>{escape(report.place_name(entry))}'
            f'<td class="n">{entry.wins:,}'
            f'<td class="n">{entry.losses:,}<td class="n">{entry.strength:+.2f}<td>'
            f'<svg role="img"><title>{entry.low:+.2f} to {entry.high:+.2f}</title>'
            '<line x1="50%" x2="50%" y1="-8" y2="24" stroke="#8888"/>'
            f'<line x1="{x(entry.low)}" x2="{x(entry.high)}" y1="8" y2="8" stroke="{colour}" '
            f'stroke-width="2"/><circle cx="{x(entry.strength)}" cy="8" r="5" '
            f'fill="{colour}"/></svg>\n'
        )
    yield f'</table><p class="note">{report.caveat}</p>'


def _summary(name: str, matchup: Matchup, largest: int) -> str:
    a, b = (50 * wins / largest for wins in (matchup.a_wins, matchup.b_wins))
    return (
        f"<summary><span>{name}</span>"
        f'<span class="n">{matchup.a_wins:,} – {matchup.b_wins:,}</span>'
        '<svg aria-hidden="true">'
        f'<rect x="{50 - a:.1f}%" width="{a:.1f}%" height="16" fill="var(--a)"/>'
        f'<rect x="50%" width="{b:.1f}%" height="16" fill="var(--b)"/></svg></summary>'
    )
