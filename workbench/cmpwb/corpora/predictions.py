"""A corpus's stored predictions, as documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import overload

from cmpwb.language.doc import Doc, layers_of
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.prediction import stored_predictions
from cmpwb.pipeline.shelves import shelf_for
from cmpwb_store.database import open_store
from cmpwb_store.records import Analysis, Corpus, Sentence
from cmpwb_store.sentences import BATCH, sentence_numbers


@dataclass(frozen=True, repr=False)
class Predictions(Sequence[Doc]):
    """A `Doc` for each of these sentences. They are read from the store as they are asked for."""

    path: Path
    corpus: Corpus
    model: ModelFile
    numbers: Sequence[int]

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, index: int) -> Doc: ...
    @overload
    def __getitem__(self, index: slice) -> "Predictions": ...
    def __getitem__(self, index: int | slice) -> "Doc | Predictions":
        if isinstance(index, slice):
            return replace(self, numbers=self.numbers[index])
        return self._docs([self.numbers[index]])[0]

    def __iter__(self) -> Iterator[Doc]:
        for start in range(0, len(self), BATCH):
            yield from self._docs(self.numbers[start : start + BATCH])

    def __repr__(self) -> str:
        return f"Predictions({len(self):,} sentences of {self.corpus.name}, by {self.model.name})"

    def analyses(self, *, every: bool = False) -> Iterator[tuple[Sentence, Analysis | None]]:
        """With `every`, the corpus's other sentences come too."""
        with open_store(self.path) as store:
            numbers = sentence_numbers(store, self.corpus) if every else self.numbers
            yield from stored_predictions(store, numbers, self.model)

    def _docs(self, numbers: Sequence[int]) -> list[Doc]:
        pipeline, docs = Pipeline(self.model, self.corpus.entities), []
        with open_store(self.path) as store:
            for sentence, analysis in stored_predictions(store, numbers, self.model):
                # Offsets count from the start of the Doc's text, which is the sentence.
                alone = [replace(sentence, start=0)]
                docs.append(doc := pipeline.doc(alone[0], sentence.number))
                layers_of(doc).update(sentences=alone, mentions=alone)
                if analysis:
                    layers_of(doc).update(structures=[analysis.structures], pairs=[analysis])
            shelf_for(store, pipeline, "parses").load(docs)
        return docs
