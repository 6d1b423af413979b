"""CSV and TSV as rows of cells, whichever separator they were saved with."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice

from workbench.formats.header import HEAD_ROWS, Row, find_header
from workbench.formats.source import Rejected
from workbench.limits import MAX_FIELD_CHARS

_SEPARATORS = ",;\t|"


def delimited_rows(lines: Iterator[str], names: frozenset[str]) -> Iterator[Row | Rejected]:
    """`names` are headings that the caller expects, which help to tell the separator."""
    csv.field_size_limit(MAX_FIELD_CHARS)
    head = list(islice(lines, 4 * HEAD_ROWS))
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0], re.I)):
        head[0], separator = "\n", declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate, names))
    return _rows(chain(head, lines), separator)


def _fit(head: list[str], separator: str, names: frozenset[str]) -> tuple[bool, int, float]:
    rows = [row for row in _rows(iter(head), separator) if isinstance(row, Row)][:HEAD_ROWS]
    if not rows:
        return False, 0, 0
    position, known = find_header(rows, names)
    width = len(rows[position].cells)
    agreement = sum(len(row.cells) == width for row in rows[position:]) / len(rows[position:])
    if known:
        # In one column of reviews, the right separator is the one that the header is split by.
        return True, width, agreement if width > 1 else separator == ","
    return False, width if agreement > 0.5 else 0, agreement


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row | Rejected]:
    """A stray quote costs its own line only: the lines that it swallowed are read again."""
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    number = 1
    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=separator, strict=True, skipinitialspace=True
            ):
                if any(cell.strip() for cell in cells):
                    yield Row(number, cells, separator)
                number += len(taken)
                taken.clear()
            return
        except csv.Error as error:
            line = taken[0].rstrip("\n")
            if "limit" in str(error) and len(line) > MAX_FIELD_CHARS:
                yield Rejected(
                    number, f"a field is past the limit of {MAX_FIELD_CHARS:,} characters"
                )
            elif separator == "\t" or line.count('"') % 2 == 0:
                yield Row(number, _loosely(line, separator), separator)
            else:
                yield Rejected(number, 'a quote (") opens and is not closed. Close or double it')
            again.extendleft(reversed(taken[1:]))
            taken.clear()
            number += 1


def _loosely(line: str, separator: str) -> list[str]:
    """Split a line whose writer did not double its quotes, keeping them as text."""
    mark = re.escape(separator)
    cells = re.findall(rf'(?:^|(?<={mark}))(?:"([^"]*)" *|([^{mark}]*))(?:{mark}|$)', line)
    return [quoted or plain for quoted, plain in cells]
