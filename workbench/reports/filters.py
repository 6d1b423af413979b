"""Filtering and grouping by the columns that came with the reviews."""

import operator
import re
from collections.abc import Sequence
from typing import NamedTuple

from store.errors import CmpwbError
from store.records import Json
from workbench.formats.header import column_key

_TESTS = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(r"(.+?)(!=|>=|<=|==?|>|<)(.*)", re.S)
_NUMBER = re.compile(r"[-+]?\d+(?:[.,]\d{1,2}|\.\d+)?")


class Condition(NamedTuple):
    column: str
    test: str
    value: str

    def holds(self, meta: Json) -> bool:
        """Numbers compare as numbers; anything else as text, in any case, so ISO dates work."""
        cell = cell_text(meta, self.column)
        if _NUMBER.fullmatch(self.value) and _NUMBER.fullmatch(cell):
            left, right = (float(text.replace(",", ".")) for text in (cell, self.value))
            return bool(_TESTS[self.test](left, right))
        if self.test not in ("=", "!=") and (not cell or _NUMBER.fullmatch(self.value)):
            return False
        return bool(_TESTS[self.test](cell.casefold(), self.value.casefold()))


def cell_text(meta: Json, column: str) -> str:
    value = meta.get(column)
    return "" if value is None else str(value).strip()


def known_column(name: str, columns: Sequence[str]) -> str:
    for column in columns:
        if column_key(column) == column_key(name):
            return column
    have = f"It has: {', '.join(columns)}" if columns else "Its records came with none"
    raise CmpwbError(f"The corpus has no column {name.strip()!r}. {have}.")


def parse_condition(text: str, columns: Sequence[str]) -> Condition:
    match = _CONDITION.fullmatch(text)
    if match is None:
        raise CmpwbError(f"{text!r} is no condition. Write one as in 'stars>=4' or 'shop=web'.")
    return Condition(known_column(match[1], columns), match[2].replace("==", "="), match[3].strip())
