"""A line of settings, each with its key, which can also be clicked."""

from collections.abc import Iterable

from rich.text import Text
from textual.geometry import Size

from cmpwb.tui.widgets.bars import ActionLine, clickable


def chip(key: str, words: str, action: str, *, on: bool = False) -> Text:
    """A setting that is `on` is in reverse video."""
    style = "reverse blue" if on else ""
    lead = clickable(f" {key}", action, style or "bold yellow")
    return lead + clickable(f" {words} ", action, style)


class Chips(ActionLine):
    """Lines break only between chips."""

    chips: tuple[Text, ...] = ()

    def show(self, chips: Iterable[Text]) -> None:
        before, self.chips = self.chips, tuple(chips)
        if self.chips != before:
            self.refresh(layout=True)

    def _lines(self, width: int) -> list[Text]:
        lines = [Text()]
        for each in self.chips:
            if lines[-1] and lines[-1].cell_len + each.cell_len > width:
                lines.append(Text())
            lines[-1] += each
        return lines

    def get_content_width(self, container: Size, viewport: Size) -> int:
        return sum(each.cell_len for each in self.chips)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))

    def render(self) -> Text:
        return Text("\n").join(self._lines(self.size.width))
