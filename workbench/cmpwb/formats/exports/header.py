"""Finding a table's header under any title rows, and its columns under any spelling."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from cmpwb_store.columns import column_key
from cmpwb_store.errors import CmpwbError

HEAD_ROWS = 50


class Row(NamedTuple):
    """`separator` and `source`, the row as written, are empty for a workbook.

    `merged` are the positions of the cells that it shares with the row above.
    """

    line: int
    cells: list[str]
    separator: str = ""
    source: str = ""
    merged: frozenset[int] = frozenset()


def heading_words(heading: str) -> list[str]:
    """The words of "topReplies" or "top_replies", in lower case."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())


def find_header(rows: Sequence[Row], names: frozenset[str]) -> tuple[int, bool]:
    """The header's position, and whether it holds one of the expected `names`."""
    filled = [sum(bool(cell.strip()) for cell in row.cells) for row in rows]
    known = [i for i, row in enumerate(rows) if _may_head(row.cells, names)]
    if known:
        # A title such as "Reviews" is a known name too, but a narrower row than the header.
        return max(known, key=filled.__getitem__), True
    typical = median(filled[len(rows) // 2 :])
    position = next(i for i, count in enumerate(filled) if count >= typical)
    if _has_number(rows[position].cells):
        # A header with blank headings is narrower than its data.
        while position and 2 * filled[position - 1] > typical:
            position -= 1
    return position, False


def _has_number(cells: list[str]) -> bool:
    return any(cell.strip().isdecimal() for cell in cells)


def _may_head(cells: list[str], names: frozenset[str]) -> bool:
    """A row of data can hold "review" too, as a kind, but beside numbers or a sentence."""
    if names.isdisjoint(map(column_key, cells)):
        return False
    return not (_has_number(cells) or any(map(reads_as_review, cells)))


def reads_as_review(cell: str) -> bool:
    return cell.rstrip().endswith((".", "!")) and len(cell.split()) > 3


def distinct_headings(cells: Sequence[str]) -> list[str]:
    """A blank or repeated heading is told apart by its column's number."""
    names = [cell.strip() for cell in cells]
    seen: Counter[str] = Counter()
    for position, name in enumerate(names):
        seen[name.casefold()] += 1
        if not name or seen[name.casefold()] > 1:
            names[position] = f"{name or 'column'} {position + 1}"
    return names


def named_column(headings: Sequence[str], name: str, option: str) -> str:
    for heading in (name,) if name in headings else headings:
        if column_key(heading) == column_key(name):
            return heading
    raise CmpwbError(f"there is no column {name!r} for {option}. It has: {listed(headings)}.")


def listed(headings: Sequence[str]) -> str:
    return ", ".join(heading[:60] for heading in headings[:40]) + ", ..." * (len(headings) > 40)


def known_columns(headings: Sequence[str], names: Sequence[str]) -> list[str]:
    """The headings among `names`, in the order of `names`."""
    keys = [(column_key(heading), heading) for heading in headings]
    return [heading for name in names for key, heading in keys if key == name]
