import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from cmpwb.formats.exports.delimited import delimited_rows
from cmpwb.formats.exports.entity_file import read_entities
from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Mention, Pair, Record, Span

ONE, TWO = "The X2 is sharper, and it’s cheaper.", 'Café shots look "fine"; no more.'
ROWS = [["id", "stars", "review"], ["r1", "5", ONE], ["r2", "3", TWO]]
RECORDS = [
    Record(id="r1", id_given=True, text=ONE, meta={"stars": "5"}),
    Record(id="r2", id_given=True, text=TWO, meta={"stars": "3"}),
]


def written(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


CLEAN = written(ROWS)
SAVED = {
    "clean": CLEAN,
    "semicolons": written(ROWS, ";").encode("cp1252"),
    "unicode text": written(ROWS, "\t").encode("utf-16"),
    "mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "declared": "sep=|\n" + written(ROWS, "|"),
    "titles": "Reviews\nReport:,Comments\n\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n,,\n\n"),
    "header case": written([[" ID", "Stars", "Review Text"], *ROWS[1:]]),
    "joined": written(ROWS[:2]) + "\ufeff" + written(ROWS[::2]),
    "padded": CLEAN.replace("cheaper.", "cheaper.\0\0\0"),
    "gzip": gzip.compress(CLEAN.encode("cp1252")),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_table_saved_another_way_reads_the_same(items, way):
    assert items("r.csv", SAVED[way]) == RECORDS


def test_sheets_with_the_same_header_are_all_read(tmp_path):
    book = Workbook()
    book.active.append(["Notes on this export"])
    for row in ROWS[1:]:
        sheet = book.create_sheet()
        for cells in (["Reviews"], ROWS[0], [row[0], float(row[1]), row[2] + "_x000D_"]):
            sheet.append(cells)
    book.save(tmp_path / "r.xlsx")
    assert list(read(tmp_path / "r.xlsx", ReadOptions())) == RECORDS


def test_one_late_accent_in_a_windows_file(texts):
    content = "review\n" + "Nothing but plain letters here.\n" * 5000 + "Fine in a café"
    assert texts("r.csv", (content + "\n").encode("cp1252"))[-1] == "Fine in a café"


def test_bytes_outside_a_given_encoding_cost_their_row(texts):
    assert texts("r.csv", b"review\ncaf\xe9\nfine\n", encoding="utf-8") == [2, "fine"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "title,body\nA title of many words,Short and to the point.\n",
            ["A title of many words\n\nShort and to the point."],
        ),
        (
            "n,kind,opinion\n1,review,Far better than the last one.\n",
            ["Far better than the last one."],
        ),
        ("n, opinion\n1, It is very light\n", ["It is very light"]),
        ("Great camera\nSlow, heavy and dear\n", ["Great camera", "Slow, heavy and dear"]),
        ("Sharp, and light\nSlow, but cheap\n", ["Sharp, and light", "Slow, but cheap"]),
        ("review\nIt took 1,000 shots, easily\n", ["It took 1,000 shots, easily"]),
        ('id,text\n1,"Best" of all\n2,A 5" screen\n', ['"Best" of all', 'A 5" screen']),
        ('id,text\n1,"Open\n2,Plain\n3,"Two\nlines"\n', [2, "Plain", "Two\nlines"]),
        ('id,text\n1,"Open\n2,Plain\n3,It is 5"\n', [2, "Plain", 'It is 5"']),
        ('id\ttext\n1\t"Open\n2\tIt is 5"\n', ['"Open', 'It is 5"']),
        ('id,text\n1,"Pros:\nlight, and 1,000 shots"\n', ["Pros:\nlight, and 1,000 shots"]),
        ("id,text,stars\n1,Good, cheap,5\n2,Fine,4\nTotal,,9\n", [2, "Fine", 4]),
        ("id,text\n1,\u200b\n2,👍\n3,Fine\n", [2, 3, "Fine"]),
    ],
)
def test_untidy_tables(texts, content, expected):
    assert texts("r.csv", content) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("q1,q2\nIt is very light,It is too slow\n", "--text-column with one of: q1, q2"),
        ("1,It is sharper than the old one.\n2,It is slow to start up.\n", "line 1 reads like a"),
        (b"%PDF-1.4\n1 0 obj\n", "is a PDF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as XLSX"),
        (b"\x89PNG\r\n", "is an image"),
        (b"PK\x03\x04", "is a zip"),
        ("<html><table><tr><td>review", "is HTML"),
        ("id,text\n1,Fine\n".encode("utf-16-le"), "utf-16-le"),
        (gzip.compress(CLEAN.encode())[:-12], "cannot be read to its end"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(items, content, message):
    with pytest.raises(CmpwbError, match=rf"r\.csv.*{message}"):
        items("r.csv", content)


@given(st.lists(st.text('ab ,;"\n', min_size=1), max_size=5), st.sampled_from(",;\t"))
def test_well_quoted_cells_survive(cells, separator):
    # Lines of a cell that look like rows are taken for a stray quote's, so these read as prose.
    rows = [["id", "text"], *(["1", "a" + c.replace(separator, separator + " ")] for c in cells)]
    lines = iter(written(rows, separator).splitlines(keepends=True))
    assert [row.cells for row in delimited_rows(lines, frozenset(["text"]))] == rows


@pytest.mark.parametrize(
    ("row", "words", "pair"),
    [
        ("The Z5 is worse than the X2.,X2,Z5,better", ["Z5", "X2"], Pair(0, 1, 1, "b")),
        ("The Z5 is worse than the X2.,X2,Z5,x2", ["Z5", "X2"], Pair(0, 1, 1, "b")),
        ("Java EE is not Java.,Java,Java EE,0.0", ["Java EE", "Java"], Pair(0, 1, 0)),
        ("Tides+ beats Surf.,Tides,Surf Cast: waves,1", ["Tides", "Surf"], Pair(0, 1, 1)),
        ("DSN is slower.,Daily Surf News,Tides,", [None, "DSN"], Pair(0, 1)),
    ],
)
def test_labelled_pairs(items, row, words, pair):
    [record] = items("p.csv", f"sentence,Object A,Object B,label\n{row}\n")
    assert [m.span and m.span.of(record.text) for m in record.mentions] == words
    assert record.pairs == (pair,)


def test_the_subject_is_one_side_of_a_labelled_pair(items):
    content = "text,app,rival,best\nSurf beats this app.,Tides,['Surf'],O\nSurf,Tides,Surf,maybe\n"
    record, rejected = items("p.csv", content, subject_column="app", label_column="best")
    assert record.mentions == (Mention(Span(0, 4), "Surf"), Mention(Span(11, 19), "Tides"))
    assert record.pairs == (Pair(0, 1, 1, "a"),)
    assert "best is 'maybe'" in rejected.reason


@pytest.mark.parametrize(
    ("name", "content", "aliases"),
    [
        ("e.txt", "# Ours\nVela X2\n\nOrb\u200b Z5 \nTern Café".encode("utf-16"), []),
        ("e.txt", "Vela X2\nOrb Z5\nTern Café".encode("cp1252"), []),
        ("e.csv", "Vela X2,the two,99.5\nOrb Z5\nTern Café\n", ["the two"]),
        (
            "e.csv",
            "ID;Name;Aliases\n1;Vela X2;a2|b2\n2;Orb Z5\n3;Tern Café\n;Total\n",
            ["a2", "b2"],
        ),
    ],
)
def test_entities(saved, name, content, aliases):
    assert read_entities(saved(name, content)) == {
        "Vela X2": aliases,
        "Orb Z5": [],
        "Tern Café": [],
    }


def test_an_alias_of_two_products_is_refused_by_line(saved):
    with pytest.raises(CmpwbError, match="line 3: 'two' would name both"):
        read_entities(saved("e.csv", "# Ours\nX2,two\nZ2,two\n"))
