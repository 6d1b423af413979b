"""The user's own labels: a log kept apart from gold and from predictions, so it can be undone."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from store.claims import Claim, claim_from
from store.database import Store
from store.encoding import dump_structures, dumps
from store.errors import StoreError
from store.records import Corpus, Pair, Sentence, Side, Span, Structure
from store.reviews import sentences_in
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
    sentences = sentences_in(store, document)
    at = about.quote_start if about.cue_start is None else about.cue_start
    number = max((n for n, span in sentences.items() if span.start <= at), default=min(sentences))
    sides = sorted("" if p.subject else (p.text or p.name).casefold() for p in about[2:4])
    key = f"claim {dumps([*sides, about.relation == 'replaces', about.aspect.casefold()])}"
    shift = -sentences[number].start
    record = dumps([name, about.shifted(shift), now and now.shifted(shift)])
    _log(store, number, key, None, None, None, record)


class ClaimCorrection(NamedTuple):
    """Offsets count the document's text."""

    sentence: Span
    about: Claim
    now: Claim | None


def claim_corrections(store: Store, numbers: Sequence[int]) -> dict[int, list[ClaimCorrection]]:
    """By document, oldest first."""
    found = defaultdict(list)
    for document, start, text, record in store.rows(
        "SELECT document_id, coalesce(start, 0), text, claim FROM corrections c CROSS JOIN"
        " sentences s ON s.id = sentence_id WHERE current AND claim NOTNULL"
        " AND +document_id IN (SELECT value FROM json_each(?)) ORDER BY c.id",
        dumps(list(numbers)),
    ):
        _, about, now = json.loads(record)
        claims = claim_from(about).shifted(start), now and claim_from(now).shifted(start)
        found[document].append(ClaimCorrection(Span(start, start + len(text)), *claims))
    return found


def pair_corrections(store: Store, corpus: Corpus) -> set[str]:
    """The ids of the pairs that the user has labelled, whether or not they are pairs still."""
    rows = store.rows(
        "SELECT sentence_id || ':' || key FROM corrections c CROSS JOIN sentences s"
        " ON s.id = sentence_id WHERE current AND label NOTNULL AND corpus_id = ?",
        corpus.number,
    )
    return {name for (name,) in rows}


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
