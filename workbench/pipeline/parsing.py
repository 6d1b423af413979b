"""The parsing stage: fill in the parses that are needed and missing."""

import math
from collections.abc import Iterator, Sequence

from store.database import Store
from store.parses import add_parses, load_parses, unparsed
from store.records import Parse, Sentence
from store.sentences import batches
from workbench.pipeline.workers import Workers
from workbench.syntax.parser import Unparsed, load_parser
from workbench.syntax.parser_folder import parser_key
from workbench.text.tokens import fit_parse

BATCH = 128


def parse_sentences(parser: tuple[str, bool], sentences: Sequence[Sentence]) -> list[Parse]:
    """`parser` is its name and whether to use a GPU. Sentences that have a parse keep it."""
    lacking = [
        Unparsed(s.text, s.tokens, s.spans) for s in sentences if not s.parse and not s.trees
    ]
    made = iter(load_parser(*parser).parse(lacking) if lacking else ())
    return [s.parse or (() if s.trees else next(made)) for s in sentences]


def fill_parses(store: Store, numbers: Sequence[int], parser: str, workers: Workers) -> int:
    """Parse those that lack it, in batches of like length, and say how many they were."""
    key = parser_key(parser)
    missing = unparsed(store, numbers, key)
    # Short and long batches alternate, so that the pace so far predicts the time left.
    starts = sorted(range(0, len(missing), BATCH), key=lambda start: start // BATCH * 0.618034 % 1)
    done = 0
    if missing:
        workers.progress("Parsing", done, len(missing))
    for sentences, parses in workers.run(
        parse_sentences,
        (parser, workers.gpu),
        (batch for start in starts for batch in batches(store, missing[start : start + BATCH])),
        count=math.ceil(len(missing) / BATCH),
        worth_spawning=5,
    ):
        add_parses(store, key, zip(sentences, parses, strict=True))
        done += len(sentences)
        workers.progress("Parsing", done, len(missing))
    return done


def parsed_batches(
    store: Store, numbers: Sequence[int], parser: str, workers: Workers, *, size: int = 250
) -> Iterator[list[tuple[Sentence, Parse]]]:
    """Sentences in order with their parses, which are made first if need be."""
    fill_parses(store, numbers, parser, workers)

    def load() -> Iterator[list[tuple[Sentence, Parse]]]:
        for sentences in batches(store, numbers, size):
            parses = load_parses(store, [s.number for s in sentences], parser_key(parser))
            yield [(s, _fitted(s, parses.get(s.number, ()))) for s in sentences]

    return load()


def parse_of(store: Store, sentence: Sentence, parser: str) -> Parse:
    """One sentence's parse: made and stored if it is in the store, else only made."""
    if not sentence.number:
        return parse_sentences((parser, False), [sentence])[0]
    return next(parsed_batches(store, [sentence.number], parser, Workers(jobs=1)))[0][1]


def _fitted(sentence: Sentence, parse: Parse) -> Parse:
    return fit_parse(sentence.text, parse, sentence.spans)
