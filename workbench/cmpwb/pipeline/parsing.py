"""Stored sentences with their parses."""

from collections.abc import Iterator, Sequence

from cmpwb.language.parser_folder import parser_key
from cmpwb.language.tokens import fit_parse
from cmpwb.pipeline.filling import fill
from cmpwb.pipeline.pipeline import Pipeline
from cmpwb.pipeline.workers import Workers
from cmpwb_store.database import Store
from cmpwb_store.parses import load_parses
from cmpwb_store.records import Parse, Sentence
from cmpwb_store.sentences import batches


def fill_parses(store: Store, numbers: Sequence[int], parser: str, workers: Workers) -> int:
    """Parse those that lack it, and say how many they were."""
    return fill(store, Pipeline(parser=parser, gpu=workers.gpu), "parses", numbers, workers)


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
    """A stored sentence's parse, which is made and stored now if need be."""
    fill_parses(store, [sentence.number], parser, Workers(jobs=1))
    parses = load_parses(store, [sentence.number], parser_key(parser))
    return _fitted(sentence, parses.get(sentence.number, ()))


def _fitted(sentence: Sentence, parse: Parse) -> Parse:
    return fit_parse(sentence.text, parse, sentence.spans)
