"""Report: the ranking, a product's head-to-head counts, and the quotes behind each count."""

from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from store.corpora import holds_trees
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus
from workbench.display.marking import headline, sides
from workbench.display.text import bar, inert
from workbench.pipeline.browsing import Subject, find_subject
from workbench.pipeline.claims import check_claims_model, corpus_claims, has_unread
from workbench.pipeline.model_files import ModelFile
from workbench.tui.correcting import Labelling
from workbench.tui.dialogs import Ask
from workbench.tui.page import opener
from workbench.tui.widgets.lines import Menu, Prose

if TYPE_CHECKING:
    from workbench.reports.report import Matchup, Report
    from workbench.reports.wins import Win


def build(store: Store, corpus: Corpus, tag: ModelFile, where: list[str]) -> "Report":
    """Reading is left to a job, since it can take minutes."""
    check_claims_model(tag)
    if holds_trees(store, corpus):
        raise CmpwbError(f"The corpus {corpus.name!r} holds trees, which name no products.")
    if has_unread(store, corpus, tag):
        raise CmpwbError(f"{tag.name} has not read all of {corpus.name}. Press p to read it.")
    from workbench.reports.report import build_report

    claims = corpus_claims(store, corpus, tag, gold=True)
    report = build_report(store, corpus, tag.name, claims, where=where)
    _ = report.matchups  # Fitted here, off the screen's thread.
    return report


def _padded(words: str, width: int, style: str = "") -> Text:
    text = Text(inert(words), style)
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


class ReportScreen(Labelling):
    HELP = (
        "Products are ranked by Bradley-Terry strength, drawn as a dot in its 95% interval. Enter "
        "goes from a product to its rivals and aspects, then to the quotes behind a count, then to "
        "Why. On a quote, n rejects it and a or b names the winner, and the report follows."
    )
    TASK = "claims"
    AUTO_FOCUS = "#ranking"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "deeper", "Open", tooltip="Open the rivals, the quotes, then Why"),
        opener("w", "where", "Where", "Keep reviews by a column, as in stars>=4", show=True),
        opener("e", "export", "Export", "Write the report as HTML, XLSX or CSV", show=True),
        Binding("p", "read", "Read", False, tooltip="Read this corpus's claims with this model"),
        Binding("escape", "shallower", "Back", False, tooltip="Go back a pane, or else a page"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.ranking = Menu("Ranking", id="ranking")
        self.rivals = Menu("Head to head", id="rivals")
        self.quotes = Menu("Quotes", id="quotes")
        self.quote = Prose("Quote", classes="sentence")
        self.report: Report | None = None
        self.where: list[str] = []
        self.parts: list[tuple[str | None, Matchup]] = []
        self.wins: list[Win] = []
        self._corpus: Corpus | None = None
        # What each cursor is on, so that it stays there when a correction reorders the lists.
        self._product = ""
        self._part: tuple[str, str | None] | None = None

    def body(self) -> ComposeResult:
        yield Horizontal(self.ranking, self.rivals, id="standings")
        yield from (self.quotes, self.quote)

    def depends_on(self) -> object:
        return self.bench.revision, self.bench.edits

    def reload(self) -> None:
        corpus, tag = self.bench.corpus, self.bench.model
        if corpus != self._corpus:
            self._corpus, self.where = corpus, []
            self._clear("Counting…")
        if corpus is None:
            self._clear("There is no corpus yet. Browse (1) offers the samples.")
            return
        where = self.where
        self.ranking.border_subtitle = "counting…"
        self.background(
            lambda store: build(store, corpus, tag, where),
            self._show,
            lane="model",
            failed=self._clear,
        )

    def _clear(self, note: str) -> None:
        self.report, self.parts, self.wins = None, [], []
        for pane, title in ((self.ranking, "Ranking"), (self.rivals, "Head to head")):
            pane.caption(title)
        self.quotes.caption("Quotes")
        self.quote.caption("Quote")
        self.ranking.say(note)
        for empty in (self.rivals, self.quotes, self.quote):
            empty.say("")

    def _show(self, report: "Report") -> None:
        from workbench.display.report import interval_plot

        ranking = report.ranking
        if not ranking:
            self._clear("No comparison here has a winner.")
            return
        self.report = report
        reach = max(max(-entry.low, entry.high) for entry in ranking)
        longest = max(Text(report.place_name(entry)).cell_len for entry in ranking)

        def line(index: int) -> Text:
            entry, room = ranking[index], self.ranking.size.width - 21
            name = min(longest, max(12, room // 2))
            return Text.assemble(
                (f"{index + 1:>2} ", "dim"),
                _padded(report.place_name(entry), name, "bold"),
                f" {entry.wins:>3}–{entry.losses:<3} {entry.strength:+.2f} ",
                (
                    interval_plot(entry, reach, room - name) if room - name >= 9 else "",
                    "green" if entry.strength >= 0 else "red",
                ),
            )

        where = "".join(f", {test}" for test in report.where)
        self.ranking.caption(f"Ranking from {len(report.wins):,} wins{where}", "won–lost, strength")
        cursor = next((i for i, entry in enumerate(ranking) if entry.entity == self._product), 0)
        self.ranking.offer(len(ranking), line, cursor=cursor)

    @on(Menu.Moved, "#ranking")
    def _show_rivals(self, event: Menu.Moved) -> None:
        if self.report is None:
            return
        product = self._product = self.report.ranking[self.ranking.cursor].entity
        self.parts = parts = []
        for matchup in self.report.matchups:
            if product in matchup[:2]:
                own = matchup._replace(
                    a=product, b=matchup.b if matchup.a == product else matchup.a
                )
                parts += [(None, own), *own.by_aspect().items()]
        largest = max(max(part.a_wins, part.b_wins) for _, part in parts)

        def line(index: int) -> Text:
            (aspect, part), width = parts[index], self.rivals.size.width
            reach = max(3, width // 6)
            name = f"  {aspect}" if aspect else f"v {part.b}"
            won = "█" * -(-reach * part.a_wins // largest)
            return Text.assemble(
                _padded(name, min(28, width - 2 * reach - 12), "" if aspect else "bold"),
                (f" {won:>{reach}}", "green"),
                f"{part.a_wins:>3}–{part.b_wins:<3}",
                (bar(part.b_wins, largest, reach), "red"),
            )

        keys = [(part.b, aspect) for aspect, part in parts]
        cursor = keys.index(self._part) if self._part in keys and not event.asked else 0
        self.rivals.caption(f"{product}, head to head", "won–lost")
        self.rivals.offer(len(parts), line, cursor=cursor)

    @on(Menu.Moved, "#rivals")
    def _show_quotes(self) -> None:
        if not self.parts:
            return
        aspect, part = self.parts[self.rivals.cursor]
        cursor = self.quotes.cursor if self._part == (part.b, aspect) else 0
        self._part, self.wins = (part.b, aspect), part.wins

        def line(index: int) -> Text:
            win = part.wins[index]
            won = win.winner == part.a
            return Text.assemble(
                ("won  " if won else "lost ", "green" if won else "red"),
                ("label " if win.probability is None else f"{win.probability:.2f}  ", "dim"),
                inert(win.quote[:400]),
            )

        title = f"{part.a} against {part.b}" + (f" on {aspect}" if aspect else "")
        self.quotes.caption(title, "n rejects, a or b names the winner, u undoes")
        self.quotes.offer(len(part.wins), line, cursor=cursor)

    def _selected(self) -> Subject | None:
        try:
            pair = self.wins[self.quotes.cursor].pair
            return find_subject(self.bench.store, pair, self.bench.model)
        except (CmpwbError, IndexError):
            return None

    def selected(self) -> Subject | None:
        return self._selected() if self.quotes.has_focus else None

    @on(Menu.Moved, "#quotes")
    def _show_quote(self) -> None:
        if subject := self._selected():
            sentence, pair, *_ = subject
            if self.is_current:
                self.bench.subject, self.bench.step = subject, self._step
            meta = "  ".join(f"{name}: {value}" for name, value in sentence.meta.items())
            text = headline(sentence, pair, None)
            text.append(f"\n{inert(meta[:400])}" if meta else "", "dim")
            self.quote.caption(f"Review {sentence.document or sentence.id}", sides(sentence, pair))
            self.quote.tell(text)

    def _step(self, by: int) -> Subject | None:
        self.quotes.action_move(by)
        return self._selected()

    @on(Menu.Chosen)
    def action_deeper(self) -> None:
        if self.ranking.has_focus or self.rivals.has_focus:
            self.focus_next(Menu)
        elif subject := self._selected():
            self.bench.subject = subject
            self.bench.action_go("why")

    def action_shallower(self) -> None:
        if self.ranking.has_focus:
            self.bench.action_return()
        else:
            self.focus_previous(Menu)

    def after_training(self, name: str) -> list[str]:
        assert self.bench.corpus
        return ["claims", f"--corpus={self.bench.corpus.name}", f"--model={name}", "--quiet"]

    def action_read(self) -> None:
        if corpus := self.bench.corpus:
            self.bench.start_job(
                f"Reading {corpus.name}", self.after_training(self.bench.model.name)
            )

    def action_where(self) -> None:
        def answered(test: str | None) -> None:
            if test is not None:
                self.where = [test] if test else []
                self.reload()

        question = "A test of a column, such as stars>=4. Leave it empty to keep every review."
        self.bench.push_screen(Ask("Keep reviews where", question, "".join(self.where)), answered)

    def action_export(self) -> None:
        bench = self.bench
        if bench.corpus is None:
            return
        options = [f"--corpus={bench.corpus.name}", f"--model={bench.model.name}"]
        options += [f"--where={test}" for test in (self.report.where if self.report else ())]

        def answered(name: str | None) -> None:
            if name:
                command = ["report", *options, f"--out={Path(name).expanduser()}"]
                bench.start_job(f"Writing {name}", command)

        question = "A new file that ends in .html, .xlsx or .csv."
        free = next(name for n in count(1) if not Path(name := f"report-{n}.html").exists())
        bench.push_screen(Ask("Export the report", question, free), answered)
