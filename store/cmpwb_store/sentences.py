"""Reading sentences back, with their mentions and their gold labels."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from cmpwb_store.database import Store
from cmpwb_store.encoding import dumps, structure_from
from cmpwb_store.errors import StoreError
from cmpwb_store.parses import GIVEN, load_parses
from cmpwb_store.records import Corpus, Json, Mention, Pair, Sentence, Span

STRUCTURES_KEY = "structures"
MENTIONS_KEY = "mentions"
BATCH = 1000

Which = Literal["all", "paired", "instances", "needed", "labelled", "structured"]
# Whose labels to read: the file's with the user's in their place, or either alone.
Whose = Literal["both", "file", "own"]

_PAIR_LABELS: dict[Whose, str] = {
    "both": "coalesce(c.label, p.label), iif(c.label IS NULL, p.winner, c.winner),"
    " aspect, opinion, class",
    "file": "p.label, p.winner, aspect, opinion, class",
    "own": "c.label, c.winner",
}
_PAIRED = "SELECT DISTINCT sentence_id FROM pairs WHERE corpus_id = ?1"
_OF_CORPUS = "SELECT id FROM sentences WHERE corpus_id = ?1"
_CORRECTED = (
    "SELECT sentence_id FROM corrections c CROSS JOIN sentences s ON s.id = c.sentence_id"
    " WHERE corpus_id = ?1 AND current"
)
_WHICH: dict[Which, str] = {
    "all": _OF_CORPUS,
    "paired": _PAIRED,
    "instances": f"{_OF_CORPUS} AND start IS NULL",
    "needed": f"{_PAIRED} UNION {_OF_CORPUS} AND start IS NULL",
    "labelled": f"{_PAIRED} AND coalesce(label, class) NOTNULL"
    f" UNION {_CORRECTED} AND label NOTNULL",
    "structured": f"{_OF_CORPUS} AND given ->> 'structures' IS NOT NULL"
    f" UNION {_CORRECTED} AND structures IS NOT NULL",
}


def sentence_stem(text: str) -> str:
    """A last sentence often gains its full stop only when the writer adds another."""
    return text.rstrip(".!?… ")


def sentence_gist(text: str) -> str:
    """Equal for copies of a sentence, however spaced or capitalised."""
    return " ".join(sentence_stem(text).casefold().split())


def sentence_numbers(store: Store, corpus: Corpus, which: Which = "all") -> list[int]:
    """In the order they went in. `needed` is those with a pair, and every instance."""
    return [number for (number,) in store.rows(f"{_WHICH[which]} ORDER BY 1", corpus.number)]


def batches(store: Store, numbers: Sequence[int], size: int = BATCH) -> Iterator[list[Sentence]]:
    for start in range(0, len(numbers), size):
        yield load_sentences(store, numbers[start : start + size])


def load_mentions(store: Store, numbers: Sequence[int]) -> dict[int, tuple[Mention, ...]]:
    mentions = defaultdict(list)
    for number, start, end, entity in store.rows(
        "SELECT sentence_id, start, end, entity FROM mentions"
        " WHERE sentence_id IN (SELECT value FROM json_each(?)) ORDER BY sentence_id, position",
        dumps(list(numbers)),
    ):
        mentions[number].append(Mention(None if start is None else Span(start, end), entity))
    return {number: tuple(found) for number, found in mentions.items()}


def load_sentences(store: Store, numbers: Sequence[int], whose: Whose = "both") -> list[Sentence]:
    """The user's corrections stand in for the labels that came with a sentence."""
    wanted = dumps(list(numbers))
    mentions = load_mentions(store, numbers)
    pairs = defaultdict(list)
    for number, *fields in store.rows(
        f"SELECT p.sentence_id, a, b, {_PAIR_LABELS[whose]} FROM pairs p"
        " LEFT JOIN corrections c ON (c.sentence_id, c.key, current) = (p.sentence_id, p.key, 1)"
        " WHERE p.sentence_id IN (SELECT value FROM json_each(?)) ORDER BY p.sentence_id, a, b",
        wanted,
    ):
        pairs[number].append(Pair(*fields))
    rows = store.rows(
        "SELECT s.id, s.source_id, d.source_id, start, text, found, given, subject, meta,"
        " c.structures FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
        " JOIN documents d ON d.id = document_id"
        " LEFT JOIN corrections c ON (c.sentence_id, c.key, current) = (s.id, ?, 1) ORDER BY n.key",
        wanted,
        STRUCTURES_KEY,
    )
    parses = load_parses(store, [row[0] for row in rows if row[6]], GIVEN)
    sentences = []
    for number, name, document, start, text, found, extra, subject, meta, corrected in rows:
        given = json.loads(extra) if extra else {}
        said = _structure_labels(given, corrected, whose)
        listed = said.get("structures")
        sentences.append(
            Sentence(
                number=number,
                id=name,
                document=None if start is None else document,
                start=start or 0,
                text=text,
                found=bool(found),
                mentions=mentions.get(number, ()),
                pairs=tuple(pairs[number]),
                tokens=tuple(given["tokens"]) if "tokens" in given else None,
                structures=None if listed is None else tuple(map(structure_from, listed)),
                partial=said.get("partial", False),
                not_predicates=tuple(map(Span._make, said.get("not_predicates", ()))),
                trees=tuple(given.get("trees", ())),
                category=given.get("category"),
                layout=given.get("layout", {}),
                parse=parses.get(number),
                subject=subject,
                meta=json.loads(meta),
            )
        )
    return sentences


def _structure_labels(given: Json, corrected: str | None, whose: Whose) -> Json:
    if corrected is None or whose == "file":
        return {} if whose == "own" else given
    said: Json | list[Json] = json.loads(corrected)
    if isinstance(said, list):
        # As format 1 wrote it.
        return {"structures": said, "partial": given.get("partial", "structures" not in given)}
    return said


def get_sentence(store: Store, number: int, whose: Whose = "both") -> Sentence:
    if sentences := load_sentences(store, [number], whose):
        return sentences[0]
    raise StoreError(f"There is no sentence {number} in {store.path}.")


def get_pair(store: Store, pair_id: str, whose: Whose = "both") -> tuple[Sentence, Pair]:
    number = pair_id.partition(":")[0]
    if number.isdecimal() and len(number) < 19:
        for sentence in load_sentences(store, [int(number)], whose):
            for pair in sentence.pairs:
                if sentence.pair_id(pair) == pair_id:
                    return sentence, pair
    raise StoreError(
        f"There is no pair {pair_id!r} in {store.path}. `cmpwb predict --corpus NAME` shows each "
        "pair's id."
    )
