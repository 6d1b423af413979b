"""Writing one file's rows: new reviews are added, and stored ones take new values or a new text."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from cmpwb_store import documents, revisions
from cmpwb_store.database import Store
from cmpwb_store.documents import Cleaned
from cmpwb_store.encoding import dumps
from cmpwb_store.matching import Matching, Stored
from cmpwb_store.records import Corpus, Record, Sentence
from cmpwb_store.rows import FileRows
from cmpwb_store.superseding import supersede


@dataclass
class Tally:
    """`skipped` were there already. `refreshed` of them took new columns or a subject, and
    `outdated` of them had an older text than the stored one.

    `versions` of those `added` have a stored review's id, and nothing showed whether they are that
    review. `replaced` took an older text's place. `lost_corrections` were about sentences that the
    new texts lack, and are kept with the older texts.
    """

    added: int = 0
    skipped: int = 0
    refreshed: int = 0
    outdated: int = 0
    versions: int = 0
    replaced: int = 0
    lost_corrections: int = 0


@dataclass
class Intake:
    """Call `write` with each of a settled file's batches.

    `same_ids` overrules the judgement of whether the file's ids are the corpus's. With `update`,
    a review may go back to a text that it once had.
    """

    store: Store
    corpus: Corpus
    file: FileRows
    clean: Callable[[Record], Record]
    split: Callable[[Record], Sequence[Sentence]]
    tally: Tally
    update: bool = False
    same_ids: bool | None = None
    _matched: tuple[object, Matching] | None = None
    _edits: list[int] = field(default_factory=list)

    def write(self, places: range) -> None:
        with self.store.writing():
            matching, new = self._matching(), {}
            for place in self._due(places, matching):
                record, row = self.file.record(place), self.file.rows[place]
                if stored := matching.found.get(place):
                    self._revise(matching, place, stored)
                elif place in self.file.repeats:
                    self.tally.skipped += 1
                else:
                    new[row.key] = self._cleaned(record)._replace(own_id=row.id is not None)
                    self.tally.versions += place in matching.doubtful
            order, series = self.file.date_order, matching.series
            documents.add_documents(self.store, self.corpus, new, order, series)
            self.tally.added += len(new)
            self._matched = documents.changes(self.store, self.corpus), matching

    def _due(self, places: range, matching: Matching) -> list[int]:
        """Edits wait for the last batch. A file is judged by them, and again if it is resumed."""
        if places.stop < len(self.file.rows):
            self._edits += [place for place in places if place in matching.edited]
            return [place for place in places if place not in matching.edited]
        edits, self._edits = self._edits, []
        return [*edits, *places]

    def _matching(self) -> Matching:
        """It is worked out again if another process has written to the corpus meanwhile."""
        if self._matched and self._matched[0] == documents.changes(self.store, self.corpus):
            return self._matched[1]
        given = self.store, self.corpus, self.file, lambda record: self.clean(record).text
        return Matching(*given, update=self.update, same_ids=self.same_ids)

    def _cleaned(self, record: Record) -> Cleaned:
        clean = self.clean(record)
        return Cleaned(record, clean.text, self.split(clean))

    def _revise(self, matching: Matching, place: int, stored: Stored) -> None:
        record, row, tally = self.file.record(place), self.file.rows[place], self.tally
        if stored.superseded_by and self.same_ids is False:
            revisions.reinstate(self.store, stored.number)
        elif stored.superseded_by or (place in matching.edited and matching.is_old(place)):
            tally.skipped += 1
            tally.outdated += 1
            return
        if place in matching.edited:
            new = self._cleaned(replace(record, id=stored.source))
            tally.lost_corrections += revisions.replace_text(
                self.store, self.corpus, stored.number, new
            )
            tally.replaced += 1
            self._refresh(stored, record, place)
        else:
            # The stored text is not cleaned again, since that could move its sentences.
            tally.skipped += 1
            tally.refreshed += self._refresh(stored, record, place, older=matching.older)
        if row.id is not None and not stored.own_id:
            revisions.set_id(self.store, stored.number, row.id, matching.series)
        if other := matching.doubled.get(place):
            older = stored.signs.age(stored.date_order, other.signs, other.date_order) < 0
            old, new_one = (stored, other) if older else (other, stored)
            supersede(self.store.connection, old.number, new_one.number)

    def _refresh(self, stored: Stored, record: Record, place: int, *, older: bool = False) -> bool:
        """Take the record's values, and say if any is new. Columns that its file lacks stay.

        An `older` file gives only the columns that the review lacks.
        """
        row, number = self.file.rows[place], stored.number
        sql = "SELECT subject, meta FROM documents WHERE id = ?"
        [(old_subject, old_meta)] = self.store.rows(sql, number)
        old, subject = json.loads(old_meta), record.subject or old_subject
        meta = {name: cell for name, cell in old.items() if name not in self.file.columns}
        meta = old if row.key == stored.digest else meta | record.meta
        order = self.file.date_order
        if not order and row.signs and row.signs.written in (None, stored.signs.written):
            order = stored.date_order
        key = row.key
        if older and key != stored.digest:
            key, meta, order = stored.digest, record.meta | old, stored.date_order or order
        if record.labels is not None:
            sql = "UPDATE documents SET labels = ? WHERE id = ?"
            self.store.run(sql, dumps(record.labels), number)
        if subject != old_subject:
            revisions.set_subject(self.store, self.corpus, number, subject)
        if (key, order, subject, meta) != (stored.digest, stored.date_order, old_subject, old):
            self.store.run(
                "UPDATE documents SET digest = ?, written = coalesce(?, written), format1 = 0,"
                " meta = ?, date_order = ? WHERE id = ?",
                *(key, next(iter(row.texts), None), dumps(meta), order, number),
            )
            if row.signs:
                revisions.renew_keys(self.store, number)
            documents.note_change(self.store, self.corpus)
        return (subject, meta) != (old_subject, old)
