"""Reading whole documents back, with their labels."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Container, Sequence
from functools import cache
from sys import intern
from typing import Any

from cmpwb_store.cells import Order
from cmpwb_store.claims import Review
from cmpwb_store.columns import Column
from cmpwb_store.corpora import columns_from
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Corpus, LabelledClaim, Labels, Mention, Record, Span
from cmpwb_store.sentences import sentence_gist


def document_numbers(store: Store, corpus: Corpus, *, labelled: bool = False) -> list[int]:
    sql = "SELECT id FROM documents WHERE corpus_id = ? AND (NOT ? OR labels NOTNULL) ORDER BY id"
    return [number for (number,) in store.rows(sql, corpus.number, labelled)]


REVIEW_FIELDS = (
    "d.id, source_id, subject, coalesce(review_key, text_key), meta, corpus_id, date_order"
)


def review_maker(store: Store) -> Callable[[Sequence[Any]], Review]:
    """Makes a `Review` of a row of `REVIEW_FIELDS`."""

    @cache
    def columns(corpus: int, order: Order | None) -> dict[str, Column]:
        settled = columns_from(store.value("SELECT columns FROM corpora WHERE id = ?", corpus))
        return {name: c._replace(order=order) for name, c in settled.items()}

    def review(row: Sequence[Any]) -> Review:
        number, source, subject, identity, meta, corpus, order = row
        # A report holds many reviews, and they repeat their subjects, columns and cells.
        cells = {intern(name): _shared(cell) for name, cell in json.loads(meta).items()}
        return Review(number, source, _shared(subject), identity, cells, columns(corpus, order))

    return review


def _shared(cell: Any) -> Any:
    return intern(cell) if isinstance(cell, str) else cell


def counted_documents(store: Store, corpus: Corpus, among: Container[int]) -> list[int]:
    """One document for each review. Of copies, it is the first in the order of their subjects."""
    chosen: dict[object, int] = {}
    for number, key in store.connection.execute(
        "SELECT id, review_key FROM documents WHERE corpus_id = ? AND superseded_by ISNULL"
        " ORDER BY subject NULLS LAST, source_id, digest",
        (corpus.number,),
    ):
        if number in among:
            chosen.setdefault(key or number, number)
    return sorted(chosen.values())


def count_copies(store: Store, corpus: Corpus) -> int:
    """How many documents `counted_documents` leaves out as copies of another."""
    sql = (
        "SELECT count(review_key) - count(DISTINCT review_key) FROM documents"
        " WHERE corpus_id = ? AND superseded_by ISNULL"
    )
    return int(store.value(sql, corpus.number))


def load_reviews(store: Store, numbers: Sequence[int]) -> dict[int, Review]:
    rows = store.rows(
        f"SELECT {REVIEW_FIELDS} FROM json_each(?) n CROSS JOIN documents d ON d.id = n.value",
        dumps(list(numbers)),
    )
    return {review.number: review for review in map(review_maker(store), rows)}


def sentences_in_twins(
    store: Store, corpus: Corpus, numbers: Collection[int]
) -> dict[int, dict[str, list[tuple[int, Span]]]]:
    """For each document, the sentences of all that have its identity: by gist, where they are."""
    if not numbers:
        return {}
    identities = {n: review.identity for n, review in load_reviews(store, list(numbers)).items()}
    found: dict[bytes, dict[str, list[tuple[int, Span]]]] = defaultdict(lambda: defaultdict(list))
    for identity, document, start, text in store.rows(
        "SELECT review_key, d.id, start, text FROM documents d CROSS JOIN sentences s"
        " ON document_id = d.id WHERE d.corpus_id = ? AND start NOTNULL"
        " AND lower(hex(review_key)) IN (SELECT value FROM json_each(?))",
        corpus.number,
        dumps([identity.hex() for identity in identities.values()]),
    ):
        place = document, Span(start, start + len(text))
        found[identity][sentence_gist(text)].append(place)
    return {number: found[identity] for number, identity in identities.items()}


def load_documents(store: Store, numbers: Sequence[int]) -> dict[int, Record]:
    """Each one's cleaned text, subject and labels, and the mentions that its file gave."""
    wanted = dumps(list(numbers))
    mentions = defaultdict(list)
    for number, start, end, entity in store.rows(
        "SELECT document_id, m.start, m.end, entity FROM json_each(?) n CROSS JOIN sentences s"
        " ON document_id = n.value AND NOT found JOIN mentions m ON sentence_id = s.id",
        wanted,
    ):
        mentions[number].append(Mention(None if start is None else Span(start, end), entity))
    return {
        number: Record(
            id=source,
            text=text,
            subject=subject,
            mentions=tuple(mentions[number]) or None,
            labels=labels and _labels(*json.loads(labels)),
        )
        for number, source, text, subject, labels in store.rows(
            "SELECT d.id, source_id, full_text, subject, labels FROM json_each(?) n"
            " CROSS JOIN documents d ON d.id = n.value",
            wanted,
        )
    }


def _labels(others: list[str], claims: list[list[str]], moves: list[list[str]]) -> Labels:
    pairs = tuple((source, target) for source, target in moves)
    return Labels(tuple(others), tuple(map(LabelledClaim._make, claims)), pairs)


def set_labels(store: Store, corpus: Corpus, source: str, labels: Labels) -> bool:
    """Label the review with this id, and say whether there is one."""
    sql = "UPDATE documents SET labels = ? WHERE corpus_id = ? AND source_id = ? RETURNING 1"
    with store.writing():
        return bool(store.rows(sql, dumps(labels), corpus.number, source))


def corpus_of(store: Store, document: int) -> str | None:
    """The name of the document's corpus."""
    sql = "SELECT name FROM documents d JOIN corpora c ON c.id = corpus_id WHERE d.id = ?"
    name: str | None = store.value(sql, document)
    return name


def documents_of(store: Store, sentences: Sequence[int]) -> dict[int, int]:
    """Each sentence's document."""
    sql = "SELECT s.id, document_id FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
    return dict(store.rows(sql, dumps(list(sentences))))


def sentence_at(store: Store, document: int, offset: int) -> tuple[int, Span]:
    """The number and place of the document's last sentence to start by this offset, or its first.

    Numbers need not follow the text, since an update may put a sentence before older ones.
    """
    number, start, text = store.rows(
        "SELECT id, coalesce(start, 0) AS at, text FROM sentences WHERE document_id = ?1"
        " ORDER BY at > ?2, abs(at - ?2) LIMIT 1",
        document,
        offset,
    )[0]
    return number, Span(start, start + len(text))


def sentences_in(store: Store, document: int) -> dict[int, Span]:
    """Where each of a document's sentences is in its text."""
    sql = "SELECT id, coalesce(start, 0), text FROM sentences WHERE document_id = ? ORDER BY 2"
    return {n: Span(start, start + len(text)) for n, start, text in store.rows(sql, document)}


def documents_called(store: Store, corpus: Corpus, source: str) -> list[int]:
    """The documents that have this id of their own, oldest first."""
    sql = "SELECT id FROM documents WHERE corpus_id = ? AND source_id = ? ORDER BY id"
    return [number for (number,) in store.rows(sql, corpus.number, source)]
