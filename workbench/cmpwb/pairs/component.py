"""The `pairs` and `trees` layers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cmpwb.code_digest import code_digest
from cmpwb.language.doc import Doc, by_sentence
from cmpwb.reader.component import ReaderFiles
from cmpwb_store.records import Analysis, Parse, Sentence, Structure

if TYPE_CHECKING:
    from cmpwb.pairs.classifier import PairClassifier
    from cmpwb_kernels import Tree


def views_digest() -> str:
    return code_digest("pairs/**/*.py")


@dataclass(frozen=True)
class PairJudge:
    """`load` gives None for a model that finds only structures."""

    weights: str
    load: Callable[[], PairClassifier | None]
    reader: ReaderFiles
    layer, needs = "pairs", ("structures",)

    @property
    def settings(self) -> object:
        return self.reader.digest, self.reader.code, views_digest()

    def __call__(self, docs: Sequence[Doc]) -> list[list[Analysis]]:
        groups = [list(by_sentence(doc, "parses", "structures")) for doc in docs]
        classifier = self.load()
        if classifier is None:
            return [[Analysis(found) for _, _, found in group] for group in groups]
        flat = [item for group in groups for item in group]
        analyses = iter(classifier.analyse(flat, self.reader.load))
        return [[next(analyses) for _ in group] for group in groups]


@dataclass(frozen=True)
class TreeMaker:
    """For each pair, the paper's tree and the model's views. Nothing stores this layer."""

    weights: str
    load: Callable[[], PairClassifier | None]
    layer, needs, settings = "trees", ("structures",), None

    def __call__(self, docs: Sequence[Doc]) -> list[list[list[tuple[Tree, dict[str, Tree]]]]]:
        return [[self._trees(*s) for s in by_sentence(doc, "parses", "structures")] for doc in docs]

    def _trees(
        self, sentence: Sentence, parse: Parse, structures: Sequence[Structure]
    ) -> list[tuple[Tree, dict[str, Tree]]]:
        from cmpwb.pairs.instances import given_trees, view_trees, viewers
        from cmpwb.pairs.pair_tree import pair_tree
        from cmpwb_kernels import Tree

        if (classifier := self.load()) is None:
            return []
        views = classifier.views
        if sentence.trees:
            given = map(Tree.parse, given_trees(sentence, views))
            return [(Tree.parse(sentence.trees[0]), dict(zip(views, given, strict=True)))]
        return [
            (pair_tree(viewer.case).tree, dict(zip(views, view_trees(viewer, views), strict=True)))
            for viewer in viewers(
                sentence, parse, structures, sentence.all_pairs(), classifier.viewer
            )
        ]
