"""One file's records, held on disk until all are known, and what the file says of its own ids."""

import pickle
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import IO, NamedTuple

from cmpwb_store.cells import Order
from cmpwb_store.columns import date_orders
from cmpwb_store.identity import body, record_digest, written_key
from cmpwb_store.records import Json, Record
from cmpwb_store.signs import TELLING_WORDS, Signs, shared_words, signs_of

# An id that a file gives to more texts than this is a product's or a thread's.
_VERSIONS = 3


class Row(NamedTuple):
    """A record in brief. `texts` are the keys of its text with and without its title.

    An instance has no `signs`, since it is known only by all of its fields together.
    """

    key: bytes
    id: str | None
    texts: tuple[bytes, ...]
    words: int
    signs: Signs | None


def plain_id(name: str) -> str:
    """pandas writes the id 501 as 501.0 once its column has an empty cell."""
    return whole if (whole := name.removesuffix(".0")).isdecimal() else name


def counts_rows(ids: Collection[str]) -> bool:
    """Whether these ids, each found on two texts, look like two counts and not like edits."""
    parts = [re.fullmatch(r"(.*?)(\d{1,18})", name[-80:]) for name in set(map(plain_id, ids))]
    numbers = [int(part[2]) for part in parts if part]
    prefixes = {part[1] for part in parts if part}
    if len(numbers) < len(parts) or len(prefixes) != 1:
        return False
    low, high, count = min(numbers), max(numbers), len(numbers)
    if low <= 1 and (count > 1 or prefixes == {""}):
        return True
    return (count > 2 and high - low < 2 * count) or (count > 5 and high < 1_000_000)


class FileRows:
    """`add` each batch of records, and then `settle`. `spool` is a file that only we can reach."""

    def __init__(self, spool: IO[bytes], date_order: Order | None) -> None:
        self.rows: list[Row] = []
        self.batches: list[range] = []
        self.columns: set[str] = set()
        # The places of rows that show a review which another row shows as well, or better.
        self.repeats: set[int] = set()
        self.date_order = date_order
        self._orders: set[Order] = set()
        self._spool = spool
        self._offsets: list[int] = []
        self._held: tuple[range, Sequence[Record]] = range(0), ()

    def add(self, records: Sequence[Record]) -> None:
        self._offsets.append(self._spool.tell())
        pickle.dump(records, self._spool)
        self.batches.append(range(len(self.rows), len(self.rows) + len(records)))
        for record in records:
            self.columns.update(record.meta)
            self.rows.append(_row(record))
        self._orders |= date_orders(record.meta for record in records)

    def record(self, place: int) -> Record:
        """Quick only if places are asked for in order."""
        if place not in self._held[0]:
            batch = next(n for n, places in enumerate(self.batches) if place in places)
            self._spool.seek(self._offsets[batch])
            self._held = self.batches[batch], pickle.load(self._spool)
        return self._held[1][place - self._held[0].start]

    def settle(self) -> None:
        """Afterwards a row has an `id` only if that id stands for one review."""
        if not self.date_order and len(self._orders) == 1:
            [self.date_order] = self._orders
        seen: set[bytes] = set()
        named = defaultdict(list)
        for place, row in enumerate(self.rows):
            if row.key in seen:
                self.repeats.add(place)
            elif row.id is not None:
                named[row.id].append(place)
            seen.add(row.key)
        twice = {name: places for name, places in named.items() if len(places) > 1}
        mixed = {name: places for name, places in twice.items() if self._texts(places) > 1}
        edited = self._edited(mixed, len(named))
        # Where most ids are on several reviews, the rest name no review either.
        sound = 2 * (len(mixed) - len(edited)) <= len(named)
        for name, places in (twice if sound else named).items():
            if name in edited or (sound and name not in mixed and self._one_review(places)):
                self.repeats.update(set(places) - {self._newest(places)})
            else:
                for place in places:
                    self.rows[place] = self.rows[place]._replace(id=None)
        for places in self._edited_without_ids():
            self.repeats.update(set(places) - {self._newest(places)})

    def _edited_without_ids(self) -> Iterator[list[int]]:
        """The places of each review's versions, known by their author and their moment."""
        moments, groups = Counter[str | None](), defaultdict(list)
        for place, (_, name, _, _, signs) in enumerate(self.rows):
            if name is None and signs and signs.author and place not in self.repeats:
                moments[signs.written] += 1
                groups[signs.author, signs.written, signs.product, signs.shop].append(place)
        few = [p for p in groups.values() if 1 < self._texts(p) <= _VERSIONS]
        few = [places for places in few if self._signs(places)[0].to_the_second]
        words = {p: _worded(self.record(p).meta) for p in sorted(chain.from_iterable(few))}
        for places in few:
            versions = self._signs(places)
            # A burst of chat, the answers on one form and a bulk import share a moment too.
            apart = places[-1] - places[0] >= len(places) == moments[versions[0].written]
            alike = all(words[place] == words[places[0]] for place in places)
            if len({each.changed for each in versions}) >= self._texts(places) or (apart and alike):
                yield places

    def _texts(self, places: Sequence[int]) -> int:
        return len({self.rows[place].texts[-1] for place in places})

    def _signs(self, places: Sequence[int]) -> list[Signs]:
        return [signs for place in places if (signs := self.rows[place].signs)]

    def _one_review(self, places: Sequence[int]) -> bool:
        """Of rows with one id and one text: variants differ in their product, and little else."""
        first, *rest = self._signs(places)
        compared = (first.compared(other) for other in rest)
        return not any(
            who is False or (day, place) == (False, False) for who, day, place in compared
        )

    def _edited(self, mixed: dict[str, list[int]], ids: int) -> set[str]:
        """The ids whose texts are versions of one review, as where two exports were joined."""
        few = {name: places for name, places in mixed.items() if self._texts(places) <= _VERSIONS}
        texts = {p: self.record(p).text for p in sorted(p for each in few.values() for p in each)}
        rare = (ids == 1 or 2 * len(mixed) <= ids) and not counts_rows(mixed)
        # A product that has several ids shows that the ids are not the products' own.
        products = Counter(
            p for p, _ in {(r.signs.product, r.id) for r in self.rows if r.signs and few}
        )
        edited = set()
        for name, places in few.items():
            first, *rest = self._signs(places)
            who, day, place = zip(*map(first.compared, rest), strict=True)
            if False in who or False in place:
                continue
            grown = all(shared_words(texts[places[0]], texts[p]) >= TELLING_WORDS for p in places)
            later = day == (False,) and first.product and (ids == 1 or products[first.product] > 1)
            if grown or (rare and (all(who) or later)):
                edited.add(name)
        return edited

    def _newest(self, places: Sequence[int]) -> int:
        """By its dates, or else the last. Of variants, it is the first in the alphabet."""
        best, *rest = places
        for place in rest:
            held, new = self._signs([best, place])
            age = new.age(self.date_order, held, self.date_order)
            if age > 0 or (age == 0 and new.product <= held.product):
                best = place
        return best


def _worded(meta: Json) -> list[str]:
    """The cells that are no count, date or flag, such as the question that a row answers."""
    cells = (cell for cell in meta.values() if isinstance(cell, str))
    return [cell for cell in cells if re.match(r"(?i)(?!true$|false$)[^\W\d]", cell)]


def _row(record: Record) -> Row:
    if record.is_instance:
        return Row(record_digest(record), None, (), 0, None)
    return Row(
        record_digest(record),
        plain_id(record.id) if record.id_given else None,
        tuple(map(written_key, dict.fromkeys((record.text, body(record))))),
        len(record.text.split()),
        signs_of(record.subject, record.meta),
    )
