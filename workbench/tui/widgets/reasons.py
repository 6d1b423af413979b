"""Why a pair scored as it did: its fragments as bars, each lit in its tree, and pairs like it."""

from functools import partial
from typing import TYPE_CHECKING, cast

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from store.database import Store
from store.records import Parse
from store.sentences import get_pair
from workbench.display.marking import excerpt, headline, sides
from workbench.display.text import bar, inert
from workbench.display.trees import draw_parse, draw_tree
from workbench.pipeline.browsing import Subject, pairs_with_fragment, with_parse
from workbench.tui.page import Page
from workbench.tui.widgets.lines import Menu, Pane, Prose

if TYPE_CHECKING:
    from workbench.pipeline.explanation import Explained


def signed_bar(value: float, largest: float, width: int) -> Text:
    """To the left of the axis for a negative value, and to the right for a positive one."""
    halves = round(2 * width * min(1, -value / largest)) if value < 0 < largest else 0
    left = "▐" * (halves % 2) + "█" * (halves // 2)
    right = bar(value, largest, width) if value > 0 else ""
    return Text.assemble((left.rjust(width), "red"), ("│", "dim"), (right.ljust(width), "green"))


class Reasons(Vertical):
    def __init__(self) -> None:
        super().__init__()
        self.subject: Subject | None = None
        self.explained: Explained | None = None
        self.near: list[tuple[Subject, float]] = []
        self.sentence = Prose("Sentence", classes="sentence")
        self.fragments = Menu("Fragments", id="fragments")
        self.drawing = Pane("Tree")
        self.words = Pane("Dependency tree", id="words")
        self.parse: Parse = ()
        self.nearest = Menu("Nearest training pairs", id="nearest")

    @property
    def page(self) -> Page:
        return cast(Page, self.screen)

    def compose(self) -> ComposeResult:
        yield self.sentence
        yield Horizontal(self.fragments, Vertical(self.drawing, self.words, id="drawings"))
        yield self.nearest

    def clear(self, note: str) -> None:
        self.explained = None
        self.page.workers.cancel_group(self.page, "reasons")
        self.fragments.caption("Fragments")
        self.drawing.caption("Tree")
        self.fragments.say(note)
        for pane in (self.drawing, self.words, self.nearest):
            pane.say("")

    def explain(self, subject: Subject | None) -> None:
        self.subject, name = subject, self.page.bench.model.name
        if subject is None:
            self.sentence.say("")
            self.clear("No pair is selected.")
            return
        sentence, pair, *_ = subject
        title = f"{'Pair' if pair else 'Sentence'} {subject.id}" if sentence.number else "Pair"
        self.sentence.caption(title, sides(sentence, pair))
        self.sentence.tell(headline(sentence, pair, None))
        if pair is None:
            self.clear("A pair needs two products, and this sentence names fewer.")
            return
        self.clear("Working…")

        def work(store: Store) -> tuple[Parse, "Explained"]:
            from workbench.pipeline.explanation import explain_pair
            from workbench.pipeline.models import load_model

            model = load_model(store, name)
            model.file.check_kind(sentence)
            parse = with_parse(store, subject, model.parser)
            return parse, explain_pair(sentence, parse, pair, model)

        self.page.background(work, self._show, lane="model", group="reasons", failed=self.clear)

    def _show(self, result: tuple[Parse, "Explained"]) -> None:
        assert self.subject
        self.parse, explained = result
        self.explained, score = explained, explained.prediction.score
        self.words.set_class(not self.parse, "-absent")
        values = [each.value for each in explained.contributions]
        pro, con = sum(v for v in values if v > 0), sum(v for v in values if v < 0)
        self.fragments.caption(
            f"{len(values):,} fragments: against ◂│▸ for",
            f"{pro:+.2f} {con:+.2f}, bias {explained.bias:+.2f} = {score:+.2f}",
        )
        largest = max(map(abs, values), default=0)
        self.fragments.offer(len(values) + 1, partial(self._line, explained, largest))
        self.nearest.say("Searching…")
        search = partial(nearest_to, self.subject, self.page.bench.model.name, explained)
        self.page.background(
            search, self._show_nearest, lane="search", group="reasons", failed=self.nearest.say
        )

    def _line(self, explained: "Explained", largest: float, index: int) -> Text:
        value, words, view = explained.bias, "the bias, which every pair gets", ""
        if index < len(explained.contributions):
            each = explained.contributions[index]
            value, words, view = each.value, each.text, explained.views[each.part]
        width = self.fragments.size.width
        column = max(map(len, explained.views)) + 2
        return Text.assemble(
            f"{value:+.3f} ",
            signed_bar(value, largest, max(3, width // 10)),
            (f" {view:<{column}}" if width >= 80 else " ", "dim"),
            (inert(words), "" if view else "italic"),
        )

    def _show_nearest(self, near: list[tuple[Subject, float]]) -> None:
        self.near = near
        self.nearest.note = "None yet. Open a labelled corpus (c) and predict it (p)."
        self.nearest.caption("Nearest training pairs", "enter compares" if near else "")
        lines = []
        for (sentence, pair, *_), similarity in near:
            label = sentence.category or ("yes" if pair and pair.label else "no")
            lines.append(
                Text.assemble(
                    f"{similarity:.2f} ",
                    (inert(f"{label:<4}"), "green" if label == "yes" else "dim"),
                    excerpt(sentence, pair),
                )
            )
        self.nearest.show(lines)

    @on(Menu.Moved, "#fragments")
    def _light(self) -> None:
        explained, subject = self.explained, self.subject
        if explained is None or subject is None:
            return
        each = next(iter(explained.contributions[self.fragments.cursor :]), None)
        part, nodes, skipped = (each.part, each.nodes, each.skipped) if each else (0, (), ())
        words = explained.words(each) if each else ()
        text = headline(subject.sentence, subject.pair, explained.prediction, words)
        if explained.direction:
            text.append("\nmodel  " + inert(explained.direction), "dim")
        self.sentence.tell(text)
        self.drawing.caption(f"View: {explained.views[part]}", "◀ matched  * skipped")
        drawn = draw_tree(explained.trees[part].tree, lit=set(nodes), skipped=set(skipped))
        self.drawing.show(list(drawn.split()), reveal=nodes)
        if self.parse:
            lit = {n for n, word in enumerate(self.parse) if any(map(word.span.overlaps, words))}
            lines = list(draw_parse(self.parse, lit=lit).split())
            self.words.show(lines, reveal=[y for y, line in enumerate(lines) if "◀" in line])

    @on(Menu.Chosen, "#fragments")
    def _list_pairs(self) -> None:
        bench, explained = self.page.bench, self.explained
        corpus, name = bench.corpus, bench.model.name
        if not (explained and corpus) or self.fragments.cursor >= len(explained.contributions):
            return
        each = explained.contributions[self.fragments.cursor]
        if each.fragment_id is None:
            bench.tell("This kernel has no list of fragments to search. Use a skip-node model.")
            return

        def work(store: Store) -> tuple[str, ...]:
            from workbench.pipeline.models import load_model

            view = explained.views[each.part]
            return pairs_with_fragment(store, corpus, load_model(store, name), each.text, view)

        def found(ids: tuple[str, ...]) -> None:
            bench.clear_notifications()
            if self.page.is_current:
                bench.browse_pairs(ids, f"Pairs containing {each.text}")

        bench.tell(f"Searching {corpus.name} for {each.text}…")
        self.page.background(work, found, lane="search", group="containing")

    @on(Menu.Chosen, "#nearest")
    def _compare(self) -> None:
        self.page.bench.pinned = self.near[self.nearest.cursor][0]
        self.page.bench.action_go("compare")


def nearest_to(
    subject: Subject, model: str, explained: "Explained", store: Store
) -> list[tuple[Subject, float]]:
    from workbench.pipeline.explanation import nearest_pairs
    from workbench.pipeline.models import load_model

    tree = explained.trees[0].tree
    near = nearest_pairs(store, load_model(store, model), tree, skip=subject.id, count=8)
    return [(Subject(*get_pair(store, name)), similarity) for name, similarity in near]
