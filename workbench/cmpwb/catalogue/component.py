"""The `mentions` layer: each sentence with the mentions that its pairs are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from cmpwb.catalogue.mentions import MentionFinder
from cmpwb.language.doc import Doc, layer_of
from cmpwb.language.entities import Entities
from cmpwb_store.records import Sentence


@dataclass(frozen=True, eq=False)
class MentionMarker:
    """The list is no part of the fingerprint. A store outdates only the pairs whose mentions a new
    list changes, and so keeps the parses and predictions of all other sentences.
    """

    entities: Entities | None
    layer, needs, weights, settings = "mentions", ("sentences",), "", None

    def __call__(self, docs: Sequence[Doc]) -> list[list[Sentence]]:
        return [[self._marked(s) for s in layer_of(doc, "sentences")] for doc in docs]

    def _marked(self, sentence: Sentence) -> Sentence:
        if not sentence.found:
            return sentence
        mentions = _finder(self, sentence.subject).find(sentence.text, sentence.subject)
        return replace(sentence, mentions=mentions)


@lru_cache(256)
def _finder(marker: MentionMarker, subject: str | None) -> MentionFinder:
    return MentionFinder(marker.entities, [subject] if subject else [])
