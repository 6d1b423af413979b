"""Parses, kept once for each distinct sentence and parser."""

from collections.abc import Iterable, Sequence

from cmpwb_store.database import Store
from cmpwb_store.encoding import digest, dumps, load_parse
from cmpwb_store.records import Parse, Sentence

GIVEN = "given"


def parse_key(sentence: Sentence) -> bytes:
    """Found mentions are left out, so that a new entity list asks for no new parse."""
    spans = () if sentence.found else [mention.span for mention in sentence.mentions or ()]
    return digest(sentence.text, sentence.tokens, spans, sentence.parse)


def unparsed(store: Store, numbers: Sequence[int], parser: str) -> list[int]:
    """One number for each distinct sentence that lacks a parse, shortest first."""
    rows = store.rows(
        "SELECT min(s.id) FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
        " WHERE given ->> 'trees' IS NULL AND NOT EXISTS"
        " (SELECT 1 FROM parses p WHERE p.parse_key = s.parse_key AND parser IN (?, ?))"
        " GROUP BY s.parse_key ORDER BY length(text), 1",
        dumps(list(numbers)),
        parser,
        GIVEN,
    )
    return [number for (number,) in rows]


def add_parses(store: Store, parser: str, parsed: Iterable[tuple[Sentence, Parse]]) -> None:
    rows = [(parse_key(sentence), parser, dumps(parse)) for sentence, parse in parsed]
    store.run_many("INSERT OR IGNORE INTO parses VALUES (?, ?, ?)", rows)


def load_parses(store: Store, numbers: Sequence[int], parser: str) -> dict[int, Parse]:
    """The parses that exist, by sentence. One that came with the sentence serves every parser."""
    rows = store.rows(
        "SELECT s.id, words FROM json_each(?) n CROSS JOIN sentences s ON s.id = n.value"
        " JOIN parses p ON p.parse_key = s.parse_key AND parser IN (?, ?)",
        dumps(list(numbers)),
        parser,
        GIVEN,
    )
    return {number: load_parse(words) for number, words in rows}
