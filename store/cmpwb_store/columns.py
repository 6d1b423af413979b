"""What each column of a corpus holds, settled by the column as a whole."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from cmpwb_store.cells import LONGEST, Order, date_shape, is_serial, iso_date, number, number_shape

# Surest first.
DATE_NAMES = """date reviewdate reviewsdate datepublished publisheddate dateposted posteddate
    createdat createdutc created timestampcreated reviewtime unixreviewtime timestamp datetime
    publishedat published postedat posted submissiontime time at updated""".split()
_BRAND_NAMES = "brand brandname productbrand make manufacturer maker".split()
_DATED = re.compile(r"date|time|created|updated|posted|published")
# Five digits under "playtime" or "updates" are a count of something else.
_DAYS = re.compile(r"(?<!candi)date(?![sd])|(?:created|updated|posted|published)(?:.?(?:at|on))?$")
# Digits that name something: "2.10" is not "2.1".
_CODE = re.compile(r"(?:^|[\W_])(?:id|sku|zip|ean|upc|isbn)$|version|code$")
_PADDED_OR_LONG = re.compile(r"0\d+|\d{16,}")


class Column(NamedTuple):
    """`order` says how "03/04/2024" is read, and `decimal` and `unit` how "1.299 €" is.

    `doubt` is a cell that can be read two ways, where its own file does not say which, or a
    date that does not fit the order that the user gave.
    """

    kind: Literal["text", "date", "number"] = "text"
    order: Order | None = None
    decimal: str = "."
    unit: str = ""
    doubt: str | None = None

    def value(self, cell: Any) -> Any:
        """A cell that is not of the column's kind, such as "n/a", stays as it is."""
        text = str(cell).strip()
        if self.kind == "date" and len(text) <= LONGEST:
            return iso_date(text, self.order) or cell
        if self.kind == "number" and isinstance(cell, str) and _is_amount(text):
            shape = number_shape(text)
            return number(text, self.decimal) if shape and shape.unit in ("", self.unit) else cell
        return cell

    def warning(self, name: str) -> str:
        """What to tell the user of the `doubt`."""
        if self.kind == "date":
            shape = date_shape(self.doubt or "")
            either = shape is None or len(shape.orders) == 2
            fault = "could have its day or its month first" if either else "is in the other order"
            return (
                f"In the column {name!r}, {self.doubt} {fault}. "
                "Ingest its file again with --date-order dmy or --date-order mdy."
            )
        return (
            f"In the column {name!r}, {self.doubt} could be read two ways, and is read as "
            f"{self.value(self.doubt)}. If that is wrong, save the file with no thousands marks."
        )


def _is_amount(text: str) -> bool:
    return not _PADDED_OR_LONG.fullmatch(text)


def _is_dated(name: str) -> bool:
    return column_key(name) in DATE_NAMES or bool(_DATED.search(name))


def date_orders(rows: Iterable[Mapping[str, Any]]) -> set[Order]:
    """The orders that some of these rows' dates must have, as 25/04/2024 has its day first."""
    cells = {
        (name, cell)
        for row in rows
        for name, cell in row.items()
        if isinstance(cell, str) and 5 < len(cell) <= LONGEST
    }
    shapes = ((name, date_shape(cell.strip())) for name, cell in cells)
    return {
        date.orders[0]
        for name, date in shapes
        if date and len(date.orders) == 1 and (date.plain or _is_dated(name))
    }


def settled_column(
    name: str, cells: Iterable[tuple[Any, Order | None, int]], *, dates: bool = False
) -> Column:
    """Each distinct cell comes with the order of its file, if that is known, and its count.

    A column is of the kind that most of its cells are. `dates` says that the user named it so.
    """
    dated = dates or _is_dated(name)
    serial = (
        dates or (column_key(name) in DATE_NAMES and name != "time") or bool(_DAYS.search(name))
    )
    kinds: Counter[str] = Counter()
    units: Counter[str] = Counter()
    marks: Counter[str] = Counter()
    orders: set[Order] = set()
    doubts: dict[str, str] = {}
    for cell, said, count in cells:
        text = str(cell).strip()
        if (date := date_shape(text)) and (dated or date.plain):
            kinds["date"] += count
            if said and date.orders and said not in date.orders:
                doubts.setdefault("misfit", text)
            elif len(date.orders) == 1 or (said and date.orders):
                orders.add(said or date.orders[0])
            elif date.orders:
                doubts.setdefault("date", text)
        elif serial and is_serial(text):
            kinds["date"] += count
        elif (amount := number_shape(text)) and _is_amount(text):
            kinds["number"] += count
            units[amount.unit] += count
            if isinstance(cell, str) and len(amount.readings) == 1:
                marks.update(dict.fromkeys(amount.readings, count))
            elif isinstance(cell, str) and len(set(amount.readings.values())) > 1:
                doubts.setdefault("number", text)
        elif text.casefold() not in ("n/a", "na", "nan", "none", "null", "unknown", "-", "?"):
            kinds["text"] += count
    if 2 * kinds["date"] > kinds.total() or (dates and kinds["date"]):
        order = orders.pop() if len(orders) == 1 else None
        return Column("date", order, doubt=doubts.get("misfit") or doubts.get("date"))
    if 2 * kinds["number"] <= kinds.total() or _CODE.search(name):
        return Column()
    named = [unit for unit in units if unit]
    return Column(
        "number",
        decimal="," if marks[","] > marks["."] else ".",
        # "64 GB" and "1 TB" are not amounts of one thing.
        unit=named[0] if len(named) == 1 else "",
        doubt=None if marks else doubts.get("number"),
    )


def default_date_column(columns: Mapping[str, Column]) -> str | None:
    return _plainly_named([n for n, c in columns.items() if c.kind == "date"], DATE_NAMES)


def default_brand_column(columns: Mapping[str, Column]) -> str | None:
    return _plainly_named(columns, _BRAND_NAMES)


def _plainly_named(columns: Iterable[str], names: list[str]) -> str | None:
    keys = {column_key(column): column for column in columns}
    return next((keys[name] for name in names if name in keys), None)


def column_key(name: str) -> str:
    """ "Review Text", "review_text" and "reviewText" are the same column."""
    return re.sub(r"[\W_]+", "", name.casefold())
