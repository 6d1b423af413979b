"""Changing a claim, and adding one that the reader missed."""

import re

from cmpwb.catalogue.catalogue import Catalogue
from cmpwb.corrections.claims import find_claim, review_claims
from cmpwb.corrections.correction import same_side
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.claims import read_claims
from cmpwb.pipeline.corpus_layers import CorpusLayers
from cmpwb.pipeline.workers import Workers
from cmpwb_store.claims import OVERALL, Claim, Party, Relation, is_claim_id
from cmpwb_store.corpora import get_corpus
from cmpwb_store.corrections import correct_claim
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Record, Span
from cmpwb_store.reviews import corpus_of, documents_called, load_documents, sentences_in

# What a person types for the product under review.
THIS = "this"


def change_claim(
    store: Store,
    name: str,
    model: ModelFile,
    *,
    reverse: bool = False,
    first: str | None = None,
    second: str | None = None,
    aspect: str | None = None,
    relation: Relation | None = None,
) -> Claim:
    """Earlier changes stay. `first` and `second` are the sides after any reversal."""
    if not is_claim_id(name):
        raise CmpwbError(
            f"{name!r} is no claim's id, such as 12:3. A pair takes --accept, --reject or --winner."
        )
    claim = find_claim(store, name, model)
    number, read = claim.review.number, claim.as_read
    claim = claim.reversed() if reverse else claim
    if first is not None or second is not None:
        corpus = get_corpus(store, corpus_of(store, number) or "")
        review = load_documents(store, [number])[number]
        known = CorpusLayers(store, corpus, model).catalogue
        one, other = (
            side if typed is None else _party(typed, review, claim.quote_span, known)
            for typed, side in ((first, claim.first), (second, claim.second))
        )
        claim = _distinct(claim._replace(first=one, second=other), known)
    if aspect is not None:
        claim = _about(claim, aspect)
    claim = claim._replace(relation=relation or claim.relation)
    correct_claim(store, number, name, read, claim)
    return find_claim(store, name, model)


def find_review(store: Store, corpus: Corpus, source: str) -> int:
    """The document's number, from the review's own id."""
    if numbers := documents_called(store, corpus, source):
        return numbers[-1]
    raise CmpwbError(f"The corpus {corpus.name!r} has no review with the id {source!r}.")


def add_claim(
    store: Store,
    corpus: Corpus,
    number: int,
    model: ModelFile,
    *,
    first: str,
    second: str,
    aspect: str | None = None,
    relation: Relation = "beats",
    words: str | None = None,
) -> Claim:
    """Its quote is the sentence that has `words`, or else the one that best matches the claim."""
    read_claims(store, corpus, model, Workers(jobs=1), [number])
    review = load_documents(store, [number])[number]
    known = CorpusLayers(store, corpus, model).catalogue
    sentences = list(sentences_in(store, number).values())
    cue = _find(words, review.text, Span(0, len(review.text))) if words else None
    if words and not cue:
        raise CmpwbError(f"The review does not say {words!r}. Copy some words from it.")
    if cue and (around := [sentence for sentence in sentences if sentence.overlaps(cue)]):
        quote = Span(around[0].start, around[-1].end)
    else:
        clues = f"{first} {second} {aspect or ''}".split()
        clues = [clue for clue in clues if clue.casefold() != THIS]
        quote = max(sentences, key=lambda s: sum(bool(_find(c, review.text, s)) for c in clues))
    one, other = (_party(typed, review, quote, known) for typed in (first, second))
    said = cue and cue.of(review.text), quote.of(review.text), quote.start, cue and cue.start
    claim = _about(Claim(relation, 1.0, one, other, OVERALL, OVERALL, *said), aspect or "")
    correct_claim(store, number, f"{number}:0", _distinct(claim, known), claim)
    added = [
        each
        for each in review_claims(store, corpus, model, number)
        if each.labelled and not each.rejected and each.relation == relation
        if same_side(each.first, one) and same_side(each.second, other)
    ]
    return max(added, key=lambda each: each.aspect == claim.aspect)


def _about(claim: Claim, aspect: str) -> Claim:
    aspect = aspect.strip() or OVERALL
    return claim._replace(aspect=aspect, topic=aspect.lower())


def _party(typed: str, review: Record, quote: Span, known: Catalogue) -> Party:
    typed = typed.strip()
    if not typed:
        raise CmpwbError(f"Name the product, or write {THIS!r} for the one under review.")
    name = known.resolve(typed) or typed
    subject = review.subject and (known.resolve(review.subject) or review.subject)
    if typed.casefold() == THIS or name == subject:
        return Party(review.subject, subject=True)
    span = _find(typed, review.text, quote)
    return Party(name, False, span.of(review.text), *span) if span else Party(name)


def _distinct(claim: Claim, known: Catalogue) -> Claim:
    one, other = (known.resolve(side.name) or side.name for side in (claim.first, claim.second))
    if one == other:
        raise CmpwbError(f"Both sides would be {one}. To swap them, reverse the claim.")
    return claim


def _find(words: str, text: str, within: Span) -> Span | None:
    pattern = r"\s+".join(map(re.escape, words.split()))
    match = re.compile(rf"(?<!\w){pattern}(?!\w)", re.I).search(text, *within)
    return Span(*match.span()) if match and pattern else None
