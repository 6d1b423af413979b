"""A corpus's claims, with their sides linked to its catalogue and their aspects to its topics."""

from typing import Literal

from store.claims import MIN_PROBABILITY, Claimed, Party
from store.corpora import subjects
from store.database import Store
from store.records import Corpus
from workbench.catalogue.catalogue import Catalogue
from workbench.pipeline.claims import corpus_claims
from workbench.pipeline.model_files import ModelFile

Level = Literal["product", "brand"]


def corpus_catalogue(store: Store, corpus: Corpus, model: ModelFile) -> Catalogue:
    """From the claims that are stored: it reads no review."""
    claims = corpus_claims(store, corpus, model, min_probability=0, gold=True)
    sides = (side for each in claims for side in (each.claim.first, each.claim.second))
    names = [side.entity for side in sides if side.entity]
    return Catalogue([*subjects(store, corpus), *names], corpus.entities)


def linked_claims(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    *,
    min_probability: float = MIN_PROBABILITY,
    gold: bool = False,
    level: Level = "product",
) -> list[Claimed]:
    """`corpus_claims`, with each side's `entity` as the catalogue names it, and with topics.

    Junk and unnamed sides have no entity. At level `brand`, a product with no brand keeps its name.
    """
    catalogue = corpus_catalogue(store, corpus, model)

    def linked(side: Party) -> Party:
        name = side.entity and (catalogue.resolve(side.entity) or side.entity)
        return side._replace(entity=name and ((level == "brand" and catalogue.brand(name)) or name))

    return [
        each._replace(
            claim=each.claim._replace(
                first=linked(each.claim.first), second=linked(each.claim.second)
            )
        )
        for each in corpus_claims(store, corpus, model, min_probability=min_probability, gold=gold)
    ]
