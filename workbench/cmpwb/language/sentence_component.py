"""The `sentences` layer."""

from collections.abc import Sequence
from dataclasses import fields

from cmpwb.language.doc import Doc, record_of
from cmpwb.language.sentences import split_sentences
from cmpwb_store.records import Record, Sentence

_FIELDS = [field.name for field in fields(Record)]


class SentenceSplitter:
    """A stored document keeps its first sentences, since ids and corrections use them."""

    layer, needs, weights, settings = "sentences", (), "", None

    def __call__(self, docs: Sequence[Doc]) -> list[list[Sentence]]:
        return [sentences_of(record_of(doc)) for doc in docs]


def sentences_of(record: Record) -> list[Sentence]:
    """An instance whole, or the sentences of a cleaned document. Mentions are not found yet."""
    if record.is_instance:
        given = {name: getattr(record, name) for name in _FIELDS}
        return [Sentence(**given, found=record.mentions is None and not record.trees)]
    spans = list(split_sentences(record.text))
    return [
        Sentence(
            id=f"{record.id}#{position}" if len(spans) > 1 else record.id,
            text=span.of(record.text),
            document=record.id,
            start=span.start,
            found=True,
            subject=record.subject,
            meta=record.meta,
        )
        for position, span in enumerate(spans, 1)
    ]
