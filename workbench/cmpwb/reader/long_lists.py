"""Reading a long list of names a few at a time, since the encoder sees only a window of it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from cmpwb.language.sentences import split_sentences
from cmpwb_store.claims import Claim, Party, Reading
from cmpwb_store.records import Record, Span

_LONG, _AT_A_TIME = 12, 3
_ITEM = re.compile(r"[,;](?: [^\s,;]{1,40}+){1,5}+(?=[,;])")
_LIST = re.compile(f"(?:{_ITEM.pattern}){{{_LONG},}}+")

Read = Callable[[Record], Reading]


def with_long_lists(read: Read, record: Record) -> Reading:
    """`read`'s answer, and what it says of each long list's names when the list is made short."""
    reading = read(record)
    lists = [] if record.mentions else [Span(*m.span()) for m in _LIST.finditer(record.text)]
    if not lists:
        return reading
    names, claims = set(reading.names), {_gist(claim): claim for claim in reading.claims}
    sentences = list(split_sentences(record.text))
    for listed in lists:
        for part in _parts(read, record, listed, sentences):
            names.update(part.names)
            for claim in part.claims:
                held = claims.setdefault(_gist(claim), claim)
                claims[_gist(claim)] = max(held, claim, key=lambda each: each.probability)
    return Reading(tuple(sorted(names, key=lambda p: p[3:])), tuple(claims.values()))


def _parts(
    read: Read, record: Record, listed: Span, sentences: Sequence[Span]
) -> Iterator[Reading]:
    """Each is of the words before the list, a few of its items, and the words after it."""
    text = record.text

    def sentence_at(offset: int) -> Span:
        return sentences[max(0, bisect_right(sentences, offset, key=lambda s: s.start) - 1)]

    before = Span(sentence_at(listed.start).start, listed.start)
    after = Span(listed.end, sentence_at(listed.end).end)
    starts = [item.start() for item in _ITEM.finditer(text, listed.start, listed.end + 1)]
    edges = [*starts[::_AT_A_TIME], listed.end]
    for items in map(Span, edges, edges[1:]):
        pieces = before, items, after
        part = read(replace(record, text="".join(piece.of(text) for piece in pieces)))
        # Where each character of the shortened text is in the whole.
        places = [at for piece in pieces for at in range(*piece)]
        claims = []
        for claim in part.claims:
            cue = None if claim.cue_start is None else places[claim.cue_start]
            quote = sentence_at(items.start if cue is None else cue)
            first, second = (_placed(side, places) for side in (claim.first, claim.second))
            said = claim._replace(first=first, second=second, cue_start=cue)
            claims.append(said._replace(quote=quote.of(text), quote_start=quote.start))
        yield Reading(tuple(_placed(name, places) for name in part.names), tuple(claims))


def _placed(side: Party, places: Sequence[int]) -> Party:
    return side.shifted(places[side.span.start] - side.span.start) if side.span else side


def _gist(claim: Claim) -> object:
    return claim.relation, claim.first.name, claim.second.name, claim.topic
