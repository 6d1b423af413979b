"""Which classes a model takes for which."""

from collections.abc import Iterator, Mapping

from rich.table import Table
from rich.text import Text

from cmpwb.display.text import inert

_CORNER = "gold ↓  predicted →"
_LONGEST_NAME = 30


def confusion_tables(confusion: Mapping[str, Mapping[str, int]], width: int) -> Iterator[Table]:
    """As many tables as it takes to fit every column into `width` characters."""
    names = sorted({*confusion}.union(*confusion.values()))
    headings = [f"{number:>{len(str(len(names)))}} {inert(n)}" for number, n in enumerate(names, 1)]
    left = min(max(map(len, [_CORNER, *headings])), _LONGEST_NAME)
    digits = len(str(max(len(names), *(max(row.values()) for row in confusion.values()))))
    room = max((width - left) // (digits + 1), 1)
    for first in range(0, len(names), room):
        shown = names[first : first + room]
        table = Table(box=None, padding=(0, 0, 0, 1), pad_edge=False)
        table.add_column(_CORNER, width=left, no_wrap=True)
        for number in range(len(shown)):
            table.add_column(str(first + number + 1), justify="right", width=digits)
        for name, heading in zip(names, headings, strict=True):
            counts = confusion.get(name, {})
            cells = (
                Text(str(counts.get(guess, "·")), "bold" if guess == name else "")
                for guess in shown
            )
            table.add_row(Text(heading), *cells)
        yield table
