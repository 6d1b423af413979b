"""The components, and running them over documents."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from cmpwb.catalogue.arguments import with_arguments, with_claimed
from cmpwb.catalogue.component import MentionMarker
from cmpwb.language.doc import (
    Component,
    Doc,
    by_sentence,
    cleaned,
    layers_of,
    reading_of,
    record_of,
)
from cmpwb.language.entities import Entities
from cmpwb.language.parse_component import SentenceParser
from cmpwb.language.sentence_component import SentenceSplitter
from cmpwb.models.files import ModelFile, bundled_file
from cmpwb.pairs.component import PairJudge, TreeMaker
from cmpwb.reader.component import ClaimReader
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb.structures.component import StructureFinder
from cmpwb_store.encoding import digest
from cmpwb_store.models import WEIGHTS_CHARS
from cmpwb_store.predictions import Keys
from cmpwb_store.records import Record

if TYPE_CHECKING:
    from cmpwb.pairs.classifier import PairClassifier
    from cmpwb.structures.model import StructureModel


class Pipeline:
    """Asking for a layer runs only what that layer needs. Making a pipeline loads nothing."""

    def __init__(
        self,
        model: ModelFile | None = None,
        entities: Entities | None = None,
        *,
        parser: str | None = None,
        gpu: bool = False,
    ) -> None:
        self.model = model = model or bundled_file()
        self.entities = entities
        file = model.for_sentences
        components: list[Component] = [
            ClaimReader(model.reader, entities),
            SentenceSplitter(),
            MentionMarker(entities),
            SentenceParser(parser or file.parser, gpu),
            StructureFinder(
                file.card.get("structures_digest") or file.digest, partial(_structures, file)
            ),
            PairJudge(file.digest, partial(_pairs, file), model.reader),
            TreeMaker(file.digest, partial(_pairs, file)),
        ]
        self.components = {component.layer: component for component in components}

    def fingerprint(self, layer: str) -> str:
        """Of a component's weights and settings, and of the fingerprints before it."""
        component = self.components[layer]
        before = [self.fingerprint(need) for need in component.needs]
        whole = digest(layer, component.weights, component.settings, before).hex()
        return f"{component.weights[:WEIGHTS_CHARS]}-{whole[:14]}"

    @property
    def keys(self) -> Keys:
        return Keys(self.fingerprint("structures"), self.fingerprint("pairs"))

    def plan(self, layer: str) -> list[str]:
        """The layer, after all that it needs."""
        before = (each for need in self.components[layer].needs for each in self.plan(need))
        return [*dict.fromkeys(before), layer]

    def doc(self, record: Record, number: int = 0) -> Doc:
        """`record` has cleaned text."""
        return Doc(record, number=number, run=self.run, min_probability=MIN_PROBABILITY)

    def docs(self, records: Iterable[Record], *layers: str) -> list[Doc]:
        """These layers are found now, for the whole batch, and any other when it is first used."""
        docs = [self.doc(cleaned(record)) for record in records]
        for layer in layers:
            for doc in docs if "structures" in self.plan(layer) else ():
                self.model.check_kind(record_of(doc))
            self.run(docs, layer)
        return docs

    def run(self, docs: Sequence[Doc], layer: str) -> None:
        lacking = [doc for doc in docs if layer not in layers_of(doc)]
        if not lacking:
            return
        component = self.components[layer]
        for need in component.needs:
            self.run(lacking, need)
        for doc, value in zip(lacking, component(lacking), strict=True):
            layers_of(doc)[layer] = value
            if layer == "structures" and self.entities is None:
                _mention_more(doc)


def _mention_more(doc: Doc) -> None:
    """As `prediction.py` does for a stored corpus."""
    [first, *others] = layers_of(doc)["mentions"] or [None]
    if first and first.found and not (others or first.subject or first.all_pairs()):
        layers_of(doc)["mentions"] = [with_claimed(first, reading_of(doc))]
    found = by_sentence(doc, "parses", "structures")
    layers_of(doc)["mentions"] = [with_arguments(*each) for each in found]


def _structures(file: ModelFile) -> StructureModel | None:
    from cmpwb.models.model import read_model

    return read_model(file).structures


def _pairs(file: ModelFile) -> PairClassifier | None:
    from cmpwb.models.model import read_model

    return read_model(file).pairs
