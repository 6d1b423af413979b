"""What every page has: the tabs, the job's progress, the footer, and work in the background."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, cast

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Footer

from cmpwb.tui.bench import Bench, Lane, Result
from cmpwb.tui.widgets.bars import JobBar, TopBar
from cmpwb_store.database import Store


def step_keys(noun: str) -> list[Binding]:
    return [
        Binding("right_square_bracket", "step(1)", "Next", tooltip=f"Go to the next {noun}"),
        Binding(
            "left_square_bracket", "step(-1)", "Previous", False, tooltip="Go to the one before"
        ),
    ]


# For a page or widget whose `action_find` gives the fragment under its cursor to `find_fragment`.
FIND_KEY = Binding("f", "find", "Find", tooltip="List the pairs that hold this fragment")


def opener(key: str, action: str, name: str, tooltip: str, *, show: bool = False) -> Binding:
    """A key after which the user may type. It acts before the next key is read, so that quick
    typing cannot reach this page's other keys.
    """
    return Binding(key, action, name, show, priority=True, tooltip=tooltip)


class Page(Screen[None]):
    """A screen in the registry. Give it `body`, `reload`, `HELP` and `BINDINGS`.

    The number keys and `q ? c m p x escape` are the app's. Bindings with a description appear in
    the help and the command palette. A page has the class `-narrow` below 120 columns, else
    `-wide`, and `-short` below 34 rows, else `-tall`. Show users' text only as `Text`, through
    `inert`.
    """

    HELP: ClassVar[str] = ""
    _seen: object = None

    @property
    def bench(self) -> Bench:
        return cast(Bench, self.app)

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Vertical(id="body"):
            yield from self.body()
        yield JobBar()
        yield Footer()

    def body(self) -> ComposeResult:
        """The widgets between the tabs and the footer."""
        yield from ()

    def depends_on(self) -> object:
        """`reload` is called whenever the page is showing and this has changed."""
        return self.bench.revision

    def reload(self) -> None:
        """Fill the page: at first, and after a job or a change of corpus or model."""

    def on_screen_resume(self) -> None:
        self.catch_up()

    def catch_up(self) -> None:
        self.query_one(TopBar).refresh()
        self.query_one(JobBar).refresh().display = self.bench.job is not None
        if self._seen != (state := self.depends_on()):
            self._seen = state
            self.reload()

    def action_step(self, by: int) -> None:
        self.bench.subject = self.bench.step(by) or self.bench.subject
        self.catch_up()

    def background(
        self,
        work: Callable[[Store], Result],
        then: Callable[[Result], object],
        *,
        lane: Lane = "quick",
        group: str = "load",
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run `work` in a thread with a store of its own, then `then` on the screen's thread.

        A later call in the same `group` supersedes this one, except on the `write` lane. An
        error's message goes to `failed`, or else is shown as a notice.
        """
        task = partial(self.bench.perform, work, then, lane=lane, failed=failed)
        # A coroutine would warn if it were superseded before it began.
        self.run_worker(cast(Any, task), group=group, exclusive=lane != "write")
