"""Excel workbooks as rows of cells."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from cmpwb.formats.exports.header import HEAD_ROWS, Row, find_header
from cmpwb.formats.source import STANDARD_INPUT
from cmpwb.limits import MAX_SHEET_ROWS, MAX_WORKBOOK_BYTES
from cmpwb_store.errors import CmpwbError

# A workbook writes a character that XML lacks as _x000B_.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")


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
        if number > MAX_SHEET_ROWS:
            raise CmpwbError(
                f"a sheet is past the limit of {MAX_SHEET_ROWS:,} rows. Save it as CSV."
            )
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
