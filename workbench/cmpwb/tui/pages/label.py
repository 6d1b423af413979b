"""Label: the least certain pairs first, one key each."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from cmpwb.corpora.browsing import Subject
from cmpwb.corrections.pair_edits import Answer
from cmpwb.display.marking import ROW_HEADER, headline, sides
from cmpwb.tui.correcting import Labelling
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.lines import Menu, Prose
from cmpwb.tui.widgets.listing import Listing
from cmpwb.tui.widgets.outline import Outline
from cmpwb_store.browse import Query, count_corrections, place_of


class LabelScreen(Labelling):
    HELP = (
        "These are the pairs that you have not labelled, the least certain first. One key labels a "
        "pair and moves on. Your labels are kept apart from predictions, override them in "
        "reports, and feed the next training. With the model hidden (h), they come in the "
        "corpus's order."
    )
    AUTO_FOCUS = "Listing"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Why", tooltip="Explain the selected pair"),
        Binding("t", "tree", "Tree", tooltip="Switch between the trees"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.sentence = Prose("Pair", classes="sentence")
        self.chips = Chips()
        self.frame = Vertical(id="rows", classes="framed")
        self.rows = Listing(lambda place: setattr(self.frame, "border_subtitle", place))
        self.outline = Outline("Dependency tree")
        self._loaded = -1
        self._stay = False

    def body(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="queue"):
                yield from (self.sentence, self.chips)
                with self.frame:
                    yield Static(f" {ROW_HEADER}", classes="header")
                    yield self.rows
            yield self.outline

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.edits

    def reload(self) -> None:
        bench = self.bench
        done = count_corrections(bench.store, bench.corpus) if bench.corpus else 0
        order = "In order" if bench.blind else "Least certain first"
        self.frame.border_title = f"{order}; you have labelled {done:,}"
        self.rows.note = "No predicted pair is left to label. Press p to predict this corpus."
        if bench.blind:
            self.rows.note = "No pair is left to label."
        if self._loaded == bench.revision:
            self.rows.forget()
        else:
            self._loaded = bench.revision
            query = Query(order="input" if bench.blind else "uncertain", unreviewed=True)
            self.rows.load(query, keep=self.rows.place if self._stay else None)
            self._stay = False

    def relisting(self) -> None:
        self._stay = True

    def on_screen_resume(self) -> None:
        self.bench.step = self.rows.step
        self.bench.subject = self.rows.subject or self.bench.subject

    def selected(self) -> Subject | None:
        return self.rows.subject

    @on(Menu.Moved)
    def _follow(self) -> None:
        row = self.rows.row
        self.outline.follow(row)
        a, b = "a", "b"
        if row and row.pair:
            if self.is_current:
                self.bench.subject = self.rows.subject
            self.sentence.caption(f"Pair {row.id}", sides(row.sentence, row.pair))
            self.sentence.tell(headline(row.sentence, row.pair, row.prediction))
            if mentions := row.sentence.mentions:
                a, b = (mentions[i].name(row.sentence.text)[:16] for i in row.pair[:2])
        else:
            self.sentence.say("")
        self.chips.show(
            (
                chip("y", "accept", "label('accept')"),
                chip("n", "reject", "label('reject')"),
                chip("a", f"{a} wins", "label('a')"),
                chip("b", f"{b} wins", "label('b')"),
                chip("=", "no winner", "label('tie')"),
                chip("M", "mentions", "mention"),
                chip("h", "hide model", "blind", on=self.bench.blind),
                chip("u", "undo", "undo"),
                chip("r", "retrain", "retrain"),
            )
        )

    def action_label(self, answer: Answer) -> None:
        # The cursor moves before the write ends, so that quick keys land on one pair each.
        super().action_label(answer)
        self.rows.action_move(1)

    def labelled(self, pair_id: str) -> None:
        """The row's ✎ says so, where a notice would cover the next rows."""

    def undone(self, changed: str) -> None:
        super().undone(changed)
        if (place := place_of(self.bench.store, changed)) in self.rows.places:
            self.rows.move_to(self.rows.places.index(place))

    @on(Menu.Chosen)
    def action_open(self) -> None:
        if self.rows.subject:
            self.bench.action_go("structures" if self.bench.blind else "why")

    def action_tree(self) -> None:
        self.outline.switch()
