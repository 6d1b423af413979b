"""A catalogue as a table that a person can edit in a spreadsheet."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from cmpwb.formats.exports.entity_file import table_rows, tidy
from cmpwb.formats.exports.header import HEAD_ROWS, find_header
from cmpwb.formats.output.files import original_cell, replacing, write_csv
from cmpwb.formats.output.workbook import write_workbook
from cmpwb.formats.source import ending, naming
from cmpwb_store.columns import column_key
from cmpwb_store.errors import CmpwbError

COLUMNS = ("name", "kind", "brand", "successor", "reviews", "mentions", "aliases")


class TableRow(NamedTuple):
    """A field is None where the table has no such column."""

    line: int
    name: str
    kind: str | None
    brand: str | None
    successor: str | None
    aliases: list[str]


def write_catalogue_table(path: Path, rows: Iterable[Sequence[object]], *, force: bool) -> None:
    if path.suffix.lower() not in (".csv", ".xlsx") and str(path) != "-":
        raise CmpwbError(f"{path} must end in .csv or .xlsx.")
    with replacing(path, force=force) as draft:
        if ending(path) == "xlsx":
            write_workbook(draft, {"catalogue": [COLUMNS, *rows]})
        else:
            write_csv(draft, [COLUMNS, *rows])


def read_catalogue_table(path: Path) -> list[TableRow]:
    if not path.is_file():
        raise CmpwbError(f"There is no file {path}. Check the path.")
    with naming(path):
        rows = list(table_rows(path, frozenset(COLUMNS)))
        position = find_header(rows[:HEAD_ROWS], frozenset(COLUMNS))[0] if rows else 0
        keys = [column_key(cell) for cell in rows[position].cells] if rows else []
        if "name" not in keys:
            raise CmpwbError(
                "it has no column headed `name`. Start from `cmpwb entities export`, or give a "
                "plain list of products to `cmpwb entities set`."
            )
        found = []
        for row in rows[position + 1 :]:
            cells = [tidy(original_cell(cell)) for cell in row.cells] + [""] * len(keys)
            said = dict(zip(keys, cells, strict=False))
            aliases = [alias.strip() for alias in said.get("aliases", "").split("|")]
            if aliases != [""] and not said["name"]:
                raise CmpwbError(f"line {row.line} has aliases but no name. Give it one.")
            if said["name"]:
                fields = said["name"], said.get("kind"), said.get("brand"), said.get("successor")
                found.append(TableRow(row.line, *fields, [alias for alias in aliases if alias]))
    return found
