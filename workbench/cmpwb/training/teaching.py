"""A teacher is a model whose answers stand for the labels that pairs lack."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from cmpwb.models.files import ModelFile
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.prediction import predict_corpus
from cmpwb.pipeline.workers import Workers
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.predictions import Keys, load_analyses
from cmpwb_store.records import Corpus, Sentence


def prepare_teacher(
    store: Store,
    corpora: Sequence[Corpus],
    teacher: ModelFile,
    workers: Workers,
    *,
    relations: bool,
) -> bool:
    """Store its answers, as `predict` does, and say whether they are classes."""
    if teacher.card["task"] == "structures":
        raise CmpwbError(f"The model {teacher.name!r} labels no pairs. Name another teacher.")
    classes = bool(teacher.card.get("relations"))
    if relations and not classes:
        raise CmpwbError(
            f"These pairs have classes, which the model {teacher.name!r} does not give. Name a "
            "teacher that was trained on classes."
        )
    for corpus in corpora:
        predict_corpus(store, corpus, teacher, workers)
    return classes


def with_answers(store: Store, sentence: Sentence, teacher: ModelFile) -> tuple[Sentence, int]:
    """The sentence with every pair labelled, and how many labels are the teacher's."""
    analysis = load_analyses(store, [sentence.number], _keys(teacher)).get(sentence.number)
    if not analysis or not analysis.predictions:
        return sentence, 0
    pairs, classes = sentence.all_pairs(), teacher.card.get("relations")
    now = [
        pair
        if pair.category or (pair.label is not None and not classes)
        else pair._replace(label=answer.label, category=answer.category)
        for pair, answer in zip(pairs, analysis.predictions, strict=True)
    ]
    return replace(sentence, pairs=tuple(now)), len(set(now) - set(pairs))


@lru_cache(1)
def _keys(teacher: ModelFile) -> Keys:
    return Pipeline(teacher).keys
