"""The layers of a whole corpus, its catalogue and its topics: made once, and then stored."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.catalogue.found import Found, Use, uses_in
from cmpwb.catalogue.topics import Topics, aspect_key, defined_topic
from cmpwb.code_digest import code_digest
from cmpwb.language.meanings import meaning
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.claims import model_claims
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb_store import catalogue as stored
from cmpwb_store.claims import OVERALL, Reading, Review, reading_from
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.layers import load_layers
from cmpwb_store.records import Corpus
from cmpwb_store.reviews import document_numbers


class CorpusLayers:
    """They come from what is stored for the model, so asking for them reads no review."""

    def __init__(self, store: Store, corpus: Corpus, model: ModelFile) -> None:
        self.store, self.corpus, self.model = store, corpus, model
        self._edits = stored.load_edits(store, corpus)

    @cached_property
    def catalogue(self) -> Catalogue:
        edits = self._edits
        settings = edits.names, edits.kinds, edits.brands, edits.successors
        return Catalogue.from_json(self._layer("catalogue", settings, self._build_catalogue))

    @cached_property
    def topics(self) -> Topics:
        settings = self._edits.topics, list(self._edits.defined.items())
        return Topics(self._layer("topics", settings, self._build_topics), self._edits.defined)

    @contextmanager
    def editing(self) -> Iterator[stored.Edits]:
        """The edits are saved if the block succeeds, and the layers then follow them."""
        with stored.editing(self.store, self.corpus) as edits:
            yield edits
        self._edits = edits
        for layer in ("catalogue", "topics"):
            self.__dict__.pop(layer, None)

    def _readings(self) -> Iterator[tuple[Review, Reading]]:
        """A pair model's names are the sides of its claims."""
        store, corpus, model = self.store, self.corpus, self.model
        numbers = document_numbers(store, corpus)
        if model.claims_from_pairs:
            for claim in model_claims(store, corpus, model, numbers):
                yield claim.review, Reading((), (claim.as_read,))
        else:
            for review, value in load_layers(store, numbers, self._reader, unless=Reading()):
                yield review, reading_from(value)

    @cached_property
    def _reader(self) -> str:
        return Pipeline(self.model, self.corpus.entities).fingerprint("claims")

    @cached_property
    def _sources(self) -> object:
        """A fingerprint of all that both layers are made from, the corpus's names among it."""
        return (
            code_digest("catalogue/*.py", "pipeline/corpus_layers.py"),
            self._reader,
            self.corpus.brand_column,
            stored.readings_digest(self.store, self.corpus, self._reader),
            [(v.subject, r.row()) for v, r in self._readings()]
            if self.model.claims_from_pairs
            else None,
        )

    def _layer(self, layer: str, settings: object, build: Callable[[], Any]) -> Any:
        fingerprint = digest(self._sources, settings).hex()
        value = stored.load_corpus_layer(self.store, self.corpus, layer, fingerprint)
        if value is None:
            value = build()
            model = self.model.name
            stored.save_corpus_layer(self.store, self.corpus, layer, model, fingerprint, value)
        return value

    @cached_property
    def _counts(self) -> tuple[Counter[tuple[str, str | None]], Counter[str], list[Use]]:
        """Names with their subjects, aspects, and the named sides of likely claims.

        The aspect of an unlikely claim counts for 0.
        """
        uses: list[Use] = []
        names, aspects = Counter[tuple[str, str | None]](), Counter[str]()
        for review, reading in self._readings():
            subject = review.subject
            sides = {side for claim in reading.claims for side in (claim.first, claim.second)}
            for side in sides.union(reading.names):
                if side.entity and not side.subject:
                    names[side.text or side.entity, subject] += 1
                    names[side.entity, subject] += 0
            for claim in reading.claims:
                aspects[claim.aspect.lower()] += claim.probability >= MIN_PROBABILITY
                uses += uses_in(claim, review)
        return Counter(dict(sorted(names.items(), key=str))), aspects, uses

    def _build_catalogue(self) -> Any:
        from cmpwb.catalogue.building import build_catalogue

        def occurrences(words: str, most: int) -> int:
            return len(stored.sentences_with(self.store, self.corpus, words, most, same_case=True))

        subjects = stored.subject_counts(self.store, self.corpus)
        names, aspects, uses = self._counts
        found = Found(subjects, names, aspects, occurrences, uses)
        return build_catalogue(found, self.corpus.entities, self._edits).json()

    def _build_topics(self) -> Any:
        from cmpwb.catalogue.grouping import group_aspects

        sentences = partial(stored.sentences_with, self.store, self.corpus)
        aspects, fixed = self._counts[1], self._edits.topics
        # A topic that is defined by words takes no part in the grouping, so it stays as it is.
        keys = sorted(set(map(aspect_key, aspects)) - fixed.keys() - {OVERALL})
        defined = {key: t for key in keys if (t := defined_topic(key, self._edits.defined))}
        defined |= {key: topic for key, topic in fixed.items() if topic in self._edits.defined}
        rest = {aspect: n for aspect, n in aspects.items() if aspect_key(aspect) not in defined}
        fixed = {key: topic for key, topic in fixed.items() if key not in defined}
        return group_aspects(rest, meaning, sentences, fixed) | defined
