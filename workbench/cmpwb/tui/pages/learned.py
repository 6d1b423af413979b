"""Learned: the fragments that a model relies on, and the sentences that hold each."""

from collections.abc import Sequence
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from cmpwb.display import learned as words
from cmpwb.display.marking import ROW_HEADER
from cmpwb.display.text import inert
from cmpwb.explanations.fragment_words import view_choices
from cmpwb.explanations.patterns import literal
from cmpwb.explanations.wording import view_words
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import FIND_KEY, Page, opener
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.holders import Holders
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_store.browse import Query, list_places
from cmpwb_store.database import Store
from cmpwb_store.records import Corpus
from cmpwb_store.sifting import pair_places

if TYPE_CHECKING:
    from cmpwb.explanations.learned import Learned, Lessons, Order, Sieve
    from cmpwb.explanations.search import TreeSearch

_ORDERS = {"training": "effect", "corpus": "effect here", "misleading": "misleading"}
_SIGNS = {0: "for/against", 1: "for", -1: "against"}
_WIDTHS = (7, 9, 8, 7)
# The sentences under a fragment are a sample: this many, or what is found in this many seconds.
_SENTENCES, _SECONDS = 100, 2


class LearnedScreen(Page):
    HELP = (
        "Each row is a fragment: a small piece of a tree that the model has a weight for. A and B "
        "are a pair's two mentions, and a word is over those that hang on it in the grammar. "
        "'adds' is what it adds to the score of a pair that holds it, and 'compared' and 'other' "
        "count those pairs. The first rows do most to tell the two kinds apart. 'misled' counts "
        "this corpus's pairs that hold it and were predicted against their label, in its "
        "direction: press e to see those first."
    )
    AUTO_FOCUS = "#fragments"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Go to the sentences, or explain one"),
        Binding("e", "mislead", "Misleading", tooltip="Rank by the errors that each pushed here"),
        Binding("k", "skips", "Skips", tooltip="Show only fragments that skip a node"),
        FIND_KEY,
        Binding("s", "sort", "Sort", False, tooltip="Rank on training, this corpus or raw weight"),
        Binding("a", "sign", "Side", False, tooltip="Show those for, those against, or both"),
        opener("v", "view", "View", "Filter by view"),
        Binding("z", "size", "Size", False, tooltip="Filter by the number of nodes"),
        Binding("escape", "back", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.lessons: Lessons | None = None
        self.listed: list[Learned] = []
        self.order: Order = "training"
        self._doing, self._since = "", 0.0
        self.filters: dict[str, Any] = {"view": None, "size": None, "skips": False, "sign": 0}
        self.chips, self.banner = Chips(), Chips(id="banner")
        self.frame = Vertical(id="ranked", classes="framed")
        self.header, self.fragments = Static(classes="header"), Menu(id="fragments")
        self.drawing, self.account = Pane("Tree", id="drawing"), Prose("In words", id="account")
        self.held = Vertical(id="rows", classes="framed")
        self.rows = Holders(lambda place: setattr(self.held, "border_subtitle", place))

    def body(self) -> ComposeResult:
        yield self.chips
        yield self.banner
        with self.frame:
            yield self.header
            yield self.fragments
        yield Horizontal(self.drawing, self.account, id="detail")
        with self.held:
            yield Static(f" {ROW_HEADER}", classes="header")
            yield self.rows

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.edits, self.bench.blind

    def reload(self) -> None:
        # In blind mode the corpus's labels and predictions stay hidden.
        corpus, name = None if self.bench.blind else self.bench.corpus, self.bench.model.name

        keep = self.fragment and self.fragment[:2]

        def work(store: Store, counted: Corpus | None = None) -> "Lessons":
            from cmpwb.explanations.learned import lessons
            from cmpwb.models.model import load_model

            return lessons(store, load_model(store, name), counted)

        def read(lessons: "Lessons") -> None:
            if corpus is None:
                self._loaded(lessons, keep)
                return
            if self.order in lessons.orders:
                self._loaded(lessons, keep)
            self._wait(f"Counting them in {corpus.name}")
            self.background(partial(work, counted=corpus), done, lane="model", failed=self._clear)

        def done(lessons: "Lessons") -> None:
            self._loaded(lessons, self.fragment[:2] if self.fragment else keep)

        self._clear("")
        self._wait("Reading the model")
        # The model's own list comes first, and does not wait behind another page's report.
        self.background(work, read, lane="search", failed=self._clear)

    def _wait(self, doing: str) -> None:
        self._doing, self._since, self.banner.display = doing, monotonic(), True
        self._tick()

    def on_mount(self) -> None:
        self.set_interval(1, self._tick)

    def _tick(self) -> None:
        if self._doing:
            self.banner.show([Text(inert(f" {self._doing}… {monotonic() - self._since:.0f} s"))])

    def _clear(self, note: str) -> None:
        self.lessons, self.listed, self.banner.display, self._doing = None, [], False, ""
        self.frame.border_title = Text(inert(f"What {self.bench.model.name} learned"))
        self.frame.border_subtitle = ""
        self.fragments.say(note)
        self._follow()

    def _loaded(self, lessons: "Lessons", keep: object) -> None:
        self.lessons, self._doing = lessons, ""
        if self.order not in lessons.orders:
            self.order = lessons.orders[0]
        if self.filters["view"] not in self.bench.model.views:
            self.filters["view"] = None
        self.banner.display = not lessons.counted and not self.bench.blind
        self.banner.show(
            [chip("p", "Predict this corpus, to count them in it", "app.predict")]
            if self.bench.corpus
            else [chip("1", "Load the samples, to see sentences", "app.go('browse')")]
        )
        self._list(keep)

    @property
    def sieve(self) -> "Sieve":
        from cmpwb.explanations.learned import Sieve

        return Sieve(**self.filters)

    @property
    def fragment(self) -> "Learned | None":
        """The one under the cursor."""
        return self.listed[self.fragments.cursor] if self.listed else None

    def _list(self, keep: object = None) -> None:
        """The cursor goes to the fragment whose view and text are `keep`, or to the top."""
        if self.lessons is None:
            return
        sieve, order = self.sieve, self.order
        self.listed = listed = self.lessons.ranked(order, sieve)
        self.chips.show(
            (
                chip("s", _ORDERS.get(order, order), "sort", on=order != self.lessons.orders[0]),
                chip("a", _SIGNS[sieve.sign], "sign", on=bool(sieve.sign)),
                chip("k", "skips a node", "skips", on=sieve.skips),
                chip("v", sieve.view or "view", "view", on=bool(sieve.view)),
                chip("z", f"size {sieve.size or ''}".strip(), "size", on=bool(sieve.size)),
            )
        )
        name = self.bench.corpus.name if self.bench.corpus else ""
        self.frame.border_title = Text(inert(words.basis(self.lessons, order, name)))
        headings = words.headings(self.lessons, order)
        widths = _WIDTHS[: len(headings)]
        self.header.update(
            Text.assemble(" ", *map(_right, map(Text, headings), widths), "  pattern")
        )
        self.fragments.note = "No fragment is of this kind."
        if order == "misleading" and not any(each.harm > 0 for each in self.lessons.fragments):
            self.fragments.note = "The model makes no errors here. Try another corpus (c)."
        cursor = next((n for n, each in enumerate(listed) if each[:2] == keep), 0)
        self.fragments.offer(len(listed), lambda n: self._line(listed[n], widths), cursor=cursor)
        if not listed:
            self._follow()

    def _line(self, each: "Learned", widths: Sequence[int]) -> Text:
        cells = map(_right, words.number_cells(each, self.order), widths)
        written = Text(inert(f"   {each.view} {each.text}"), "dim")
        return Text.assemble(*cells, "  ", words.pattern_words(each), written)

    @on(Menu.Moved, "#fragments")
    def _follow(self) -> None:
        each, bench = self.fragment, self.bench
        corpus, model, keys = bench.corpus, bench.model, bench.keys
        misleading = self.order == "misleading"
        self.held.border_title = "Sentences that hold it"
        self.rows.search, self.rows.note = None, "Searching…" if each and corpus else ""
        self.rows.load(Query(among=()))
        self.workers.cancel_group(self, "holders")
        self.drawing.caption(each.view if each else "Tree")
        self.drawing.show(words.draw_fragment(each) if each else [])
        self.account.caption(
            words.direction(each) if each else "", view_words(each.view) if each else ""
        )
        self.account.tell(words.account(each) if each else Text())
        if each:
            self.frame.border_subtitle = f"{self.fragments.cursor + 1:,} of {len(self.listed):,}"
        if each is None or corpus is None:
            return

        def work(store: Store) -> "TreeSearch":
            from cmpwb.explanations.search import TreeSearch

            # Of the errors, those in a fragment's direction have the most extreme scores.
            errors = Query(errors=True, order="highest" if each.weight > 0 else "lowest")
            first = list_places(store, corpus, keys, errors) if misleading else []
            places = list(dict.fromkeys((*first, *pair_places(store, corpus))))
            search = TreeSearch(store, corpus, model, literal(each.text), each.view, places=places)
            return search.advance(store, _SECONDS, enough=_SENTENCES)

        def found(search: "TreeSearch") -> None:
            some = "Sentences" if search.finished else "Some sentences"
            self.held.border_title = Text(inert(f"{some} of {corpus.name} that hold it"))
            self.rows.search = search
            self.rows.note = "None so far. Press f to search them all."
            if search.finished:
                self.rows.note = "None that is parsed." if search.passed else "None."
            self.rows.load(Query(among=tuple(search.found)))

        self.background(work, found, lane="search", group="holders")

    @on(Menu.Chosen)
    def action_open(self) -> None:
        if not self.rows.has_focus:
            self.rows.focus()
        elif subject := self.rows.subject:
            self.bench.subject, self.bench.step = subject, self.rows.step
            self.bench.action_go("why")

    def action_back(self) -> None:
        if self.fragments.has_focus:
            self.bench.action_return()
        else:
            self.fragments.focus()

    def action_find(self) -> None:
        if each := self.fragment:
            self.bench.find_fragment(each.text, each.view)

    def _change(self, **changes: Any) -> None:
        self.filters |= changes
        self.fragments.focus()
        self._list()

    def action_sort(self) -> None:
        if self.lessons:
            self.order = _after(self.order, self.lessons.orders)
            self._change()

    def action_mislead(self) -> None:
        if self.lessons and "misleading" in self.lessons.orders:
            self.order = self.lessons.orders[0] if self.order == "misleading" else "misleading"
            self._change()
        elif self._doing:
            self.bench.tell("The errors are still being counted.")
        elif self.lessons:
            self.bench.tell(
                "That needs labelled pairs. Open a corpus of them (c) and predict it (p)."
            )

    def action_skips(self) -> None:
        self._change(skips=not self.filters["skips"])

    def action_sign(self) -> None:
        self._change(sign=_after(self.filters["sign"], list(_SIGNS)))

    def action_size(self) -> None:
        sizes = {each.spelled.size for each in self.lessons.fragments} if self.lessons else ()
        self._change(size=_after(self.filters["size"], [None, *sorted(sizes)]))

    def action_view(self) -> None:
        dialog = Pick("Filter by view", view_choices(self.bench.model.views))
        self.bench.ask(dialog, lambda view: self._change(view=view or None))


def _after(value: Any, values: list[Any]) -> Any:
    return values[(values.index(value) + 1) % len(values)] if value in values else values[0]


def _right(cell: Text, width: int) -> Text:
    return Text(" " * (width - cell.cell_len)) + cell
