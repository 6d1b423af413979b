"""Drawing claims at random to be checked, and a corpus's claims with what such checks found."""

from typing import Literal

from cmpwb.corrections.claims import corpus_claims, linked_claims
from cmpwb.models.files import ModelFile
from cmpwb_store.audits import Audit, load_audit, record_audit
from cmpwb_store.claims import Claim
from cmpwb_store.database import Store
from cmpwb_store.encoding import digest
from cmpwb_store.records import Corpus

Judgement = Literal["right", "wrong", "reversed"]


def corpus_audit(store: Store, corpus: Corpus, model: ModelFile) -> Audit:
    return load_audit(store, corpus, _reader(model))


def draw_claims(store: Store, corpus: Corpus, model: ModelFile, size: int) -> list[Claim]:
    """From the wins and moves that a report counts and that nobody has checked.

    Their order is random but fixed, so an audit that is stopped goes on with the same sample.
    They have the catalogue's names, and each one's `original` is as it was read.
    """
    read = {each.id: each for each in corpus_claims(store, corpus, model, gold=True)}
    counted: dict[object, Claim] = {}
    for each in linked_claims(store, corpus, model, gold=True):
        relation, _, first, second, _, topic, *_ = each
        if relation != "ties" and first.entity and second.entity and first.entity != second.entity:
            key = each.review.identity, relation, frozenset((first.entity, second.entity)), topic
            if key not in counted or each.labelled:
                counted[key] = each
    unchecked = (each for each in counted.values() if not each.labelled and each.id in read)
    drawn = sorted(unchecked, key=lambda each: digest(each.id, each.quote))[:size]
    return [each._replace(original=read[each.id]) for each in drawn]


def judge(store: Store, model: ModelFile, drawn: Claim, judgement: Judgement) -> None:
    claim = drawn.as_read
    now = {"right": claim, "wrong": None, "reversed": claim.reversed()}[judgement]
    record_audit(store, _reader(model), drawn, now)


def _reader(model: ModelFile) -> str:
    """An audit says nothing about another reader's claims."""
    return model.digest if model.claims_from_pairs else model.reader.digest
