"""Dates and numbers as spreadsheets and other keyboards write them."""

import pytest

from cmpwb_store.columns import settled_column


def values(name, *cells):
    column = settled_column(name, [(cell, None, 1) for cell in cells])
    assert column.doubt is None
    return [column.value(cell) for cell in cells]


@pytest.mark.parametrize("name", ["date", "review date", "created_at", "posted"])
def test_a_spreadsheets_day_numbers_are_dates(name):
    found = values(name, "45292", 45351, "45292.75", "45292,5", "2024-05-06")
    days = ["2024-01-01", "2024-02-29", "2024-01-01T18:00:00", "2024-01-01T12:00:00", "2024-05-06"]
    assert found == days


@pytest.mark.parametrize("name", ["price", "playtime_forever", "time", "updates", "candidate"])
def test_five_digits_under_another_name_are_a_number(name):
    assert values(name, "45292", "31000") == [45292, 31000]


def test_exponents():
    assert values("price", "1.5E+03", "2e2", "2.5e-1", "1.234E+3") == [1500, 200, 0.25, 1234]
    assert values("price", "1,234E+03", "7") == [1234, 7]


def test_full_width_digits():
    assert values("price", "１，２９９．５", "４", "１０") == [1299.5, 4, 10]
    assert values("date", "２０２４／０３／０７", "４５２９２") == ["2024-03-07", "2024-01-01"]
