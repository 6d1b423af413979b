"""Format 2 kept every text that came under one id. This tells its edits from its strangers."""

import json
import sqlite3
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

from cmpwb_store.columns import date_orders
from cmpwb_store.rows import counts_rows
from cmpwb_store.signs import Signs, edit_weight, review_keys, signs_of
from cmpwb_store.superseding import supersede

_REVIEW = "id NOT IN (SELECT document_id FROM sentences WHERE start ISNULL)"


class _Version(NamedTuple):
    number: int
    source: str
    text: str
    signs: Signs


def settle_reviews(db: sqlite3.Connection) -> None:
    """No row goes. A text that an edit has overtaken stays, and is no longer counted."""
    rows = db.execute(
        f"SELECT id, text_key, full_text, subject, meta FROM documents WHERE {_REVIEW}"
    )
    keys = [
        (*review_keys(key, text, own, json.loads(meta), n), n) for n, key, text, own, meta in rows
    ]
    db.executemany("UPDATE documents SET review_key = ?, kin = ? WHERE id = ?", keys)
    for (corpus,) in db.execute("SELECT id FROM corpora").fetchall():
        _settle_order(db, corpus)
        _settle_versions(db, corpus)


def _settle_order(db: sqlite3.Connection, corpus: int) -> None:
    """Which file a row came from was not kept, so its dates are read as they were before."""
    unsaid = "corpus_id = ? AND date_order ISNULL"
    metas = db.execute(f"SELECT meta FROM documents WHERE {unsaid}", (corpus,))
    orders = date_orders(json.loads(meta) for (meta,) in metas)
    said = "SELECT DISTINCT date_order FROM documents WHERE corpus_id = ? AND date_order NOTNULL"
    if len(orders := orders | {order for (order,) in db.execute(said, (corpus,))}) == 1:
        db.execute(f"UPDATE documents SET date_order = ? WHERE {unsaid}", (*orders, corpus))


def _settle_versions(db: sqlite3.Connection, corpus: int) -> None:
    rows = db.execute(
        "SELECT id, source_id, full_text, subject, meta FROM documents WHERE corpus_id = ? AND"
        " (version_of NOTNULL OR id IN (SELECT version_of FROM documents)) ORDER BY source_id, id",
        (corpus,),
    )
    versions = [_Version(n, name, text, signs_of(s, json.loads(m))) for n, name, text, s, m in rows]
    # The second texts of all ids are weighed together, as one file would be, and then the third.
    rounds = defaultdict(list)
    for _, group in groupby(versions, lambda version: version.source):
        first, *later = group
        for series, new in enumerate(later, 1):
            weight = edit_weight(new.signs, first.signs, new.text, first.text)
            rounds[series].append((first, new, weight))
    newest: dict[int, _Version] = {}
    for series, cast in sorted(rounds.items()):
        silent = [new.source for _, new, weight in cast if weight == 0]
        weights = [weight for *_, weight in cast]
        shared = sum(w or -1 for w in weights) >= 0 or (
            -1 not in weights and not counts_rows(silent)
        )
        for first, new, weight in cast:
            if shared and weight >= 0:
                old = newest.get(first.number, first)
                old, new = (new, old) if new.signs.age(None, old.signs, None) < 0 else (old, new)
                newest[first.number] = new
                supersede(db, old.number, new.number)
            else:
                db.execute("UPDATE documents SET series = ? WHERE id = ?", (series, new.number))
