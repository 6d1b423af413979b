"""A corpus's claims, with the user's corrections in place of the model's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from cmpwb.catalogue.catalogue import Catalogue, Entry
from cmpwb.catalogue.linking import Level, link_claims
from cmpwb.corrections.correction import corrected
from cmpwb.corrections.stored import corpus_corrections
from cmpwb.models.files import ModelFile, find_model
from cmpwb.pipeline.claims import model_claims, read_claims
from cmpwb.pipeline.corpus_layers import CorpusLayers
from cmpwb.pipeline.workers import Workers
from cmpwb.reader.threshold import MIN_PROBABILITY
from cmpwb_store.claims import Claim
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import Store
from cmpwb_store.errors import StoreError
from cmpwb_store.records import Corpus
from cmpwb_store.reviews import corpus_of, document_numbers, load_reviews

_PART = 10_000


def corpus_claims(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    *,
    min_probability: float = MIN_PROBABILITY,
    gold: bool = False,
) -> Iterator[Claim]:
    """The stored claims in the order of the documents, after the user's corrections.

    With `gold`, the labels of pairs that came with the corpus stand for the model too.
    """
    for claim in _corrected(store, corpus, model, document_numbers(store, corpus), gold=gold):
        if not claim.rejected and claim.probability >= min_probability:
            yield claim


def find_claim(store: Store, name: str, model: ModelFile) -> Claim:
    """By its id, even if it has been rejected. Its review is read now if it has not been."""
    number = int(name.partition(":")[0])
    if owner := corpus_of(store, number):
        corpus = get_corpus(store, owner)
        model = model.for_claims
        model = model if model.content else find_model(store, model.name)
        read_claims(store, corpus, model, Workers(jobs=1), [number])
        for claim in _corrected(store, corpus, model, [number], gold=False):
            if claim.id == name:
                return claim
    raise StoreError(
        f"There is no claim {name!r} in {store.path}. `cmpwb claims --corpus NAME` shows each id."
    )


def review_claims(store: Store, corpus: Corpus, model: ModelFile, number: int) -> list[Claim]:
    """One document's stored claims, however unlikely, and even if they have been rejected."""
    return list(_corrected(store, corpus, model, [number], gold=False))


def _corrected(
    store: Store, corpus: Corpus, model: ModelFile, numbers: Sequence[int], *, gold: bool
) -> Iterator[Claim]:
    ruled = corpus_corrections(store, corpus, numbers, gold=gold, shared=True)
    # A part at a time: most of what the model said is too unlikely for the caller to keep.
    size = len(numbers) + 1 if model.claims_from_pairs else _PART
    for start in range(0, len(numbers), size):
        part, claims = numbers[start : start + size], defaultdict(list)
        for claim in model_claims(store, corpus, model, part):
            claims[claim.review.number].append(claim)
        for number, review in load_reviews(store, [n for n in part if n in ruled]).items():
            claims[number] = corrected(review, claims[number], ruled[number])
        for number in sorted(claims):
            yield from claims[number]


def with_corrected_names(layers: CorpusLayers) -> Catalogue:
    """The catalogue, with an entry for each name that only a correction or a label has."""
    catalogue = layers.catalogue
    claims = corpus_claims(layers.store, layers.corpus, layers.model, gold=True)
    names = (side.entity for c in claims if c.labelled for side in (c.first, c.second))
    more = {name: Entry(name) for name in names if name and not catalogue.link(name, None)}
    return replace(catalogue, entries=catalogue.entries | more)


def linked_claims(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    *,
    min_probability: float = MIN_PROBABILITY,
    gold: bool = False,
    level: Level = "product",
) -> list[Claim]:
    """`corpus_claims`, with each side's `entity` as the catalogue names it, and with topics.

    Junk and unnamed sides have no entity. At level `brand`, a product with no brand keeps its name,
    and both sides may have one brand.
    """
    layers = CorpusLayers(store, corpus, model)
    claims = corpus_claims(store, corpus, model, min_probability=min_probability, gold=gold)
    if (first := next(claims, None)) is None:
        return []
    return link_claims(chain([first], claims), layers.catalogue, layers.topics, level)
