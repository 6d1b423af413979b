"""What a release stored opens whole in every later one. Never regenerate these files: add more."""

import gzip
import json
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from cmpwb.formats.output import model_file
from cmpwb_store.errors import CmpwbError

RELEASED = Path(__file__).parent / "format-1"
FOLDERS = sorted(RELEASED.parent.glob("format-*"))
COLUMNS = """
SELECT t.name, group_concat('"' || c.name || '"') FROM pragma_table_list t,
    pragma_table_info(t.name) c WHERE t.type = 'table' AND t.name NOT GLOB '*sqlite_*' GROUP BY 1
"""
# Format 1 kept these with no fingerprints.
MADE_AGAIN = {"predictions", "predicate_types", "predicted_structures", "pair_trees"}
# Scores and labels never change. A pair's winner, aspect and opinion come from the reader.
# A logical form is worded by today's rules.
MAY_IMPROVE = {"winner", "aspect", "opinion", "direction", "logical_form"}


def same(now, then):
    """Later releases may add fields, but must keep these."""
    if isinstance(then, dict):
        return all(
            key in now and (key in MAY_IMPROVE or same(now[key], value))
            for key, value in then.items()
        )
    if isinstance(then, list):
        return len(now) == len(then) and all(map(same, now, then))
    return now == (pytest.approx(then, abs=1e-9) if isinstance(then, float) else then)


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((RELEASED / "store.db.gz").read_bytes()))
    return cmpwb


ANSWERS = json.loads((RELEASED / "answers.json").read_text())


@pytest.mark.parametrize("command", [name for name in ANSWERS if not name.startswith("report")])
def test_the_store_gives_the_same_answers(released, command):
    assert same(released.lines(*command.split()), ANSWERS[command])


def test_its_report_keeps_its_fields_and_nearly_all_its_wins(released):
    command = "report --corpus reviews --model best"
    [now], [then] = released.lines(*command.split()), ANSWERS[command]
    assert set(then) <= set(now) and set(then["ranking"][0]) <= set(now["ranking"][0])
    assert set(then["head_to_head"][0]) <= set(now["head_to_head"][0])

    def wins(report):
        sides = (("a", "b", "a_wins"), ("b", "a", "b_wins"))
        return Counter({(m[x], m[y]): m[n] for m in report["head_to_head"] for x, y, n in sides})

    assert (wins(now) & wins(then)).total() >= 0.8 * wins(then).total()


def test_each_document_gets_its_text_back(released):
    released("info")
    with closing(sqlite3.connect(released.store)) as db:
        rows = db.execute(
            "SELECT full_text, coalesce(start, 0), text FROM sentences"
            " JOIN documents d ON d.id = document_id"
        ).fetchall()
    assert any(start for _, start, _ in rows)
    assert all(whole[start : start + len(text)] == text for whole, start, text in rows)
    assert released.lines("claims", "--corpus", "reviews")


def test_the_model_file_gives_the_same_scores_afresh(released):
    released("models", "delete", "best", "--yes")
    released("models", "import", RELEASED / "best.cmpwb")
    command = "predict --corpus pairs --model best"
    assert same(released.lines(*command.split()), ANSWERS[command])


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_opening_a_store_keeps_every_row(cmpwb, folder):
    def rows(table, columns):
        with closing(sqlite3.connect(cmpwb.store)) as db:
            return Counter(db.execute(f"SELECT {columns} FROM {table}"))

    cmpwb.store.write_bytes(gzip.decompress((folder / "store.db.gz").read_bytes()))
    with closing(sqlite3.connect(cmpwb.store)) as db:
        tables = dict(db.execute(COLUMNS))
    if folder == RELEASED:
        tables = {table: columns for table, columns in tables.items() if table not in MADE_AGAIN}
        tables["parses"] = "parse_key, words"  # Its parser is now named by its weights.
    before = {table: rows(table, columns) for table, columns in tables.items()}
    cmpwb("info")
    assert len(tables) > 10
    for table, held in before.items():
        assert held and rows(table, tables[table]) == held, table


@pytest.mark.parametrize("name", ["kernels", "perceptron"])
@pytest.mark.parametrize("folder", FOLDERS[:2], ids=lambda folder: folder.name)
def test_the_other_kinds_of_model_give_the_same_answers(cmpwb, folder, name):
    """Releases 1 and 2 trained these: a sum of all their kernels, and a structure model."""
    cmpwb.store.write_bytes(gzip.decompress((folder / "store.db.gz").read_bytes()))
    cmpwb("models", "import", folder / "more" / f"{name}.cmpwb")
    then = json.loads((folder / "more" / "answers.json").read_text())[name]
    assert same(cmpwb.lines("predict", "--corpus", "pairs", "--model", name), then)


def test_a_newer_model_is_refused(cmpwb, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(model_file, "FORMAT", model_file.FORMAT + 1)
        (tmp_path / "next.cmpwb").write_bytes(model_file.pack({}, {}))
    with pytest.raises(CmpwbError, match="newer cmpwb"):
        cmpwb("models", "import", "next.cmpwb")
    assert not cmpwb.store.exists()
