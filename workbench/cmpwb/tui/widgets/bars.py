"""The line of tabs at the top of every page, and the line of progress at its foot."""

from typing import cast

from rich.style import Style
from rich.text import Text
from textual import events
from textual.widget import Widget

from cmpwb.display.text import inert
from cmpwb.tui.bench import Bench
from cmpwb.tui.registry import PAGES


class ActionLine(Widget):
    """A line whose words run the action in their style's `action`, when clicked."""

    ALLOW_SELECT = False
    # Whose actions they are, if not the page's.
    target: Widget | None = None

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            await self.app.run_action(action, self.target or self.screen)


def clickable(words: str, action: str, style: str = "") -> Text:
    text = Text(inert(words))
    text.stylize(Style.parse(style) + Style(meta={"action": action}))
    return text


class TopBar(ActionLine):
    def render(self) -> Text:
        bench = cast(Bench, self.app)
        wide = self.size.width >= 120
        tabs = Text()
        first = None
        for number, (name, entry) in enumerate(PAGES.items(), 1):
            here = name == bench.current_mode
            title = f"{number % 10} {entry.title}"
            words = f" {title} " if wide or here else title
            style = "bold reverse blue" if here else ""
            if first is None and tabs.cell_len + len(words.strip()) > self.size.width:
                first, tabs = tabs, Text()
            tabs += clickable(
                words if wide or not here else words[1:-1], f"app.go('{name}')", style
            )
            tabs.append(" ")
        place = clickable(bench.corpus.name if bench.corpus else "none", "app.pick_corpus", "bold")
        model = clickable(bench.model.name, "app.pick_model", "bold")
        where = Text.assemble(("corpus ", "dim"), place, ("  model ", "dim"), model, " ")
        if bench.blind:
            where += clickable("hidden ", "blind", "bold yellow")
        gap = self.size.width - tabs.cell_len - where.cell_len
        if first is None and not (wide and gap >= 0):
            line = tabs + "\n" + where
        else:
            line = Text.assemble(*([first, "\n"] if first else ()), tabs, " " * max(1, gap), where)
        line.no_wrap, line.overflow = True, "ellipsis"
        return line


class JobBar(ActionLine):
    def render(self) -> Text:
        job = cast(Bench, self.app).job
        if job is None:
            return Text()
        line = Text.assemble(clickable(" x Cancel ", "app.cancel_job", "bold reverse"), " ")
        if job.total:
            filled = round(16 * job.done / job.total)
            line.append("━" * filled, "green").append("┄" * (16 - filled) + " ", "dim")
        count = f"{job.done:,}/{job.total:,}" if job.total else f"{job.done:,}" if job.done else "…"
        line.append(inert(f"{job.title}: {job.stage.lower()} {count}"))
        line.no_wrap, line.overflow = True, "ellipsis"
        return line
