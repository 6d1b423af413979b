"""A line plot as text, with a logarithmic scale."""

import math
from itertools import cycle, pairwise

from cmpwb_store.records import Json

_HEIGHT, _WIDTH, _MARGIN = 16, 56, 9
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
    curves = series(table)
    logs = [math.log10(y) for points in curves.values() for _, y in points]
    if not logs:
        return []
    bottom, top = math.floor(min(logs)), math.floor(max(logs)) + 1
    decade = max(1, _HEIGHT // (top - bottom))
    xs: list[float] = [column["x"] for column in table["columns"]]
    canvas = [[" "] * (_WIDTH + 1) for _ in range(decade * (top - bottom) + 1)]

    def across(x: float) -> int:
        return round(_WIDTH * (x - xs[0]) / (xs[-1] - xs[0]))

    placed = [
        [(across(x), decade * (top - math.log10(y))) for x, y in points]
        for points in curves.values()
    ]
    for points in placed:
        for (x0, y0), (x1, y1) in pairwise(points):
            for x in range(x0, x1):
                canvas[round(y0 + (y1 - y0) * (x - x0) / (x1 - x0))][x] = "·"
    for points, marker in zip(placed, cycle(_MARKERS)):
        for x, y in points:
            # Markers that fall together stand side by side.
            row = canvas[round(y)]
            row[min((c for c in range(_WIDTH + 1) if row[c] in " ·"), key=lambda c: abs(c - x))] = (
                marker
            )
    lines = []
    for number, row in enumerate(canvas):
        tick = "│" if number % decade else f"{10.0 ** (top - number // decade):g} s ┤"
        lines.append(f"{tick:>{_MARGIN + 1}}{''.join(row)}".rstrip())
    labels = ""
    for value in xs:
        labels = f"{labels:{_MARGIN + across(value)}} {value:g}"
    legend = "  ".join(f"{marker} {name}" for name, marker in zip(curves, cycle(_MARKERS)))
    return [
        *lines,
        f"{'└':>{_MARGIN + 1}}{'─' * (_WIDTH + 1)}",
        f"{labels}  {table['plot']}",
        legend,
    ]
