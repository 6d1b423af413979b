"""Pairs as the SVM sees them: one tree for each view."""

from collections.abc import Sequence
from typing import NamedTuple, overload

from cmpwb_kernels import Tree
from store.errors import CmpwbError
from store.records import Pair, Parse, Sentence, Side, Structure
from workbench.pairs.cues import Cue
from workbench.pairs.direction import other
from workbench.pairs.layout import Layout, cases
from workbench.pairs.recipe import GIVEN_VIEW
from workbench.pairs.views import Viewer
from workbench.pairs.wordings import find_cues


class Example(NamedTuple):
    """A labelled pair. `winner` follows the order of the text; `group` is its sentence's."""

    trees: tuple[Tree | str, ...]
    category: str
    winner: Side | None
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
    sentence: Sentence, parse: Parse, structures: Sequence[Structure], pairs: Sequence[Pair]
) -> list[Viewer]:
    made = cases(sentence, parse, structures, pairs)
    cues: dict[Layout, list[Cue]] = {}
    for case in made:
        if case.layout not in cues:
            cues[case.layout] = find_cues(case.layout)
    return [Viewer(case, cues[case.layout]) for case in made]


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


def turned(side: Side | None, viewer: Viewer) -> Side | None:
    """Between a record's order of mentions and the text's, either way."""
    return other(side) if side and viewer.case.swapped else side


def needs_structures(sentence: Sentence, views: Sequence[str]) -> bool:
    """Structures feed the verdict, and say where an implicit mention stands."""
    return "verdict" in views or any(mention.span is None for mention in sentence.mentions or ())
