"""Browse's search by tree: a line for the pattern, and a line on what holds it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from cmpwb.display.learned import search_words
from cmpwb.display.text import inert
from cmpwb.explanations.patterns import EXAMPLE
from cmpwb.tui.page import Page
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb_store.browse import Query, list_places
from cmpwb_store.database import Store
from cmpwb_store.sifting import Shares, count_compared

if TYPE_CHECKING:
    from cmpwb.explanations.search import TreeSearch

_HINT = "Parent first. * is any node, ** any depth, *er an ending, as|than either."
_STEP_SECONDS = 0.2


class TreeFilter(Vertical):
    """`ids` are the pairs to list, or None with no pattern. `grew` hears when there are more."""

    def __init__(self, grew: Callable[[], object]) -> None:
        super().__init__()
        self.typed = Input(placeholder=f"Type a tree, such as {EXAMPLE}", compact=True)
        self.chips, self.status = Chips(), Static()
        self.search: TreeSearch | None = None
        self.ids: tuple[str, ...] | None = None
        self._grew = grew
        self._sought: object = None
        self._counted: tuple[int, Shares | None] | None = None

    @property
    def page(self) -> Page:
        return cast(Page, self.screen)

    @property
    def finished(self) -> bool:
        return self.search is not None and self.search.finished

    def compose(self) -> ComposeResult:
        yield Horizontal(self.typed, self.chips)
        yield self.status

    def follow(self) -> None:
        """Search for the workbench's pattern, unless that is done or under way."""
        bench = self.page.bench
        (text, view), among = bench.pattern, bench.listing.among
        corpus, model = bench.corpus, bench.model
        self.display = bool(text) or self.page.focused is self.typed
        self.chips.show([chip("v", view or "any view", "view", on=bool(view))])
        if self._sought == (sought := (bench.revision, text, view, among)):
            return
        self._sought, self.search, self._counted = sought, None, None
        self.ids = () if text else None
        self.typed.value = inert(text)
        self._say("Searching…" if text else _HINT)
        for group in ("pattern", "shares"):
            self.page.workers.cancel_group(self.page, group)
        if not (text and corpus):
            return

        def begin(store: Store) -> "TreeSearch":
            from cmpwb.explanations.search import TreeSearch

            listed = Query(among=among)
            places = None if among is None else list_places(store, corpus, bench.keys, listed)
            search = TreeSearch(store, corpus, model, text, view, places=places)
            return search.advance(store, _STEP_SECONDS, enough=1)

        self._run(begin)

    def _run(self, work: Callable[[Store], "TreeSearch"]) -> None:
        failed = partial(self._say, style="red")
        self.page.background(work, self._advanced, group="pattern", failed=failed)

    def _advanced(self, search: "TreeSearch") -> None:
        self.search, listed = search, len(self.ids or ())
        # The list is made again only when it has doubled, which keeps the total cost linear.
        if search.finished or len(search.found) > 2 * listed:
            self.ids = tuple(search.found)
            self._grew()
        self._report()
        if not search.finished:
            self._run(partial(search.advance, seconds=_STEP_SECONDS))

    def narrowed(self, query: Query) -> Query:
        return query if self.ids is None else replace(query, among=self.ids)

    def count(self, query: Query) -> None:
        """Say how many pairs this list has, and what share of them is compared."""
        bench = self.page.bench
        corpus, keys, blind = bench.corpus, bench.keys, bench.blind
        if self.search is None or corpus is None:
            return

        def work(store: Store) -> tuple[int, Shares | None]:
            places = list_places(store, corpus, keys, query)
            return len(places), None if blind else count_compared(store, places, keys.pairs)

        def counted(result: tuple[int, Shares | None]) -> None:
            self._counted = result
            self._report()

        self.page.background(work, counted, group="shares")

    def _report(self) -> None:
        if self.search:
            self._say(search_words(self.search, *self._counted or (len(self.search.found), None)))

    def _say(self, words: str, style: str = "") -> None:
        self.status.update(Text(inert(words), style))
