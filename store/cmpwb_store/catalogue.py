"""What a whole corpus knows: its catalogue and topics, their sources, and the user's edits."""

import hashlib
import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from cmpwb_store.browse import phrase
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Corpus


class Subject(NamedTuple):
    """A value of the subject column, with the brand that most of its reviews give."""

    reviews: int
    brand: str | None = None


@dataclass
class Edits:
    """What the user has said. It is about words, so it outlives any reading of the corpus.

    `names` maps the key of a spelling to a name, and `topics` the key of an aspect to a topic.
    `defined` has the words of each topic that the user added. The other three are by name.
    An empty brand or successor says that there is none.
    """

    names: dict[str, str] = field(default_factory=dict)
    kinds: dict[str, str] = field(default_factory=dict)
    brands: dict[str, str] = field(default_factory=dict)
    successors: dict[str, str] = field(default_factory=dict)
    topics: dict[str, str] = field(default_factory=dict)
    defined: dict[str, list[str]] = field(default_factory=dict)


def load_edits(store: Store, corpus: Corpus) -> Edits:
    saved = store.value("SELECT edits FROM corpora WHERE id = ?", corpus.number)
    return Edits(**json.loads(saved or "{}"))


@contextmanager
def editing(store: Store, corpus: Corpus) -> Iterator[Edits]:
    """The edits are saved if the block succeeds."""
    with store.writing():
        yield (edits := load_edits(store, corpus))
        store.run("UPDATE corpora SET edits = ? WHERE id = ?", dumps(asdict(edits)), corpus.number)


def load_corpus_layer(store: Store, corpus: Corpus, layer: str, fingerprint: str) -> Any:
    sql = "SELECT value FROM corpus_layers WHERE corpus_id = ? AND layer = ? AND fingerprint = ?"
    return json.loads(store.value(sql, corpus.number, layer, fingerprint) or "null")


def save_corpus_layer(
    store: Store, corpus: Corpus, layer: str, model: str, fingerprint: str, value: Any
) -> None:
    """A store that is read-only keeps nothing, and the layer is made again next time."""
    store.run_if_writable(
        "INSERT OR REPLACE INTO corpus_layers SELECT id, ?, ?, ?, ? FROM corpora WHERE id = ?",
        *(layer, model, fingerprint, dumps(value), corpus.number),
    )


def subject_counts(store: Store, corpus: Corpus) -> dict[str, Subject]:
    brands: dict[str, Counter[str]] = defaultdict(Counter)
    for subject, brand, count in store.rows(
        "SELECT subject, (SELECT value FROM json_each(meta) WHERE key = ?), count(*) FROM documents"
        " WHERE corpus_id = ? AND subject NOTNULL GROUP BY 1, 2",
        corpus.brand_column,
        corpus.number,
    ):
        brands[subject][" ".join(str(brand or "").split())] += count
    return {
        subject: Subject(counts.total(), next((b for b, _ in counts.most_common() if b), None))
        for subject, counts in brands.items()
    }


def readings_digest(store: Store, corpus: Corpus, fingerprint: str) -> str:
    """Of the corpus's texts, subjects and brands, and of the names and claims stored for them."""
    total = hashlib.blake2b(digest_size=12)
    for (row,) in store.connection.execute(
        "SELECT CAST(hex(text_key) || coalesce(subject, '') || meta || coalesce((SELECT value"
        " FROM layers WHERE document_id = d.id AND fingerprint = ?), '') AS BLOB)"
        " FROM documents d WHERE corpus_id = ? ORDER BY digest",
        (fingerprint, corpus.number),
    ):
        total.update(row)
    return total.hexdigest()


def sentences_with(
    store: Store, corpus: Corpus, words: str, most: int, *, same_case: bool = False
) -> list[str]:
    """The first sentences that have these words in a row."""
    if not re.search(r"[^\W_]", words):
        return []
    rows = store.rows(
        "SELECT s.text FROM sentences_fts f CROSS JOIN sentences s ON s.id = f.rowid"
        " WHERE sentences_fts MATCH ?1 AND corpus_id = ?2 AND instr(s.text, ?3)"
        " AND f.rowid >= (SELECT min(id) FROM sentences WHERE corpus_id = ?2)"
        " AND f.rowid <= (SELECT max(id) FROM sentences WHERE corpus_id = ?2) LIMIT ?4",
        phrase(words),
        corpus.number,
        words if same_case else "",
        most,
    )
    return [text for (text,) in rows]


def documents_with(store: Store, corpus: Corpus, phrases: Iterable[str]) -> dict[int, int]:
    """The documents that have any of the phrases, each with a sentence that has one.

    A phrase that ends in `*` matches any ending of its last word.
    """
    query = " OR ".join(phrase(words) + "*" * words.endswith("*") for words in phrases)
    rows = store.rows(
        "SELECT document_id, min(s.id) FROM sentences_fts f CROSS JOIN sentences s"
        " ON s.id = f.rowid WHERE sentences_fts MATCH ? AND corpus_id = ? GROUP BY 1",
        query or '""',
        corpus.number,
    )
    return dict(rows)


def sentence_texts(store: Store, numbers: Collection[int]) -> dict[int, str]:
    sql = "SELECT s.id, text FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
    return dict(store.rows(sql, dumps(list(numbers))))
