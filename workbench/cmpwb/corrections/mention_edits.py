"""Adding, changing and deleting a stored sentence's mentions."""

import re
from collections.abc import Collection

from cmpwb.limits import MAX_MENTIONS
from cmpwb_store.corrections import correct_mentions
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Mention, Sentence, Span
from cmpwb_store.sentences import get_sentence


def find_words(text: str, named: str, near: Span | None = None) -> Span:
    """Where these words are, or the offsets START-END. `near` chooses among several places."""
    pattern = r"\s+".join(map(re.escape, named.split()))
    spans: list[Span] = []
    for flags in (re.NOFLAG, re.IGNORECASE) if pattern else ():
        found = re.finditer(rf"(?<![^\W_]){pattern}(?![^\W_])", text, flags)
        spans = spans or [Span(*match.span()) for match in found]
    if not spans and (offsets := re.fullmatch(r"(\d{1,7})-(\d{1,7})", named)):
        span = Span(*map(int, offsets.groups()))
        words = span.of(text)
        if span.end <= len(text) and words == words.strip() and words.isprintable() and words:
            return span
    if not spans:
        raise CmpwbError(f"The sentence does not say {named!r}. Copy its words, or give START-END.")
    spans = [span for span in spans if near and span.overlaps(near)] or spans
    if len(spans) > 1:
        places = ", ".join(f"{span.start}-{span.end}" for span in spans)
        raise CmpwbError(f"{named!r} occurs more than once. Give one of: {places}.")
    return spans[0]


def mentions_at(sentence: Sentence, mention: Mention) -> list[int]:
    """The positions of those that its words overlap, or of the unsaid one with its name."""
    span, name = mention.span, (mention.entity or "").casefold()
    return [
        position
        for position, (other, entity) in enumerate(sentence.mentions or ())
        if (
            other and other.overlaps(span)
            if span
            else not other and (entity or "").casefold() == name
        )
    ]


def put_mention(
    store: Store, sentence: Sentence, mention: Mention, position: int | None = None
) -> Sentence:
    """It takes the place and the labels of the mention at `position`, or of the first it overlaps.

    Any other that it overlaps is deleted.
    """
    if mention.span is None and not mention.entity:
        raise CmpwbError("A product that goes unsaid needs a name.")
    if mention.entity and not mention.entity.isprintable():
        raise CmpwbError("A product needs a name of printable characters.")
    mentions, taken = list(sentence.mentions or ()), mentions_at(sentence, mention)
    position = taken[0] if position is None and taken else position
    listed: list[tuple[int | None, Mention]] = [
        (old, mention if old == position else each)
        for old, each in enumerate(mentions)
        if old == position or old not in taken
    ]
    if position is None:
        later = (i for i, m in enumerate(mentions) if (m.span or (-1,)) > (mention.span or (-1,)))
        listed.insert(next(later, len(mentions)), (None, mention))
    return _correct(store, sentence, listed)


def delete_mentions(store: Store, sentence: Sentence, positions: Collection[int]) -> Sentence:
    """Their pairs go too, with their labels."""
    listed = enumerate(sentence.mentions or ())
    return _correct(store, sentence, [(old, each) for old, each in listed if old not in positions])


def _correct(
    store: Store, sentence: Sentence, listed: list[tuple[int | None, Mention]]
) -> Sentence:
    """Each of the new mentions comes with its old position, if it had one."""
    if sentence.trees:
        raise CmpwbError("A line of trees has no words, so it has no mentions.")
    if len(listed) > MAX_MENTIONS:
        raise CmpwbError(f"A sentence may have {MAX_MENTIONS} mentions. Delete one first.")
    places = {old: new for new, (old, _) in enumerate(listed) if old is not None}
    correct_mentions(store, sentence, [mention for _, mention in listed], places)
    return get_sentence(store, sentence.number)
