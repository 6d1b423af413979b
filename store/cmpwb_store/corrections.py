"""The user's own labels: a log kept apart from gold and from predictions, so it can be undone."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cmpwb_store.claims import Claim, claim_from
from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps, present, structure_json
from cmpwb_store.errors import StoreError
from cmpwb_store.mentions import search_again, set_mentions
from cmpwb_store.records import Corpus, Json, Mention, Pair, Sentence, Side, Span, key_spans
from cmpwb_store.reviews import sentence_at
from cmpwb_store.sentences import MENTIONS_KEY, STRUCTURES_KEY, get_sentence

_RELABEL = "UPDATE corrections SET key = ?, label = ?, current = ? WHERE id = ?"


def correct_pair(
    store: Store, sentence: Sentence, pair: Pair, *, label: int, winner: Side | None
) -> None:
    if sentence.trees:
        raise StoreError("A line of trees takes its class from its file. Change it there.")
    winner = winner if label else None
    _log(store, sentence.number, sentence.pair_key(pair), label=label, winner=winner)


def correct_structures(store: Store, sentence: Sentence) -> None:
    """The sentence's `structures`, `partial` and `not_predicates` become its label."""
    said = {"structures": [structure_json(structure) for structure in sentence.structures or ()]}
    said |= present(partial=sentence.partial, not_predicates=sentence.not_predicates)
    _log(store, sentence.number, STRUCTURES_KEY, structures=dumps(said))


def correct_mentions(
    store: Store, sentence: Sentence, mentions: Sequence[Mention], places: Mapping[int, int]
) -> None:
    """`places` gives the new position of each of the sentence's mentions that stays, in order.

    The labels of their pairs follow them. The correction keeps all that it displaces, for undoing.
    """
    number = sentence.number
    with store.writing():
        old = get_sentence(store, number, "file")
        if old.mentions != sentence.mentions:
            raise StoreError(f"The mentions of sentence {number} have just changed. Look again.")
        moved = {
            old.pair_key(pair): pair._replace(a=places[pair.a], b=places[pair.b])
            for pair in old.pairs
            if pair.a in places and pair.b in places
        }
        gone = {old.pair_key(pair) for pair in old.pairs} - set(moved)
        new = replace(old, mentions=tuple(mentions), pairs=tuple(moved.values()))
        labels = store.rows(
            "SELECT key, label, current, id FROM corrections"
            " WHERE sentence_id = ? AND label NOTNULL",
            number,
        )
        for key, label, current, correction in labels:
            if key in moved:
                store.run(_RELABEL, new.pair_key(moved[key]), label, current, correction)
            elif key in gone:
                store.run(_RELABEL, key, None, 0, correction)
        set_mentions(store, new)
        follow_mentions(store, [new])
        record = {"now": mentions, "before": old.mentions, "pairs": old.pairs, "labels": labels}
        _log(store, number, MENTIONS_KEY, mentions=dumps(record))


def corrected_mentions(store: Store, corpus: Corpus) -> dict[int, tuple[Mention, ...]]:
    """By sentence. They stand whatever a product list would find there."""
    rows = store.rows(
        "SELECT sentence_id, mentions FROM corrections c CROSS JOIN sentences s"
        " ON s.id = sentence_id WHERE current AND mentions NOTNULL AND corpus_id = ?",
        corpus.number,
    )
    return {number: _mentions_from(json.loads(record)["now"]) for number, record in rows}


def _mentions_from(rows: Sequence[Any]) -> tuple[Mention, ...]:
    return tuple(Mention(span and Span(*span), entity) for span, entity in rows)


def _restore_mentions(store: Store, number: int, record: Json) -> None:
    mentions, pairs = _mentions_from(record["before"]), tuple(Pair(*p) for p in record["pairs"])
    set_mentions(store, replace(get_sentence(store, number), mentions=mentions, pairs=pairs))
    store.run_many(_RELABEL, record["labels"])
    # The product list may have changed meanwhile.
    search_again(store, number)


def correct_claim(store: Store, document: int, name: str, about: Claim, now: Claim | None) -> None:
    """`about` is the model's claim, `name` its id, and `now` what holds instead, if anything.

    It is tied to the sentence and to the two sides' words, so it outlives a new reader or list.
    """
    at = about.quote_start if about.cue_start is None else about.cue_start
    number, whole = sentence_at(store, document, at)
    sides = sorted("" if p.subject else (p.text or p.name).casefold() for p in about[2:4])
    key = f"claim {dumps([*sides, about.relation == 'replaces', about.aspect.casefold()])}"
    shift = -whole.start
    record = dumps([name, about.shifted(shift).row(), now and now.shifted(shift).row()])
    _log(store, number, key, claim=record)


def current_corrections(store: Store, corpus: Corpus) -> list[tuple[Any, ...]]:
    """Oldest first: the document, the sentence, the key, a pair's label and winner, and the claim
    that it is about with what holds now. A pair's is among them whether or not it is a pair still.
    """
    found = []
    for *fields, record in store.rows(
        "SELECT document_id, sentence_id, key, label, winner, claim FROM corrections c"
        " CROSS JOIN sentences s ON s.id = sentence_id"
        " WHERE current AND coalesce(label, claim) NOTNULL AND corpus_id = ? ORDER BY c.id",
        corpus.number,
    ):
        claims = json.loads(record)[1:] if record else (None, None)
        found.append((*fields, *(c and claim_from(c) for c in claims)))
    return found


def move_corrections(store: Store, sentence: int, heir: int) -> None:
    """To a sentence with the same words at the same offsets."""
    store.run("UPDATE corrections SET sentence_id = ? WHERE sentence_id = ?", heir, sentence)
    _keep_latest(store, heir)
    if store.rows(
        "SELECT 1 FROM corrections WHERE sentence_id = ? AND key = ?", heir, MENTIONS_KEY
    ):
        search_again(store, heir)


def follow_mentions(store: Store, sentences: Sequence[Sentence]) -> None:
    """Tie each pair's correction to the new mentions that overlap the words that it was about."""
    numbered = {sentence.number: sentence for sentence in sentences}
    for correction, number, key in store.rows(
        "SELECT id, sentence_id, key FROM corrections"
        " WHERE label NOTNULL AND sentence_id IN (SELECT value FROM json_each(?))",
        dumps(list(numbered)),
    ):
        sentence = numbered[number]
        if key in map(sentence.pair_key, sentence.all_pairs()):
            continue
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
            " RETURNING sentence_id, key, claim ->> 0, mentions"
        )
        if not rows:
            raise StoreError("There is no correction to undo.")
        store.run(
            "UPDATE corrections SET current = 1"
            " WHERE id = (SELECT max(id) FROM corrections WHERE sentence_id = ? AND key = ?)",
            *rows[0][:2],
        )
        if rows[0][3]:
            _restore_mentions(store, rows[0][0], json.loads(rows[0][3]))
    return str(rows[0][2] or f"{rows[0][0]}:{rows[0][1]}")


def names_winners(store: Store, corpus: Corpus) -> bool:
    """A file that never names a winner does not say that there is none."""
    sql = "SELECT 1 FROM pairs WHERE corpus_id = ? AND winner NOTNULL LIMIT 1"
    return bool(store.rows(sql, corpus.number))


def _log(store: Store, sentence: int, key: str, **values: int | str | None) -> None:
    with store.writing():
        sql = "UPDATE corrections SET current = 0 WHERE sentence_id = ? AND key = ?"
        store.run(sql, sentence, key)
        store.run(
            f"INSERT INTO corrections (sentence_id, key, {', '.join(values)})"
            f" VALUES (?, ?{', ?' * len(values)})",
            sentence,
            key,
            *values.values(),
        )
