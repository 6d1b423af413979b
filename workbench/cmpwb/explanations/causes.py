"""From a kernel's terms to their causes: words of the sentence, and facts about the pair."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.views import Viewer
from cmpwb_kernels import Tree
from cmpwb_kernels.contribution import Contribution

if TYPE_CHECKING:
    from cmpwb_kernels.machine import Machine

_PLACEHOLDER = re.compile(r"#(?:a|b|entity)\^?$")
# A kernel with no list of fragments is asked again for each cause, up to this many.
_MOST_HIDDEN = 200
_HIDDEN = "\0hidden"


class Cause(NamedTuple):
    """A `kind` of fact, or "word". `word` is the node of the layout that gets its share.

    `detail` tells facts of a kind apart: the side that one is about, or a node's label.
    """

    kind: str
    word: int | None = None
    detail: str = ""


# What every pair has, such as a placeholder alone; and two placeholders in one fragment.
CONSTANT, PLACING = Cause("constant"), Cause("placing")


@dataclass
class Tally:
    """A cause's share, and the places of the contributions that it comes from."""

    value: float = 0.0
    fragments: set[int] = field(default_factory=set)


def node_causes(view: str, drawn: PairTree, viewer: Viewer | None) -> list[tuple[Cause, ...]]:
    """For each node, what it stands for. A placeholder or a bare root stands for nothing."""
    if viewer is None:
        return [(Cause("node", None, label),) for label in drawn.tree.labels]
    return [tuple(_causes(view, drawn, node, viewer)) for node in range(len(drawn.tree))]


def _causes(view: str, drawn: PairTree, node: int, viewer: Viewer) -> Iterator[Cause]:
    case = viewer.case
    label, span, words = drawn.tree.labels[node], drawn.spans[node], case.layout.words
    covered = case.layout.covering(span) if span else []
    if view == "verdict":
        if label.startswith(("distance=", "path=", "between=")):
            yield PLACING
        elif label in ("question", "same-name"):
            yield Cause(label)
        else:
            # The roles' share goes to the word that compares.
            spans = (s for s in (span, *drawn.spans) if s)
            heads = (case.layout.head_of(s) for s in spans)
            yield Cause("roles", next((n for n in heads if n not in (case.a, case.b)), None))
    elif view == "setting" and label[:1] in "ab":
        own = dict(viewer.sides)[label[0]]
        beside = own + {"<": -1, ">": 1}.get(label[1], 0)
        worded = beside not in (case.a, case.b) and 0 <= beside < len(words) and words[beside].text
        yield Cause("word", beside) if worded else Cause("side", None, label[0])
    elif _PLACEHOLDER.search(label):
        if view == "path-relations":
            yield Cause("side", None, label[-1])
        elif view == "near":
            yield PLACING
    elif covered := [n for n in covered if words[n].text]:
        yield from (Cause("word", n) for n in covered)
    elif node:
        yield Cause("node", None, label)


def from_fragments(
    contributions: Sequence[Contribution], causes: Sequence[Sequence[tuple[Cause, ...]]]
) -> dict[Cause, Tally]:
    """Each fragment is split evenly among its causes. Parts beyond `causes` are passed over."""
    tallies: dict[Cause, Tally] = defaultdict(Tally)
    for place, each in enumerate(contributions):
        if each.part < len(causes):
            own = list(dict.fromkeys(c for node in each.nodes for c in causes[each.part][node]))
            for cause in own or [PLACING if len(each.nodes) > 1 else CONSTANT]:
                tallies[cause].value += each.value / max(1, len(own))
                tallies[cause].fragments.add(place)
    return tallies


def by_hiding(
    machine: "Machine",
    trees: Sequence[Tree],
    causes: Sequence[Sequence[tuple[Cause, ...]]],
    column: int,
    total: float,
) -> dict[Cause, Tally]:
    """For a machine that keeps training trees and no fragments: hide each cause, and score again.

    `total` is what the shares should come to. It has the sign that the explanation gives the score.
    """
    distinct = list(dict.fromkeys(c for part in causes for node in part for c in node))
    distinct = distinct[:_MOST_HIDDEN]
    columns = [
        [tree, *(_hidden(tree, own, cause) for cause in distinct)]
        for tree, own in zip(trees, causes, strict=True)
    ]
    whole, *without = machine.scores(columns)[:, column].tolist()
    tallies = {cause: Tally(whole - score) for cause, score in zip(distinct, without, strict=True)}
    tallies[Cause("shape")] = Tally(total - sum(each.value for each in tallies.values()))
    return tallies


def _hidden(tree: Tree, causes: Sequence[tuple[Cause, ...]], cause: Cause) -> Tree:
    labels = (_HIDDEN if cause in own else x for x, own in zip(tree.labels, causes, strict=True))
    return replace(tree, labels=tuple(labels))
