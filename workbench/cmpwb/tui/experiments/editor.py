"""Setting an experiment up: its file, in an editor that checks it before it runs."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static, TextArea

from cmpwb.display.text import inert
from cmpwb.tui.dialogs import Dialog
from cmpwb_store.errors import CmpwbError


class Editor(Dialog[str]):
    """Gives the text of a valid experiment."""

    DEFAULT_CSS = """
    Editor TextArea { height: 60vh; }
    Editor Static { color: $error; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "submit", show=False)]

    def __init__(self, title: str, text: str) -> None:
        super().__init__(title)
        self.box.border_subtitle = "ctrl+r runs, esc closes"
        self.area = TextArea(text, show_line_numbers=True, compact=True)
        self.complaint = Static()

    def compose(self) -> ComposeResult:
        with self.box:
            yield self.area
            yield self.complaint

    def action_submit(self) -> None:
        from cmpwb.evaluation.experiments.experiment_file import parse_experiment

        try:
            parse_experiment(self.area.text, "The experiment")
        except CmpwbError as error:
            self.complaint.update(Text(inert(str(error))))
        else:
            self.dismiss(self.area.text)
