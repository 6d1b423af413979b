"""The quotes that open from each count: one entry for each thing counted, in piles by result."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from cmpwb.reports.attention import Example
from cmpwb.reports.quotes import LONGEST, Said, sureness
from cmpwb.reports.report import Report
from cmpwb.reports.summary import counted, noun, reasons_text, record
from cmpwb.reports.tallies import Tally
from cmpwb.reports.wins import games_of, grouped, sides
from cmpwb_store.claims import Claim

# About how many characters the page may spend on quotes, and what each costs besides its text.
BUDGET = 2_400_000
_OVERHEAD = 130
# A pile of the first screen is cut only past this many entries.
_WHOLE = 400


class Pile(NamedTuple):
    """An entry is what one review says. `size` counts them, and any that were never fetched."""

    heading: str
    size: int
    entries: Sequence[Sequence[Said]]
    result: Literal["won", "lost", "level"] = "level"

    @property
    def cost(self) -> int:
        return sum(min(len(s.quote), LONGEST) + _OVERHEAD for entry in self.entries for s in entry)


class Drawer(NamedTuple):
    title: str
    piles: Sequence[Pile]
    note: str = ""

    @property
    def size(self) -> int:
        return sum(pile.size for pile in self.piles)

    @property
    def quotes(self) -> list[Said]:
        return [said for pile in self.piles for entry in pile.entries for said in entry]


def _surest_first(entries: Iterable[list[Claim]]) -> list[list[Claim]]:
    return sorted(entries, key=lambda entry: -max(map(sureness, entry)))


def games_drawer(report: Report, title: str, tally: Tally) -> Drawer:
    """Its entries are the tally's games."""
    results: dict[str, list[list[Claim]]] = {"won": [], "lost": [], "level": []}
    for said in grouped(tally.quotes, lambda w: (w.review.identity, frozenset(sides(w)))).values():
        [game] = games_of(said)
        won = "won" if game.winner == tally.product else "lost"
        results["level" if game.drawn else won].append(said)
    others = {name for win in tally.quotes for name in sides(win)} - {tally.product}
    rival = next(iter(others)) if len(others) == 1 and all(others) else "the other side"
    piles = [
        Pile(f"For {tally.product}", tally.wins, _surest_first(results["won"]), "won"),
        Pile(f"For {rival}", tally.losses, _surest_first(results["lost"]), "lost"),
        Pile("Evenly split", tally.draws, _surest_first(results["level"])),
    ]
    return Drawer(title, [p for p in piles if p.size], record(report, tally) if all(others) else "")


def moves_drawer(report: Report, title: str, moves: Sequence[Claim]) -> Drawer:
    """Its entries are reviews, each with its move and then its reasons."""
    reasons = report.reasons(moves)
    given = grouped((win for wins in reasons.values() for win in wins), lambda w: w.review.identity)
    told = grouped(moves, lambda move: move.review.identity)
    why = _surest_first([*said, *given[review]] for review, said in told.items() if review in given)
    bare = _surest_first(said for review, said in told.items() if review not in given)
    piles = [Pile("With a reason", len(why), why), Pile("With no reason found", len(bare), bare)]
    counts = reasons_text(report, moves)
    note = counts and f"The same {noun(report)}s favour the new choice on: {counts}."
    return Drawer(title, [pile for pile in piles if pile.size], note)


def reviews_drawer(title: str, heading: str, claims: Sequence[Claim]) -> Drawer:
    entries = _surest_first(grouped(claims, lambda claim: claim.review.identity).values())
    return Drawer(title, [Pile(heading, len(entries), entries)] if entries else [])


def mentions_drawer(report: Report, product: str | None, topic: str, mentions: int) -> Drawer:
    """Only a few of the reviews that mention a topic are at hand."""
    examples: Sequence[Example] = report.coverage.examples(product, topic)
    words = ", ".join(report.coverage.words[topic])
    note = f"{counted(mentions, noun(report))} with one of these words: {words}."
    if any(example.stars is not None for example in examples):
        note += " The examples are those with the fewest stars."
    pile = Pile(f"Mention {topic}", mentions, [[example] for example in examples])
    return Drawer(f"{product or 'All'}: mentions of {topic}", [pile] if examples else [], note)


class Drawers:
    """A page's drawers, cut so that it stays small. Counts of the same quotes share one."""

    def __init__(self) -> None:
        self._drawers: dict[object, tuple[int, Drawer]] = {}
        self._whole: set[int] = set()

    def add(self, drawer: Drawer, whole: bool = False) -> int:
        """Gives the drawer's number."""
        ids = (said.id if isinstance(said, Claim) else said.source for said in drawer.quotes)
        number, _ = self._drawers.setdefault((drawer.title, *ids), (len(self._drawers), drawer))
        if whole:
            self._whole.add(number)
        return number

    def cut(self) -> Iterator[tuple[int, Drawer]]:
        """Each pile keeps its surest entries."""
        scale = self._scale()
        for number, drawer in self._drawers.values():
            least = _WHOLE if number in self._whole else 1
            piles = [
                pile._replace(entries=pile.entries[: _kept(len(pile.entries), scale, least)])
                for pile in drawer.piles
            ]
            yield number, drawer._replace(piles=piles)

    def _scale(self) -> float | None:
        """The largest at which the drawers fit the budget, or None if they fit uncut."""
        costs = [
            (len(pile.entries), pile.cost)
            for _, drawer in self._drawers.values()
            for pile in drawer.piles
        ]
        if sum(cost for _, cost in costs) <= BUDGET:
            return None
        scale = 0.1
        while sum(cost * _kept(count, scale * 1.1) / count for count, cost in costs) <= BUDGET:
            scale *= 1.1
        return scale


def _kept(count: int, scale: float | None, least: int = 1) -> int:
    """A larger pile keeps more."""
    return count if scale is None else min(count, max(least, round(scale * count**0.5)))
