"""Applying a model to a stored corpus, or to a stream of records."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from store.database import Store
from store.documents import found_texts
from store.predictions import add_analyses, load_analyses, unpredicted
from store.records import Analysis, Corpus, Parse, Record, Sentence
from store.sentences import batches, sentence_numbers
from workbench.catalogue.mentions import MentionFinder
from workbench.pipeline.ingest import sentences_of, with_mentions
from workbench.pipeline.models import Model, read_model
from workbench.pipeline.parsing import parse_sentences, parsed_batches
from workbench.pipeline.workers import Workers
from workbench.syntax.lexicon import is_graded

BATCH = 250

_OPERATOR = re.compile(r"\b(?:than|more|less|fewer|most|least|too|enough|as \w+ as)\b", re.I)
_MAY_BE_GRADED = re.compile(r"\b(?:[a-z]+(?:er|est)|wors[et])\b", re.I)


def numbers_to_predict(store: Store, corpus: Corpus, *, everything: bool) -> list[int]:
    """Every instance, and the sentences with a pair or with a word of comparison."""
    if everything:
        return sentence_numbers(store, corpus)
    needed = set(sentence_numbers(store, corpus, "needed"))
    needed.update(number for number, text in found_texts(store, corpus) if _may_compare(text))
    return sorted(needed)


def fill_predictions(store: Store, numbers: Sequence[int], model: Model, workers: Workers) -> None:
    """Predict and store what is missing, parsing first where that is missing too."""
    missing = unpredicted(store, numbers, model.digest, pairs=model.pairs is not None)
    for sentence in next(batches(store, missing, 1), ()):
        model.check_kind(sentence)
    size = BATCH if model.structures else 20 * BATCH
    done = 0
    for parsed, analyses in workers.run(
        _analyse,
        (model.name, model.content),
        parsed_batches(store, missing, model.parser, workers, size=size),
        count=math.ceil(len(missing) / size),
        worth_spawning=12,
    ):
        pairs = [(sentence, found) for (sentence, _), found in zip(parsed, analyses, strict=True)]
        add_analyses(store, model.digest, pairs, maker=model.maker)
        done += len(parsed)
        workers.progress("Predicting", done, len(missing))


def stored_predictions(
    store: Store, numbers: Sequence[int], model: Model
) -> Iterator[tuple[Sentence, Analysis | None]]:
    for sentences in batches(store, numbers):
        analyses = load_analyses(store, [s.number for s in sentences], model.digest)
        yield from ((sentence, analyses.get(sentence.number)) for sentence in sentences)


def predict_records(
    records: Iterable[Record], model: Model, finder: MentionFinder, *, gpu: bool = False
) -> list[tuple[Sentence, Parse, Analysis]]:
    """Nothing is stored."""
    sentences = [with_mentions(s, finder) for record in records for s in sentences_of(record)]
    parsed = list(zip(sentences, parse_sentences((model.parser, gpu), sentences), strict=True))
    return [(*item, analysis) for item, analysis in zip(parsed, model.analyse(parsed), strict=True)]


def _analyse(model: tuple[str, bytes], parsed: Sequence[tuple[Sentence, Parse]]) -> list[Analysis]:
    return read_model(*model).analyse(parsed, trees=True)


def _may_compare(text: str) -> bool:
    return bool(_OPERATOR.search(text)) or any(map(is_graded, _MAY_BE_GRADED.findall(text)))
