"""The workbench's pages and the keys that work on all of them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, ClassVar

from textual.app import SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen

from cmpwb.tui.bench import Bench
from cmpwb.tui.dialogs import Read
from cmpwb.tui.help import described, help_for
from cmpwb.tui.page import Page, opener
from cmpwb.tui.registry import PAGES
from cmpwb_store.corpora import holds_reviews


class WorkbenchApp(Bench):
    TITLE = "cmpwb"
    CSS_PATH = "workbench.tcss"
    MODES: ClassVar[dict[str, str | Callable[[], Screen[Any]]]] = {
        name: entry.make for name, entry in PAGES.items()
    }
    DEFAULT_MODE = "browse"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (34, "-tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            opener(str(n % 10), f"go('{name}')", e.title, f"{e.title}: {e.purpose}")
            for n, (name, e) in enumerate(PAGES.items(), 1)
        ),
        opener("c", "pick_corpus", "Corpus", "Open another corpus"),
        opener("m", "pick_model", "Model", "Use another model"),
        Binding("p", "predict", "Predict", False, tooltip="Predict this corpus with this model"),
        Binding("x", "cancel_job", "Cancel", False, tooltip="Cancel the running job"),
        Binding("ctrl+r", "refresh", "Refresh", False, tooltip="Read the store again"),
        Binding("escape", "return", "Back", False, tooltip="Go back to the previous page"),
        Binding("question_mark", "help", "Help", tooltip="Show this page's help"),
        Binding("q", "quit", "Quit"),
    ]

    def arrive(self) -> None:
        """A corpus of reviews opens on its report, and Escape goes on to its sentences."""
        corpus, browsing = self.corpus, self.current_mode == "browse" and not self.blind
        if corpus and browsing and holds_reviews(self.store, corpus):
            self.action_go("report")

    def changed(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Page) and screen.is_mounted:
                screen.catch_up()

    def action_help(self) -> None:
        if isinstance(self.screen, Page):
            self.push_screen(Read(PAGES[self.current_mode].title, help_for(self.screen)))

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        for node in (screen, self):
            for binding in described(node):
                action = partial(self.call_later, self.run_action, binding.action, node)
                key = f"Key: {self.get_key_display(binding)}"
                yield SystemCommand(binding.tooltip or binding.description, key, action)
