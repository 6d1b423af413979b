"""Reading one cell as a date or a number, given what its column has settled."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple

Order = Literal["dmy", "mdy"]
# Longer cells are text.
LONGEST = 80

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?<![\w./-])(?:
        \d{{4}}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?
      | (?P<first>\d\d?)(?:[-/.]\ ?|\ )(?P<second>\d\d?)(?:[-/.]\ ?|,\ )(?P<year>\d{{4}}|\d\d)
      | {_DAY}[-\ ](?:of\ )?{_MONTH},?[-\ ](?:\d{{4}}|\d\d)
      | {_MONTH}\ {_DAY},?\ (?:[\d:]{{8}}\ (?:\S+\ )?)?\d{{4}}
      | (?P<month>{_MONTH},?\ \d{{4}}|\d\d?/\d{{4}}|\d{{4}}[-/](?:0\d|1[0-2])$)
    )(?![\d/]|[-.]\d)(?:(?:T|,?\ (?:at\ )?)\d\d?:\d\d(?::\d\d)?(?:\ ?[ap]m)?)?""",
    re.I | re.X,
)
_STAMP = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?|(?:19|20)\d{6}")
# A spreadsheet counts days from this one. These counts are the years 1954 to 2064.
_DAY_ZERO = datetime(1899, 12, 30)
_SERIAL = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")
# Full-width digits and signs, as East Asian keyboards type them.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0xFFE5: 0xA5}
_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)(?P<before>(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF|INR|Rs\.?)\s?)?"
    r"(?P<digits>\d{1,3}(?:[\s'’]\d{3})+(?:[.,]\d+)?|[.,]?\d+(?:[.,]\d+)*)"
    r"(?P<exponent>[eE][-+]?\d\d?)?(?P<after>\s.*|[$€£¥%★].*|/\d+)?"
)
_WRITTEN = {
    ".": re.compile(r"(?:[1-9]\d{0,2}(?:,\d\d)*(?:,\d{3})+|\d*)(?:\.\d+)?"),
    ",": re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d*)(?:,\d+)?"),
}


class DateShape(NamedTuple):
    """`orders` are those that can read it, and are empty where the order makes no difference.

    It is `plain` if nothing but a date looks like it, as a version number or a sentence might.
    """

    orders: tuple[Order, ...]
    plain: bool


def is_serial(cell: str) -> bool:
    """Whether it could be a spreadsheet's count of days. Only its column's name can tell."""
    return _SERIAL.fullmatch(_narrow(cell)) is not None


def _narrow(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_NARROW)


def date_shape(cell: str) -> DateShape | None:
    cell = _narrow(cell)
    match = _DATE.search(cell)
    if match is None:
        return DateShape((), False) if _STAMP.fullmatch(cell) else None
    orders: tuple[Order, ...] = ()
    if match["first"] and (first := int(match["first"])) != (second := int(match["second"])):
        orders = ("dmy",) if first > 12 else ("mdy",) if second > 12 else ("dmy", "mdy")
    dotted = len(match["year"] or "") == 2 and "." in match[0]
    return DateShape(orders, 2 * len(match[0]) > len(cell) and not dotted and not match["month"])


@lru_cache(100_000)
def iso_date(cell: str, order: Order | None) -> str | None:
    """As in "2024-03", "2024-03-07" or "2024-03-07T10:00:00", on the writer's own clock."""
    cell = _narrow(cell)
    if is_serial(cell):
        return _iso(_DAY_ZERO + timedelta(seconds=round(86_400 * float(cell.replace(",", ".")))))
    if (stamp := _STAMP.fullmatch(cell)) and stamp[1]:
        return _iso(datetime.fromtimestamp(int(stamp[1]), UTC))
    with suppress(ValueError):
        return _iso(datetime.fromisoformat(cell))
    match, shape = _DATE.search(cell), date_shape(cell)
    if match is None or shape is None or (len(shape.orders) == 2 and order is None):
        return None
    from dateutil.parser import parse

    day_first = (order if len(shape.orders) == 2 else "".join(shape.orders)) == "dmy"
    with suppress(ValueError, OverflowError):
        moment = parse(match[0], default=datetime(2000, 1, 1), dayfirst=day_first, ignoretz=True)
        return _iso(moment)[: 7 if match["month"] else None]
    return None


def _iso(moment: datetime) -> str:
    return moment.replace(tzinfo=None).isoformat(timespec="seconds").removesuffix("T00:00:00")


class NumberShape(NamedTuple):
    """`readings` has its value under each decimal mark that can read it."""

    readings: dict[str, float]
    unit: str


@lru_cache(100_000)
def number_shape(cell: str) -> NumberShape | None:
    """ "1,234", "4,5", "$20" and "4.0 out of 5 stars" all have a number."""
    match = _NUMBER.fullmatch(_narrow(cell)) if len(cell) <= LONGEST else None
    if match is None:
        return None
    digits, readings = re.sub(r"[\s'’]", "", match["digits"]), {}
    for mark, written in _WRITTEN.items():
        # A number with an exponent has no thousands marks.
        grouped = match["exponent"] and set(digits) & set(".,") - {mark}
        if written.fullmatch(digits) and not grouped:
            whole, _, fraction = digits.partition(mark)
            value = float(f"{re.sub('[.,]', '', whole) or 0}.{fraction}{match['exponent'] or ''}")
            value = -value if match["sign"] in ("-", "−") else value
            readings[mark] = int(value) if value.is_integer() else value
    unit = f"{match['before'] or ''}{match['after'] or ''}".strip().casefold().removesuffix("s")
    return NumberShape(readings, unit) if readings else None


def number(cell: str, decimal: str = ".") -> float | None:
    shape = number_shape(cell)
    return shape and shape.readings.get(decimal, next(iter(shape.readings.values())))
