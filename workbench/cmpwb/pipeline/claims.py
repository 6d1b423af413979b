"""Reading a corpus, and the claims that the model made, before any correction."""

from collections.abc import Iterable, Iterator, Sequence

from cmpwb.language.doc import analysed, reading_of, record_of
from cmpwb.language.entities import EntityList
from cmpwb.models.files import ModelFile
from cmpwb.pairs.winners import pair_claim
from cmpwb.pipeline.filling import fill
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.prediction import fill_predictions, stored_predictions
from cmpwb.pipeline.workers import Workers
from cmpwb_store.browse import has_unpredicted
from cmpwb_store.claims import Claim, Reading, Review, reading_from
from cmpwb_store.corpora import holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.layers import has_unlayered, load_layers, unlayered
from cmpwb_store.predictions import unpredicted
from cmpwb_store.records import Analysis, Corpus, Record, Sentence
from cmpwb_store.reviews import document_numbers, documents_of, load_reviews
from cmpwb_store.sentences import sentence_numbers

# Another process may add or change reviews during a read, so it is followed by up to two more.
_ROUNDS = 3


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
        pipeline = Pipeline(model, corpus.entities)
        for _ in range(_ROUNDS):
            wanted = document_numbers(store, corpus) if numbers is None else numbers
            if not fill(store, pipeline, "claims", wanted, workers):
                break


def read_documents(store: Store, corpus: Corpus, model: ModelFile) -> set[int]:
    """Those whose claims are stored."""
    pipeline, numbers = Pipeline(model, corpus.entities), document_numbers(store, corpus)
    if model.claims_from_pairs:
        paired = sentence_numbers(store, corpus, "paired")
        waiting = unpredicted(store, paired, pipeline.keys.pairs)
        return set(numbers).difference(documents_of(store, waiting).values())
    return set(numbers).difference(unlayered(store, numbers, pipeline.fingerprint("claims")))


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
) -> Iterator[Claim]:
    """What the model itself said of these documents, however unlikely."""
    if not model.claims_from_pairs:
        fingerprint = Pipeline(model, corpus.entities).fingerprint("claims")
        for review, value in load_layers(store, numbers, fingerprint, unless=Reading()):
            for place, claim in enumerate(reading_from(value).claims, 1):
                yield claim._replace(id=f"{review.number}:{place}", review=review)
        return
    sentences = sentence_numbers(store, corpus, "paired")
    owners = documents_of(store, sentences)
    reviews = load_reviews(store, sorted(set(owners.values()) & set(numbers)))
    known = EntityList(corpus.entities or {})
    wanted = [number for number in sentences if owners[number] in reviews]
    for sentence, analysis in stored_predictions(store, wanted, model):
        for name, claim in _winning(sentence, analysis, known) if analysis else ():
            yield claim._replace(id=name, review=reviews[owners[sentence.number]])


def unstored_claims(
    pipeline: Pipeline, records: Iterable[Record], min_probability: float
) -> list[Claim]:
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
        found += [
            c._replace(id=name, review=review)
            for name, c in named
            if c.probability >= min_probability
        ]
    return found


def _winning(sentence: Sentence, analysis: Analysis, known: EntityList) -> list[tuple[str, Claim]]:
    """The pairs that have a winner, as claims with their ids."""
    subject = known.subject(sentence.subject or "")
    return [
        (sentence.pair_id(pair), pair_claim(sentence, pair, answer, subject))
        for pair, answer in zip(sentence.all_pairs(), analysis.predictions, strict=False)
        if answer.winner
    ]
