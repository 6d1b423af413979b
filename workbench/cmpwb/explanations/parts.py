"""The parts of an explanation: words' shares, reasons, fragments and labelled neighbours."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

from cmpwb_store.records import Json, Pair, Prediction, Sentence, Span, Structure

# `import cmpwb` comes here, and must not load the kernels.
if TYPE_CHECKING:
    from cmpwb.pairs.pair_tree import PairTree
    from cmpwb_kernels.contribution import Contribution
    from cmpwb_kernels.shared import SharedFragment

READER_VIEW = "reader"
# A share has up to this many marks. The largest in the text has them all, unless it is slight.
MARKS = 3


class Share(NamedTuple):
    """What one word adds to a score. With no `span`, what belongs to no word."""

    span: Span | None
    value: float

    def json(self) -> Json:
        start, end = self.span or (None, None)
        return {"start": start, "end": end, "contribution": self.value}


class Reason(NamedTuple):
    """`fragments` are the places, among the pair's fragments, of those that it is made from.

    `verbatim` says that it is the words at `spans`, and not a fact about them.
    """

    text: str
    value: float
    spans: tuple[Span, ...] = ()
    fragments: frozenset[int] = frozenset()
    verbatim: bool = False

    def json(self) -> Json:
        words = [span._asdict() for span in self.spans]
        return {"reason": self.text, "contribution": self.value, "words": words}


class Piece(NamedTuple):
    """A word, or one of the two sides. `marks` is from -MARKS to MARKS."""

    span: Span
    side: bool
    value: float
    marks: int


class Fragments(NamedTuple):
    """The score is `bias` plus the contributions, whose `part` indexes `views` and `trees`."""

    prediction: Prediction
    bias: float
    contributions: list[Contribution]
    views: tuple[str, ...]
    trees: tuple[PairTree, ...]
    structures: tuple[Structure, ...]
    direction: str | None

    def words(self, contribution: Contribution) -> list[Span]:
        spans = self.trees[contribution.part].spans
        return sorted(span for node in contribution.nodes if (span := spans[node]))

    def name(self, contribution: Contribution) -> str:
        """A fragment in brackets; or a training instance, by the nodes that it shares most."""
        if contribution.support is None:
            return contribution.text
        labels = " ".join(self.trees[contribution.part].tree.labels[n] for n in contribution.nodes)
        return f"training instance {contribution.support}" + f", sharing: {labels}" * bool(labels)

    def totals(self) -> list[tuple[str, float]]:
        """Each view with the sum of its contributions, the largest in magnitude first."""
        sums = {
            view: math.fsum(c.value for c in self.contributions if self.views[c.part] == view)
            for view in self.views
        }
        return sorted(sums.items(), key=lambda item: -abs(item[1]))

    def drawn(self, count: int = 3) -> list[Contribution]:
        """The strongest fragment of each of the few views whose trees are worth drawing."""
        best: dict[str, Contribution] = {}
        for each in self.contributions:
            if each.nodes and self.views[each.part] != READER_VIEW:
                best.setdefault(self.views[each.part], each)
        return list(best.values())[:count]


class Neighbour(NamedTuple):
    """A labelled pair like the explained one. `common` is the words of the `shared` fragments."""

    sentence: Sentence
    pair: Pair
    similarity: float
    label: str
    shared: list[SharedFragment]
    common: str

    @property
    def id(self) -> str:
        return self.sentence.pair_id(self.pair)
