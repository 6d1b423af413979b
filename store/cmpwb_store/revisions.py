"""Changing a stored review. Its corrections stay, and what a model said of it goes."""

import json
from collections import defaultdict
from collections.abc import Mapping

from cmpwb_store.corrections import move_corrections
from cmpwb_store.database import Store
from cmpwb_store.documents import Cleaned, add_sentences
from cmpwb_store.encoding import dumps
from cmpwb_store.identity import wording_key
from cmpwb_store.records import Corpus
from cmpwb_store.sentences import sentence_stem
from cmpwb_store.signs import review_keys

_CORRECTION = "current, id, key, label, winner, structures, claim, mentions"


def set_subject(store: Store, corpus: Corpus, document: int, subject: str | None) -> None:
    store.run("UPDATE documents SET subject = ? WHERE id = ?", subject, document)
    store.run("DELETE FROM layers WHERE document_id = ?", document)
    own = "SELECT id FROM sentences WHERE document_id = ?"
    pairs = f"SELECT id FROM pairs WHERE sentence_id IN ({own})"
    for table in ("predictions", "pair_trees"):
        store.run(f"DELETE FROM {table} WHERE pair_id IN ({pairs})", document)
    store.run(f"DELETE FROM predicted_structures WHERE sentence_id IN ({own})", document)
    store.run("UPDATE corpora SET found_through = 0 WHERE id = ?", corpus.number)


def set_id(store: Store, document: int, source: str, series: int) -> None:
    """For a review that first came with no id of its own."""
    store.run(
        "UPDATE sentences SET source_id = ?2 || substr(source_id,"
        " 1 + (SELECT length(source_id) FROM documents WHERE id = ?1)) WHERE document_id = ?1",
        *(document, source),
    )
    sql = "UPDATE documents SET source_id = ?, own_id = 1, series = ? WHERE id = ?"
    store.run(sql, source, series, document)


def renew_keys(store: Store, document: int) -> None:
    sql = "SELECT text_key, full_text, subject, meta FROM documents WHERE id = ?"
    [(wording, text, subject, meta)] = store.rows(sql, document)
    store.run(
        "UPDATE documents SET review_key = ?1, kin = ?2 WHERE id = ?3 OR superseded_by = ?3",
        *review_keys(wording, text, subject, json.loads(meta), document),
        document,
    )


def reinstate(store: Store, document: int) -> None:
    """The reverse of `supersede`."""
    store.run(
        "DELETE FROM earlier_texts WHERE (document_id, written) ="
        " (SELECT superseded_by, written FROM documents WHERE id = ?)",
        document,
    )
    store.run("UPDATE documents SET superseded_by = NULL WHERE id = ?", document)
    renew_keys(store, document)


def replace_text(store: Store, corpus: Corpus, document: int, new: Cleaned) -> int:
    """Give a document a new text, and keep the old one among its earlier texts.

    An unchanged sentence keeps its number and its corrections. The result is how many corrections
    were about sentences that are gone. They wait with the old text, in case a sentence comes back.
    """
    own = "SELECT id, text FROM sentences WHERE document_id = ? ORDER BY id"
    old = store.rows(own, document)
    unchanged = defaultdict(list)
    for number, text in reversed(old):
        unchanged[text].append(number)
    kept, added = set(), []
    for sentence in new.sentences:
        if unchanged[sentence.text]:
            kept.add(number := unchanged[sentence.text].pop())
            sql = "UPDATE sentences SET source_id = ?, start = ? WHERE id = ?"
            store.run(sql, sentence.id, sentence.start, number)
        else:
            added.append((document, sentence))
    add_sentences(store, corpus, added)
    gone = {number: text for number, text in old if number not in kept}
    heirs = {sentence_stem(text): n for n, text in store.rows(own, document) if n not in gone}
    for number, text in gone.items():
        if heir := heirs.get(sentence_stem(text)):
            move_corrections(store, number, heir)
    _restore_corrections(store, document, heirs)
    waiting = [
        (sentence_stem(text), *correction)
        for number, text in gone.items()
        for correction in store.rows(
            f"SELECT {_CORRECTION} FROM corrections WHERE sentence_id = ?", number
        )
    ]
    store.run(
        "INSERT INTO earlier_texts SELECT id, written, full_text, meta, ? FROM documents"
        " WHERE id = ?",
        *(dumps(waiting), document),
    )
    sql = "INSERT INTO sentences_fts (sentences_fts, rowid, text) VALUES ('delete', ?, ?)"
    store.run_many(sql, gone.items())
    store.run_many("DELETE FROM sentences WHERE id = ?", ((number,) for number in gone))
    store.run("DELETE FROM layers WHERE document_id = ?", document)
    sql = "UPDATE documents SET full_text = ?, text_key = ? WHERE id = ?"
    store.run(sql, new.text, wording_key(new.sentences), document)
    return sum(1 for _, current, *_ in waiting if current)


def _restore_corrections(store: Store, document: int, sentences: Mapping[str, int]) -> None:
    sql = "SELECT rowid, corrections FROM earlier_texts WHERE document_id = ?"
    for row, held in store.rows(sql, document):
        waiting = json.loads(held)
        for stem, *correction in waiting:
            if number := sentences.get(stem):
                marks = ", ?" * len(correction)
                sql = f"INSERT INTO corrections (sentence_id, {_CORRECTION}) VALUES (?{marks})"
                store.run(sql, number, *correction)
                move_corrections(store, number, number)
        left = [each for each in waiting if each[0] not in sentences]
        store.run("UPDATE earlier_texts SET corrections = ? WHERE rowid = ?", dumps(left), row)
