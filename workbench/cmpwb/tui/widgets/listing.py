"""A corpus as a list. Its first rows come at once, its length follows, and only what is in sight
is ever read.
"""

from collections.abc import Callable
from functools import partial
from typing import cast

from rich.text import Text

from cmpwb.corpora.browsing import Subject
from cmpwb.display.marking import row_line
from cmpwb.tui.page import Page
from cmpwb.tui.widgets.lines import Menu
from cmpwb_store.browse import Query, Row, list_places, load_rows, place_within
from cmpwb_store.database import Store

FIRST = 200
_BLOCK = 16
# The whole list waits this long, so that it is not made for each letter of a search.
_SETTLE_SECONDS = 0.15


class Listing(Menu):
    """`captioned` hears where the cursor is, as "3 of 1,200"."""

    def __init__(
        self, captioned: Callable[[str], object], *, draw: Callable[[Row], Text] = row_line
    ) -> None:
        super().__init__()
        self.places: list[int] = []
        self.complete = False
        self._captioned, self._draw_row = captioned, draw
        self._rows: dict[int, tuple[Row, Text] | None] = {}
        self._loads = 0
        # The place that was last looked at, and its sentence.
        self._marked = 0, 0

    @property
    def page(self) -> Page:
        return cast(Page, self.screen)

    @property
    def place(self) -> int | None:
        return self.places[self.cursor] if self.places else None

    @property
    def row(self) -> Row | None:
        entry = self._entry(self.cursor) if self.places else None
        if entry:
            self._marked = self.places[self.cursor], entry[0].sentence.number
        return entry[0] if entry else None

    @property
    def subject(self) -> Subject | None:
        row = self.row
        return Subject(row.sentence, row.pair) if row else None

    def step(self, by: int) -> Subject | None:
        self.move_to(self.cursor + by, asked=False)
        return self.subject

    def load(self, query: Query, *, keep: int | None = None) -> None:
        """The cursor goes to the place `keep` if the list has it, and otherwise to the top."""
        corpus, model = self.page.bench.corpus, self.page.bench.keys
        if keep and keep == self._marked[0] and not query.sentences:
            # Fixing a mention gives the sentence's pairs new places.
            keep = place_within(self.page.bench.store, self._marked[1], keep)
        self._loads += 1
        load = self._loads
        if corpus is None:
            self._fill([], None)
            return

        def fetch(store: Store, limit: int | None = None) -> list[int]:
            return list_places(store, corpus, model, query, limit=limit)

        def first(places: list[int]) -> None:
            self.complete = len(places) < FIRST
            if self.complete or keep is None or keep in places or keep != self.place:
                self._fill(places, keep)
            if not self.complete:
                self.set_timer(_SETTLE_SECONDS, partial(rest, self.place))

        def rest(start: int | None) -> None:
            def whole(places: list[int]) -> None:
                self.complete = True
                self._fill(places, keep or start if self.place == start else self.place)

            if load == self._loads:
                self.page.background(fetch, whole, group="listing")

        self.complete = False
        self.page.background(partial(fetch, limit=FIRST), first, group="listing")

    def forget(self) -> None:
        """Read the rows again, keeping the list and the cursor."""
        self._rows.clear()
        self.move_to(self.cursor, asked=False)
        self.refresh()

    def move_to(self, index: int, *, asked: bool = True) -> None:
        super().move_to(index, asked=asked)
        more = "" if self.complete else "+"
        self._captioned(f"{self.cursor + 1:,} of {self.count:,}{more}" if self.count else "none")

    def _fill(self, places: list[int], keep: int | None) -> None:
        self.places = places
        self._rows.clear()
        cursor = places.index(keep) if keep is not None and keep in places else 0
        self.offer(len(places), self._line, cursor=cursor)
        if not places:
            self.post_message(self.Moved(self, False))

    def _line(self, index: int) -> Text:
        entry = self._entry(index)
        return entry[1] if entry else Text("(removed by another process)", "italic dim")

    def _entry(self, index: int) -> tuple[Row, Text] | None:
        if self.places[index] not in self._rows:
            if len(self._rows) > 100 * _BLOCK:
                self._rows.clear()
            start = index - index % _BLOCK
            block = self.places[start : start + _BLOCK]
            bench = self.page.bench
            rows = load_rows(bench.store, block, bench.keys, blind=bench.blind)
            self._rows |= dict.fromkeys(block)
            self._rows |= {place: (row, self._draw_row(row)) for place, row in rows.items()}
        return self._rows[self.places[index]]
