"""What format 3 added, beyond the tests that every format has."""

import gzip
import shutil
from pathlib import Path

import pytest

from cmpwb.formats.output import model_file

RELEASED = Path(__file__).parent / "format-3"


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((RELEASED / "store.db.gz").read_bytes()))
    shutil.copytree(RELEASED / "sources", "sources")
    return cmpwb


def test_the_current_format_has_a_fixture():
    assert RELEASED.with_name(f"format-{model_file.FORMAT}").is_dir()


@pytest.mark.parametrize(
    ("name", "part"),
    [("refereed", "reader/referee.npz"), ("tagger", "structures/tagger/"), ("pairs", "census/")],
)
def test_the_models_have_the_new_parts(name, part):
    _, arrays = model_file.unpack((RELEASED / f"{name}.cmpwb").read_bytes(), name)
    assert any(key.startswith(part) for key in arrays)


def test_a_copy_and_an_overtaken_text_are_not_counted(released):
    assert released.json("report", "--corpus", "shop")["reviews"] == 6


def test_a_correction_comes_back_with_its_sentence(released):
    def corrected():
        claims = released.lines("claims", "--corpus", "shop")
        return [claim["source"] for claim in claims if claim["labelled"]]

    assert corrected() == []
    released("ingest", "sources/first.csv", "--corpus", "shop", "--update")
    assert corrected() == ["S9"]


def test_an_imported_catalogue_and_an_added_topic_hold(released):
    table = released("entities", "export", "-", "--corpus", "reviews")
    assert "Veltrix K9,product,Veltrix Optics,Kestrow R20," in table
    assert "Brisko G40,junk," in table
    assert "batter*" in released("topics", "show", "--corpus", "reviews")
