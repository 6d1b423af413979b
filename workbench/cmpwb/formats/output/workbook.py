"""Writing an Excel workbook."""

import io
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from cmpwb.limits import MAX_COLUMNS, MAX_SHEET_ROWS
from cmpwb_store.errors import CmpwbError

MAX_CELL_CHARS = 32_767
_CUT = " […]"
# Excel keeps 15 digits of a number.
_ROUNDED_FROM = 10**15
# A workbook writes a character that XML lacks as _x000B_, and a look-alike's "_" as _x005F_.
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_log = logging.getLogger(__name__)


def write_workbook(path: Path, sheets: Mapping[str, Iterable[Sequence[object]]]) -> None:
    """Each sheet's first row is a frozen header with filters. Overlong cells are cut."""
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
        if number > MAX_SHEET_ROWS or len(row) > MAX_COLUMNS:
            raise CmpwbError(
                f"A sheet holds {MAX_SHEET_ROWS:,} rows and {MAX_COLUMNS:,} columns at most. "
                "Write CSV instead."
            )
        cells = [WriteOnlyCell(sheet) for _ in row]
        for column, (cell, value) in enumerate(zip(cells, row, strict=True), 1):
            if isinstance(value, str) or (isinstance(value, int) and abs(value) >= _ROUNDED_FROM):
                text = _NOT_XML.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value))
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
        if number == 1:
            last = get_column_letter(max(1, len(cells)))
        sheet.auto_filter.ref = f"A1:{last}{number}"
