"""Scrolling panes that draw only the lines in sight, so their length costs nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Offset, Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from cmpwb.display.text import inert
from cmpwb.display.trees import LIT


class Pane(ScrollView):
    """Lines that are too wide scroll sideways. With none, it shows a `note`."""

    can_focus = True
    ALLOW_SELECT = False

    def __init__(self, title: str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self.count = 0
        self.note = ""
        self._frame = Offset(), 0, Style()
        self.line: Callable[[int], Text] = lambda _: Text()
        self.caption(title)

    def caption(self, title: str, subtitle: str = "") -> None:
        self.border_title, self.border_subtitle = Text(inert(title)), Text(inert(subtitle))

    def say(self, note: str) -> None:
        self.note = note
        self.show([])

    def show(self, lines: Sequence[Text], *, reveal: Sequence[int] = ()) -> None:
        """Scroll as little as brings the `reveal` lines into sight, or else to the top."""
        self.count, self.line = len(lines), lines.__getitem__
        self.virtual_size = Size(max((line.cell_len for line in lines), default=0), len(lines))
        region = Region(0, 0, 1, 1)
        if reveal:
            room = self.scrollable_content_region.size
            first, right = min(reveal), max(lines[row].cell_len for row in reveal)
            height = min(max(reveal) - first + 1, max(1, room.height))
            region = Region(max(0, right - room.width), first, max(1, room.width), height)
        self.call_after_refresh(self.scroll_to_region, region, animate=False, immediate=True)
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # These are slow to look up, and the same for every line of a frame.
        self._frame = self.scroll_offset, self.scrollable_content_region.width, self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        (left, top), width, style = self._frame
        text = Text()
        if top + y < self.count:
            text, style = self.drawn(top + y, width, style)
        elif not self.count:
            note = Text(inert(self.note), "italic dim").wrap(self.app.console, max(1, width - 2))
            text = Text.assemble(" ", note[y]) if y < len(note) else text
        if not text:
            return Strip.blank(width, style)
        return (
            Strip(text.render(self.app.console))
            .crop_extend(left, left + width, None)
            .apply_style(style)
        )

    def drawn(self, index: int, width: int, style: Style) -> tuple[Text, Style]:
        return Text.assemble(self.line(index)), style


class Prose(Pane):
    """Wrapped text. It is as tall as the text, within the style's limits, and follows lit words."""

    text = Text()

    def tell(self, text: Text) -> None:
        self.text = text
        # A column is kept for the scroll bar, so that its coming and going rewraps nothing.
        if (width := self.content_size.width - 1) > 0:
            lines = list(text.wrap(self.app.console, width, overflow="fold"))
            lit = [y for y, line in enumerate(lines) if any(s.style == LIT for s in line.spans)]
            if len(lines) != self.count:
                self.refresh(layout=True)
            self.show(lines, reveal=lit)

    def say(self, note: str) -> None:
        self.tell(Text(inert(note), "italic dim"))

    def on_resize(self) -> None:
        self.tell(self.text)


class Menu(Pane):
    """A pane with a cursor. It posts `Moved`, and `Chosen` on Enter or a double click."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"menu--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("pagedown", "leaf(1)", show=False),
        Binding("pageup", "leaf(-1)", show=False),
        Binding("home", "jump(0)", show=False),
        Binding("end", "jump(-1)", show=False),
    ]

    @dataclass
    class Moved(Message):
        """`asked` is false where the cursor was only placed in a new list."""

        menu: "Menu"
        asked: bool

        @property
        def control(self) -> "Menu":
            return self.menu

    @dataclass
    class Chosen(Message):
        menu: "Menu"

        @property
        def control(self) -> "Menu":
            return self.menu

    cursor = 0

    def show(self, lines: Sequence[Text], *, reveal: Sequence[int] = ()) -> None:
        """The cursor goes to the first of `reveal`."""
        self.offer(len(lines), lines.__getitem__, cursor=reveal[0] if reveal else 0)

    def offer(self, count: int, line: Callable[[int], Text], *, cursor: int = 0) -> None:
        """`line` is asked only for the lines in sight."""
        self.count, self.line = count, line
        self.virtual_size = Size(0, count)
        self.move_to(cursor, asked=False)
        self.call_after_refresh(self._follow)
        self.refresh()

    def move_to(self, index: int, *, asked: bool = True) -> None:
        before, self.cursor = self.cursor, max(0, min(index, self.count - 1))
        self._follow()
        self.refresh_line(before)
        self.refresh_line(self.cursor)
        if self.count:
            self.post_message(self.Moved(self, asked))

    def _follow(self) -> None:
        if height := self.scrollable_content_region.height:
            top = min(self.cursor, max(self.scroll_offset.y, self.cursor - height + 1))
            self.scroll_to(y=top, animate=False, immediate=True)

    def action_move(self, step: int) -> None:
        self.move_to(self.cursor + step)

    def action_leaf(self, step: int) -> None:
        self.action_move(step * self.scrollable_content_region.height)

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(1, self.count))

    def key_enter(self, event: events.Key) -> None:
        # A page binds Enter too, to describe it, and must not act on it a second time.
        event.stop()
        self.choose()

    def choose(self) -> None:
        if self.count:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := self.scroll_offset.y + offset.y) < self.count:
            self.move_to(index)
            if event.chain > 1:
                self.choose()

    def drawn(self, index: int, width: int, style: Style) -> tuple[Text, Style]:
        here = index == self.cursor
        text = Text.assemble(("▸", "bold blue") if here else " ", self.line(index))
        text.truncate(width, overflow="ellipsis")
        return text, self.get_component_rich_style("menu--cursor") if here else style
