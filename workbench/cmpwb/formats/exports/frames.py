"""A pandas frame's rows, as the objects that JSON Lines would hold. pandas is not imported."""

from collections.abc import Iterator, Sequence
from typing import Any

from cmpwb.formats.exports.header import distinct_headings
from cmpwb.formats.json_text import Value, as_json
from cmpwb.formats.research.record_json import RESERVED
from cmpwb.formats.source import Frame, Rejected, RowError


def frame_rows(frame: Frame) -> Iterator[Value]:
    """Rows count from 1. An index is a column only if it has a name."""
    columns = [
        (name, frame.index.get_level_values(level))
        for level, name in enumerate(frame.index.names)
        if name is not None and name not in frame.columns
    ]
    columns += frame.items()
    headings = distinct_headings([_heading(name) for name, _ in columns])
    rows = zip(*(_cells(column) for _, column in columns), strict=True)
    for number, cells in enumerate(rows, 1):
        yield row_object(number, headings, cells)


def row_object(number: int, headings: Sequence[str], cells: Sequence[Any]) -> Value:
    """In a table of our own records, a field that a record lacks is an empty cell."""
    fields = {
        name: cell
        for name, cell in zip(headings, cells, strict=True)
        if cell is not None or name not in RESERVED
    }
    try:
        return number, as_json(fields)
    except RowError as error:
        return Rejected(number, str(error))


def _heading(name: object) -> str:
    return ".".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _cells(column: Any) -> Iterator[Any]:
    # The column itself would widen a 32-bit 4.1 to 4.0999999.
    cells = zip(column.array, column.isna(), strict=True)
    return (None if missing else cell for cell, missing in cells)
