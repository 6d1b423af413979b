"""A run's tables and plots, with a cursor that rests on one figure."""

from typing import ClassVar

from rich.cells import cell_len, set_cell_size
from rich.text import Text
from textual.binding import Binding, BindingType

from cmpwb.display.text import inert
from cmpwb.evaluation.experiments.export import header, written
from cmpwb.evaluation.experiments.plot import plot_lines
from cmpwb.tui.widgets.lines import Menu
from cmpwb_store.records import Json


class Figures(Menu):
    """Up and down choose a line, and left and right a figure on it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "across(1)", show=False),
        Binding("left", "across(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="figures")
        self._result: Json | None = None
        self._lines: list[Text] = []
        # For each line with figures that have errors behind them: their places and those errors.
        self._links: dict[int, list[tuple[int, int, Json]]] = {}
        self._column = 2

    @property
    def errors(self) -> Json | None:
        """What lies behind the figure under the cursor, as `run_errors` takes it."""
        links = self._links.get(self.cursor)
        return links[min(self._column, len(links) - 1)][2] if links else None

    def show_text(self, text: str) -> None:
        self._result, self._links = None, {}
        self.show([Text(inert(line), "dim" * line.startswith("#")) for line in text.splitlines()])

    def show_result(self, result: Json, *, cursor: int | None = None) -> None:
        self._result, self._lines, self._links = result, [], {}
        for table in result["tables"]:
            self._add_table(table)
        for note in result["notes"]:
            self._lines += Text(inert(note), "dim").wrap(self.app.console, max(20, self._room))
        first = min(self._links, default=0)
        self.offer(len(self._lines), self._line, cursor=first if cursor is None else cursor)

    @property
    def _room(self) -> int:
        return self.content_size.width - 2

    def on_resize(self) -> None:
        if self._result:
            self.show_result(self._result, cursor=self.cursor)

    def action_across(self, step: int) -> None:
        if links := self._links.get(self.cursor):
            self._column = max(0, min(min(self._column, len(links) - 1) + step, len(links) - 1))
            self.move_to(self.cursor)

    def _add_table(self, table: Json) -> None:
        # A heading such as "decoder F1" takes two lines, so that wide tables fit.
        heading, *columns = header(table)
        groups = [name.rpartition(" ")[0] for name in columns]
        names = [name.rpartition(" ")[2] for name in columns]
        rows = [list(written(table, row)) for row in table["rows"]]
        first = max(map(cell_len, [heading, *(row["name"] for row in table["rows"])]))
        widths = [
            1 + max(len(name), *(len(row[i][0]) for row in rows)) for i, name in enumerate(names)
        ]
        gaps = [max(len(row[i][1]) for row in rows) for i in range(len(names))]
        above, below = "", Text(heading.ljust(first), "dim")
        for i, name in enumerate(names):
            if groups[i] not in groups[:i]:
                above = f"{above:{len(below)}} {groups[i]}"
            below.append(name.rjust(widths[i]) + " " * gaps[i])
        self._lines += [Text(inert(table["title"]), "bold"), *[Text(above, "dim")] * any(groups)]
        self._lines.append(below)
        for row, cells in zip(table["rows"], rows, strict=True):
            line = Text(set_cell_size(inert(row["name"]), first))
            for (figure, mark, best), cell, width, gap in zip(
                cells, row["cells"], widths, gaps, strict=True
            ):
                line.append(figure.rjust(width) + mark.ljust(gap), "bold green" * best)
                if "errors" in cell:
                    link = len(line) - gap - len(figure), len(line) - gap, cell["errors"]
                    self._links.setdefault(len(self._lines), []).append(link)
            self._lines.append(line)
        plot = ["", *plot_lines(table)] if "plot" in table else []
        self._lines += map(Text, [*plot, ""])

    def _line(self, index: int) -> Text:
        line = self._lines[index].copy()
        for start, end, errors in self._links.get(index, ()):
            if errors is self.errors:
                line.stylize("reverse", start, end)
        return line
