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


def forum(header, opening, reply):
    """Sixty threads with no reply, and then one with two."""
    rows = [opening.format(n=n, title=f"What about the X{n} then?") for n in range(60)]
    rows += [reply.format(n=59, k=k, title="What about the X59 then?") for k in (1, 2)]
    return "\n".join([header, *rows])


@pytest.mark.parametrize(
    "layout",
    [
        ("id,thread,title,text", "t{n},t{n},{title},Post {n}.", "c{k},t{n},{title},Reply {k}."),
        ("id,topic_id,title,text", "p{n},{n},{title},Post {n}.", "c{k},{n},{title},Reply {k}."),
        ("id,parent_id,title,text", "t{n},0,{title},Post {n}.", "c{k},t{n},{title},Reply {k}."),
        ("title,text", "{title},Post {n}.", "{title},Reply {k}."),
        ("title,text", "{title},Post {n}.", "Re: {title},Reply {k}."),
    ],
)
def test_a_threads_title_is_its_opening_posts_alone(texts, layout):
    found = texts("r.csv", forum(*layout))
    assert found[-3:] == ["What about the X59 then?\n\nPost 59.", "Reply 1.", "Reply 2."]


def test_an_opening_post_keeps_the_title_that_most_rows_repeat(texts):
    content = "id,thread,title,text\n" + "".join(f"{n},1,X2 or Z5?,No {n}.\n" for n in (1, 2, 3))
    assert texts("r.csv", content) == ["X2 or Z5?\n\nNo 1.", "No 2.", "No 3."]


def test_reviewers_may_choose_the_same_title(texts):
    rows = forum("stars,title,text", "5,{title},Post {n}.", "4,{title},Reply {k}.")
    assert texts("r.csv", rows)[-1] == "What about the X59 then?\n\nReply 2."
