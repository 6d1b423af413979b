"""What a report is counted from."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.catalogue.linking import Level
from cmpwb.corrections.auditing import corpus_audit
from cmpwb.corrections.claims import linked_claims
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.claims import read_documents
from cmpwb.pipeline.corpus_layers import CorpusLayers
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb_store.audits import Audit
from cmpwb_store.claims import Claim
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus


class Evidence(NamedTuple):
    """A corpus's claims of `min_probability` or more, linked to its catalogue at one `level`.

    `read` are the numbers of the documents that the claims are of.
    """

    model: str
    claims: Sequence[Claim]
    catalogue: Catalogue
    level: Level
    min_probability: float
    audit: Audit
    read: Collection[int] = ()


def corpus_evidence(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    *,
    min_probability: float = MIN_PROBABILITY,
    level: Level = "product",
) -> Evidence:
    """All that a report needs, from claims that are already stored."""
    read = read_documents(store, corpus, model)
    claims = linked_claims(
        store, corpus, model, min_probability=min_probability, gold=True, level=level
    )
    catalogue = CorpusLayers(store, corpus, model).catalogue
    audit = corpus_audit(store, corpus, model)
    # An ingest may have changed some meanwhile.
    read &= read_documents(store, corpus, model)
    return Evidence(model.name, claims, catalogue, level, min_probability, audit, read)
