"""The paper's section 2: a dependency tree for each pair, with placeholders for its mentions."""

from collections.abc import Callable, Container, Iterable
from typing import NamedTuple

from cmpwb.language.dependencies import Syntax
from cmpwb.language.lexicon import is_graded
from cmpwb.pairs.layout import Case
from cmpwb_kernels import Tree
from cmpwb_store.records import Span, Word

PLACEHOLDER = "#entity"
_GRADED_TAGS = ("JJR", "JJS", "RBR", "RBS")


class PairTree(NamedTuple):
    """A tree with, for each node, the words of the sentence that it stands for, if any."""

    tree: Tree
    spans: tuple[Span | None, ...]


def word_label(word: Word) -> str:
    """The lemma, except that "better" must not become "good"."""
    if word.xpos in _GRADED_TAGS or (word.upos in ("ADJ", "ADV") and is_graded(word.text)):
        return word.text.lower()
    return word.lemma if word.upos == "PROPN" or word.lemma[1:].isupper() else word.lemma.lower()


def pair_tree(case: Case, sides: Iterable[tuple[str, int]] = ()) -> PairTree:
    """`sides` gives the mentions' nodes their own names, #a and #b. Punctuation is left out."""
    basic = case.layout.basic
    names = {case.a: PLACEHOLDER, case.b: PLACEHOLDER} | {node: f"#{side}" for side, node in sides}
    kept = {n for n, word in enumerate(basic.words) if word.upos != "PUNCT"}
    return cut_tree(basic, basic.root, kept, lambda n: names.get(n) or word_label(basic.words[n]))


def cut_tree(
    syntax: Syntax, root: int, kept: Container[int], label: Callable[[int], str]
) -> PairTree:
    """The kept nodes under `root`, each hanging on its nearest kept ancestor."""
    nodes: list[int] = []
    parents: list[int] = []
    stack = [(root, -1)]
    while stack:
        node, parent = stack.pop()
        if parent < 0 or node in kept:
            nodes.append(node)
            parents.append(parent)
            parent = len(nodes) - 1
        stack.extend((child, parent) for child in reversed(syntax.children[node]))
    spans = tuple(syntax.words[node].span for node in nodes)
    return PairTree(Tree(tuple(map(label, nodes)), tuple(parents)), spans)
