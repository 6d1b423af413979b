import pytest

from cmpwb_store.columns import date_orders, settled_column
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("x", ["15/02/2024", "07/03/2024"], ["2024-02-15", "2024-03-07"]),
        ("x", ["12/30/23", "3/2/2023 4:05 PM"], ["2023-12-30", "2023-03-02T16:05:00"]),
        ("x", ["2024/03/07", "7 Mar 2024", "March 7th, 2024"], ["2024-03-07"] * 3),
        ("x", ["2024-03-07T10:00:00Z", "n/a"], ["2024-03-07T10:00:00", "n/a"]),
        ("date", ["Reviewed in the United States on May 3, 2021"], ["2021-05-03"]),
        ("reviewtime", ["09 13, 2009", "01 2, 2010"], ["2009-09-13", "2010-01-02"]),
        ("created_utc", [1700006400, "1700006400000"], ["2023-11-15"] * 2),
        ("x", ["1.299,50", "1.100", "899"], [1299.5, 1100, 899]),
        ("x", ["$1,299.50", "$1,100", "-$3"], [1299.5, 1100, -3]),
        ("x", ["1 299,50 €", "4,5 €"], [1299.5, 4.5]),
        ("x", ["4.0 out of 5 stars", "5"], [4, 5]),
        ("x", ["64 GB", "1 TB"], None),
        ("x", ["00123", "00124"], None),
        ("x", ["1.2.23", "1.3.23"], None),
        ("app version", ["2.10", "2.1"], None),
        ("x", ["3 Mobile", "Acme", "Bolt"], None),
    ],
)
def test_a_column_settles_how_its_cells_are_read(name, cells, values):
    order = next(iter(date_orders({name: cell} for cell in cells)), None)
    column = settled_column(name, [(cell, order, 1) for cell in cells])
    assert [column.value(cell) for cell in cells] == (values or cells)
    assert column.doubt is None


def dated(shop, *dates, options=(), header="id date text"):
    rows = [(date, date, f"Day {date}. The X2 is sharper than the Z5.") for date in dates]
    shop.ingest(header, rows, *options)


def sources(shop, test):
    return [claim["source"] for claim in shop.claims("--where", test)]


def test_dates_that_read_two_ways_wait_for_an_order(shop):
    dated(shop, "01/03/2024", "03/01/2024")
    assert "--date-order" in shop.run.stderr
    with pytest.raises(CmpwbError, match="--date-order"):
        sources(shop, "date>=2024-02")
    dated(shop, "01/03/2024", "03/01/2024", options=("--date-order", "mdy"))
    assert sources(shop, "date>=2024-02") == sources(shop, "date>=2/1/2024") == ["03/01/2024"]
    dated(shop, "02/04/2024", options=("--date-order", "dmy"))
    assert sources(shop, "date=2024-04") == ["02/04/2024"]
    with pytest.raises(CmpwbError, match="holds dates"):
        sources(shop, "date>soon")


@pytest.mark.parametrize("dates", [("01/03/2024", "25/01/2024"), ("25/01/2024", "01/03/2024")])
def test_one_file_never_settles_the_order_of_another(shop, dates):
    for date in dates:
        dated(shop, date)
    assert "--date-order" in shop.run.stderr
    with pytest.raises(CmpwbError, match="--date-order"):
        sources(shop, "date>=2024-02-01")
    dated(shop, "01/03/2024", "01/28/2024")
    assert sources(shop, "date<2024-01-10") == ["01/03/2024"]


def test_an_order_that_a_date_contradicts(shop):
    dated(shop, "25/01/2024", options=("--date-order", "mdy"))
    assert "25/01/2024 is in the other order" in shop.run.stderr


def test_numbers_compare_by_value_and_a_doubtful_one_is_named(shop):
    dated(shop, "1.299", header="id price text")
    assert "1.299 could be read two ways" in shop.run.stderr
    dated(shop, "899,00", header="id price text")
    assert sources(shop, "price>1000") == ["1.299"]


def test_groups_go_by_value(shop):
    def groups(column):
        return [(g["value"], g["comparisons"]) for g in shop.report("--by", column)["groups"]]

    dated(shop, "10", "9.0", "9", header="id stars text")
    assert groups("stars") == [("9", 2), ("10", 1)]
    dated(shop, "01/03/2024")
    with pytest.raises(CmpwbError, match="--date-order"):
        groups("date")
    dated(shop, "01/03/2024", "25/01/2024", "1 March 2024")
    assert groups("date") == [("", 3), ("2024-01-25", 1), ("2024-03-01", 2)]


def test_the_date_and_brand_columns(shop):
    def named():
        with open_store(shop.run.store) as store:
            corpus = get_corpus(store, "c")
        return corpus.date_column, corpus.brand_column

    table = ("Review_Date Seen Brand Firm text", [("2024-03-07", "20240309", "A", "B", "Fine.")])
    shop.ingest(*table)
    assert named() == ("review_date", "brand")
    shop.ingest(*table, "--date-column", "SEEN", "--brand-column", "Firm")
    with pytest.raises(CmpwbError, match=r"no column 'shop' for --brand-column.*firm"):
        shop.ingest(*table, "--brand-column", "shop")
    with pytest.raises(CmpwbError, match="'firm' holds no dates"):
        shop.ingest(*table, "--date-column", "firm")
    assert named() == ("seen", "firm")
