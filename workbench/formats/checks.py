"""What every record must satisfy, whichever reader made it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from store.encoding import dumps
from store.records import Record, Span, Structure
from workbench.formats.source import RowError
from workbench.language.tokens import locate_tokens
from workbench.limits import MAX_FIELD_CHARS, MAX_MENTIONS, MAX_SENTENCE_CHARS
from workbench.structures.scheme import ARGUMENT_TYPES, PREDICATE_TYPES, ROLES

_UNDECODED = re.compile("[\ud800-\udfff]")


def check_record(record: Record) -> None:
    content = [record.id, record.text, record.meta, record.mentions, record.pairs, record.trees]
    if _UNDECODED.search(dumps([content, record.parse, record.category, record.structures])):
        raise RowError("it has bytes that are not in the file's encoding. Try --encoding cp1252")
    if len(record.text) > MAX_FIELD_CHARS:
        raise RowError(f"its text is past the limit of {MAX_FIELD_CHARS:,} characters")
    if record.trees or not record.is_instance:
        return
    if len(record.text) > MAX_SENTENCE_CHARS:
        raise RowError(
            f"a record with mentions, tokens or structures is one sentence, and this is past the "
            f"limit of {MAX_SENTENCE_CHARS:,} characters. Split it"
        )
    mentions = record.mentions or ()
    if len(mentions) > MAX_MENTIONS:
        raise RowError(f"it has {len(mentions):,} mentions, past the limit of {MAX_MENTIONS}")
    spans = [mention.span for mention in mentions if mention.span]
    for span in (*spans, *(s for structure in record.structures or () for s in _spans(structure))):
        if {type(span.start), type(span.end)} != {int} or not (
            0 <= span.start < span.end <= len(record.text) and span.of(record.text).strip()
        ):
            raise RowError(
                f"the offsets {span.start} to {span.end} hold no word of the text, which has "
                f"{len(record.text)} characters"
            )
    if any(one.overlaps(other) for one, other in pairwise(sorted(spans))):
        raise RowError("two of its mentions overlap")
    if any(not 0 <= pair.a < pair.b < len(mentions) for pair in record.pairs):
        raise RowError(f"a pair's `a` and `b` must be two of its {len(mentions)} mentions, from 0")
    if len({pair[:2] for pair in record.pairs}) < len(set(record.pairs)):
        raise RowError("it lists a pair twice, with different labels")
    if record.tokens is not None:
        try:
            locate_tokens(record.text, record.tokens)
        except ValueError as error:
            raise RowError(str(error)) from error


def _spans(structure: Structure) -> Iterator[Span]:
    """Every span of a structure, checking its names on the way."""
    names = [(structure.type, PREDICATE_TYPES)]
    yield structure.predicate
    for role in structure.roles:
        names.append((role.role, ROLES))
        if role.argument is not None:
            names.append((role.argument, ARGUMENT_TYPES))
        bound = role.bound and role.bound.span
        yield from filter(None, (role.head, role.phrase, bound, *role.conjuncts))
    for name, allowed in names:
        if not isinstance(name, str) or name not in allowed:
            raise RowError(f"{name!r} is not one of: {', '.join(allowed)}")
