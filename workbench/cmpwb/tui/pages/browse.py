"""Browse: a corpus's sentences and pairs, searched, filtered and sorted."""

from dataclasses import replace
from typing import Any, ClassVar, get_args

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.widgets import Button, Input, Static

from cmpwb.display.findings import structure_text
from cmpwb.display.marking import ROW_HEADER, headline, sides
from cmpwb.display.text import inert
from cmpwb.tui.correcting import Labelling
from cmpwb.tui.dialogs import Pick
from cmpwb.tui.page import opener
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.holders import Holders
from cmpwb.tui.widgets.lines import Menu, Prose
from cmpwb.tui.widgets.outline import Outline
from cmpwb.tui.widgets.tree_filter import TreeFilter
from cmpwb_store.browse import Order, Query, entity_counts, has_unpredicted
from cmpwb_store.structure_labels import PLAIN, PREDICATE_TYPES

_ORDERS = {"input": "as read", "highest": "score ↓", "lowest": "score ↑", "uncertain": "least sure"}
_WELCOME = (
    "cmpwb finds comparisons in English text, and shows why.\n\n"
    "This store is empty. Load the samples to look around, which takes about half a minute, or "
    "quit and add your own text:\n\n    cmpwb ingest reviews.csv --corpus reviews\n"
)


class BrowseScreen(Labelling):
    HELP = (
        "Each row is a pair of mentions, or a sentence that has none. a>b says that the first "
        "mention wins, and yes that they are compared with no winner. ✎ marks your own label, and "
        "✗ a prediction that differs from the label. A search needs every word; put a phrase in "
        "double quotes. f finds pairs by their trees: [better [than]] is 'than' hanging on "
        "'better', * is any one node, ** any depth, *er an ending and as|than either word. In the "
        "pair tree (t) each of the two mentions is #entity. Page 9 shows what the model learned."
    )
    AUTO_FOCUS = "Listing"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Why", tooltip="Explain the selected row"),
        Binding("space", "pin", "Pin", tooltip="Pin this pair, to compare others with"),
        Binding("t", "tree", "Tree", tooltip="Switch between the trees, or parse the sentence"),
        opener("slash", "search", "Search", "Search the text", show=True),
        opener("f", "find", "Find", "Search by tree", show=True),
        opener("v", "view", "View", "Choose the view that is searched by tree"),
        Binding("e", "toggle_filter('errors')", "Errors", False, tooltip="Show only errors"),
        Binding("d", "toggle_filter('uncertain')", "Uncertain", False, tooltip="Show only doubts"),
        opener("w", "entity", "Entity", "Filter by entity"),
        opener("g", "predicate", "Type", "Filter by predicate type"),
        Binding("s", "sort", "Sort", False, tooltip="Change the order"),
        Binding("escape", "clear", "Clear", False, tooltip="Clear the search and filters"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.search = Input(placeholder="/ search", compact=True)
        self.chips = Chips()
        self.banner = Chips(id="banner")
        self.frame = Vertical(id="rows", classes="framed")
        self.holding = TreeFilter(self._list)
        self.rows = Holders(lambda place: setattr(self.frame, "border_subtitle", place))
        self.sentence = Prose("Sentence", classes="sentence")
        self.outline = Outline("Dependency tree")
        self._loaded: tuple[int, Query, object] | None = None

    def body(self) -> ComposeResult:
        with Vertical(id="welcome", classes="framed"):
            yield Static(_WELCOME)
            yield Button("Load the samples", variant="primary", compact=True)
        yield Horizontal(self.search, self.chips, id="filters")
        yield self.holding
        yield self.banner
        with Container(id="split"):
            with self.frame:
                yield Static(f" {ROW_HEADER}", classes="header")
                yield self.rows
            yield Container(self.sentence, self.outline, id="detail")

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.listing, self.bench.pattern, self.bench.edits

    def reload(self) -> None:
        bench, query = self.bench, self.bench.listing
        self.set_class(bench.corpus is None, "-empty")
        if bench.corpus is None:
            self.query_one(Button).focus()
            return
        if self.focused is None or isinstance(self.focused, Button):
            self.rows.focus()
        self.holding.follow()
        if self._loaded == (bench.revision, query, bench.pattern):
            self.rows.forget()
            self.holding.count(self.holding.narrowed(query))
            return
        if self._loaded is None or self._loaded[0] != bench.revision:
            corpus, model, keys = bench.corpus, bench.model, bench.keys
            if model.card.get("task") == "structures":
                self._offer_prediction(False)
            else:
                self.background(
                    lambda store: has_unpredicted(store, corpus, keys),
                    self._offer_prediction,
                )
        same = self._loaded is not None and self._loaded[1:] == (query, bench.pattern)
        self._loaded = bench.revision, query, bench.pattern
        self._list(keep=same)
        self.frame.border_title = Text(inert(query.title or bench.corpus.name))
        if not self.search.has_focus:
            self.search.value = query.search
        self.chips.show(
            (
                chip("e", "errors", "toggle_filter('errors')", on=query.errors),
                chip("d", "doubts", "toggle_filter('uncertain')", on=query.uncertain),
                chip("w", (query.entity or "entity")[:14], "entity", on=bool(query.entity)),
                chip("g", query.predicate or "type", "predicate", on=bool(query.predicate)),
                chip("s", _ORDERS[query.order], "sort", on=query.order != "input"),
            )
        )

    def _list(self, *, keep: bool = True) -> None:
        holding = self.holding
        query, self.rows.search = holding.narrowed(self.bench.listing), holding.search
        nothing = "Nothing matches. Escape clears the search and filters."
        self.rows.note = nothing if holding.ids is None or holding.finished else ""
        self.rows.load(query, keep=self.rows.place if keep else None)
        holding.count(query)

    def _offer_prediction(self, needed: bool) -> None:
        self.banner.display = needed
        words = f"Predict: {self.bench.model.name} has not scored all of these pairs"
        self.banner.show([chip("p", words, "app.predict"), chip("m", "Model", "app.pick_model")])

    def on_screen_resume(self) -> None:
        self.bench.step = self.rows.step
        self.bench.subject = self.rows.subject

    @on(Menu.Moved)
    def _follow(self) -> None:
        row = self.rows.row
        if self.is_current:
            self.bench.subject = self.rows.subject
        lit = self.rows.lit(row)
        self.outline.follow(row, lit)
        if row is None:
            self.sentence.caption("Sentence")
            self.sentence.say("")
            return
        text = headline(row.sentence, row.pair, row.prediction, lit.words if lit else ())
        for structure in row.sentence.structures or row.structures or ():
            if structure.type not in PLAIN:
                text += Text("\n") + structure_text(row.sentence.text, structure)
        title = f"{'Pair' if row.pair else 'Sentence'} {row.id}, from {row.sentence.id}"
        self.sentence.caption(title, sides(row.sentence, row.pair))
        self.sentence.tell(text)

    def _change(self, **changes: Any) -> None:
        self.bench.listing = replace(self.bench.listing, **changes)
        self.catch_up()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self.search:
            self._change(search=event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.set_focus(self.rows)
        if event.input is not self.search:
            self._seek(event.value.strip(), self.bench.pattern[1])

    def _seek(self, pattern: str, view: str | None) -> None:
        query = self.bench.listing
        if query.among is None and pattern != self.bench.pattern[0]:
            self.bench.listing = replace(query, title="")
        self.bench.pattern = (
            pattern,
            view if pattern or self.focused is self.holding.typed else None,
        )
        self.holding.follow()
        self.catch_up()

    def on_button_pressed(self) -> None:
        self.bench.start_job("Loading the samples", ["demo"])

    @on(Menu.Chosen)
    def action_open(self) -> None:
        if subject := self.rows.subject:
            self.bench.subject = subject
            self.bench.action_go("why" if subject.pair else "structures")

    def action_pin(self) -> None:
        subject = self.rows.subject
        if subject and subject.pair:
            self.bench.pinned, self.bench.beside = subject, None
            self.bench.tell("Pinned. Move to another pair and press 3 to compare the two.")
        else:
            self.bench.tell("This row has no pair to pin.")

    def action_tree(self) -> None:
        self.outline.switch()

    def action_search(self) -> None:
        self.set_focus(self.search)

    def action_find(self) -> None:
        self.holding.display = True
        self.set_focus(self.holding.typed)

    def action_view(self) -> None:
        from cmpwb.explanations.fragment_words import view_choices
        from cmpwb.explanations.search import searchable_views

        bench, typed = self.bench, self.holding.typed.value.strip()

        def picked(view: str) -> None:
            if not typed:
                self.action_find()
            self._seek(typed, view or None)

        if bench.corpus:
            views = view_choices(searchable_views(bench.store, bench.corpus, bench.model))
            bench.ask(Pick("Search this view", views), picked)

    def action_toggle_filter(self, name: str) -> None:
        self._change(**{name: not getattr(self.bench.listing, name)})

    def action_sort(self) -> None:
        orders = get_args(Order)
        self._change(order=orders[(orders.index(self.bench.listing.order) + 1) % len(orders)])

    def action_entity(self) -> None:
        corpus = self.bench.corpus
        if corpus is None:
            return
        dialog = self._pick("entity", "Filter by entity", {})

        def offer(counts: list[tuple[str, int]]) -> None:
            if dialog.is_active:
                dialog.offer({**dialog.choices, **{n: f"{n}  ({count:,})" for n, count in counts}})

        self.background(lambda store: entity_counts(store, corpus), offer, group="entities")

    def action_predicate(self) -> None:
        self._pick(
            "predicate", "Filter by predicate type", {kind: kind for kind in PREDICATE_TYPES}
        )

    def _pick(self, field: str, title: str, choices: dict[str, str]) -> Pick[str]:
        dialog = Pick(title, {"": "(any)"} | choices)
        self.bench.ask(dialog, lambda value: self._change(**{field: value or None}))
        return dialog

    def action_clear(self) -> None:
        query = self.bench.listing
        if self.search.has_focus:
            self.rows.focus()
            self._change(search="")
            self.search.value = ""
            return
        if self.holding.typed.has_focus:
            self.set_focus(self.rows)
            self.holding.typed.value = ""
            self._seek("", None)
            return
        plain = query == Query() and not self.bench.pattern[0]
        self.bench.listing, self.bench.pattern = Query(), ("", None)
        self.catch_up()
        if plain or query.title or query.among is not None:
            self.bench.action_return()
