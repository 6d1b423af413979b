"""Deciding, for each record of one file, whether the corpus has it already."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cmpwb_store import documents, revisions
from cmpwb_store.cells import Order
from cmpwb_store.database import Store
from cmpwb_store.documents import Cleaned
from cmpwb_store.encoding import dumps
from cmpwb_store.identity import (
    body,
    format1_digest,
    format1_key,
    record_digest,
    same_but_subject,
    written_key,
)
from cmpwb_store.records import Corpus, Json, Record


@dataclass
class Tally:
    """`skipped` were there already, and `refreshed` of them took new columns or a subject.

    `versions` of those `added` stand beside an older text. `replaced` took an older text's place,
    and `lost_corrections` were about sentences that the new texts lack.
    """

    added: int = 0
    skipped: int = 0
    refreshed: int = 0
    versions: int = 0
    replaced: int = 0
    lost_corrections: int = 0


class _Stored(NamedTuple):
    number: int
    digest: bytes
    subject: str | None
    meta: str
    own_id: bool
    date_order: Order | None

    @property
    def columns(self) -> Json:
        columns: Json = json.loads(self.meta)
        return columns


# Rows with one id and one text are compared column by column up to this many, then by digest only.
_ALIKE = 50
_SELECT = (
    "SELECT id, digest, subject, meta, own_id, date_order FROM documents WHERE corpus_id = ? AND"
)


class Intake:
    """Give it a file's records with `take`, then those that it put off with `revise`, then `close`.

    An id stands for a review only if the file gave it, and to no other row. That is not known
    until the file ends, so whatever depends on it is put off until then.
    """

    def __init__(
        self,
        store: Store,
        corpus: Corpus,
        clean: Callable[[Record], Cleaned],
        tally: Tally,
        *,
        update: bool = False,
        date_order: Order | None = None,
    ) -> None:
        self._store, self._corpus, self._clean, self._tally = store, corpus, clean, tally
        self._update, self._date_order = update, date_order
        # Each id that the file gave, with its row's digest, or None once another row has it too.
        self._ids: dict[str, bytes | None] = {}
        self._columns: set[str] = set()
        self._new: dict[bytes, Cleaned] = {}
        sql = "SELECT 1 FROM documents WHERE corpus_id = ? AND format1 LIMIT 1"
        self._format1 = bool(store.rows(sql, corpus.number))

    def take(self, records: Sequence[Record]) -> list[Record]:
        """Store what needs no more of the file, and give back the rest."""
        waiting = []
        with self._store.writing():
            for record in records:
                key = record_digest(record)
                self._columns.update(record.meta)
                if record.id_given and not record.is_instance:
                    self._ids[record.id] = key if self._ids.get(record.id, key) == key else None
                if self._has_own_id(record) and self._may_revise(record, key):
                    waiting.append(record)
                else:
                    self._by_content(record, key)
            self._flush()
        return waiting

    def revise(self, records: Sequence[Record]) -> None:
        with self._store.writing():
            for record in records:
                by = self._by_id if self._has_own_id(record) else self._by_content
                by(record, record_digest(record))
            self._flush()

    def close(self) -> None:
        self._store.run_many(
            "UPDATE documents SET own_id = 1 WHERE corpus_id = ? AND digest = ? AND NOT own_id",
            ((self._corpus.number, key) for key in self._ids.values() if key),
        )

    def _has_own_id(self, record: Record) -> bool:
        return record.id_given and not record.is_instance and bool(self._ids.get(record.id))

    def _may_revise(self, record: Record, key: bytes) -> bool:
        sql = "SELECT 1 FROM documents WHERE corpus_id = ? AND source_id = ? AND digest != ?"
        return bool(self._store.rows(f"{sql} LIMIT 1", self._corpus.number, record.id, key))

    def _find(self, test: str, *values: object) -> list[_Stored]:
        rows = self._store.rows(f"{_SELECT} {test}", self._corpus.number, *values)
        return sorted(map(_Stored._make, rows))

    def _with_text(self, record: Record) -> list[_Stored]:
        """Those that have its id and its text, which may have gone in without the title."""
        texts = {record.text, body(record)}
        keys = [*map(written_key, texts), *map(format1_key, texts if self._format1 else ())]
        among = ", ".join("?" * len(keys))
        return self._find(
            f"source_id = ? AND written IN ({among}) LIMIT {_ALIKE}", record.id, *keys
        )

    def _same_content(self, record: Record, key: bytes) -> _Stored | None:
        """The very same row, or one that differs only in having or lacking the subject."""
        found = self._find("digest = ?", key)
        if self._format1 and not found:
            found = self._find("digest = ?", format1_digest(record, body(record)))
        if found or record.is_instance:
            return next(iter(found), None)
        alike = self._with_text(record)
        return next((s for s in alike if same_but_subject(record, s.subject, s.columns)), None)

    def _by_content(self, record: Record, key: bytes) -> None:
        if stored := self._same_content(record, key):
            self._same_text(stored, record, key)
        elif key in self._new:
            self._tally.skipped += 1
        else:
            self._new[key] = self._clean(record)

    def _by_id(self, record: Record, key: bytes) -> None:
        if key in self._new:
            self._tally.skipped += 1
            return
        versions = self._find("source_id = ? AND own_id", record.id)
        same = self._same_content(record, key) or max(self._with_text(record), default=None)
        if same is None and versions:
            text = self._clean(record).text
            same = next((s for s in versions if self._text(s) == text), None)
        others = [stored for stored in versions if stored != same]
        if self._update and others:
            kept, *rest = sorted([*others, same] if same else others)
            self._rewrite(kept, record, key, rest)
        elif same:
            self._same_text(same, record, key)
            if others and not same.own_id:
                sql = "UPDATE documents SET version_of = ? WHERE id = ?"
                self._store.run(sql, others[0].number, same.number)
        else:
            first = others[0].number if others else None
            self._new[key] = self._clean(record)._replace(version_of=first)
            self._tally.versions += bool(others)

    def _text(self, stored: _Stored) -> str:
        return str(self._store.value("SELECT full_text FROM documents WHERE id = ?", stored.number))

    def _same_text(self, stored: _Stored, record: Record, key: bytes) -> None:
        """The stored text is not cleaned again, since that could move its sentences."""
        self._tally.skipped += 1
        self._tally.refreshed += self._refresh(stored, record, key)

    def _rewrite(self, kept: _Stored, record: Record, key: bytes, rest: list[_Stored]) -> None:
        self._tally.replaced += 1
        self._tally.lost_corrections += revisions.replace_text(
            self._store, self._corpus, kept.number, self._clean(record), [s.number for s in rest]
        )
        self._refresh(kept, record, key)

    def _refresh(self, stored: _Stored, record: Record, key: bytes) -> bool:
        """Take the record's values, and say if any is new. Columns that its file lacks stay."""
        old = stored.columns
        meta = {name: cell for name, cell in old.items() if name not in self._columns}
        meta = old if key == stored.digest else meta | record.meta
        order = self._date_order or stored.date_order
        if (key, order) != (stored.digest, stored.date_order):
            self._store.run(
                "UPDATE documents SET digest = ?, written = ?, format1 = 0, meta = ?,"
                " date_order = ? WHERE id = ?",
                *(key, written_key(record.text), dumps(meta), order, stored.number),
            )
            documents.unsettle_columns(self._store, self._corpus)
        if record.labels is not None:
            sql = "UPDATE documents SET labels = ? WHERE id = ?"
            self._store.run(sql, dumps(record.labels), stored.number)
        subject = record.subject or stored.subject
        if subject != stored.subject:
            revisions.set_subject(self._store, self._corpus, stored.number, subject)
        return (subject, meta) != (stored.subject, old)

    def _flush(self) -> None:
        documents.add_documents(self._store, self._corpus, self._new, self._date_order)
        self._tally.added += len(self._new)
        self._new = {}
