"""Keeping token breaks at mentions' edges, before parsing and after it."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from cmpwb_store.records import Parse, Span, Word

_REFERENCE = re.compile(
    r"(?:(?:this|that|these|those|my|our|your|his|her|its|their|the|an?|other|another|any|most|"
    r"all|some|one|older|previous)\s.*|it|they|them|this|that|these|those|mine|one|others?)",
    re.I | re.S,
)


class Analysis(NamedTuple):
    """What a parser's models say of a token. Heads count from 1, and the root's is 0."""

    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int
    relation: str


def is_name(mention: str) -> bool:
    """False for "this camera" and "it", whose words the parser should see."""
    return not _REFERENCE.fullmatch(mention)


def locate_tokens(text: str, tokens: Sequence[str]) -> list[Span]:
    """Raises ValueError unless the tokens spell the text, spaces aside."""
    spans, position = [], 0
    for token in tokens:
        start = text.find(token, position)
        if not token.strip() or start < 0 or text[position:start].strip():
            raise ValueError(f"the token {token!r} is not what comes next in the text")
        position = start + len(token)
        spans.append(Span(start, position))
    if text[position:].strip():
        raise ValueError("the tokens stop before the text does")
    return spans


def break_at(tokens: Sequence[Span], mentions: Sequence[Span]) -> list[Span]:
    edges = sorted({edge for mention in mentions for edge in mention})
    return [
        Span(*piece)
        for start, end in tokens
        for piece in pairwise([start, *(edge for edge in edges if start < edge < end), end])
    ]


def expand(text: str, words: Sequence[Word], pieces: Sequence[Sequence[Span]]) -> Parse:
    """Replace each word by its pieces. The last piece that is no punctuation heads the rest."""
    firsts = list(accumulate(map(len, pieces), initial=0))
    heads = [
        first + max((i for i, s in enumerate(spans) if _is_word(s.of(text))), default=0)
        for first, spans in zip(firsts, pieces, strict=False)
    ]
    expanded: list[Word] = []
    for word, spans, own in zip(words, pieces, heads, strict=True):
        for span in spans:
            form = span.of(text)
            piece = word
            if len(spans) > 1:
                piece = word._replace(start=span.start, end=span.end, text=form, lemma=form)
            if len(expanded) == own:
                piece = piece._replace(head=heads[word.head] if word.head >= 0 else -1)
            elif _is_word(form):
                piece = piece._replace(head=own, relation="compound")
            else:
                piece = Word(*span, form, form, "PUNCT", "HYPH", "_", own, "punct")
            expanded.append(piece)
    return tuple(expanded)


def fit_parse(text: str, parse: Parse, mentions: Sequence[Span]) -> Parse:
    """Split the words that straddle a mention's edge, so a new entity list needs no new parse."""
    edges = [edge for mention in mentions for edge in mention]
    if not any(word.start < edge < word.end for word in parse for edge in edges):
        return parse
    pieces = [_trimmed(text, break_at([word.span], mentions)) or [word.span] for word in parse]
    return expand(text, parse, pieces)


def _trimmed(text: str, pieces: Sequence[Span]) -> list[Span]:
    """A given word may hold a space, as "New York" does, which is part of neither piece."""
    return [
        Span(span.end - len(piece.lstrip()), span.start + len(piece.rstrip()))
        for span in pieces
        if (piece := span.of(text)).strip()
    ]


def _is_word(form: str) -> bool:
    return any(map(str.isalnum, form))
