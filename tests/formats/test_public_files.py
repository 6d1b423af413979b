from collections import Counter
from itertools import islice

import pytest

from cmpwb.formats.inputs import read
from cmpwb.formats.source import ReadOptions
from cmpwb_store.records import Record


def records(path, **options):
    return [item for item in read(path, ReadOptions(**options)) if isinstance(item, Record)]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("camera/coqe-train.txt", 2114),
        ("camera/coqe-dev.txt", 529),
        ("ewt/en_ewt-ud-dev.conllu", 2001),
        ("ewt/en_ewt-ud-train.conllu", 12544),
        ("trec/train.trees", 5452),
        ("trec/test.trees", 500),
    ],
)
def test_every_record_is_read(corpora, name, count):
    assert Counter(map(type, read(corpora / name, ReadOptions()))) == {Record: count}


def test_compsent_is_the_same_as_a_table(corpora):
    def gold(name):
        return [
            (r.id, r.text.strip(), [m.span for m in r.mentions], r.pairs)
            for r in records(corpora / "compsent" / name)
        ]

    table = gold("train.csv")
    assert len(table) == 5759
    assert table == gold("train.jsonl")


def test_pixie_as_reviews_and_as_pairs(corpora):
    path = corpora / "pixie" / "train.csv"
    assert len(records(path, subject_column="current_app")) == 5334
    pairs = records(path, subject_column="current_app", label_column="preferred")
    assert len(pairs) == 5333  # One row names no current app.
    found = sum(any(m.span and m.entity != r.subject for m in r.mentions) for r in pairs)
    assert found / len(pairs) > 0.98
    neither, this = (r for r in islice(pairs, 1, 3))
    assert neither.pairs[0].label == 0
    assert this.mentions["ab".index(this.pairs[0].winner)].entity == this.subject


def test_no_reply_is_read_with_its_threads_title(corpora):
    posts = records(corpora / "discussions" / "flying.csv.gz")
    assert {r.id == r.meta["thread"] for r in posts if r.title} == {True}
    assert sum(bool(r.title) for r in posts) > 3000
