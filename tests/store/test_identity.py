"""A corpus that takes one export after another."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import load_workbook

from cmpwb.pipeline import ingest
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError
from cmpwb_store.sentences import get_sentence

SHARPER = "The Acme X2 is sharper than the Bolt Z5."
LIGHTER = "The Z5 is lighter than the Q3."
LISTED = ("--entities", "full.csv")
SUBJECT = ("--subject-column", "product")


def counts(result, *names):
    return [result["corpus"]["documents"], *(result[name] for name in names)]


def test_new_stars_make_no_copy_and_missing_columns_stay(shop):
    shop.ingest("id stars shop text", [("R1", 5, "web", SHARPER)], *LISTED)
    result = shop.ingest("id stars text", [("R1", 2, SHARPER), ("R2", 4, LIGHTER)])
    assert counts(result, "added", "skipped", "refreshed") == [2, 1, 1, 1]
    assert shop.wins("--where", "stars=2", "--where", "shop=web") == {"Acme X2": 1}


def test_an_edited_review_counts_once_and_its_old_text_never_returns_unasked(shop):
    first = [("R1", f"{SHARPER} The strap is red.")]
    shop.ingest("id text", first, *LISTED)
    shop.run("label", shop.claims()[0]["id"], "--reject")
    edited = [("R1", f"Second thoughts. {SHARPER} {LIGHTER}")]
    assert counts(shop.ingest("id text", edited), "replaced") == [1, 1]
    assert counts(shop.ingest("id text", first), "replaced", "outdated") == [1, 0, 1]
    assert shop.wins() == {"Bolt Z5": 1}
    with closing(sqlite3.connect(shop.run.store)) as db:
        db.execute("INSERT INTO sentences_fts (sentences_fts, rank) VALUES ('integrity-check', 1)")
        assert db.execute("SELECT count(*) FROM sentences").fetchone() == (3,)


def test_a_correction_waits_for_its_sentence_to_come_back(shop):
    shop.ingest("id text", [("R1", SHARPER)], *LISTED)
    shop.run("label", shop.claims()[0]["id"], "--reject")
    assert shop.ingest("id text", [("R1", LIGHTER)], "--update")["lost_corrections"] == 1
    assert "1 correction" in shop.run.stderr and shop.wins() == {"Bolt Z5": 1}
    result = shop.ingest("id text", [("R1", SHARPER)], "--update")
    assert (result["corpus"]["corrections"], shop.wins()) == (1, {})


def test_row_numbers_and_repeated_ids_name_no_review(shop, monkeypatch):
    monkeypatch.setattr(ingest, "BATCH", 1)
    shop.ingest("stars text", [(5, SHARPER)])
    assert counts(shop.ingest("stars text", [(5, LIGHTER)], "--update"), "replaced") == [2, 0]
    shop.ingest("id text", [("P", "First.")])
    repeated = [("P", "Second."), ("Q", "Third."), ("P", "Fourth."), ("Q", "Fifth.")]
    assert counts(shop.ingest("id text", repeated, "--update"), "replaced") == [7, 0]
    assert counts(shop.ingest("id text", [("Q", "Sixth.")], "--update"), "replaced") == [8, 0]


def test_labelled_records_are_never_replaced(shop):
    for label in (1, 0):
        row = ("R1", SHARPER, "X2", "Z5", label)
        result = shop.ingest("id text a b label", [row], "--update", "--no-parse")
    assert counts(result, "replaced") == [2, 0]


@pytest.mark.parametrize("first", ["id", "stars"])
def test_a_subject_column_makes_no_copy(shop, first):
    text = "Much sharper than the Z5."
    bare = (f"{first} text", [(5, text)])
    full = (f"{first} product text", [(5, "Acme X2", text)])
    shop.ingest(*bare, *LISTED)
    assert shop.wins() == {}
    for arguments in ((*full, *SUBJECT), full, bare):
        assert counts(shop.ingest(*arguments), "added") == [1, 0]
        assert shop.wins() == {"Acme X2": 1}


def test_a_correction_outlives_a_new_subject(shop):
    rows = ("id product text", [("R1", "Acme X2", "Much sharper than the Z5.")])
    shop.ingest(*rows, *LISTED)
    shop.run("label", shop.claims()[0]["id"], "--winner", "Z5")
    shop.ingest(*rows, *SUBJECT)
    assert shop.wins() == {"Bolt Z5": 1}


def test_a_pairs_correction_follows_its_words_through_every_list(shop):
    def pairs():
        with open_store(shop.run.store) as store:
            sentence = get_sentence(store, 1)
        return {sentence.pair_id(pair): pair.label for pair in sentence.pairs}

    shop.ingest("id text", [("R1", SHARPER)], "--entities", "short.txt")
    assert shop.wins() == {"X2": 1}
    shop.run("label", "1:9-11:37-39", "--reject")
    for name, expected in (
        ("full.csv", {"1:4-11:32-39": 0}),
        ("other.txt", {}),
        ("short.txt", {"1:9-11:37-39": 0}),
    ):
        shop("entities", "set", name)
        assert (pairs(), shop.wins()) == (expected, {})
    shop.run("label", "--undo")
    assert shop.wins() == {"X2": 1}


def test_the_same_review_in_another_format(shop):
    shop.ingest("stars text", [(5, "One.\r\nTwo.")])
    Path("in.jsonl").write_text(json.dumps({"text": "One.\nTwo.", "stars": 5}))
    assert shop.run.json("ingest", "in.jsonl", "--corpus", "c")["added"] == 0


def test_a_corpus_remembers_its_columns(shop):
    header, named = "ref cam pros cons", ("--text-column", "pros", "--text-column", "cons")
    row = ("a", "Acme X2", "Much sharper than the Z5.", LIGHTER)
    shop.ingest(header, [row], *named, "--id-column", "ref", "--subject-column", "cam", *LISTED)
    shop.ingest(header, [("b", "Corvo Q3", "Much cheaper than the X2.", SHARPER)])
    assert shop.wins() == {"Acme X2": 2, "Bolt Z5": 1, "Corvo Q3": 1}
    shop.ingest("cam review", [("Bolt Z5", "Much faster than the Q3.")])
    shop.ingest("ref review", [("d", "Much faster than the X2.")])
    assert "no column 'cam'" in shop.run.stderr
    shop.ingest("cam review", [("Bolt Z5", "Much wider than the X2.")], "--subject-column", "")
    assert shop.wins() == {"Acme X2": 2, "Bolt Z5": 2, "Corvo Q3": 1}
    assert {claim["source"] for claim in shop.claims()} == {"a", "b", "1", "d"}


def test_a_second_list_is_added_to_the_first(shop):
    shop.ingest("id text", [("R1", LIGHTER)], *LISTED)
    result = shop.ingest("id text", [("R1", LIGHTER)], "--entities", "other.txt")
    assert result["corpus"]["entities"] == 4 and "entities set" in shop.run.stderr
    assert shop.wins() == {"Bolt Z5": 1}


def test_files_to_send_on_name_no_writer(shop):
    row = ("R1", "Acme X2", "2024-03-01", 5, "Ida Voss", "ida@example.org", "Ghent", SHARPER)
    shop.ingest("id cam date rating author email town text", [row], "--subject-column", "cam")

    def written(*options):
        shop.report("--out", "r.csv", "--out", "r.xlsx", "--out", "r.html", "--force", *options)
        cells = str([list(sheet.values) for sheet in load_workbook("r.xlsx")])
        tables = (Path("r.csv").read_text(encoding="utf-8"), cells)
        assert "Ida" not in Path("r.html").read_text(encoding="utf-8")
        return [[n for n in ("cam", "date", "rating", *row[4:7]) if n in text] for text in tables]

    assert written() == [["cam", "date", "rating"]] * 2
    kept = written("--keep-column", "Author", "--by", "town")
    assert kept == [["cam", "date", "rating", "Ida Voss", "Ghent"]] * 2
    with pytest.raises(CmpwbError, match="no column 'phone'"):
        written("--keep-column", "phone")
