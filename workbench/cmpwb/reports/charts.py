"""The page's charts, as inline SVG from Matplotlib. Their text stays text, in the page's font."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cmpwb.reports.periods import Period, period_name
from cmpwb.reports.ranking import Rank
from cmpwb.reports.tallies import Tally, chance

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_AHEAD, _BEHIND, _UNSETTLED, _RULE = "#1f62b0", "#c2500a", "#6b7482", "#d5d9e0"
_COLOURS = {"ahead": _AHEAD, "behind": _BEHIND, "unsettled": _UNSETTLED}
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "cmpwb",
    "text.parse_math": False,
    "font.size": 10,
    "axes.edgecolor": _RULE,
    "axes.labelcolor": "#4a5260",
    "xtick.labelcolor": "#4a5260",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
}
_SHARES = (0, 0.25, 0.5, 0.75, 1)
_PERCENTS = [f"{share:.0%}" for share in _SHARES]
# Inches. At this width the text can still be read on a phone.
_WIDTH = 4.8
_LONGEST_NAME = 26


def ranking_chart(entries: Sequence[Rank]) -> str:
    """Each product's chance against an average one, with its interval."""
    with _rows([entry.entity for entry in entries]) as axes:
        places = range(len(entries))
        lows, highs = [chance(e.low) for e in entries], [chance(e.high) for e in entries]
        axes.axvline(0.5, color=_RULE)
        axes.hlines(places, lows, highs, colors=_UNSETTLED, linewidth=2)
        axes.scatter([chance(e.strength) for e in entries], places, c=_UNSETTLED, s=34, zorder=3)
        axes.set_xticks(_SHARES, _PERCENTS)
        axes.set_xlabel("chance against the average")
        return _svg(axes)


def flow_chart(flows: Mapping[str, tuple[int, int]]) -> str:
    """The people that each product has (gained, lost)."""
    with _rows(list(flows)) as axes:
        reach = 1.3 * max(max(counts) for counts in flows.values())
        for side, sign, colour in ((0, 1, _AHEAD), (1, -1, _BEHIND)):
            counts = [both[side] for both in flows.values()]
            bars = axes.barh(range(len(flows)), [sign * n for n in counts], 0.62, color=colour)
            axes.bar_label(bars, [f"{n:,}" if n else "" for n in counts], padding=3, size=9)
        axes.set_xlim(-reach, reach)
        axes.set_xticks([-reach / 2, reach / 2], ["moved away", "moved to it"])
        return _svg(axes)


def trend_chart(trend: Mapping[int, Tally], period: Period) -> str:
    """A product's fair share of games in each period, with its interval."""
    with _axes(1.9, left=0.55, bottom=0.3) as axes:
        numbers, tallies = list(trend), list(trend.values())
        shares, lows, highs = zip(*((t.share, t.low, t.high) for t in tallies), strict=True)
        axes.axhline(0.5, color=_RULE)
        axes.fill_between(numbers, lows, highs, color=_UNSETTLED, alpha=0.14, linewidth=0)
        axes.plot(numbers, shares, color=_UNSETTLED)
        axes.scatter(numbers, shares, c=[_COLOURS[t.verdict] for t in tallies], s=26, zorder=3)
        ticks = range(numbers[0], numbers[-1] + 1, (numbers[-1] - numbers[0]) // 5 + 1)
        axes.set_xticks(ticks, [period_name(number, period) for number in ticks])
        axes.set_yticks(_SHARES[::2], _PERCENTS[::2])
        return _svg(axes)


@contextmanager
def _rows(names: Sequence[str]) -> Iterator["Axes"]:
    names = ["".join(filter(str.isprintable, name)) for name in names]
    names = [n if len(n) <= _LONGEST_NAME else f"{n[: _LONGEST_NAME - 1]}…" for n in names]
    left = 0.25 + 0.076 * max(map(len, names))
    with _axes(0.65 + 0.26 * len(names), left=left, bottom=0.5) as axes:
        axes.set_yticks(range(len(names)), names)
        axes.set_ylim(len(names) - 0.4, -0.6)
        yield axes


@contextmanager
def _axes(height: float, *, left: float, bottom: float) -> Iterator["Axes"]:
    """Sizes are in inches."""
    import matplotlib.style
    from matplotlib.figure import Figure

    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # The browser draws the text, so it does not matter what Matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        width, tall = (_WIDTH - left - 0.3) / _WIDTH, (height - bottom - 0.12) / height
        yield Figure((_WIDTH, height)).add_axes((left / _WIDTH, bottom / height, width, tall))


def _svg(axes: "Axes") -> str:
    drawing = io.StringIO()
    figure = axes.get_figure(root=True)
    assert figure
    figure.savefig(drawing, format="svg", transparent=True)
    svg = drawing.getvalue()
    # What only a file of its own needs, and group names that every chart would repeat.
    svg = re.sub(r'(?s)<(metadata|style).*?</\1>|(?<=<g) id="\w+"', "", svg[svg.index("<svg") :])
    svg = re.sub(r' (?:xmlns\S*|version)="[^"<>]*"(?=[^<>]*>)', "", svg)
    svg = re.sub(r"font-family: [^;\"<>]*;? ?(?=[^<>]*>)", "", svg)
    return re.sub(r"\s+", " ", svg).replace("> <", "><")
