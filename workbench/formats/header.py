"""Finding a table's header under any title rows, and its columns under any spelling."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import median
from typing import NamedTuple

from store.errors import CmpwbError
from workbench.formats.source import Rejected

HEAD_ROWS = 50


class Row(NamedTuple):
    line: int
    cells: list[str]
    separator: str = ""


def column_key(heading: str) -> str:
    """ "Review Text", "review_text" and "reviewText" are the same column."""
    return re.sub(r"[\W_]+", "", heading.casefold())


def find_header(rows: Sequence[Row], names: frozenset[str]) -> tuple[int, bool]:
    """The header's position, and whether it holds one of the expected `names`."""
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    known = [i for i, row in enumerate(rows) if not names.isdisjoint(map(column_key, row.cells))]
    if known:
        # A title such as "Reviews" is a known name too, but a narrower row than the header.
        return next((i for i in known if filled[i] > 1), known[0]), True
    typical = median(filled[len(rows) // 2 :])
    return next(i for i, count in enumerate(filled) if count >= typical), False


def split_header(
    rows: Iterator[Row | Rejected], names: frozenset[str]
) -> tuple[Row | None, Iterator[Row | Rejected]]:
    head = list(islice(rows, HEAD_ROWS))
    good = [row for row in head if isinstance(row, Row)]
    if not good:
        return None, chain(head, rows)
    header = good[find_header(good, names)[0]]
    return header, chain((row for row in head if row.line > header.line), rows)


def named_column(headings: Sequence[str], name: str, option: str) -> str:
    for heading in headings:
        if column_key(heading) == column_key(name):
            return heading
    raise CmpwbError(f"there is no column {name!r} for {option}. It has: {', '.join(headings)}.")


def known_columns(headings: Sequence[str], names: Sequence[str]) -> list[str]:
    """The headings among `names`, in the order of `names`."""
    return [heading for name in names for heading in headings if column_key(heading) == name]
