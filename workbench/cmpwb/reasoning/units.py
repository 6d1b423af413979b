"""Amounts in one unit for each dimension, converted exactly by pint.

Months and years are exact among themselves. In days, they are ranges.
"""

from datetime import date
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from cmpwb.reasoning.quantities import UNCONVERTED, unit_dimension

_MULTIPLES = {"cent": ("dollar", Fraction(1, 100)), "megapixel": ("pixel", Fraction(10**6))}
MONTHS = {"month": 1, "year": 12, "decade": 120, "century": 1200}
# The calendar repeats after 400 years.
_CYCLE_MONTHS, _CYCLE_DAYS = 4800, 146_097


class Conversion(NamedTuple):
    """An amount is `zero + size × value` of the `base` unit. Only temperatures have a `zero`."""

    base: str
    size: Fraction
    zero: Fraction = Fraction(0)


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)


@cache
def conversion(unit: str) -> Conversion:
    """Dollars are not converted to euros, nor points to stars."""
    dimension = unit and unit_dimension(unit)
    if not unit or dimension in UNCONVERTED:
        return Conversion(*_MULTIPLES.get(unit, (unit, Fraction(1))))
    length, _, time = unit.rpartition("/")
    if time in MONTHS:
        size = conversion(length).size / MONTHS[time] if length else Fraction(MONTHS[time])
        return Conversion(f"{dimension} by the calendar", size)
    zero, one = (
        Fraction(_registry().Quantity(Fraction(n), unit).to_base_units().magnitude) for n in (0, 1)
    )
    return Conversion(dimension, one - zero, zero)


def days_in(months: Fraction) -> tuple[Fraction, Fraction]:
    """The fewest and the most days in a run of months, wherever in the calendar it starts."""
    whole, part = divmod(months, 1)
    cycles, rest = divmod(whole, _CYCLE_MONTHS)
    firsts = _first_days()
    spans = {firsts[start + rest] - firsts[start] for start in range(_CYCLE_MONTHS)}
    days = cycles * _CYCLE_DAYS
    return days + min(spans) + 28 * part, days + max(spans) + 31 * part


@cache
def _first_days() -> list[int]:
    return [date(2000 + n // 12, n % 12 + 1, 1).toordinal() for n in range(2 * _CYCLE_MONTHS)]
