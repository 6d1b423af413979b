"""Finding, for the rows of one file, the stored reviews that they are.

Stored reviews whose ids come from one source form a series. A file is weighed against each series
as a whole, since an id alone proves nothing: three shops may all number their reviews from 1.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from cmpwb_store.cells import Order
from cmpwb_store.database import Store
from cmpwb_store.identity import body, format1_digest, format1_key
from cmpwb_store.records import Corpus, Record
from cmpwb_store.rows import FileRows, Row, counts_rows
from cmpwb_store.signs import TELLING_WORDS, Signs, edit_weight, kin_key, shared_words, signs_of

# A row is compared with no more than this many stored reviews that have its id, text or author.
_CANDIDATES = 50
_SELECT = (
    "SELECT id, digest, written, source_id, own_id, series, date_order, superseded_by, subject,"
    " meta FROM documents WHERE corpus_id = ? AND"
)
_LATEST = f"AND superseded_by ISNULL ORDER BY id DESC LIMIT {_CANDIDATES}"


class Stored(NamedTuple):
    number: int
    digest: bytes
    written: bytes
    source: str
    own_id: bool
    series: int
    date_order: Order | None
    superseded_by: int | None
    signs: Signs


class _Vote(NamedTuple):
    """What a row and a stored review with its id say: for (above 0), against, or nothing."""

    place: int
    stored: Stored
    weight: int
    same_text: bool


class Matching:
    """`found` has the stored review of each row that has one, by the row's place in the file.

    `edited` are the places whose text is not the stored one, and `doubtful` those that have a
    stored review's id and nothing to show whether they are that review. New rows join `series`.
    With `same_ids`, `doubled` has the reviews that an earlier ingest took for other ones.
    The file is `older` than the corpus if it has old texts and no new one.
    """

    def __init__(
        self,
        store: Store,
        corpus: Corpus,
        file: FileRows,
        clean: Callable[[Record], str],
        *,
        update: bool,
        same_ids: bool | None,
    ) -> None:
        self._store, self._corpus, self._file, self._clean = store, corpus, file, clean
        self._update, self._same_ids = update, same_ids
        self.found: dict[int, Stored] = {}
        self.edited: set[int] = set()
        self.doubtful: set[int] = set()
        self.doubled: dict[int, Stored] = {}
        self._taken: set[int] = set()
        self._shared: set[int] = set()
        last = store.value("SELECT max(series) FROM documents WHERE corpus_id = ?", corpus.number)
        if last is not None:
            sql = "SELECT 1 FROM documents WHERE corpus_id = ? AND format1 LIMIT 1"
            self._format1 = bool(store.rows(sql, corpus.number))
            self._copies = Counter(row.texts[-1] for _, row in self._open())
            self._match()
        self.series = max(self._shared, default=0 if last is None else last + 1)
        self.older = bool(self.edited) and all(map(self.is_old, sorted(self.edited)))

    def is_old(self, place: int) -> bool:
        """Of an edited row: whether the stored text is the newer."""
        stored = self.found[place]
        age = self._signs(place).age(self._file.date_order, stored.signs, stored.date_order)
        return age == -1 or not (age or self._update or not self._once_said(place, stored))

    def _match(self) -> None:
        self._by_digest()
        votes = list(self._votes())
        renumbered = self._renumbered(votes)
        self._shared = self._sharing(votes, renumbered)
        agreed = [vote for vote in votes if vote.stored.series in self._shared]
        agreed.sort(key=lambda vote: (-vote.weight, -vote.stored.series))
        for vote in agreed:
            if vote.same_text:
                self._take(vote.place, vote.stored)
        overlapped = self._by_text(renumbered)
        for vote in agreed:
            if (vote.weight >= 0 or self._same_ids) and self._take(vote.place, vote.stored):
                self.edited.add(vote.place)
        self._by_kin(renumbered, overlapped)
        if self._same_ids:
            left = (v for v in votes if v.weight >= 0 and v.stored.number not in self._taken)
            self.doubled = {v.place: v.stored for v in left if v.place in self.found}
        silent = {vote.place for vote in votes if vote.weight == 0}
        self.doubtful = silent - set(self.found) if self._same_ids is None else set()
        if not any(row.id for row in self._file.rows):
            self._shared = overlapped

    def _open(self) -> Iterator[tuple[int, Row]]:
        """The rows that are reviews, and have not been found yet."""
        for place, row in enumerate(self._file.rows):
            if row.signs and place not in self.found and place not in self._file.repeats:
                yield place, row

    def _take(self, place: int, stored: Stored) -> bool:
        """Each stored review is one row's at most, so twelve equal rows stay twelve."""
        free = place not in self.found and stored.number not in self._taken
        if free:
            self.found[place] = stored
            self._taken.add(stored.number)
        return free

    def _find(self, test: str, *values: object) -> list[Stored]:
        rows = self._store.rows(f"{_SELECT} {test}", self._corpus.number, *values)
        return [Stored._make((*row, signs_of(own, json.loads(meta)))) for *row, own, meta in rows]

    def _text_keys(self, place: int) -> list[bytes]:
        keys = list(self._file.rows[place].texts)
        if self._format1:
            record = self._file.record(place)
            keys += map(format1_key, (record.text, body(record)))
        return keys

    def _text_of(self, stored: Stored) -> str:
        return str(self._store.value("SELECT full_text FROM documents WHERE id = ?", stored.number))

    def _signs(self, place: int) -> Signs:
        return self._file.rows[place].signs or signs_of(None, {})

    def _once_said(self, place: int, stored: Stored) -> bool:
        """Whether the row's text is one that the stored review has given up."""
        sql = "SELECT written FROM earlier_texts WHERE document_id = ?"
        earlier = {written for (written,) in self._store.rows(sql, stored.number)}
        return bool(earlier) and not earlier.isdisjoint(self._text_keys(place))

    def _by_digest(self) -> None:
        for place, row in enumerate(self._file.rows):
            found = [] if place in self._file.repeats else self._find("digest = ?", row.key)
            if self._format1 and not found and place not in self._file.repeats:
                record = self._file.record(place)
                found = self._find("digest = ?", format1_digest(record, body(record)))
            for stored in found:
                self._take(place, stored)

    def _votes(self) -> Iterator[_Vote]:
        for place, row in enumerate(self._file.rows):
            if row.id is None or place in self._file.repeats:
                continue
            text = None
            # Format 1 could not tell a short id from a row's number.
            test = f"source_id IN (?, ?) AND (own_id OR format1) {_LATEST}"
            for stored in self._find(test, row.id, f"{row.id}.0" if row.id.isdecimal() else None):
                signs, exact = self._signs(place), self.found.get(place)
                same = (exact and exact.number == stored.number) or (
                    stored.written in self._text_keys(place)
                )
                if not same:
                    text = text or self._clean(self._file.record(place))
                    same = text == (old := self._text_of(stored))
                if same or self._once_said(place, stored):
                    weight = self._same_text_weight(place, stored, dated=bool(same))
                else:
                    weight = edit_weight(signs, stored.signs, text or "", old)
                yield _Vote(place, stored, weight, bool(same))

    def _same_text_weight(self, place: int, stored: Stored, *, dated: bool) -> int:
        who, day, where = self._signs(place).compared(stored.signs)
        clashes = [who, day if dated else None, where].count(False)
        telling = self._telling(place, stored)
        return (1 + telling, int(telling), -1, -1)[clashes]

    def _telling(self, place: int, stored: Stored) -> bool:
        """Whether it is more than chance that the row has the stored review's text."""
        row, (who, day, _) = self._file.rows[place], self._signs(place).compared(stored.signs)
        alone = self._copies[row.texts[-1]] == 1
        return bool(who) or (alone and (row.words >= TELLING_WORDS or bool(day)))

    def _with_text(self, place: int, most: int = -1) -> list[Stored]:
        keys = self._text_keys(place)
        among = ", ".join("?" * len(keys))
        test = f"written IN ({among}) AND superseded_by ISNULL ORDER BY +id LIMIT ?"
        return self._find(test, *keys, most)

    def _renumbered(self, votes: Sequence[_Vote]) -> set[int]:
        """The series whose reviews the file has under other numbers, as after a new first row."""
        changed = {(vote.place, vote.stored.series) for vote in votes if not vote.same_text}
        return {
            stored.series
            for place in sorted({place for place, _ in changed} - set(self.found))
            if (row := self._file.rows[place]).id and row.id.isdecimal()
            if self._copies[row.texts[-1]] == 1
            for stored in self._with_text(place, _CANDIDATES)
            if (place, stored.series) in changed and stored.number not in self._taken
            if self._telling(place, stored)
            and False not in self._signs(place).compared(stored.signs)
        }

    def _sharing(self, votes: Sequence[_Vote], renumbered: set[int]) -> set[int]:
        """The series whose ids are the file's ids."""
        by_series = defaultdict(list)
        for vote in votes:
            by_series[vote.stored.series].append(vote)
        shared, unsure = set(), []
        for series, cast in by_series.items():
            if series in renumbered:
                continue
            if sum(vote.weight or -1 for vote in cast) >= 0:
                shared.add(series)
            elif all(vote.weight >= 0 and vote.stored.own_id for vote in cast):
                unsure += cast
        if self._same_ids is not None:
            return (shared or set(by_series)) if self._same_ids else set()
        # Nothing shows either way, so the ids decide: R77 is a name, and 1, 2, 3 a count.
        ids = [vote.stored.source for vote in unsure if vote.weight == 0]
        if len(ids) == len(set(ids)):
            first = [row.id for row in self._file.rows if row.id == "1" and not shared]
            if not counts_rows(ids + first) or (
                len(self._file.rows) == 1 and self._lone_edit(unsure)
            ):
                shared.update(vote.stored.series for vote in unsure)
        return shared

    def _lone_edit(self, votes: Sequence[_Vote]) -> bool:
        """A file of one row is no count, if the user says so or it is later and on one product."""
        new, order = self._signs(0), self._file.date_order
        return self._update or any(
            new.same_place(old.signs) and new.age(order, old.signs, old.date_order) > 0
            for _, old, *_ in votes
        )

    def _may_be(self, place: int, stored: Stored, renumbered: set[int]) -> bool:
        """Two ids that can be trusted are two reviews, whatever their words."""
        name = self._file.rows[place].id
        if stored.number in self._taken:
            return False
        return name is None or not stored.own_id or stored.series in renumbered

    def _by_text(self, renumbered: set[int]) -> set[int]:
        """Gives the series that the file repeats, in good part at least."""
        groups = defaultdict(list)
        for place, row in self._open():
            groups[row.texts].append(place)
        weak: dict[int, Stored] = {}
        for places in groups.values():
            for place, stored in self._paired(places, renumbered):
                who, day, _ = self._signs(place).compared(stored.signs)
                if who or day or self._telling(place, stored):
                    self._take(place, stored)
                else:
                    weak[place] = stored
        sizes = "SELECT count(*) FROM documents WHERE corpus_id = ? AND series = ?"
        overlapped = set()
        for series, count in Counter(s.series for s in (self.found | weak).values()).items():
            size = self._store.value(sizes, self._corpus.number, series)
            if 2 * count >= min(size, len(self._file.rows)):
                overlapped.add(series)
        # "Nice app." is a stored review only if the file repeats its series, or its neighbour.
        for place in (*sorted(weak), *sorted(weak, reverse=True)):
            near = (self.found[p].number for p in (place - 1, place + 1) if p in self.found)
            stored = weak[place]
            if stored.series in overlapped or any(abs(n - stored.number) == 1 for n in near):
                self._take(place, stored)
        return overlapped

    def _paired(self, places: list[int], renumbered: set[int]) -> Iterator[tuple[int, Stored]]:
        """Rows with one text, each with a stored review of that text whose columns allow it."""
        free = {s.number: s for s in self._with_text(places[0]) if s.number not in self._taken}
        equal = defaultdict(list)
        for stored in reversed(free.values()):
            equal[stored.signs].append(stored)
        rest = []
        for place in places:
            alike = equal[self._signs(place)]
            if alike and self._may_be(place, alike[-1], renumbered):
                yield place, free.pop(alike.pop().number)
            else:
                rest.append(place)
        for place in rest:
            for stored, _ in zip(free.values(), range(_CANDIDATES), strict=False):
                clash = False in self._signs(place).compared(stored.signs)
                if not clash and self._may_be(place, stored, renumbered):
                    yield place, free.pop(stored.number)
                    break

    def _by_kin(self, renumbered: set[int], overlapped: set[int]) -> None:
        """Edits that no id points to."""
        # As a subquery of `_find`, this makes SQLite walk the whole corpus for each row.
        earlier = "SELECT DISTINCT document_id FROM earlier_texts WHERE written = ?"
        sql = "SELECT 1 FROM documents WHERE corpus_id = ? AND NOT own_id LIMIT 1"
        nameless = renumbered or self._store.rows(sql, self._corpus.number)
        for place, row in self._open():
            if row.id and not nameless:
                continue
            record = self._file.record(place)
            kin = self._find(f"kin = ? {_LATEST}", kin_key(record.text, self._signs(place)))
            text = cache(partial(self._clean, record))
            numbers = self._store.rows(earlier, row.texts[0])
            for stored in [s for (n,) in numbers for s in self._find("id = ?", n)] + kin:
                free = self._may_be(place, stored, renumbered)
                if free and self._edits(place, text(), stored, stored.series in overlapped):
                    self._take(place, stored)
                    self.edited.add(place)
                    break

    def _edits(self, place: int, text: str, stored: Stored, overlapped: bool) -> bool:
        signs = self._signs(place)
        who, day, where = signs.compared(stored.signs)
        if who is False or where is False or (old := self._text_of(stored)) == text:
            return False
        kept = shared_words(text, old)
        if self._once_said(place, stored):
            return bool(who) or self._file.rows[place].words >= TELLING_WORDS
        if who:
            return kept >= 3 or bool(day and where) or signs.same_moment(stored.signs)
        beside = day is None and (overlapped or stored.source == self._file.record(place).id)
        return kept >= TELLING_WORDS and bool(day or beside)
