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


def test_a_newer_model_is_refused(cmpwb, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(model_file, "FORMAT", model_file.FORMAT + 1)
        (tmp_path / "next.cmpwb").write_bytes(model_file.pack({}, {}))
    with pytest.raises(CmpwbError, match="newer cmpwb"):
        cmpwb("models", "import", "next.cmpwb")
    assert not cmpwb.store.exists()
