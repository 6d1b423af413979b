"""Digests of a record and of its text. Stores hold them, so none of them may ever change."""

import html
import re
from collections.abc import Sequence

from cmpwb_store.encoding import digest
from cmpwb_store.records import Json, Record, Role, Sentence, Span, Structure


def record_digest(record: Record) -> bytes:
    """A record is its id and its content together, since ids repeat and restart.

    A review's subject is left out where it only repeats one of its columns.
    """
    if record.is_instance:
        return format1_digest(record, record.text)
    columns = _cells(record.meta)
    subject = None if record.subject in columns.values() else record.subject
    fields = {"id": record.id, "body": _spaced(body(record)), "columns": columns}
    return digest(fields | {"subject": subject})


def written_key(text: str) -> bytes:
    """Of a review's text before any cleaning, so that a better cleaner makes no new reviews."""
    return digest(_spaced(text))


def wording_key(sentences: Sequence[Sentence]) -> bytes:
    """Equal for copies of one text, however spaced or capitalised."""
    return digest(_spaced(" ".join(sentence.text for sentence in sentences).casefold()))


def body(record: Record) -> str:
    """Its text without the title."""
    return record.text.removeprefix(f"{record.title}\n\n") if record.title else record.text


def _cells(meta: Json) -> dict[str, str]:
    return {name: str(meta[name]).strip() for name in sorted(meta)}


def _spaced(text: str) -> str:
    return " ".join(text.split())


def format1_digest(record: Record, text: str) -> bytes:
    """As store format 1 knew every record. Instances are known so still."""
    mentions = record.mentions and [[_span(m.span), m.entity] for m in record.mentions]
    pairs = [
        [p.a, p.b, p.label, p.winner, p.aspect, p.opinion, *([p.category] if p.category else [])]
        for p in record.pairs
    ]
    structures = record.structures and [
        [
            _span(s.predicate),
            s.type,
            list(map(_role, s.roles)),
            s.negated,
            s.logical_form,
            *_measured(s),
        ]
        for s in record.structures
    ]
    parse = record.parse and [
        [w.start, w.end, w.text, w.lemma, w.upos, w.xpos, w.feats, w.head, w.relation]
        for w in record.parse
    ]
    return digest(
        *(record.id, text, record.tokens, mentions, pairs, structures, record.partial),
        *(record.subject, parse, record.trees, record.category, sorted(record.meta.items())),
        *map(_span, record.not_predicates),
    )


def _span(span: Span | None) -> list[int] | None:
    return span and [span.start, span.end]


def _measured(s: Structure) -> list[object]:
    return [s.scale, s.direction, s.counterpart, s.about] if s.scale else []


def _role(role: Role) -> list[object]:
    bound = role.bound and [_span(role.bound.span), role.bound.argument]
    places = _span(role.phrase), list(map(_span, role.conjuncts))
    return [role.role, _span(role.head), role.argument, *places, bound]


_FORMAT1_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z]{2,8}\d?);", re.I)
_FORMAT1_TAG = re.compile(
    r"</?(?:br|p|div|li|ul|ol|tr|td|th|table|tbody|h[1-6]|hr|blockquote|html|body|a|b|i|u|s|em"
    r"|strong|span|font|img|sup|sub|small|big|code|pre|video|input)"
    r"(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>",
    re.I,
)


def letters_key(cleaned: str) -> bytes:
    """Format 1 kept only a review's cleaned sentences, so it is known by their letters."""
    return digest("letters", re.sub(r"[\W_]+", "", cleaned))


def format1_key(text: str) -> bytes:
    """The `letters_key` that this text has in a store of format 1."""
    decoded = _FORMAT1_ENTITY.sub(lambda match: html.unescape(match[0]), text)
    return letters_key(_FORMAT1_TAG.sub("", decoded))
