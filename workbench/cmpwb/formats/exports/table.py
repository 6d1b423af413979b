"""Rows with named columns, from CSV, a workbook or JSON, as records."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from cmpwb.formats.exports.header import (
    HEAD_ROWS,
    Row,
    column_key,
    distinct_headings,
    find_header,
    known_columns,
    listed,
    named_column,
)
from cmpwb.formats.exports.pair_table import PairColumns, joined_pairs, pair_columns, with_pair
from cmpwb.formats.exports.titles import TITLE_HEADINGS, title_column, with_title
from cmpwb.formats.output.files import original_cell
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError
from cmpwb.limits import MAX_COLUMNS
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json, Record

_SURE = ("text", "sentence", "reviewtext", "reviewstext", "reviewbody", "reviewcontent")
_LIKELY = ("review", "reviews", "body", "content", "comment", "comments", "feedback", "message")
# Reddit's name for a post's body.
_POST = ("selftext",)
ID_HEADINGS = ("id", "reviewid", "sentenceid", "sentid", "commentid", "documentid", "docid")


class RowNumber(str):
    """An id that may be only the row's place in the file."""


class Columns(NamedTuple):
    text: tuple[str, ...]
    id: str | None
    subject: str | None
    pair: PairColumns | None
    used: frozenset[str | None]
    title: str | None = None

    def record(self, fields: Json, ordinal: int) -> Record:
        """Columns with no other use are kept as `meta`, under their headings in lower case."""
        parts = [part for name in self.text if (part := fields.get(name)) is not None]
        title = fields.get(self.title) if self.title and self.text[0] in fields else None
        title = title.strip() if isinstance(title, str) else ""
        text = "\n\n".join(part for part in parts if isinstance(part, str) and part.strip())
        if not (text or title):
            raise RowError(f"there is no text in {' or '.join(map(repr, self.text))}")
        name = _cell(fields, self.id)
        record = Record(
            id=name or str(ordinal),
            id_given=bool(name) and not isinstance(fields.get(self.id or ""), RowNumber),
            text=text,
            subject=_cell(fields, self.subject),
            meta={
                name.casefold(): value
                for name, value in fields.items()
                if name not in self.used and value not in ("", None)
            },
        )
        if self.pair:
            return with_pair(record, fields, self.pair)
        return with_title(record, title) if title else record

    def with_title_from(self, headings: Sequence[str], sample: Sequence[Json]) -> "Columns":
        """Labelled pairs and single sentences are read alone."""
        if self.pair or column_key(self.text[0]) in ("sentence", *TITLE_HEADINGS):
            return self
        return self._replace(title=title_column(headings, sample, {*self.used, self.subject}))


def expected_headings(options: ReadOptions) -> frozenset[str]:
    usual = _SURE + _LIKELY + _POST
    return frozenset(map(column_key, options.text_columns or usual))


def choose_columns(
    headings: Sequence[str], sample: Sequence[Json], options: ReadOptions
) -> Columns:
    def chosen(name: str | None, option: str) -> str | None:
        return named_column(headings, name, option) if name else None

    if len(headings) > MAX_COLUMNS:
        raise CmpwbError(f"it has {len(headings):,} columns, past the limit of {MAX_COLUMNS:,}.")
    named = [named_column(headings, name, "--text-column") for name in options.text_columns]
    text = tuple(dict.fromkeys(named)) or (_text_column(headings, sample),)
    ids = known_columns(headings, ID_HEADINGS)
    name = chosen(options.id_column, "--id-column") or next(iter(ids), None)
    subject = chosen(options.subject_column, "--subject-column")
    pair = pair_columns(headings, options, subject)
    used = frozenset((*text, name, *(pair.headings() if pair else ()))) - {subject}
    return Columns(text, name, subject, pair, used)


def table_records(rows: Iterator[Row | Rejected], options: ReadOptions) -> Iterator[Numbered]:
    head = list(islice(rows, HEAD_ROWS))
    good = [row for row in head if isinstance(row, Row)]
    if not good:
        yield from (row for row in chain(head, rows) if isinstance(row, Rejected))
        return
    position, known = find_header(good, expected_headings(options))
    header = good[position]
    headings = _headings(header)
    if not known and len(headings) == 1 and len(headings[0].split()) > 1:
        # One column with no header. To take a heading for a review would lose nothing.
        header, headings = Row(0, []), ["text"]
    else:
        head = head[head.index(header) + 1 :]
    wordy = any(len(name.split()) > 4 and "?" not in name for name in headings)
    if wordy and not known and not options.text_column:
        raise CmpwbError(
            f"line {header.line} reads like a review, not a header. Add a header row, or pass "
            "--text-column, or --format text for one review a line."
        )
    sample = [dict(zip(headings, row.cells, strict=False)) for row in head if isinstance(row, Row)]
    columns = choose_columns(headings, sample, options).with_title_from(headings, sample)
    # Joined exports repeat their header.
    body = (r for r in chain(head, rows) if isinstance(r, Rejected) or r.cells != header.cells)
    records = _records(body, headings, columns)
    yield from joined_pairs(records) if columns.pair and columns.pair.exported else records


def _records(
    rows: Iterator[Row | Rejected], headings: list[str], columns: Columns
) -> Iterator[Numbered]:
    for ordinal, row in enumerate(rows, 1):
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
    return distinct_headings(names)


def _fields(headings: list[str], row: Row) -> Json:
    cells = row.cells
    if row.separator and len(cells) > len(headings):
        surplus = any(cell.strip() for cell in cells[len(headings) :])
        if surplus and len(headings) == 1:
            cells = [row.source]
        elif surplus:
            raise RowError(
                f"it has {len(cells)} cells but the header has {len(headings)}. Put quotes "
                f"around text that holds {row.separator!r}"
            )
    if row.separator and "'" in row.source:
        cells = [original_cell(cell) for cell in cells]
    return dict(zip(headings, map(str.strip, cells), strict=False))


def _cell(fields: Json, column: str | None) -> str | None:
    value = fields.get(column) if column else None
    return None if value is None else str(value).strip() or None


def _text_column(headings: Sequence[str], sample: Sequence[Json]) -> str:
    def words(heading: str) -> float:
        cells = [
            cell for row in sample if isinstance(cell := row.get(heading), str) and cell.strip()
        ]
        return sum(len(cell.split()) for cell in cells) / max(len(cells), 1)

    if len(named := known_columns(headings, _SURE)) == 1:
        return named[0]
    prose = dict.fromkeys(heading for heading in headings if words(heading) >= 4)
    likely = known_columns(headings, _LIKELY)
    # A title is the text only where there is no body, however short the first bodies are.
    titles = known_columns(headings, TITLE_HEADINGS)
    choices = (
        named,
        [h for h in likely if h in prose],
        known_columns(headings, _POST),
        [h for h in prose if h not in titles],
        [h for h in likely if prose and (words(h) > 1 or column_key(h) == "body")],
    )
    candidates = next(filter(None, choices), None) or [*prose] or likely or headings
    if len(candidates) == 1:
        return candidates[0]
    raise CmpwbError(
        f"it is not clear which column holds the text. Pass --text-column with one of: "
        f"{listed(candidates)}."
    )
