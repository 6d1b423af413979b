"""Rows with named columns, from CSV, a workbook or JSON, as records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from statistics import mean
from typing import NamedTuple

from store.errors import CmpwbError
from store.records import Json, Record
from workbench.formats.header import (
    HEAD_ROWS,
    Row,
    column_key,
    known_columns,
    named_column,
    split_header,
)
from workbench.formats.pair_table import PairColumns, pair_columns, with_pair
from workbench.formats.source import ReadOptions, Rejected, RowError

_SURE = ("text", "sentence", "reviewtext", "reviewbody", "reviewcontent")
_LIKELY = ("review", "reviews", "body", "content", "comment", "comments", "feedback", "message")
_IDS = ("id", "reviewid", "sentenceid", "sentid", "commentid", "documentid", "docid")

Numbered = tuple[int, Record] | Rejected


class Columns(NamedTuple):
    text: str
    id: str | None
    subject: str | None
    pair: PairColumns | None

    def record(self, fields: Json, ordinal: int) -> Record:
        """Columns with no other use are kept as `meta`, under their headings in lower case."""
        text = fields.get(self.text)
        if not isinstance(text, str) or not text.strip():
            raise RowError(f"there is no text in {self.text!r}")
        record = Record(
            id=_cell(fields, self.id) or str(ordinal),
            text=text,
            subject=_cell(fields, self.subject),
            meta={
                name.casefold(): value
                for name, value in fields.items()
                if name not in (self.text, self.id) and value not in ("", None)
            },
        )
        return with_pair(record, fields, self.pair) if self.pair else record


def expected_headings(options: ReadOptions) -> frozenset[str]:
    return frozenset([column_key(options.text_column)] if options.text_column else _SURE + _LIKELY)


def choose_columns(
    headings: Sequence[str], sample: Sequence[Json], options: ReadOptions
) -> Columns:
    def chosen(name: str | None, option: str) -> str | None:
        return named_column(headings, name, option) if name else None

    subject = chosen(options.subject_column, "--subject-column")
    return Columns(
        chosen(options.text_column, "--text-column") or _text_column(headings, sample),
        chosen(options.id_column, "--id-column") or next(iter(known_columns(headings, _IDS)), None),
        subject,
        pair_columns(headings, options, subject),
    )


def table_records(rows: Iterator[Row | Rejected], options: ReadOptions) -> Iterator[Numbered]:
    header, rest = split_header(rows, expected_headings(options))
    if header is None:
        yield from (row for row in rest if isinstance(row, Rejected))
        return
    headings = _headings(header)
    head = list(islice(rest, HEAD_ROWS))
    sample = [dict(zip(headings, row.cells, strict=False)) for row in head if isinstance(row, Row)]
    columns = choose_columns(headings, sample, options)
    if len(dict(zip(headings, header.cells, strict=False)).get(columns.text, "").split()) > 4:
        raise CmpwbError(
            f"line {header.line} reads like a review, not a header. Add a header row, or pass "
            "--format text for one review a line."
        )
    ordinal = 0
    for row in chain(head, rest):
        if isinstance(row, Row) and row.cells == header.cells:
            continue  # Joined exports repeat their header.
        ordinal += 1
        if isinstance(row, Rejected):
            yield row
            continue
        try:
            yield row.line, columns.record(_fields(headings, row), ordinal)
        except RowError as error:
            yield Rejected(row.line, str(error))


def _headings(header: Row) -> list[str]:
    names = [cell.strip() for cell in header.cells]
    while not names[-1]:
        names.pop()
    seen: Counter[str] = Counter()
    for position, name in enumerate(names):
        seen[name.casefold()] += 1
        if not name or seen[name.casefold()] > 1:
            names[position] = f"{name or 'column'} {position + 1}"
    return names


def _fields(headings: list[str], row: Row) -> Json:
    cells = row.cells
    if row.separator and any(cell.strip() for cell in cells[len(headings) :]):
        if len(headings) > 1:
            raise RowError(
                f"it has {len(cells)} cells but the header has {len(headings)}. Put quotes "
                f"around text that holds {row.separator!r}"
            )
        cells = [f"{row.separator} ".join(cells)]
    return {heading: cell.strip() for heading, cell in zip(headings, cells, strict=False)}


def _cell(fields: Json, column: str | None) -> str | None:
    value = fields.get(column) if column else None
    return None if value is None else str(value).strip() or None


def _text_column(headings: Sequence[str], sample: Sequence[Json]) -> str:
    def words(heading: str) -> float:
        cells = [
            cell for row in sample if isinstance(cell := row.get(heading), str) and cell.strip()
        ]
        return mean(len(cell.split()) for cell in cells) if cells else 0

    named = known_columns(headings, _SURE)
    prose = [heading for heading in headings if words(heading) >= 4]
    likely = known_columns(headings, _LIKELY)
    candidates = named or [h for h in likely if h in prose] or prose or likely or list(headings)
    if len(candidates) == 1:
        return candidates[0]
    raise CmpwbError(
        f"it is not clear which column holds the text. Pass --text-column with one of: "
        f"{', '.join(candidates)}."
    )
