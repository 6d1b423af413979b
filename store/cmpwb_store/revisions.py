"""Changing a stored review. Its corrections stay, and what a model said of it goes."""

from collections import defaultdict
from collections.abc import Sequence

from cmpwb_store.corrections import move_corrections
from cmpwb_store.database import Store
from cmpwb_store.documents import Cleaned, add_sentences
from cmpwb_store.encoding import dumps
from cmpwb_store.identity import wording_key
from cmpwb_store.records import Corpus
from cmpwb_store.sentences import sentence_stem

_AMONG = "IN (SELECT value FROM json_each(?))"


def set_subject(store: Store, corpus: Corpus, document: int, subject: str | None) -> None:
    store.run("UPDATE documents SET subject = ? WHERE id = ?", subject, document)
    store.run("DELETE FROM layers WHERE document_id = ?", document)
    own = "SELECT id FROM sentences WHERE document_id = ?"
    pairs = f"SELECT id FROM pairs WHERE sentence_id IN ({own})"
    for table in ("predictions", "pair_trees"):
        store.run(f"DELETE FROM {table} WHERE pair_id IN ({pairs})", document)
    store.run(f"DELETE FROM predicted_structures WHERE sentence_id IN ({own})", document)
    store.run("UPDATE corpora SET found_through = 0 WHERE id = ?", corpus.number)


def replace_text(
    store: Store, corpus: Corpus, document: int, new: Cleaned, versions: Sequence[int]
) -> int:
    """Give a document a new text, and delete its other `versions`.

    An unchanged sentence keeps its number, and takes the corrections that it had in any version.
    The result is how many corrections were about sentences that are gone.
    """
    old = store.rows(
        f"SELECT id, document_id, text FROM sentences WHERE document_id {_AMONG} ORDER BY id",
        dumps([document, *versions]),
    )
    unchanged = defaultdict(list)
    for number, owner, text in reversed(old):
        if owner == document:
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
    gone = {number: text for number, _, text in old if number not in kept}
    current = store.rows("SELECT id, text FROM sentences WHERE document_id = ?", document)
    heirs = {sentence_stem(text): number for number, text in current if number not in gone}
    for number, text in gone.items():
        if heir := heirs.get(sentence_stem(text)):
            move_corrections(store, number, heir)
    sql = f"SELECT count(*) FROM corrections WHERE current AND sentence_id {_AMONG}"
    lost = int(store.value(sql, dumps(list(gone))))
    sql = "INSERT INTO sentences_fts (sentences_fts, rowid, text) VALUES ('delete', ?, ?)"
    store.run_many(sql, gone.items())
    store.run(f"DELETE FROM sentences WHERE id {_AMONG}", dumps(list(gone)))
    store.run(f"DELETE FROM documents WHERE id {_AMONG}", dumps(list(versions)))
    store.run("DELETE FROM layers WHERE document_id = ?", document)
    sql = "UPDATE documents SET full_text = ?, text_key = ?, version_of = NULL WHERE id = ?"
    store.run(sql, new.text, wording_key(new.sentences), document)
    return lost
