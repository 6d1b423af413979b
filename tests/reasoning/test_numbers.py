"""Numbers, compound measures and the calendar, read with no parser."""

from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cmpwb.language import cues
from cmpwb.reasoning.quantities import quantity, unit_of
from cmpwb.reasoning.units import days_in

AMOUNTS = {
    "1 1/2 pounds": "3/2 pound",
    "1-1/2 pounds": "3/2 pound",
    "1½ lbs": "3/2 pound",
    "¾ inch": "3/4 inch",
    "2 and 3/4 inches": "11/4 inch",
    "two and three quarters inches": "11/4 inch",
    "two and a third miles": "7/3 mile",
    "three quarters of a mile": "3/4 mile",
    "a third of an inch": "1/3 inch",
    "a quarter mile": "1/4 mile",
    "half an hour": "1/2 hour",
    "a half hour": "1/2 hour",
    "an hour and a half": "3/2 hour",
    "two point five kg": "5/2 kilogram",
    "12 000 km": "12000 kilometer",
    "1,200,000 km": "1200000 kilometer",
    "fifteen hundred dollars": "1500 dollar",
    "a hundred and one dollars": "101 dollar",
    "a million and a half dollars": "1500000 dollar",
    "two and a half million dollars": "2500000 dollar",
    "half a million dollars": "500000 dollar",
    "$1.5 trillion": "1500000000000 dollar",
    "half a dozen days": "6 day",
    "minus five °C": "-5 degC",
    "−5 °C": "-5 degC",
    "-$5": "-5 dollar",
    "5 feet 11 inches": "5 foot + 11 inch",
    "5 feet, 11 inches": "5 foot + 11 inch",
    "five foot eleven": "5 foot + 11 inch",
    "5ft 11in": "5 foot + 11 inch",
    "5'11\"": "5 foot + 11 inch",
    "5’11”": "5 foot + 11 inch",
    "5'11''": "5 foot + 11 inch",
    "5 feet 11 1/2 inches": "5 foot + 23/2 inch",
    "11 stone 4": "11 stone + 4 pound",
    "a year and a day": "1 year + 1 day",
    "1 hour 20 minutes and 5 seconds": "1 hour + 20 minute + 5 second",
}
REFUSED = (
    "1,5 kg|0,500 kg|1.200.000 km|100-200 grams|1'200|24/7 hours|50/60 hz|4/5 stars|a third year|"
    "twenty fifth floor|hundred dollars|hundreds|two thousand and three thousand|twenty and five|"
    "6 feet 183 cm|3 inches 2 feet|8 hours a day|2 pounds 50|between two and three hundred dollars|"
    "5 feet and|minus|point|of a|and a half"
).split("|")


@pytest.mark.parametrize(("text", "expected"), AMOUNTS.items())
def test_amount(text, expected):
    assert " + ".join(f"{a.value} {a.unit}" for a in quantity(text).amounts) == expected


@pytest.mark.parametrize("text", REFUSED)
def test_what_may_mean_something_else_is_no_amount(text):
    assert quantity(text) is None


@given(
    st.integers(1, 10**9), st.fractions(0, 1, max_denominator=64), st.sampled_from([",", " ", ""])
)
def test_a_mixed_number_is_the_sum_of_its_parts(whole, part, separator):
    part %= 1
    text = f"{whole:,}".replace(",", separator) + (f" {part}" if part else "")
    assert quantity(f"{text} kg").value == whole + part


@given(st.lists(st.sampled_from(" ".join([*AMOUNTS, *REFUSED]).split()), max_size=8))
def test_any_run_of_such_words_is_read_or_refused(words):
    found = quantity(" ".join(words))
    assert found is None or found.kind == "none" or isinstance(found.value, Fraction)


def test_months_are_a_range_of_days():
    ranges = [days_in(Fraction(months)) for months in (1, 2, 12, 4800)]
    assert ranges == [(28, 31), (59, 62), (365, 366), (146_097, 146_097)]


@given(st.integers(12, 60_000), st.integers(0, 6000))
def test_every_real_run_of_months_is_in_its_range(start, months):
    first, last = (date(n // 12, n % 12 + 1, 1) for n in (start, start + months))
    fewest, most = days_in(Fraction(months))
    assert fewest <= (last - first).days <= most


def test_every_unit_that_the_structure_models_know_can_be_read():
    assert all(map(unit_of, cues.UNITS))
