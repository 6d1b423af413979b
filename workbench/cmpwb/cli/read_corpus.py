"""Opening a corpus for the commands that work on its claims, catalogue and topics."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from cmpwb.cli.session import opened, working

if TYPE_CHECKING:
    from cmpwb.pipeline.corpus_layers import CorpusLayers


@contextmanager
def read_corpus(corpus: str, model: str | None, jobs: int | None) -> Iterator[CorpusLayers]:
    """Reviews that the model has not read yet are read first."""
    from cmpwb.models.files import find_model
    from cmpwb.pipeline.claims import read_claims
    from cmpwb.pipeline.corpus_layers import CorpusLayers
    from cmpwb.pipeline.mentions import ready_corpus

    with opened() as store:
        with working(jobs) as workers:
            target, chosen = ready_corpus(store, corpus, workers.progress), find_model(store, model)
            read_claims(store, target, chosen, workers)
        yield CorpusLayers(store, target, chosen)
