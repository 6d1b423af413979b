"""Filtering and grouping by the columns that came with the reviews."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from store.corpora import meta_columns
from store.database import Store
from store.errors import CmpwbError
from store.records import Corpus, Json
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
_NUMBER = re.compile(r"[$€£]?(?:(-?\d{1,3}(?:,\d{3})+(?:\.\d+)?)|(-?\d+(?:[.,]\d+)?))(?: |$)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


class Condition(NamedTuple):
    column: str
    test: str
    value: str

    def holds(self, meta: Json) -> bool:
        """Numbers compare as numbers; ISO dates by year, month or day; the rest as text."""
        cell, value = cell_text(meta, self.column), self.value
        if _DATE.match(cell) and _DATE.match(f"{value}-01-01"):
            cell = cell[: len(value)]
        elif (number := _number(value)) is not None:
            found = _number(cell)
            return self.test == "!=" if found is None else bool(_TESTS[self.test](found, number))
        elif not cell and self.test not in ("=", "!="):
            return False
        return bool(_TESTS[self.test](cell.casefold(), value.casefold()))


def _number(text: str) -> float | None:
    """The number that a cell starts with: "1,234", "4,5", "$20" and "4.0 out of 5" all have one."""
    match = _NUMBER.match(text)
    if match is None:
        return None
    return float(match[1].replace(",", "") if match[1] else match[2].replace(",", "."))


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


def kept_where(store: Store, corpus: Corpus, tests: Sequence[str]) -> Callable[[Json], bool]:
    """Says of a review's columns whether they pass every test."""
    columns = meta_columns(store, corpus) if tests else []
    conditions = [parse_condition(text, columns) for text in tests]
    return lambda meta: all(condition.holds(meta) for condition in conditions)
