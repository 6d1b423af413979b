"""Writing documents with their sentences, mentions and pairs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cmpwb_store.cells import Order
from cmpwb_store.corrections import follow_mentions
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps, present, structure_json
from cmpwb_store.identity import wording_key, written_key
from cmpwb_store.mentions import add_mentions, rewrite_mentions
from cmpwb_store.parses import GIVEN, parse_key
from cmpwb_store.records import Corpus, Record, Sentence
from cmpwb_store.sentences import MENTIONS_KEY
from cmpwb_store.signs import review_keys


class Cleaned(NamedTuple):
    """A record as it was read, with its cleaned text and its sentences.

    `own_id` says that its id stands for this review and no other in its file.
    """

    record: Record
    text: str
    sentences: Sequence[Sentence]
    own_id: bool = False


def add_documents(
    store: Store,
    corpus: Corpus,
    new: Mapping[bytes, Cleaned],
    date_order: Order | None = None,
    series: int = 0,
) -> None:
    """Each comes under its `record_digest`, which the corpus must not have yet."""
    if not new:
        return
    owned, rows = [], []
    with store.writing():
        number = store.value("SELECT max(id) FROM documents") or 0
        for key, (record, text, sentences, own_id) in new.items():
            number, wording = number + 1, wording_key(sentences)
            known = (wording, text, record.subject, record.meta, number)
            keys = (None, None) if record.is_instance else review_keys(*known)
            labels = record.labels and dumps(record.labels)
            names = (
                number,
                corpus.number,
                record.id,
                own_id,
                series,
                key,
                written_key(record.text),
            )
            content = (record.subject, dumps(record.meta), text, labels, date_order)
            rows.append((*names, wording, *keys, *content))
            owned += [(number, sentence) for sentence in sentences]
        store.run_many(
            "INSERT INTO documents (id, corpus_id, source_id, own_id, series, digest, written,"
            " text_key, review_key, kin, subject, meta, full_text, labels, date_order)"
            f" VALUES (?{', ?' * 14})",
            rows,
        )
        add_sentences(store, corpus, owned)
        note_change(store, corpus, len(new))


def note_change(store: Store, corpus: Corpus, count: int = 1) -> None:
    store.run("UPDATE corpora SET changes = changes + ? WHERE id = ?", count, corpus.number)


def changes(store: Store, corpus: Corpus) -> int:
    """How often a document of the corpus has been added or changed."""
    return int(store.value("SELECT changes FROM corpora WHERE id = ?", corpus.number))


def add_sentences(store: Store, corpus: Corpus, owned: Sequence[tuple[int, Sentence]]) -> None:
    """Each comes with its document's number."""
    last = store.value("SELECT seq FROM sqlite_sequence WHERE name = 'sentences'") or 0
    rows, instances = [], []
    for number, (document, s) in enumerate(owned, last + 1):
        start = None if s.document is None else s.start
        content = (s.id, start, s.text, parse_key(s), s.found, _given(s))
        rows.append((number, corpus.number, document, *content))
        if s.document is None:
            instances.append((number, s))
    store.run_many("INSERT INTO sentences VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    store.run(
        "INSERT INTO sentences_fts (rowid, text) SELECT id, text FROM sentences WHERE id > ?", last
    )
    store.run_many(
        "INSERT OR IGNORE INTO parses VALUES (?, ?, ?)",
        ((parse_key(s), GIVEN, dumps(s.parse)) for _, s in instances if s.parse),
    )
    add_mentions(store, corpus.number, instances)


def found_through(store: Store, corpus: Corpus, finder: bytes) -> int:
    """The last sentence whose mentions this very finder found."""
    sql = "SELECT found_through FROM corpora WHERE id = ? AND finder = ?"
    return int(store.value(sql, corpus.number, finder) or 0)


def texts_to_search(
    store: Store, corpus: Corpus, *, after: int, limit: int
) -> list[tuple[int, str, str | None]]:
    """Number, text and subject of the next sentences whose mentions are ours to find."""
    return store.rows(
        "SELECT s.id, text, subject FROM sentences s JOIN documents d ON d.id = document_id"
        " WHERE s.corpus_id = ? AND s.id > ? AND found ORDER BY s.id LIMIT ?",
        corpus.number,
        after,
        limit,
    )


def found_texts(store: Store, corpus: Corpus) -> Iterator[tuple[int, str]]:
    """The number and text of every sentence that came without mentions."""
    after = 0
    while rows := texts_to_search(store, corpus, after=after, limit=10_000):
        after = rows[-1][0]
        yield from (row[:2] for row in rows)


def replace_mentions(
    store: Store, corpus: Corpus, changed: Sequence[Sentence], *, finder: bytes, through: int
) -> None:
    """Pairs, their trees and their predictions go with the old mentions; corrections stay."""
    with store.writing():
        rewrite_mentions(store, corpus.number, changed)
        follow_mentions(store, changed)
        sql = "UPDATE corpora SET finder = ?, found_through = ? WHERE id = ?"
        store.run(sql, finder, through, corpus.number)


def unlisted(store: Store, numbers: Sequence[int]) -> list[int]:
    """Those of the sentences whose mentions were found with no list, and never corrected."""
    rows = store.rows(
        "SELECT s.id FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
        " JOIN corpora c ON c.id = s.corpus_id WHERE found AND c.entities IS NULL AND NOT EXISTS"
        " (SELECT 1 FROM corrections WHERE (sentence_id, key, current) = (s.id, ?, 1))",
        dumps(list(numbers)),
        MENTIONS_KEY,
    )
    return [number for (number,) in rows]


def lone_sentences(store: Store, corpus: Corpus) -> dict[int, int]:
    """Each that has no pair and is the whole of a text with no subject, with that text's number."""
    rows = store.rows(
        "SELECT s.id, d.id FROM sentences s JOIN documents d ON d.id = s.document_id"
        " WHERE s.corpus_id = ? AND d.subject IS NULL GROUP BY d.id HAVING count(*) = 1"
        " AND NOT EXISTS (SELECT 1 FROM pairs WHERE sentence_id = s.id)",
        corpus.number,
    )
    return dict(rows)


def add_found_mentions(store: Store, changed: Sequence[Sentence]) -> None:
    """Give sentences more mentions than the search found in them."""
    if not changed:
        return
    with store.writing():
        for sentence in changed:
            for (corpus,) in store.rows(
                "SELECT corpus_id FROM sentences WHERE id = ?", sentence.number
            ):
                rewrite_mentions(store, corpus, [sentence])
        follow_mentions(store, changed)


def _given(sentence: Sentence) -> str | None:
    if sentence.document is not None:
        return None
    given = present(
        tokens=sentence.tokens,
        partial=sentence.partial,
        not_predicates=sentence.not_predicates,
        trees=sentence.trees,
        category=sentence.category,
        layout=sentence.layout,
        parse=sentence.parse is not None,
    )
    if sentence.structures is not None:
        given["structures"] = [structure_json(structure) for structure in sentence.structures]
    return dumps(given)
