"""Layers that belong to a whole document, each kept as JSON under its component's fingerprint."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from cmpwb_store.claims import Review
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Corpus
from cmpwb_store.reviews import REVIEW_FIELDS, review_maker


def unlayered(store: Store, numbers: Sequence[int], fingerprint: str) -> list[int]:
    rows = store.rows(
        "SELECT n.value FROM json_each(?) n WHERE NOT EXISTS"
        " (SELECT 1 FROM layers WHERE document_id = n.value AND fingerprint = ?)",
        dumps(list(numbers)),
        fingerprint,
    )
    return [number for (number,) in rows]


def add_layers(
    store: Store,
    layer: str,
    model: str,
    fingerprint: str,
    values: Iterable[tuple[int, str, str | None, Any]],
) -> None:
    """Each value comes with its document's number, text and subject, and replaces this model's
    last answer. It is dropped if another process has changed the text or the subject meanwhile.
    """
    store.run_many(
        "INSERT OR REPLACE INTO layers SELECT id, ?, ?, ?, ? FROM documents"
        " WHERE id = ? AND full_text = ? AND subject IS ?",
        ((layer, model, fingerprint, dumps(value), *document) for *document, value in values),
    )


def load_layers(
    store: Store, numbers: Sequence[int], fingerprint: str, *, unless: Any = None
) -> Iterator[tuple[Review, Any]]:
    """In the order of `numbers`. Documents whose value is `unless` are passed over quickly."""
    review = review_maker(store)
    for start in range(0, len(numbers), 5000):
        for *fields, value in store.rows(
            f"SELECT {REVIEW_FIELDS}, l.value FROM json_each(?) n"
            " CROSS JOIN layers l ON document_id = n.value AND fingerprint = ? AND l.value != ?"
            " CROSS JOIN documents d ON d.id = document_id GROUP BY n.key ORDER BY n.key",
            dumps(list(numbers[start : start + 5000])),
            fingerprint,
            dumps(unless),
        ):
            yield review(fields), json.loads(value)


def has_unlayered(store: Store, corpus: Corpus, fingerprint: str) -> bool:
    return bool(
        store.rows(
            "SELECT 1 FROM documents d WHERE corpus_id = ? AND NOT EXISTS"
            " (SELECT 1 FROM layers WHERE document_id = d.id AND fingerprint = ?) LIMIT 1",
            corpus.number,
            fingerprint,
        )
    )
