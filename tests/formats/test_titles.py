import json

import pytest

BODY, OTHER = "It zooms further than the Z5.", "It is slow to start up."


@pytest.mark.parametrize("heading", ["title", "Summary", "review_headline", "Review Title"])
def test_a_title_is_read_with_its_body(items, heading):
    [record] = items("r.csv", f"{heading},review\nBetter than my old X2,{BODY}\n")
    assert record.text == f"Better than my old X2\n\n{BODY}"
    assert record.title == "Better than my old X2"
    assert record.meta == {heading.lower(): record.title}


def test_a_post_may_be_its_title_alone(texts):
    posts = [{"title": f"Is the X{n} any good?", "selftext": ""} for n in range(60)]
    posts.append({"title": "Mine", "selftext": BODY})
    found = texts("r.jsonl", "\n".join(map(json.dumps, posts)))
    assert found[-2:] == ["Is the X59 any good?", f"Mine\n\n{BODY}"]


def test_a_title_that_the_first_review_lacks(texts):
    rows = [{"text": OTHER}, {"title": "Great", "text": BODY}]
    assert texts("r.json", json.dumps(rows)) == [OTHER, f"Great\n\n{BODY}"]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (f"title,text\nVela X2 camera,{BODY}\nVela X2 camera,{OTHER}\n", {}),
        (f"title,text\nVela X2,{BODY}\nOrb Z5,{OTHER}\n", {"subject_column": "title"}),
        (f"product title,text\nVela X2,{BODY}\nOrb Z5,{OTHER}\n", {}),
        (f"title,review title,text\nVela X2,,{BODY}\nOrb Z5,,{OTHER}\n", {}),
        (f"title,text\nIt zooms further...,{BODY}\n,{OTHER}\n", {}),
        (f"title,text,a,b,label\nOne,{BODY},X2,Z5,1\nTwo,{OTHER},X2,Z5,0\n", {}),
    ],
)
def test_what_is_no_title_of_the_reviews_own(items, content, options):
    found = items("r.csv", content, **options)
    assert [(record.text, record.title) for record in found] == [(BODY, None), (OTHER, None)]


def test_offsets_keep_their_text(texts):
    record = {"title": "Great", "text": BODY, "mentions": [{"start": 26, "end": 28}]}
    assert texts("r.jsonl", json.dumps(record)) == [BODY]
