import csv
from html.parser import HTMLParser

import pytest
from openpyxl import load_workbook

from cmpwb.reports.filters import parse_condition
from cmpwb_store.errors import CmpwbError

REVIEWS = [
    ("r1", "Nikon D90", 5, "This camera has a better battery than the Z5."),
    ("r2", "Nikon D90", 5, "this camera has a better  battery than the Z5."),
    ("r3", "Nikon D90", 4, "Arrived on time.<br>Much sharper than the Z5."),
    ("r4", "Acme Z5", 2, "It is slower than the D-90."),
    ("r5", "Acme Z5", 4, "=1+1 <script>alert(1)</script> The Z5 is cheaper than the d90."),
    ("r6", "Acme Z5", 3, "I like it. It is better than the Bolt Q3."),
]


@pytest.fixture
def reviews(cmpwb, tmp_path):
    with (tmp_path / "reviews.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("Review ID", "Product", "Stars", "Review"), *REVIEWS])
    (tmp_path / "products.txt").write_text("Nikon D90\nAcme Z5\n")
    options = ("--entities", "products.txt", "--subject-column", "product")
    cmpwb("ingest", "reviews.csv", "--corpus", "c", *options)
    return cmpwb


def tally(report):
    return [(entry["entity"], entry["wins"], entry["losses"]) for entry in report["ranking"]]


def test_subjects_aliases_and_duplicates(reviews):
    report = reviews.json("report", "--corpus", "c", "z5", "D-90")
    assert tally(report) == [("Nikon D90", 3, 1), ("Bolt Q3", 0, 1), ("Acme Z5", 2, 3)]
    assert {(q["source"], q["winner"], q["typed_aspect"]) for q in report["quotes"]} == {
        ("r1", "Nikon D90", "battery"),
        ("r3", "Nikon D90", "sharpness"),
        ("r4", "Nikon D90", "speed"),
        ("r5", "Acme Z5", "price"),
    }
    assert "Much sharper than the Z5." in reviews("report", "--corpus", "c", "z5", "d90")
    assert [s["name"] for s in reviews.json("entities", "suggest", "--corpus", "c")] == ["Bolt Q3"]


def test_filters_and_groups(reviews):
    assert reviews.json("report", "--corpus", "c", "--where", "STARS>=4")["comparisons"] == 3
    groups = reviews.json("report", "--corpus", "c", "--by", "product")["groups"]
    assert [(g["value"], g["comparisons"]) for g in groups] == [("Acme Z5", 3), ("Nikon D90", 2)]
    with pytest.raises(CmpwbError, match=r"no column 'shop'.*stars"):
        reviews("report", "--corpus", "c", "--where", "shop=web")
    with pytest.raises(CmpwbError, match="Try one of: Nikon D90"):
        reviews("report", "--corpus", "c", "Nikon D9", "Z5")


def test_a_correction_to_one_copy_overrides_the_model(reviews):
    records = reviews.lines("predict", "--corpus", "c")
    reviews("label", records[1]["pairs"][0]["id"], "--winner", "z5")
    assert sorted(tally(reviews.json("report", "--corpus", "c"))) == [
        ("Acme Z5", 3, 2),
        ("Bolt Q3", 0, 1),
        ("Nikon D90", 2, 2),
    ]


def test_in_every_file_a_review_stays_text(reviews, tmp_path):
    reviews("report", "--corpus", "c", "--out", "r.xlsx", "--out", "r.csv", "--out", "r.html")
    risky = REVIEWS[4][3]
    cells = [cell for row in load_workbook("r.xlsx")["Quotes"].iter_rows() for cell in row]
    assert [cell.data_type for cell in cells if cell.value == risky] == ["s"]
    with (tmp_path / "r.csv").open(encoding="utf-8-sig") as file:
        assert {row["source"]: row["quote"] for row in csv.DictReader(file)}["r5"] == "'" + risky
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    page.handle_data = texts.append
    page.feed((tmp_path / "r.html").read_text())
    assert risky in "".join(texts)
    # The one script is the page's own, which comes before any review and alone may run.
    assert [tag for tag, named in tags if tag in ("script", "main") or "src" in named] == [
        "script",
        "main",
    ]
    assert "script-src 'sha256-" in next(
        named["content"] for _, named in tags if "http-equiv" in named
    )
    assert {v[0] for _, named in tags for name, v in named.items() if "href" in name} == {"#"}
    with pytest.raises(CmpwbError, match="exists"):
        reviews("report", "--corpus", "c", "--out", "r.csv")


@pytest.mark.parametrize(
    ("condition", "cell", "holds"),
    [
        ("x>=2021", "2021-03-04", True),
        ("x=2021-03", "2021-03-04 10:00", True),
        ("x<2021-03-04", "2021-03-04", False),
        ("x>100", "1,234", True),
        ("x>4", "4,5", True),
        ("x>=4", "4.0 out of 5 stars", True),
        ("x<3", "", False),
        ("x!=3", "n/a", True),
        ("x=Web", "web", True),
    ],
)
def test_conditions(condition, cell, holds):
    assert parse_condition(condition, ["x"]).holds({"x": cell}) is holds


def test_labels_that_name_no_winner_leave_it_to_the_model(cmpwb, tmp_path):
    (tmp_path / "a.csv").write_text("text,a,b,label\nThe X2 is slower than the Z5.,X2,Z5,1\n")
    cmpwb("ingest", "a.csv", "--corpus", "c")
    assert tally(cmpwb.json("report", "--corpus", "c")) == [("Z5", 1, 0), ("X2", 0, 1)]
    cmpwb("label", "1:4-6:26-28", "--winner", "none")
    assert tally(cmpwb.json("report", "--corpus", "c")) == []
