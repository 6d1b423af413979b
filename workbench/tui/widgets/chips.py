"""A line of settings, each with its key, which can also be clicked."""

from collections.abc import Iterable

from rich.text import Text

from workbench.tui.widgets.bars import ActionLine, clickable


def chip(key: str, words: str, action: str, *, on: bool = False) -> Text:
    """A setting that is `on` is in reverse video."""
    style = "reverse blue" if on else ""
    # No-break spaces keep a chip on one line.
    words = f" {words} ".replace(" ", "\u00a0")
    return clickable(f"\u00a0{key}", action, style or "bold yellow") + clickable(
        words, action, style
    )


class Chips(ActionLine):
    line = Text()

    def show(self, chips: Iterable[Text]) -> None:
        line = Text(" ").join(chips)
        if line != self.line:
            self.line = line
            self.refresh(layout=True)

    def render(self) -> Text:
        return self.line
