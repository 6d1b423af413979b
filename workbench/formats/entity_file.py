"""An entities file: one product a line, or a table of names and aliases."""

import re
from collections.abc import Iterator
from pathlib import Path

from store.errors import CmpwbError
from workbench.formats.delimited import delimited_rows
from workbench.formats.header import Row, column_key, find_header
from workbench.formats.readers import ending, naming
from workbench.formats.source import Rejected, open_lines
from workbench.formats.xlsx import workbook_rows
from workbench.language.entities import Key, name_key
from workbench.limits import MAX_NAME_CHARS

_NAMES = ("name", "names", "productname", "product", "products", "entity", "canonical", "model")
_HEADINGS = frozenset((*_NAMES, "alias", "aliases"))
_ALIASES = re.compile(r"alias|synonym|variant|othernames?|aka|alsoknownas|nickname")


def read_entities(path: Path) -> dict[str, list[str]]:
    """Each product's aliases. Rows that repeat a name add to its aliases."""
    if not path.is_file():
        raise CmpwbError(f"There is no entities file {path}. Check the path.")
    entities: dict[str, list[str]] = {}
    owners: dict[Key, str] = {}
    spellings: dict[Key, str] = {}
    with naming(path):
        for line, name, aliases in _entries(_rows(path)):
            name = spellings.setdefault(name_key(name), name)
            known = entities.setdefault(name, [])
            for alias in (name, *aliases):
                if len(alias) > MAX_NAME_CHARS or not name_key(alias) or not alias.isprintable():
                    raise CmpwbError(
                        f"line {line} is no name: it needs a letter or digit, and at most "
                        f"{MAX_NAME_CHARS} printable characters."
                    )
                if owners.setdefault(name_key(alias), name) != name:
                    raise CmpwbError(
                        f"line {line}: {alias!r} would name both {owners[name_key(alias)]!r} and "
                        f"{name!r}. Keep it for one."
                    )
                if alias != name and alias not in known:
                    known.append(alias)
        if not entities:
            raise CmpwbError("it lists no products. Write one a line.")
    return entities


def _rows(path: Path) -> list[Row]:
    if ending(path) == "xlsx":
        return list(workbook_rows(path, _HEADINGS))
    with open_lines(path, None) as lines:
        rows = list(delimited_rows((line for line in lines if line[0] != "#"), _HEADINGS))
    for row in rows:
        if isinstance(row, Rejected):
            raise CmpwbError(f"line {row.line}: {row.reason}.")
    return [row for row in rows if isinstance(row, Row)]


def _entries(rows: list[Row]) -> Iterator[tuple[int, str, list[str]]]:
    """With no header, every cell after the first is an alias."""
    position, headed = find_header(rows[:10], _HEADINGS) if rows else (0, False)
    keys = [column_key(cell) for cell in rows[position].cells] if headed else []
    named = [keys.index(name) for name in _NAMES if name in keys]
    first = named[0] if named else 0
    for row in rows[position + 1 :] if headed else rows:
        cells = [" ".join(cell.split()) for cell in row.cells]
        if not headed:
            cells = [cell for cell in cells if cell]
        others = [
            cell
            for column, cell in enumerate(cells)
            if column != first and (column >= len(keys) or _ALIASES.match(keys[column]))
        ]
        if first < len(cells) and cells[first]:
            aliases = (alias.strip() for cell in others for alias in re.split("[|;,]", cell))
            yield row.line, cells[first], [alias for alias in aliases if alias]
