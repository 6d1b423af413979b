"""What a release stored opens whole in every later one. Never regenerate these files: add more."""

import gzip
import json
from pathlib import Path

import pytest

from store.errors import CmpwbError
from workbench.formats import model_file

RELEASED = Path(__file__).parent / "format-1"


def same(now, then):
    """Later releases may add fields, but must keep these."""
    if isinstance(then, dict):
        return all(key in now and same(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(same, now, then))
    return now == (pytest.approx(then, abs=1e-9) if isinstance(then, float) else then)


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((RELEASED / "store.db.gz").read_bytes()))
    return cmpwb


ANSWERS = json.loads((RELEASED / "answers.json").read_text())


@pytest.mark.parametrize("command", ANSWERS)
def test_the_store_gives_the_same_answers(released, command):
    assert same(released.lines(*command.split()), ANSWERS[command])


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
