"""The `pairs` layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cmpwb.code_digest import code_digest
from cmpwb.language.doc import Doc, by_sentence
from cmpwb.reader.component import ReaderFiles
from cmpwb_store.records import Analysis

if TYPE_CHECKING:
    from cmpwb.pairs.classifier import PairClassifier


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
