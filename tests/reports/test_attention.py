"""Topics that the user adds, the reviews that mention them, and what changed."""

import csv
import shutil

import pytest

from cmpwb.catalogue.topics import word_forms
from cmpwb_store.errors import CmpwbError

BILLED, PLAIN = "Both bills were wrong. I never got refunded.", "I have had it a while."
# Each is a product, a date, stars, a text, and how many reviews are like that.
REVIEWS = [
    ("Tarn", "2023-03-01", 1, BILLED, 1),
    ("Tarn", "2023-03-01", 5, PLAIN, 14),
    ("Tarn", "2024-03-01", 1, BILLED, 12),
    ("Tarn", "2024-03-01", 5, PLAIN, 3),
    ("Tarn", "", "", "It has a better battery than the Brio.", 1),
    ("Tarn", "", "", "It has a better price than the Brio.", 1),
    ("Brio", "2024-03-01", 4, "The bill is clear.", 1),
    ("Brio", "2024-03-01", 3, "They have a billion shops.", 3),
]
C = ("--corpus", "c")


@pytest.fixture(scope="module")
def read_store(tmp_path_factory, run_on):
    folder = tmp_path_factory.mktemp("attention")
    rows = [row for *row, count in REVIEWS for _ in range(count)]
    with (folder / "r.csv").open("w", newline="") as file:
        numbered = ([f"r{n}", *row[:3], f"{row[3]} Order {n}."] for n, row in enumerate(rows))
        csv.writer(file).writerows([("id", "product", "date", "stars", "text"), *numbered])
    run = run_on(folder / "cmpwb.db")
    run("ingest", folder / "r.csv", *C, "--subject-column", "product")
    run("topics", "add", "Billing", "bill", "refund*", *C)
    run("claims", *C)
    return run.store


@pytest.fixture
def run(cmpwb, read_store):
    shutil.copy(read_store, cmpwb.store)
    return cmpwb


def topics(run):
    claims = run.lines("claims", *C)
    return {c["aspect"]: c["topic"] for c in claims if c["aspect"] != "overall"}


def test_a_topic_has_its_share_and_stars_beside_the_rivals(run):
    first, *rest = run.json("report", *C, "Tarn")["profile"]["attention"]
    theirs = {"reviews": 4, "mentions": 1, "share": 0.25, "stars": 4, "other_stars": 3}
    assert first == {
        "topic": "Billing",
        **{"reviews": 32, "mentions": 13, "share": 0.406, "stars": 1, "other_stars": 5},
        "rivals": [{"entity": "Brio", **theirs}],
        "others": theirs,
    }
    assert {each["topic"]: each["mentions"] for each in rest} == {"battery": 1, "price": 1}
    [whole] = run.json("report", *C, "--where", "date>=2024", "--topic", "billing")["attention"]
    assert (whole["reviews"], whole["mentions"], whole["words"]) == (19, 13, ["bill", "refund*"])


def test_a_period_is_set_against_the_one_before(run):
    found = run.json("report", *C, "Tarn", "--period", "year")["change"]
    assert (found["before"], found["now"]) == ("2023", "2024")
    clear = {(c["measure"], c["topic"]): c for c in found["changes"] if c["clear"]}
    assert clear.keys() == {("mentions", "Billing"), ("stars", None)}
    assert clear["mentions", "Billing"]["now"] == {"value": 0.8, "count": 12, "reviews": 15}
    assert not run.json("report", *C, "Tarn", "--period", "month")["change"]["changes"]


def test_an_added_topic_takes_its_words_aspects_and_outlives_edits_and_new_reviews(run, tmp_path):
    added = run.json("topics", "add", "billing", "Prices, invoice", *C)
    assert added["topic"] == "Billing" and added["mentions"] == 15
    assert added["words"] == {"bill": 14, "refund*": 13, "prices": 1, "invoice": 0}
    run("topics", "rename", "billing", "Money", *C)
    (tmp_path / "more.csv").write_text("product,text\nTarn,It has a better cost than the Brio.\n")
    run("ingest", "more.csv", *C, "--subject-column", "product")
    assert topics(run) == {"battery": "battery", "price": "Money", "cost": "cost"}
    assert run.json("topics", "show", "money", *C)[0]["words"] == list(added["words"])
    run("topics", "remove", "money", *C)
    assert topics(run)["price"] == topics(run)["cost"] != "Money"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("add", "overall", "all"), "Choose another name"),
        (("add", "Cost", "price", "$"), "no word to look for"),
        (("add", "Cost", "pr*ce"), "no word to look for"),
        (("add", "Cost", " "), "no word to look for"),
        (("remove", "price"), "You have added: Billing"),
    ],
)
def test_mistakes_are_refused(run, arguments, message):
    with pytest.raises(CmpwbError, match=message):
        run("topics", *arguments, *C)


def test_words_are_never_search_syntax(run):
    added = run.json("topics", "add", "[/b]", 'clear" OR "shops', "NOT", "is clear", *C)
    assert list(added["words"].values()) == [0, 0, 1]
    assert "[/b]" in run("topics", "add", "[/b]", "[/i]", *C)


@pytest.mark.parametrize("words", ["bill bills", "crash crashes", "battery batteries", "day days"])
def test_a_word_stands_for_its_singular_and_plural(words):
    assert all(set(word_forms(word)) == set(words.split()) for word in words.split())


def test_a_posts_votes_are_no_stars(cmpwb, tmp_path):
    (tmp_path / "p.csv").write_text("score,text\n250,The bill came.\n2,Nothing came.\n")
    cmpwb("ingest", "p.csv", *C)
    cmpwb("topics", "add", "Billing", "bill", *C)
    [found] = cmpwb.json("report", *C)["attention"]
    assert (found["share"], found["stars"]) == (0.5, None)
