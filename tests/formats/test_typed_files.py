"""Parquet's and Excel's values arrive as they were written."""

import datetime
import io
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook, load_workbook

from cmpwb.formats.output.workbook import write_workbook


def parquet(columns, **options):
    out = io.BytesIO()
    pq.write_table(pa.table({"text": ["One.", "Two."], **columns}), out, **options)
    return out.getvalue()


def workbook(rows, *merged):
    book, out = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(out)
    return out.getvalue()


def test_long_decimal_ids_stay_apart(items):
    ids = [Decimal(10**20 + n) for n in (1, 2)]
    found = items("r.parquet", parquet({"id": pa.array(ids, pa.decimal128(30, 2))}))
    assert [record.id for record in found] == ["100000000000000000001", "100000000000000000002"]


def test_short_floats_keep_their_digits_at_any_depth(items):
    stars = pa.array([3.3, None], pa.float32())
    nested = pa.array([None, [4.7, None]], pa.list_(pa.float32()))
    user = pa.StructArray.from_arrays([stars], ["mean"])
    first, second = items("r.parquet", parquet({"stars": stars, "all": nested, "user": user}))
    assert (first.meta, second.meta) == ({"stars": 3.3, "user.mean": 3.3}, {"all": [4.7, None]})


@pytest.mark.parametrize(
    ("dates", "options"),
    [
        (pa.array([20_000, 5_000_000], pa.date32()), {}),
        (pa.array([20_000 * 86_400_000, 2**52], pa.timestamp("ms")), {}),
        (pa.array([20_000 * 86_400 * 10**9 + 1, None], pa.timestamp("ns")), {}),
        (
            pa.array([datetime.datetime(2024, 10, 4), datetime.datetime.min]),
            {"use_deprecated_int96_timestamps": True},
        ),
    ],
)
def test_a_date_that_no_calendar_has_costs_its_cell(items, dates, options):
    found = items("r.parquet", parquet({"date": dates}, **options))
    assert [record.meta for record in found] == [{"date": "2024-10-04"}, {}]


def test_a_merged_cell_holds_for_all_its_rows(items):
    rows = [["Spring"], ["product", "text", "tag"], ["Fen", "One.", "a"], [], [None, "Two.", "b"]]
    rows += [[None, None, "c"], [None, "Three."]]
    found = items("r.xlsx", workbook(rows, "A1:C1", "A3:A6", "B5:B6"), subject_column="product")
    assert [(r.text, r.subject) for r in found] == [
        ("One.", "Fen"),
        ("Two.", "Fen"),
        ("Three.", None),
    ]


def test_an_error_cell_is_empty(items, texts):
    rows = [["text", "stars"], ["#REF!", 4], ["#1 kettle", "#DIV/0!", "gift"]]
    rejected, record = items("r.xlsx", workbook(rows))
    assert (rejected.line, record.text, record.meta) == (2, "#1 kettle", {"column 3": "gift"})
    assert texts("r.csv", "text,stars\n#N/A,4\nFine,3\n") == [2, "Fine"]


def test_an_id_that_a_spreadsheet_rounded_names_no_review(items):
    assert not items("r.csv", "id,text\n1.23457E+18,Fine.\n")[0].id_given


def test_a_workbook_keeps_a_long_integer_as_text(tmp_path):
    write_workbook(tmp_path / "r.xlsx", {"One": [["a", "b"], [10**15 - 1, 10**17 + 1]]})
    row = load_workbook(tmp_path / "r.xlsx").active[2]
    assert [cell.value for cell in row] == [10**15 - 1, "100000000000000001"]
