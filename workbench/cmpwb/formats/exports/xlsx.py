"""Excel workbooks, in and out."""

import datetime
import io
import logging
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cmpwb.formats.exports.header import HEAD_ROWS, Row, find_header
from cmpwb.formats.source import STANDARD_INPUT
from cmpwb.limits import MAX_COLUMNS, MAX_WORKBOOK_BYTES
from cmpwb_store.errors import CmpwbError

MAX_ROWS = 1_048_576
MAX_CELL_CHARS = 32_767
_CUT = " […]"
# A workbook writes a character that XML lacks as _x000B_, and a look-alike's "_" as _x005F_.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_log = logging.getLogger(__name__)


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
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_ROWS:
            raise CmpwbError(f"a sheet is past the limit of {MAX_ROWS:,} rows. Save it as CSV.")
        cells = [_text(value) for value in values]
        if any(cell.strip() for cell in cells):
            yield Row(number, cells)


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    if "_x" not in text:
        return text
    # The carriage return of a pasted line break adds nothing to its line feed.
    text = _ESCAPED.sub(lambda m: {0: " ", 13: ""}.get(code := int(m[1], 16), chr(code)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[object]]]) -> None:
    """Each sheet's first row is its header. A cell that is too long is cut, with a warning."""
    from openpyxl import Workbook

    book, content = Workbook(write_only=True), io.BytesIO()
    try:
        cut = [at for title, rows in sheets.items() for at in _fill(book.create_sheet(title), rows)]
        # In memory, since a zip file that cannot be written complains again when it is collected.
        book.save(content)
    finally:
        # So does a sheet's temporary file.
        for sheet in book.worksheets:
            for stream in (sheet._rows, sheet._writer):
                with suppress(Exception):
                    stream.close()
    path.write_bytes(content.getbuffer())
    if cut:
        _log.warning(
            f"A workbook's cell holds {MAX_CELL_CHARS:,} characters, so {len(cut):,} had to be "
            f"cut, starting with {cut[0]}. CSV keeps them whole."
        )


def _fill(sheet: Any, rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """Yield the places of cut cells. Text is typed as text, so "=..." is no formula."""
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    sheet.freeze_panes = "A2"
    for number, row in enumerate(rows, 1):
        if number > MAX_ROWS or len(row) > MAX_COLUMNS:
            raise CmpwbError(
                f"A sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns at most. Write CSV "
                "instead."
            )
        cells = [WriteOnlyCell(sheet) for _ in row]
        for column, (cell, value) in enumerate(zip(cells, row, strict=True), 1):
            if isinstance(value, str):
                text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", value)
                # Excel counts an emoji as two characters.
                if len(units := text.encode("utf-16-le")) > 2 * MAX_CELL_CHARS:
                    text = (
                        units[: 2 * (MAX_CELL_CHARS - len(_CUT))].decode("utf-16-le", "ignore")
                        + _CUT
                    )
                    yield f"{sheet.title}!{get_column_letter(column)}{number}"
                cell.value, cell.data_type = text, "s"
            else:
                cell.value = value
            if number == 1:
                cell.font = Font(bold=True)
                width = 90 if value in ("text", "quote") else 18
                sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.append(cells)
