"""Filtering and grouping by the columns that came with the reviews."""

import operator
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cmpwb_store.cells import iso_date, number
from cmpwb_store.claims import Review
from cmpwb_store.columns import Column, column_key
from cmpwb_store.corpora import meta_columns
from cmpwb_store.database import Store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Corpus, Json

_TESTS = {
    "!=": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(r"(.+?)(!=|>=|<=|==?|>|<)(.*)", re.S)
_ISO = re.compile(r"\d{4}-\d\d")


class Condition(NamedTuple):
    column: str
    test: str
    value: str

    def holds(self, values: Json) -> bool:
        """Numbers compare as numbers; ISO dates by year, month or day; the rest as text."""
        cell, value = cell_text(values, self.column), self.value
        if _ISO.match(cell) and _ISO.match(f"{value}-01"):
            cell, value = cell[: len(value)].replace(" ", "T"), value.replace(" ", "T")
        elif (wanted := number(value)) is not None:
            found = values.get(self.column)
            found = found if type(found) in (int, float) else number(cell)
            return self.test == "!=" if found is None else bool(_TESTS[self.test](found, wanted))
        elif (not cell or _ISO.match(value)) and self.test not in ("=", "!="):
            return False
        return bool(_TESTS[self.test](cell.casefold(), value.casefold()))


def cell_text(meta: Json, column: str) -> str:
    value = meta.get(column)
    return "" if value is None else str(value).strip()


def value_text(review: Review, column: str) -> str:
    """The same for every spelling of one date or number."""
    return cell_text({column: review.value(column)}, column)


def in_order(values: Iterable[str]) -> list[str]:
    """Numbers by their size, then the rest as text, which puts ISO dates in order."""
    return sorted(values, key=lambda v: (0, n, v) if (n := number(v)) is not None else (1, 0, v))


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


def check_settled(corpus: Corpus, column: str) -> None:
    """Dates that could be read two ways are never compared or grouped."""
    if (held := corpus.columns.get(column)) and held.kind == "date" and held.doubt:
        raise CmpwbError(held.warning(column))


def usable_dates(corpus: Corpus) -> str | None:
    """The date column. None too where its days and months could be swapped."""
    column = corpus.columns.get(corpus.date_column or "")
    return None if column and column.doubt else corpus.date_column


def _typed(condition: Condition, corpus: Corpus) -> Condition:
    """The value may be written as the column's own cells are."""
    check_settled(corpus, condition.column)
    column, value = corpus.columns.get(condition.column, Column()), condition.value
    if column.kind == "number":
        return condition._replace(value=str(column.value(value)))
    if column.kind == "date" and not re.fullmatch(r"\d{4}|\d{4}-\d\d(-\d\d([ T].*)?)?", value):
        date = iso_date(value, column.order)
        if date is None and condition.test not in ("=", "!="):
            raise CmpwbError(
                f"{condition.column!r} holds dates. Write {value!r} as in 2024-03-07 or 2024-03."
            )
        return condition._replace(value=date or value)
    return condition


def kept_where(store: Store, corpus: Corpus, tests: Sequence[str]) -> Callable[[Review], bool]:
    """Says of a review whether its columns pass every test."""
    columns = meta_columns(store, corpus) if tests else []
    conditions = [_typed(parse_condition(text, columns), corpus) for text in tests]
    return lambda review: all(c.holds({c.column: review.value(c.column)}) for c in conditions)
