"""The tree beside a list."""

from typing import TYPE_CHECKING, cast

from rich.text import Text

from cmpwb.corpora.browsing import Subject, paper_tree, stored_parse, with_parse
from cmpwb.display.trees import draw_parse, draw_tree
from cmpwb.tui.page import Page
from cmpwb.tui.widgets.lines import Pane
from cmpwb_store.browse import Row
from cmpwb_store.database import Store

if TYPE_CHECKING:
    from cmpwb.explanations.search import Lit


class Outline(Pane):
    """A row's dependency tree or its pair tree, from the stored parse."""

    row: Row | None = None
    paired = False
    _unparsed = False
    _lit: "Lit | None" = None

    def follow(self, row: Row | None, lit: "Lit | None" = None) -> None:
        """The tree waits for the next frame, so that a moving list is painted first.

        `lit` is where a search by tree found the row, which is drawn until the user switches.
        """
        self.row, self._lit = row, lit
        self.call_after_refresh(self._draw, row)

    def _draw(self, row: Row | None) -> None:
        if row is not self.row:
            return
        page = cast(Page, self.screen)
        corpus = page.bench.corpus
        if row is None or corpus is None:
            self.caption("Tree")
            self.say("")
            return
        if self._lit:
            page.workers.cancel_group(page, "outline")
            view, (tree, _), (nodes, skipped) = self._lit
            self._unparsed = False
            self.caption(view, "◀ matched  * skipped")
            self.show(
                list(draw_tree(tree, lit=nodes, skipped=skipped).split()), reveal=[*nodes, *skipped]
            )
            return
        sentence, parsers = row.sentence, (page.bench.model.parser, corpus.parser)
        pair = row.pair if self.paired or sentence.trees else None

        def draw(store: Store) -> list[Text] | None:
            parse = () if sentence.trees else stored_parse(store, sentence, parsers)
            if parse is None:
                return None
            if pair:
                return list(
                    draw_tree(paper_tree(sentence, parse, pair, row.structures or ())).split()
                )
            return list(draw_parse(parse).split())

        def drawn(lines: list[Text] | None) -> None:
            self._unparsed = lines is None
            title = "Tree" if sentence.trees else "Pair tree" if pair else "Dependency tree"
            self.caption(title, "t switches" if lines and row.pair and not sentence.trees else "")
            self.note = "Not parsed yet. Press t to parse it."
            self.show(lines or [])

        page.background(draw, drawn, group="outline", failed=self.say)

    def switch(self) -> None:
        """Show the other tree, or parse the sentence if it has none."""
        page = cast(Page, self.screen)
        if self.row and self._unparsed:
            subject, parser = Subject(self.row.sentence, None), page.bench.model.parser
            self.say("Parsing…")
            page.background(
                lambda store: with_parse(store, subject, parser),
                lambda _: self.follow(self.row),
                lane="model",
                group="parse",
                failed=self.say,
            )
        else:
            self.paired = not (self.paired or self._lit)
            self.follow(self.row)
