"""CoNLL-U's multi-word tokens, such as "won't" for the words "wo" and "n't"."""

import re
from os.path import commonprefix
from typing import NamedTuple

from cmpwb_store.records import Json, Parse, Span

_CLITIC = re.compile(r"n?['’](s|t|d|m|ll|re|ve)", re.I)
# Halves that English treebanks split off: "dont", "its", "cannot", "gonna".
_BARE = frozenset("s t nt d m ll re ve not na ta".split())


class Token(NamedTuple):
    """The words from `start` to `end` of the text, as the writer spelled them."""

    start: int
    end: int
    form: str
    space_after: bool


def usual_tokens(parse: Parse) -> list[Token]:
    """A word and the clitics that are joined to it."""
    tokens: list[Token] = []
    for position, word in enumerate(parse[1:], 1):
        host = parse[position - 1]
        bare = word.text.lower() in _BARE and host.text[-1:].isalpha()
        plural = word.text in ("'", "’") and word.xpos == "POS"
        if host.end == word.start and (bare or plural or _CLITIC.fullmatch(word.text)):
            first = tokens.pop() if tokens and tokens[-1].end == host.end else None
            start, form = (first.start, first.form) if first else (host.start, host.text)
            tokens.append(Token(start, word.end, form + word.text, spaced(parse, position)))
    return tokens


def kept_tokens(parse: Parse, layout: Json) -> list[Token]:
    """Those that the sentence's file gave, where they were not the usual ones."""
    if not isinstance(given := layout.get("tokens"), list):
        return usual_tokens(parse)
    return [
        Token(*t) for t in given if isinstance(t, list) and [*map(type, t)] == [int, int, str, bool]
    ]


def word_spans(token: str, words: list[str], start: int) -> list[Span]:
    """Share a token out among its words. In "It's", "is" gets what "It" leaves."""
    spans, used = [], 0
    for position, word in enumerate(words, 1):
        most = len(token) - used - (len(words) - position)
        shared = len(commonprefix([token[used:].lower(), word.lower()]))  # noqa: RUF071
        size = most if position == len(words) else min(max(shared, 1), most)
        spans.append(Span(start + used, start + used + size))
        used += size
    return spans


def spaced(parse: Parse, position: int) -> bool:
    return position + 1 == len(parse) or parse[position + 1].start != parse[position].end
