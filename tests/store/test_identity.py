"""A corpus that takes one export after another."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from random import Random

import pytest

from cmpwb.pipeline import ingest
from cmpwb_store.database import open_store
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


def test_an_edited_review_stands_beside_the_old_until_an_update(shop):
    shop.ingest("id text", [("R1", f"{SHARPER} The strap is red.")], *LISTED)
    edited = [("R1", f"Second thoughts. {SHARPER} {LIGHTER}")]
    assert counts(shop.ingest("id text", edited), "versions") == [2, 1]
    assert "--update" in shop.run.stderr
    assert shop.wins() == {"Acme X2": 1, "Bolt Z5": 1}
    shop.run("label", shop.claims()[0]["id"], "--reject")
    assert shop.wins() == {"Bolt Z5": 1}
    assert counts(shop.ingest("id text", edited, "--update"), "replaced") == [1, 1]
    assert shop.wins() == {"Bolt Z5": 1}
    with closing(sqlite3.connect(shop.run.store)) as db:
        db.execute("INSERT INTO sentences_fts (sentences_fts, rank) VALUES ('integrity-check', 1)")
        assert db.execute("SELECT count(*) FROM sentences").fetchone() == (3,)


def test_an_update_says_when_a_corrected_sentence_is_gone(shop):
    shop.ingest("id text", [("R1", SHARPER)], *LISTED)
    shop.run("label", shop.claims()[0]["id"], "--reject")
    assert shop.ingest("id text", [("R1", LIGHTER)], "--update")["lost_corrections"] == 1
    assert "1 correction" in shop.run.stderr and shop.wins() == {"Bolt Z5": 1}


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


@pytest.mark.parametrize("seed", range(3))
def test_random_pieces_end_as_one_clean_ingest(shop, monkeypatch, seed):
    monkeypatch.setattr(ingest, "BATCH", 3)
    rng, header = Random(seed), "id product stars date text"
    names = ["Acme X2", "Bolt Z5", "Corvo Q3"]

    def review(n):
        own, one, other = rng.sample(names, 3)
        word = rng.choice(["sharper", "lighter", "cheaper", "slower"])
        said = rng.choice([f"The {one} is", "This camera is"])
        text = f"Day {n} with it. {said} {word} than the {other.split()[1]}."
        return [f"R{n}", own, rng.randint(1, 5), f"{rng.randint(1, 28)}/03/2024", text]

    def correct(corpus, source, answer):
        claim = next(claim for claim in corpus.claims() if claim["source"] == source)
        corpus.run("label", claim["id"], *answer)

    final, corrections = [review(n) for n in range(12)], {}
    final[0][3] = "25/03/2024"
    for _ in range(8):
        piece = [list(row) for row in rng.choices(final, k=5)]
        for row in {row[0]: row for row in piece}.values() if rng.random() < 0.7 else ():
            row[2], row[4] = rng.randint(1, 5), rng.choice(["", "Just unboxed. "]) + row[4]
            piece = [row if other[0] == row[0] else other for other in piece]
        options = rng.choice([(), SUBJECT]) + rng.choice([(), ("--update",)])
        shop.ingest(header, piece, *options)
        shop("entities", "set", rng.choice(["full.csv", "short.txt", "other.txt"]))
        source, answer = piece[0][0], rng.choice([("--reject",), ("--winner", "b")])
        if source not in corrections:
            correct(shop, source, answer)
            corrections[source] = answer
    rng.shuffle(final)
    for start in range(0, len(final), 5):
        result = shop.ingest(header, final[start : start + 5], *SUBJECT, *LISTED, "--update")
    assert result["corpus"]["documents"] == len(final) and len(corrections) > 2

    clean = type(shop)(shop.run, "clean")
    clean.ingest(header, final, *SUBJECT, *LISTED)
    uncorrected = clean.wins()
    for correction in corrections.items():
        correct(clean, *correction)
    assert clean.wins() != uncorrected
    for options in (("--by", "stars"), ("--where", "date>=2024-03-10")):
        ours, theirs = (json.dumps(corpus.report(*options)) for corpus in (shop, clean))
        assert ours == theirs.replace('"clean"', '"c"')
