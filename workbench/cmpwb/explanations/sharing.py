"""What two pairs share under a kernel, and which of it is worth reading first."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from cmpwb.corpora.browsing import Subject, with_parse
from cmpwb.explanations.causes import PLACEHOLDERS
from cmpwb.explanations.examples import sampled_trees
from cmpwb.explanations.fragments import pair_fragments, tree_of
from cmpwb.explanations.parts import Fragments
from cmpwb.explanations.patterns import Pattern, literal
from cmpwb.limits import MAX_PATTERN_CHARS
from cmpwb.models.model import Model
from cmpwb.pairs.pair_tree import PairTree
from cmpwb.pairs.recipe import KernelChoice, named_kernel
from cmpwb_kernels import Tree
from cmpwb_kernels.fragments import fragment_text
from cmpwb_kernels.kernel import Kernel
from cmpwb_kernels.shared import SharedFragment, shared_fragments
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus, Json, Span

# A large S gives thousands of shared fragments. Only this many are looked for in other pairs.
_MOST_COUNTED = 150
# How much of its interest a fragment keeps when those above it have shown all its nodes.
_REPEATED = 0.4
# What the model's strongest fragment gains, where the largest and rarest has 1.
_WEIGHED = 0.5


class Compared(NamedTuple):
    """`value` is the unnormalised kernel, which the shared fragments' weights sum to."""

    trees: tuple[PairTree, PairTree]
    kernel: Kernel
    value: float
    similarity: float
    shared: list[SharedFragment]


@dataclass
class Lead:
    """A shared fragment that lies inside no other, with those that lie `inside` it.

    `holders` is how many of the sampled pairs have it. `push` is what the model adds to the first
    pair's score for it, or for its words in any view, by fragments that the second has too.
    """

    fragment: SharedFragment
    inside: list[SharedFragment] = field(default_factory=list)
    holders: int | None = None
    push: float | None = None

    def json(self) -> Json:
        inside = [each.text for each in self.inside]
        own = {"holders": self.holders, "contribution": self.push, "inside": inside}
        return {"fragment": self.fragment.text} | own


class _Common(NamedTuple):
    """One of the model's fragments that both pairs have, with its words in each."""

    view: str
    text: str
    value: float
    words: tuple[set[Span], set[Span]]


class _Trees:
    """Some trees, and which of them hold a fragment."""

    def __init__(self, trees: Iterable[Tree] = ()) -> None:
        self.trees: list[Tree] = []
        self.having: dict[str, set[int]] = defaultdict(set)
        for tree in trees:
            self.add(tree)

    def add(self, tree: Tree) -> None:
        for label in tree.labels:
            self.having[label].add(len(self.trees))
        self.trees.append(tree)

    def holding(self, text: str, *, whole: bool = False) -> list[int]:
        labels = {label for label in Tree.parse(text).labels if label != "*"}
        likely = set.intersection(*(self.having[label] for label in labels or "*"))
        if not likely or len(written := literal(text)) > MAX_PATTERN_CHARS:
            return []
        pattern = Pattern(written)
        return [n for n in sorted(likely) if pattern.find(self.trees[n], whole=whole)]


def exact_text(compared: Compared, each: SharedFragment) -> str:
    """As the first tree has it, where a smoothed kernel writes `good≈great`."""
    if not compared.kernel.vectors:
        return each.text
    return fragment_text(compared.trees[0].tree, each.nodes_a, each.skipped_a)


class Beside(NamedTuple):
    """Two pairs, ready to be compared.

    `sample` has other pairs' trees in the same `view`. `scored` is the model's account of each of
    the two, and is empty if it cannot score them.
    """

    subjects: tuple[Subject, Subject]
    view: str
    kernel: Kernel
    trees: list[PairTree]
    sample: list[str]
    scored: list[Fragments]


class Likeness(NamedTuple):
    beside: Beside
    compared: Compared
    leads: list[Lead]


def comparison_kernel(model: Model, choice: KernelChoice) -> tuple[str, Kernel]:
    """The view and kernel to compare with: the model's own if it has only one, else the paper's."""
    parts = model.pairs.detector.parts if model.pairs else ()
    view = "pair-tree"
    settings: Json = {"name": "snk"}
    if model.pairs and len(parts) == 1:
        view, settings = model.pairs.views[0], parts[0].kernel.settings()
        settings["vectors"] = parts[0].kernel.vectors
    settings |= choice.settings() | ({"name": choice.kernel} if choice.kernel else {})
    return choice.view or view, named_kernel(**settings)


def compare_trees(kernel: Kernel, one: PairTree, other: PairTree) -> Compared:
    gram = replace(kernel, normalize=False).gram([one.tree, other.tree])
    similarity = float(gram[0, 1] / np.sqrt(gram[0, 0]) / np.sqrt(gram[1, 1]))
    shared = shared_fragments(kernel, one.tree, other.tree)
    return Compared((one, other), kernel, float(gram[0, 1]), similarity, shared)


def set_beside(
    store: Store,
    subjects: tuple[Subject, Subject],
    corpus: Corpus | None,
    model: Model,
    choice: KernelChoice,
) -> Beside:
    """The `corpus` says how common a fragment is."""
    view, kernel = comparison_kernel(model, choice)
    pairs = [(s.sentence, with_parse(store, s, model.parser), s.pair) for s in subjects if s.pair]
    trees = [tree_of(*each, view, model) for each in pairs]
    readable = model.pairs and all(
        bool(s.sentence.trees) != model.file.reads_text for s in subjects
    )
    scored = [pair_fragments(*each, model) for each in pairs] if readable else []
    sample = sampled_trees(store, corpus, model, view) if corpus else {}
    return Beside(subjects, view, kernel, trees, list(sample.values()), scored)


def likeness(beside: Beside) -> Likeness:
    compared = compare_trees(beside.kernel, *beside.trees)
    return Likeness(beside, compared, leading(compared, beside.sample, beside.view, beside.scored))


def leading(
    compared: Compared, sample: Collection[str], view: str, scored: Sequence[Fragments] = ()
) -> list[Lead]:
    """The largest and rarest first, and those that the model weighs."""
    leads = _folded(compared)
    others = _Trees(map(Tree.parse, sample))
    common = _common(*scored) if scored else []

    def surprise(count: int) -> float:
        return math.log2((len(sample) + 2) / (count + 1))

    rarity = []
    for place, lead in enumerate(leads):
        text = exact_text(compared, lead.fragment)
        if sample and place < _MOST_COUNTED:
            lead.holders = len(others.holding(text, whole=compared.kernel.name == "st"))
        if common:
            lead.push = _push(lead, compared, view, common)
        labels = [label for label in Tree.parse(text).labels if label != "*"]
        own = sum(1 + surprise(len(others.having[label])) for label in labels)
        rarity.append(own + (0 if lead.holders is None else surprise(lead.holders)))
    rarest = max(rarity, default=1)
    strongest = max((abs(lead.push or 0) for lead in leads), default=0) or 1
    interest = [
        r / rarest + _WEIGHED * abs(x.push or 0) / strongest
        for r, x in zip(rarity, leads, strict=True)
    ]
    return _varied(leads, interest)


def _folded(compared: Compared) -> list[Lead]:
    """The largest first. A kernel with no list of fragments may give one text several times."""
    leads: list[Lead] = []
    outer = _Trees()
    for each in sorted(compared.shared, key=lambda each: -_size(each.text)):
        text = exact_text(compared, each)
        for place in (around := outer.holding(text)):
            leads[place].inside.append(each)
        if not around:
            leads.append(Lead(each))
            outer.add(Tree.parse(text))
    return leads


def _size(text: str) -> int:
    return text.count("[") - text.count("[* ")


def _varied(leads: list[Lead], interest: list[float]) -> list[Lead]:
    """One large common subtree gives many fragments, which would otherwise fill the list."""
    left = sorted(range(len(leads)), key=lambda place: -interest[place])
    left, rest = left[:_MOST_COUNTED], left[_MOST_COUNTED:]
    shown: set[int] = set()
    order = []

    def worth(place: int) -> float:
        nodes = set(leads[place].fragment.nodes_a)
        return interest[place] * (_REPEATED + (1 - _REPEATED) * len(nodes - shown) / len(nodes))

    while left:
        order.append(best := max(left, key=worth))
        left.remove(best)
        shown.update(leads[best].fragment.nodes_a)
    return [leads[place] for place in (*order, *rest)]


def _common(one: Fragments, other: Fragments) -> list[_Common]:
    theirs = {(c.part, c.fragment_id): c for c in other.contributions if c.fragment_id}
    return [
        _Common(
            one.views[c.part],
            c.text,
            c.value,
            (_words(one.trees[c.part], c.nodes), _words(other.trees[c.part], twin.nodes)),
        )
        for c in one.contributions
        if c.fragment_id is not None and (twin := theirs.get((c.part, c.fragment_id)))
    ]


def _push(lead: Lead, compared: Compared, view: str, common: Sequence[_Common]) -> float:
    fragment = lead.fragment
    texts = {each.text for each in (fragment, *lead.inside)}
    own = list(map(_words, compared.trees, (fragment.nodes_a, fragment.nodes_b)))
    return math.fsum(
        each.value
        for each in common
        # A placeholder alone is in every pair.
        if each.text[1:-1] not in PLACEHOLDERS
        if (each.text in texts if each.view == view else all(map(_within, each.words, own)))
    )


def _within(some: set[Span], whole: set[Span]) -> bool:
    return bool(some) and some <= whole


def _words(drawn: PairTree, nodes: Iterable[int]) -> set[Span]:
    """The two mentions are no words."""
    worded = (n for n in nodes if not drawn.tree.labels[n].endswith(PLACEHOLDERS))
    return {span for node in worded if (span := drawn.spans[node])}
