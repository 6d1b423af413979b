"""The user's own labels: a log kept apart from gold and from predictions, so it can be undone."""

from store.database import Store
from store.encoding import dump_structures
from store.errors import StoreError
from store.records import Corpus, Pair, Sentence, Side, Structure
from store.sentences import STRUCTURES_KEY


def correct_pair(
    store: Store, sentence: Sentence, pair: Pair, *, label: int, winner: Side | None
) -> None:
    if sentence.trees:
        raise StoreError("A line of trees takes its class from its file. Change it there.")
    _log(store, sentence.number, sentence.pair_key(pair), label, winner if label else None, None)


def correct_structures(store: Store, sentence: Sentence, structures: tuple[Structure, ...]) -> None:
    _log(store, sentence.number, STRUCTURES_KEY, None, None, dump_structures(structures))


def undo_correction(store: Store) -> str:
    """Take back the latest correction, and give the id of what it was about."""
    with store.writing():
        rows = store.rows(
            "DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections)"
            " RETURNING sentence_id, key"
        )
        if not rows:
            raise StoreError("There is no correction to undo.")
        store.run(
            "UPDATE corrections SET current = 1"
            " WHERE id = (SELECT max(id) FROM corrections WHERE sentence_id = ? AND key = ?)",
            *rows[0],
        )
    return f"{rows[0][0]}:{rows[0][1]}"


def winners_settled(store: Store, corpus: Corpus) -> set[str] | None:
    """The ids of the pairs whose label speaks for the winner too. None means all of them.

    A file that never names a winner does not say that there is none, but a correction does.
    """
    if store.rows(
        "SELECT 1 FROM pairs WHERE corpus_id = ? AND winner NOTNULL LIMIT 1", corpus.number
    ):
        return None
    return {name for (name,) in store.rows("SELECT sentence_id || ':' || key FROM corrections")}


def _log(store: Store, sentence: int, key: str, *values: int | str | None) -> None:
    with store.writing():
        sql = "UPDATE corrections SET current = 0 WHERE sentence_id = ? AND key = ?"
        store.run(sql, sentence, key)
        store.run(
            "INSERT INTO corrections (sentence_id, key, label, winner, structures)"
            " VALUES (?, ?, ?, ?, ?)",
            sentence,
            key,
            *values,
        )
