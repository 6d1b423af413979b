"""From a kernel's terms to their causes: words of the sentence, and facts about the pair.

A cause says no more than its fragment does. `facts.py` puts it into words.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

from cmpwb.pairs.pair_tree import PLACEHOLDER, PairTree, word_label
from cmpwb.pairs.views import DirectedViewer, Viewer
from cmpwb_kernels import Tree
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.records import Span

if TYPE_CHECKING:
    from cmpwb_kernels.machine import Machine

PLACEHOLDERS = (PLACEHOLDER, "#a", "#b")
# A kernel with no list of fragments is asked again for each cause, up to this many.
_MOST_HIDDEN = 200
_HIDDEN = "\0hidden"
# Some views put something else in a word's place.
_STANDS_FOR = {
    "path-relations": "relation",
    "path-classes": "kind",
    "between-classes": "kind",
    "skeleton": "kind",
    "setting": "kind",
    "kinds": "thing",
}
# What the steps between the two placeholders measure. In any other view they measure nothing.
_STEPS = {
    **dict.fromkeys(
        ("pair-tree", "sided-tree", "joining-tree", "path-words", "path-classes"), "grammar"
    ),
    **dict.fromkeys(("between-words", "between-classes", "sentence-words"), "words"),
    "skeleton": "skeleton",
}


class Cause(NamedTuple):
    """A `kind` of fact, or "word". `word` is the node of the layout that gets its share.

    For a fact, `detail` is the label or the count that states it. For a word, it is what the view
    has in the word's place, such as its "relation", and is empty for the word itself.
    """

    kind: str
    word: int | None = None
    detail: str = ""


# What every pair has, such as a placeholder alone.
CONSTANT = Cause("constant")


@dataclass
class Tally:
    """A cause's share, and the places of the contributions that it comes from."""

    value: float = 0.0
    fragments: set[int] = field(default_factory=set)


class Seen(NamedTuple):
    """One view of a pair: its tree, and each node's causes."""

    view: str
    tree: Tree
    causes: list[tuple[Cause, ...]]


def seen(view: str, drawn: PairTree, viewer: Viewer | None) -> Seen:
    """A bare placeholder or root stands for nothing."""
    if viewer is None:
        return Seen(view, drawn.tree, [(Cause("node", None, x),) for x in drawn.tree.labels])
    words = viewer.layout.words
    spans = [words[node].span for _, node in viewer.sides]
    sides = frozenset(
        node
        for node, label in enumerate(drawn.tree.labels)
        if drawn.spans[node] in spans and label.endswith(PLACEHOLDERS)
    )
    causes = [tuple(_causes(view, drawn, n, viewer, n in sides)) for n in range(len(drawn.tree))]
    return Seen(view, drawn.tree, causes)


def _causes(view: str, drawn: PairTree, node: int, viewer: Viewer, side: bool) -> Iterator[Cause]:
    case = viewer.case
    label, span, words = drawn.tree.labels[node], drawn.spans[node], case.layout.words
    if view == "verdict":
        if label == "linked":
            span = _linking(drawn)
        # The share of a role goes to the word that compares.
        head = case.layout.head_of(span) if span and label != "same-name" else None
        yield Cause("verdict", head, label)
    elif view == "setting" and label[0] in "ab":
        own = dict(viewer.sides)[label[0]]
        beside = own + {"<": -1, ">": 1}.get(label[1], 0)
        worded = beside not in (case.a, case.b) and 0 <= beside < len(words) and words[beside].text
        yield Cause("word", beside) if worded else Cause("setting", None, label)
    elif side:
        if view == "path-relations":
            yield Cause("setting", None, f"{label[-1]}:{label[:-2]}")
        elif view == "near":
            yield Cause("near", None, label)
        elif view == "zones" and isinstance(viewer, DirectedViewer):
            yield Cause("order", None, "ba" if case.swapped else "ab")
    elif span and span.start < span.end:
        for covered in (n for n in case.layout.covering(span) if words[n].text):
            itself = label.rstrip("^") == word_label(words[covered]).lower()
            instead = "" if itself and view != "path-relations" else _STANDS_FOR.get(view, "")
            yield Cause("word", covered, instead)
    elif span:
        yield Cause("unnamed")


def _linking(drawn: PairTree) -> Span | None:
    """The predicate that has one of the two as its figure, and the other as its ground."""
    marks = (":a=figure,b=ground", ":a=ground,b=figure")
    labelled = zip(drawn.tree.labels, drawn.spans, strict=True)
    return next((s for x, s in labelled if x.endswith(marks) or x.startswith("cue=")), None)


def fragment_causes(view: Seen, each: Contribution, *, whole: bool = False) -> list[Cause]:
    """`whole` says that the kernel's fragments are whole subtrees, so a leaf has no children."""
    if own := list(dict.fromkeys(c for node in each.nodes for c in view.causes[node])):
        return own
    if view.view not in _STEPS:
        # A whole star with no word in it says that there is none.
        return [Cause("empty", None, view.view) if whole and 0 in each.nodes else CONSTANT]
    # The nodes are those of every occurrence, so only the text says how many are in one.
    if each.text.count("[") > 1:
        return [Cause(_STEPS[view.view], None, str(len(each.skipped)))]
    return [Cause("leaf", None, each.text[1:-1] + " " + _STEPS[view.view]) if whole else CONSTANT]


def from_fragments(
    contributions: Sequence[Contribution], views: Sequence[Seen], kernels: Sequence[str]
) -> dict[Cause, Tally]:
    """Each fragment is split evenly among its causes. Parts beyond `views` are passed over."""
    tallies: dict[Cause, Tally] = defaultdict(Tally)
    for place, each in enumerate(contributions):
        if each.part < len(views):
            own = fragment_causes(views[each.part], each, whole=kernels[each.part] == "st")
            for cause in own:
                tallies[cause].value += each.value / len(own)
                tallies[cause].fragments.add(place)
    return tallies


def by_hiding(
    machine: "Machine", views: Sequence[Seen], column: int, total: float
) -> dict[Cause, Tally]:
    """For a machine that keeps training trees and no fragments: hide each cause, and score again.

    `total` is what the shares should come to. It has the sign that the explanation gives the score.
    """
    distinct = list(dict.fromkeys(c for view in views for node in view.causes for c in node))
    distinct = distinct[:_MOST_HIDDEN]
    columns = [[view.tree, *(_hidden(view, cause) for cause in distinct)] for view in views]
    whole, *without = machine.scores(columns)[:, column].tolist()
    tallies = {cause: Tally(whole - score) for cause, score in zip(distinct, without, strict=True)}
    tallies[Cause("shape")] = Tally(total - sum(each.value for each in tallies.values()))
    return tallies


def _hidden(view: Seen, cause: Cause) -> Tree:
    nodes = zip(view.tree.labels, view.causes, strict=True)
    return replace(view.tree, labels=tuple(_HIDDEN if cause in own else x for x, own in nodes))
