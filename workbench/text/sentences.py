"""Cutting a document into sentences.

Rules do this, not Stanza's tokenizer: it has to run over every review, of which few are parsed,
and a sentence must stay the same sentence when the parser changes.
"""

import hashlib
import re
from collections.abc import Iterator

from store.records import Span

# Unpunctuated text is cut at about this length, which no real sentence reaches.
LONGEST = 700

_BREAK = re.compile(
    r"""(?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s)  # closing punctuation before a space
    | (?<=[a-z]{2})[.!?](?=[A-Z][a-z]*\ )     # or with the space forgotten
    | \n(?=[^\S\n]*+(?:\n|[-*•]\s))           # a blank line or a bullet
    """,
    re.X,
)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|approx|incl|esp|cf|fig|ver|e\.g|i\.e|u\.s|u\.k)"
    r"|(?-i:(?<![\w-])[A-HJ-W]\.[A-Z]))\.$",
    re.I,
)
_MAY_END = re.compile(
    r"\b(?:etc|inc|ltd|co|corp|no|oz|lbs?|ft|in|sec|min|max|hrs?|[ap]\.m)\.$", re.I
)
_NEXT = re.compile(r"\s*+(.)", re.S)


def split_sentences(text: str) -> Iterator[Span]:
    start = 0
    for match in _BREAK.finditer(text):
        if _ends_sentence(text, match):
            yield from _pieces(text, start, match.end())
            start = match.end()
    yield from _pieces(text, start, len(text))


def fingerprint(text: str) -> int:
    """64 bits that are equal for two copies of a sentence, however spaced or capitalised."""
    letters = "".join(text.casefold().split())
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest())


def _ends_sentence(text: str, match: re.Match[str]) -> bool:
    if match[0] == "\n":
        return True
    before = text[max(0, match.start() - 8) : match.end()]
    if _ABBREVIATION.search(before):
        return False
    if (match[0] == "." or match[0][-1] in "!?") and not _MAY_END.search(before):
        return True
    following = _NEXT.match(text, match.end())
    return following is None or not (following[1].islower() or following[1].isdigit())


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > LONGEST:
            window = (start + LONGEST // 3, start + LONGEST)
            cuts = (text.rfind(mark, *window) for mark in ("\n", "; ", ", ", " "))
            stop = next((cut + 1 for cut in cuts if cut > 0), window[1])
        piece = text[start:stop]
        if any(map(str.isalnum, piece)):
            yield Span(stop - len(piece.lstrip()), start + len(piece.rstrip()))
        start = stop
