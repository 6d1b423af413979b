import sqlite3
from contextlib import closing

import pytest

from cmpwb_store.corrections import correct_pair, undo_correction
from cmpwb_store.database import open_store
from cmpwb_store.errors import CmpwbError, StoreError
from cmpwb_store.sentences import get_sentence
from cmpwb_store.stamp import MIGRATIONS


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_a_store_is_one_file_in_wal_mode(demo):
    assert sql(demo.store, "PRAGMA journal_mode") == [("wal",)]
    assert sql(demo.store, "PRAGMA foreign_key_check") == []


def test_reading_makes_no_store(cmpwb):
    assert cmpwb.json("info")["corpora"] == []
    assert not cmpwb.store.exists()


def test_another_file_is_refused_and_left_alone(cmpwb):
    sql(cmpwb.store, "CREATE TABLE accounts (name)")
    for content in (cmpwb.store.read_bytes(), b"id,text\n" * 99):
        cmpwb.store.write_bytes(content)
        with pytest.raises(StoreError, match="not a cmpwb store"):
            cmpwb("demo")
        assert cmpwb.store.read_bytes() == content


def test_a_new_store_has_as_many_migrations_as_a_current_one_is_known_by(tmp_path):
    with open_store(tmp_path / "new.db", create=True) as store:
        assert store.value("SELECT count(*) FROM _sqlite_migrations") == MIGRATIONS


def test_a_newer_store_is_refused(demo):
    sql(
        demo.store,
        "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('cmpwb', '999_next')",
    )
    with pytest.raises(StoreError, match="newer cmpwb"):
        demo("info")


def test_corrections_stand_over_gold_and_undo_in_order(demo):
    with open_store(demo.store) as store:
        sentence = get_sentence(store, 1)
        gold = sentence.pairs[0]
        correct_pair(store, sentence, gold, label=1, winner="b")
        correct_pair(store, sentence, gold, label=0, winner=None)
        for expected in ((0, None), (1, "b")):
            assert get_sentence(store, 1).pairs[0][2:4] == expected
            undo_correction(store)
        assert get_sentence(store, 1).pairs[0] == gold
        with pytest.raises(StoreError, match="no correction"):
            undo_correction(store)


def test_deleting_everything_leaves_nothing(demo):
    demo("models", "delete", "demo", "--yes")
    for corpus in demo.json("corpora", "list"):
        demo("corpora", "delete", corpus["name"], "--yes")
    tables = "documents sentences parses mentions pairs pair_trees predictions predicted_structures"
    assert [sql(demo.store, f"SELECT * FROM {table}") for table in tables.split()] == [[]] * 8
    assert sql(demo.store, "SELECT rowid FROM sentences_fts('battery')") == []


def test_a_model_moves_between_stores_and_overwrites_nothing(demo, run_on, tmp_path):
    demo("models", "export", "demo", "--out", "m.cmpwb")
    with pytest.raises(CmpwbError, match="exists"):
        demo("models", "export", "bundled", "--out", "m.cmpwb")
    with pytest.raises(CmpwbError, match="is a store"):
        demo("models", "export", "demo", "--out", demo.store, "--force")
    elsewhere = run_on(tmp_path / "other.db")
    elsewhere("models", "import", "m.cmpwb", "--name", "demo")
    text = "The X2 is slower than the Z5."
    assert elsewhere.lines("predict", text, "--model", "demo") == demo.lines(
        "predict", text, "--model", "demo"
    )
