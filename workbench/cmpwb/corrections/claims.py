"""Reading claims, and giving a corpus's back with the user's corrections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from cmpwb.corrections.rulings import Slot, overruled, pair_claim, same_side
from cmpwb.corrections.stored_rulings import rulings
from cmpwb.language.doc import analysed, reading_of, record_of
from cmpwb.language.entities import EntityList
from cmpwb.models.files import ModelFile, find_model
from cmpwb.pipeline.filling import fill
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.prediction import fill_predictions, stored_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb_store.browse import has_unpredicted
from cmpwb_store.claims import MIN_PROBABILITY, Claim, Claimed, Party, Reading, Review, reading_from
from cmpwb_store.corpora import get_corpus, holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError, StoreError
from cmpwb_store.layers import has_unlayered, load_layers
from cmpwb_store.records import Analysis, Corpus, Mention, Pair, Record, Sentence, Side
from cmpwb_store.reviews import corpus_of, document_numbers, documents_of, load_reviews, sentence_at
from cmpwb_store.sentences import get_sentence, sentence_numbers

_PART = 10_000


def read_claims(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    workers: Workers,
    numbers: Sequence[int] | None = None,
) -> None:
    """Read the documents, or just these, that this model has not read with this product list."""
    check_claims_model(model)
    if holds_trees(store, corpus):
        raise CmpwbError(f"The corpus {corpus.name!r} holds trees, which name no products.")
    if model.claims_from_pairs:
        fill_predictions(store, sentence_numbers(store, corpus, "paired"), model, workers)
    else:
        numbers = document_numbers(store, corpus) if numbers is None else numbers
        fill(store, Pipeline(model, corpus.entities), "claims", numbers, workers)


def check_claims_model(model: ModelFile) -> None:
    if model.card["task"] == "structures":
        raise CmpwbError(
            f"The model {model.name!r} finds structures, not pairs or claims. Pass another --model."
        )


def has_unread(store: Store, corpus: Corpus, model: ModelFile) -> bool:
    pipeline = Pipeline(model, corpus.entities)
    if model.claims_from_pairs:
        return has_unpredicted(store, corpus, pipeline.keys)
    return has_unlayered(store, corpus, pipeline.fingerprint("claims"))


def model_claims(
    store: Store, corpus: Corpus, model: ModelFile, numbers: Sequence[int]
) -> Iterator[Slot]:
    """What the model itself said of these documents, however unlikely."""
    if not model.claims_from_pairs:
        fingerprint = Pipeline(model, corpus.entities).fingerprint("claims")
        for review, value in load_layers(store, numbers, fingerprint, unless=Reading()):
            for place, claim in enumerate(reading_from(value).claims, 1):
                yield Slot(f"{review.number}:{place}", review, claim, claim)
        return
    sentences = sentence_numbers(store, corpus, "paired")
    owners = documents_of(store, sentences)
    reviews = load_reviews(store, sorted(set(owners.values()) & set(numbers)))
    known = EntityList(corpus.entities or {})
    wanted = [number for number in sentences if owners[number] in reviews]
    for sentence, analysis in stored_predictions(store, wanted, model):
        for name, claim in _winning(sentence, analysis, known) if analysis else ():
            yield Slot(name, reviews[owners[sentence.number]], claim, claim)


def corpus_claims(
    store: Store,
    corpus: Corpus,
    model: ModelFile,
    *,
    min_probability: float = MIN_PROBABILITY,
    gold: bool = False,
) -> Iterator[Claimed]:
    """The stored claims in the order of the documents, after the user's corrections.

    With `gold`, the labels of pairs that came with the corpus stand for the model too.
    """
    for slot in _slots(store, corpus, model, document_numbers(store, corpus), gold=gold):
        if slot.claim and slot.claim.probability >= min_probability:
            yield Claimed(slot.id, slot.review, slot.claim, slot.labelled)


def unstored_claims(
    pipeline: Pipeline, records: Iterable[Record], min_probability: float
) -> list[Claimed]:
    """Such a claim goes by its record's id, as in `@R7:2`."""
    found = []
    from_pairs = pipeline.model.claims_from_pairs
    known = EntityList(pipeline.entities or {}) if from_pairs else None
    for doc in pipeline.docs(records, "pairs" if from_pairs else "claims"):
        record = record_of(doc)
        review = Review(0, record.id, record.subject, b"", record.meta)
        if known:
            named = [each for item in analysed(doc, "pairs") for each in _winning(*item, known)]
        else:
            named = [(f"@{record.id}:{n}", c) for n, c in enumerate(reading_of(doc).claims, 1)]
        found += [Claimed(name, review, c) for name, c in named if c.probability >= min_probability]
    return found


def _winning(sentence: Sentence, analysis: Analysis, known: EntityList) -> list[tuple[str, Claim]]:
    """The pairs that have a winner, as claims with their ids."""
    subject = known.subject(sentence.subject or "")
    return [
        (sentence.pair_id(pair), pair_claim(sentence, pair, answer, subject))
        for pair, answer in zip(sentence.all_pairs(), analysis.predictions, strict=False)
        if answer.winner
    ]


def find_claim(store: Store, name: str, model: ModelFile) -> Slot:
    """By its id, even if it has been rejected. Its review is read now if it has not been."""
    number = int(name.partition(":")[0])
    if owner := corpus_of(store, number):
        corpus = get_corpus(store, owner)
        model = model.for_claims
        model = model if model.content else find_model(store, model.name)
        read_claims(store, corpus, model, Workers(jobs=1), [number])
        for slot in _slots(store, corpus, model, [number], gold=False):
            if slot.id == name:
                return slot
    raise StoreError(
        f"There is no claim {name!r} in {store.path}. `cmpwb claims --corpus NAME` shows each id."
    )


def review_claims(store: Store, corpus: Corpus, model: ModelFile, number: int) -> list[Slot]:
    """One document's stored claims, however unlikely, and even if they have been rejected."""
    return list(_slots(store, corpus, model, [number], gold=False))


def claim_as_pair(store: Store, slot: Slot) -> tuple[Sentence, Pair]:
    """The claim's sentence, with the model's first side as mention a and its second as b."""
    claim = slot.original
    at = (claim.cue_span or claim.second.span or claim.first.span or claim.quote_span).start
    number, _ = sentence_at(store, slot.review.number, at)
    pair = Pair(0, 1)
    if slot.labelled and (now := slot.claim):
        winner: Side = "a" if same_side(now.first, claim.first) else "b"
        pair = Pair(0, 1, 1, None if now.relation == "ties" else winner)
    elif slot.labelled:
        pair = Pair(0, 1, 0)
    return claim_sentence(get_sentence(store, number), claim, pair), pair


def claim_sentence(sentence: Sentence, claim: Claim, pair: Pair) -> Sentence:
    """The sentence with the claim's two sides as its only mentions."""

    def mention(side: Party) -> Mention:
        span = side.shifted(-sentence.start).span
        inside = span is not None and 0 <= span.start < span.end <= len(sentence.text)
        return Mention(span, side.entity) if inside else Mention(None, side.name)

    a, b = mention(claim.first), mention(claim.second)
    if a.span and b.span and a.span.overlaps(b.span):
        b = Mention(None, claim.second.name)
    return replace(sentence, mentions=(a, b), pairs=(pair,))


def _slots(
    store: Store, corpus: Corpus, model: ModelFile, numbers: Sequence[int], *, gold: bool
) -> Iterator[Slot]:
    ruled = rulings(store, corpus, numbers, gold=gold, shared=True)
    # A part at a time: most of what the model said is too unlikely for the caller to keep.
    size = len(numbers) + 1 if model.claims_from_pairs else _PART
    for start in range(0, len(numbers), size):
        part, slots = numbers[start : start + size], defaultdict(list)
        for slot in model_claims(store, corpus, model, part):
            slots[slot.review.number].append(slot)
        for number, review in load_reviews(store, [n for n in part if n in ruled]).items():
            slots[number] = overruled(review, slots[number], ruled[number])
        for number in sorted(slots):
            yield from slots[number]
