"""CSV and TSV as rows of cells, whichever separator they were saved with."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice

from cmpwb.formats.exports.header import HEAD_ROWS, Row, find_header
from cmpwb.formats.source import Rejected
from cmpwb.limits import MAX_FIELD_CHARS, MAX_LINE_CHARS

_SEPARATORS = ",;\t|"


def delimited_rows(
    lines: Iterator[str], names: frozenset[str], *, ragged: bool = False
) -> Iterator[Row | Rejected]:
    """`names` are headings that the caller expects, which help to tell the separator.

    With `ragged`, the rows of a file with no header need not agree in width.
    """
    csv.field_size_limit(MAX_FIELD_CHARS)
    head, size = [], 0
    for line in islice(lines, 4 * HEAD_ROWS):
        head.append(line)
        if (size := size + len(line)) > MAX_FIELD_CHARS:
            break
    if head and (declared := re.fullmatch(r'"?sep=([^"\n ])"?\s*', head[0], re.I)):
        head[0], separator = "\n", declared[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate, names, ragged))
    return _rows(chain(head, lines), separator)


def _fit(
    head: list[str], separator: str, names: frozenset[str], ragged: bool
) -> tuple[bool, int, float]:
    read = islice(_rows(iter(head), separator), HEAD_ROWS)
    rows = [row for row in read if isinstance(row, Row)]
    if not rows:
        return False, 0, 0
    position, known = find_header(rows, names)
    width = len(rows[position].cells)
    agreement = sum(len(row.cells) == width for row in rows[position:]) / len(rows[position:])
    if known:
        return True, width, agreement if width > 1 else separator == ","
    if ragged:
        return False, sum(len(row.cells) > 1 for row in rows), 0
    # In prose a space follows each comma, but so it does in a header such as "n, opinion".
    cells, source = rows[position].cells, rows[position].source
    if width > 1 and not _tight(source, separator) and any(" " in cell.strip() for cell in cells):
        return False, 0, 0
    return False, width if agreement > 0.5 else 0, agreement


def _tight(line: str, separator: str) -> int:
    return line.count(separator) - line.count(f"{separator} ")


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row | Rejected]:
    """A stray quote costs its own line only: the lines that it swallowed are read again."""
    again: list[str] = []
    taken: list[str] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := again.pop() if again else next(lines, ""):
            size = size + len(line) if taken else len(line)
            taken.append(line)
            if size > MAX_LINE_CHARS:
                raise csv.Error
            yield line

    number = 1
    while True:
        try:
            for cells in _reader(feed(), separator):
                # Two stray quotes can close each other, around lines that are whole rows.
                if len(taken) > 1 and all(_is_row(line, separator, len(cells)) for line in taken):
                    raise csv.Error
                if any(map(str.strip, cells)):
                    yield Row(number, cells, separator, "".join(taken))
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Only the last line may start a row of several, so none is read more than twice.
            if len(taken) > 1:
                again.append(taken.pop())
            for line in taken:
                if row := _single(number, line, separator):
                    yield row
                number += 1
            taken.clear()


def _reader(lines: Iterator[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def _is_row(line: str, separator: str, width: int) -> bool:
    return width > 1 and _tight(re.sub(r"(?<=\d),(?=\d{3}\b)", "", line), separator) >= width - 1


def _single(number: int, line: str, separator: str) -> Row | Rejected | None:
    try:
        cells = next(_reader(iter([line]), separator), [])
    except csv.Error as error:
        if "limit" in str(error):
            return Rejected(number, f"a field is past the limit of {MAX_FIELD_CHARS:,} characters")
        if separator != "\t" and line.count('"') % 2:
            return Rejected(number, 'a quote (") opens and is not closed. Close or double it')
        cells = _loosely(line.rstrip("\n"), separator)
    return Row(number, cells, separator, line) if any(map(str.strip, cells)) else None


def _loosely(line: str, separator: str) -> list[str]:
    """Split a line whose writer did not double its quotes, keeping them as text."""
    mark = re.escape(separator)
    cells = re.findall(rf'{mark}(?:"([^"]*+)" *+(?={mark}|$)|([^{mark}]*+))', separator + line)
    return [quoted or plain for quoted, plain in cells]
