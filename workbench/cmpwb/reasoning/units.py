"""Amounts in one unit for each dimension, converted exactly by pint."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from cmpwb.reasoning.quantities import UNCONVERTED, unit_dimension

_MULTIPLES = {"cent": ("dollar", Fraction(1, 100)), "megapixel": ("pixel", Fraction(10**6))}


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
    # To pint, a decade is a factor of ten.
    spelt = "decayear" if unit == "decade" else unit
    zero, one = (
        Fraction(_registry().Quantity(Fraction(n), spelt).to_base_units().magnitude) for n in (0, 1)
    )
    return Conversion(dimension, one - zero, zero)
