"""Excel workbooks, in and out."""

import datetime
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from store.errors import CmpwbError
from workbench.formats.header import HEAD_ROWS, Row, find_header
from workbench.limits import MAX_WORKBOOK_BYTES

MAX_ROWS = 1_048_576


def workbook_rows(path: Path, names: frozenset[str]) -> Iterator[Row]:
    """The rows of the first sheet with an expected heading, or else of the first with anything."""
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
            if (
                sum(part.file_size for part in zipfile.ZipFile(file).infolist())
                > MAX_WORKBOOK_BYTES
            ):
                raise CmpwbError("it unpacks to more than the limit of 2 GB. Save it as CSV.")
            sheets = map(_rows, load_workbook(file, read_only=True, data_only=True).worksheets)
            heads = [(head, rows) for rows in sheets if (head := list(islice(rows, HEAD_ROWS)))]
            if heads:
                yield from chain(*max(heads, key=lambda sheet: find_header(sheet[0], names)[1]))
    except (zipfile.BadZipFile, KeyError, SyntaxError, TypeError, ValueError) as error:
        raise CmpwbError(f"it is not a readable XLSX workbook ({error}). Save it again.") from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        cells = [_text(value) for value in values]
        if any(cell.strip() for cell in cells):
            yield Row(number, cells)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[object]]]) -> None:
    """Each sheet's first row is its header. Text is typed as text, so "=..." is no formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for number, row in enumerate(rows):
            if number >= MAX_ROWS:
                raise CmpwbError(f"A sheet holds {MAX_ROWS:,} rows at most. Write CSV instead.")
            cells = [WriteOnlyCell(sheet) for _ in row]
            for column, (cell, value) in enumerate(zip(cells, row, strict=True), 1):
                if isinstance(value, str):
                    cell.value, cell.data_type = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value), "s"
                else:
                    cell.value = value
                if number == 0:
                    cell.font = Font(bold=True)
                    width = 90 if value in ("text", "quote") else 18
                    sheet.column_dimensions[get_column_letter(column)].width = width
            sheet.append(cells)
    book.save(path)
