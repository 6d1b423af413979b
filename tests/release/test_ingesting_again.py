"""The first release made `sources/store.db.gz` from the files beside it, with two rejections."""

import gzip
from pathlib import Path

import pytest

SOURCES = Path(__file__).parent / "format-1" / "sources"
SUBJECT = ("--subject-column", "product")


@pytest.fixture
def released(cmpwb):
    cmpwb.store.write_bytes(gzip.decompress((SOURCES / "store.db.gz").read_bytes()))
    return cmpwb


def quotes(cmpwb, corpus):
    return " ".join(claim["quote"] for claim in cmpwb.lines("claims", "--corpus", corpus))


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
