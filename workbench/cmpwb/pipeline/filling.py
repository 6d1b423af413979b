"""Filling the store with a layer. Each batch is committed, so a run that is killed resumes."""

from collections.abc import Sequence
from typing import Any

from cmpwb.language.doc import Component, Doc
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.shelves import INGESTED, shelf_for
from cmpwb.pipeline.workers import Workers
from cmpwb_store.database import Store


def fill(
    store: Store, pipeline: Pipeline, layer: str, numbers: Sequence[int], workers: Workers
) -> int:
    """Find the layer where it is missing, after what it needs, and say how often that was."""
    shelf = shelf_for(store, pipeline, layer)
    missing = shelf.missing(numbers)
    if not missing:
        return 0
    needed = [need for need in pipeline.plan(layer)[:-1] if need not in INGESTED]
    for need in needed:
        fill(store, pipeline, need, missing, workers)
    before = [shelf_for(store, pipeline, need) for need in needed]

    def prepared(batch: Sequence[int]) -> list[Doc]:
        docs = shelf.docs(batch)
        for earlier in before:
            earlier.load(docs)
        return docs

    batches, done = shelf.batches(missing), 0
    workers.progress(shelf.doing, done, len(missing))
    for docs, values in workers.run(
        _apply,
        pipeline.components[layer],
        map(prepared, batches),
        count=len(batches),
        worth_spawning=shelf.worth_spawning,
    ):
        shelf.save(docs, values)
        done += len(docs)
        workers.progress(shelf.doing, done, len(missing))
    return done


def _apply(component: Component, docs: Sequence[Doc]) -> Sequence[Any]:
    return component(docs)
