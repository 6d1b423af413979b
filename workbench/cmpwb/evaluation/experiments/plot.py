"""A line plot as text, with a logarithmic scale."""

import math
from itertools import cycle

from cmpwb_store.records import Json

_WIDTH, _HEIGHT = 68, 20
_MARKERS = "●▲■◆○△□◇"


def series(table: Json) -> dict[str, list[tuple[float, float]]]:
    """Each row's points. One that was refused, or too quick for the clock, is left out."""
    return {
        row["name"]: [
            (column["x"], cell["value"])
            for column, cell in zip(table["columns"], row["cells"], strict=True)
            if cell["value"]
        ]
        for row in table["rows"]
    }


def plot_lines(table: Json) -> list[str]:
    import plotext

    curves = {name: points for name, points in series(table).items() if points}
    if not curves:
        return []
    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.theme("colorless")
    figure.plot_size(_WIDTH, _HEIGHT)
    logs = [[(x, math.log10(y)) for x, y in points] for points in curves.values()]
    for points in logs:
        figure.draw(figure.signal(*zip(*points, strict=True), marker="·").lines())
    for points, marker in zip(logs, cycle(_MARKERS)):
        figure.draw(figure.signal(*zip(*points, strict=True), marker=marker))
    heights = [y for points in logs for _, y in points]
    decades = list(range(math.floor(min(heights)), math.floor(max(heights)) + 2))
    xs = [column["x"] for column in table["columns"]]
    figure.ruler("x").ticks(xs, [f"{x:g}" for x in xs])
    figure.ruler("y").lim(decades[0], decades[-1])
    figure.ruler("y").ticks(decades, [f"{10.0**decade:g} s" for decade in decades])
    figure.label(table["plot"], "x")
    legend = "  ".join(f"{marker} {name}" for name, marker in zip(curves, cycle(_MARKERS)))
    return [*map(str.rstrip, figure.build().string(colorless=True).splitlines()), legend]
