"""Where the store keeps each layer. One with no shelf of its own is kept as JSON by document."""

from collections.abc import Sequence
from typing import Any

from cmpwb.language.doc import Doc, layers_of, number_of, record_of
from cmpwb.language.tokens import fit_parse
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb_store import layers, parses, predictions
from cmpwb_store.database import Store
from cmpwb_store.reviews import load_documents
from cmpwb_store.sentences import load_sentences


class Shelf:
    """Its numbers are those of documents. More workers pay off from `worth_spawning` batches."""

    doing, batch, worth_spawning = "Reading", 200, 4

    def __init__(self, store: Store, pipeline: Pipeline, layer: str) -> None:
        self.store, self.pipeline, self.layer = store, pipeline, layer
        self.fingerprint = pipeline.fingerprint(layer)

    def missing(self, numbers: Sequence[int]) -> list[int]:
        return layers.unlayered(self.store, numbers, self.fingerprint)

    def batches(self, numbers: Sequence[int]) -> list[Sequence[int]]:
        return [numbers[start : start + self.batch] for start in range(0, len(numbers), self.batch)]

    def docs(self, numbers: Sequence[int]) -> list[Doc]:
        return [Doc(record, number=n) for n, record in load_documents(self.store, numbers).items()]

    def load(self, docs: Sequence[Doc]) -> None:
        by_number = {number_of(doc): doc for doc in docs}
        for review, value in layers.load_layers(self.store, list(by_number), self.fingerprint):
            layers_of(by_number[review.number])[self.layer] = value

    def save(self, docs: Sequence[Doc], values: Sequence[Any]) -> None:
        read = zip(docs, values, strict=True)
        rows = ((number_of(d), d.text, record_of(d).subject, value) for d, value in read)
        owner = self.pipeline.model.reader.name
        layers.add_layers(self.store, self.layer, owner, self.fingerprint, rows)


class _Claims(Shelf):
    def save(self, docs: Sequence[Doc], values: Sequence[Any]) -> None:
        super().save(docs, [reading.row() for reading in values])


class _SentenceShelf(Shelf):
    """Its numbers are those of sentences, since few of a corpus's sentences are ever parsed.

    Each sentence is a document of its own, which comes with its mentions.
    """

    def docs(self, numbers: Sequence[int]) -> list[Doc]:
        sentences = load_sentences(self.store, numbers)
        docs = [Doc(sentence, number=sentence.number) for sentence in sentences]
        for doc, sentence in zip(docs, sentences, strict=True):
            layers_of(doc).update(sentences=[sentence], mentions=[sentence])
        return docs

    @staticmethod
    def answers(docs: Sequence[Doc], values: Sequence[Any]) -> list[tuple[Any, Any]]:
        """Each sentence with its value."""
        return [(layers_of(d)["mentions"][0], v[0]) for d, v in zip(docs, values, strict=True)]


class _Parses(_SentenceShelf):
    """Kept under the parser's weights alone, and once for all copies of a sentence."""

    doing, batch, worth_spawning = "Parsing", 128, 5

    @property
    def _parser(self) -> str:
        return self.pipeline.components[self.layer].weights

    def missing(self, numbers: Sequence[int]) -> list[int]:
        return parses.unparsed(self.store, numbers, self._parser)

    def batches(self, numbers: Sequence[int]) -> list[Sequence[int]]:
        """Short and long batches alternate, so that the pace so far predicts the time left."""
        shuffled = sorted(enumerate(super().batches(numbers)), key=lambda b: b[0] * 0.618034 % 1)
        return [batch for _, batch in shuffled]

    def load(self, docs: Sequence[Doc]) -> None:
        found = parses.load_parses(self.store, list(map(number_of, docs)), self._parser)
        for doc in docs:
            (sentence,) = layers_of(doc)["mentions"]
            parse = found.get(sentence.number, ())
            layers_of(doc)[self.layer] = [fit_parse(sentence.text, parse, sentence.spans)]

    def save(self, docs: Sequence[Doc], values: Sequence[Any]) -> None:
        parses.add_parses(self.store, self._parser, self.answers(docs, values))


class _Structures(_SentenceShelf):
    doing, batch, worth_spawning = "Finding structures", 500, 12

    def missing(self, numbers: Sequence[int]) -> list[int]:
        return predictions.unstructured(self.store, numbers, self.fingerprint)

    def load(self, docs: Sequence[Doc]) -> None:
        numbers = list(map(number_of, docs))
        found = predictions.load_predicted_structures(self.store, numbers, self.fingerprint)
        for doc in docs:
            layers_of(doc)[self.layer] = [found.get(number_of(doc), ())]

    def save(self, docs: Sequence[Doc], values: Sequence[Any]) -> None:
        found = [(sentence.number, value) for sentence, value in self.answers(docs, values)]
        predictions.add_structures(self.store, self.fingerprint, found)


class _Pairs(_SentenceShelf):
    doing, batch, worth_spawning = "Predicting", 250, 8

    def missing(self, numbers: Sequence[int]) -> list[int]:
        return predictions.unpredicted(self.store, numbers, self.fingerprint)

    def batches(self, numbers: Sequence[int]) -> list[Sequence[int]]:
        if not self.pipeline.model.reads_text:
            self.batch = 20 * _Pairs.batch
        return super().batches(numbers)

    def save(self, docs: Sequence[Doc], values: Sequence[Any]) -> None:
        analysed, maker = self.answers(docs, values), self.pipeline.model.maker
        predictions.add_predictions(self.store, self.fingerprint, analysed, maker=maker)


# Written at ingest, and brought by every document that a shelf of sentences makes.
INGESTED = ("sentences", "mentions")
_SHELVES = {"claims": _Claims, "parses": _Parses, "structures": _Structures, "pairs": _Pairs}


def shelf_for(store: Store, pipeline: Pipeline, layer: str) -> Shelf:
    return _SHELVES.get(layer, Shelf)(store, pipeline, layer)
