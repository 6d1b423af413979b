"""An explanation in its three depths, as every front end gets it."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from cmpwb.explanations.account import Account
from cmpwb.explanations.wording import READER_VIEW
from cmpwb.pairs.pair_tree import PairTree
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.claims import Claim
from cmpwb_store.records import Json, Pair, Prediction, Sentence, Span, Structure

if TYPE_CHECKING:
    from cmpwb_kernels.shared import SharedFragment


class Explained(NamedTuple):
    """The score is `bias` plus the contributions. One's `part` indexes `views` and `trees`."""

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
    shared: "list[SharedFragment]"
    common: str

    @property
    def id(self) -> str:
        return self.sentence.pair_id(self.pair)


@dataclass(frozen=True)
class Depths:
    """`of_pair` is the pair model's account. For a claim, the pair is the claim's two sides."""

    id: str
    sentence: Sentence
    pair: Pair
    explained: Explained
    of_pair: Account
    claim: Claim | None = None
    of_claim: Account | None = None

    @property
    def first(self) -> Account:
        return self.of_claim or self.of_pair

    def json(self) -> Json:
        views = [{"view": view, "contribution": value} for view, value in self.explained.totals()]
        own = self.of_pair.json()
        result = {"views": views} | {key: own[key] for key in ("words", "reasons", "summary")}
        if self.claim and self.of_claim:
            result["claim"] = self.claim.json() | self.of_claim.json()
        return result
