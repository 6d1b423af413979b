"""The `structures` layer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cmpwb.code_digest import code_digest
from cmpwb.language.doc import Doc, by_sentence
from cmpwb_store.records import Structure

if TYPE_CHECKING:
    from cmpwb.structures.model import StructureModel


@dataclass(frozen=True)
class StructureFinder:
    """`load` gives None for a model that reads lines of trees."""

    weights: str
    load: Callable[[], StructureModel | None]
    layer, needs = "structures", ("parses",)

    @property
    def settings(self) -> str:
        return code_digest("structures/*.py")

    def __call__(self, docs: Sequence[Doc]) -> list[list[tuple[Structure, ...]]]:
        model = self.load()
        return [
            [
                model.analyse(s.text, parse) if model else ()
                for s, parse in by_sentence(doc, "parses")
            ]
            for doc in docs
        ]
