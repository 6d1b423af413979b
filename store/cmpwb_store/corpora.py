"""Corpora: making, finding, counting and deleting them."""

import json
from itertools import groupby
from typing import Any

from cmpwb_store.cells import LONGEST
from cmpwb_store.columns import Column, default_brand_column, default_date_column, settled_column
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.errors import StoreError
from cmpwb_store.records import Corpus, Json

_SELECT = "SELECT id, name, parser, entities, date_column, brand_column, columns FROM corpora"


def _corpus(row: Any) -> Corpus:
    number, name, parser, entities, dates, brands, settled = row
    columns = columns_from(settled)
    named = dates or default_date_column(columns), brands or default_brand_column(columns)
    return Corpus(number, name, parser, entities and json.loads(entities), *named, columns)


def columns_from(settled: str | None) -> dict[str, Column]:
    return {name: Column._make(fields) for name, fields in json.loads(settled or "{}").items()}


def list_corpora(store: Store) -> list[Corpus]:
    return [_corpus(row) for row in store.rows(f"{_SELECT} ORDER BY name")]


def get_corpus(store: Store, name: str) -> Corpus:
    if rows := store.rows(f"{_SELECT} WHERE name = ?", name):
        return _corpus(rows[0])
    names = ", ".join(corpus.name for corpus in list_corpora(store))
    remedy = f"It has: {names}" if names else "Add one with `cmpwb ingest`, or try `cmpwb demo`"
    raise StoreError(f"There is no corpus {name!r} in {store.path}. {remedy}.")


def corpus_of_sentence(store: Store, number: int) -> Corpus | None:
    rows = store.rows(
        f"{_SELECT} WHERE id = (SELECT corpus_id FROM sentences WHERE id = ?)", number
    )
    return _corpus(rows[0]) if rows else None


def ensure_corpus(store: Store, name: str, *, parser: str) -> Corpus:
    with store.writing():
        if not store.rows("SELECT 1 FROM corpora WHERE name = ?", name):
            store.run("INSERT INTO corpora (name, parser) VALUES (?, ?)", name, parser)
    return get_corpus(store, name)


def update_corpus(store: Store, corpus: Corpus) -> None:
    entities = None if corpus.entities is None else dumps(corpus.entities)
    sql = "UPDATE corpora SET parser = ?, entities = ? WHERE id = ?"
    store.run(sql, corpus.parser, entities, corpus.number)


def subjects(store: Store, corpus: Corpus) -> list[str]:
    sql = "SELECT DISTINCT subject FROM documents WHERE corpus_id = ? AND subject IS NOT NULL"
    return sorted(subject for (subject,) in store.rows(sql, corpus.number))


def holds_trees(store: Store, corpus: Corpus) -> bool | None:
    """Whether the corpus is lines of trees and not text. None while it is empty."""
    sql = "SELECT given ->> 'trees' IS NOT NULL FROM sentences WHERE corpus_id = ? LIMIT 1"
    found = store.value(sql, corpus.number)
    return None if found is None else bool(found)


def holds_reviews(store: Store, corpus: Corpus) -> bool:
    """Whether it begins with whole texts that have a subject or several sentences."""
    sql = (
        "SELECT min(start NOTNULL) AND max(start > 0 OR subject NOTNULL) FROM (SELECT start,"
        " subject FROM sentences s JOIN documents d ON d.id = document_id WHERE s.corpus_id = ?"
        " LIMIT 200)"
    )
    return bool(store.value(sql, corpus.number))


def has_classes(store: Store, corpus: Corpus) -> bool:
    """Whether any pair of its text has a class."""
    sql = "SELECT 1 FROM pairs WHERE corpus_id = ? AND class NOTNULL LIMIT 1"
    return bool(store.rows(sql, corpus.number))


def describe_corpus(store: Store, corpus: Corpus) -> Json:
    counts = {
        "documents": "documents WHERE corpus_id = ?",
        "sentences": "sentences WHERE corpus_id = ?",
        "parsed": "sentences s WHERE corpus_id = ?"
        " AND EXISTS (SELECT 1 FROM parses p WHERE p.parse_key = s.parse_key)",
        "pairs": "pairs WHERE corpus_id = ?",
        "labelled": "pairs p WHERE corpus_id = ? AND (coalesce(label, class) NOTNULL"
        " OR key = 'tree' AND"
        " (SELECT given ->> 'category' FROM sentences WHERE id = p.sentence_id) NOTNULL)",
        "corrections": "corrections c CROSS JOIN sentences s ON s.id = c.sentence_id"
        " WHERE current AND corpus_id = ?",
    }
    return {
        "name": corpus.name,
        **{n: store.value(f"SELECT count(*) FROM {q}", corpus.number) for n, q in counts.items()},
        "parser": corpus.parser,
        "entities": None if corpus.entities is None else len(corpus.entities),
    }


def delete_corpus(store: Store, corpus: Corpus) -> None:
    with store.writing():
        store.run(
            "INSERT INTO sentences_fts (sentences_fts, rowid, text)"
            " SELECT 'delete', id, text FROM sentences WHERE corpus_id = ?",
            corpus.number,
        )
        store.run("DELETE FROM corpora WHERE id = ?", corpus.number)
        store.run("DELETE FROM parses WHERE parse_key NOT IN (SELECT parse_key FROM sentences)")


def meta_columns(store: Store, corpus: Corpus) -> list[str]:
    sql = "SELECT DISTINCT key FROM documents, json_each(meta) WHERE corpus_id = ?"
    return [name for (name,) in store.rows(sql, corpus.number)]


def name_columns(store: Store, corpus: Corpus, dates: str | None, brands: str | None) -> None:
    """None leaves a choice as it was."""
    store.run(
        "UPDATE corpora SET date_column = coalesce(?, date_column), settled = NULL,"
        " brand_column = coalesce(?, brand_column) WHERE id = ?",
        dates,
        brands,
        corpus.number,
    )


def named_columns(store: Store, name: str) -> Json:
    """What the user has said of this corpus's files, such as which column holds the subject."""
    named: Json = json.loads(
        store.value("SELECT named_columns FROM corpora WHERE name = ?", name) or "{}"
    )
    return named


def remember_columns(store: Store, corpus: Corpus, named: Json) -> None:
    store.run("UPDATE corpora SET named_columns = ? WHERE id = ?", dumps(named), corpus.number)


def settle_columns(store: Store, corpus: Corpus) -> Corpus:
    """Work out what each column holds, if the documents have changed since that was last done."""
    unsettled = "SELECT date_column FROM corpora WHERE id = ? AND settled IS NOT changes"
    for (dates,) in store.rows(unsettled, corpus.number):
        with store.writing():
            cells = store.connection.execute(
                "SELECT key, iif(type IN ('integer', 'real', 'text') AND length(value) <= ?,"
                " value, ''), date_order, count(*) FROM documents, json_each(meta)"
                " WHERE corpus_id = ? GROUP BY 1, 2, 3 ORDER BY 1, 2, 3",
                (LONGEST, corpus.number),
            )
            columns = {
                name: settled_column(name, (row[1:] for row in rows), dates=name == dates)
                for name, rows in groupby(cells, lambda row: row[0])
            }
            sql = "UPDATE corpora SET columns = ?, settled = changes WHERE id = ?"
            store.run(sql, dumps(columns), corpus.number)
    return get_corpus(store, corpus.name)
