"""Joining two stored documents as one review. A migration does it too, so it needs no `Store`."""

import sqlite3


def supersede(db: sqlite3.Connection, old: int, new: int) -> None:
    """Both stay, and only the new one is counted."""
    db.execute(
        "UPDATE documents SET superseded_by = ?2,"
        " review_key = (SELECT review_key FROM documents WHERE id = ?2)"
        " WHERE id = ?1 OR superseded_by = ?1",
        (old, new),
    )
    db.execute("UPDATE earlier_texts SET document_id = ?2 WHERE document_id = ?1", (old, new))
    db.execute(
        "INSERT INTO earlier_texts SELECT ?2, written, full_text, meta, '[]' FROM documents"
        " WHERE id = ?1",
        (old, new),
    )
