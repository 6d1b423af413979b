"""Why people leave: the topics on which the review that tells of a move favours the new product."""

from collections import defaultdict
from collections.abc import Iterable

from cmpwb.reports.wins import FIELD, VAGUE_TOPICS, commonest, grouped, sides
from cmpwb_store.claims import Claim


class Reasons:
    def __init__(self, wins: Iterable[Claim]) -> None:
        """`wins` include those against the field."""
        said = (win for win in wins if win.topic not in VAGUE_TOPICS)
        self._wins = grouped(said, lambda win: win.review.identity)

    def __call__(self, moves: Iterable[Claim]) -> dict[str, list[Claim]]:
        """By topic, the commonest first, with one claim for each review that gives the reason.

        In "I left Tarn for Brio, which costs less than I used to pay", the unnamed side is taken
        for Tarn. A claim that names a third product gives no reason.
        """
        found: dict[str, dict[bytes, Claim]] = defaultdict(dict)
        for move in moves:
            new, old = sides(move)
            for win in self._wins.get(move.review.identity, ()):
                if sides(win) in ((new, old), (new, FIELD), (FIELD, old)):
                    found[win.topic].setdefault(move.review.identity, win)
        return commonest({topic: list(wins.values()) for topic, wins in found.items()})
