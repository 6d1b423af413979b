"""Rows under a header, from CSV or a workbook, as records."""

from collections.abc import Iterator
from itertools import chain, count, islice

from cmpwb.formats.exports.columns import Columns, choose_columns, expected_headings
from cmpwb.formats.exports.header import HEAD_ROWS, Row, distinct_headings, find_header
from cmpwb.formats.exports.pair_table import joined_pairs
from cmpwb.formats.exports.survey import further_headers, marked_header
from cmpwb.formats.output.files import original_cell
from cmpwb.formats.source import Numbered, ReadOptions, Rejected, RowError
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Json


def table_records(rows: Iterator[Row | Rejected], options: ReadOptions) -> Iterator[Numbered]:
    head = list(islice(rows, HEAD_ROWS))
    good = [row for row in head if isinstance(row, Row)]
    if not good:
        yield from (row for row in chain(head, rows) if isinstance(row, Rejected))
        return
    position, known = find_header(good, expected_headings(options))
    if not known and (marked := marked_header(good)) is not None:
        position, known = marked, True
    header = good[position]
    headings = distinct_headings(header.cells)
    named = max(column for column, cell in enumerate(header.cells, 1) if cell.strip())
    if not known and named == 1 and len(headings[0].split()) > 1:
        # One column with no header. To take a heading for a review would lose nothing.
        header, headings, further = Row(0, []), ["text"], []
    else:
        further = further_headers(header, good[position + 1 :])
        head = [row for row in head[head.index(header) + 1 :] if row not in further]
    if further and options.warn:
        lines = " and ".join(f"line {row.line}" for row in further)
        options.warn(f"The header goes on in {lines}, so the reviews start after that.")
    wordy = any(len(name.split()) > 4 and "?" not in name for name in headings)
    if wordy and not known and not options.text_column:
        raise CmpwbError(
            f"line {header.line} reads like a review, not a header. Add a header row, or pass "
            "--text-column, or --format text for one review a line."
        )
    sample = [dict(zip(headings, row.cells, strict=False)) for row in head if isinstance(row, Row)]
    offered = headings[:named] + [h for h in headings[named:] if named > 1 or options.text_column]
    columns = choose_columns(offered, sample, options).for_reviews(offered, sample, options)
    # Joined exports repeat their header, and a merged cell of text is one review.
    repeated = [row.cells for row in (header, *further)]
    texts = frozenset(map(headings.index, columns.text))
    body = (
        row
        for row in chain(head, rows)
        if isinstance(row, Rejected) or not (row.cells in repeated or texts <= row.merged)
    )
    records = _records(body, headings, named, columns)
    yield from joined_pairs(records) if columns.pair and columns.pair.exported else records


def _records(
    rows: Iterator[Row | Rejected], headings: list[str], named: int, columns: Columns
) -> Iterator[Numbered]:
    for ordinal, row in enumerate(rows, 1):
        if isinstance(row, Rejected):
            yield row
            continue
        try:
            yield row.line, columns.record(_fields(headings, named, row), ordinal)
        except RowError as error:
            yield Rejected(row.line, str(error))


def _fields(headings: list[str], named: int, row: Row) -> Json:
    """Headings after the first `named` are blank."""
    cells = row.cells
    if row.separator and _spills(row, named, len(headings)):
        if named > 1:
            raise RowError(
                f"it has {len(cells)} cells but the header has {named}. Put quotes "
                f"around text that holds {row.separator!r}"
            )
        cells = [row.source.rstrip().rstrip(row.separator)]
    if row.separator and "'" in row.source:
        cells = [original_cell(cell) for cell in cells]
    # A sheet's row ends at its last cell, so its header may be the shorter.
    names = chain(headings, (f"column {number}" for number in count(len(headings) + 1)))
    return dict(zip(names, map(str.strip, cells), strict=False))


def _spills(row: Row, named: int, width: int) -> bool:
    """Whether text with no quotes around it has run on into further cells."""
    extra = next((cell for cell in row.cells[named:] if cell.strip()), None)
    if extra is None or len(row.cells) > width:
        return extra is not None
    # A writer puts a space after a comma. So do a few programs, but after every one.
    spaced = row.source.count(f"{row.separator} ")
    return f"{row.separator} {extra}" in row.source and (named == 1 or spaced < width - 1)
