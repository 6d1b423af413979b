import json

import pytest

from cmpwb.formats.exports import json_stream
from cmpwb_store.errors import CmpwbError
from cmpwb_store.records import Pair

ROWS = [{"id": n, "review": f"Review number {n} is here.", "tags": ["a"]} for n in (1, 2)]
TEXTS = [row["review"] for row in ROWS]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
SHAPES = {
    "list": ROWS,
    "strings": TEXTS,
    "wrapper": {"errors": [], "tags": ["x"], "message": "It all went well", "reviews": ROWS},
    "deep wrapper": {"data": {"count": 2, "items": ROWS}, "next": None},
    "by product": [{"product": "X2", "reviews": [row]} for row in ROWS],
    "nested": [{"user": {"name": "Al"}, "review": {"text": text}} for text in TEXTS],
    "one field": [{"review": {"text": t, "label": "good", "day": "1", "n": 2}} for t in TEXTS],
    "ragged columns": {"review": dict(enumerate(TEXTS)), "stars": {"1": 5}, "version": 2},
    "seller": [row | {"seller_replies": [{"text": "Thanks.", "author": "Shop"}]} for row in ROWS],
    "key case": [{"Review": TEXTS[0]}, {"review": TEXTS[1]}],
}
X2 = {"text": "X2 beats Z5", "mentions": [{"start": 0, "end": 2}, {"start": 9, "end": 11}]}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", ["r.json", "r.jsonl", "r.txt"])
def test_reviews_are_found_in_any_shape(texts, shape, indent, name):
    assert texts(name, json.dumps(SHAPES[shape], indent=indent)) == TEXTS


@pytest.mark.parametrize("indent", [None, 1])
def test_a_wrapper_longer_than_a_record_is_streamed(texts, monkeypatch, indent):
    monkeypatch.setattr(json_stream, "MAX_LINE_CHARS", 200)
    wrapped = {"tags": ["x"], "first": ROWS, "data": {"reviews": ROWS * 50, "n": 1}, "next": "y"}
    assert texts("r.json", json.dumps(wrapped, indent=indent)) == TEXTS * 51


def test_a_long_line_of_utf8_is_not_taken_for_windows_text(texts):
    # The sample that decides the encoding ends inside a character.
    content = json.dumps(["a" + "é" * 30_000] * 140, ensure_ascii=False, separators=(" ,", ":"))
    content = " " + content
    assert content.encode()[4 << 20] & 0xC0 == 0x80
    assert set(texts("r.json", content)) == {"a" + "é" * 30_000}


@pytest.mark.parametrize("name", ["r.json", "r.jsonl", "r.txt"])
def test_a_broken_line_costs_only_itself(texts, name):
    assert texts(name, '{"id": 0, "review": "Cut sh\n' + LINES + "7\n") == [1, *TEXTS, 4]


def test_a_broken_list_names_the_line(texts):
    with pytest.raises(CmpwbError, match="line 3 is broken JSON"):
        texts("r.json", '[\n{"text": "a"},\n{"text": oops}\n]')
    with pytest.raises(CmpwbError, match="cut short"):
        texts("r.json", '[\n{"text": "a"},\n')


def test_the_first_object_does_not_choose_the_column_alone(texts):
    assert texts("r.jsonl", '{"title": "A title of many words"}\n' + LINES) == [1, *TEXTS]


def test_a_wrapper_lends_its_subject(items):
    found = items("r.json", json.dumps(SHAPES["by product"]), subject_column="product")
    assert [record.subject for record in found] == ["X2", "X2"]


def test_what_pandas_and_truncating_exports_write(items):
    [record] = items("r.jsonl", r'{"id": 7.0, "text": "Ok \ud83d", "a": NaN, "b": 1e999, "c": 2.5}')
    assert (record.id, record.text, record.meta) == ("7", "Ok \ufffd", {"c": 2.5})


def test_a_pair_given_backwards_keeps_its_winner(items):
    [record] = items("r.jsonl", json.dumps(X2 | {"pairs": [{"a": 1, "b": 0, "winner": "b"}]}))
    assert record.pairs == (Pair(0, 1, 1, "a"),)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"mentions": [{"start": 9, "end": 12}]}, "hold no word"),
        ({"text": "\u200b\x07 beats Z5"}, "0 to 2 hold no word"),
        ({"text": "\u200b", "mentions": []}, "no words"),
        ({"mentions": [{"start": 0, "end": 4}, {"start": 3, "end": 8}]}, "overlap"),
        ({"pairs": [{"a": 0, "b": 2}]}, "two of its 2 mentions"),
        ({"pairs": [{"a": 0, "b": 1, "label": 2}]}, "0 or 1"),
        ({"tokens": ["X2", "Z5"]}, "not what comes next"),
        ({"structures": [{"predicate": {"start": 3, "end": 8}, "type": "big"}]}, "not one of"),
        ({"meta": "x"}, "must be an object"),
    ],
)
def test_bad_records(items, change, reason):
    [rejected] = items("r.jsonl", json.dumps(X2 | change))
    assert reason in rejected.reason


def test_an_empty_file_lacks_no_column(items):
    assert items("r.json", "", subject_column="product") == []
