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
from cmpwb.formats.exports.text_cells import is_error
from cmpwb.formats.source import STANDARD_INPUT
from cmpwb.limits import MAX_SHEET_ROWS, MAX_WORKBOOK_BYTES
from cmpwb_store.errors import CmpwbError

# A workbook writes a character that XML lacks as _x000B_.
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4})_")
_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']""")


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
    starting = _merged_down(sheet)
    # By column: the last row of the merged cell that is open there, and its text.
    held: dict[int, tuple[int, str]] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > MAX_SHEET_ROWS:
            raise CmpwbError(
                f"a sheet is past the limit of {MAX_SHEET_ROWS:,} rows. Save it as CSV."
            )
        cells = [_text(value) for value in values]
        if not any(cell.strip() for cell in cells):
            continue
        held = {column: cell for column, cell in held.items() if cell[0] >= number}
        for column, (_, text) in held.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = text
        yield Row(number, cells, merged=frozenset(held))
        for column, last in starting.get(number, ()):
            if column < len(cells) and cells[column]:
                held[column] = last, cells[column]


def _merged_down(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell that spans several rows.

    They are listed after the rows, and openpyxl gives them only by loading the whole sheet.
    """
    from openpyxl.utils import column_index_from_string

    starting: dict[int, list[tuple[int, int]]] = {}
    with sheet._get_source() as source:
        rest = b""
        while block := source.read(1 << 20):
            whole, _, rest = (rest[-200:] + block).rpartition(b">")
            for letters, first, last in _MERGED.findall(whole):
                if int(last) > int(first):
                    column = column_index_from_string(letters.decode()) - 1
                    starting.setdefault(int(first), []).append((column, int(last)))
    return starting


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None else str(value)
    if "_x" not in text:
        return "" if is_error(text) else text
    # The carriage return of a pasted line break adds nothing to its line feed.
    text = _ESCAPED.sub(lambda m: {0: " ", 13: ""}.get(code := int(m[1], 16), chr(code)), text)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
