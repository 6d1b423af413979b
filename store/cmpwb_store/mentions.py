"""Writing a sentence's mentions, and the pairs that they make."""

from collections.abc import Sequence

from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps
from cmpwb_store.parses import GIVEN, parse_key
from cmpwb_store.records import Sentence


def add_mentions(store: Store, corpus: int, numbered: Sequence[tuple[int, Sentence]]) -> None:
    store.run_many(
        "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)",
        (
            (number, position, *(mention.span or (None, None)), mention.entity)
            for number, sentence in numbered
            for position, mention in enumerate(sentence.mentions or ())
        ),
    )
    store.run_many(
        "INSERT INTO pairs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (corpus, number, sentence.pair_key(pair), *pair)
            for number, sentence in numbered
            for pair in sentence.all_pairs()
        ),
    )


def rewrite_mentions(store: Store, corpus: int, changed: Sequence[Sentence]) -> None:
    """Pairs, their trees and their predictions go with the old mentions."""
    for table in ("mentions", "pairs"):
        sql = f"DELETE FROM {table} WHERE sentence_id = ?"
        store.run_many(sql, ((sentence.number,) for sentence in changed))
    add_mentions(store, corpus, [(sentence.number, sentence) for sentence in changed])


def set_mentions(store: Store, sentence: Sentence) -> None:
    """Give one stored sentence these mentions and pairs, and drop what came of the old ones."""
    number, key = sentence.number, parse_key(sentence)
    sql = "UPDATE sentences SET parse_key = ? WHERE id = ? RETURNING corpus_id, document_id"
    [(corpus, document)] = store.rows(sql, key, number)
    rewrite_mentions(store, corpus, [sentence])
    store.run("DELETE FROM predicted_structures WHERE sentence_id = ?", number)
    if sentence.parse:
        store.run(
            "INSERT OR IGNORE INTO parses VALUES (?, ?, ?)", key, GIVEN, dumps(sentence.parse)
        )
    if not sentence.found:
        # The reader is shown the mentions that a file gave.
        store.run("DELETE FROM layers WHERE document_id = ?", document)


def search_again(store: Store, sentence: int) -> None:
    """Have the mentions of this sentence, and of those after it, found anew."""
    store.run(
        "UPDATE corpora SET found_through = min(found_through, ?1 - 1)"
        " WHERE id = (SELECT corpus_id FROM sentences WHERE id = ?1 AND found)",
        sentence,
    )
