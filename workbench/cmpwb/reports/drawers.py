"""The quotes that open from each number on the page, cut so that the page stays small."""

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import NamedTuple

from cmpwb_store.claims import Claim

# About how many characters the page may spend on quotes, and what each costs besides its text.
BUDGET = 2_400_000
_OVERHEAD = 130
_LONGEST_QUOTE = 320


class Drawer(NamedTuple):
    """Its quotes are seen from the side of `product`."""

    title: str
    product: str
    quotes: Sequence[Claim]
    note: str

    def shown(self, scale: float | None) -> list[Claim]:
        """The surest, those for the product first. Any cut spares the smaller side."""
        surest = sorted(self.quotes, key=lambda win: (not win.labelled, -win.probability))
        sides = ([w for w in surest if (w.winner == self.product) == won] for won in (True, False))
        kept = [win for win in chain(*zip_longest(*sides)) if win][: _kept(len(surest), scale)]
        return sorted(kept, key=lambda win: win.winner != self.product)


class Drawers:
    """Numbers that have the same quotes share a drawer."""

    def __init__(self) -> None:
        self._drawers: dict[tuple[str, ...], tuple[int, Drawer]] = {}

    def add(self, title: str, product: str, quotes: Sequence[Claim], note: str = "") -> int:
        """Gives the drawer's number."""
        drawer = len(self._drawers), Drawer(title, product, quotes, note)
        return self._drawers.setdefault((title, *(win.id for win in quotes)), drawer)[0]

    def __iter__(self) -> Iterator[tuple[int, Drawer]]:
        return iter(self._drawers.values())

    def scale(self) -> float | None:
        """The largest at which the drawers fit the budget, or None if they fit uncut."""
        costs = [
            (len(d.quotes), sum(min(len(w.quote), _LONGEST_QUOTE) + _OVERHEAD for w in d.quotes))
            for _, d in self
        ]
        if sum(cost for _, cost in costs) <= BUDGET:
            return None
        scale = 0.1
        while sum(cost * _kept(count, scale * 1.1) / count for count, cost in costs) <= BUDGET:
            scale *= 1.1
        return scale


def _kept(count: int, scale: float | None) -> int:
    """A larger number keeps more of its quotes, and every number keeps one for each side."""
    return count if scale is None else min(count, max(2, round(scale * count**0.5)))


def excerpt(win: Claim) -> tuple[str, str, str]:
    """The quote before its cue, the cue, and the rest. A long one is cut around the cue."""
    start, end = win.cue_in_quote or (0, 0)
    before, cue, after = win.quote[:start], win.quote[start:end], win.quote[end:]
    room = max(0, _LONGEST_QUOTE - len(cue))
    if len(before) > (lead := max(room // 2, room - len(after))):
        before = "… " + before[len(before) - lead :].split(" ", 1)[-1]
    if len(after) > (tail := max(room // 2, room - len(before))):
        after = after[:tail].rsplit(" ", 1)[0] + " …"
    return before, cue, after
