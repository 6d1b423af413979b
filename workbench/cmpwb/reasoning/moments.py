"""Points in time: "9:40 am", "12 March", "1990". Each is an amount since some origin."""

import re
from datetime import date
from fractions import Fraction

from cmpwb.reasoning.forms import Amount

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"((?:{'|'.join(_MONTHS)})[a-z]*)"
_DAY = r"([0-3]?\d)(?:st|nd|rd|th)?"
MOMENT = re.compile(
    r"\b(?:(?P<hour>[0-2]?\d)(?:[:.](?P<minute>[0-5]\d))? ?(?:(?P<half>[ap])\.?m\b\.?|o['’]clock)"
    r"|(?P<dial>[0-2]?\d):(?P<past>[0-5]\d)|(?P<noon>noon|midday)"
    rf"|(?P<date>(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY}\b)(?:,? \d{{4}})?)"
    r"|(?P<year>1\d{3}|20\d\d)\b)",
    re.I,
)


def moment(match: re.Match[str]) -> Amount | None:
    """Times that words alone cannot put in order have different origins: 11:30 and 1:15."""
    if match["year"]:
        return Amount(Fraction(match["year"]), "year", match[0], since="year 0")
    if match["date"]:
        return _date(match["date"])
    hour, half = int(match["hour"] or match["dial"] or 12), (match["half"] or "").lower()
    minute = int(match["minute"] or match["past"] or 0)
    if hour > (12 if half else 23):
        return None
    if half:
        hour = hour % 12 + 12 * (half == "p")
    sure = half or match["noon"] or hour > 12
    since = ("the night" if hour < 4 else "midnight") if sure else f"{'12' if hour < 7 else '0'}:00"
    return Amount(Fraction(60 * hour + minute), "minute", match[0], since=since)


def _date(text: str) -> Amount | None:
    day, *year = map(int, re.findall(r"\d+", text))
    month = next(n for n, name in enumerate(_MONTHS, 1) if re.search(rf"\b{name}", text.lower()))
    try:
        days = date(year[0] if year else 2000, month, day).toordinal()
    except ValueError:
        return None
    # With no year, it is not known whether a leap day lies between February and March.
    since = "day 0" if year else "January" if month < 3 else "March"
    return Amount(Fraction(days), "day", text, since=since)
