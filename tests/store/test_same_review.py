"""Which rows are one review. Each case is files in order, and the reviews and wins that result."""

import pytest

from cmpwb.formats.exports.columns import Columns
from cmpwb_store.matching import Matching

X2, Z5, Q3 = "Acme X2", "Bolt Z5", "Corvo Q3"
FEW = "Much sharper than the Q3."
TRIP = f"I took it up a mountain in the rain. {FEW}"
RETRACTED = "The Q3 is sharper than the X2."
FULL = "id product date text"
TIMED, NOON, LATER = "user product ts text", "1709294411.000200", "1709294999.000100"


def numbered(shop, product=X2, ids=range(1, 4), prefix=""):
    rows = [(f"{prefix}{n}", product, f"Order {n} from {shop} came. {FEW}") for n in ids]
    return "id product text", rows


CASES = {
    "two shops numbered from 1": (
        [
            (FULL, [(1, X2, "2024-01-02", TRIP), (2, X2, "2024-01-03", FEW)]),
            (FULL, [(1, Z5, "2024-05-02", f"A gift. {FEW}"), (2, Z5, "2024-05-03", FEW)]),
        ],
        4,
        {X2: 2, Z5: 2},
    ),
    "three shops with one product": ([numbered(shop) for shop in "ABC"], 9, {X2: 9}),
    "an edit with a new date": (
        [(FULL, [("R52", X2, "2024-01-02", TRIP)]), (FULL, [("R52", X2, "2024-07-02", RETRACTED)])],
        1,
        {Q3: 1},
    ),
    "variants": ([(FULL, [("R1", f"{X2}{v}", "", TRIP) for v in (" Kit", "")])], 1, {X2: 1}),
    "twelve people": ([(FULL, [(f"u{n}", X2, "", FEW) for n in range(12)])], 12, {X2: 12}),
    "one sentence with other stars": (
        [
            (
                "product stars text",
                [(X2, n, f"{FEW} So say all of us here.") for n in (4, 5)],
            )
        ],
        2,
        {X2: 2},
    ),
    "no ids, and a row on top": (
        [
            ("product votes text", [(X2, 1, TRIP), (X2, 0, "Fine.")]),
            ("product votes text", [(X2, 0, "Good."), (X2, 4, TRIP), (X2, 0, "Fine.")]),
        ],
        3,
        {X2: 1},
    ),
    "the second shop exports again, with an edit and a new review": (
        [
            numbered("A", ids=range(1, 5)),
            numbered("B"),
            (numbered("B")[0], [*numbered("B", ids=(1, 2, 4))[1], (3, X2, RETRACTED)]),
        ],
        8,
        {X2: 7, Q3: 1},
    ),
    "shops that count from 5001 with a prefix": (
        [numbered(shop, ids=range(5001, 5005), prefix="rev-") for shop in "AB"],
        8,
        {X2: 8},
    ),
    "an export that is numbered anew, the newest first": (
        [
            ("id product text", [(0, X2, TRIP), (1, Z5, FEW)]),
            ("id product text", [(0, X2, RETRACTED), (1, X2, TRIP), (2, Z5, FEW)]),
        ],
        3,
        {X2: 1, Z5: 1, Q3: 1},
    ),
    "the newer export comes first": (
        [(FULL, [(88, X2, "3 Sep 2024", RETRACTED)]), (FULL, [(88, X2, "2024-02-01", TRIP)])],
        1,
        {Q3: 1},
    ),
    "two exports joined in one file": (
        [
            (
                FULL,
                [
                    ("k9f", X2, "2024-06-01", RETRACTED),
                    ("a1c", X2, "2024-01-01", FEW),
                    ("k9f", X2, "2024-01-01", TRIP),
                ],
            )
        ],
        2,
        {X2: 1, Q3: 1},
    ),
    "two shops joined in one file": (
        [("id product text", numbered("A")[1] + numbered("B", ids=range(1, 9))[1])],
        11,
        {X2: 11},
    ),
    "an edit with no id": (
        [
            (
                "user product date text",
                [("mo", X2, "2024-01-02", TRIP), ("al", X2, "2024-01-02", FEW)],
            ),
            ("user product date text", [("mo", X2, "2024-01-02", RETRACTED)]),
        ],
        2,
        {X2: 1, Q3: 1},
    ),
    "variants with ids of their own": (
        [(FULL, [(f"v{n}x", f"{X2}{v}", "2024-01-02", TRIP)]) for n, v in enumerate((" Kit", ""))],
        1,
        {X2: 1},
    ),
    "variants that are edited": (
        [
            (FULL, [("R8", f"{X2}{v}", "", text) for v in ("", " Kit")])
            for text in (TRIP, RETRACTED)
        ],
        1,
        {Q3: 1},
    ),
    "the same few words with no ids, month after month": (
        [("product date text", [(X2, f"2024-0{month}-01", FEW)] * 3) for month in (1, 2)],
        6,
        {X2: 6},
    ),
    "the id is the product's": (
        [
            (
                "id product text",
                [("B07", X2, FEW), ("B07", X2, TRIP), ("B09", Z5, FEW), ("B09", Z5, "Ok.")],
            ),
            ("id product text", [("B07", X2, RETRACTED)]),
        ],
        5,
        {X2: 2, Z5: 1, Q3: 1},
    ),
    "pandas rewrites the ids": (
        [
            ("id product text", [(71, X2, TRIP), (72, Z5, FEW)]),
            ("id product text", [("71.0", X2, RETRACTED), ("72.0", Z5, FEW), ("", X2, "Ok.")]),
            ("id product text", [(72, Z5, FEW)]),
        ],
        3,
        {Z5: 1, Q3: 1},
    ),
    "pandas rewrote the first export's ids": (
        [(FULL, [("640.0", X2, "2024-01-02", TRIP)]), (FULL, [(640, X2, "2024-07-02", RETRACTED)])],
        1,
        {Q3: 1},
    ),
    "shops that count from 1.0": ([numbered(s, ids=(1.0, 2.0, 3.0)) for s in "AB"], 6, {X2: 6}),
    "an id under another name": (
        [("feedback_id product text", [("f7k", X2, text)]) for text in (TRIP, RETRACTED)],
        1,
        {Q3: 1},
    ),
    "comments that have only their post's id": (
        [("post_id product text", [("f7k", X2, text)]) for text in (TRIP, RETRACTED)],
        2,
        {X2: 1, Q3: 1},
    ),
    "one author and moment in two files": (
        [("user ts text product", [("mo", NOON, text, "")]) for text in (TRIP, RETRACTED)],
        1,
        {Q3: 1},
    ),
    "one author and moment in one file": (
        [(TIMED, [("mo", X2, NOON, TRIP), ("al", Z5, LATER, FEW), ("mo", X2, NOON, RETRACTED)])],
        2,
        {Z5: 1, Q3: 1},
    ),
    "a log of changes, the newest first": (
        [(f"edited {TIMED}", [(LATER, "mo", X2, NOON, RETRACTED), ("", "mo", X2, NOON, TRIP)])],
        1,
        {Q3: 1},
    ),
    "a burst of messages": (
        [(TIMED, [("mo", X2, NOON, TRIP), ("mo", X2, NOON, RETRACTED)])],
        2,
        {X2: 1, Q3: 1},
    ),
    "two answers on one form": (
        [
            (
                f"response_id asked {TIMED}",
                [
                    ("r5", "Q1", "mo", X2, NOON, TRIP),
                    ("r9", "Q1", "al", Z5, LATER, FEW),
                    ("r5", "Q2", "mo", X2, NOON, RETRACTED),
                ],
            )
        ],
        3,
        {X2: 1, Z5: 1, Q3: 1},
    ),
    "an export gains ids": (
        [
            ("product text", [(X2, TRIP), (Z5, FEW)]),
            ("id product text", [("p", Z5, FEW), ("q", X2, TRIP)]),
        ],
        2,
        {X2: 1, Z5: 1},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_each_review_counts_once(shop, name):
    files, reviews, wins = CASES[name]
    for options in (("--subject-column", "product", "--entities", "full.csv"), ("--update",)):
        results = [shop.ingest(*file, *options) for file in files]
        report = shop.report()
        assert report["reviews"] == reviews
        assert {e["entity"]: e["wins"] for e in report["ranking"] if e["wins"]} == wins
    assert not any(result["added"] for result in results)


def test_an_update_by_another_shop_keeps_reviews_and_corrections(shop):
    shop.ingest(*numbered("A"), "--subject-column", "product")
    shop.run("label", "1:1", "--reject")
    corpus = shop.ingest(*numbered("B"), "--update")["corpus"]
    assert (corpus["documents"], corpus["corrections"]) == (6, 1)


def test_a_correction_of_a_few_words_leaves_others_who_wrote_them(shop):
    rows = [("a", X2, FEW), ("b", X2, FEW), ("c", Z5, FEW)]
    shop.ingest("id product text", rows, "--subject-column", "product", "--entities", "full.csv")
    shop.run("label", "1:1", "--reverse")
    assert shop.wins() == {X2: 1, Z5: 1, Q3: 1}


def test_the_user_may_overrule_either_way(shop):
    def reviews(table, *options):
        shop.ingest(*table, *options)
        return shop.report()["reviews"]

    shop.ingest(*numbered("A"))
    assert shop.ingest(*numbered("B"))["versions"] == 3 and "--same-ids" in shop.run.stderr
    assert reviews(numbered("B"), "--same-ids") == 3
    assert reviews(numbered("A")) == 3
    assert reviews(numbered("A"), "--other-ids") == 6
    assert reviews(numbered("C", ids=[40])) == reviews(numbered("D", ids=[40])) == 7
    assert reviews(numbered("C", ids=[40]), "--other-ids") == 8


def test_an_older_export_gives_its_subjects_but_not_its_votes(shop):
    header = f"votes {FULL}"
    old = [(0, "k1a", X2, "2024-01-02", TRIP), (1, "m2b", Z5, "2024-01-03", FEW)]
    new = [(0, "k1a", X2, "2024-06-02", RETRACTED), (8, *old[1][1:])]
    assert [shop.ingest(header, rows)["refreshed"] for rows in (old, new, old)] == [0, 1, 0]
    shop.ingest(header, old, "--subject-column", "product", "--entities", "full.csv")
    assert shop.wins("--where", "votes=8") == {Z5: 1}


def test_ingest_tells_of_copies(shop):
    rows = [(n, f"{X2} {v}", "2024-01-02", TRIP) for n, v in enumerate(("Red", "Kit", "Blue"))]
    assert shop.ingest(FULL, rows)["copies"] == 2
    assert "2 stored records repeated" in shop.run.stderr and shop.report()["reviews"] == 1


def test_reviews_that_were_stored_by_row_number_take_their_ids(shop, monkeypatch):
    table = "message_id text", [(3, "Fine."), (1, "Fine."), (2, TRIP)]
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(Columns, "with_guessed_id", lambda self, *_: self)
        shop.ingest(*table)
    again = shop.ingest(*table)
    assert (again["added"], again["replaced"]) == (0, 0)
    assert shop.ingest(table[0], [*table[1][:2], (2, RETRACTED)])["replaced"] == 1


def test_the_work_for_a_new_row_does_not_grow_with_the_corpus(shop, monkeypatch):
    """The work is counted in SQLite's own steps."""
    steps, by_kin = [], Matching._by_kin

    def counted(self, *arguments):
        steps.append([])
        self._store.connection.set_progress_handler(lambda: steps[-1].append(1), 1)
        by_kin(self, *arguments)
        self._store.connection.set_progress_handler(None, 1)

    monkeypatch.setattr(Matching, "_by_kin", counted)
    for people in (range(5), [5], range(6, 300), [300]):
        shop.ingest("user text", [(f"u{n}", f"Kettle {n}.") for n in people])
    assert 0 < len(steps[2]) < 2 * len(steps[0])
