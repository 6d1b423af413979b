"""Users' text as inert terminal text: never markup, never an escape code."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from cmpwb_store.records import Span

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d,.]+[%*]*|-|")


def inert(text: str) -> str:
    """The same length, so offsets still hold: line breaks become spaces, and controls a mark."""
    return _CONTROL.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def marked(text: str, spans: Iterable[Span | None], style: str) -> Text:
    result = Text(inert(text))
    for span in spans:
        if span:
            result.stylize(style, *span)
    return result


def bar(value: float, largest: float, width: int) -> str:
    eighths = round(8 * width * min(1, abs(value) / largest)) if largest else 0
    return "█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip()


def table(title: str | None, header: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> Table:
    """Columns of numbers are set to the right."""
    cells = [[c if isinstance(c, Text) else Text(inert(c)) for c in row] for row in rows]
    result = Table(
        title=title and Text(inert(title), "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        min_width=len(title or ""),
    )
    for column, heading in enumerate(header):
        numeric = all(_NUMBER.fullmatch(row[column].plain) for row in cells)
        result.add_column(
            Text(inert(heading)), justify="right" if numeric else "left", overflow="fold"
        )
    for row in cells:
        result.add_row(*row)
    return result
