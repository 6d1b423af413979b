"""Experiments: run a preset or your own, read the tables, and see the errors behind a figure."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import ClassVar, NamedTuple

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from cmpwb.display.text import inert
from cmpwb.evaluation.experiments.export import heading
from cmpwb.tui.dialogs import Ask
from cmpwb.tui.experiments.editor import Editor
from cmpwb.tui.experiments.figures import Figures
from cmpwb.tui.page import Page
from cmpwb.tui.widgets.lines import Menu
from cmpwb_store.database import Store
from cmpwb_store.records import Json
from cmpwb_store.runs import Run, get_run, list_runs


class Entry(NamedTuple):
    """A preset, or else a stored `run`. `file` is its experiment's text."""

    name: str
    file: str
    run: Run | None = None

    def line(self) -> Text:
        if not self.run:
            return Text(self.name)
        state = "" if self.run.result else " (unfinished)"
        where = inert(f" {self.run.settings['corpus']}{state}")
        return Text.assemble((inert(f"{self.run.id} {self.name}"), "bold"), (where, "dim"))


def _entries(store: Store) -> list[Entry]:
    from cmpwb.evaluation.experiments.experiment_file import presets

    runs = [get_run(store, run["id"]) for run in reversed(list_runs(store))]
    stored = [Entry(run.name, run.settings["file"], run) for run in runs]
    return [*stored, *(Entry(*preset) for preset in presets().items())]


def _errors(store: Store, run: Run, figure: Json) -> list[Json]:
    from cmpwb.evaluation.experiments.errors import run_errors

    return run_errors(store, run, **figure)


class ExperimentsScreen(Page):
    HELP = (
        "The list has your runs, then the presets. Enter runs a preset on the open corpus, or "
        "resumes an unfinished run; s opens either in an editor, to set up your own. In a run's "
        "tables, the arrows choose a figure and the errors behind it appear below. Enter goes to "
        "them, and then to the pair. * marks a best figure at the 0.05 level, and ** at 0.1."
    )
    CSS = """
    ExperimentsScreen #catalogue { width: 30; }
    ExperimentsScreen.-narrow #catalogue { width: 20; }
    ExperimentsScreen.-narrow.-reading #catalogue { display: none; }
    ExperimentsScreen #figures { height: 2fr; }
    """
    AUTO_FOCUS = "#catalogue"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "open", "Open", tooltip="Run a preset, or open a run, figure or error"),
        Binding("s", "set_up", "Set up", tooltip="Edit a copy of this experiment, and run it"),
        Binding("b", "browse", "Browse errors", tooltip="Open this figure's errors in Browse"),
        Binding("e", "export", "Export", tooltip="Write this run as Markdown, CSV or LaTeX"),
        Binding("escape", "shallower", "Back", False, tooltip="Go back a pane, or else a page"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.catalogue = Menu("Runs, presets", id="catalogue")
        self.figures = Figures()
        self.errors = Menu("Errors", id="errors")
        self.entries: list[Entry] = []
        self.found: list[Json] = []
        self._wanted: int | None = None
        self._folder = TemporaryDirectory(prefix="cmpwb-")

    def body(self) -> ComposeResult:
        with Horizontal():
            yield self.catalogue
            with Vertical():
                yield self.figures
                yield self.errors

    def on_unmount(self) -> None:
        self._folder.cleanup()

    @property
    def entry(self) -> Entry | None:
        return self.entries[self.catalogue.cursor] if self.entries else None

    @property
    def run(self) -> Run | None:
        """The finished run under the cursor."""
        run = self.entry and self.entry.run
        return run if run and run.result else None

    def reload(self) -> None:
        self.background(_entries, self._list, lane="search")

    def _list(self, entries: list[Entry]) -> None:
        held = self._wanted or (self.entry and (self.entry.run or self.entry)[0])
        keys = [entry.run.id if entry.run else entry.name for entry in entries]
        self.entries, self._wanted = entries, None
        lines = [entry.line() for entry in entries]
        self.catalogue.show(lines, reveal=[keys.index(held) if held in keys else 0])

    @on(Menu.Moved, "#catalogue")
    def _show_entry(self) -> None:
        if self.run and self.run.result:
            self.figures.caption(heading(self.run))
            self.figures.show_result(self.run.result)
        elif self.entry:
            self.figures.caption(
                self.entry.name, "enter resumes" if self.entry.run else "enter runs"
            )
            self.figures.show_text(self.entry.file)
        self.errors.display = bool(self.run and self.run.settings["task"] != "timing")

    @on(Menu.Moved, "#figures")
    def _find_errors(self) -> None:
        run, figure = self.run, self.figures.errors
        self.found = []
        self.errors.caption("Errors")
        self.errors.say("Reading." if figure else "Move to a figure to see the errors behind it.")
        if run and figure:
            self.background(
                lambda store: _errors(store, run, figure), self._list_errors, group="errors"
            )
        else:
            self.workers.cancel_group(self, "errors")

    def _list_errors(self, found: list[Json]) -> None:
        def line(index: int) -> Text:
            error = found[index]
            return Text.assemble(
                (f"{error['kind']:8} ", "yellow"),
                (inert(f"{error['answer']} ×{error['times']} "), "dim"),
                inert(error["text"] or "(deleted)"),
            )

        self.found, self.errors.note = found, "No errors."
        self.errors.caption(self._errors_title(), f"{len(found):,}")
        self.errors.offer(len(found), line)

    def _errors_title(self) -> str:
        return "{system}: errors in {measure}, {level}".format(**self.figures.errors or {})

    def on_descendant_focus(self) -> None:
        self.set_class(not self.catalogue.has_focus, "-reading")

    def on_menu_chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        if self.errors.has_focus and self.found:
            name = self.found[self.errors.cursor]["id"]
            self.bench.open_pair(name, "why" if ":" in name else "structures")
        elif self.run and not self.catalogue.has_focus:
            self.errors.focus()
        elif self.run:
            self.figures.focus()
        elif self.entry:
            self._start(self.entry.name, self.entry.file, self.entry.run)

    def action_shallower(self) -> None:
        if self.catalogue.has_focus:
            self.bench.action_return()
        else:
            self.remove_class("-reading")
            (self.figures if self.errors.has_focus else self.catalogue).focus()

    def action_set_up(self) -> None:
        if entry := self.entry:
            self.bench.ask(
                Editor(f"Set up an experiment, from {entry.name}", entry.file),
                lambda text: self._start("custom", text),
            )

    def _start(self, name: str, text: str, resumed: Run | None = None) -> None:
        if not self.bench.corpus:
            self.bench.tell("There is no corpus yet. Add one with `cmpwb ingest`.", error=True)
            return
        settings = resumed.settings if resumed else {"corpus": self.bench.corpus.name}
        path = Path(self._folder.name, f"{name}.toml")
        # A job that is starting may not have read its file yet, and `start_job` will refuse.
        if not self.bench.job:
            path.write_text(text, "utf-8")
        command = ["experiment", str(path), f"--corpus={settings['corpus']}", "--json"]
        command += [f"--also-train={other}" for other in settings.get("also_train", ())]
        self.bench.start_job(f"{name} on {settings['corpus']}", command, then=self._finished)

    def _finished(self, output: str) -> None:
        self._wanted = json.loads(output)["id"]
        self.reload()

    def action_browse(self) -> None:
        if ids := [error["id"] for error in self.found if ":" in error["id"]]:
            self.bench.browse_pairs(list(dict.fromkeys(ids)), self._errors_title())
        else:
            self.bench.tell("Move to a figure that has wrongly classified pairs behind it.")

    def action_export(self) -> None:
        if not (run := self.run):
            self.bench.tell("Move to a finished run first.")
            return

        def write(name: str) -> None:
            out = f"--out={Path(name).expanduser()}"
            self.bench.start_job(f"Writing {name}", ["runs", "export", str(run.id), out])

        question = "A file that ends in .md, .csv or .tex:"
        self.bench.ask(Ask("Export", question, f"{run.name}.md"), write)
