"""Report: the ranking, one product's profile, and the quotes behind each count."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from cmpwb import workbench
from cmpwb.catalogue.linking import Level
from cmpwb.corpora.browsing import Subject, find_subject
from cmpwb.display.marking import headline, sides
from cmpwb.display.report import answer_lines, brief_parts, interval_plot, quote_line, trend_plot
from cmpwb.display.text import inert
from cmpwb.models.files import ModelFile
from cmpwb.pipeline.claims import check_claims_model, has_unread
from cmpwb.reports.brief import product_brief
from cmpwb.reports.profile import Profile
from cmpwb.reports.report import Report
from cmpwb.reports.summary import counted, is_adjusted, noun, overview
from cmpwb.tui.dialogs import Ask, Pick, Read
from cmpwb.tui.page import opener
from cmpwb.tui.report.checking import Checking
from cmpwb.tui.report.views import VIEWS, Row, answer_text, padded, row_line, rows
from cmpwb.tui.widgets.lines import Menu, Pane, Prose
from cmpwb_store.claims import Claim
from cmpwb_store.corpora import holds_trees
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus


def build(store: Store, corpus: Corpus, tag: ModelFile, where: list[str], level: Level) -> Report:
    """Reading is left to a job, since it can take minutes."""
    check_claims_model(tag)
    if holds_trees(store, corpus):
        raise CmpwbError(f"The corpus {corpus.name!r} holds trees, which name no products.")
    if has_unread(store, corpus, tag):
        raise CmpwbError(f"{tag.name} has not read all of {corpus.name}. Press p to read it.")
    bench = workbench.open(store.path)
    report = bench.report(corpus.name, model=tag.name, where=where, level=level).report
    _ = report.ranked, report.topic_homes  # Fitted here, off the screen's thread.
    return report


class TrendPlot(Pane):
    """It is drawn again whenever its size changes."""

    can_focus = False
    profile: Profile | None = None

    def plot(self, profile: Profile | None) -> None:
        self.profile = profile
        width, height = self.content_size
        if profile and len(profile.trend) > 1 and width > 12 and height > 3:
            self.show(list(trend_plot(profile, width - 1, height).split()))
        else:
            self.say("A trend takes games in two periods.")

    def on_resize(self) -> None:
        self.plot(self.profile)


class ReportScreen(Checking):
    HELP = (
        "A product's number is its tier, and its strength is drawn as a dot in its 95% interval. "
        "Those with no number cannot be placed, and ? marks a name that may be no product. o "
        "shows a product's findings, and v goes through its rivals, topics, moves, mentions and "
        "trend. A fair share is the games that it would win with no home advantage. Enter goes on "
        "to the quotes behind a count, then to Why. Correct a quote, and the report follows."
    )
    AUTO_FOCUS = "#ranking"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "deeper", "Open", tooltip="Open the profile, the quotes, then Why"),
        Binding("v", "view", "View", tooltip="Show the next view of the product"),
        opener("slash", "find", "Find", "Go to a product by its name"),
        opener("o", "overview", "Findings", "Read the product's findings and the evidence"),
        Binding("l", "level", "Level", False, tooltip="Compare brands, or products again"),
        opener("w", "where", "Where", "Keep reviews by a column, as in stars>=4", show=True),
        opener("e", "export", "Export", "Write the report as HTML, XLSX or CSV", show=True),
        Binding("p", "read", "Read", False, tooltip="Read this corpus's claims with this model"),
        Binding("escape", "shallower", "Back", False, tooltip="Go back a pane, or else a page"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.ranking = Menu("Ranking", id="ranking")
        self.answer = Prose("Profile", id="answer")
        self.answer.can_focus = False
        self.counts = Menu(id="counts")
        self.plot = TrendPlot("Share of games, with its interval", id="plot")
        self.quotes = Menu("Quotes", id="quotes")
        self.quote = Prose("Quote", classes="sentence")
        self.report: Report | None = None
        self.profile: Profile | None = None
        self.where: list[str] = []
        self.level: Level = "product"
        self.view = next(iter(VIEWS))
        self.products: list[str] = []
        self.rows: list[Row] = []
        self.wins: Sequence[Claim] = []
        self._corpus: Corpus | None = None
        # The row that the cursor is on, so that it stays there when a correction reorders them.
        self._title = ""

    def body(self) -> ComposeResult:
        profile = Vertical(self.answer, Horizontal(self.counts, self.plot), id="profile")
        yield Horizontal(self.ranking, profile, id="standings")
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
        where, level = self.where, self.level
        self.ranking.border_subtitle = "counting…"
        self.background(
            lambda store: build(store, corpus, tag, where, level),
            self._show,
            lane="model",
            failed=self._clear,
        )

    def _clear(self, note: str) -> None:
        self.report, self.profile, self.rows = None, None, []
        for pane, title in ((self.ranking, "Ranking"), (self.answer, "Profile"), (self.counts, "")):
            pane.caption(title)
        self.ranking.say(note)
        self.answer.say("")
        self.counts.say("")
        self.plot.plot(None)
        self._clear_quotes()

    def _clear_quotes(self) -> None:
        self.wins = []
        for pane, title in ((self.quotes, "Quotes"), (self.quote, "Quote")):
            pane.caption(title)
            pane.say("")

    def _show(self, report: Report) -> None:
        entries = sorted(report.ranked, key=lambda entry: entry.tier or len(report.tiers) + 1)
        entries += sorted(report.apart, key=lambda entry: not report.shows(entry.entity))
        only_moved = sorted({*report.moves_of, *report.departures} - {e.entity for e in entries})
        self.products = products = [*(entry.entity for entry in entries), *only_moved]
        if not products:
            self._clear("No comparison here has a winner.")
            return
        self.report = report
        reach = max((max(-entry.low, entry.high) for entry in entries), default=1)
        longest = max((Text(report.place_name(entry)).cell_len for entry in entries), default=0)

        def line(index: int) -> Text:
            if index >= len(entries):
                return Text(inert(f"    {products[index]}"))
            entry, room = entries[index], self.ranking.size.width - 22
            name, placed = min(longest, max(14, 3 * room // 5)), index < len(report.ranked)
            bounds = entry.strength, entry.low, entry.high
            return Text.assemble(
                (f"{entry.tier or ('' if report.shows(entry.entity) else '?'):>3} ", "dim"),
                padded(report.place_name(entry), name, "bold" if placed else ""),
                f" {entry.wins:>3}–{entry.losses:<3} {entry.strength:+.2f} ",
                interval_plot(*bounds, reach, room - name) if room - name >= 9 else "",
            )

        where = "".join(f", {test}" for test in report.where)
        title = f"Tiers from {counted(len(report.games), 'game')}{where}"
        self.ranking.caption(title, "tier, won–lost, strength")
        shown = self.profile.entity if self.profile else ""
        cursor = products.index(shown) if shown in products else 0
        self.ranking.offer(len(products), line, cursor=cursor)

    @on(Menu.Moved, "#ranking")
    def _show_profile(self) -> None:
        if self.report is None:
            return
        self.profile = profile = Profile(self.report, self.products[self.ranking.cursor])
        self.rows = found = list(rows(profile, self.view))
        self.answer.caption(profile.entity)
        self.answer.tell(answer_text(profile, self.view))
        self.set_class(self.view == "trend", "-trend")
        self.plot.plot(profile if self.view == "trend" else None)
        share = "fair share" if is_adjusted(self.report) else "share"
        units = {"moves": f"{noun(self.report)}s", "mentions": "share of reviews, stars"}
        self.counts.caption("", units.get(self.view, f"won–lost, {share}"))
        tabs = (Text(view, "reverse" if view == self.view else "not bold") for view in VIEWS)
        self.counts.border_title = Text(" ").join(tabs)
        titles = [row.title for row in found]
        cursor = titles.index(self._title) if self._title in titles else 0
        self.counts.note = f"The {noun(self.report)}s give none."
        self.counts.offer(
            len(found), lambda i: row_line(found[i], self.counts.size.width), cursor=cursor
        )
        if not found:
            self._clear_quotes()

    @on(Menu.Moved, "#counts")
    def _show_quotes(self) -> None:
        if not (self.rows and self.profile):
            return
        row, product = self.rows[self.counts.cursor], self.profile.entity
        cursor = self.quotes.cursor if self._title == row.title else 0
        self._title, self.wins = row.title, row.quotes

        def line(index: int) -> Text:
            win = row.quotes[index]
            won = win.winner == product
            return Text.assemble(
                ("won  " if won else "lost ", "green" if won else "red"),
                ("label " if win.labelled else f"{win.probability:.2f}  ", "dim"),
                "" if win.moved else padded(win.topic, 12, "cyan") + " ",
                quote_line(win)[:400],
            )

        self.quotes.caption(row.title, "n rejects, s swaps, f fixes, i adds, u undoes")
        self.quotes.offer(len(row.quotes), line, cursor=cursor)
        if not row.quotes:
            self._clear_quotes()

    def action_view(self) -> None:
        views = list(VIEWS)
        self.view = views[(views.index(self.view) + 1) % len(views)]
        self._show_profile()

    def action_level(self) -> None:
        self.level = "brand" if self.level == "product" else "product"
        self.reload()

    def action_find(self) -> None:
        def picked(name: str) -> None:
            if name in self.products:
                self.ranking.move_to(self.products.index(name))

        self.bench.ask(Pick("Go to", {name: name for name in self.products}), picked)

    def action_overview(self) -> None:
        if self.report and self.profile:
            opening = brief_parts(self.report, product_brief(self.profile))
            said = Group(*opening, answer_lines(overview(self.report)))
            self.bench.push_screen(Read(self.profile.entity, said))

    def _selected(self) -> Subject | None:
        try:
            pair = self.wins[self.quotes.cursor].id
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
            said = subject.claim if subject.claim and not subject.claim.rejected else None
            title = f"Review {sentence.document or sentence.id}" + (f": {said}" if said else "")
            self.quote.caption(title, sides(sentence, pair))
            self.quote.tell(text)

    def _step(self, by: int) -> Subject | None:
        self.quotes.action_move(by)
        return self._selected()

    @on(Menu.Chosen)
    def action_deeper(self) -> None:
        if self.ranking.has_focus or self.counts.has_focus:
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
        def answered(test: str) -> None:
            self.where = [test] if test else []
            self.reload()

        question = "A test of a column, such as stars>=4. Leave it empty to keep every review."
        dialog = Ask("Keep reviews where", question, "".join(self.where), optional=True)
        self.bench.ask(dialog, answered)

    def action_export(self) -> None:
        bench = self.bench
        if bench.corpus is None:
            return
        options = [f"--corpus={bench.corpus.name}", f"--model={bench.model.name}"]
        options += [f"--level={self.level}"]
        options += [f"--where={test}" for test in (self.report.where if self.report else ())]

        def answered(name: str) -> None:
            command = ["report", *options, f"--out={Path(name).expanduser()}"]
            bench.start_job(f"Writing {name}", command)

        question = "A new file that ends in .html, .xlsx or .csv."
        free = next(name for n in count(1) if not Path(name := f"report-{n}.html").exists())
        bench.ask(Ask("Export the report", question, free), answered)
