"""Replies inside records, and texts that come in several fields or pieces."""

import json
import random

import pytest

from cmpwb.language.cleaning import clean_text

ASK, ONE, TWO = "Which kettle do you like?", "The Fen boils faster than the Ox.", "So true."


def links(records):
    return [(r.id, r.meta.get("thread"), r.meta.get("parent")) for r in records]


def listing(*records):
    children = [{"kind": "thing", "data": record} for record in records]
    return {"kind": "Listing", "data": {"children": children}}


def post(name, text, **rest):
    return {"id": name, "author": f"u{name}", "text": text, **rest}


def comment(name, text, **rest):
    return {"id": name, "snippet": {"textDisplay": f"<b>{text}</b>", "textOriginal": text}, **rest}


TREES = {
    "children": post("a", ASK, children=[post("b", ONE, children=[post("c", TWO, children=[])])]),
    "any name": post("a", ASK, under=[post("b", ONE, under=[post("c", TWO)])]),
    "keyed": post("a", ASK, replies={"1": post("b", ONE, replies={"2": post("c", TWO)})}),
    "other headings": {
        "id": "a",
        "selftext": ASK,
        "num_comments": 2,
        "comments": [{"comment_id": "b", "body": ONE, "replies": [{"id": "c", "body": TWO}]}],
    },
    "no known heading": {
        "id": "a",
        "said": ASK,
        "replies": [{"id": "b", "said": ONE, "replies": [{"id": "c", "said": TWO}]}],
    },
    "beside": {"post": post("a", ASK), "comments": [post("b", ONE, replies=[post("c", TWO)])]},
    "messages": {
        "id": "a",
        "message": ASK,
        "comments": {"data": [{"id": "b", "message": ONE, "comments": [post("c", TWO)]}]},
    },
    "listings": [
        listing({"id": "a", "title": ASK, "selftext": ""}),
        listing({"id": "b", "body": ONE, "replies": listing({"id": "c", "body": TWO})}),
    ],
}


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("indent", [None, 1])
def test_every_reply_is_a_document(items, tree, indent):
    found = items("r.json", json.dumps(TREES[tree], indent=indent))
    assert [record.text for record in found] == [ASK, ONE, TWO]
    assert links(found) == [("a", "a", None), ("b", "a", "a"), ("c", "a", "b")]
    assert not any(ONE in str(record.meta) or TWO in str(record.meta) for record in found)


@pytest.mark.parametrize("column", [None, "snippet.topLevelComment.snippet.textOriginal"])
def test_comments_in_envelopes(items, column):
    top = {"snippet": {"videoId": "v", "topLevelComment": comment("a", ONE)}}
    thread = {"id": "a", **top, "replies": {"comments": [comment("b", TWO)]}}
    found = items("r.json", json.dumps({"items": [thread]}), text_column=column)
    assert [record.text for record in found] == [ONE, TWO]
    assert links(found) == [("a", "a", None), ("b", "a", "a")]


@pytest.mark.parametrize("seed", range(20))
def test_a_random_tree_keeps_every_post_and_its_parent(items, seed):
    rng = random.Random(seed)
    key = rng.choice(["replies", "children", "kids", "more"])
    nodes, parents = [post("0", "Post 0.")], {"0": None}
    for number in map(str, range(1, 30)):
        parent = rng.choice(nodes)
        nodes.append(post(number, f"Post {number}."))
        parent.setdefault(key, []).append(nodes[-1])
        parents[number] = parent["id"]
    found = items("r.json", json.dumps(nodes[0], indent=rng.choice([None, 1])))
    assert sorted(links(found)) == sorted((name, "0", up) for name, up in parents.items())
    assert all(record.text == f"Post {record.id}." for record in found)


def test_a_chain_of_two_thousand_replies(items):
    chain = "".join(f'{{"id": {n}, "text": "No.", "replies": [' for n in range(2000)) + "]}" * 2000
    assert links(items("r.json", f"[{chain}]"))[-1] == ("1999", "0", "1998")


def test_a_deleted_comment_keeps_its_replies(texts):
    tree = post("a", ASK, children=[post("b", None, children=[post("c", TWO)])])
    assert texts("r.json", json.dumps(tree)) == [ASK, 1, TWO]


def test_a_reply_has_the_subject_but_not_the_title(items):
    tree = post("a", ASK, title="Fen", product="Ox", replies=[post("b", TWO, title="Fen")])
    found = items("r.json", json.dumps(tree), subject_column="product")
    assert [(r.text, r.subject) for r in found] == [(f"Fen\n\n{ASK}", "Ox"), (TWO, "Ox")]


def test_a_thread_with_no_ids_keeps_its_links_when_another_comes_first(items):
    thread = {"text": ASK, "replies": [{"text": ONE}]}
    first, reply = items("r.json", json.dumps([thread]))
    assert (reply.meta["parent"], reply.id_given) == (first.id, False)
    assert items("r.json", json.dumps([{"text": TWO}, thread]))[1:] == [first, reply]


@pytest.mark.parametrize(
    "fields",
    [
        {"entities": {"hashtags": [{"text": "kettles", "indices": [0, 7]}]}},
        {"text_entities": [{"type": "mention", "text": "The Fen", "user_id": 4}]},
        {"poll": {"options": [{"id": 1, "text": "The Ox is the best", "votes": 3}]}},
        {"edit_history": [post("z", "The Ox boils faster.")]},
        {"response": {"text": "Thank you for your review.", "author": "Shop"}},
        {"kids": [17, 18], "comments": 2},
    ],
)
def test_what_is_no_reply(texts, fields):
    assert texts("r.json", json.dumps([post("a", ONE, **fields)])) == [ONE]


@pytest.mark.parametrize("heading", ["text", "body"])
@pytest.mark.parametrize(
    ("pieces", "text"),
    [
        (
            ["The Fen is ", {"type": "italic", "text": "far"}, " quieter."],
            "The Fen is far quieter.",
        ),
        ([{"type": "link", "text": "Fen", "href": "/f"}, ": quieter"], "Fen: quieter"),
        (["It is quiet", "The Ox is not."], "It is quiet\n\nThe Ox is not."),
        (["The", "Fen", "wins", "."], "The Fen wins."),
        ([{"type": "text", "text": "It is "}, {"type": "bold", "text": "so"}], "It is so"),
        (
            {
                "type": "doc",
                "content": [{"type": "p", "content": [{"text": "It "}, {"text": "is"}]}],
            },
            "It is",
        ),
    ],
)
def test_a_text_in_pieces_is_joined(texts, heading, pieces, text):
    messages = [{"id": 1, heading: pieces}, {"id": 2, heading: ONE}]
    assert texts("r.json", json.dumps({"messages": messages})) == [text, ONE]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("comment,pros,cons\nWe like it a lot.,Quiet,Dear\n", "We like it a lot.\n\nQuiet\n\nDear"),
        (f"comment,pros,cons\n,{ONE},-\n", ONE),
        (
            f"address,Positive_Review,Negative_Review\n1 Long Road West,{ONE},{TWO}\n",
            f"{ONE}\n\n{TWO}",
        ),
        (f"What do you like best?,What do you dislike?\n{ONE},Dear\n", f"{ONE}\n\nDear"),
        (f"text,likes,liked,positive\n{ONE},1.2K,True,0.9\n", ONE),
    ],
)
def test_a_review_in_several_fields_is_read_whole(texts, content, text):
    assert texts("r.csv", content) == [text]


def test_pros_that_the_first_reviews_lack(texts):
    rows = [{"review": ASK}] * 60 + [{"pros": ["Boils fast", "Looks good"]}]
    assert texts("r.jsonl", "\n".join(map(json.dumps, rows)))[-1] == "Boils fast\n\nLooks good"


def test_named_columns_are_joined_in_their_order(cmpwb, saved):
    path = saved("r.csv", f"q1,pros,q2\n{TWO},Cheap.,{ONE}\n,,{ASK}\n")
    cmpwb("ingest", path, "--corpus", "c", "--text-column", "q2", "--text-column", "q1")
    cmpwb("export", "--corpus", "c", "--out", "out.jsonl")
    lines = cmpwb.store.with_name("out.jsonl").read_text().splitlines()
    assert [json.loads(line)["text"] for line in lines] == [ONE, TWO, ASK]


@pytest.mark.parametrize(
    "box",
    [
        '<aside class="quote"><div class="title"><a href="/t/1">Ox wins</a></div>'
        "<blockquote>It does.</blockquote></aside>",
        '<aside class="onebox"><article><h3>Ox wins</h3><aside>More</aside></article></aside>',
        '<div class="bbcode_quote"><div>Posted by Al</div><div>Ox wins</div></div>',
    ],
)
def test_a_quoted_topic_is_not_the_writers(box):
    assert clean_text(f"<p>{TWO}</p>{box}<div>{ONE}</div>").split() == f"{TWO} {ONE}".split()
    assert not clean_text(box).strip()


def test_a_review_of_pros_alone_is_no_wrapper_of_its_replies(texts):
    rows = [{"pros": ONE, "replies": [{"text": TWO}]}, {"review": ASK}]
    assert texts("r.json", json.dumps(rows)) == [ONE, TWO, ASK]


@pytest.mark.parametrize("path", ["post.record.text", "post.body", "item.content", "item.said"])
@pytest.mark.parametrize("key", ["replies", "comments"])
@pytest.mark.parametrize("leaf", [True, False])
@pytest.mark.parametrize("outer", ["{}", "[{}]", '{{"thread": {}}}'])
def test_texts_in_wrappers(items, path, key, leaf, outer):
    def node(text, *replies):
        for name in reversed(path.split(".")):
            text = {name: text}
        return text | ({key: list(replies)} if replies or leaf else {})

    tree = node(ASK, node(ONE, node(TWO)), node("No."))
    found = items("r.json", outer.format(json.dumps(tree)))
    assert [record.text for record in found] == [ASK, ONE, TWO, "No."]
    assert [r.meta.get("parent") for r in found] == [None, found[0].id, found[1].id, found[0].id]


def test_each_kind_of_post_has_its_own_id(items):
    answers = [{"question_id": 4, "answer_id": 9, "body": ONE}, {"question_id": 4, "body": TWO}]
    answers[0]["comments"] = [{"answer_id": 9, "body": "No."}]
    question = {"question_id": 4, "title": "Kettles", "body": ASK, "answers": answers}
    found = items("r.json", json.dumps([question]))
    assert [r.id_given and r.id for r in found] == ["4", "9", False, False]
    assert [r.meta.get("parent") for r in found] == [None, "4", "9", "4"]


@pytest.mark.parametrize(
    ("header", "second", "taken"),
    [
        ("Client Msg ID,text", "b", True),
        ("recommendationid,review", "b", True),
        ("post_id,post_text", "b", True),
        ("tweet_id,text", "a", False),
        ("tweet_id,comment", "b", False),
        *((f"{name}_id,text", "b", False) for name in ("user", "product", "order", "thread")),
        *((f"{name}_id,text", "b", False) for name in ("post", "question", "parent_message")),
    ],
)
def test_an_id_under_another_name(items, header, second, taken):
    first, _ = items("r.csv", f"{header}\na,{ONE}\n{second},{ASK}\n")
    assert (first.id, first.id_given) == ("a" if taken else "1", taken)
    assert [*first.meta.values()] == ["a"]
