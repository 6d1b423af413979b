"""The user's own labels: a log kept apart from gold and from predictions, so it can be undone."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from store.claims import Claim, claim_from
from store.database import Store
from store.encoding import dump_structures, dumps
from store.errors import StoreError
from store.records import Corpus, Pair, Sentence, Side, Span, Structure, key_spans
from store.reviews import sentence_at
from store.sentences import STRUCTURES_KEY


def correct_pair(
    store: Store, sentence: Sentence, pair: Pair, *, label: int, winner: Side | None
) -> None:
    if sentence.trees:
        raise StoreError("A line of trees takes its class from its file. Change it there.")
    _log(
        store,
        sentence.number,
        sentence.pair_key(pair),
        label,
        winner if label else None,
        None,
        None,
    )


def correct_structures(store: Store, sentence: Sentence, structures: tuple[Structure, ...]) -> None:
    _log(store, sentence.number, STRUCTURES_KEY, None, None, dump_structures(structures), None)


def correct_claim(store: Store, document: int, name: str, about: Claim, now: Claim | None) -> None:
    """`about` is the model's claim, `name` its id, and `now` what holds instead, if anything.

    It is tied to the sentence and to the two sides' words, so it outlives a new reader or list.
    """
    at = about.quote_start if about.cue_start is None else about.cue_start
    number, whole = sentence_at(store, document, at)
    sides = sorted("" if p.subject else (p.text or p.name).casefold() for p in about[2:4])
    key = f"claim {dumps([*sides, about.relation == 'replaces', about.aspect.casefold()])}"
    shift = -whole.start
    record = dumps([name, about.shifted(shift), now and now.shifted(shift)])
    _log(store, number, key, None, None, None, record)


class Correction(NamedTuple):
    """Of a pair, with its `label` and `winner`, or else `about` a claim.

    Offsets count from the start of the sentence.
    """

    document: int
    sentence: int
    key: str
    label: int | None
    winner: Side | None
    about: Claim | None
    now: Claim | None

    @property
    def pair_id(self) -> str:
        return f"{self.sentence}:{self.key}"


def current_corrections(store: Store, corpus: Corpus) -> list[Correction]:
    """Oldest first. A pair's is among them whether or not it is a pair still."""
    found = []
    for *fields, record in store.rows(
        "SELECT document_id, sentence_id, key, label, winner, claim FROM corrections c"
        " CROSS JOIN sentences s ON s.id = sentence_id"
        " WHERE current AND structures IS NULL AND corpus_id = ? ORDER BY c.id",
        corpus.number,
    ):
        claims = json.loads(record)[1:] if record else (None, None)
        found.append(Correction._make((*fields, *(c and claim_from(c) for c in claims))))
    return found


def move_corrections(store: Store, sentence: int, heir: int) -> None:
    """To a sentence with the same words at the same offsets."""
    store.run("UPDATE corrections SET sentence_id = ? WHERE sentence_id = ?", heir, sentence)
    _keep_latest(store, heir)


def follow_mentions(store: Store, sentences: Sequence[Sentence]) -> None:
    """Tie each pair's correction to the new mentions that overlap the words that it was about."""
    numbered = {sentence.number: sentence for sentence in sentences}
    for correction, number, key in store.rows(
        "SELECT id, sentence_id, key FROM corrections"
        " WHERE label NOTNULL AND sentence_id IN (SELECT value FROM json_each(?))",
        dumps(list(numbered)),
    ):
        sentence = numbered[number]
        a, b = (_position(sentence, span) for span in key_spans(key))
        if 0 <= a < b:
            sql = "UPDATE corrections SET key = ? WHERE id = ?"
            store.run(sql, sentence.pair_key(Pair(a, b)), correction)
            _keep_latest(store, number)


def _position(sentence: Sentence, words: Span | None) -> int:
    for position, (span, _) in enumerate(sentence.mentions or ()):
        if span.overlaps(words) if span and words else span == words:
            return position
    return -1


def _keep_latest(store: Store, sentence: int) -> None:
    store.run(
        "UPDATE corrections SET current = id IN"
        " (SELECT max(id) FROM corrections WHERE sentence_id = ?1 GROUP BY key)"
        " WHERE sentence_id = ?1",
        sentence,
    )


def undo_correction(store: Store) -> str:
    """Take back the latest correction, and give the id of what it was about."""
    with store.writing():
        rows = store.rows(
            "DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections)"
            " RETURNING sentence_id, key, claim ->> 0"
        )
        if not rows:
            raise StoreError("There is no correction to undo.")
        store.run(
            "UPDATE corrections SET current = 1"
            " WHERE id = (SELECT max(id) FROM corrections WHERE sentence_id = ? AND key = ?)",
            *rows[0][:2],
        )
    return str(rows[0][2] or f"{rows[0][0]}:{rows[0][1]}")


def names_winners(store: Store, corpus: Corpus) -> bool:
    """A file that never names a winner does not say that there is none."""
    sql = "SELECT 1 FROM pairs WHERE corpus_id = ? AND winner NOTNULL LIMIT 1"
    return bool(store.rows(sql, corpus.number))


def _log(store: Store, sentence: int, key: str, *values: int | str | None) -> None:
    with store.writing():
        sql = "UPDATE corrections SET current = 0 WHERE sentence_id = ? AND key = ?"
        store.run(sql, sentence, key)
        store.run(
            "INSERT INTO corrections (sentence_id, key, label, winner, structures, claim)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            sentence,
            key,
            *values,
        )
