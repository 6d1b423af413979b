"""Views: the ways of showing a pair to a kernel as a tree. docs/pairs.md describes each.

Stored models name their views, so a released view never changes: add another.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

from kernels import Tree
from store.records import Span, Word
from workbench.language.lexicon import is_graded, word_class
from workbench.pairs.cues import Cue
from workbench.pairs.direction import Reading, read_pair
from workbench.pairs.layout import Case
from workbench.pairs.pair_tree import PairTree, cut_tree, pair_tree, word_label
from workbench.pairs.preference import welcome

_OPEN = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X", "SYM")
_OPERATORS = frozenset(("more", "less", "fewer", "most", "least", "as", "not", "never", "too"))


class Viewer:
    """Builds one pair's views, sharing the work between them."""

    def __init__(self, case: Case, cues: list[Cue]) -> None:
        self.case, self.layout, self.cues = case, case.layout, cues
        self.names = dict.fromkeys(case.layout.mentioned, "#other") | {case.a: "#a", case.b: "#b"}

    def view(self, name: str) -> PairTree:
        return VIEWS[name](self)

    @cached_property
    def reading(self) -> Reading:
        return read_pair(self.case, self.cues)

    @cached_property
    def path(self) -> tuple[int, frozenset[int], frozenset[int]]:
        """The top of the path between the mentions, its nodes, and those with their neighbours."""
        basic = self.layout.basic
        up, top, down = basic.path(self.case.a, self.case.b)
        on = frozenset((*up, top, *down))
        near = {c for n in on for c in basic.children[n] if basic.words[c].upos != "PUNCT"}
        return top, on, on | near

    def label(self, node: int, kind: str) -> str:
        word = self.layout.basic.words[node]
        if kind == "relations":
            return word.relation + self.names.get(node, "")
        return self.names.get(node) or _LABELS[kind](word)

    def around_path(self, kind: str) -> PairTree:
        top, on, kept = self.path
        marks = on - {self.case.a, self.case.b}
        return cut_tree(
            self.layout.basic, top, kept, lambda n: self.label(n, kind) + "^" * (n in marks)
        )

    def chain(self, nodes: Sequence[int], kind: str) -> PairTree:
        """Words in order, each the child of the one before, so a skip in the tree skips a word."""
        labels = tuple(self.label(node, kind) for node in nodes)
        spans = tuple(self.layout.words[node].span for node in nodes)
        return PairTree(Tree(labels, tuple(range(-1, len(nodes) - 1))), spans)

    def between(self, kind: str) -> PairTree:
        return self.chain(range(self.case.a, self.case.b + 1), kind)

    def outside(self, kind: str) -> PairTree:
        """Up to five words on either side, with what lies between the mentions left out."""
        a, b, end = self.case.a, self.case.b, len(self.layout.words)
        return self.chain([*range(max(0, a - 5), a + 1), *range(b, min(end, b + 6))], kind)

    def bag(self, nodes: Sequence[int]) -> PairTree:
        """The words as they are, mentions' names included, for the paper's baselines."""
        words = [self.layout.words[node] for node in nodes]
        return _star("#words", [(word_label(word).lower(), word.span) for word in words])

    def verdict(self) -> PairTree:
        """What the decoded structures and the wording say about this pair."""
        reading, words = self.reading, self.layout.words
        cue = reading.cue
        facts: list[tuple[str, Span | None]] = [
            (f"distance={min((self.case.b - self.case.a).bit_length(), 5)}", None),
            (f"path={min(len(self.path[1]), 8)}", None),
        ]
        if cue:
            facts += [(f"cue={cue.kind}", cue.opinion), (f"winner={reading.winner}", cue.opinion)]
            facts += [("negated", cue.opinion)] * cue.negated
        if reading.veto:
            facts.append((reading.veto.replace(" ", "-"), None))
        if self.layout.lower(self.case.a) == self.layout.lower(self.case.b):
            facts.append(("same-name", words[self.case.b].span))
        return _star(reading.link, facts)


def _star(root: str, leaves: Sequence[tuple[str, Span | None]]) -> PairTree:
    labels = (root, *(label for label, _ in leaves))
    return PairTree(Tree(labels, (-1, *[0] * len(leaves))), (None, *(span for _, span in leaves)))


@lru_cache(100_000)
def _class(text: str, lemma: str, upos: str, xpos: str) -> str:
    """A back-off label: function words stay, and other words give way to their kind."""
    if upos not in _OPEN or text in _OPERATORS:
        return lemma
    if upos in ("ADJ", "ADV"):
        degree = "ER" if xpos in ("JJR", "RBR") or (is_graded(text) and text[-1] != "t") else upos
        return degree + ("", "+", "-")[welcome(text, [], whole=True)]
    return (upos == "VERB" and word_class(lemma, upos)) or upos


_LABELS: dict[str, Callable[[Word], str]] = {
    "words": lambda word: word_label(word).lower(),
    "tags": lambda word: word.xpos if word.xpos != "_" else word.upos,
    "classes": lambda word: _class(word.text.lower(), word.lemma.lower(), word.upos, word.xpos),
}

VIEWS: dict[str, Callable[[Viewer], PairTree]] = {
    "pair-tree": lambda v: pair_tree(v.case),
    "sided-tree": lambda v: pair_tree(v.case, sides=True),
    "path-words": lambda v: v.around_path("words"),
    "path-tags": lambda v: v.around_path("tags"),
    "path-classes": lambda v: v.around_path("classes"),
    "path-relations": lambda v: v.around_path("relations"),
    "between-words": lambda v: v.between("words"),
    "between-tags": lambda v: v.between("tags"),
    "between-classes": lambda v: v.between("classes"),
    "outside-words": lambda v: v.outside("words"),
    "outside-classes": lambda v: v.outside("classes"),
    "sentence-words": lambda v: v.chain(range(len(v.layout.words)), "words"),
    "verdict": Viewer.verdict,
    "bag": lambda v: v.bag(range(len(v.layout.words))),
    "bag-between": lambda v: v.bag(range(v.case.a + 1, v.case.b)),
}
