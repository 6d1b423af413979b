"""Months, quarters and years."""

from collections.abc import Iterable, Sequence
from typing import Literal

from cmpwb.reports.ranking import Home
from cmpwb.reports.tallies import Tally, tally
from cmpwb.reports.wins import grouped
from cmpwb_store.claims import Claim

Period = Literal["month", "quarter", "year"]
_PER_YEAR: dict[Period, int] = {"month": 12, "quarter": 4, "year": 1}


def period_number(month: str, period: Period) -> int:
    """Periods that follow each other have numbers that do. `month` looks like 2024-03."""
    return (int(month[:4]) * 12 + int(month[5:7]) - 1) * _PER_YEAR[period] // 12


def period_name(number: int, period: Period) -> str:
    """As in 2024-03, 2024-Q1 or 2024."""
    year, part = divmod(number, _PER_YEAR[period])
    return f"{year:04}" + {"month": f"-{part + 1:02}", "quarter": f"-Q{part + 1}"}.get(period, "")


def fitting_period(wins: Iterable[Claim]) -> Period | None:
    """The longest that gives a trend three points. None if no review has a date."""
    months = {win.review.month for win in wins if win.review.month}
    longest: tuple[Period, ...] = ("year", "quarter")
    fitting = (p for p in longest if len({period_number(month, p) for month in months}) >= 3)
    return next(fitting, "month") if months else None


def trend(product: str, wins: Sequence[Claim], period: Period, home: Home) -> dict[int, Tally]:
    """By the period's number, earliest first. Reviews with no date are left out."""
    dated = (win for win in wins if win.review.month)
    parts = grouped(dated, lambda win: period_number(win.review.month or "", period))
    return {number: tally(product, parts[number], home) for number in sorted(parts)}
