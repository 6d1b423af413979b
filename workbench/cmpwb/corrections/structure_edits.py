"""Labelling a sentence's structures: adding, changing and deleting predicates and their roles."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cmpwb.pipeline.parsing import parse_of
from cmpwb_store.corrections import correct_structures
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Parse, Sentence, Span, Structure
from cmpwb_store.sentences import get_sentence

if TYPE_CHECKING:
    from cmpwb.models.model import Model
    from cmpwb.structures.inspection import Inspection
    from cmpwb.structures.model import StructureModel


@dataclass(frozen=True)
class Sheet:
    """A sentence as its labeller sees it: `structures` are its labels over the model's answers.

    `model` is None where its answers are hidden. Those that the user leaves alone stay predictions.
    """

    sentence: Sentence
    parse: Parse
    structures: tuple[Structure, ...]
    model: StructureModel | None

    @property
    def state(self) -> str:
        if self.sentence.structures is None:
            return "not labelled"
        return "partly labelled" if self.sentence.partial else "fully labelled"

    def inspections(self) -> list[Inspection]:
        """How the model reads each structure's predicate."""
        if self.model is None:
            return []
        text = self.sentence.text
        return [self.model.inspect(text, self.parse, s.predicate) for s in self.structures]

    def added(self, word: Span, kind: str) -> Structure:
        from cmpwb.structures.editing import new_structure

        return new_structure(self.sentence.text, self.parse, word, kind, self.model)

    def retyped(
        self, structure: Structure, kind: str | None = None, *, negated: bool | None = None
    ) -> Structure:
        from cmpwb.structures.editing import with_type

        negated = structure.negated if negated is None else negated
        return with_type(self.sentence.text, self.parse, structure, kind or structure.type, negated)

    def with_role(self, structure: Structure, role: str, head: Span | None) -> Structure:
        """Give the role to a word, or with no `head` take it away."""
        from cmpwb.structures.editing import with_role, without_role

        parts = (self.sentence.text, self.parse, structure, role)
        return with_role(*parts, head) if head else without_role(*parts)

    def save(self, store: Store, structure: Structure) -> None:
        denied = [s for s in self.sentence.not_predicates if not s.overlaps(structure.predicate)]
        self._label(store, overlaid(self.sentence.structures or (), [structure]), denied)

    def delete(self, store: Store, structure: Structure) -> None:
        kept = apart_from(self.sentence.structures or (), [structure.predicate])
        self._label(store, tuple(kept), [*self.sentence.not_predicates, structure.predicate])

    def complete(self, store: Store) -> None:
        """Take what is shown for the whole truth, so that every other word is no predicate."""
        whole = replace(self.sentence, structures=self.structures, partial=False, not_predicates=())
        correct_structures(store, whole)

    def _label(self, store: Store, structures: tuple[Structure, ...], denied: list[Span]) -> None:
        partial = self.sentence.partial or self.sentence.structures is None
        spans = tuple(sorted(denied)) if partial else ()
        labelled = replace(
            self.sentence, structures=structures, partial=partial, not_predicates=spans
        )
        correct_structures(store, labelled)


def open_sheet(
    store: Store, sentence: Sentence, model: Model, *, blind: bool, parse: Parse | None = None
) -> Sheet:
    """A `blind` sheet has only the user's own labels, and none of the model's or the file's."""
    if sentence.trees:
        raise CmpwbError("A line of trees has no words, so it has no structures.")
    if model.structures is None:
        raise CmpwbError(f"The model {model.name!r} reads trees, not text. Choose another.")
    if sentence.number:
        sentence = get_sentence(store, sentence.number, "own" if blind else "both")
    parse = parse or parse_of(store, sentence, model.parser)
    if blind and sentence.number:
        return Sheet(sentence, parse, sentence.structures or (), None)
    whole = sentence.structures is not None and not sentence.partial
    beneath = () if whole else model.find_structures(sentence, parse)
    shown = overlaid(apart_from(beneath, sentence.not_predicates), sentence.structures or ())
    return Sheet(sentence, parse, shown, model.structures)


def apart_from(structures: Sequence[Structure], words: Sequence[Span]) -> list[Structure]:
    return [s for s in structures if not any(map(s.predicate.overlaps, words))]


def overlaid(beneath: Sequence[Structure], above: Sequence[Structure]) -> tuple[Structure, ...]:
    kept = apart_from(beneath, [structure.predicate for structure in above])
    return tuple(sorted((*kept, *above), key=lambda structure: structure.predicate))
