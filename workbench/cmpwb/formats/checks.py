"""What every record must satisfy, whichever reader made it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from cmpwb.formats.source import RowError
from cmpwb.language.tokens import locate_tokens
from cmpwb.limits import (
    MAX_FIELD_CHARS,
    MAX_MENTIONS,
    MAX_NESTING,
    MAX_SENTENCE_CHARS,
    MAX_STRUCTURES,
)
from cmpwb_store.encoding import dumps
from cmpwb_store.records import Json, Record, Span, Structure
from cmpwb_store.structure_labels import ARGUMENT_TYPES, PREDICATE_TYPES, ROLES, SCALE_NAMES

_WORD = re.compile(r"[^\W_]")


def check_record(record: Record) -> None:
    if len(record.text) > MAX_FIELD_CHARS:
        raise RowError(f"its text is past the limit of {MAX_FIELD_CHARS:,} characters")
    _check_nesting(record.meta)
    _check_nesting(record.layout)
    if not (record.is_instance or record.not_predicates):
        if not _WORD.search(record.text) and (record.text or record.labels is None):
            raise RowError("its text has no words")
    elif not record.trees:
        _check_instance(record)
    content = (record.id, record.text, record.subject, record.meta, record.mentions, record.pairs)
    try:
        dumps(
            (
                *content,
                record.layout,
                record.trees,
                record.category,
                record.parse,
                record.structures,
            )
        ).encode()
    except UnicodeError:
        raise RowError(
            "it has bytes that are not in the file's encoding. Try --encoding cp1252"
        ) from None


def check_length(sentence: str) -> None:
    if len(sentence) > MAX_SENTENCE_CHARS:
        raise RowError(
            f"a record with mentions, tokens or structures is one sentence, and this is past the "
            f"limit of {MAX_SENTENCE_CHARS:,} characters. Split it"
        )


def _check_nesting(meta: Json) -> None:
    level = list(meta.values())
    for _ in range(MAX_NESTING):
        nested = [value for value in level if isinstance(value, (dict, list))]
        if not nested:
            return
        level = [v for part in nested for v in (part.values() if isinstance(part, dict) else part)]
    raise RowError(f"it is nested past the limit of {MAX_NESTING} levels")


def _visible(text: str) -> bool:
    return any(character.isprintable() and character != " " for character in text)


def _check_instance(record: Record) -> None:
    check_length(record.text)
    if not _visible(record.text):
        raise RowError("its text has no words")
    mentions, structures = record.mentions or (), record.structures or ()
    if len(mentions) > MAX_MENTIONS:
        raise RowError(f"it has {len(mentions):,} mentions, past the limit of {MAX_MENTIONS}")
    if len(structures) > MAX_STRUCTURES:
        raise RowError(f"it has {len(structures):,} structures, past the limit of {MAX_STRUCTURES}")
    spans = [mention.span for mention in mentions if mention.span]
    denied = record.not_predicates
    if denied and (record.structures is None or len(denied) > MAX_STRUCTURES):
        raise RowError(f"`not_predicates` needs `structures`, and lists at most {MAX_STRUCTURES}")
    for span in (*spans, *denied, *(s for structure in structures for s in _spans(structure))):
        if {type(span.start), type(span.end)} != {int} or not (
            0 <= span.start < span.end <= len(record.text) and _visible(span.of(record.text))
        ):
            raise RowError(
                f"the offsets {span.start!r:.20} to {span.end!r:.20} hold no word of the text, "
                f"which has {len(record.text)} characters"
            )
    if record.parse and not all(any(s.overlaps(w.span) for w in record.parse) for s in spans):
        raise RowError("one of its mentions covers none of its words")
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
    if not isinstance(structure.logical_form, str | None):
        raise RowError("`logical_form` must be text")
    names: list[tuple[str, Sequence[str]]] = [(structure.type, PREDICATE_TYPES)]
    if structure.scale is not None:
        names.append((structure.scale, SCALE_NAMES))
    if structure.direction not in (None, 1, -1):
        raise RowError("`direction` must be 1 or -1")
    yield from filter(None, (structure.predicate, structure.counterpart, *structure.about))
    for role in structure.roles:
        names.append((role.role, ROLES))
        if role.argument is not None:
            names.append((role.argument, ARGUMENT_TYPES))
        if role.bound:
            names.append((role.bound.argument, ARGUMENT_TYPES))
        bound = role.bound and role.bound.span
        yield from filter(None, (role.head, role.phrase, bound, *role.conjuncts))
    for name, allowed in names:
        if not isinstance(name, str) or name not in allowed:
            raise RowError(f"{name!r:.40} is not one of: {', '.join(allowed)}")
