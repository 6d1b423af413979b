"""Tiers: as much of a ranking's order as the games support.

Lines are drawn across the scale of strength. A product is in the tier between two lines if it is
clear of both, and in no tier if it stands too near a line to say which side it is on.
"""

from collections.abc import Sequence

import numpy as np

from cmpwb.reports.ranking import Z_95, Rank

# How many standard errors a product must be from a line.
_CLEAR = 1.5
# At most this many places for a line are tried.
_LINES = 200


def tiers(entries: Sequence[Rank]) -> dict[str, int]:
    """By name, with 1 the strongest. Empty if no two can be told apart.

    The lines are those that put the most pairs of products in different tiers.
    """
    if len(entries) < 2:
        return {}
    middle = np.array([entry.strength for entry in entries])
    reach = np.array([entry.high - entry.low for entry in entries]) * _CLEAR / (2 * Z_95)
    lows, highs = middle - reach, middle + reach
    # A line loses nothing by rising until it touches a product.
    lines = np.unique(lows)[::-1]
    lines = np.append(np.inf, lines[:: -(-len(lines) // _LINES)])
    lines = np.append(lines, -np.inf)
    between = (highs < lines[:, None]).astype(float) @ (lows >= lines[:, None]).T
    # For each line: the pairs parted and the products placed above it, and the lines that do so.
    best: list[tuple[float, float, tuple[int, ...]]] = [(0, 0, ())]
    for line in range(1, len(lines)):
        options = (
            (pairs + placed * size, placed + size, (*drawn, line))
            for (pairs, placed, drawn), size in zip(best, between[:line, line], strict=True)
            if size or not drawn
        )
        best.append(max(options, key=lambda option: option[:2]))
    pairs, _, drawn = best[-1]
    bands = [
        np.flatnonzero((highs < lines[top]) & (lows >= lines[bottom]))
        for top, bottom in zip((0, *drawn), drawn, strict=False)
    ]
    filled = enumerate((band for band in bands if len(band) and pairs), 1)
    return {entries[int(i)].entity: number for number, band in filled for i in band}
