"""The schema, as numbered migrations. A released migration never changes.

Add another, and raise `MIGRATIONS` in `stamp.py`.
"""

from itertools import groupby
from sqlite3 import Connection

from sqlite_utils import Database
from sqlite_utils.migrations import Migrations

from cmpwb_store.identity import letters_key
from cmpwb_store.review_migration import settle_reviews
from cmpwb_store.stamp import APPLICATION_ID
from cmpwb_store.text_migration import rebuilt_text

migrations = Migrations("cmpwb")


def migrate(connection: Connection) -> None:
    migrations.apply(Database(connection, execute_plugins=False))


_FIRST = """
CREATE TABLE corpora (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    parser TEXT NOT NULL,
    entities TEXT,
    finder BLOB,
    found_through INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    source_id TEXT NOT NULL,
    digest BLOB NOT NULL,
    text_key BLOB NOT NULL,
    subject TEXT,
    meta TEXT NOT NULL,
    UNIQUE (corpus_id, digest)
);
CREATE TABLE sentences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    corpus_id INTEGER NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    source_id TEXT NOT NULL,
    start INTEGER,
    text TEXT NOT NULL,
    parse_key BLOB NOT NULL,
    found INTEGER NOT NULL,
    given TEXT
);
CREATE INDEX sentences_corpus ON sentences (corpus_id);
CREATE INDEX sentences_document ON sentences (document_id);
CREATE VIRTUAL TABLE sentences_fts USING fts5(text, content=sentences, content_rowid=id);
CREATE TABLE parses (
    parse_key BLOB NOT NULL,
    parser TEXT NOT NULL,
    words TEXT NOT NULL,
    PRIMARY KEY (parse_key, parser)
);
CREATE TABLE mentions (
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    position INTEGER NOT NULL,
    start INTEGER,
    end INTEGER,
    entity TEXT,
    PRIMARY KEY (sentence_id, position)
) WITHOUT ROWID;
CREATE INDEX mentions_entity ON mentions (entity COLLATE NOCASE);
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY,
    corpus_id INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    key TEXT NOT NULL,
    a INTEGER NOT NULL,
    b INTEGER NOT NULL,
    label INTEGER,
    winner TEXT,
    aspect TEXT,
    opinion TEXT,
    UNIQUE (sentence_id, key)
);
CREATE INDEX pairs_corpus ON pairs (corpus_id, sentence_id);
CREATE TABLE pair_trees (
    pair_id INTEGER NOT NULL REFERENCES pairs ON DELETE CASCADE,
    maker TEXT NOT NULL,
    trees TEXT NOT NULL,
    PRIMARY KEY (pair_id, maker)
);
CREATE TABLE models (
    name TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    card TEXT NOT NULL,
    file BLOB NOT NULL
);
CREATE TABLE predictions (
    pair_id INTEGER NOT NULL REFERENCES pairs ON DELETE CASCADE,
    model TEXT NOT NULL,
    score REAL NOT NULL,
    probability REAL NOT NULL,
    label INTEGER NOT NULL,
    winner TEXT,
    aspect TEXT,
    opinion TEXT,
    category TEXT,
    -- Copied from the pair, so that a sorted list is one walk along an index.
    corpus_id INTEGER NOT NULL,
    sentence_id INTEGER NOT NULL,
    -- Whether it differs from the label that came with the sentence, corrections aside.
    wrong INTEGER,
    PRIMARY KEY (pair_id, model)
) WITHOUT ROWID;
CREATE INDEX predictions_score ON predictions (model, corpus_id, score, sentence_id, probability);
CREATE INDEX predictions_doubt
    ON predictions (model, corpus_id, abs(probability - 0.5), sentence_id, probability);
CREATE INDEX predictions_wrong ON predictions (model, corpus_id, sentence_id, wrong) WHERE wrong;
CREATE TABLE predicted_structures (
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    model TEXT NOT NULL,
    structures TEXT NOT NULL,
    PRIMARY KEY (sentence_id, model)
);
CREATE TABLE predicate_types (
    sentence_id INTEGER NOT NULL,
    model TEXT NOT NULL,
    type TEXT NOT NULL,
    PRIMARY KEY (sentence_id, model, type),
    FOREIGN KEY (sentence_id, model) REFERENCES predicted_structures ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX predicate_types_type ON predicate_types (model, type);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    sentence_id INTEGER NOT NULL REFERENCES sentences ON DELETE CASCADE,
    key TEXT NOT NULL,
    label INTEGER,
    winner TEXT,
    structures TEXT,
    current INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX corrections_target ON corrections (sentence_id, key, current);
CREATE TABLE kernel_columns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kernel TEXT NOT NULL,
    trees BLOB NOT NULL,
    used INTEGER NOT NULL
);
CREATE TABLE kernel_rows (
    columns_id INTEGER NOT NULL REFERENCES kernel_columns ON DELETE CASCADE,
    tree BLOB NOT NULL,
    entries BLOB NOT NULL,
    PRIMARY KEY (columns_id, tree)
);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    key TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL,
    data_hash TEXT NOT NULL,
    versions TEXT NOT NULL,
    result TEXT
);
CREATE TABLE run_steps (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    step TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (run_id, step)
)
"""


@migrations(name="001_first_schema")
def _first_schema(db: Database) -> None:
    for statement in _FIRST.split(";"):
        db.execute(statement)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


_SECOND = """
ALTER TABLE documents ADD COLUMN full_text TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN labels TEXT;
-- Whether its file gave its id, and to no other row.
ALTER TABLE documents ADD COLUMN own_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE documents ADD COLUMN written BLOB;
-- Whether `digest` and `written` are still those of format 1. See store/identity.py.
ALTER TABLE documents ADD COLUMN format1 INTEGER NOT NULL DEFAULT 0;
CREATE INDEX documents_format1 ON documents (corpus_id) WHERE format1;
ALTER TABLE documents ADD COLUMN version_of INTEGER;
ALTER TABLE documents ADD COLUMN date_order TEXT;
CREATE INDEX documents_versions ON documents (version_of) WHERE version_of NOTNULL;
ALTER TABLE corpora ADD COLUMN date_column TEXT;
ALTER TABLE corpora ADD COLUMN brand_column TEXT;
-- What each column holds. It is NULL from a change of the documents until it is settled again.
ALTER TABLE corpora ADD COLUMN columns TEXT;
CREATE INDEX documents_source ON documents (corpus_id, source_id, written);
UPDATE documents SET format1 = 1 WHERE id NOT IN
    (SELECT document_id FROM sentences WHERE start IS NULL);
-- Format 1 did not say which ids a file gave, but a row's number is short and may follow a path.
UPDATE documents SET own_id = 1 WHERE format1
    AND (source_id GLOB '*[^0-9]*' OR length(source_id) > 7)
    AND rtrim(source_id, '0123456789') NOT GLOB '*.*:'
    AND (corpus_id, source_id) IN
    (SELECT corpus_id, source_id FROM documents GROUP BY 1, 2 HAVING count(DISTINCT text_key) = 1);
ALTER TABLE corrections ADD COLUMN claim TEXT;
CREATE TABLE layers (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    layer TEXT NOT NULL,
    model TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (document_id, layer, model)
);
-- The user's changes to the catalogue and the topics.
ALTER TABLE corpora ADD COLUMN edits TEXT;
CREATE TABLE corpus_layers (
    corpus_id INTEGER NOT NULL REFERENCES corpora ON DELETE CASCADE,
    layer TEXT NOT NULL,
    model TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (corpus_id, layer, model)
);
-- Format 1 named its bundled parser, where it is now known by its weights.
UPDATE parses SET parser = 'folder-47c28eedd46a67d8' WHERE parser = 'bundled';
-- These have no fingerprints, and are made again when they are asked for.
DELETE FROM predictions;
DELETE FROM predicate_types;
DELETE FROM predicted_structures;
DELETE FROM pair_trees
"""


@migrations(name="002_documents_and_layers")
def _documents_and_layers(db: Database) -> None:
    for statement in _SECOND.split(";"):
        db.execute(statement)
    sentences = db.conn.execute("SELECT document_id, start, text FROM sentences ORDER BY 1, id")
    db.conn.executemany(
        "UPDATE documents SET full_text = ?, written = ? WHERE id = ?",
        (
            (text, letters_key(text), document)
            for document, rows in groupby(sentences, lambda row: row[0])
            for text in [rebuilt_text(row[1:] for row in rows)]
        ),
    )


@migrations(name="003_audits")
def _audits(db: Database) -> None:
    db.execute(
        "CREATE TABLE audits (correction_id INTEGER PRIMARY KEY"
        " REFERENCES corrections ON DELETE CASCADE, reader TEXT NOT NULL)"
    )


@migrations(name="004_pair_classes")
def _pair_classes(db: Database) -> None:
    db.execute("ALTER TABLE pairs ADD COLUMN class TEXT")


@migrations(name="005_corrected_mentions")
def _corrected_mentions(db: Database) -> None:
    db.execute("ALTER TABLE corrections ADD COLUMN mentions TEXT")


_THIRD = """
-- Reviews whose ids come from one source have one series. See matching.py.
ALTER TABLE documents ADD COLUMN series INTEGER NOT NULL DEFAULT 0;
-- Both are made in signs.py, and are NULL for an instance.
ALTER TABLE documents ADD COLUMN review_key BLOB;
ALTER TABLE documents ADD COLUMN kin BLOB;
-- For a text that was stored apart from its edit. It takes the place of `version_of`.
ALTER TABLE documents ADD COLUMN superseded_by INTEGER;
DROP INDEX documents_versions;
CREATE INDEX documents_superseded ON documents (superseded_by) WHERE superseded_by NOTNULL;
CREATE INDEX documents_series ON documents (corpus_id, series);
CREATE INDEX documents_written ON documents (corpus_id, written);
CREATE INDEX documents_kin ON documents (corpus_id, kin);
CREATE INDEX documents_nameless ON documents (corpus_id) WHERE NOT own_id;
CREATE TABLE earlier_texts (
    document_id INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    written BLOB,
    full_text TEXT NOT NULL,
    meta TEXT NOT NULL,
    corrections TEXT NOT NULL
);
CREATE INDEX earlier_texts_document ON earlier_texts (document_id);
CREATE INDEX earlier_texts_written ON earlier_texts (written);
-- The columns that the user has named for reading files.
ALTER TABLE corpora ADD COLUMN named_columns TEXT;
-- `columns` is out of date while these two differ, and still serves those who read meanwhile.
ALTER TABLE corpora ADD COLUMN changes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE corpora ADD COLUMN settled INTEGER;
UPDATE corpora SET settled = 0 WHERE columns NOTNULL
"""


@migrations(name="006_one_rule_of_identity")
def _one_rule_of_identity(db: Database) -> None:
    for statement in _THIRD.split(";"):
        db.execute(statement)
    settle_reviews(db.conn)
