"""Cutting a document into sentences.

Rules do this, not Stanza's tokenizer: it has to run over every review, of which few are parsed,
and a sentence must stay the same sentence when the parser changes.
"""

import hashlib
import re
from collections.abc import Iterator

from cmpwb_store.records import Span

# Unpunctuated text is cut at about this length, which no real sentence reaches.
LONGEST = 700

_EMOJI = "\u2600-\u27bf\u2b50\U0001f300-\U0001faff"
_OPENERS = "THE|THIS|THAT|IT|I|MY|WE|YOU|WHY|WHAT|HOW|BUT|AND|SO|IF|NO|NOT|DO|ALSO|VERY|MUCH|JUST"
_BREAK = re.compile(
    rf"""(?=[.!?…\n{_EMOJI}])(?:
      (?<![.!?…])[.!?…]++["'”’)\]]*+(?=\s)    # closing punctuation before a space
    | (?<=[a-z]{{2}})[.!?](?=[A-Z][a-z]*\ )     # or with the space forgotten
    | (?<=[a-z]{{2}})[.!?](?=[A-Z][a-z]*\d+\ )
    | (?<=\w[A-Z\d])[.!?](?=(?:[A-Z][a-z]+|{_OPENERS})[\ '’])
    | \n(?=[^\S\n]*+(?:\n|[-*•]\s))            # a blank line or a bullet
    | (?P<typed>\n|[{_EMOJI}](?:[\ufe0f\u200d\ ]*+[{_EMOJI}])*+\ufe0f?)  # in place of a stop
    )""",
    re.X,
)
# No sentence ends on one of these, and the next does not start with one of those.
_UNFINISHED = re.compile(
    r"(?:[,&/(-]|\b(?:a|an|the|my|our|your|their|its|i|we|and|or|but|than|as|of|to|for|with|from|by"
    r"|over|vs|is|are|was|were|has|have|not|more|very|beats))\s*$",
    re.I,
)
_GOES_ON = re.compile(r"\s*+(?:(?:than|as|of|to|and|or|is|are|was|were|has|compared)\b|[,;)])")
_ITEM = re.compile(r"[^\S\n]*+(?:\d\d?[.)]\s|[+–]\s)")
_STOP = re.compile(r"[.!?](?:\s|$)")
# A mail program or an editor wraps lines at about this length.
_WRAPPED = range(60, 82)
_ABBREVIATION = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|prof|st|vs|approx|incl|esp|cf|fig|ver|v\.s|e\.g|i\.e|u\.s|u\.k)"
    r"|(?-i:(?<![\w-])[A-HJ-W]\.[A-Z]))\.$",
    re.I,
)
_MAY_END = re.compile(
    r"\b(?:etc|inc|ltd|co|corp|no|oz|lbs?|ft|in|sec|min|max|hrs?|[ap]\.m"
    r"|avg|orig|prev|gen|mk|res|temp|est|qty|pts?|yrs?|mos?|wks?|mins|secs|misc|mfg|dept|pkg|std"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\.$",
    re.I,
)
_NEXT = re.compile(r"\s*+(.)", re.S)


def split_sentences(text: str) -> Iterator[Span]:
    start = 0
    punctuated = _STOP.search(text) is not None
    for match in _BREAK.finditer(text):
        if _for_a_stop(text, match, punctuated) if match["typed"] else _ends_sentence(text, match):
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


def _for_a_stop(text: str, match: re.Match[str], punctuated: bool) -> bool:
    """Whether a line break or an emoji stands where a full stop would."""
    line = text[max(0, match.start() - 100) : match.start()].rpartition("\n")[2]
    broken = match[0] == "\n"
    if broken and _ITEM.match(text, match.end()):
        return True
    # An emoji that opens a line is a bullet.
    if not any(map(str.isalnum, line)) or _UNFINISHED.search(line, max(0, len(line) - 12)):
        return False
    following = _NEXT.match(text[match.end() : match.end() + 100])
    if following is None or _GOES_ON.match(text, match.end()):
        return False
    if not broken:
        return following[1].isupper()
    return not punctuated or not (following[1].islower() or len(line) in _WRAPPED)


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
