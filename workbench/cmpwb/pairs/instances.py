"""Pairs as the SVM sees them: one tree for each view."""

from collections.abc import Sequence
from typing import NamedTuple, overload

from cmpwb.pairs.layout import cases
from cmpwb.pairs.recipe import GIVEN_VIEW
from cmpwb.pairs.views import Viewer
from cmpwb_kernels import Tree
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Pair, Parse, Sentence, Structure


class Example(NamedTuple):
    """A labelled pair. `group` is its sentence's fingerprint."""

    trees: tuple[Tree | str, ...]
    category: str
    group: int


class Column(Sequence[Tree]):
    """One view of many pairs. Trees given in brackets are parsed when used, to spare memory."""

    def __init__(self, trees: Sequence[Tree | str]) -> None:
        self._trees = trees

    def __len__(self) -> int:
        return len(self._trees)

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> "Column": ...
    def __getitem__(self, index: int | slice) -> "Tree | Column":
        if isinstance(index, slice):
            return Column(self._trees[index])
        tree = self._trees[index]
        return Tree.parse(tree) if isinstance(tree, str) else tree


def columns(rows: Sequence[Sequence[Tree | str]]) -> list[Column]:
    return [Column(column) for column in zip(*rows, strict=True)]


def viewers(
    sentence: Sentence,
    parse: Parse,
    structures: Sequence[Structure],
    pairs: Sequence[Pair],
    viewer: type[Viewer] = Viewer,
) -> list[Viewer]:
    return list(map(viewer, cases(sentence, parse, structures, pairs)))


def view_trees(viewer: Viewer, views: Sequence[str]) -> tuple[Tree, ...]:
    trees = {name: viewer.view(name).tree for name in set(views)}
    return tuple(trees[name] for name in views)


def given_trees(sentence: Sentence, views: Sequence[str]) -> tuple[str, ...]:
    positions = [int(view.removeprefix(GIVEN_VIEW)) - 1 for view in views]
    if max(positions) >= len(sentence.trees):
        raise CmpwbError(
            f"Instance {sentence.id} has {len(sentence.trees)} trees, but tree "
            f"{max(positions) + 1} is needed. Every line needs as many as the first."
        )
    return tuple(sentence.trees[position] for position in positions)


def needs_structures(sentence: Sentence, views: Sequence[str]) -> bool:
    """Structures feed the verdict, and say where an implicit mention stands."""
    return "verdict" in views or any(mention.span is None for mention in sentence.mentions or ())
