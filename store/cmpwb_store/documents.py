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


class Cleaned(NamedTuple):
    """A record as it was read, with its cleaned text and its sentences.

    `version_of` is the number of a stored review that has its id and another text.
    """

    record: Record
    text: str
    sentences: Sequence[Sentence]
    version_of: int | None = None


def add_documents(
    store: Store, corpus: Corpus, new: Mapping[bytes, Cleaned], date_order: Order | None = None
) -> None:
    """Each comes under its `record_digest`, which the corpus must not have yet."""
    owned = []
    with store.writing():
        for key, (record, text, sentences, version_of) in new.items():
            document = store.value(
                "INSERT INTO documents (corpus_id, source_id, digest, written, text_key, subject,"
                " meta, full_text, labels, version_of, own_id, date_order)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                *(corpus.number, record.id, key, written_key(record.text), wording_key(sentences)),
                *(record.subject, dumps(record.meta), text, record.labels and dumps(record.labels)),
                *(version_of, version_of is not None, date_order),
            )
            owned += [(document, sentence) for sentence in sentences]
        if new:
            add_sentences(store, corpus, owned)
            unsettle_columns(store, corpus)


def unsettle_columns(store: Store, corpus: Corpus) -> None:
    store.run("UPDATE corpora SET columns = NULL WHERE id = ? AND columns NOTNULL", corpus.number)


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
