"""Applying a model to the sentences of a stored corpus."""

from collections.abc import Iterator, Sequence

from cmpwb.catalogue.arguments import with_arguments, with_claimed
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.filling import fill
from cmpwb.pipeline.parsing import parsed_batches
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.workers import Workers
from cmpwb.structures.screening import may_compare
from cmpwb_store.claims import Reading, reading_from
from cmpwb_store.database import Store
from cmpwb_store.documents import add_found_mentions, found_texts, lone_sentences, unlisted
from cmpwb_store.layers import load_layers
from cmpwb_store.predictions import load_analyses, load_predicted_structures
from cmpwb_store.records import Analysis, Corpus, Sentence
from cmpwb_store.sentences import BATCH, batches, sentence_numbers


def numbers_to_predict(store: Store, corpus: Corpus, *, everything: bool) -> list[int]:
    """Every instance, and the sentences with a pair or with a word of comparison or measure."""
    if everything:
        return sentence_numbers(store, corpus)
    needed = set(sentence_numbers(store, corpus, "needed"))
    needed.update(number for number, text in found_texts(store, corpus) if may_compare(text))
    return sorted(needed)


def predict_corpus(
    store: Store, corpus: Corpus, model: ModelFile, workers: Workers, *, everything: bool = False
) -> list[int]:
    """Store the model's answers, and give the sentences that have them."""
    lone = {} if model.card["task"] == "structures" else lone_sentences(store, corpus)
    pipeline = Pipeline(model)
    for sentences in batches(store, unlisted(store, list(lone)), 10_000):
        texts = [lone[sentence.number] for sentence in sentences]
        fill(store, pipeline, "claims", texts, workers)
        read = load_layers(store, texts, pipeline.fingerprint("claims"))
        readings = {review.number: reading_from(row) for review, row in read}
        now = [(s, with_claimed(s, readings.get(lone[s.number], Reading()))) for s in sentences]
        add_found_mentions(store, [new for old, new in now if new is not old])
    numbers = numbers_to_predict(store, corpus, everything=everything)
    fill_predictions(store, numbers, model, workers)
    return numbers


def fill_predictions(
    store: Store, numbers: Sequence[int], model: ModelFile, workers: Workers
) -> None:
    """Find and store the structures and pairs that are missing, parsing first if need be."""
    for sentence in next(batches(store, numbers, 1), ()):
        model.check_kind(sentence)
    pipeline = Pipeline(model, gpu=workers.gpu)
    fill(store, pipeline, "structures", numbers, workers)
    if model.card["task"] != "structures":
        _mention_arguments(store, unlisted(store, numbers), pipeline, workers)
        fill(store, pipeline, "pairs", numbers, workers)


def _mention_arguments(
    store: Store, numbers: Sequence[int], pipeline: Pipeline, workers: Workers
) -> None:
    for start in range(0, len(numbers), BATCH):
        batch = numbers[start : start + BATCH]
        found = load_predicted_structures(store, batch, pipeline.keys.structures)
        grounded = [n for n, own in found.items() if any(each.role("ground") for each in own)]
        for parsed in parsed_batches(store, grounded, pipeline.model.for_sentences.parser, workers):
            now = [(s, with_arguments(s, parse, found[s.number])) for s, parse in parsed]
            add_found_mentions(store, [new for old, new in now if new is not old])


def stored_predictions(
    store: Store, numbers: Sequence[int], model: ModelFile
) -> Iterator[tuple[Sentence, Analysis | None]]:
    keys = Pipeline(model).keys
    for sentences in batches(store, numbers):
        analyses = load_analyses(store, [s.number for s in sentences], keys)
        yield from ((sentence, analyses.get(sentence.number)) for sentence in sentences)
