"""Why a pair or a claim scored as it did, in three depths, and the labelled pairs like it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar, cast

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal, Vertical

from cmpwb import workbench
from cmpwb.corpora.browsing import Subject, with_parse
from cmpwb.display import why
from cmpwb.display.marking import headline, sides
from cmpwb.display.text import inert
from cmpwb.display.trees import LIT, draw_parse, draw_tree
from cmpwb.explanations.explanation import Explanation
from cmpwb.explanations.parts import READER_VIEW, Neighbour, Reason
from cmpwb.tui.page import FIND_KEY, Page, opener
from cmpwb.tui.widgets.bars import clickable
from cmpwb.tui.widgets.chips import Chips, chip
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_kernels.contribution import Contribution
from cmpwb_store.database import Store
from cmpwb_store.records import Parse, Span

DEPTHS = ("reasons", "views", "fragments", "nearest")
DEPTH_KEYS = [
    opener(
        "d", "deepen(1)", "Deeper", "Go on to the views, fragments and nearest pairs", show=True
    ),
    opener("D", "deepen(-1)", "Shallower", "Go back one depth"),
]


class Shaded(Prose):
    """An explanation's text with the marks under its words, above some lines of prose."""

    explanation: Explanation | None = None
    below: Sequence[Text] = ()
    lit: Sequence[Span] = ()

    def tell(self, text: Text) -> None:
        self.explanation = None
        super().tell(text)

    def shade(self, explanation: Explanation, below: Sequence[Text], lit: Sequence[Span]) -> None:
        self.explanation, self.below, self.lit = explanation, below, lit
        if (width := self.content_size.width - 1) > 0:
            lines = why.shaded_lines(explanation, width, lit)
            reveal = [y for y, line in enumerate(lines) if any(s.style == LIT for s in line.spans)]
            lines += [part for line in below for part in why.hanging(line, width)]
            if len(lines) != self.count:
                self.refresh(layout=True)
            self.show(lines, reveal=reveal)

    def on_resize(self, event: events.Resize | None = None) -> None:
        if self.explanation and event:
            event.prevent_default()
            self.shade(self.explanation, self.below, self.lit)


class Reasons(Vertical):
    """A large screen shows every depth at once, and a small one only the `depth` in focus."""

    BINDINGS: ClassVar[list[BindingType]] = [*DEPTH_KEYS, FIND_KEY]

    def __init__(self) -> None:
        super().__init__(classes="-reasons")
        self.subject: Subject | None = None
        self.explanation: Explanation | None = None
        self.depth = DEPTHS[0]
        self.parse: Parse = ()
        self.near: list[Neighbour] = []
        self.rows: list[Reason | None] = []
        # The places of the fragments that are listed: all, or those of one reason or view.
        self.listed: Sequence[int] = ()
        self.sentence = Shaded("Sentence", classes="sentence")
        self.chips = Chips()
        self.chips.target = self
        self.reasons = Menu("Reasons", id="reasons")
        self.views = Menu("Views", id="views")
        self.upper = Horizontal(self.reasons, self.views, id="upper")
        self.fragments = Menu("Fragments", id="fragments")
        self.nearest = Menu("Nearest labelled pairs", id="nearest")
        self.drawing = Pane("Tree")
        self.words = Pane("Dependency tree", id="words")

    @property
    def page(self) -> Page:
        return cast(Page, self.screen)

    @property
    def menu(self) -> Menu:
        """That of the depth in focus."""
        return cast(Menu, getattr(self, self.depth))

    def compose(self) -> ComposeResult:
        yield self.sentence
        yield self.chips
        yield self.upper
        lists = Vertical(self.fragments, self.nearest, id="lists")
        yield Horizontal(lists, Container(self.drawing, self.words, id="drawings"), id="deep")

    def on_mount(self) -> None:
        self._set_depth(self.depth)

    def action_deepen(self, by: int) -> None:
        self.action_open(DEPTHS[(DEPTHS.index(self.depth) + by) % len(DEPTHS)])

    def action_open(self, depth: str) -> None:
        if self.explanation and len(self.listed) < len(self.explanation.fragments.contributions):
            self._list_fragments()
        self._set_depth(depth)
        self.screen.set_focus(self.menu)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget.has_focus and event.widget.id in DEPTHS and event.widget.id != self.depth:
            self._set_depth(event.widget.id)

    def _set_depth(self, depth: str) -> None:
        self.remove_class(f"-{self.depth}").add_class(f"-{depth}")
        self.depth = depth
        tabs = (
            clickable(f" {name.title()} ", f"open('{name}')", "reverse blue" * (name == depth))
            for name in DEPTHS
        )
        after = DEPTHS[(DEPTHS.index(depth) + 1) % len(DEPTHS)]
        self.chips.show([chip("d", "deeper:", f"open('{after}')"), *tabs])
        self._light()

    def clear(self, note: str) -> None:
        self.explanation, self.near, self.rows = None, [], []
        self.page.workers.cancel_group(self.page, "reasons")
        for name in DEPTHS[:3]:
            getattr(self, name).caption(name.title())
        self.drawing.caption("Tree")
        for menu in (self.reasons, self.views, self.fragments, self.nearest):
            menu.say(note)
        for pane in (self.drawing, self.words):
            pane.say("")

    def explain(self, subject: Subject | None) -> None:
        self.subject, name = subject, self.page.bench.model.name
        if subject is None:
            self.sentence.caption("Sentence")
            self.sentence.say("")
            self.clear("No pair is selected.")
            return
        sentence, pair, *_ = subject
        kind = "Claim" if subject.claim else "Pair" if pair else "Sentence"
        self.sentence.caption(
            f"{kind} {subject.id}" if sentence.number else kind, sides(sentence, pair)
        )
        self.sentence.tell(headline(sentence, pair, None))
        if pair is None:
            self.clear("A pair needs two products, and this sentence names fewer.")
            return
        self.clear("Working…")

        def work(store: Store) -> tuple[Parse, Explanation]:
            explanation = workbench.open(store.path).explain(subject, model=name, nearest=False)
            return with_parse(store, subject, explanation.model.parser), explanation

        self.page.background(work, self._show, lane="model", group="reasons", failed=self.clear)

    def _show(self, result: tuple[Parse, Explanation]) -> None:
        self.parse, explanation = result
        self.explanation = explanation
        explained, name = explanation.fragments, self.page.bench.model.name
        self.words.set_class(not self.parse, "-absent")
        *rows, (total, _) = why.reason_rows(explanation)
        self.rows = [reason for _, reason in rows]
        self.reasons.caption("Reasons", total.plain)
        self.reasons.note = "No reason stands out."
        self.reasons.show([line for line, _ in rows], reveal=[1])
        totals = explained.totals()
        self.views.caption("Views", why.sum_words(explained))
        self.views.offer(
            len(totals), lambda i: why.view_line(explained, *totals[i], self.views.size.width)
        )
        # They take no more lines than they have, which leaves the rest to the trees.
        self.upper.styles.max_height = 2 + max(len(rows), len(totals), 1)
        self._list_fragments()
        self._light()

        def search(store: Store) -> list[Neighbour]:
            from cmpwb.explanations.nearest import neighbours
            from cmpwb.models.model import load_model

            return neighbours(
                store, load_model(store, name), explanation.sentence, explained, count=8
            )

        self.nearest.say("Searching…")
        self.page.background(
            search, self._show_nearest, lane="search", group="reasons", failed=self.nearest.say
        )

    def _list_fragments(self, places: Sequence[int] | None = None, of: str = "") -> None:
        assert self.explanation
        explained = self.explanation.fragments
        self.listed = range(len(explained.contributions)) if places is None else places
        listed = [explained.contributions[place] for place in self.listed]
        largest = max((abs(each.value) for each in listed), default=0)
        self.fragments.caption(f"{len(listed):,} fragments{of}", "f finds pairs with it")
        self.fragments.note = "None has any weight."
        self.fragments.offer(
            len(listed),
            lambda i: why.fragment_line(explained, listed[i], largest, self.fragments.size.width),
        )

    def _show_nearest(self, near: list[Neighbour]) -> None:
        self.near = near
        self.nearest.note = (
            "No other sentence has a labelled pair that is parsed. Label one with y or n."
        )
        self.nearest.caption("Nearest labelled pairs", "enter compares" if near else "")
        self.nearest.show([line for each in near for line in why.neighbour_lines(each, lead=20)])

    @property
    def fragment(self) -> Contribution | None:
        """The one under the cursor, or the strongest of the reason or the view that is."""
        if self.explanation is None:
            return None
        explained = self.explanation.fragments
        every = explained.contributions
        if self.depth == "reasons":
            reason = next(iter(self.rows[self.reasons.cursor :]), None)
            own = [every[place] for place in sorted(reason.fragments)] if reason else []
            # The reader has no tree worth drawing.
            own = [each for each in own if explained.views[each.part] != READER_VIEW]
            return next(iter(own or explained.drawn()), None)
        if self.depth == "views":
            view, _ = explained.totals()[self.views.cursor]
            return next((each for each in every if explained.views[each.part] == view), None)
        return next((every[place] for place in self.listed[self.fragments.cursor :]), None)

    @on(Menu.Moved)
    def _moved(self, event: Menu.Moved) -> None:
        event.stop()
        self._light()

    def _light(self) -> None:
        explanation = self.explanation
        if explanation is None:
            return
        explained, each = explanation.fragments, self.fragment
        words = explained.words(each) if each else []
        if self.depth == "reasons":
            reason = next(iter(self.rows[self.reasons.cursor :]), None)
            below = [*why.answer_lines(explanation), *why.note_lines(explanation)]
            self.sentence.shade(explanation, below, reason.spans if reason else ())
        else:
            explanation = explanation.of_pair or explanation
            brief = replace(explanation, summary="")
            below = list(why.answer_lines(brief if self.page.has_class("-short") else explanation))
            below += why.structure_lines(explanation) if self.depth == "views" else ()
            self.sentence.shade(explanation, below, words if self.depth == "fragments" else ())
        named = sides(explanation.sentence, explanation.pair)
        self.sentence.border_subtitle = Text(
            inert(why.legend(explanation) + f"   {named}" * bool(named))
        )
        part, nodes, skipped = (each.part, each.nodes, each.skipped) if each else (0, (), ())
        title = explained.views[part] + (f" {explained.name(each)}" if each else "")
        self.drawing.caption(title, "◀ matched  * skipped")
        drawn = draw_tree(explained.trees[part].tree, lit=set(nodes), skipped=set(skipped))
        self.drawing.show(list(drawn.split()), reveal=nodes)
        if self.parse:
            lit = {n for n, word in enumerate(self.parse) if any(map(word.span.overlaps, words))}
            lines = list(draw_parse(self.parse, lit=lit).split())
            self.words.show(lines, reveal=[y for y, line in enumerate(lines) if "◀" in line])

    @on(Menu.Chosen, "#reasons")
    def _open_reason(self) -> None:
        reason = self.rows[self.reasons.cursor]
        self.action_open("fragments" if reason and reason.fragments else "views")
        if reason and reason.fragments:
            self._list_fragments(sorted(reason.fragments), " behind this reason")

    @on(Menu.Chosen, "#views")
    def _open_view(self) -> None:
        assert self.explanation
        explained = self.explanation.fragments
        view, _ = explained.totals()[self.views.cursor]
        own = enumerate(explained.contributions)
        self.action_open("fragments")
        self._list_fragments([i for i, c in own if explained.views[c.part] == view], f" of {view}")

    @on(Menu.Chosen, "#fragments")
    def action_find(self) -> None:
        bench, each = self.page.bench, self.fragment
        if not (self.explanation and each):
            return
        view = self.explanation.fragments.views[each.part]
        if each.fragment_id is None and view != READER_VIEW:
            bench.tell("Only a fragment of a skip-node kernel can be searched for.")
            return
        bench.find_fragment(each.text, view)

    @on(Menu.Chosen, "#nearest")
    def _compare(self) -> None:
        assert self.subject
        near = self.near[self.nearest.cursor // 2]
        self.page.bench.beside = self.subject, Subject(near.sentence, near.pair)
        self.page.bench.action_go("compare")
