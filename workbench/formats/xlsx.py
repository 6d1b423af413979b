"""Excel workbooks, in and out."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from store.errors import CmpwbError
from workbench.formats.header import HEAD_ROWS, Row, find_header
from workbench.formats.source import STANDARD_INPUT
from workbench.limits import MAX_WORKBOOK_BYTES

MAX_ROWS = 1_048_576
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def workbook_rows(path: Path, names: frozenset[str]) -> Iterator[Row]:
    """The first sheet with an expected heading, or with anything, and those with its header."""
    from openpyxl import load_workbook

    # It warns of styles and extensions that it drops, which hold no text.
    warnings.filterwarnings("ignore", module="openpyxl")
    if path == STANDARD_INPUT:
        raise CmpwbError("a workbook cannot be read from a pipe. Give its path.")
    with path.open("rb") as file:
        try:
            if sum(p.file_size for p in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
                raise CmpwbError("it unpacks to more than the limit of 2 GB. Save it as CSV.")
            book = load_workbook(file, read_only=True, data_only=True)
            sheets = [
                (head, *find_header(head, names), rest)
                for rest in map(_rows, book.worksheets)
                if (head := list(islice(rest, HEAD_ROWS)))
            ]
            header = None
            for head, position, _, rest in sorted(sheets, key=lambda sheet: not sheet[2]):
                if header is None:
                    header = head[position].cells
                    yield from chain(head, rest)
                elif head[position].cells == header:
                    yield from chain(head[position + 1 :], rest)
        except CmpwbError:
            raise
        except Exception as error:  # zipfile, the XML parser and openpyxl share no error class.
            raise CmpwbError(
                f"it is not a readable XLSX workbook ({error}). Save it again as XLSX, with no "
                "password."
            ) from error


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()
    for number, values in enumerate(islice(sheet.iter_rows(values_only=True), MAX_ROWS), 1):
        cells = [_text(value) for value in values]
        if any(cell.strip() for cell in cells):
            yield Row(number, cells)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # This is how Excel writes the carriage return in a pasted line break.
    return "" if value is None else str(value).replace("_x000D_", "")


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[object]]]) -> None:
    """Each sheet's first row is its header. Text is typed as text, so "=..." is no formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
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
                    cell.value, cell.data_type = _NOT_XML.sub("\ufffd", value), "s"
                else:
                    cell.value = value
                if number == 0:
                    cell.font = Font(bold=True)
                    width = 90 if value in ("text", "quote") else 18
                    sheet.column_dimensions[get_column_letter(column)].width = width
            sheet.append(cells)
    book.save(path)
