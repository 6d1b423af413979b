"""An entities file: one product a line, or a table of names and aliases."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from cmpwb.formats.exports.delimited import delimited_rows
from cmpwb.formats.exports.header import Row, find_header
from cmpwb.formats.exports.xlsx import workbook_rows
from cmpwb.formats.source import Rejected, ending, naming, open_text, whole_lines
from cmpwb.language.entities import Entities, Key, name_key
from cmpwb.limits import MAX_NAME_CHARS, MAX_NAMES
from cmpwb_store.columns import column_key
from cmpwb_store.errors import CmpwbError

_NAMES = "name names productname product products entity entities canonical title model".split()
_HEADINGS = frozenset((*_NAMES, "alias", "aliases"))
_ALIASES = re.compile(r"alias|synonym|variant|othernames?|aka|alsoknownas|nickname")
_NUMBER = re.compile(r"[$€£]?[\d.,]+$")
# Names pasted from a web page bring zero-width spaces and direction marks.
_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
ProductList = str | os.PathLike[str] | Mapping[str, Sequence[str]] | Iterable[str]


def read_entities(path: Path) -> dict[str, list[str]]:
    """Each product's aliases. Rows that repeat a name add to its aliases."""
    if not path.is_file():
        raise CmpwbError(f"There is no entities file {path}. Check the path.")
    entities: dict[str, dict[str, None]] = {}
    owners: dict[Key, str] = {}
    spellings: dict[Key, str] = {}
    with naming(path):
        for line, name, aliases in _entries(table_rows(path, _HEADINGS)):
            name = spellings.setdefault(name_key(name), name)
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
                if len(owners) > MAX_NAMES:
                    raise CmpwbError(f"it is past the limit of {MAX_NAMES:,} names and aliases.")
                entities.setdefault(name, {})[alias] = None
        if not entities:
            raise CmpwbError("it lists no products. Write one a line.")
    return {name: list(spelled)[1:] for name, spelled in entities.items()}


def table_rows(path: Path, headings: frozenset[str]) -> Iterator[Row]:
    if ending(path) in ("json", "jsonl"):
        raise CmpwbError("an entities file is not JSON. Write one product a line.")
    if ending(path) == "xlsx":
        yield from workbook_rows(path, headings)
        return
    with open_text(path, None) as pieces:
        lines = ("\n" if line[0] == "#" else line for line in whole_lines(pieces))
        for row in delimited_rows(lines, headings, ragged=ending(path) in ("csv", "tsv")):
            if isinstance(row, Rejected):
                raise CmpwbError(f"line {row.line}: {row.reason}.")
            yield row


def tidy(cell: str) -> str:
    return " ".join(_INVISIBLE.sub("", cell).split())


def _entries(rows: Iterator[Row]) -> Iterator[tuple[int, str, list[str]]]:
    """With no header, every cell after the first is an alias, unless it is a number."""
    head = list(islice(rows, 10))
    position, headed = find_header(head, _HEADINGS) if head else (0, False)
    keys = [column_key(cell) for cell in head[position].cells] if headed else []
    first = next((keys.index(name) for name in _NAMES if name in keys), 0)
    if keys and _ALIASES.match(keys[first]):
        raise CmpwbError("it has a column of aliases but none headed `name`. Add one.")
    for row in chain(head[position + 1 :] if headed else head, rows):
        cells = [tidy(cell) for cell in row.cells]
        if not headed:
            cells = [cell for cell in cells if cell]
        others = [
            cell
            for column, cell in enumerate(cells)
            if column != first
            and (_ALIASES.match(keys[column]) if column < len(keys) else not _NUMBER.match(cell))
        ]
        name = cells[first] if first < len(cells) else ""
        # A table may repeat its header, and end in a row of sums.
        if name and not (headed and column_key(name) in (keys[first], "total")):
            aliases = (alias.strip() for cell in others for alias in re.split("[|;,]", cell))
            yield row.line, name, [alias for alias in aliases if alias]


def product_list(entities: ProductList | None) -> Entities | None:
    """From a file, some names, or a mapping from names to aliases."""
    if isinstance(entities, str | os.PathLike):
        return read_entities(Path(entities))
    if isinstance(entities, Mapping):
        return {name: [a] if isinstance(a, str) else list(a) for name, a in entities.items()}
    return None if entities is None else {name: [] for name in entities}
