"""The first release made `sources/store.db.gz` from the files beside it, with two rejections."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cmpwb.pipeline.samples import FOLDER
from cmpwb_store.corpora import get_corpus
from cmpwb_store.database import open_store
from cmpwb_store.reviews import counted_documents, document_numbers

SOURCES = Path(__file__).parent / "format-1" / "sources"
SUBJECT = ("--subject-column", "product")


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((SOURCES / "store.db.gz").read_bytes()))
    return cmpwb


def quotes(cmpwb, corpus):
    """Unlikely claims too, since those of these few reviews lie close to the default cut."""
    claims = cmpwb.lines("claims", "--corpus", corpus, "--min-probability", 0.3)
    return " ".join(claim["quote"] for claim in claims)


@pytest.mark.parametrize("options", [(), SUBJECT, ("--update",)])
@pytest.mark.parametrize(("corpus", "rejected"), [("with-ids", "cheaper"), ("no-ids", "quieter")])
def test_the_source_adds_nothing_and_corrections_hold(released, corpus, rejected, options):
    before = released.json("corpora", "list")
    for _ in range(2):
        result = released.json("ingest", SOURCES / f"{corpus}.csv", "--corpus", corpus, *options)
        assert (result["added"], result["replaced"]) == (0, 0)
    assert result["corpus"] in before and result["corpus"]["corrections"] == 1
    assert quotes(released, corpus) and rejected not in quotes(released, corpus)


def test_labelled_pairs_keep_their_identity(released):
    result = released.json("ingest", SOURCES / "pairs.csv", "--corpus", "pairs", "--no-parse")
    assert (result["added"], result["skipped"]) == (0, 2)


def test_a_later_export_meets_the_released_reviews(released):
    export = (SOURCES / "with-ids.csv").read_text(encoding="utf-8")
    export = export.replace(",5,", ",1,").replace(",4,", ",1,")
    Path("next.csv").write_text(
        export.replace("The X2 is ch", "Hm. The X2 is ch"), encoding="utf-8"
    )
    result = released.json("ingest", "next.csv", "--corpus", "with-ids", "--update")
    assert (result["added"], result["refreshed"], result["replaced"]) == (0, 2, 1)
    assert result["corpus"]["corrections"] == 1 and "cheaper" not in quotes(released, "with-ids")


@pytest.fixture
def second(cmpwb):
    packed = SOURCES.parents[1] / "format-2" / "store.db.gz"
    cmpwb.store.write_bytes(gzip.decompress(packed.read_bytes()))
    return cmpwb


def test_the_sources_of_format_2_add_nothing(second):
    for corpus, name, limit in (("reviews", "reviews.csv", 12), ("pairs", "cameras.jsonl", 30)):
        result = second.json(
            "ingest", FOLDER / name, "--corpus", corpus, "--limit", limit, "--no-parse"
        )
        assert (result["added"], result["replaced"], result["skipped"]) == (0, 0, limit)


def test_texts_that_format_2_kept_under_one_id_are_an_edit_or_a_stranger(second):
    copy = (
        "INSERT INTO documents (corpus_id, source_id, digest, text_key, written, subject, meta,"
        " full_text, own_id, version_of) SELECT corpus_id, source_id, randomblob(12),"
        " randomblob(12), randomblob(12), coalesce(?, subject), iif(?1 ISNULL, meta, '{}'),"
        " iif(?1 ISNULL, full_text || ' Still so.', 'Nice.'), 1, id FROM documents"
        " WHERE source_id = ? RETURNING version_of, id"
    )
    with closing(sqlite3.connect(second.store)) as db, db:
        [(old, edit)] = db.execute(copy, (None, "R1001"))
        [(first, stranger)] = db.execute(copy, ("Zenna Z1", "R1002"))
    with open_store(second.store) as store:
        corpus = get_corpus(store, "reviews")
        numbers = document_numbers(store, corpus)
        counted = set(counted_documents(store, corpus, numbers))
    assert len(numbers) == 14 and set(numbers) - counted == {old}
    assert {edit, first, stranger} <= counted
