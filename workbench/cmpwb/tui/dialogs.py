"""Dialogs: choose from a list, type a name, read the help."""

from collections.abc import Mapping
from typing import ClassVar, Generic, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from cmpwb.display.text import inert
from cmpwb.tui.widgets.lines import Menu

Value = TypeVar("Value")


class Dialog(ModalScreen[Value | None]):
    """Escape gives None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(classes="box")
        self.box.border_title, self.box.border_subtitle = Text(inert(title)), "esc closes"

    def action_close(self, value: Value | None = None) -> None:
        # Keys that came in one burst may ask twice.
        if self.is_active:
            self.dismiss(value)


class Pick(Dialog[Value], Generic[Value]):
    """One of `choices`, which map values to their words. Typing narrows the list."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, title: str, choices: Mapping[Value, str]) -> None:
        super().__init__(title)
        self.choices, self.shown = choices, list(choices)
        self.typed = Input(placeholder="Type to narrow", compact=True)
        self.menu = Menu()
        self.menu.note, self.menu.can_focus = "Nothing matches.", False

    def compose(self) -> ComposeResult:
        with self.box:
            yield self.typed
            yield self.menu

    def on_mount(self) -> None:
        self.offer(self.choices)

    def offer(self, choices: Mapping[Value, str]) -> None:
        """Replace the choices, for those that took a while to gather."""
        self.choices = choices
        self.menu.styles.height = max(1, min(14, len(choices)))
        self._narrow(self.typed.value.casefold())

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value.casefold())

    def _narrow(self, typed: str) -> None:
        words = {value: text.casefold() for value, text in self.choices.items()}
        found = [value for value in words if typed in words[value]]
        self.shown = sorted(found, key=lambda value: not words[value].startswith(typed))
        self.menu.offer(len(self.shown), lambda i: Text(inert(self.choices[self.shown[i]])))

    def action_move(self, step: int) -> None:
        self.menu.action_move(step)

    def on_input_submitted(self) -> None:
        self.menu.choose()

    def on_menu_chosen(self) -> None:
        self.action_close(self.shown[self.menu.cursor])


class Ask(Dialog[str]):
    """A line of text, which starts as `value`. An empty one is no answer, unless `optional`."""

    def __init__(
        self, title: str, question: str, value: str = "", *, optional: bool = False
    ) -> None:
        super().__init__(title)
        self.question, self.value, self.optional = question, value, optional

    def compose(self) -> ComposeResult:
        with self.box:
            yield Static(Text(inert(self.question)))
            yield Input(inert(self.value), compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed = event.value.strip()
        self.action_close(typed if typed or self.optional else None)


class Confirm(Dialog[bool]):
    """True on y. Enter is no answer, so that a stray key stops nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "close(True)", show=False),
        Binding("n", "close", show=False),
    ]

    def __init__(self, title: str, question: str) -> None:
        super().__init__(title)
        self.question = question
        self.box.border_subtitle = "y yes, n no"

    def compose(self) -> ComposeResult:
        with self.box:
            yield Static(Text(inert(self.question)))


class Read(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("question_mark,q,enter", "close", show=False)]

    def __init__(self, title: str, content: RenderableType) -> None:
        super().__init__(title)
        self.content = content

    def compose(self) -> ComposeResult:
        with self.box, VerticalScroll():
            yield Static(self.content)
